//! Dirichlet draws for many words at once.
//!
//! Gamma variates are drawn as logarithms, because a shape of 0.001 underflows half the time
//! otherwise. All get one try side by side, and those that it rejects are drawn one by one.

use std::f32::consts::PI;

use multiversion::multiversion;
use rand::Rng;
use rand_distr::{Distribution, Gamma};

use crate::numeric::{exp, ln, normalize, runs, sin, unit};

/// Below this, products with θ would be subnormal, which is slow.
const LEAST_LOG: f32 = -60.0;

/// A buffer that one draw leaves to the next.
#[derive(Default)]
pub(super) struct Dirichlet {
    bits: Vec<[u32; 4]>,
}

impl Dirichlet {
    /// Fills each run of `theta`, of the given lengths, with a draw for the same run of `shapes`.
    pub fn draw(
        &mut self,
        shapes: &[f32],
        lengths: impl Iterator<Item = usize> + Clone,
        rng: &mut impl Rng,
        theta: &mut [f32],
    ) {
        self.bits.clear();
        self.bits.extend(shapes.iter().map(|_| {
            let (a, b) = (rng.next_u64(), rng.next_u64());
            [a as u32, (a >> 32) as u32, b as u32, (b >> 32) as u32]
        }));
        propose(shapes, &self.bits, theta);
        for (log, &shape) in theta.iter_mut().zip(shapes).filter(|(log, _)| log.is_nan()) {
            let (raised, boost) = raise(shape, rng.next_u32());
            *log = Gamma::new(raised, 1.0).map_or(0.0, |gamma| ln(gamma.sample(rng).max(f32::MIN_POSITIVE))) + boost;
        }
        for run in runs(theta, lengths.clone()) {
            let largest = run.iter().fold(f32::MIN, |a, &b| if b > a { b } else { a });
            run.iter_mut().for_each(|log| *log -= largest);
        }
        exponentiate(theta);
        runs(theta, lengths).for_each(normalize);
    }
}

/// A shape of at least 1, and what to add to the logarithm of its variate: Gamma(a) is Gamma(a + 1)
/// times a uniform variate to the power 1/a.
#[inline(always)]
fn raise(shape: f32, bits: u32) -> (f32, f32) {
    if shape < 1.0 { (shape + 1.0, ln(unit(bits)) / shape) } else { (shape, 0.0) }
}

/// One round of Marsaglia and Tsang's method: the logarithm of a Gamma variate, or NaN if rejected.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn propose(shapes: &[f32], bits: &[[u32; 4]], logs: &mut [f32]) {
    for ((&shape, bits), log) in shapes.iter().zip(bits).zip(logs) {
        let (raised, boost) = raise(shape, bits[0]);
        let normal = (-2.0 * ln(unit(bits[1]))).abs().sqrt() * sin(PI * (unit(bits[2]) - 0.5));
        let d = raised - 1.0 / 3.0;
        let step = normal / (9.0 * d).sqrt();
        let log_cube = 3.0 * ln(1.0 + step);
        // For small steps the exact bound cancels to noise, so its series stands in.
        let cube = (1.0 + step) * (1.0 + step) * (1.0 + step);
        let exact = 0.5 * normal * normal + d * (1.0 - cube + log_cube);
        let series = d * (step * step) * (step * step) * (-0.75 + 0.6 * step);
        let bound = if step.abs() < 0.03 { series } else { exact };
        let accepted = (step > -1.0) & (ln(unit(bits[3])) < bound);
        *log = if accepted { ln(d) + log_cube + boost } else { f32::NAN };
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn exponentiate(logs: &mut [f32]) {
    logs.iter_mut().for_each(|log| *log = exp(log.max(LEAST_LOG)));
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn draws_have_the_means_and_variances_of_their_distribution() {
        const DRAWS: usize = 20_000;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
        for shapes in [[0.9, 0.9, 3.9], [0.001, 0.002, 0.001], [1e-6, 3e-6, 1e-6], [1.0, 20.0, 0.3], [4e5, 1e6, 2e5]] {
            let mut theta = vec![0.0; 3 * DRAWS];
            Dirichlet::default().draw(&shapes.repeat(DRAWS), std::iter::repeat_n(3, DRAWS), &mut rng, &mut theta);
            let total = f64::from(shapes.iter().sum::<f32>());
            for (sense, &shape) in shapes.iter().enumerate() {
                let mean = f64::from(shape) / total;
                let variance = mean * (1.0 - mean) / (total + 1.0);
                let errors = theta[sense..].iter().step_by(3).map(|&drawn| f64::from(drawn) - mean);
                let bias = errors.clone().sum::<f64>() / DRAWS as f64;
                let spread = errors.map(|error| error * error).sum::<f64>() / DRAWS as f64;
                assert!(bias.abs() < 4.0 * (variance / DRAWS as f64).sqrt(), "{shapes:?}: mean off by {bias}");
                assert!((spread / variance - 1.0).abs() < 0.1, "{shapes:?}: variance {spread}, not {variance}");
            }
        }
    }
}
