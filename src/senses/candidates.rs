//! The synsets that a word may stand for, each with its extended gloss.

use itertools::Itertools;

use super::Background;
use crate::clusters::{Bag, Candidate, TermId, Vector};
use crate::error::Result;
use crate::model::{Relation, SynsetId, WordId};
use crate::tables::base::EnglishSense;

/// The most links of one word that are candidates, and the least `p` beside the best one's.
const MOST_LINKS: usize = 12;
const LEAST_SHARE: f32 = 0.05;
/// The most related synsets that extend a gloss.
const MOST_RELATED: usize = 48;
/// The log odds of a named thing, such as the Milk River, for a word that is seldom tagged as a name.
const UNLIKELY_NAME: f32 = -3.0;

impl Background<'_> {
    /// A word's likeliest links as they were built, with their `p`. English has none.
    pub(super) fn links(&self, word: WordId, most: usize) -> Result<Vec<(SynsetId, f32)>> {
        let mut found: Vec<_> = match (self.opinion, self.home_of(word).and_then(|language| language.links.as_ref())) {
            (Some(opinion), _) => opinion.get(word).unwrap_or_default().iter().copied().take(most).collect(),
            (None, Some(links)) => {
                let ranks = links.of_word(word)?.into_iter().take(most);
                ranks.map(|rank| links.link(rank).map(|link| (link.synset, link.p))).try_collect()?
            }
            (None, None) => Vec::new(),
        };
        let least = found.first().map_or(0.0, |&(_, p)| p * LEAST_SHARE);
        found.retain(|&(_, p)| p > least);
        Ok(found)
    }

    /// The candidates that clustering weighs. Judgments play no part, so that one never makes clusters stale.
    pub(super) fn built_candidates(&self, word: WordId) -> Result<Vec<Candidate>> {
        let (spelling, class) = self.word(word)?;
        let Some(base) = self.english else { return self.linked_candidates(word, self.links(word, MOST_LINKS)?) };
        let mut senses = base.senses(&self.profile.key(spelling))?;
        // In untagged text a word's part of speech is a guess, and its sentences hold the others too.
        let stored = self.home_of(word).map(|language| language.vocabulary.word(word)).transpose()?;
        let tagged = class.pos().filter(|_| stored.is_some_and(|word| word.tagged > word.count / 2));
        senses.retain(|sense| tagged.is_none_or(|pos| pos == sense.pos));
        self.english_candidates(spelling, &senses)
    }

    /// The candidates that a user is shown: accepted links are among them, and rejected ones are not.
    pub fn candidates(&self, word: WordId) -> Result<Vec<Candidate>> {
        if self.english.is_some() || self.glosses.is_none() {
            return self.built_candidates(word);
        }
        let (spelling, class) = self.word(word)?;
        let key = self.profile.key(spelling);
        let verdicts = self.tables.verdicts()?.of(&self.lang).of_key(&key).collect_vec();
        let mut links = self.links(word, MOST_LINKS + verdicts.len())?;
        for verdict in verdicts {
            links.retain(|&(synset, _)| synset != verdict.synset);
            let pos = self.tables.base()?.key(verdict.synset)?.pos;
            links.extend(
                (verdict.judgment.right && class.pos().is_none_or(|own| own == pos)).then_some((verdict.synset, 1.0)),
            );
        }
        self.linked_candidates(word, links)
    }

    fn linked_candidates(&self, word: WordId, links: Vec<(SynsetId, f32)>) -> Result<Vec<Candidate>> {
        let word = self.home_of(word).map(|language| language.vocabulary.word(word)).transpose()?;
        let may_be_name = word.is_none_or(|word| word.proper > word.tagged / 10);
        let candidate = |(synset, p): (SynsetId, f32)| {
            let relations = self.tables.base()?.relations(synset)?;
            let is_name = relations.iter().any(|&(relation, _)| relation == Relation::InstanceHypernym);
            self.candidate(synset, p.ln() + if is_name && !may_be_name { UNLIKELY_NAME } else { 0.0 }, &[])
        };
        links.into_iter().map(candidate).collect()
    }

    /// `senses` are by part of speech and then by sense number.
    pub(super) fn english_candidates(&self, word: &str, senses: &[EnglishSense]) -> Result<Vec<Candidate>> {
        // Every candidate has the word itself, so it tells nothing.
        let own = self.glosses.as_ref().map(|glosses| glosses.terms_in(word)).transpose()?.unwrap_or_default();
        let ranked = senses.chunk_by(|a, b| a.pos == b.pos).flat_map(|senses| senses.iter().zip(1..));
        let prior = |count: u32, rank: u32| 1.2 * (count as f32).ln_1p() - 0.2 * (rank as f32).ln();
        ranked.map(|(sense, rank)| self.candidate(sense.synset, prior(sense.count, rank), &own)).collect()
    }

    /// A synset's extended gloss, less the stems `without`.
    pub fn candidate(&self, synset: SynsetId, prior: f32, without: &[TermId]) -> Result<Candidate> {
        let base = self.tables.base()?;
        let Some(glosses) = &self.glosses else {
            return Ok(Candidate { synset, prior, bag: Bag::default(), vector: Vector::default() });
        };
        let of_members = base.members(synset)?.into_iter().flat_map(|member| member.relations).map(|(_, to, _)| to);
        let mut related =
            base.relations(synset)?.into_iter().map(|(_, to)| to).take(MOST_RELATED).chain(of_members).collect_vec();
        related.sort_unstable();
        related.dedup();
        let share = (related.len() as f32).sqrt().recip();
        let mut terms = Vec::new();
        for (synset, weight) in related.into_iter().map(|related| (related, share)).chain([(synset, 1.0)]) {
            let stems = glosses.terms_of(synset)?.into_iter().flatten();
            terms.extend(stems.filter(|term| !without.contains(term)).map(|term| (term, weight)));
        }
        let mut sum = Vector::default();
        let bag = Bag::new(terms, |term, weight| {
            let vector = glosses.vector(term)?;
            sum.add_packed(weight, &vector);
            Ok(vector.length)
        })?;
        Ok(Candidate { synset, prior, bag, vector: sum.unit() })
    }
}
