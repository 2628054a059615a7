//! Joins a finished wordnet to the base wordnet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::is_usual_id;
use super::{Attribute, Lexicon, ili_number, pwn30, take_back};
use crate::model::{SynsetId, SynsetKey, Text};
use crate::report::Report;
use crate::text::tidy;
use crate::wordnet::{Contents, Wordnet};

/// A word that a finished wordnet puts in a synset of the base.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CuratedLink {
    pub word: Text,
    /// Its other written forms.
    pub forms: Vec<Text>,
    pub synset: SynsetId,
    /// What the wordnet itself states, or else 1.
    pub confidence: f32,
}

/// The senses of `lexicon` whose synsets the base has, in the order read, each pair of word and synset once.
pub(crate) fn links(lexicon: &Lexicon, base: &Wordnet, report: &mut Report) -> Vec<CuratedLink> {
    let join = Join::new(lexicon, &base.contents);
    let (mut links, mut seen) = (Vec::new(), FxHashSet::default());
    for entry in &lexicon.entries {
        let word = tidy(&entry.lemma.written);
        let forms: Vec<_> = entry.forms.iter().map(|form| tidy(&form.written)).filter(|f| !f.is_empty()).collect();
        for sense in entry.senses.iter().filter(|sense| !sense.external) {
            let synset = match sense.attributes.get(Attribute::Lexicalized) {
                _ if word.is_empty() => Err("no lemma in this lexicon"),
                Some("false") => Err("marked as a lexical gap"),
                _ => join.synset(&sense.synset).ok_or_else(|| join.obstacle()),
            };
            match synset {
                Ok(synset) if seen.insert((word.clone(), synset)) => {
                    let confidence = lexicon.confidence(entry, sense);
                    links.push(CuratedLink { word: word.clone(), forms: forms.clone(), synset, confidence });
                }
                Ok(_) => {}
                Err(reason) => take_back(report, reason, &lexicon.header.file, sense.line.into()),
            }
        }
    }
    links
}

/// Whose offsets the ids of a lexicon hold.
#[derive(Clone, Copy, PartialEq)]
enum Offsets {
    Princeton,
    Base,
    /// Those of some other version, which match the base's only by coincidence.
    Foreign,
}

/// With fewer senses than this, a few mistyped offsets could pass for another version.
const TELLING_SENSES: usize = 50;

/// Finds the base's synset for a synset id of another lexicon.
struct Join<'a> {
    base: &'a Contents,
    ilis: FxHashMap<&'a str, &'a str>,
    by_ili: FxHashMap<u32, SynsetId>,
    /// The base's ids that are more than its own id and a key.
    by_id: FxHashMap<&'a str, SynsetId>,
    offsets: Offsets,
}

impl<'a> Join<'a> {
    fn new(lexicon: &'a Lexicon, base: &'a Contents) -> Self {
        let declared = lexicon.synsets.iter().filter(|synset| !synset.external);
        let named = base.synsets.iter().map(|synset| synset.id.as_str()).zip(0..).filter(|pair| !pair.0.is_empty());
        let keys: Vec<_> = lexicon.senses().filter_map(|(_, sense)| SynsetKey::parse(&sense.synset)).collect();
        let in_base = keys.iter().filter(|&&key| find(base, key).is_some()).count();
        let in_princeton = keys.iter().filter(|&&key| pwn30::ili_of(key).is_some()).count();
        let offsets = match in_base.max(in_princeton) {
            known if known * 2 < keys.len() && keys.len() >= TELLING_SENSES => Offsets::Foreign,
            known if known > in_princeton => Offsets::Base,
            _ => Offsets::Princeton,
        };
        let ilis = declared.map(|synset| (synset.id.as_str(), synset.ili.as_str())).collect();
        Self { base, ilis, by_ili: by_ili(base), by_id: named.collect(), offsets }
    }

    fn synset(&self, id: &str) -> Option<SynsetId> {
        let key = || SynsetKey::parse(id);
        match (self.ilis.get(id).copied(), self.offsets) {
            (None, _) if self.by_id.contains_key(id) => self.by_id.get(id).copied(),
            (None, _) if is_usual_id(id, &self.base.id) => find(self.base, key()?),
            // An ILI outranks an offset, and a proposed concept, `in`, is by definition not the base's.
            (Some(ili), offsets) if !ili.is_empty() && (offsets != Offsets::Base || !self.by_ili.is_empty()) => {
                self.by_ili.get(&ili_number(ili)?).copied()
            }
            (_, Offsets::Base) => find(self.base, key()?),
            (_, Offsets::Princeton) => self.by_ili.get(&pwn30::ili_of(key()?)?).copied(),
            (_, Offsets::Foreign) => None,
        }
    }

    /// The likeliest reason why a synset was not found.
    fn obstacle(&self) -> &'static str {
        match self.offsets {
            Offsets::Foreign if self.ilis.values().take(TELLING_SENSES).all(|ili| ili.is_empty()) => {
                "the offsets are neither WordNet 3.0's nor the base's; add WITH ili = the map for their version"
            }
            Offsets::Princeton | Offsets::Foreign if self.by_ili.is_empty() => {
                "the base wordnet has no ILIs to join by; ingest it WITH ili = the map for its version"
            }
            _ => "synset not in the base wordnet",
        }
    }
}

fn find(base: &Contents, key: SynsetKey) -> Option<SynsetId> {
    base.synsets.binary_search_by_key(&key, |synset| synset.key).ok().map(|id| id as SynsetId)
}

/// The base's synsets by ILI. A base that states none gets Princeton 3.0's, if its keys are mostly 3.0's: between
/// versions, an equal offset is a coincidence.
fn by_ili(base: &Contents) -> FxHashMap<u32, SynsetId> {
    let synsets = || (0..base.synsets.len() as SynsetId).zip(&base.synsets).rev();
    let stated: FxHashMap<_, _> = synsets().filter_map(|(id, synset)| Some((synset.ili?, id))).collect();
    if !stated.is_empty() {
        return stated;
    }
    let implied: FxHashMap<_, _> =
        synsets().filter_map(|(id, synset)| Some((pwn30::ili_of(synset.key)?, id))).collect();
    if implied.len() * 2 >= base.synsets.len() { implied } else { stated }
}
