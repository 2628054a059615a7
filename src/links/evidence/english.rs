//! What the base wordnet says about its own senses and synsets, laid out for quick reading.

use rayon::prelude::*;

use super::batches::par_rows;
use super::synsets::SynsetFacts;
use super::terms::{Letters, TERMS, Term, term, terms_in};
use crate::model::{LemmaId, Pos, Relation, Rows, SynsetId};
use crate::numeric::ln;
use crate::wordnet::{Synset, Wordnet};

/// More hyponyms than this say little about their parent.
const MOST_NEIGHBORS: usize = 12;

const LONGEST_SIGNATURE: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct SenseFacts {
    pub synset: SynsetId,
    /// The lemma's place among the synset's members.
    pub member: u16,
    pub rank: u16,
    /// The lemma's senses of this part of speech.
    pub polysemy: u16,
    pub pos: Pos,
    pub capitalized: bool,
    pub count: f32,
    /// The lemma's tagged uses in this part of speech.
    pub lemma_count: f32,
    /// The chance of this sense, given the lemma and the part of speech.
    pub prior: f32,
    /// The chance of this part of speech, given the lemma.
    pub pos_share: f32,
}

/// Where a term of a synset's signature comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Member,
    Related,
    Gloss,
}

#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub term: Term,
    pub place: Place,
    /// How rare the term is among signatures, from 0 to 1.
    pub rarity: f32,
    /// The term's part of the signature as a unit vector.
    pub weight: f32,
}

pub(super) struct English {
    pub senses: Rows<SenseFacts>,
    /// Each lemma's term.
    pub terms: Vec<Term>,
    pub synsets: Vec<SynsetFacts>,
    /// The spellings of each synset's members.
    pub letters: Rows<Letters>,
    /// The synsets one relation away.
    pub neighbors: Rows<SynsetId>,
    /// The words of a synset, of its neighbours and of its definition, each once.
    pub signatures: Rows<Mention>,
}

impl English {
    pub fn new(wordnet: &Wordnet) -> Self {
        let count = wordnet.contents.synsets.len();
        let neighbors = par_rows(count, |id, row| neighbors(id, wordnet.synset(id), row));
        let letters = |id, row: &mut Vec<_>| {
            row.extend(wordnet.synset(id).members.iter().map(|member| Letters::of(&member.lemma)))
        };
        Self {
            senses: par_rows(wordnet.keys.len(), |lemma, row| sense_facts(wordnet, lemma, row)),
            terms: wordnet.keys.par_iter().map(|key| term(key)).collect(),
            synsets: SynsetFacts::of_all(&wordnet.contents),
            letters: par_rows(count, letters),
            signatures: signatures(wordnet, &neighbors),
            neighbors,
        }
    }
}

fn signatures(wordnet: &Wordnet, neighbors: &Rows<SynsetId>) -> Rows<Mention> {
    let count = neighbors.len();
    let members =
        par_rows(count, |id, row| row.extend(wordnet.synset(id).members.iter().map(|member| term(&member.lemma))));
    let words = par_rows(count, |id, row: &mut Vec<(Term, Place)>| {
        let own = members[id].iter().map(|&term| (term, Place::Member));
        let related = neighbors[id].iter().flat_map(|&other| members[other].iter().take(4));
        let gloss = terms_in(&wordnet.synset(id).definition).map(|term| (term, Place::Gloss));
        for (term, place) in own.chain(related.map(|&term| (term, Place::Related))).chain(gloss).take(LONGEST_SIGNATURE)
        {
            if row.iter().all(|known| known.0 != term) {
                row.push((term, place));
            }
        }
    });
    let mut uses = vec![0u32; TERMS];
    words.items().iter().for_each(|&(term, _)| uses[term as usize] += 1);
    // A small wordnet is weighed as a sample of a whole one. Terms in 3% of signatures count for nothing.
    let idf = |uses: u32| ln(0.03 * count.max(20_000) as f32 / (uses + 10) as f32);
    par_rows(count, |id, row: &mut Vec<Mention>| {
        for &(term, place) in &words[id] {
            let rarity = (idf(uses[term as usize]) / idf(1)).max(0.0);
            if rarity > 0.0 || place == Place::Member {
                row.push(Mention { term, place, rarity, weight: rarity.max(0.05) * [1.5, 0.8, 1.0][place as usize] });
            }
        }
        let length = row.iter().map(|mention| mention.weight * mention.weight).sum::<f32>().sqrt();
        row.iter_mut().for_each(|mention| mention.weight /= length);
    })
}

fn sense_facts(wordnet: &Wordnet, lemma: LemmaId, row: &mut Vec<SenseFacts>) {
    row.extend(wordnet.senses[lemma].iter().map(|&sense| {
        let member = wordnet.member(sense);
        SenseFacts {
            synset: sense.synset,
            member: sense.member,
            pos: wordnet.synset(sense.synset).key.pos,
            capitalized: member.lemma.starts_with(char::is_uppercase),
            count: member.count as f32,
            rank: 0,
            polysemy: 0,
            lemma_count: 0.0,
            prior: 0.0,
            pos_share: 0.0,
        }
    }));
    // Most senses were never tagged, so their order stands in for a few counts.
    let uses = |sense: &SenseFacts| sense.count + 2.0 / f32::from(sense.rank);
    for same in row.chunk_by_mut(|a, b| a.pos == b.pos) {
        same.iter_mut().zip(1..=u16::MAX).for_each(|(sense, rank)| sense.rank = rank);
    }
    let all_uses: f32 = row.iter().map(uses).sum();
    for same in row.chunk_by_mut(|a, b| a.pos == b.pos) {
        let (pos_uses, polysemy) = (same.iter().map(uses).sum::<f32>(), same.len().try_into().unwrap_or(u16::MAX));
        let lemma_count = same.iter().map(|sense| sense.count).sum();
        for sense in same {
            *sense = SenseFacts {
                polysemy,
                lemma_count,
                prior: uses(sense) / pos_uses,
                pos_share: pos_uses / all_uses,
                ..*sense
            };
        }
    }
}

fn neighbors(id: SynsetId, synset: &Synset, row: &mut Vec<SynsetId>) {
    use Relation::*;
    let lexical = synset.members.iter().flat_map(|member| &member.relations).map(|&(relation, to, _)| (relation, to));
    let relations = synset.relations.iter().copied().chain(lexical);
    let downward = |relation| matches!(relation, Hyponym | MeroPart | MeroMember | MeroSubstance);
    let unlike = |relation| {
        matches!(relation, Antonym | InstanceHyponym | HasDomainTopic | HasDomainRegion | Exemplifies | IsExemplifiedBy)
    };
    let near = relations.clone().filter(|&(relation, _)| !downward(relation) && !unlike(relation));
    for (_, other) in near.chain(relations.filter(|&(relation, _)| downward(relation))) {
        if other != id && row.len() < MOST_NEIGHBORS && !row.contains(&other) {
            row.push(other);
        }
    }
}
