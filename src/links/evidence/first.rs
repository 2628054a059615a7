//! The first pass: what the dictionaries, the base wordnet and the corpus say about a link.

use super::batches::for_each_row;
use super::echoes::Echoes;
use super::features::Feature::*;
use super::features::{Compressor, Values};
use super::pairs::{GROUPS, Headword, Pair};
use super::parts_of_speech::PartsOfSpeech;
use super::terms::Letters;
use super::{Evidence, FEATURES, Route, Row, same_pos, same_synset};
use crate::error::Result;
use crate::links::Word;
use crate::model::Tag;
use crate::monitor::Monitor;
use crate::numeric::{bits, normalize, ratio};

/// A corpus smaller than this, in tokens, says nothing by lacking a word.
const TELLING_CORPUS: f32 = 10_000.0;

/// What holds for the language as a whole.
struct Language<'a> {
    parts_of_speech: PartsOfSpeech<'a>,
    synsets: Vec<SynsetTotals>,
    lemmas: Vec<LemmaTotals>,
    tokens: f32,
    compressor: Compressor,
}

#[derive(Clone, Copy, Default)]
struct SynsetTotals {
    /// Its members that the dictionaries know, and their priors.
    listed: f32,
    listed_prior: f32,
    /// Its candidate words, and their occurrences.
    words: f32,
    occurrences: f32,
}

/// Over the headwords that a lemma translates.
#[derive(Clone, Copy, Default)]
struct LemmaTotals {
    weight: f32,
    /// In each part of speech.
    occurrences: [f32; 4],
}

/// The headword under way.
struct Entry<'a> {
    pairs: &'a [Pair],
    routes: Vec<Route>,
    /// Each translation's share of the headword's meaning.
    strengths: Vec<f32>,
    /// The dictionaries that have it, and the size of each of its sense groups.
    dictionaries: u32,
    groups: [u32; GROUPS],
    echoes: Echoes<'a>,
}

impl Evidence<'_> {
    pub fn first_pass(&self, monitor: &Monitor) -> Result<Vec<Row>> {
        let language = self.language();
        let mut rows = vec![[0; FEATURES]; self.candidates.items().len()];
        let scratch = || {
            let (routes, strengths, echoes) = (Vec::new(), Vec::new(), Echoes::new(self));
            (Entry { pairs: &[], routes, strengths, dictionaries: 0, groups: [0; GROUPS], echoes }, Vec::new())
        };
        for_each_row(&self.candidates, &mut rows, monitor, scratch, |(entry, links), headword, rows| {
            entry.turn_to(self, headword);
            let mut rows = rows.iter_mut();
            for routes in entry.routes.chunk_by(same_pos) {
                self.describe_links(&language, headword, entry, routes, links);
                links.iter().zip(&mut rows).for_each(|(values, row)| language.compressor.write(values, row));
            }
        })?;
        Ok(rows)
    }

    fn language(&self) -> Language<'_> {
        let mut synsets = vec![SynsetTotals::default(); self.english.synsets.len()];
        let known = self.english.senses.iter().zip(&self.pairs.knowing).filter(|&(_, &knowing)| knowing != 0);
        for sense in known.flat_map(|(senses, _)| senses) {
            synsets[sense.synset as usize].listed += 1.0;
            synsets[sense.synset as usize].listed_prior += sense.prior;
        }
        for link in self.candidates.items() {
            synsets[link.synset as usize].words += 1.0;
            synsets[link.synset as usize].occurrences += self.lexicon.words[link.word as usize].count as f32;
        }
        let mut lemmas = vec![LemmaTotals::default(); self.english.senses.len()];
        for (pairs, words) in self.pairs.of_headword.iter().zip(&self.words) {
            let counts = words.map(|word| word.map_or(0.0, |word| self.lexicon.words[word as usize].count as f32));
            for pair in pairs {
                let totals = &mut lemmas[pair.lemma as usize];
                totals.weight += pair.weight;
                totals.occurrences.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            }
        }
        let tokens = self.lexicon.words.iter().map(|word| u64::from(word.count)).sum::<u64>() as f32;
        Language { parts_of_speech: PartsOfSpeech::learn(self), synsets, lemmas, tokens, compressor: Compressor::new() }
    }

    /// Describes the candidates of one word, whose routes these are.
    fn describe_links(
        &self,
        language: &Language<'_>,
        headword: Headword,
        entry: &Entry<'_>,
        routes: &[Route],
        links: &mut Vec<Values>,
    ) {
        links.clear();
        let Some(word) = self.word(headword, routes[0].sense.pos) else { return };
        let (mut shared, letters) = (Values::ZERO, Letters::of(&word.key));
        let member = |route: &Route| self.english.letters[route.sense.synset][usize::from(route.sense.member)];
        routes.iter().for_each(|route| shared.raise(CognateElsewhere, letters.likeness(member(route))));
        self.describe_word(language, headword, word, &mut shared);
        entry.describe_word(routes, &mut shared);

        let weight = |route: &Route| entry.strengths[route.pair] * route.sense.prior;
        let all_weights: f32 = routes.iter().map(weight).sum();
        for routes in routes.chunk_by(same_synset) {
            let mut values = shared;
            let best = routes.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap_or(&routes[0]);
            values.set(PriorShare, ratio(routes.iter().map(weight).sum(), all_weights));
            routes.iter().for_each(|route| values.raise(Cognate, letters.likeness(member(route))));
            let members = self.english.letters[best.sense.synset].iter();
            members.for_each(|&member| values.raise(CognateMember, letters.likeness(member)));
            entry.describe_routes(routes, &mut values);
            entry.echoes.describe(routes, &mut values);
            self.describe_synset(language, word, routes, &mut values);
            self.describe_best(language, word, entry, best, &mut values);
            links.push(values);
        }
        let closest = links.iter().fold(0.0, |most, values| values.get(Closeness).max(most));
        links.iter_mut().for_each(|values| values.set(ClosenessShare, ratio(values.get(Closeness), closest)));
    }

    fn describe_word(&self, language: &Language<'_>, headword: Headword, word: &Word, values: &mut Values) {
        language.parts_of_speech.describe(self, headword, word.pos, values);
        let shape = self.spellings.shapes[headword as usize];
        values.set(Tokens, shape.tokens - 1.0);
        values.set(Length, shape.length);
        values.set(FirstTokenUse, shape.first_use);
        values.set(LastTokenUse, shape.last_use);
        values.set(InnerTokenUse, shape.inner_use);
        values.set(Productive, shape.productive);
        values.set(Frequency, 1e6 * word.count as f32 / language.tokens.max(1e5));
        values.flag(Unseen, word.count == 0 && language.tokens > TELLING_CORPUS);
        values.set(Proper, ratio(word.proper as f32, word.tagged as f32));
    }

    /// The synset, and how much of it the translations take up.
    fn describe_synset(&self, language: &Language<'_>, word: &Word, routes: &[Route], values: &mut Values) {
        let synset = routes[0].sense.synset as usize;
        let (facts, totals, naming) = (&self.english.synsets[synset], language.synsets[synset], routes.len() as f32);
        facts.describe(values);
        values.set(Covered, naming / facts.members);
        values.set(CoveredOfListed, naming / totals.listed);
        values.set(Uncovered, totals.listed - naming);
        values.set(UncoveredPrior, totals.listed_prior - values.get(PriorSum));
        values.set(UseShare, (values.get(SenseCount) + 0.3 * naming) / (facts.count + 0.3 * facts.members));
        values.set(SynsetWords, totals.words - 1.0);
        values.set(ShareOfSynset, word.count as f32 / (totals.occurrences + 1.0));
    }

    /// The translation with the most to say for the link.
    fn describe_best(
        &self,
        language: &Language<'_>,
        word: &Word,
        entry: &Entry<'_>,
        best: &Route,
        values: &mut Values,
    ) {
        let (pair, sense) = (&entry.pairs[best.pair], best.sense);
        let totals = language.lemmas[pair.lemma as usize];
        let silent = entry.dictionaries & self.pairs.knowing[pair.lemma as usize] & !pair.dictionaries;
        values.set(MemberPlace, sense.member.into());
        values.set(Rank, f32::from(sense.rank) - 1.0);
        values.set(Polysemy, f32::from(sense.polysemy) - 1.0);
        values.set(LemmaCount, sense.lemma_count);
        values.set(FanOut, self.pairs.of_lemma[pair.lemma].len() as f32 - 1.0);
        values.set(Mutuality, pair.weight / totals.weight);
        values.set(ShareOfLemma, word.count as f32 / (totals.occurrences[word.pos as usize] + 1.0));
        values.set(Dissent, silent.count_ones() as f32);
        values.set(Backing, entry.echoes.backing(pair));
        values.flag(Multiword, self.lexicon.wordnet.keys[pair.lemma as usize].contains(' '));
        if sense.capitalized {
            let is_name = word.spelling.starts_with(char::is_uppercase) || pair.is_listed_as(Tag::ProperNoun);
            values.flag(Capitalized, true);
            values.set(NameFits, values.get(Proper).max(is_name.into()));
        }
    }
}

impl<'a> Entry<'a> {
    fn turn_to(&mut self, evidence: &'a Evidence<'_>, headword: Headword) {
        self.pairs = &evidence.pairs.of_headword[headword];
        evidence.find_routes(headword, &mut self.routes);
        self.echoes.gather(headword, &self.routes);
        self.strengths.clear();
        (self.dictionaries, self.groups) = (0, [0; GROUPS]);
        for pair in self.pairs {
            let earliness = (0.5 + pair.earliness) * (0.5 + pair.reverse_earliness);
            self.strengths.push(pair.votes() * earliness * (1.0 + self.echoes.backing(pair)));
            self.dictionaries |= pair.dictionaries;
            bits(pair.groups).for_each(|group| self.groups[group] += 1);
        }
        normalize(&mut self.strengths);
    }

    /// The entry as a whole, given the routes in one part of speech.
    fn describe_word(&self, routes: &[Route], values: &mut Values) {
        let translations = self.pairs.len() as f32;
        let in_pos: f32 = routes.iter().map(|route| route.sense.prior * route.sense.pos_share).sum();
        values.set(Translations, translations - 1.0);
        values.set(TranslationsSo, in_pos / translations);
        values.set(Candidates, routes.chunk_by(same_synset).count() as f32 - 1.0);
        values.set(Groups, self.groups.iter().filter(|&&size| size > 0).count() as f32);
        values.set(Listings, self.pairs.iter().fold(0u32, |all, pair| all | pair.voices).count_ones() as f32 - 1.0);
    }

    /// The translations that name one synset, taken together.
    fn describe_routes(&self, routes: &[Route], values: &mut Values) {
        let (mut least_prior, mut least_polysemy, mut tags, mut listed_so) = (1.0f32, u16::MAX, 0, false);
        for route in routes {
            let (pair, sense) = (&self.pairs[route.pair], route.sense);
            (least_prior, least_polysemy) = (least_prior.min(sense.prior), least_polysemy.min(sense.polysemy));
            (tags, listed_so) = (tags | pair.tags, listed_so || pair.is_listed_in(sense.pos));
            values.raise(FirstMember, f32::from(sense.member == 0));
            values.raise(BestPrior, sense.prior);
            values.add(PriorSum, sense.prior);
            values.add(Specificity, 1.0 / f32::from(sense.polysemy));
            values.add(SenseCount, sense.count);
            values.raise(LemmaSo, sense.pos_share);
            values.add(Strength, self.strengths[route.pair]);
            values.raise(Votes, pair.votes() - 1.0);
            values.raise(VoteShare, pair.dictionaries.count_ones() as f32 / self.dictionaries.count_ones() as f32);
            values.raise(VouchedPrior, if pair.votes() > 1.0 { sense.prior } else { 0.0 });
            values.raise(Earliness, pair.earliness);
            values.raise(ReverseEarliness, pair.reverse_earliness);
            for group in bits(pair.groups) {
                let named = routes.iter().filter(|route| self.pairs[route.pair].groups >> group & 1 == 1).count();
                values.raise(GroupCovered, named as f32 / self.groups[group] as f32);
            }
        }
        values.set(Naming, routes.len() as f32 - 1.0);
        values.set(NamingShare, routes.len() as f32 / self.pairs.len() as f32);
        values.set(LeastPrior, least_prior);
        values.set(LeastPolysemy, f32::from(least_polysemy) - 1.0);
        values.flag(ListedSo, listed_so);
        values.flag(ListedOtherwise, tags != 0 && !listed_so);
    }
}
