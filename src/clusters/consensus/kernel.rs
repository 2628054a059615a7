//! The similarity of every two contexts of a word.

use itertools::Itertools;
use nalgebra::DMatrix;

use crate::clusters::vector::{DIMENSIONS, Vector, add_scaled};
use crate::clusters::{Context, Meanings, Point};

/// How far the words reach that stand for the target's phrase, and those that count by position.
const PHRASE_REACH: i32 = 3;
const COLLOCATION_REACH: i32 = 2;

// What each kind of feature weighs beside the gloss space.
const CORPUS_WEIGHT: f32 = 0.7;
const PHRASE_WEIGHT: f32 = 0.2;
const COLLOCATION_WEIGHT: f32 = 0.4;

/// How much of the contexts' mean is taken out. Taking all would leave a dominant sense with no direction of its own.
const CENTRING: f32 = 0.7;

/// Cosines, row by row.
pub(super) struct Kernel {
    pub len: usize,
    cells: Vec<f32>,
}

impl Kernel {
    pub fn new(contexts: &[Context<'_>], points: &[Point], meanings: &Meanings) -> Self {
        let len = contexts.len();
        let mut features = Vec::with_capacity(len * 4 * DIMENSIONS);
        for (context, point) in contexts.iter().zip(points) {
            let [before, after] = [-1, 1].map(|side| phrase(context, side, meanings));
            let phrase_weight = PHRASE_WEIGHT / (before.dot(&before) + after.dot(&after)).max(1e-12);
            for (vector, weight) in
                [(&point.gloss, 1.0), (&point.corpus, CORPUS_WEIGHT), (&before, phrase_weight), (&after, phrase_weight)]
            {
                let scale = f32::sqrt(weight);
                features.extend(vector.0.map(|x| x * scale));
            }
        }
        let features = DMatrix::from_vec(4 * DIMENSIONS, len, features);
        let mut kernel = Self { len, cells: (features.transpose() * features).data.into() };
        kernel.add_collocations(contexts);
        kernel.centre();
        kernel
    }

    pub fn row(&self, context: usize) -> &[f32] {
        &self.cells[context * self.len..][..self.len]
    }

    /// Adds the cosine over the target's form and the exact words beside it, by tf-idf.
    fn add_collocations(&mut self, contexts: &[Context<'_>]) {
        let mut uses = Vec::new();
        for (index, context) in contexts.iter().enumerate() {
            let near = context.neighbors().filter(|(_, distance)| distance.abs() <= COLLOCATION_REACH);
            uses.extend(near.chain([(context.form, 0)]).map(|feature| (feature, index)));
        }
        uses.sort_unstable();
        let shared = uses.chunk_by(|a, b| a.0 == b.0).filter(|users| users.len() >= 2);
        let weight = |users: &[((u32, i32), usize)]| {
            (self.len as f32 / users.len() as f32).ln() / users[0].0.1.abs().max(1) as f32
        };
        let features =
            shared.map(|users| (weight(users).powi(2), users)).filter(|&(square, _)| square > 0.0).collect_vec();
        let mut scales = vec![0.0; self.len];
        features.iter().for_each(|(square, users)| users.iter().for_each(|&(_, index)| scales[index] += square));

        scales.iter_mut().for_each(|scale| *scale = (COLLOCATION_WEIGHT / f32::max(*scale, 1e-12)).sqrt());
        for (square, users) in features {
            for &(_, a) in users {
                let (row, weight) = (&mut self.cells[a * self.len..][..self.len], square * scales[a]);
                users.iter().for_each(|&(_, b)| row[b] += weight * scales[b]);
            }
        }
    }

    /// Takes most of the contexts' mean out of each, and normalises.
    fn centre(&mut self) {
        let mut means = vec![0.0; self.len];
        (0..self.len).for_each(|context| add_scaled(&mut means, 1.0 / self.len as f32, self.row(context)));
        let overall = means.iter().sum::<f32>() / self.len as f32;
        let shifts = means.iter().map(|mean| CENTRING * (mean - CENTRING * overall / 2.0)).collect_vec();
        let scales = (0..self.len).map(|i| (self.row(i)[i] - 2.0 * shifts[i]).max(1e-6).sqrt().recip()).collect_vec();
        for (i, row) in self.cells.chunks_mut(self.len).enumerate() {
            let (shift, scale) = (shifts[i], scales[i]);
            for ((cell, other_shift), other_scale) in row.iter_mut().zip(&shifts).zip(&scales) {
                *cell = (*cell - shift - other_shift) * scale * other_scale;
            }
        }
    }
}

/// The kind of words just before (`side` −1) or after (1) the target, which often are its head or object.
fn phrase(context: &Context<'_>, side: i32, meanings: &Meanings) -> Vector {
    let near = context.neighbors().filter(|(_, distance)| (1..=PHRASE_REACH).contains(&(distance * side)));
    Vector::sum(near.filter_map(|(word, distance)| {
        let vector = &meanings.get(&word)?.vectors.gloss;
        Some((1.0 / (distance.abs() as f32 * vector.length().max(1e-6)), vector))
    }))
}
