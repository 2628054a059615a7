//! A synset of the base wordnet.

use std::fmt;

use super::names;
use crate::error::Result;
use crate::model::{Pos, SynsetId, SynsetKey, Text};
use crate::tables::Tables;
use crate::tables::base::{Base, Summary};

/// A concept of the base wordnet, borrowed from a [`Snapshot`](crate::Snapshot).
#[derive(Clone, Copy)]
pub struct Synset<'a> {
    pub(crate) tables: &'a Tables,
    pub(crate) base: &'a Base,
    pub(crate) id: SynsetId,
    pub(crate) summary: Summary<'a>,
}

impl<'a> Synset<'a> {
    #[inline]
    pub(crate) fn new(tables: &'a Tables, id: SynsetId) -> Result<Self> {
        let base = tables.base()?;
        Ok(Self { tables, base, id, summary: base.summary(id)? })
    }

    /// Another synset of the same snapshot.
    #[inline]
    pub(crate) fn at(&self, id: SynsetId) -> Result<Self> {
        Self::new(self.tables, id)
    }

    /// Its usual name, such as `02129165-n`.
    pub fn key(&self) -> SynsetKey {
        self.summary.key
    }

    /// Its place among all synsets: the cheapest way back to it, within the same snapshot only.
    pub fn index(&self) -> u32 {
        self.id
    }

    /// Its part of speech.
    pub fn pos(&self) -> Pos {
        self.summary.key.pos
    }

    /// Its English words.
    pub fn lemmas(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.summary.members()
    }

    /// Its definition, without the examples.
    pub fn gloss(&self) -> &'a str {
        self.summary.gloss
    }

    /// Its example sentences.
    pub fn examples(&self) -> Result<Vec<&'a str>> {
        Ok(self.base.details(self.id)?.examples)
    }

    /// Its entry in the Interlingual Index, such as `i46642`.
    pub fn ili(&self) -> Result<Option<String>> {
        Ok(self.base.details(self.id)?.ili.map(|number| format!("i{number}")))
    }

    /// Its name in NLTK's style, such as `lion.n.01`.
    pub fn name(&self) -> Result<String> {
        names::dotted_name(self.base, self.id)
    }

    /// Its lexicographer file, such as `noun.animal`.
    pub fn lexfile(&self) -> Result<Option<&'a str>> {
        let lexfile = self.base.about()?.lexfiles.get(self.base.details(self.id)?.lexfile as usize);
        Ok(lexfile.map(Text::as_str).filter(|name| !name.is_empty()))
    }

    /// Each of a verb's words with each sentence frame that it fits, such as "Somebody ----s something".
    pub fn frames(&self) -> Result<Vec<(&'a str, &'a str)>> {
        let all = &self.base.about()?.frames;
        let members = self.base.members(self.id)?;
        let numbered = self
            .lemmas()
            .zip(&members)
            .flat_map(|(lemma, member)| member.frames.iter().map(move |&frame| (lemma, frame)));
        Ok(numbered.filter_map(|(lemma, frame)| Some((lemma, all.get(usize::from(frame))?.as_str()))).collect())
    }
}

impl PartialEq for Synset<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Synset<'_> {}

impl fmt::Debug for Synset<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Synset({} {})", self.key(), self.summary.lemmas)
    }
}
