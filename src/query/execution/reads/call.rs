//! What a read is given, and where it puts its rows.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::Deref;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::formats::input::{Input, Options};
use crate::lookup::{LIKELY, Synset, names};
use crate::model::{Class, Lang, WordId};
use crate::query::execution::Context;
use crate::query::execution::each_setting;
use crate::query::plan::Stage;
use crate::query::relational::{RowSink, Value};
use crate::query::syntax::ast::{Arg, Setting, Source, Term};
use crate::tables::{Language, Tables};

/// Why a read ends early. As an error type it lets a plain loop stop with `?`.
pub(crate) enum Stop {
    /// No more rows are wanted.
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Failed(error)
    }
}

pub(crate) type Flow = Result<(), Stop>;

pub(crate) struct Out<'o, 'a>(pub &'o mut RowSink<'o, 'a>);

impl<'a> Out<'_, 'a> {
    #[inline]
    pub fn row(&mut self, row: &[Value<'a>]) -> Flow {
        if (self.0)(row)?.is_break() { Err(Stop::Enough) } else { Ok(()) }
    }
}

/// The cell of a probability or a score.
#[inline]
pub(crate) fn probability(p: f32) -> Value<'static> {
    p.into()
}

/// What one run of a read is about. It has at least what the read [takes](super::Takes).
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a, 'c> {
    pub word: Option<&'c str>,
    /// The language that the word is known to be in.
    pub lang: Option<&'a Lang>,
    pub synset: Option<Synset<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Call<'a, 'c> {
    pub context: Context<'a, 'c>,
    pub stage: &'c Stage,
    pub source: &'c Source,
    /// The stage's `LANG`.
    pub lang: Option<&'c Lang>,
    pub subject: Subject<'a, 'c>,
    pub is_piped: bool,
    /// Lasts through all of a stage's subjects.
    pub memo: &'c OnceCell<Box<dyn Any>>,
}

impl<'a, 'c> Deref for Call<'a, 'c> {
    type Target = Context<'a, 'c>;

    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

impl Context<'_, '_> {
    /// The language that an operand names, which the database must have unless `any` will do.
    pub fn lang(&self, arg: &Arg, any: bool) -> Result<Lang> {
        let lang = self.params.lang(arg)?;
        if !any {
            self.snapshot.tables.require(&lang).map_err(|error| error.at(arg.span()))?;
        }
        Ok(lang)
    }
}

impl<'a, 'c> Call<'a, 'c> {
    pub fn tables(&self) -> &'a Tables {
        &self.context.snapshot.tables
    }

    pub fn word(&self) -> &'c str {
        self.subject.word.unwrap_or_default()
    }

    /// The stage's `LANG`, or else the language that the subject came with.
    pub fn word_lang(&self) -> Option<&Lang> {
        self.lang.or(self.subject.lang)
    }

    pub fn synset(&self) -> Result<Synset<'a>> {
        self.subject.synset.ok_or_else(|| Error::statement("a synset is missing"))
    }

    /// The stage's settings that have one of these names.
    pub fn settings(&self, names: &'c [&str]) -> impl Iterator<Item = &'c Setting> {
        self.stage.written.settings.iter().filter(|setting| names.contains(&setting.name.as_str()))
    }

    /// Opens the file that the read names, with those of its settings that are about files.
    pub fn open(&self, path: &Arg) -> Result<Input> {
        let mut options = Options::default();
        each_setting(self.settings(Options::NAMES), self.params, |name, value| options.set(name, value))?;
        Input::open(&self.params.text(path)?, &options, self.monitor).map_err(|error| error.at(path.span()))
    }

    /// Whether anything looks at a column, so that it is worth working out.
    pub fn uses(&self, name: &str) -> bool {
        self.stage.input.iter().zip(&self.stage.used).any(|(column, &used)| used && column.name == name)
    }

    /// Works something out once for the whole stage.
    pub fn once<T: 'static>(&self, work: impl FnOnce() -> Result<T>) -> Result<&'c T> {
        if self.memo.get().is_none() {
            drop(self.memo.set(Box::new(work()?)));
        }
        Ok(self.memo.get().and_then(|known| known.downcast_ref()).expect("a stage keeps one type"))
    }

    /// The synset that an operand names, or else the likely synsets of the word that it is.
    pub fn synsets_of(&self, operand: &Arg) -> Result<Vec<Subject<'a, 'a>>> {
        let (text, base) = (self.params.text(operand)?, self.tables().base()?);
        let here = |error: Error| error.at(operand.span());
        if let Some(id) = names::find(base, &text).map_err(here)? {
            return Ok(vec![Subject { word: None, lang: None, synset: Some(Synset::new(self.tables(), id)?) }]);
        }
        // LANG may be the word's language, or only the one that the answer is wanted in.
        let mut senses = self.context.snapshot.senses(&text, self.lang)?;
        if senses.is_empty() && self.lang.is_some() {
            senses = self.context.snapshot.senses(&text, None)?;
        }
        match senses.first() {
            None if matches!(operand.node, Term::Name(_)) => drop(names::resolve(base, &text).map_err(here)?),
            None => self.note_unknown(&text)?,
            Some(best) if best.p < LIKELY => {
                let p = probability(best.p);
                self.monitor.note(format!(
                    "no sense of \"{text}\" has p ≥ {LIKELY}; the best has {p}. SENSES \"{text}\" | … takes them all"
                ));
            }
            Some(_) => {}
        }
        let likely = senses.into_iter().filter(|sense| sense.p >= LIKELY).unique_by(|sense| sense.synset.id);
        Ok(likely
            .map(|sense| Subject { word: Some(sense.word), lang: Some(sense.lang), synset: Some(sense.synset) })
            .collect())
    }

    /// The languages with a corpus that the read covers; an error if there is none.
    pub fn corpus_languages(&self) -> Result<Vec<&'a Language>> {
        if let Some(lang) = self.lang {
            let language = self.tables().language(lang)?;
            return language.graph().map(|_| vec![language]);
        }
        let all = self.tables().languages.iter().filter(|language| language.graph.is_some()).collect_vec();
        if all.is_empty() {
            return Err(
                Error::statement("the database has no corpus").help("add one with INGEST CORPUS \"path\" LANG …")
            );
        }
        Ok(all.into_iter().filter(|language| self.subject.lang.is_none_or(|lang| *lang == language.lang)).collect())
    }

    /// The content words of the corpora that the subject is, the commonest first; or else those
    /// that it is an inflection of. Says why, if there are none.
    pub fn corpus_words(&self) -> Result<Vec<(&'a Language, WordId)>> {
        let (mut words, mut is_function) = (Vec::new(), false);
        for language in self.corpus_languages()? {
            let vocabulary = &language.vocabulary;
            let occurs = |word| vocabulary.word(word).map(|word| word.count > 0 && word.class != Class::Function);
            let found = language.find(self.word(), occurs)?.into_iter().min_set_by_key(|&(_, inflected)| inflected);
            words.extend(found.into_iter().map(|(word, _)| word).sorted().map(|word| (language, word)));
            for word in vocabulary.find(&language.profile.key(self.word()))?.words {
                is_function |= vocabulary.word(word)?.class == Class::Function;
            }
        }
        if words.is_empty() && !self.is_piped {
            match is_function {
                true => {
                    self.monitor.note(format!("\"{}\" is a function word, which the graph leaves out", self.word()))
                }
                false => self.note_missing(self.word(), "does not occur in the corpus")?,
            }
        }
        Ok(words)
    }

    pub fn note_unknown(&self, word: &str) -> Result<()> {
        self.note_missing(word, "has no senses here")
    }

    /// Says why a word gave no rows, and suggests near spellings if it is not known at all.
    pub fn note_missing(&self, word: &str, if_known: &str) -> Result<()> {
        if self.is_piped || !self.monitor.is_listening() {
            return Ok(());
        }
        let near = self.context.snapshot.suggest(word, self.lang)?;
        let is_known = self.context.snapshot.knows(word, self.lang)?;
        self.monitor.note(match near.iter().take(5).map(|near| format!("\"{near}\"")).join(", ") {
            _ if is_known => format!("\"{word}\" {if_known}"),
            near if near.is_empty() => format!("\"{word}\" is not a word of this database"),
            near => format!("\"{word}\" is not a word of this database; did you mean {near}?"),
        });
        Ok(())
    }
}
