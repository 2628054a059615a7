//! The base of `vazhe.Database`: typed lookups, and the calls that its statements go through.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use rayon::prelude::*;
use vazhe::{Lang, Pos, Rows};

use crate::error::{Result, exception};
use crate::query::Query;
use crate::scope::{MinP, Origin, Scope, language, part_of_speech};
use crate::sense::Sense;
use crate::synset::Synset;
use crate::word::Word;
use crate::{fork, interrupt, values};

/// The items of a batch that are taken from Python before any of them is worked on.
const FORMS_AT_ONCE: usize = 4096;
const SENTENCES_AT_ONCE: usize = 16_384;

const TOO_LATE: &str = "the interruption came after the script had finished, so what it wrote is committed";

/// A database folder or slice, or the bytes of a slice.
#[derive(FromPyObject)]
enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

/// A database, which any number of threads may share.
#[pyclass(frozen, subclass, module = "vazhe._native")]
pub(crate) struct Handle(vazhe::Database);

/// The arguments that choose links.
struct Lookup {
    origin: Arc<Origin>,
    pos: Option<Pos>,
    lang: Option<Lang>,
    min_p: MinP,
}

impl Lookup {
    fn new(handle: &Bound<'_, Handle>, pos: Option<&str>, lang: Option<&str>, min_p: MinP) -> Result<Self> {
        fork::leave_global_pool();
        let origin = Arc::new(Origin { snapshot: handle.get().0.snapshot()?, handle: handle.clone().unbind() });
        Ok(Self { origin, pos: pos.map(part_of_speech).transpose()?, lang: language(lang)?, min_p })
    }

    fn scope(&self, lang: &Lang) -> Scope {
        Scope::new(&self.origin, lang, self.min_p)
    }

    fn passes(&self, sense: &vazhe::Sense<'_>) -> bool {
        self.min_p.passes(sense) && self.pos.is_none_or(|pos| pos == sense.synset.pos())
    }

    fn links_of(&self, form: &str) -> vazhe::Result<Vec<vazhe::Sense<'_>>> {
        let mut senses = self.origin.snapshot.senses(form, self.lang.as_ref())?;
        senses.retain(|sense| self.passes(sense));
        Ok(senses)
    }

    /// The links of a form; without one, all links.
    fn links(&self, py: Python<'_>, form: Option<&str>) -> vazhe::Result<Vec<vazhe::Sense<'_>>> {
        let Some(form) = form else {
            let snapshot = &self.origin.snapshot;
            let langs = self.lang.as_ref().map_or_else(|| snapshot.languages(), |lang| vec![lang]);
            return fork::detach(py, || {
                let links = langs.into_iter().map(|lang| snapshot.links(Some(lang))).flatten_ok();
                links.map(Result::flatten).filter_ok(|sense| self.passes(sense)).collect()
            });
        };
        self.links_of(form)
    }

    fn synsets_of(&self, form: &str) -> vazhe::Result<Vec<Synset>> {
        let links = self.links_of(form)?;
        // A word has few senses, so this is quicker than hashing.
        let is_first = |at: usize| links[..at].iter().all(|earlier| earlier.synset != links[at].synset);
        Ok((0..links.len()).filter(|&at| is_first(at)).map(|at| self.synset(&links[at])).collect())
    }

    fn all_synsets(&self, py: Python<'_>) -> vazhe::Result<Vec<Synset>> {
        if self.lang.as_ref().is_some_and(|lang| *lang != Lang::ENGLISH) {
            let links = self.links(py, None)?;
            return Ok(links.iter().unique_by(|sense| sense.synset.key()).map(|sense| self.synset(sense)).collect());
        }
        fork::detach(py, || {
            let synsets = self.origin.snapshot.all_synsets()?;
            let chosen = synsets.filter_ok(|synset| self.pos.is_none_or(|pos| pos == synset.pos()));
            chosen.map_ok(|synset| Synset::new(self.scope(&Lang::ENGLISH), &synset)).collect()
        })
    }

    fn synset(&self, sense: &vazhe::Sense<'_>) -> Synset {
        Synset::new(self.scope(sense.lang), &sense.synset)
    }
}

#[pymethods]
impl Handle {
    #[new]
    #[pyo3(signature = (source, read_only=false))]
    fn new(source: Source, read_only: bool) -> Result<Self> {
        Ok(Self(match source {
            Source::Bytes(bytes) => vazhe::Database::from_bytes(bytes),
            Source::Path(path) if read_only => vazhe::Database::open_read_only(path),
            Source::Path(path) => vazhe::Database::open(path),
        }?))
    }

    /// Moves to the newest commit, which another process may have made. Says whether there was one.
    fn refresh(&self) -> Result<bool> {
        Ok(self.0.refresh()?)
    }

    /// The tags of the languages that it has words of.
    fn languages(&self) -> Result<Vec<String>> {
        Ok(self.0.snapshot()?.languages().iter().map(ToString::to_string).collect())
    }

    /// The synset named `02129165-n`, `i46642`, `lion.n.01`, by a sense key or by a WN-LMF id.
    #[pyo3(signature = (id, lang=None, min_p=None))]
    fn synset(slf: &Bound<'_, Self>, id: &str, lang: Option<&str>, min_p: Option<MinP>) -> Result<Synset> {
        let lookup = Lookup::new(slf, None, lang, min_p.unwrap_or(MinP::LIKELY))?;
        let scope = lookup.scope(lookup.lang.as_ref().unwrap_or(&Lang::ENGLISH));
        Ok(Synset::new(scope, &lookup.origin.snapshot.synset(id)?))
    }

    /// The synsets that a form likely means, the surest first; without a form, all of them.
    #[pyo3(signature = (form=None, pos=None, *, lang=None, min_p=None))]
    fn synsets(
        slf: &Bound<'_, Self>,
        form: Option<&str>,
        pos: Option<&str>,
        lang: Option<&str>,
        min_p: Option<MinP>,
    ) -> Result<Vec<Synset>> {
        let lookup = Lookup::new(slf, pos, lang, min_p.unwrap_or(MinP::LIKELY))?;
        Ok(form.map_or_else(|| lookup.all_synsets(slf.py()), |form| lookup.synsets_of(form))?)
    }

    /// The `synsets` of each form, looked up on all cores.
    #[pyo3(signature = (forms, pos=None, *, lang=None, min_p=None))]
    fn synsets_many<'py>(
        slf: &Bound<'py, Self>,
        forms: &Bound<'py, PyAny>,
        pos: Option<&str>,
        lang: Option<&str>,
        min_p: Option<MinP>,
    ) -> Result<Bound<'py, PyList>> {
        let (py, lookup) = (slf.py(), Lookup::new(slf, pos, lang, min_p.unwrap_or(MinP::LIKELY))?);
        let found = PyList::empty(py);
        for chunk in &texts(forms)?.chunks(FORMS_AT_ONCE) {
            let chunk: Vec<_> = chunk.try_collect()?;
            let find = || chunk.par_iter().with_min_len(256).map(|form| lookup.synsets_of(form)).collect();
            let synsets: vazhe::Result<Vec<_>> = fork::detach(py, find);
            synsets?.into_iter().try_for_each(|synsets| found.append(synsets))?;
            py.check_signals()?;
        }
        Ok(found)
    }

    /// The words that a form spells or inflects, if they have a likely sense; without a form, all.
    #[pyo3(signature = (form=None, pos=None, *, lang=None, min_p=None))]
    fn words(
        slf: &Bound<'_, Self>,
        form: Option<&str>,
        pos: Option<&str>,
        lang: Option<&str>,
        min_p: Option<MinP>,
    ) -> Result<Vec<Word>> {
        let lookup = Lookup::new(slf, pos, lang, min_p.unwrap_or(MinP::LIKELY))?;
        let links = lookup.links(slf.py(), form)?;
        let words = links.iter().map(|sense| (sense.lang, sense.word, sense.synset.pos())).unique();
        Ok(words.map(|(lang, lemma, pos)| Word::new(lookup.scope(lang), lemma, pos)).collect())
    }

    /// The links of a form by falling `p`; without a form, all. Each shows its `p`, so unlikely ones are included.
    #[pyo3(signature = (form=None, pos=None, *, lang=None, min_p=None))]
    fn senses(
        slf: &Bound<'_, Self>,
        form: Option<&str>,
        pos: Option<&str>,
        lang: Option<&str>,
        min_p: Option<MinP>,
    ) -> Result<Vec<Sense>> {
        let lookup = Lookup::new(slf, pos, lang, min_p.unwrap_or(MinP::ANY))?;
        Ok(lookup.links(slf.py(), form)?.iter().map(|sense| Sense::new(&lookup.origin, sense)).collect())
    }

    /// The words of language `to` that likely mean what a form likely means, the surest first.
    #[pyo3(signature = (form, to, pos=None, *, lang=None, min_p=None))]
    fn translate(
        slf: &Bound<'_, Self>,
        form: &str,
        to: &str,
        pos: Option<&str>,
        lang: Option<&str>,
        min_p: Option<MinP>,
    ) -> Result<Vec<String>> {
        let lookup = Lookup::new(slf, pos, lang, min_p.unwrap_or(MinP::LIKELY))?;
        let pairs = lookup.origin.snapshot.translations(form, lookup.lang.as_ref(), &to.parse()?)?;
        let passing = pairs.iter().filter(|(from, to)| lookup.passes(from) && lookup.passes(to));
        Ok(passing.map(|(_, to)| to.word).unique().map(String::from).collect())
    }

    /// Unpickles a word.
    fn _word(slf: &Bound<'_, Self>, lemma: &str, pos: &str, lang: &str, min_p: MinP) -> Result<Word> {
        let scope = Lookup::new(slf, None, None, min_p)?.scope(&lang.parse()?);
        Ok(Word::new(scope, lemma, part_of_speech(pos)?))
    }

    /// The rows of a prepared query.
    fn _read<'py>(&self, query: &Query, params: &Bound<'py, PyDict>) -> Result<Bound<'py, PyList>> {
        Ok(query.rows(params.py(), &self.0.snapshot()?, &values::params(params)?)?)
    }

    /// The rows of `DISAMBIGUATE` for each sentence.
    fn _disambiguate<'py>(&self, sentences: &Bound<'py, PyAny>, lang: Option<&str>) -> Result<Vec<Bound<'py, PyList>>> {
        let (py, snapshot, lang) = (sentences.py(), self.0.snapshot()?, language(lang)?);
        let mut results = Vec::new();
        for chunk in &texts(sentences)?.chunks(SENTENCES_AT_ONCE) {
            let chunk: Vec<_> = chunk.try_collect()?;
            let chunk = chunk.iter().map(PyBackedStr::as_str).collect_vec();
            let shares = interrupt::poll(py, |monitor| {
                share_out(&chunk, |share| snapshot.disambiguate(share, lang.as_ref(), monitor))
            })?;
            for rows in shares.into_iter().flatten_ok() {
                results.push(values::tuples(py, rows?.iter().map(|row| row.values()))?);
            }
            py.check_signals()?;
        }
        Ok(results)
    }

    /// Runs a script, and gives the columns and rows of its last read and the exception that ended it, if any.
    fn _run<'py>(
        &self,
        script: &str,
        params: &Bound<'py, PyDict>,
        read_only: bool,
        progress: Option<&Bound<'py, PyAny>>,
        note: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, params, mut rows) = (params.py(), values::params(params)?, Rows::default());
        let run = if read_only { vazhe::Database::run_read_only } else { vazhe::Database::run };
        let too_late = (!read_only).then_some(TOO_LATE);
        let outcome =
            interrupt::watch(progress, note, too_late, |monitor| run(&self.0, script, &params, monitor, &mut rows))?;
        let failure = outcome.err().map(|error| exception(&error, Some(script)).into_value(py));
        let tuples = values::tuples(py, rows.iter().map(|row| row.values()))?;
        (values::names(py, rows.columns())?, tuples, failure).into_pyobject(py)
    }
}

/// The strings of an iterable. One string is refused, since it would be read letter by letter.
fn texts(iterable: &Bound<'_, PyAny>) -> PyResult<impl Iterator<Item = PyResult<PyBackedStr>>> {
    if iterable.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("this takes several strings, such as a list, not one"));
    }
    Ok(iterable.try_iter()?.map(|item| item?.extract()))
}

/// Gives each thread one share of the items, since a share reuses what it learns of a word.
/// The calling thread takes one too, so that it can look for Ctrl-C.
fn share_out<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let size = items.len().div_ceil(rayon::current_num_threads());
    let ((own, others), mut later) = (items.split_at(size), Vec::new());
    let first = rayon::in_place_scope(|scope| {
        scope.spawn(|_| later = others.par_chunks(size.max(1)).map(&work).collect());
        work(own)
    });
    std::iter::once(first).chain(later).collect()
}

/// Builds the bundled example at `path`, unless it is there already.
#[pyfunction]
pub(crate) fn build_demo(path: PathBuf, progress: Option<&Bound<'_, PyAny>>, note: &Bound<'_, PyAny>) -> Result<()> {
    Ok(interrupt::watch(progress, note, None, |monitor| vazhe::Database::demo(path, monitor))?.map(drop)?)
}
