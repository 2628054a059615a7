//! All the English that a headword leads to, held against the signatures of its candidates.

use super::english::Place;
use super::features::Feature::*;
use super::features::Values;
use super::pairs::{Headword, Pair};
use super::sheet::Sheet;
use super::terms::{TERMS, terms_in};
use super::{Evidence, Route};
use crate::numeric::{LANES, Lanes, add_scaled, ratio};

/// The translations that one word passes on to its relatives.
const MOST_PASSED_ON: usize = 128;

/// The ways in which a headword can lead to an English term.
#[derive(Clone, Copy)]
enum Via {
    Own,
    /// Words that share two translations with it.
    Synonym,
    /// Words that share one.
    Loose,
    Part,
    Kin,
    Companion,
    /// Labels, and translations that the base wordnet lacks.
    Note,
}

/// How strongly a headword leads to a term, by [`Via`].
type Echo = [f32; 8];

pub(super) struct Echoes<'a> {
    evidence: &'a Evidence<'a>,
    terms: Sheet<Echo>,
    /// Each term's weight in the senses of each translation, a translation to a lane.
    senses: Sheet<Lanes>,
    translations: usize,
}

impl<'a> Echoes<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        Self { evidence, terms: Sheet::new(TERMS), senses: Sheet::new(TERMS), translations: 0 }
    }

    /// Turns to another headword, whose routes these are.
    pub fn gather(&mut self, headword: Headword, routes: &[Route]) {
        let Evidence { pairs, spellings, companions, english, lexicon, .. } = self.evidence;
        self.terms.clear();
        self.senses.clear();
        self.translations = pairs.of_headword[headword].len();
        for pair in &pairs.of_headword[headword] {
            self.terms.entry(english.terms[pair.lemma as usize])[Via::Own as usize] = 1.0;
        }
        for synonym in &pairs.synonyms[headword] {
            let via = if synonym.shared > 1 { Via::Synonym } else { Via::Loose };
            self.pass_on(synonym.headword, via, 2.0 * synonym.similarity);
        }
        for (relatives, via) in
            [(&spellings.parts, Via::Part), (&spellings.kin, Via::Kin), (companions, Via::Companion)]
        {
            relatives[headword].iter().for_each(|&(other, weight)| self.pass_on(other, via, weight));
        }
        for translation in &lexicon.translations[headword] {
            let unknown = if translation.lemma.is_none() { translation.english.as_str() } else { "" };
            for term in terms_in(&translation.note).chain(terms_in(unknown)) {
                self.terms.entry(term)[Via::Note as usize] = 1.0;
            }
        }
        for route in routes.iter().filter(|_| self.translations > 1) {
            let share = route.sense.prior.sqrt();
            for mention in &english.signatures[route.sense.synset] {
                self.senses.entry(mention.term)[route.pair % LANES] += share * mention.weight;
            }
        }
    }

    fn pass_on(&mut self, from: Headword, via: Via, weight: f32) {
        for pair in self.evidence.pairs.of_headword[from].iter().take(MOST_PASSED_ON) {
            self.terms.entry(self.evidence.english.terms[pair.lemma as usize])[via as usize] += weight * pair.weight;
        }
    }

    /// How strongly the headword's synonyms have one of its translations too.
    pub fn backing(&self, pair: &Pair) -> f32 {
        self.terms.get(self.evidence.english.terms[pair.lemma as usize])[Via::Synonym as usize]
    }

    /// Describes the link that these routes lead to.
    pub fn describe(&self, routes: &[Route], values: &mut Values) {
        let (mut heard, mut closeness) = ([Echo::default(); 3], Lanes::default());
        let signature = &self.evidence.english.signatures[routes[0].sense.synset];
        for mention in signature {
            let echo = self.terms.get(mention.term);
            let weight = match mention.place {
                // The headword's own translations lead to all their senses alike.
                Place::Member => 1.0 - echo[Via::Own as usize],
                Place::Related => 0.5 + 0.5 * mention.rarity,
                Place::Gloss => mention.rarity,
            };
            add_scaled(&mut heard[mention.place as usize], weight, echo);
        }
        let by_place = [
            (Via::Synonym, [SynonymMembers, SynonymRelated, SynonymGloss]),
            (Via::Loose, [LooseMembers, LooseRelated, LooseGloss]),
            (Via::Part, [PartMembers, PartRelated, PartGloss]),
            (Via::Kin, [KinMembers, KinRelated, KinGloss]),
            (Via::Companion, [Company; 3]),
            (Via::Note, [Noted; 3]),
        ];
        for (via, features) in by_place {
            features.into_iter().zip(&heard).for_each(|(feature, echo)| values.add(feature, echo[via as usize]));
        }
        values.set(InRelated, heard[Place::Related as usize][Via::Own as usize]);
        values.set(InGloss, heard[Place::Gloss as usize][Via::Own as usize]);

        if self.translations > routes.len() {
            signature
                .iter()
                .for_each(|mention| add_scaled(&mut closeness, mention.weight, self.senses.get(mention.term)));
            routes.iter().for_each(|route| closeness[route.pair % LANES] = 0.0);
            let total = closeness.iter().sum();
            closeness.into_iter().for_each(|lane| values.raise(Closest, lane));
            values.set(Closeness, total);
            values.set(MeanCloseness, ratio(total, (self.translations - routes.len()) as f32));
        }
    }
}
