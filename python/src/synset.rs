//! `vazhe.Synset`.

use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyTuple};
use vazhe::{Lang, Relation, SynsetKey};

use crate::error::{Result, unanswerable};
use crate::fork;
use crate::scope::{self, MinP, Scope, compare_by_identity};
use crate::sense::Sense;
use crate::values::quoted;
use crate::word::Word;

/// A concept, with its words in one language. Synsets with one id are equal in any language.
#[pyclass(frozen, eq, ord, hash, module = "vazhe")]
#[derive(Clone)]
pub(crate) struct Synset {
    pub scope: Scope,
    pub key: SynsetKey,
    index: u32,
}

compare_by_identity!(Synset);

impl Synset {
    pub fn new(scope: Scope, synset: &vazhe::Synset<'_>) -> Self {
        Self { scope, key: synset.key(), index: synset.index() }
    }

    fn identity(&self) -> SynsetKey {
        self.key
    }

    pub fn stored(&self) -> vazhe::Result<vazhe::Synset<'_>> {
        self.scope.snapshot().synset_at(self.index)
    }

    /// Another synset as this one's commit has it, which need not be the commit that it came from.
    fn stored_like(&self, other: &Self) -> vazhe::Result<vazhe::Synset<'_>> {
        match self.scope.snapshot().synset_at(other.index) {
            Ok(same) if same.key() == other.key => Ok(same),
            _ => self.scope.snapshot().synset(&other.key.to_string()),
        }
    }

    pub fn within(&self, scope: Scope) -> Self {
        Self { scope, key: self.key, index: self.index }
    }

    fn wrap<'a>(&self, synsets: impl IntoIterator<Item = vazhe::Synset<'a>>) -> Vec<Self> {
        synsets.into_iter().map(|synset| Self::new(self.scope.clone(), &synset)).collect()
    }

    /// Its links that pass in a scope.
    pub fn links(&self, scope: &Scope) -> vazhe::Result<Vec<vazhe::Sense<'_>>> {
        let mut senses = self.stored()?.senses(Some(&scope.lang))?;
        senses.retain(|sense| scope.passes(sense));
        Ok(senses)
    }

    fn follow(&self, relations: &[Relation], depth: u32) -> vazhe::Result<Vec<Self>> {
        Ok(self.wrap(self.stored()?.closure(relations, depth)?))
    }
}

#[pymethods]
impl Synset {
    /// Its offset and part of speech, such as `02129165-n`.
    #[getter]
    fn id(&self) -> String {
        self.key.to_string()
    }

    /// `n`, `v`, `a` or `r`.
    #[getter]
    fn pos(&self) -> &str {
        self.key.pos.as_str()
    }

    /// Its entry in the Interlingual Index, such as `i46642`.
    #[getter]
    fn ili(&self) -> Result<Option<String>> {
        Ok(self.stored()?.ili()?)
    }

    /// The language of its words, and of the synsets that it leads to.
    #[getter]
    fn lang(&self) -> &str {
        self.scope.lang.as_str()
    }

    /// Its name in NLTK's style, such as `lion.n.01`.
    fn name(&self) -> Result<String> {
        Ok(self.stored()?.name()?)
    }

    /// Its English definition, without the examples.
    fn definition(&self) -> Result<&str> {
        Ok(self.stored()?.gloss())
    }

    /// Its English example sentences.
    fn examples(&self) -> Result<Vec<&str>> {
        Ok(self.stored()?.examples()?)
    }

    /// Its lexicographer file, such as `noun.animal`.
    fn lexfile(&self) -> Result<Option<&str>> {
        Ok(self.stored()?.lexfile()?)
    }

    /// The spellings of its likely words, the surest first.
    #[pyo3(signature = (lang=None, *, min_p=None))]
    fn lemmas(&self, lang: Option<&str>, min_p: Option<MinP>) -> Result<Vec<&str>> {
        let scope = self.scope.with(lang, min_p)?;
        if scope.lang == Lang::ENGLISH {
            return Ok(self.stored()?.lemmas().collect());
        }
        Ok(self.links(&scope)?.iter().map(|sense| sense.word).unique().collect())
    }

    /// Its likely words, the surest first.
    #[pyo3(signature = (lang=None, *, min_p=None))]
    pub fn words(&self, lang: Option<&str>, min_p: Option<MinP>) -> Result<Vec<Word>> {
        let scope = self.scope.with(lang, min_p)?;
        Ok(self.lemmas(lang, min_p)?.into_iter().map(|lemma| Word::new(scope.clone(), lemma, self.key.pos)).collect())
    }

    /// Its links to words, by falling `p`. Each shows its `p`, so unlikely ones are included.
    #[pyo3(signature = (lang=None, *, min_p=None))]
    fn senses(&self, lang: Option<&str>, min_p: Option<MinP>) -> Result<Vec<Sense>> {
        let links = self.links(&self.scope.with(lang, min_p.or(Some(MinP::ANY)))?)?;
        Ok(links.iter().map(|sense| Sense::new(&self.scope.origin, sense)).collect())
    }

    /// A list of this synset in another language, which is empty if that has no likely word for it.
    #[pyo3(signature = (lang, *, min_p=None))]
    fn translate(&self, lang: &str, min_p: Option<MinP>) -> Result<Vec<Self>> {
        let scope = self.scope.with(Some(lang), min_p)?;
        Ok(if self.links(&scope)?.is_empty() { Vec::new() } else { vec![self.within(scope)] })
    }

    /// What it is a kind or an instance of.
    fn hypernyms(&self) -> Result<Vec<Self>> {
        Ok(self.wrap(self.stored()?.hypernyms()?))
    }

    /// Its kinds and instances.
    fn hyponyms(&self) -> Result<Vec<Self>> {
        Ok(self.wrap(self.stored()?.hyponyms()?))
    }

    /// Its parts, members and substances.
    fn meronyms(&self) -> Result<Vec<Self>> {
        Ok(self.follow(&Relation::named("meronym").unwrap_or_default(), 1)?)
    }

    /// What it is a part, a member or a substance of.
    fn holonyms(&self) -> Result<Vec<Self>> {
        Ok(self.follow(&Relation::named("holonym").unwrap_or_default(), 1)?)
    }

    /// The synsets that these relations lead to; any relation if none is named.
    #[pyo3(signature = (*relations))]
    fn get_related(&self, relations: &Bound<'_, PyTuple>) -> Result<Vec<Self>> {
        Ok(self.follow(&scope::relations(relations)?, 1)?)
    }

    /// Like `get_related`, as a dict by the name of the relation.
    #[pyo3(signature = (*relations))]
    fn relations<'py>(&self, relations: &Bound<'py, PyTuple>) -> Result<Bound<'py, PyDict>> {
        let mut steps = self.stored()?.related(&scope::relations(relations)?, 1)?;
        steps.retain(|step| step.words.is_none());
        let by_name = PyDict::new(relations.py());
        for relation in steps.iter().map(|step| step.relation).unique() {
            let targets = steps.iter().filter(|step| step.relation == relation).map(|step| step.synset);
            by_name.set_item(relation.as_str(), self.wrap(targets))?;
        }
        Ok(by_name)
    }

    /// Iterates over all that these relations lead to in any number of steps, the nearest first.
    #[pyo3(signature = (*relations))]
    fn closure<'py>(&self, relations: &Bound<'py, PyTuple>) -> Result<Bound<'py, PyIterator>> {
        let (py, relations) = (relations.py(), scope::relations(relations)?);
        // A climb is over sooner than the GIL could change hands; other walks can cover the whole wordnet.
        let is_climb = !relations.is_empty() && relations.iter().all(|relation| relation.is_hypernym());
        let walk = || self.follow(&relations, u32::MAX);
        Ok(PyList::new(py, if is_climb { walk() } else { fork::detach(py, walk) }?)?.try_iter()?)
    }

    /// Each way from a hypernym of this synset up to a root.
    fn hypernym_paths(&self) -> Result<Vec<Vec<Self>>> {
        Ok(self.stored()?.hypernym_paths()?.into_iter().map(|path| self.wrap(path)).collect())
    }

    /// The fewest steps up to a root.
    fn min_depth(&self) -> Result<u32> {
        Ok(*self.stored()?.depth()?.start())
    }

    /// The most steps up to a root.
    fn max_depth(&self) -> Result<u32> {
        Ok(*self.stored()?.depth()?.end())
    }

    /// The deepest synsets that are, or are above, both.
    fn lowest_common_hypernyms(&self, other: &Self) -> Result<Vec<Self>> {
        Ok(self.wrap(self.stored()?.lowest_common_hypernyms(&self.stored_like(other)?)?))
    }

    /// The way up to a shared hypernym and down to `other`, without this synset itself.
    fn shortest_path(&self, other: &Self) -> Result<Vec<Self>> {
        let path = self.stored()?.path_to(&self.stored_like(other)?)?;
        let none = || unanswerable(&format!("{} and {} share no hypernym, so no path joins them", self.key, other.key));
        Ok(self.wrap(path.ok_or_else(none)?.iter().map(|step| step.synset)))
    }

    /// The score under `path`, `wup`, `lch`, `res`, `jcn` or `lin`; None where that is not defined.
    #[pyo3(signature = (other, measure="path"))]
    fn similarity(&self, other: &Self, measure: &str) -> Result<Option<f64>> {
        Ok(self.stored()?.similarity(&self.stored_like(other)?, measure.parse()?)?)
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        let lang = if self.scope.lang == Lang::ENGLISH { String::new() } else { format!(", lang='{}'", self.lang()) };
        Ok(format!("Synset('{}', {}{lang})", self.key, quoted(py, &self.name()?)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let find = self.scope.origin.handle.getattr(py, "synset")?;
        (find, (self.id(), self.lang(), self.scope.min_p.0)).into_pyobject(py)
    }

    /// Unpickles one of its senses.
    fn _sense(&self, word: String, p: f64, theta: f64, status: String, inflected: bool) -> Sense {
        Sense { synset: self.clone(), word, p, theta, status: status.into(), inflected }
    }
}
