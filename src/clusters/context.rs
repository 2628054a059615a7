//! One occurrence of a word, and its place in the two vector spaces.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::vector::{Packed, Vector};
use crate::model::{Pos, WordId};

/// A sentence with one word or phrase marked.
#[derive(Clone, Debug)]
pub(crate) struct Context<'a> {
    /// Every token's word, function words and punctuation included.
    pub words: &'a [WordId],
    pub target: Range<usize>,
    /// A hash of the target's inflected form.
    pub form: u32,
}

/// What is known of a content word. A vector is zero where its space lacks the word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning {
    pub pos: Option<Pos>,
    pub vectors: Box<Point>,
}

/// The content words of some contexts. Any other word is a function word.
pub(crate) type Meanings = FxHashMap<WordId, Meaning>;

/// A place in both spaces.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub gloss: Vector,
    pub corpus: Vector,
}

impl Point {
    /// The direction, in each space, of a weighted sum.
    pub fn direction<'a>(terms: impl IntoIterator<Item = (f32, &'a Point)>) -> Self {
        let mut sum = Self::default();
        for (weight, point) in terms {
            sum.gloss.add(weight, &point.gloss);
            sum.corpus.add(weight, &point.corpus);
        }
        Self { gloss: sum.gloss.unit(), corpus: sum.corpus.unit() }
    }

    pub fn pack(&self) -> [Packed; 2] {
        [self.gloss.pack(), self.corpus.pack()]
    }

    pub fn unpack([gloss, corpus]: &[Packed<impl AsRef<[u8]>>; 2]) -> Self {
        Self { gloss: gloss.unpack(), corpus: corpus.unpack() }
    }

    /// For directions, the mean of the two cosines.
    pub fn similarity(&self, other: &Point) -> f32 {
        (self.gloss.dot(&other.gloss) + self.corpus.dot(&other.corpus)) / 2.0
    }
}

impl Context<'_> {
    /// The other words, each with its signed distance from the target.
    pub fn neighbors(&self) -> impl Iterator<Item = (WordId, i32)> + Clone {
        let (before, after) = (&self.words[..self.target.start], &self.words[self.target.end..]);
        let placed = before.iter().copied().zip(-(before.len() as i32)..).chain(after.iter().copied().zip(1..));
        placed.filter(|(word, _)| self.words[self.target.clone()] != [*word])
    }

    /// The other words, each with how much it tells about the target: the nearer the more.
    pub fn weighted(&self) -> impl Iterator<Item = (WordId, f32)> {
        self.neighbors().map(|(word, distance)| (word, (distance.abs() as f32).sqrt().recip()))
    }

    pub fn point(&self, meanings: &Meanings) -> Point {
        Point::direction(self.weighted().filter_map(|(word, weight)| Some((weight, &*meanings.get(&word)?.vectors))))
    }
}

/// Contexts drawn at random from a corpus, each with its sentence, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Backdrop(pub Vec<(u32, Point)>);

impl Backdrop {
    /// Those of a word's sentences, which are in order, that it has drawn from.
    pub fn drawn(&self, sentences: &[u32]) -> Vec<u32> {
        self.0.iter().map(|&(sentence, _)| sentence).filter(|drawn| sentences.binary_search(drawn).is_ok()).collect()
    }

    /// All its contexts but those in a word's own [`drawn`](Self::drawn) sentences.
    pub fn without(&self, drawn: &[u32]) -> Vec<&Point> {
        let others = self.0.iter().filter(|(sentence, _)| drawn.binary_search(sentence).is_err());
        others.map(|(_, point)| point).collect()
    }
}
