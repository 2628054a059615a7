//! `vazhe.Word`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use vazhe::{Lang, Pos, Relation};

use crate::error::Result;
use crate::scope::{MinP, Scope, compare_by_identity};
use crate::sense::Sense;
use crate::synset::Synset;
use crate::values::quoted;

/// A lemma of one language with one part of speech.
#[pyclass(frozen, eq, ord, hash, module = "vazhe")]
pub(crate) struct Word {
    scope: Scope,
    lemma: String,
    pos: Pos,
}

compare_by_identity!(Word);

impl Word {
    pub fn new(scope: Scope, lemma: &str, pos: Pos) -> Self {
        Self { scope, lemma: lemma.into(), pos }
    }

    fn identity(&self) -> (&str, &Lang, Pos) {
        (&self.lemma, &self.scope.lang, self.pos)
    }

    /// A lookup also finds other spellings and inflections, which are other words.
    fn links(&self, min_p: MinP) -> vazhe::Result<Vec<vazhe::Sense<'_>>> {
        let (lang, mut links) = (Some(&self.scope.lang), Vec::new());
        for sense in self.scope.snapshot().senses(&self.lemma, lang)? {
            if sense.inflected || sense.synset.pos() != self.pos {
                continue;
            }
            // A synset may hold one lemma in two letter cases, of which a lookup gives the first.
            let spellings = if sense.word == self.lemma { vec![sense] } else { sense.synset.senses(lang)? };
            let own = spellings.into_iter().find(|sense| sense.word == self.lemma && min_p.passes(sense));
            links.extend(own.filter(|own| links.iter().all(|link: &vazhe::Sense<'_>| link.synset != own.synset)));
        }
        Ok(links)
    }
}

#[pymethods]
impl Word {
    /// `n`, `v`, `a` or `r`.
    #[getter]
    fn pos(&self) -> &str {
        self.pos.as_str()
    }

    /// Its language.
    #[getter]
    fn lang(&self) -> &str {
        self.scope.lang.as_str()
    }

    /// Its spelling.
    pub fn lemma(&self) -> &str {
        &self.lemma
    }

    /// Its links to synsets, by falling `p`. Each shows its `p`, so unlikely ones are included.
    #[pyo3(signature = (*, min_p=None))]
    fn senses(&self, min_p: Option<MinP>) -> Result<Vec<Sense>> {
        let links = self.links(min_p.unwrap_or(MinP::ANY))?;
        Ok(links.iter().map(|sense| Sense::new(&self.scope.origin, sense)).collect())
    }

    /// The synsets that it likely means, the surest first.
    #[pyo3(signature = (*, min_p=None))]
    fn synsets(&self, min_p: Option<MinP>) -> Result<Vec<Synset>> {
        let scope = self.scope.with(None, min_p)?;
        Ok(self.links(scope.min_p)?.iter().map(|sense| Synset::new(scope.clone(), &sense.synset)).collect())
    }

    /// The words that the `derivation` relation leads to from its senses.
    fn derived_words(&self) -> Result<Vec<Self>> {
        let mut words = Vec::new();
        for sense in self.senses(None)? {
            words.extend(sense.follow(&[Relation::Derivation])?.iter().map(Sense::word));
        }
        Ok(words)
    }

    /// For each of its likely senses, the likely words of another language.
    #[pyo3(signature = (lang, *, min_p=None))]
    fn translate<'py>(&self, py: Python<'py>, lang: &str, min_p: Option<MinP>) -> Result<Bound<'py, PyDict>> {
        let (min_p, by_sense) = (min_p.or(Some(self.scope.min_p)), PyDict::new(py));
        for sense in self.senses(min_p)? {
            let words = sense.synset.words(Some(lang), min_p)?;
            by_sense.set_item(sense, words)?;
        }
        Ok(by_sense)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Word({}, pos='{}', lang='{}')", quoted(py, &self.lemma)?, self.pos, self.lang()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let restore = self.scope.origin.handle.getattr(py, "_word")?;
        (restore, (self.lemma(), self.pos(), self.lang(), self.scope.min_p.0)).into_pyobject(py)
    }
}
