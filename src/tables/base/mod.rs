//! The base wordnet's part.

mod entries;
mod morphology;
mod summaries;
mod taxonomy;
mod write;

use std::sync::OnceLock;

use entries::Entries;
pub(crate) use entries::{EnglishSense, Entry};
pub(crate) use morphology::{Match, Matches};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use summaries::Summaries;
pub(crate) use summaries::Summary;
pub(crate) use taxonomy::{Node, accumulate};
pub(crate) use write::{gloss_terms, write};

use crate::error::{Error, Result};
use crate::model::{LemmaId, Pos, Relation, SynsetId, SynsetKey, Text};
use crate::store::{Index, Part, Table};
use crate::wordnet::{Contents, Exception, Member, Synset, Wordnet};

pub(crate) const PART: &str = "base";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct About {
    /// The WN-LMF lexicon id and version.
    pub id: Text,
    pub version: Text,
    pub frames: Vec<String>,
    pub lexfiles: Vec<Text>,
    pub lemmas: u32,
    pub senses: u64,
    /// The longest chain of hypernyms, for each part of speech.
    pub depths: [u32; 4],
    /// The sum of all synsets' own frequencies, for each part of speech.
    pub frequencies: [f64; 4],
    /// One synset from each cycle of hypernyms.
    pub cycles: Vec<SynsetId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Details<'a> {
    pub ili: Option<u32>,
    pub satellite: bool,
    /// Indexes [`About::lexfiles`].
    pub lexfile: u32,
    pub id: &'a str,
    #[serde(borrow)]
    pub examples: Vec<&'a str>,
}

pub(crate) struct Base {
    about: Table,
    summaries: Summaries,
    details: Table,
    members: Table,
    relations: Table,
    taxonomy: Table,
    by_ili: Table,
    by_id: Table,
    pub lemmas: Index,
    entries: Entries,
    irregular_forms: Index,
    irregular_lemmas: Table,
    gloss_terms: Index,
    gloss_postings: Table,
    decoded_about: OnceLock<Result<About>>,
}

impl Base {
    pub fn open(part: &Part) -> Result<Self> {
        Ok(Self {
            about: part.table("about")?,
            summaries: Summaries::open(part)?,
            details: part.table("details")?,
            members: part.table("members")?,
            relations: part.table("relations")?,
            taxonomy: part.table("taxonomy")?,
            by_ili: part.table("by ili")?,
            by_id: part.table("by id")?,
            lemmas: Index::open(part, "lemmas")?,
            entries: Entries::open(part)?,
            irregular_forms: Index::open(part, "irregular forms")?,
            irregular_lemmas: part.table("irregular lemmas")?,
            gloss_terms: Index::open(part, "gloss terms")?,
            gloss_postings: part.table("gloss postings")?,
            decoded_about: OnceLock::new(),
        })
    }

    pub fn about(&self) -> Result<&About> {
        self.decoded_about.get_or_init(|| self.about.get(0)).as_ref().map_err(Error::clone)
    }

    /// The number of synsets.
    pub fn len(&self) -> u32 {
        self.summaries.len()
    }

    #[inline]
    pub fn summary(&self, id: SynsetId) -> Result<Summary<'_>> {
        self.summaries.get(id)
    }

    /// The summary of a sense's synset, sooner than by its number.
    #[inline(always)]
    pub fn summary_of(&self, sense: &EnglishSense) -> Result<Summary<'_>> {
        self.summaries.of(sense)
    }

    #[inline]
    pub fn key(&self, id: SynsetId) -> Result<SynsetKey> {
        self.summaries.key(id)
    }

    pub fn details(&self, id: SynsetId) -> Result<Details<'_>> {
        self.details.get(id)
    }

    pub fn members(&self, id: SynsetId) -> Result<Vec<Member>> {
        let mut members: Vec<Member> = self.members.get(id)?;
        members.iter_mut().zip(self.summary(id)?.members()).for_each(|(member, lemma)| member.lemma = lemma.into());
        Ok(members)
    }

    /// Relations from synset to synset; those between senses are with the members.
    pub fn relations(&self, id: SynsetId) -> Result<Vec<(Relation, SynsetId)>> {
        self.relations.get(id)
    }

    #[inline]
    pub fn node(&self, id: SynsetId) -> Result<Node> {
        self.taxonomy.get(id)
    }

    pub fn nodes(&self) -> Result<Vec<Node>> {
        self.taxonomy.load()
    }

    /// Far slower than going by key.
    pub fn entry(&self, lemma: LemmaId) -> Result<Entry> {
        self.senses(&self.lemmas.view()?.key(lemma).ok_or_else(|| Error::damaged("the base wordnet lacks a lemma"))?)
    }

    /// The senses of exactly this search key.
    #[inline]
    pub fn senses(&self, key: &str) -> Result<Entry> {
        let mut senses = Entry::new();
        self.entries.read(key, |sense| senses.push(sense)).map(|_| senses)
    }

    pub fn by_key(&self, key: SynsetKey) -> Result<Option<SynsetId>> {
        self.summaries.by_key(key)
    }

    pub fn by_ili(&self, ili: u32) -> Result<Option<SynsetId>> {
        // Each record is the last ILI of a run, then its first ILI and synset.
        let run = self.by_ili.partition_point(|last: u32| last < ili)?;
        let run: Option<(u32, (u32, SynsetId))> =
            (run < self.by_ili.len()).then(|| self.by_ili.get(run)).transpose()?;
        Ok(run.and_then(|(_, (first, id))| id.checked_add(ili.checked_sub(first)?)))
    }

    /// Finds a synset whose WN-LMF id is not made from its key.
    pub fn by_id(&self, id: &str) -> Result<Option<SynsetId>> {
        self.by_id.find(&id)
    }

    /// The synsets whose definition has a term of [`gloss_terms`], in order.
    pub fn with_gloss_term(&self, term: &str) -> Result<Vec<SynsetId>> {
        self.gloss_terms.get(term)?.map_or(Ok(Vec::new()), |term| super::gaps::unpack(self.gloss_postings.bytes(term)?))
    }

    pub fn synset(&self, id: SynsetId) -> Result<Synset> {
        let (summary, details) = (self.summary(id)?, self.details(id)?);
        Ok(Synset {
            key: summary.key,
            id: details.id.into(),
            ili: details.ili,
            satellite: details.satellite,
            lexfile: self.about()?.lexfiles.get(details.lexfile as usize).cloned().unwrap_or_default(),
            definition: summary.gloss.into(),
            examples: details.examples.into_iter().map(String::from).collect(),
            members: self.members(id)?,
            relations: self.relations(id)?,
        })
    }

    /// These synsets, with the exceptions and frames of the whole wordnet.
    pub fn contents(&self, synsets: Vec<Synset>) -> Result<Contents> {
        let About { id, version, frames, .. } = self.about()?.clone();
        let mut exceptions = Vec::new();
        for (form, at) in self.irregular_forms.view()?.starting_with("") {
            let lemmas: Vec<(Text, Pos)> = self.irregular_lemmas.get(at)?;
            exceptions.extend(lemmas.into_iter().map(|(lemma, pos)| Exception { form: form.clone(), pos, lemma }));
        }
        Ok(Contents { id, version, synsets, exceptions, frames })
    }

    /// Reads the whole wordnet into memory, for a build.
    pub fn load(&self) -> Result<Wordnet> {
        let synsets = (0..self.len()).into_par_iter().map(|id| self.synset(id)).collect::<Result<_>>()?;
        self.contents(synsets).map(Wordnet::new)
    }
}
