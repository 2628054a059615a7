//! Fitting a [`Network`] to labelled links, with Adam.

use multiversion::multiversion;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::network::{BIASES, Network, OUTPUT, UNITS, Units};
use crate::links::evidence::{FEATURES, Row};
use crate::numeric::{add_scaled, dot, sigmoid};

/// Labels from one source.
pub(super) struct Lesson<'a> {
    pub examples: Vec<(&'a Row, bool)>,
    /// How many of them go into each step.
    pub batch: usize,
    /// Sources with a bias of their own, such as a wordnet that omits true senses, learn it in a
    /// correction to the output that is then thrown away. Lessons with one number share it.
    pub bias: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub steps: usize,
    pub rate: f32,
    /// How hard weights are pulled back to their anchor.
    pub pull: f32,
    /// The same for the corrections of biased sources, apart from their level, which is free.
    pub bias_pull: f32,
}

impl Network {
    /// Learns from nothing.
    pub fn train(lessons: &[Lesson<'_>], schedule: Schedule) -> Self {
        let rows = lessons.iter().flat_map(|lesson| &lesson.examples).map(|&(row, _)| row);
        let mut totals = [0u64; FEATURES];
        rows.clone().for_each(|row| totals.iter_mut().zip(row).for_each(|(total, &byte)| *total += u64::from(byte)));
        let count = rows.count().max(1) as f32;
        let blank = Self { centre: totals.map(|total| total as f32 / count), weights: vec![[0.0; UNITS]; OUTPUT + 1] };
        let (mut network, mut rng) = (blank.clone(), Xoshiro256PlusPlus::seed_from_u64(1));
        // A feature that no example has keeps weights of 0.
        for (row, weights) in network.weights.iter_mut().enumerate().filter(|&(row, _)| totals.get(row) != Some(&0)) {
            let reach = if row == OUTPUT { 0.2 } else { 0.1 };
            weights.fill_with(|| rng.random_range(-reach..reach));
        }
        network.fit(&blank, lessons, schedule);
        network
    }

    /// Moves towards the lessons while being pulled to `anchor`. Returns each biased source's level.
    pub fn fit(&mut self, anchor: &Self, lessons: &[Lesson<'_>], schedule: Schedule) -> Vec<f32> {
        let biases = lessons.iter().filter_map(|lesson| lesson.bias).max().map_or(0, |last| last + 1);
        let rows = OUTPUT + 1 + biases;
        self.weights.resize(rows, [0.0; UNITS]);
        for bias in 0..biases {
            self.weights[OUTPUT + 1 + bias][UNITS - 1] =
                self.level(lessons.iter().filter(|lesson| lesson.bias == Some(bias)));
        }
        let blank = vec![[0.0; UNITS]; rows];
        let (mut gradient, mut mean, mut square) = (blank.clone(), blank.clone(), blank);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let batch: usize = lessons.iter().map(|lesson| lesson.batch).sum();
        let (mut mean_warmth, mut square_warmth) = (0.0f32, 0.0f32);
        for step in 0..schedule.steps {
            for (row, (gradient, weights)) in gradient.iter_mut().zip(&self.weights).enumerate() {
                *gradient = match anchor.weights.get(row) {
                    Some(anchor) => std::array::from_fn(|unit| schedule.pull * (weights[unit] - anchor[unit])),
                    None => weights.map(|weight| schedule.bias_pull * weight),
                };
            }
            gradient[OUTPUT + 1..].iter_mut().for_each(|correction| correction[UNITS - 1] = 0.0);
            for lesson in lessons {
                for (row, right) in (0..lesson.batch).filter_map(|_| lesson.examples.choose(&mut rng)) {
                    add_gradient(self, row, *right, lesson.bias, 1.0 / batch as f32, &mut gradient);
                }
            }
            (mean_warmth, square_warmth) = (0.9 * mean_warmth + 0.1, 0.99 * square_warmth + 0.01);
            let rate = schedule.rate * (1.0 - step as f32 / schedule.steps as f32) * square_warmth.sqrt() / mean_warmth;
            let moments = mean.as_flattened_mut().iter_mut().zip(square.as_flattened_mut());
            let weights = self.weights.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
            for ((weight, &slope), (mean, square)) in weights.zip(moments) {
                (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope + 1e-20);
                *weight -= rate * *mean / (square.sqrt() + 1e-4);
                (*weight, *mean) = (flushed(*weight), flushed(*mean));
            }
        }
        self.weights.drain(OUTPUT + 1..).map(|correction| correction[UNITS - 1]).collect()
    }

    /// The shift in log-odds that gives a sample of the lessons its share of right links. Adam's
    /// small steps would take too long to find it.
    fn level<'a>(&self, lessons: impl Iterator<Item = &'a Lesson<'a>>) -> f32 {
        let sample = lessons.flat_map(|lesson| lesson.examples.iter().step_by(lesson.examples.len().div_ceil(4000)));
        let sample: Vec<_> = sample.map(|&(row, right)| (self.log_odds(row), f32::from(right))).collect();
        (0..12).fold(0.0, |level, halvings| {
            let excess: f32 = sample.iter().map(|&(log_odds, right)| sigmoid(log_odds + level) - right).sum();
            level - (4.0 / (1 << halvings) as f32).copysign(excess)
        })
    }
}

/// Spares dead units the slow arithmetic of subnormal numbers.
#[inline(always)]
fn flushed(number: f32) -> f32 {
    if number.abs() < 1e-9 { 0.0 } else { number }
}

/// Adds the gradient of one example's cross-entropy.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn add_gradient(network: &Network, row: &Row, right: bool, bias: Option<usize>, weight: f32, gradient: &mut [Units]) {
    let ((inputs, hidden), mut output) = (network.forward(row), network.weights[OUTPUT]);
    if let Some(bias) = bias {
        add_scaled(&mut output, 1.0, &network.weights[OUTPUT + 1 + bias]);
    }
    let error = weight * (sigmoid(dot(&hidden, &output)) - f32::from(right));
    add_scaled(&mut gradient[OUTPUT], error, &hidden);
    if let Some(bias) = bias {
        add_scaled(&mut gradient[OUTPUT + 1 + bias], error, &hidden);
    }
    let mut errors = [0.0; UNITS];
    for unit in 0..UNITS {
        errors[unit] = if hidden[unit] > 0.0 { error * output[unit] } else { 0.0 };
    }
    errors[UNITS - 1] = 0.0;
    add_scaled(&mut gradient[BIASES], 1.0, &errors);
    for (gradient, &input) in gradient.iter_mut().zip(&inputs) {
        add_scaled(gradient, input, &errors);
    }
}
