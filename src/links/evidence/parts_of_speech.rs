//! Which part of speech a word has, when no dictionary or corpus may say so outright.

use rayon::prelude::*;

use super::Evidence;
use super::affixes::AffixModel;
use super::features::Feature::*;
use super::features::Values;
use super::pairs::Headword;
use crate::model::Pos;
use crate::numeric::normalize;

pub(super) struct PartsOfSpeech<'a> {
    /// Each headword's, going by its translations and tags alone.
    own: Vec<[f32; 4]>,
    endings: AffixModel<'a, 4>,
    beginnings: AffixModel<'a, 4>,
}

impl<'a> PartsOfSpeech<'a> {
    pub fn learn(evidence: &'a Evidence<'_>) -> Self {
        let headwords = 0..evidence.words.len() as Headword;
        let own: Vec<_> = headwords.into_par_iter().map(|headword| own_chances(evidence, headword)).collect();
        let (spellings, examples) = (&evidence.spellings, || (0..).zip(own.iter().copied()));
        let (endings, beginnings) =
            rayon::join(|| spellings.endings.learn(examples()), || spellings.beginnings.learn(examples()));
        Self { own, endings, beginnings }
    }

    pub fn describe(&self, evidence: &Evidence<'_>, headword: Headword, pos: Pos, values: &mut Values) {
        let (at, tagged, own) = (pos as usize, tagged_shares(evidence, headword), &self.own[headword as usize]);
        let (ending, beginning) = (self.endings.predict(headword, own), self.beginnings.predict(headword, own));
        let mut likely: [f32; 4] = std::array::from_fn(|pos| {
            let overall = self.endings.overall[pos];
            own[pos] * (ending[pos] / overall + 0.02) * (beginning[pos] / overall + 0.02).sqrt()
        });
        normalize(&mut likely);
        values.flag([Noun, Verb, Adjective, Adverb][at], true);
        values.set(TaggedSo, tagged[at]);
        values.set(TaggedOtherwise, tagged.iter().sum::<f32>() - tagged[at]);
        values.set(EndingSo, ending[at]);
        values.set(BeginningSo, beginning[at]);
        values.set(LikelySo, likely[at]);
    }
}

/// Each translation, the dictionaries' tags and the corpus multiply in what they say.
fn own_chances(evidence: &Evidence<'_>, headword: Headword) -> [f32; 4] {
    let pairs = &evidence.pairs.of_headword[headword];
    if pairs.is_empty() {
        return [0.0; 4];
    }
    let mut chances = [1.0; 4];
    let mut weigh = |shares: [f32; 4], doubt: f32| {
        chances = std::array::from_fn(|pos| chances[pos] * (shares[pos] + doubt));
        normalize(&mut chances);
    };
    for pair in pairs {
        let mut shares = [0.0; 4];
        evidence.english.senses[pair.lemma].iter().for_each(|sense| shares[sense.pos as usize] = sense.pos_share);
        weigh(shares.map(f32::sqrt), 0.1);
    }
    weigh(Pos::ALL.map(|pos| f32::from(pairs.iter().any(|pair| pair.is_listed_in(pos)))), 0.05);
    weigh(tagged_shares(evidence, headword), 0.05);
    chances
}

/// How the corpus tags a headword; the shares fall short of 1 where it is rare.
fn tagged_shares(evidence: &Evidence<'_>, headword: Headword) -> [f32; 4] {
    let counts = Pos::ALL.map(|pos| evidence.word(headword, pos).map_or(0.0, |word| word.tagged as f32));
    counts.map(|count| count / (counts.iter().sum::<f32>() + 0.5))
}
