//! A wordnet as its makers published it: the WN-LMF model that every wordnet reader yields and every writer takes.
//!
//! References are ids, as in the file, and may dangle. [`base`] and [`links`] resolve them. Optional text is empty
//! when absent.

mod attributes;
mod base;
mod curated;
mod ids;
pub(crate) mod pwn30;
mod slice;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Exception;
use crate::model::{Lang, Pos, Relation, Text};
use crate::report::Report;

pub(crate) use attributes::{Attribute, Attributes, Rare};
pub(crate) use base::base;
pub(crate) use curated::{CuratedLink, links};
pub(crate) use ids::{Ids, ili_name, ili_number};
pub(crate) use slice::{Link, Metadata, from_links};

/// One `Lexicon` or `LexiconExtension` element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lexicon {
    pub header: Header,
    pub entries: Vec<Entry>,
    pub synsets: Vec<Synset>,
}

/// All of a lexicon but its entries and synsets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub id: Text,
    pub version: Text,
    pub lang: Lang,
    /// The language as the file spells it, where `lang` is canonical.
    pub language: Text,
    pub label: Text,
    pub email: Text,
    pub license: Text,
    pub attributes: Attributes,
    /// The lexicon that this one adds to, if it is an extension.
    pub extends: Option<Dependency>,
    pub requires: Vec<Dependency>,
    pub frames: Vec<Frame>,
    /// Irregular inflections whose lemma has no entry to hold them. Only Princeton's files have these.
    pub exceptions: Vec<Exception>,
    /// The name of the file that the lines of senses and synsets count in.
    pub file: String,
}

/// Another lexicon, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dependency {
    pub id: Text,
    pub version: Text,
    pub url: Text,
}

/// A `LexicalEntry`: a word with one part of speech.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub id: Text,
    /// Whether it stands for an entry of the extended lexicon, and holds only what is added to that.
    pub external: bool,
    /// Entries with the same index share one numbering of their senses.
    pub index: Text,
    pub lemma: Form,
    pub pos: Option<PartOfSpeech>,
    pub forms: Rare<Form>,
    pub senses: Vec<Sense>,
    /// Frames declared in the entry, as in WN-LMF 1.0.
    pub frames: Rare<Frame>,
    pub attributes: Attributes,
}

/// A `Lemma` or a `Form`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Form {
    pub written: Text,
    pub external: bool,
    pub pronunciations: Rare<Phrase>,
    pub tags: Rare<Phrase>,
    pub attributes: Attributes,
}

/// An entry's membership of a synset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sense {
    pub id: Text,
    pub external: bool,
    pub synset: Text,
    /// The sense number from 1, or 0 where the order in the entry says it.
    pub n: u16,
    /// `dc:identifier`, by custom the sense key.
    pub identifier: Text,
    pub relations: Vec<Pointer>,
    pub examples: Rare<Phrase>,
    pub counts: Rare<Phrase>,
    pub attributes: Attributes,
    /// Where it was read, for messages.
    pub line: u32,
}

/// A concept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Synset {
    pub id: Text,
    pub external: bool,
    /// `i46642`, or `in` for a concept proposed to the Interlingual Index.
    pub ili: Text,
    pub pos: Option<PartOfSpeech>,
    pub lexfile: Text,
    /// `dc:identifier`, by custom a name such as `lion.n.01`.
    pub identifier: Text,
    /// The ids of its senses, or of their entries, in order and separated by spaces.
    pub members: String,
    pub definitions: Vec<Phrase>,
    pub ili_definition: Option<Box<Phrase>>,
    pub relations: Vec<Pointer>,
    pub examples: Vec<Phrase>,
    pub attributes: Attributes,
    /// Where it was read, for messages.
    pub line: u32,
}

/// A `SenseRelation` or a `SynsetRelation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pointer {
    /// `Other` for a type outside the standard, whose name is then under [`Attribute::RelType`].
    pub relation: Relation,
    pub target: Text,
    pub attributes: Attributes,
}

/// An element that holds text: a definition, an example, a count, a tag or a pronunciation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Phrase {
    pub text: Text,
    pub attributes: Attributes,
}

/// A `SyntacticBehaviour`, such as "Somebody ----s something".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub id: Text,
    pub text: Text,
    /// Sense ids, separated by spaces.
    pub senses: String,
}

/// WN-LMF's parts of speech, which are more than the four of [`Pos`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PartOfSpeech(pub char);

impl PartOfSpeech {
    pub const SATELLITE: Self = Self('s');

    pub fn pos(self) -> Option<Pos> {
        Pos::from_letter(self.0)
    }
}

impl From<Pos> for PartOfSpeech {
    fn from(pos: Pos) -> Self {
        Self(pos.as_str().as_bytes()[0].into())
    }
}

impl Lexicon {
    pub fn new(header: Header) -> Self {
        Self { header, entries: Vec::new(), synsets: Vec::new() }
    }

    /// Every sense, with the entry that holds it.
    pub fn senses(&self) -> impl Iterator<Item = (&Entry, &Sense)> + Clone {
        self.entries.iter().flat_map(|entry| entry.senses.iter().map(move |sense| (entry, sense)))
    }

    /// How sure its makers are of a sense: the nearest `confidenceScore` from the sense outwards.
    pub fn confidence(&self, entry: &Entry, sense: &Sense) -> f32 {
        [&sense.attributes, &entry.attributes, &self.header.attributes]
            .into_iter()
            .find_map(|attributes| attributes.get(Attribute::Confidence).and_then(parse_confidence))
            .unwrap_or(1.0)
    }
}

/// Counts as skipped a sense that its reader counted as used.
fn take_back(report: &mut Report, reason: &str, file: &str, line: u64) {
    report.used = report.used.saturating_sub(1);
    report.skip(reason, file, line);
}

/// Reads a number from 0 to 1.
pub(crate) fn parse_confidence(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|score| (0.0..=1.0).contains(score))
}

impl Header {
    pub fn new(id: &str, version: &str, lang: Lang) -> Self {
        Self {
            id: id.into(),
            version: version.into(),
            language: lang.as_str().into(),
            lang,
            label: Text::default(),
            email: Text::default(),
            license: "unspecified".into(),
            attributes: Attributes::default(),
            extends: None,
            requires: Vec::new(),
            frames: Vec::new(),
            exceptions: Vec::new(),
            file: String::new(),
        }
    }

    /// Whether it can be the base wordnet: English, and standing on no other lexicon.
    pub fn is_base(&self) -> bool {
        self.lang.primary() == "en" && self.extends.is_none() && self.requires.is_empty()
    }
}

impl Sense {
    /// The ids of the frames that it names.
    pub fn frame_ids(&self) -> impl Iterator<Item = &str> {
        self.attributes.get(Attribute::Frames).unwrap_or_default().split_ascii_whitespace()
    }
}

impl Synset {
    /// Puts its senses in the order that it lists them; those it does not list go last.
    pub fn sort_members<'a, T>(&self, members: &mut [T], sense: impl Fn(&T) -> (&'a Entry, &'a Sense)) {
        if members.len() > 1 {
            let order: FxHashMap<&str, usize> = self.members.split_ascii_whitespace().zip(0..).collect();
            members.sort_by_cached_key(|member| {
                // The Open English WordNet lists entries where the standard lists senses.
                let (entry, sense) = sense(member);
                order.get(sense.id.as_str()).or_else(|| order.get(entry.id.as_str())).copied().unwrap_or(usize::MAX)
            });
        }
    }
}

impl Dependency {
    pub fn new(id: &str, version: &str) -> Self {
        Self { id: id.into(), version: version.into(), url: Text::default() }
    }
}

impl Form {
    pub fn new(written: impl Into<Text>) -> Self {
        Self { written: written.into(), ..Self::default() }
    }
}

impl Pointer {
    pub fn new(relation: Relation, target: Text) -> Self {
        Self { relation, target, attributes: Attributes::default() }
    }

    /// The `relType` as it was written.
    pub fn name(&self) -> &str {
        self.attributes.get(Attribute::RelType).unwrap_or(self.relation.as_str())
    }
}

impl Phrase {
    pub fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), attributes: Attributes::default() }
    }
}
