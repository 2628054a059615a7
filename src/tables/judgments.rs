//! Links that a person has accepted or rejected. They name words by spelling and synsets by key
//! and ILI, never by number, so they outlive every rebuild; reads lay them over the built links.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Tables;
use super::base::Base;
use super::catalog::SourceId;
use crate::error::Result;
use crate::model::{Lang, SynsetId, SynsetKey, Text};
use crate::store::{Copies, Part, Writer};
use crate::text::Profile;
use crate::wordnet::lexicon::pwn30;

pub(crate) const PART: &str = "judgments";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Judgment {
    pub lang: Lang,
    pub word: Text,
    pub synset: SynsetKey,
    pub ili: Option<u32>,
    pub right: bool,
    /// The file that it came from; `None` for `ACCEPT` and `REJECT`.
    pub source: Option<SourceId>,
}

impl Judgment {
    /// Its synset in a base wordnet, which need not be the one it was made under.
    pub fn synset_in(&self, base: &Base) -> Result<Option<SynsetId>> {
        if let Some(id) = self.ili.map(|ili| base.by_ili(ili)).transpose()?.flatten() {
            return Ok(Some(id));
        }
        match base.by_key(self.synset)? {
            // Under another ILI, the same offset is another synset.
            Some(id) => Ok((self.ili.is_none() || base.details(id)?.ili.is_none()).then_some(id)),
            None if self.ili.is_none() => pwn30::ili_of(self.synset).map_or(Ok(None), |ili| base.by_ili(ili)),
            None => Ok(None),
        }
    }
}

/// Every judgment, the oldest first.
pub(crate) fn read(part: Option<&Part>) -> Result<Vec<Judgment>> {
    part.map_or(Ok(Vec::new()), |part| part.table("log")?.iter().collect())
}

pub(crate) fn write(writer: &Writer, log: &[Judgment]) -> Result<()> {
    let mut part = writer.create(PART, Copies::Both)?;
    part.table("log", 256, log)?;
    part.finish().map(drop)
}

/// A judgment that no later one of the same link overrides.
pub(crate) struct InForce {
    /// The word's search key.
    pub key: Text,
    /// `None` if the base wordnet lacks it.
    pub synset: Option<SynsetId>,
    pub judgment: Judgment,
}

/// The newest judgment of each link, in the order they were made.
pub(crate) fn in_force(tables: &Tables) -> Result<Vec<InForce>> {
    let (mut seen, mut newest) = (FxHashSet::default(), Vec::new());
    for judgment in tables.judgments()?.into_iter().rev() {
        let synset = tables.base.as_ref().map_or(Ok(None), |base| judgment.synset_in(base))?;
        let key = Profile::of(&judgment.lang).key(&judgment.word);
        if seen.insert((judgment.lang.clone(), key.clone(), synset.ok_or(judgment.synset))) {
            newest.push(InForce { key, synset, judgment });
        }
    }
    newest.reverse();
    Ok(newest)
}

/// A judgment [in force](in_force) whose synset the base wordnet has.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    /// The word's search key.
    pub key: Text,
    pub synset: SynsetId,
    pub judgment: Judgment,
    /// Its index among its language's verdicts.
    pub place: usize,
}

/// One language's verdicts, by synset and then by key.
#[derive(Debug, Default)]
pub(crate) struct LanguageVerdicts {
    pub all: Vec<Verdict>,
    by_synset: FxHashMap<SynsetId, std::ops::Range<usize>>,
    by_key: FxHashMap<Text, Vec<usize>>,
}

impl LanguageVerdicts {
    #[inline]
    pub fn of_synset(&self, synset: SynsetId) -> &[Verdict] {
        self.by_synset.get(&synset).map_or(&[], |range| &self.all[range.clone()])
    }

    pub fn of_key(&self, key: &str) -> impl Iterator<Item = &Verdict> {
        self.by_key.get(key).into_iter().flatten().map(|&at| &self.all[at])
    }

    pub fn get(&self, key: &str, synset: SynsetId) -> Option<&Verdict> {
        self.of_synset(synset).iter().find(|verdict| verdict.key == key)
    }
}

/// The judgments whose synsets the base wordnet has.
#[derive(Debug, Default)]
pub(crate) struct Verdicts {
    languages: BTreeMap<Lang, LanguageVerdicts>,
    none: LanguageVerdicts,
}

impl Verdicts {
    pub(super) fn load(tables: &Tables) -> Result<Self> {
        let mut judgments = in_force(tables)?;
        judgments.sort_unstable_by(|a, b| (a.synset, &a.key).cmp(&(b.synset, &b.key)));
        let mut languages = BTreeMap::<Lang, LanguageVerdicts>::new();
        for InForce { key, synset, judgment } in judgments {
            let Some(synset) = synset else { continue };
            let verdicts = languages.entry(judgment.lang.clone()).or_default();
            let place = verdicts.all.len();
            verdicts.by_synset.entry(synset).or_insert(place..place).end = place + 1;
            verdicts.by_key.entry(key.clone()).or_default().push(place);
            verdicts.all.push(Verdict { key, synset, judgment, place });
        }
        Ok(Self { languages, none: LanguageVerdicts::default() })
    }

    pub fn of(&self, lang: &Lang) -> &LanguageVerdicts {
        self.languages.get(lang).unwrap_or(&self.none)
    }
}
