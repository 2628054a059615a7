//! A network with one hidden layer, from a link's features to the log-odds that it is right.

use multiversion::multiversion;

use crate::links::evidence::{FEATURES, Feature, KINDS, Row};
use crate::numeric::{add_scaled, dot};

/// Hidden units. The last is always 1, and so carries the output's bias.
pub(super) const UNITS: usize = 48;
pub(super) type Units = [f32; UNITS];

/// How many steps of a feature's byte make one unit of input.
const STEP: f32 = 1.0 / 64.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Network {
    /// Each feature's byte for a typical candidate, which is where its input is 0.
    pub centre: [f32; FEATURES],
    /// Each feature's weights to the units, then the units' biases, then their weights to the output.
    pub weights: Vec<Units>,
}

pub(super) const BIASES: usize = FEATURES;
pub(super) const OUTPUT: usize = FEATURES + 1;

impl Network {
    pub const NUMBERS: usize = FEATURES + (OUTPUT + 1) * UNITS;

    pub fn from_numbers(numbers: &[f32]) -> Option<Self> {
        let (centre, weights) = numbers.split_first_chunk().filter(|_| numbers.len() == Self::NUMBERS)?;
        Some(Self { centre: *centre, weights: weights.as_chunks().0.to_vec() })
    }

    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        self.centre.iter().chain(self.weights.as_flattened()).copied()
    }

    /// A link's inputs, and the units' values.
    #[inline(always)]
    pub fn forward(&self, row: &Row) -> ([f32; FEATURES], Units) {
        let (mut inputs, mut sums) = ([0.0; FEATURES], [[0.0; UNITS]]);
        weigh(self, row, &[FEATURES], &mut inputs, &mut sums);
        add_scaled(&mut sums[0], 1.0, &self.weights[BIASES]);
        (inputs, activate(sums[0]))
    }

    /// The log-odds of a typical candidate.
    pub fn baseline(&self) -> f32 {
        dot(&activate(self.weights[BIASES]), &self.weights[OUTPUT])
    }

    /// Turns every log-odds `x` into `factor × x + shift`.
    pub fn recalibrate(&mut self, factor: f32, shift: f32) {
        self.weights[OUTPUT].iter_mut().for_each(|weight| *weight *= factor);
        self.weights[OUTPUT][UNITS - 1] += shift;
    }

    pub fn log_odds(&self, row: &Row) -> f32 {
        log_odds(self, row)
    }

    /// The log-odds, and how much each kind of evidence moves them from those of a typical candidate.
    ///
    /// A unit's change is shared among its inputs in proportion (DeepLIFT's rescale rule), so the
    /// parts add up to the whole.
    pub fn explain(&self, row: &Row) -> (f32, [f32; KINDS]) {
        explain(self, row)
    }
}

/// What each run of features, up to each of `ends`, adds to the units. This is nearly all of the
/// work, and the compiler keeps its sums in registers only while it is a function of its own.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
#[inline(never)]
fn weigh(network: &Network, row: &Row, ends: &[usize], inputs: &mut [f32; FEATURES], sums: &mut [Units]) {
    for ((input, &byte), centre) in inputs.iter_mut().zip(row).zip(&network.centre) {
        *input = (f32::from(byte) - centre) * STEP;
    }
    let mut start = 0;
    for (run, &end) in sums.iter_mut().zip(ends) {
        let mut sum = [0.0; UNITS];
        for (&input, weights) in inputs[start..end].iter().zip(&network.weights[start..end]) {
            add_scaled(&mut sum, input, weights);
        }
        (*run, start) = (sum, end);
    }
}

#[inline(always)]
fn activate(mut sums: Units) -> Units {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums[UNITS - 1] = 1.0;
    sums
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn log_odds(network: &Network, row: &Row) -> f32 {
    dot(&network.forward(row).1, &network.weights[OUTPUT])
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn explain(network: &Network, row: &Row) -> (f32, [f32; KINDS]) {
    let (biases, output) = (&network.weights[BIASES], &network.weights[OUTPUT]);
    let (mut parts, mut sums) = ([[0.0; UNITS]; KINDS], *biases);
    weigh(network, row, &Feature::KIND_ENDS, &mut [0.0; FEATURES], &mut parts);
    for part in &parts {
        add_scaled(&mut sums, 1.0, part);
    }
    let (hidden, typical, mut slopes) = (activate(sums), activate(*biases), [0.0; UNITS]);
    for unit in 0..UNITS {
        let change = sums[unit] - biases[unit];
        slopes[unit] = if change == 0.0 { 0.0 } else { output[unit] * (hidden[unit] - typical[unit]) / change };
    }
    let mut shares = [0.0; KINDS];
    for (share, part) in shares.iter_mut().zip(&parts) {
        *share = dot(part, &slopes);
    }
    (dot(&hidden, output), shares)
}
