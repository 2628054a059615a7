//! `vazhe.Sense`.

use std::borrow::Cow;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use vazhe::{Lang, Relation, SynsetKey};

use crate::error::Result;
use crate::scope::{self, MinP, Origin, Scope, as_in_rows, compare_by_identity};
use crate::synset::Synset;
use crate::values::quoted;
use crate::word::Word;

/// A link between a word and a synset, with the probability that it is right.
#[pyclass(frozen, eq, ord, hash, module = "vazhe")]
pub(crate) struct Sense {
    pub synset: Synset,
    pub word: String,
    /// The probability that the link is right.
    #[pyo3(get)]
    pub p: f64,
    /// The share of the word's uses that have this sense.
    #[pyo3(get)]
    pub theta: f64,
    /// Where `p` comes from: `estimated`, `curated` or `accepted`.
    #[pyo3(get)]
    pub status: Cow<'static, str>,
    /// Whether the form that was looked up is only an inflection of this word.
    #[pyo3(get)]
    pub inflected: bool,
}

compare_by_identity!(Sense);

impl Sense {
    pub fn new(origin: &Arc<Origin>, sense: &vazhe::Sense<'_>) -> Self {
        Self {
            synset: Synset::new(Scope::new(origin, sense.lang, MinP::LIKELY), &sense.synset),
            word: sense.word.into(),
            p: as_in_rows(sense.p),
            theta: as_in_rows(sense.theta),
            status: sense.status.as_str().into(),
            inflected: sense.inflected,
        }
    }

    fn identity(&self) -> (&str, &Lang, SynsetKey) {
        (&self.word, &self.synset.scope.lang, self.synset.key)
    }

    /// Only the base wordnet has relations between senses.
    pub fn follow(&self, relations: &[Relation]) -> Result<Vec<Self>> {
        let (Scope { origin, lang, .. }, mut found) = (&self.synset.scope, Vec::new());
        if *lang != Lang::ENGLISH {
            return Ok(found);
        }
        for step in self.synset.stored()?.related(relations, 1)? {
            if let Some((_, target)) = step.words.filter(|(source, _)| *source == self.word) {
                let senses = step.synset.senses(Some(lang))?;
                let sense = senses.iter().find(|sense| sense.word == target).map(|sense| Self::new(origin, sense));
                found.extend(sense.filter(|sense| !found.contains(sense)));
            }
        }
        Ok(found)
    }
}

#[pymethods]
impl Sense {
    /// The language of its word.
    #[getter]
    fn lang(&self) -> &str {
        self.synset.scope.lang.as_str()
    }

    /// The word that it links.
    pub fn word(&self) -> Word {
        Word::new(self.synset.scope.clone(), &self.word, self.synset.key.pos)
    }

    /// The synset that it links.
    fn synset(&self) -> Synset {
        self.synset.clone()
    }

    /// The sentence frames that an English verb fits in this sense.
    fn frames(&self) -> Result<Vec<&str>> {
        let frames = self.synset.stored()?.frames()?.into_iter().filter(|_| self.synset.scope.lang == Lang::ENGLISH);
        Ok(frames.filter_map(|(lemma, frame)| (lemma == self.word).then_some(frame)).collect())
    }

    /// The senses that these relations, such as `antonym`, lead to; any relation if none is named.
    #[pyo3(signature = (*relations))]
    fn get_related(&self, relations: &Bound<'_, PyTuple>) -> Result<Vec<Self>> {
        self.follow(&scope::relations(relations)?)
    }

    /// The likely senses of its synset in another language, the surest first.
    #[pyo3(signature = (lang, *, min_p=None))]
    pub fn translate(&self, lang: &str, min_p: Option<MinP>) -> Result<Vec<Self>> {
        let scope = self.synset.scope.with(Some(lang), min_p)?;
        Ok(self.synset.links(&scope)?.iter().map(|sense| Self::new(&scope.origin, sense)).collect())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (word, key) = (quoted(py, &self.word)?, self.synset.key);
        Ok(format!("Sense({word}, synset='{key}', lang='{}', p={})", self.lang(), self.p))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let restore = Bound::new(py, self.synset())?.getattr("_sense")?;
        (restore, (&self.word, self.p, self.theta, &self.status, self.inflected)).into_pyobject(py)
    }
}
