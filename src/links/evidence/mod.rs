//! The evidence for and against each candidate link, as a row of [`features`].
//!
//! It is gathered in two passes. The first reads the dictionaries, the base wordnet and the corpus.
//! The second sees a first opinion of every link, and so can ask what the word's other links, its
//! synonyms and the synset's other words have turned out to be.

mod affixes;
mod batches;
mod clusters;
mod echoes;
mod english;
mod features;
mod first;
mod pairs;
mod parts_of_speech;
mod places;
mod second;
mod sheet;
mod spelling;
mod synsets;
mod terms;

use batches::par_rows_with;
use english::English;
pub(crate) use features::{FEATURES, Feature, KINDS, Kind, Row};
use itertools::Itertools;
use pairs::{Headword, Pairs};
use rayon::prelude::*;
use spelling::Spellings;

use super::{Lexicon, Word};
use crate::error::Result;
use crate::model::{Pos, Rows, SynsetId, WordId};
use crate::numeric::ln;

/// The corpus neighbours that speak for a word.
const MOST_COMPANIONS: usize = 24;
/// Their greatest total weight.
const MOST_COMPANY: f32 = 10.0;

/// A candidate link.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Candidate {
    pub word: WordId,
    pub synset: SynsetId,
}

/// The way from a headword to a synset through one translation.
#[derive(Clone, Copy)]
struct Route {
    /// Indexes the headword's pairs.
    pair: usize,
    sense: english::SenseFacts,
}

/// A language's candidate links, with the tables that their evidence is read from.
pub(crate) struct Evidence<'a> {
    pub lexicon: Lexicon<'a>,
    english: English,
    pairs: Pairs,
    spellings: Spellings,
    /// Each headword's word in each part of speech.
    words: Vec<[Option<WordId>; 4]>,
    companions: Rows<(Headword, f32)>,
    /// Each headword's candidates, in order of synset. Rows of features follow its items.
    pub candidates: Rows<Candidate>,
}

impl<'a> Evidence<'a> {
    pub fn new(lexicon: Lexicon<'a>) -> Result<Self> {
        let headwords = lexicon.translations.len();
        let (mut words, mut spellings) = (vec![[None; 4]; headwords], vec![""; headwords]);
        for (word, id) in lexicon.words.iter().zip(0..) {
            if let Some(headword) = word.headword {
                words[headword as usize][word.pos as usize] = Some(id);
                spellings[headword as usize] = &word.spelling;
            }
        }
        let (english, (pairs, spellings)) = rayon::join(
            || English::new(lexicon.wordnet),
            || rayon::join(|| Pairs::new(&lexicon, &spellings), || Spellings::new(&spellings)),
        );
        let companions = companions(&lexicon, &words)?;
        let mut evidence = Self { lexicon, english, pairs, spellings, words, companions, candidates: Rows::default() };
        evidence.candidates = par_rows_with(headwords, Vec::new, |routes, headword, row| {
            evidence.find_routes(headword, routes);
            row.extend(routes.chunk_by(same_synset).filter_map(|same| {
                Some(Candidate { word: evidence.word_id(headword, same[0].sense.pos)?, synset: same[0].sense.synset })
            }));
        });
        Ok(evidence)
    }

    /// Where a link is among the candidates, if it is one.
    pub fn find(&self, word: WordId, synset: SynsetId) -> Option<usize> {
        let headword = self.lexicon.words[word as usize].headword?;
        let at = self.candidates[headword].binary_search_by_key(&synset, |link| link.synset).ok()?;
        Some(self.candidates.range(headword).start + at)
    }

    fn word_id(&self, headword: Headword, pos: Pos) -> Option<WordId> {
        self.words[headword as usize][pos as usize]
    }

    fn word(&self, headword: Headword, pos: Pos) -> Option<&'a Word> {
        self.word_id(headword, pos).map(|id| &self.lexicon.words[id as usize])
    }

    /// Every route to the headword's candidates, in order of synset.
    fn find_routes(&self, headword: Headword, routes: &mut Vec<Route>) {
        routes.clear();
        for (pair, known) in self.pairs.of_headword[headword].iter().enumerate() {
            let senses =
                self.english.senses[known.lemma].iter().filter(|sense| self.word_id(headword, sense.pos).is_some());
            routes.extend(senses.map(|&sense| Route { pair, sense }));
        }
        routes.sort_unstable_by_key(|route| (route.sense.synset, route.pair));
    }
}

fn same_synset(a: &Route, b: &Route) -> bool {
    a.sense.synset == b.sense.synset
}

fn same_pos(a: &Route, b: &Route) -> bool {
    a.sense.pos == b.sense.pos
}

/// The headwords seen most tellingly beside each headword in the corpus, with weights.
fn companions(lexicon: &Lexicon<'_>, words: &[[Option<WordId>; 4]]) -> Result<Rows<(Headword, f32)>> {
    let of = |(words, headword): (&[Option<WordId>; 4], Headword)| {
        let mut found = Vec::new();
        for &word in words.iter().flatten().filter(|&&word| lexicon.words[word as usize].count > 0) {
            for &edge in lexicon.graph.row(word)?.iter() {
                let Some(pmi) = lexicon.graph.pmi(word, edge).filter(|&pmi| pmi > 1.0) else { continue };
                let other = lexicon.words[edge.word as usize].headword.filter(|&other| other != headword);
                found.extend(other.map(|other| (other, pmi * ln(0.5 + edge.windows as f32) / 10.0)));
            }
        }
        let best = found.into_iter().k_smallest_by(MOST_COMPANIONS, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        // In a large corpus every word has telling companions, so only their proportions count.
        let total: f32 = best.clone().map(|(_, weight)| weight).sum();
        Ok(best.map(|(other, weight)| (other, weight * (MOST_COMPANY / total).min(1.0))).collect_vec())
    };
    let rows: Vec<_> = words.par_iter().zip(0..words.len() as Headword).map(of).collect::<Result<_>>()?;
    Ok(rows.into_iter().collect())
}
