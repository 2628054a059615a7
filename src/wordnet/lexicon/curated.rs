//! Joins a finished wordnet to the base wordnet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attribute, Lexicon, Synset, ili_number, pwn30, take_back};
use crate::formats::input::Report;
use crate::model::{SynsetId, SynsetKey, Text};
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
            let synset = match join.synset(&sense.synset) {
                _ if word.is_empty() => Err("no lemma in this lexicon"),
                _ if sense.attributes.get(Attribute::Lexicalized) == Some("false") => Err("marked as a lexical gap"),
                Some(synset) => Ok(synset),
                None if join.by_ili.is_empty() => {
                    Err("the base wordnet has no ILIs to join by (ingest it WITH ili = \"map.tab\")")
                }
                None => Err("synset not in the base wordnet"),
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

/// Finds the base's synset for a synset id of another lexicon.
struct Join<'a> {
    base: &'a Contents,
    declared: FxHashMap<&'a str, &'a Synset>,
    by_ili: FxHashMap<u32, SynsetId>,
    /// The base's ids that are more than its own id and a key.
    by_id: FxHashMap<&'a str, SynsetId>,
    /// Whether offsets in the lexicon's ids are the base's own, rather than Princeton 3.0's.
    shares_keys: bool,
}

impl<'a> Join<'a> {
    fn new(lexicon: &'a Lexicon, base: &'a Contents) -> Self {
        let declared = lexicon.synsets.iter().filter(|s| !s.external).map(|synset| (synset.id.as_str(), synset));
        let named = base.synsets.iter().map(|synset| synset.id.as_str()).zip(0..).filter(|pair| !pair.0.is_empty());
        let keys = || lexicon.senses().filter_map(|(_, sense)| SynsetKey::parse(&sense.synset));
        let in_base = keys().filter(|&key| find(base, key).is_some()).count();
        let in_princeton = keys().filter(|&key| pwn30::ili_of(key).is_some()).count();
        let shares_keys = in_base > in_princeton;
        Self { base, declared: declared.collect(), by_ili: by_ili(base), by_id: named.collect(), shares_keys }
    }

    fn synset(&self, id: &str) -> Option<SynsetId> {
        let declared = self.declared.get(id);
        if let Some(synset) = declared.filter(|synset| !synset.ili.is_empty()) {
            // A proposed concept, `in`, is by definition not the base's, whatever its id looks like.
            let by_ili = self.by_ili.get(&ili_number(&synset.ili)?).copied();
            return by_ili.or_else(|| self.by_key(id).filter(|&found| self.base.synsets[found as usize].ili.is_none()));
        }
        match SynsetKey::parse(id) {
            _ if declared.is_none() && self.by_id.contains_key(id) => self.by_id.get(id).copied(),
            Some(key) if self.shares_keys || self.is_base_id(id) => find(self.base, key),
            key => self.by_ili.get(&pwn30::ili_of(key?)?).copied(),
        }
    }

    fn by_key(&self, id: &str) -> Option<SynsetId> {
        find(self.base, SynsetKey::parse(id).filter(|_| self.shares_keys)?)
    }

    fn is_base_id(&self, id: &str) -> bool {
        id.strip_prefix(self.base.id.as_str()).is_some_and(|rest| rest.len() == "-00000000-n".len())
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
