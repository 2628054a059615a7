//! What the store's parts hold. Each file here has the writer and the reader of one kind of part.
//!
//! | Part | Holds |
//! |---|---|
//! | `source/N` | an ingested file, from which all else is derived |
//! | `base` | the English wordnet |
//! | `glosses` | the vector space of its glosses |
//! | `LANG/words` | a language's vocabulary, translations and inflections |
//! | `counts/N` | the postings and co-occurrence counts of one corpus |
//! | `LANG/graph` | how those add up to the language's graph |
//! | `LANG/space` | the vector space of its corpora |
//! | `LANG/links` | its links from words to synsets |
//! | `LANG/clusters` | its induced senses |
//! | `judgments` | links that a person has accepted or rejected |

pub(crate) mod base;
pub(crate) mod catalog;
pub(crate) mod clusters;
mod gaps;
pub(crate) mod glosses;
pub(crate) mod graph;
pub(crate) mod judgments;
mod language;
pub(crate) mod links;
mod numbers;
pub(crate) mod segment;
pub(crate) mod sources;
pub(crate) mod space;
pub(crate) mod vocabulary;

use std::sync::OnceLock;

use base::Base;
use catalog::Catalog;
use judgments::Verdicts;
pub(crate) use language::{Analysed, Language, StoredSentence};

use crate::error::{Error, Result, closest};
use crate::model::Lang;
use crate::store::{Generation, Part};

/// For results to borrow.
pub(crate) static ENGLISH: Lang = Lang::ENGLISH;

/// One commit with its parts opened. Opening reads nothing but the manifest.
#[derive(Default)]
pub(crate) struct Tables {
    pub generation: Generation,
    pub catalog: Catalog,
    pub base: Option<Base>,
    /// Every language with a vocabulary of its own, by tag. English is here only if it has a corpus.
    pub languages: Vec<Language>,
    verdicts: OnceLock<Result<Verdicts>>,
}

impl Tables {
    pub fn open(generation: Generation) -> Result<Self> {
        let catalog = Catalog::decode(&generation.catalog)?;
        let base = generation.parts.get(base::PART).map(Base::open).transpose()?;
        let languages = catalog.languages.keys().filter_map(|lang| Language::open(lang, &generation).transpose());
        let languages = languages.collect::<Result<_>>()?;
        Ok(Self { generation, catalog, base, languages, verdicts: OnceLock::new() })
    }

    pub fn part(&self, name: &str) -> Option<&Part> {
        self.generation.parts.get(name)
    }

    /// The part that holds an ingested file.
    pub fn source(&self, source: &catalog::Source) -> Result<&Part> {
        self.part(&source.part()).ok_or_else(|| Error::damaged(format!("the source \"{}\" is missing", source.name)))
    }

    pub fn base(&self) -> Result<&Base> {
        self.base.as_ref().ok_or_else(no_base)
    }

    pub fn langs(&self) -> Vec<&Lang> {
        let langs = self.base.iter().map(|_| &ENGLISH).chain(self.languages.iter().map(|language| &language.lang));
        std::collections::BTreeSet::from_iter(langs).into_iter().collect()
    }

    pub fn language(&self, lang: &Lang) -> Result<&Language> {
        self.languages.iter().find(|language| language.lang == *lang).ok_or_else(|| self.no_language(lang))
    }

    /// Fails unless the database has words of this language; the base wordnet counts for English.
    pub fn require(&self, lang: &Lang) -> Result<()> {
        if *lang == ENGLISH && self.base.is_some() { Ok(()) } else { self.language(lang).map(drop) }
    }

    pub fn no_language(&self, lang: &Lang) -> Error {
        let known: Vec<&str> = self.langs().into_iter().map(Lang::as_str).collect();
        if *lang == ENGLISH {
            let no_corpus = Error::statement("the database has no English corpus")
                .help("add one with INGEST CORPUS \"path\" LANG en");
            return self.base().err().unwrap_or(no_corpus);
        }
        let related = known.iter().copied().find(|tag| tag.split('-').next() == Some(lang.primary()));
        let others = match related.or_else(|| closest(lang.as_str(), known.iter().copied())) {
            _ if known.is_empty() => String::new(),
            Some(near) => format!("did you mean LANG {near}? It has {}; or ", known.join(", ")),
            None => format!("it has {}; ", known.join(", ")),
        };
        Error::statement(format!("the database has no source for language {lang}")).help(format!(
            "{others}add one with INGEST DICTIONARY \"path\" LANG {lang} or INGEST CORPUS \"path\" LANG {lang}"
        ))
    }

    /// Every judgment, the oldest first.
    pub fn judgments(&self) -> Result<Vec<judgments::Judgment>> {
        judgments::read(self.part(judgments::PART))
    }

    /// The judgments in force, loaded on first use.
    pub fn verdicts(&self) -> Result<&Verdicts> {
        self.verdicts.get_or_init(|| Verdicts::load(self)).as_ref().map_err(Error::clone)
    }
}

#[cold]
fn no_base() -> Error {
    Error::statement("the database has no English wordnet")
        .help("add one with INGEST WORDNET \"path\", such as Princeton's dict folder")
}

/// The name of one of a language's parts.
pub(crate) fn part_name(lang: &Lang, kind: &str) -> String {
    format!("{lang}/{kind}")
}
