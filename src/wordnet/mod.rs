//! The base wordnet in memory, as the build stages use it. Queries read its stored tables instead.

pub(crate) mod lexicon;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::model::{LemmaId, Pos, Relation, Rows, SynsetId, SynsetKey, Text};
use crate::text::Profile;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Synset {
    pub key: SynsetKey,
    /// Its WN-LMF id, where that is not the lexicon's id followed by the key; otherwise empty.
    pub id: Text,
    /// The number of its Interlingual Index entry: 46642 for `i46642`.
    pub ili: Option<u32>,
    pub satellite: bool,
    /// The lexicographer file, such as `noun.animal`; empty if unknown.
    pub lexfile: Text,
    pub definition: String,
    pub examples: Vec<String>,
    pub members: Vec<Member>,
    pub relations: Vec<(Relation, SynsetId)>,
}

/// An English word in one of its senses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    /// As spelled, with spaces.
    pub lemma: Text,
    /// Its sense number among the lemma's senses of this part of speech, from 1.
    pub rank: u16,
    /// How often the sense was tagged in the semantic concordances.
    pub count: u32,
    /// The sense key from the `%` on, such as `%1:05:00::`; empty if unknown.
    pub key_tail: Text,
    /// Indexes into [`Contents::frames`].
    pub frames: Vec<u16>,
    /// Sense relations, each to a synset and the index of one of its members.
    pub relations: Vec<(Relation, SynsetId, u16)>,
}

/// An irregular inflection, such as "teeth" of "tooth".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exception {
    pub form: Text,
    pub pos: Pos,
    pub lemma: Text,
}

/// A base wordnet with every reference resolved to an index.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Contents {
    /// The WN-LMF lexicon id and version that exports name as their dependency.
    pub id: Text,
    pub version: Text,
    /// Sorted by key, without repeats; a [`SynsetId`] indexes this.
    pub synsets: Vec<Synset>,
    pub exceptions: Vec<Exception>,
    /// Verb frames, such as "Somebody ----s something".
    pub frames: Vec<String>,
}

/// One sense of an English lemma.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sense {
    pub synset: SynsetId,
    /// Indexes the synset's members.
    pub member: u16,
}

/// [`Contents`] with an index from English words to their senses.
#[derive(Debug, Default)]
pub(crate) struct Wordnet {
    pub contents: Contents,
    /// Search keys in byte order; a [`LemmaId`] indexes this.
    pub keys: Vec<Text>,
    /// Each lemma's senses, by part of speech and then by sense number.
    pub senses: Rows<Sense>,
    ids: FxHashMap<Text, LemmaId>,
}

impl Wordnet {
    pub fn new(contents: Contents) -> Self {
        let english = Profile::english();
        let mut members: Vec<_> = (contents.synsets.par_iter().enumerate())
            .flat_map_iter(|(id, synset)| {
                synset.members.iter().zip(0..).map(move |(member, index)| {
                    (english.key(&member.lemma), synset.key.pos, member.rank, id as SynsetId, index)
                })
            })
            .collect();
        members.par_sort_unstable();
        let (mut keys, mut senses) = (Vec::new(), Rows::default());
        for same in members.chunk_by(|a, b| a.0 == b.0) {
            keys.push(same[0].0.clone());
            // One synset may hold a lemma twice, in two letter cases.
            senses.push(same.iter().map(|m| Sense { synset: m.3, member: m.4 }).dedup_by(|a, b| a.synset == b.synset));
        }
        let ids = keys.iter().cloned().zip(0..).collect();
        Self { contents, keys, senses, ids }
    }

    pub fn synset(&self, id: SynsetId) -> &Synset {
        &self.contents.synsets[id as usize]
    }

    pub fn member(&self, sense: Sense) -> &Member {
        &self.synset(sense.synset).members[usize::from(sense.member)]
    }

    /// The lemma with this English search key.
    pub fn lemma(&self, key: &str) -> Option<LemmaId> {
        self.ids.get(key).copied()
    }

    /// A lemma's senses of one part of speech, the commonest first.
    pub fn senses_of(&self, lemma: LemmaId, pos: Pos) -> impl Iterator<Item = Sense> + Clone {
        self.senses[lemma].iter().copied().filter(move |sense| self.synset(sense.synset).key.pos == pos)
    }
}
