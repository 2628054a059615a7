//! What has been ingested, and the settings that persist. It is kept in the manifest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, closest};
use crate::model::{Lang, Text};
use crate::store::codec;

pub(crate) type SourceId = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Catalog {
    /// In the order of their ingestion.
    pub sources: Vec<Source>,
    pub next_source: SourceId,
    /// The source that the base wordnet comes from.
    pub base: Option<SourceId>,
    pub languages: BTreeMap<Lang, LanguageSettings>,
    /// The bytes that a build may keep of a corpus in memory, if the user has said.
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SourceKind {
    Wordnet,
    Dictionary,
    Corpus,
    Judgments,
}

impl SourceKind {
    pub fn as_str(self) -> &'static str {
        ["wordnet", "dictionary", "corpus", "judgments"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub id: SourceId,
    /// Unique within the database.
    pub name: String,
    /// As it was given to `INGEST`.
    pub location: String,
    /// For a dictionary or a wordnet, a hash of where each of its files lay, rising.
    pub places: Vec<u64>,
    pub kind: SourceKind,
    /// One, unless a wordnet file holds lexicons of several languages.
    pub langs: Vec<Lang>,
    /// Of the content as read, so that another name, encoding or compression makes no difference.
    pub digest: u128,
    /// Entries, sentences, senses or judgments.
    pub rows: u64,
    /// The synsets of its largest English lexicon, if it has one.
    pub english_synsets: u64,
    /// How far a wordnet's links are trusted; 1 for one that people made.
    pub confidence: f32,
}

impl Source {
    pub fn part(&self) -> String {
        source_part(self.id)
    }

    pub fn is_english_wordnet(&self) -> bool {
        self.kind == SourceKind::Wordnet && self.langs.contains(&Lang::ENGLISH)
    }
}

pub(crate) fn source_part(id: SourceId) -> String {
    format!("source/{id}")
}

/// `WITH` settings as the user wrote them, so that all others keep following the defaults.
pub(crate) type Overrides = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LanguageSettings {
    pub links: Overrides,
    pub clusters: Overrides,
    /// The search keys of words named in `BUILD CLUSTERS`, which every later build clusters too.
    pub clustered_words: Vec<Text>,
}

impl LanguageSettings {
    pub fn links(&self) -> Result<crate::links::Settings> {
        let mut settings = crate::links::Settings::default();
        self.links.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(settings)
    }

    pub fn clusters(&self) -> Result<crate::clusters::Settings> {
        let mut settings = crate::clusters::Settings::default();
        self.clusters.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(settings)
    }
}

impl Catalog {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        if bytes.is_empty() { Ok(Self::default()) } else { codec::decode(bytes) }
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        codec::encode(self)
    }

    /// A language's sources of one kind, in an order that does not depend on when each arrived.
    pub fn sources_of(&self, kind: SourceKind, lang: &Lang) -> Vec<&Source> {
        let mut sources: Vec<_> =
            self.sources.iter().filter(|source| source.kind == kind && source.langs.contains(lang)).collect();
        sources.sort_by_key(|source| source.digest);
        sources
    }

    /// The source with this name, or the only one that was ingested from this location.
    pub fn source(&self, name: &str) -> Result<&Source> {
        let from_there: Vec<_> = self.sources.iter().filter(|source| source.location == name).collect();
        match (self.sources.iter().find(|source| source.name == name), &from_there[..]) {
            (Some(source), _) | (None, &[source]) => Ok(source),
            (None, []) => Err(Error::statement(format!("there is no source named \"{name}\"")).help(
                match closest(name, self.sources.iter().map(|source| source.name.as_str())) {
                    Some(near) => format!("did you mean \"{near}\"?"),
                    None => "SOURCES lists the names".into(),
                },
            )),
            (None, _) => Err(Error::statement(format!("several sources came from \"{name}\""))
                .help("use one of the names that SOURCES lists")),
        }
    }
}
