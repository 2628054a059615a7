//! The second pass: what a first opinion of all the other links says about this one.
//!
//! A link's own first `p` counts only against its rivals', so that each kind of evidence keeps its
//! own credit.

use smallvec::SmallVec;

use super::affixes::{AffixModel, Affixes};
use super::batches::{for_each_row, par_rows};
use super::english::{Place, SenseFacts};
use super::features::Feature::*;
use super::features::{Compressor, Values};
use super::pairs::{GROUPS, Headword, Pair};
use super::sheet::Sheet;
use super::synsets::FIELDS;
use super::terms::{TERMS, Term};
use super::{Evidence, Route, Row, same_pos, same_synset};
use crate::error::Result;
use crate::model::{Pos, Rows, SynsetId};
use crate::monitor::Monitor;
use crate::numeric::{add_scaled, bits, ratio};

/// Links less likely than this do not speak for their word's relatives.
const LEAST_P: f32 = 0.12;

/// The ways in which a headword can lead to a synset.
#[derive(Clone, Copy)]
enum Via {
    Own,
    /// Through one of its own links to a hyponym.
    Sister,
    Synonym,
    BestSynonym,
    Kin,
    Companion,
}

/// How strongly a headword leads to a synset, by [`Via`].
type Reach = [f32; 8];

/// The probabilities of a set of links, such that any one can be left out.
#[derive(Clone, Copy, Default)]
struct Tally {
    best: f32,
    second: f32,
    mass: f32,
    count: f32,
}

impl Tally {
    fn add(&mut self, p: f32) {
        self.second = self.second.max(self.best.min(p));
        self.best = self.best.max(p);
        self.mass += p;
        self.count += 1.0;
    }

    /// 1 for the best, and soon falling for the others.
    fn lead(&self, p: f32) -> f32 {
        let share = ratio(p, self.best);
        share * share * share
    }

    fn best_but(&self, p: f32) -> f32 {
        if p < self.best { self.best } else { self.second }
    }
}

/// The first opinion of the whole language.
struct Opinion<'a> {
    p: &'a [f32],
    lifts: &'a [f32],
    /// Each headword's likelier links.
    likely: Rows<(SynsetId, f32)>,
    synsets: Vec<Tally>,
    /// The mass of all links to each lemma's synsets.
    lemmas: Vec<f32>,
    /// For nouns and for verbs, the fields that go with endings and with beginnings.
    fields: [[AffixModel<'a, FIELDS>; 2]; 2],
    compressor: Compressor,
}

/// The first opinion of one headword.
struct Own {
    routes: Vec<Route>,
    by_pos: [Tally; 4],
    by_pair: Vec<Tally>,
    by_group: [Tally; GROUPS],
    reached: Sheet<Reach>,
    /// The weight of all its synonyms.
    synonyms: f32,
    terms: Sheet<f32>,
}

impl Evidence<'_> {
    /// Completes the `rows` of the first pass, given each link's first `p` and its θ over its prior.
    pub fn second_pass(&self, p: &[f32], lifts: &[f32], rows: &mut [Row], monitor: &Monitor) -> Result<()> {
        let opinion = self.opinion(p, lifts);
        let own = || Own {
            routes: Vec::new(),
            by_pos: Default::default(),
            by_pair: Vec::new(),
            by_group: Default::default(),
            reached: Sheet::new(self.english.synsets.len()),
            synonyms: 0.0,
            terms: Sheet::new(TERMS),
        };
        for_each_row(&self.candidates, rows, monitor, own, |own, headword, rows| {
            self.reconsider(&opinion, headword, own, rows)
        })
    }

    fn opinion<'a>(&'a self, p: &'a [f32], lifts: &'a [f32]) -> Opinion<'a> {
        let mut synsets = vec![Tally::default(); self.english.synsets.len()];
        self.candidates.items().iter().zip(p).for_each(|(link, &p)| synsets[link.synset as usize].add(p));
        let mass = |senses: &[SenseFacts]| senses.iter().map(|sense| synsets[sense.synset as usize].mass).sum();
        let lemmas = self.english.senses.iter().map(mass).collect();
        let likely = par_rows(self.words.len(), |headword, row| {
            let links = self.candidates[headword].iter().zip(&p[self.candidates.range(headword)]);
            row.extend(links.filter(|&(_, &p)| p > LEAST_P).map(|(link, &p)| (link.synset, p)));
        });
        let learn = |affixes: &'a Affixes| {
            [Pos::Noun, Pos::Verb].map(|pos| {
                let headwords =
                    (0..self.words.len() as Headword).filter(|&headword| self.word_id(headword, pos).is_some());
                affixes.learn(headwords.map(|headword| (headword, self.fields(headword, pos, p).0)))
            })
        };
        let ([noun_ends, verb_ends], [noun_starts, verb_starts]) =
            rayon::join(|| learn(&self.spellings.endings), || learn(&self.spellings.beginnings));
        let fields = [[noun_ends, noun_starts], [verb_ends, verb_starts]];
        Opinion { p, lifts, likely, synsets, lemmas, fields, compressor: Compressor::new() }
    }

    /// The shares of a word's links in each field, and what they are shares of. They add up to
    /// less than 1 for a doubtful word.
    fn fields(&self, headword: Headword, pos: Pos, p: &[f32]) -> ([f32; FIELDS], f32) {
        let (mut fields, word, mut total) = ([0.0; FIELDS], self.word_id(headword, pos), 0.1);
        for (link, &p) in self.candidates[headword].iter().zip(&p[self.candidates.range(headword)]) {
            if Some(link.word) == word {
                fields[usize::from(self.english.synsets[link.synset as usize].field)] += p * p;
                total += p * p;
            }
        }
        (fields.map(|field| field / total), total)
    }

    /// Marks the synsets that a headword and its relatives are linked to. Returns the weight of its synonyms.
    fn reach(&self, opinion: &Opinion<'_>, headword: Headword, reached: &mut Sheet<Reach>) -> f32 {
        reached.clear();
        for (link, &p) in self.candidates[headword].iter().zip(&opinion.p[self.candidates.range(headword)]) {
            reached.entry(link.synset)[Via::Own as usize] = p;
            if let Some(hypernym) = self.english.synsets[link.synset as usize].hypernym {
                reached.entry(hypernym)[Via::Sister as usize] += p;
            }
        }
        let mut all_synonyms = 0.0;
        for synonym in &self.pairs.synonyms[headword] {
            let weight = synonym.similarity * if synonym.shared > 1 { 1.0 } else { 0.3 };
            all_synonyms += weight;
            for &(synset, p) in &opinion.likely[synonym.headword] {
                let cell = reached.entry(synset);
                cell[Via::Synonym as usize] += weight * p;
                cell[Via::BestSynonym as usize] = cell[Via::BestSynonym as usize].max(weight * p);
            }
        }
        for (rows, via) in
            [(&self.spellings.parts, Via::Kin), (&self.spellings.kin, Via::Kin), (&self.companions, Via::Companion)]
        {
            for &(other, weight) in &rows[headword] {
                opinion.likely[other].iter().for_each(|&(synset, p)| reached.entry(synset)[via as usize] += weight * p);
            }
        }
        all_synonyms
    }

    /// Tallies a headword's links by part of speech, translation and sense group, and pools the
    /// signatures of the likelier ones.
    fn tally(&self, opinion: &Opinion<'_>, headword: Headword, own: &mut Own) {
        let pairs = &self.pairs.of_headword[headword];
        own.by_pair.clear();
        own.by_pair.resize(pairs.len(), Tally::default());
        own.terms.clear();
        (own.by_pos, own.by_group) = Default::default();
        for (routes, &p) in own.routes.chunk_by(same_synset).zip(&opinion.p[self.candidates.range(headword)]) {
            own.by_pos[routes[0].sense.pos as usize].add(p);
            routes.iter().for_each(|route| own.by_pair[route.pair].add(p));
            groups_of(routes, pairs).for_each(|group| own.by_group[group].add(p));
            if p > LEAST_P {
                for mention in &self.english.signatures[routes[0].sense.synset] {
                    *own.terms.entry(mention.term) += p * p * mention.weight;
                }
            }
        }
    }

    fn reconsider(&self, opinion: &Opinion<'_>, headword: Headword, own: &mut Own, rows: &mut [Row]) {
        self.find_routes(headword, &mut own.routes);
        self.tally(opinion, headword, own);
        own.synonyms = self.reach(opinion, headword, &mut own.reached);
        let mut links = self.candidates.range(headword).zip(rows);
        for routes in own.routes.chunk_by(same_pos) {
            let pos = routes[0].sense.pos;
            let (fields, total) = self.fields(headword, pos, opinion.p);
            let models = opinion.fields.get(pos as usize).map(<[_; 2]>::each_ref);
            let expected = models.map(|ends| ends.map(|end| (end.predict(headword, &fields), &end.overall)));
            for (routes, (link, row)) in routes.chunk_by(same_synset).zip(links.by_ref()) {
                let (mut values, p) = (Values::ZERO, opinion.p[link]);
                let field = usize::from(self.english.synsets[routes[0].sense.synset as usize].field);
                let lifts =
                    expected.as_ref().map(|ends| ends.each_ref().map(|(own, overall)| own[field] / overall[field]));
                let [ending, beginning] = lifts.unwrap_or([1.0; 2]);
                values.set(EndingField, ending);
                values.set(BeginningField, beginning);
                values.set(OwnField, (fields[field] * total - p * p) / (total - p * p));
                values.set(ThetaLift, opinion.lifts[link]);
                self.describe_rivals(opinion, headword, own, routes, p, &mut values);
                self.describe_surroundings(headword, own, routes, p, &mut values);
                opinion.compressor.write(&values, row);
            }
        }
    }

    /// The links that share this one's synset, translation or sense group.
    fn describe_rivals(
        &self,
        opinion: &Opinion<'_>,
        headword: Headword,
        own: &Own,
        routes: &[Route],
        p: f32,
        values: &mut Values,
    ) {
        let (pairs, sense) = (&self.pairs.of_headword[headword], routes[0].sense);
        let synset = opinion.synsets[sense.synset as usize];
        values.set(SynsetBest, synset.best_but(p));
        values.set(SynsetMass, synset.mass - p);
        values.set(SynsetMean, ratio(synset.mass - p, synset.count - 1.0));
        for other in Pos::ALL.into_iter().filter(|&other| other != sense.pos) {
            values.raise(OtherPosBest, own.by_pos[other as usize].best);
        }
        // Each translation and each sense group was put there for some sense.
        let tallies = routes.iter().map(|route| &own.by_pair[route.pair]);
        values.set(TranslationBest, tallies.clone().fold(1.0, |least, tally| tally.best_but(p).min(least)));
        values.set(TranslationMass, tallies.fold(f32::MAX, |least, tally| (tally.mass - p).min(least)));
        groups_of(routes, pairs)
            .for_each(|group| values.raise(GroupUnexplained, 1.0 - own.by_group[group].best_but(p)));
        groups_of(routes, pairs).for_each(|group| values.raise(GroupLead, own.by_group[group].lead(p)));
        for route in routes {
            let lead = own.by_pair[route.pair].lead(p);
            values.raise(Lead, lead);
            values.raise(VouchedLead, if pairs[route.pair].votes() > 1.0 { lead } else { 0.0 });
            let taken_up = opinion.lemmas[pairs[route.pair].lemma as usize] - own.by_pair[route.pair].mass;
            values.raise(Uptake, (synset.mass - p) / (taken_up.max(0.0) + 0.3));
        }
    }

    /// Who else is linked at and around the synset.
    fn describe_surroundings(&self, headword: Headword, own: &Own, routes: &[Route], p: f32, values: &mut Values) {
        let (pairs, synset) = (&self.pairs.of_headword[headword], routes[0].sense.synset);
        let (here, mut near) = (own.reached.get(synset), Reach::default());
        for &neighbor in &self.english.neighbors[synset] {
            let there = own.reached.get(neighbor);
            add_scaled(&mut near, 1.0, there);
            values.raise(OwnNearBest, there[Via::Own as usize]);
        }
        let hypernym = self.english.synsets[synset as usize].hypernym;
        values.set(OwnNearMass, near[Via::Own as usize]);
        values.set(OwnSisters, hypernym.map_or(0.0, |hypernym| own.reached.get(hypernym)[Via::Sister as usize] - p));
        values.set(SynonymsAgree, here[Via::Synonym as usize]);
        values.set(SynonymsShare, ratio(here[Via::Synonym as usize], own.synonyms));
        values.set(SynonymBest, here[Via::BestSynonym as usize]);
        values.set(SynonymsNear, near[Via::Synonym as usize]);
        values.set(KinAgree, here[Via::Kin as usize]);
        values.set(KinNear, near[Via::Kin as usize]);
        values.set(CompanyNear, here[Via::Companion as usize] + near[Via::Companion as usize]);

        // The translations that name the synset are in the signatures of all their senses alike.
        let naming: SmallVec<[Term; 4]> =
            routes.iter().map(|route| self.english.terms[pairs[route.pair].lemma as usize]).collect();
        let pooled = if p > LEAST_P { p * p } else { 0.0 };
        for mention in &self.english.signatures[synset] {
            if mention.place != Place::Member || !naming.contains(&mention.term) {
                values.add(OwnCloseness, mention.weight * (own.terms.get(mention.term) - pooled * mention.weight));
            }
        }
    }
}

/// The sense groups that the routes' translations are in.
fn groups_of(routes: &[Route], pairs: &[Pair]) -> impl Iterator<Item = usize> {
    bits(routes.iter().fold(0, |all, route| all | pairs[route.pair].groups))
}
