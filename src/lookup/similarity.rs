//! How alike two synsets are. The scores are NLTK's, except that each is symmetric and that
//! Wu-Palmer gives a synset 1 with itself.
//!
//! Only nouns have one root. Whenever either synset is not a noun, a virtual root stands one step
//! above the farthest ancestor of each, so that any two synsets have a path.

use std::str::FromStr;

use itertools::Itertools;

use super::hierarchy::{Ancestor, climb, shared};
use super::{Synset, names};
use crate::error::{Error, Result};
use crate::model::{Lang, Pos};
use crate::setting::choose;
use crate::tables::Tables;
use crate::tables::base::{Base, accumulate};

/// A measure of similarity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// One over the number of synsets on the shortest path.
    #[default]
    Path,
    /// Wu and Palmer: the depth of the lowest shared hypernym against the depths of the two.
    Wup,
    /// Leacock and Chodorow: the path's length against the depth of the taxonomy.
    Lch,
    /// Resnik: the information content of the most informative shared hypernym.
    Res,
    /// Jiang and Conrath: one over the information that the two do not share.
    Jcn,
    /// Lin: the share of their information that the two share.
    Lin,
}

const MEASURES: [(&str, Measure); 6] = [
    ("path", Measure::Path),
    ("wup", Measure::Wup),
    ("lch", Measure::Lch),
    ("res", Measure::Res),
    ("jcn", Measure::Jcn),
    ("lin", Measure::Lin),
];

/// NLTK's stand-in for the infinite Jiang-Conrath score of equals, which JSON could not hold.
const INFINITE: f64 = 1e300;

impl Measure {
    /// The name that `USING` takes.
    pub fn as_str(self) -> &'static str {
        MEASURES[self as usize].0
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("measure", name, &MEASURES)
    }
}

/// How often a corpus uses each synset or one below it: its words' counts, shared out by `theta`.
pub(crate) struct Frequencies {
    synsets: Vec<f64>,
    totals: [f64; 4],
}

impl Frequencies {
    pub fn of_corpus(tables: &Tables, lang: &Lang) -> Result<Self> {
        let (base, language) = (tables.base()?, tables.language(lang)?);
        language.graph()?;
        // Every synset counts once, as with tag counts, so that none has infinite information.
        let mut own = vec![1.0; base.len() as usize];
        let mut add = |synset: u32, weight: f32| {
            own.get_mut(synset as usize).into_iter().for_each(|own| *own += f64::from(weight))
        };
        for id in 0..language.vocabulary.len() {
            let word = language.vocabulary.word(id)?;
            match &language.links {
                _ if word.count == 0 => break,
                Some(links) => {
                    for rank in links.of_word(id)? {
                        links.link(rank).map(|link| add(link.synset, word.count as f32 * link.theta))?;
                    }
                }
                None => {
                    let senses = base.lookup(&language.profile.key(word.spelling))?.into_iter();
                    let own = senses.filter(|found| !found.inflected && Some(found.sense.pos) == word.class.pos());
                    own.for_each(|found| add(found.sense.synset, word.count as f32 * found.theta));
                }
            }
        }
        let mut totals = [0.0; 4];
        for (weight, id) in own.iter().zip(0..) {
            totals[base.key(id)?.pos as usize] += weight;
        }
        Ok(Self { synsets: accumulate(&base.nodes()?, own.into_iter())?, totals })
    }
}

impl Synset<'_> {
    /// The similarity of two synsets, with information content from the base wordnet's tag counts.
    ///
    /// `None` if the measure is not defined for them: only `Path` and `Wup` cross parts of speech.
    pub fn similarity(&self, other: &Synset<'_>, measure: Measure) -> Result<Option<f64>> {
        self.similarity_by(other, measure, None)
    }

    pub(crate) fn similarity_by(
        &self,
        other: &Synset<'_>,
        measure: Measure,
        corpus: Option<&Frequencies>,
    ) -> Result<Option<f64>> {
        let (own, others) = (climb(self.base, self.id)?, climb(self.base, other.id)?);
        let (pos, about) = (self.pos() as usize, self.base.about()?);
        let rooted = self.pos() != Pos::Noun || other.pos() != Pos::Noun;
        let information = |synset: &Ancestor| match corpus {
            Some(corpus) => (corpus.totals[pos] / corpus.synsets[synset.id as usize]).ln(),
            None => (about.frequencies[pos] / synset.frequency as f64).ln(),
        };
        let in_common = || shared(&own, &others).map(|(above, _)| information(above)).fold(0.0, f64::max);
        let in_all = || information(&own[0]) + information(&others[0]);
        Ok(match measure {
            Measure::Path => distance(&own, &others, rooted).map(|steps| 1.0 / f64::from(steps + 1)),
            Measure::Wup => wu_palmer(self.base, &own, &others, rooted)?,
            _ if self.pos() != other.pos() => None,
            Measure::Lch => {
                let depth = about.depths[pos] + u32::from(rooted);
                distance(&own, &others, rooted)
                    .filter(|_| depth > 0)
                    .map(|steps| (f64::from(2 * depth) / f64::from(steps + 1)).ln())
            }
            Measure::Res => Some(in_common()),
            Measure::Jcn => {
                Some(Some(in_all() - 2.0 * in_common()).filter(|&apart| apart > 1e-12).map_or(INFINITE, f64::recip))
            }
            Measure::Lin => Some(if self.id == other.id { 1.0 } else { 2.0 * in_common() / in_all() }),
        })
    }
}

fn to_virtual_root(climbed: &[Ancestor]) -> u32 {
    climbed.last().map_or(0, |farthest| farthest.distance) + 1
}

fn distance(own: &[Ancestor], others: &[Ancestor], rooted: bool) -> Option<u32> {
    let through_root = rooted.then(|| to_virtual_root(own) + to_virtual_root(others));
    shared(own, others).map(|(up, down)| up.distance + down.distance).chain(through_root).min()
}

fn wu_palmer(base: &Base, own: &[Ancestor], others: &[Ancestor], rooted: bool) -> Result<Option<f64>> {
    if own[0].id == others[0].id {
        return Ok(Some(1.0));
    }
    let score = |depth: u32, steps: u32| f64::from(2 * depth) / f64::from(2 * depth + steps);
    let lowest = shared(own, others).max_set_by_key(|(above, _)| above.min_depth);
    // Ties go to either synset itself, then to the virtual root, then to the first by name.
    let subsumer = match (lowest.iter().find(|(up, down)| up.distance == 0 || down.distance == 0), &lowest[..]) {
        (Some((subsumer, _)), _) => subsumer,
        (None, lowest) if lowest.first().is_none_or(|(top, _)| rooted && top.min_depth == 0) => {
            return Ok(rooted.then(|| score(1, to_virtual_root(own) + to_virtual_root(others))));
        }
        (None, [(only, _)]) => only,
        (None, tied) => {
            let named: Vec<_> = tied.iter().map(|(above, _)| names::dotted_name(base, above.id)).try_collect()?;
            &tied[named.iter().position_min().unwrap_or_default()].0
        }
    };
    let above = climb(base, subsumer.id)?;
    let steps = distance(own, &above, rooted).zip(distance(others, &above, rooted));
    Ok(steps.map(|(up, down)| score(subsumer.max_depth + 1, up + down)))
}
