//! Dirichlet draws for many words at once.
//!
//! Gamma variates are drawn as logarithms, because a shape of 0.001 underflows half the time
//! otherwise. The elementary functions are polynomials, which vectorise where the library's do
//! not, and which give the same bits on every processor.

use std::f32::consts::{LN_2, LOG2_E, PI};

use multiversion::multiversion;
use rand::Rng;

/// Below this, products with θ would be subnormal, which is slow.
const LEAST_LOG: f32 = -60.0;

/// Buffers that one draw leaves to the next.
#[derive(Default)]
pub(super) struct Dirichlet {
    bits: Vec<[u32; 4]>,
    rejected: Vec<u32>,
    shapes: Vec<f32>,
    logs: Vec<f32>,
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
        propose(shapes, random_bits(&mut self.bits, shapes.len(), rng), theta);
        self.rejected.clear();
        self.rejected.extend(theta.iter().zip(0..).filter(|(log, _)| log.is_nan()).map(|(_, index)| index));
        while !self.rejected.is_empty() {
            self.shapes.clear();
            self.shapes.extend(self.rejected.iter().map(|&index| shapes[index as usize]));
            self.logs.resize(self.shapes.len(), 0.0);
            propose(&self.shapes, random_bits(&mut self.bits, self.shapes.len(), rng), &mut self.logs);
            self.rejected.iter().zip(&self.logs).for_each(|(&index, &log)| theta[index as usize] = log);
            self.rejected.retain(|&index| theta[index as usize].is_nan());
        }
        for run in runs(theta, lengths.clone()) {
            let largest = run.iter().fold(f32::MIN, |a, &b| if b > a { b } else { a });
            run.iter_mut().for_each(|log| *log -= largest);
        }
        exponentiate(theta);
        runs(theta, lengths).for_each(normalize);
    }
}

/// Cuts a slice into consecutive runs.
pub(super) fn runs<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = &mut [T]> {
    lengths.map_while(move |length| items.split_off_mut(..length))
}

pub(super) fn normalize(weights: &mut [f32]) {
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

fn random_bits<'a>(bits: &'a mut Vec<[u32; 4]>, len: usize, rng: &mut impl Rng) -> &'a [[u32; 4]] {
    bits.clear();
    bits.extend((0..len).map(|_| {
        let (a, b) = (rng.next_u64(), rng.next_u64());
        [a as u32, (a >> 32) as u32, b as u32, (b >> 32) as u32]
    }));
    bits
}

/// One round of Marsaglia and Tsang's method: the logarithm of a Gamma variate, or NaN if rejected.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn propose(shapes: &[f32], bits: &[[u32; 4]], logs: &mut [f32]) {
    for ((&shape, bits), log) in shapes.iter().zip(bits).zip(logs) {
        // Gamma(a) is Gamma(a + 1) times a uniform variate to the power 1/a.
        let (raised, boost) = if shape < 1.0 { (shape + 1.0, ln(unit(bits[0])) / shape) } else { (shape, 0.0) };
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

/// A uniform variate strictly between 0 and 1.
#[inline(always)]
pub(super) fn unit(bits: u32) -> f32 {
    ((bits >> 9) as i32 as f32 + 0.5) / (1 << 23) as f32
}

/// For positive, normal `x`.
#[inline(always)]
fn ln(x: f32) -> f32 {
    // Splits x into a power of two and a mantissa between √½ and √2.
    let exponent = (x.to_bits() as i32).wrapping_sub(0x3f35_04f3) >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let zz = z * z;
    exponent as f32 * LN_2 + z * (2.0 + zz * (2.0 / 3.0 + zz * (2.0 / 5.0 + zz * (2.0 / 7.0))))
}

/// For `x` from [`LEAST_LOG`] to 0.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let shifted = x * LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * LN_2;
    let near = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r / 720.0)))));
    f32::from_bits(near.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// For `x` within a quarter turn of 0.
#[inline(always)]
fn sin(x: f32) -> f32 {
    let xx = x * x;
    x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0)))))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn polynomials_match_the_library() {
        for step in 1..1000 {
            let x = step as f32 / 1000.0;
            assert!((ln(x * x * 50.0) - (x * x * 50.0).ln()).abs() < 1e-5);
            assert!((exp(x * LEAST_LOG) / (x * LEAST_LOG).exp() - 1.0).abs() < 1e-5);
            assert!((sin(PI * (x - 0.5)) - (PI * (x - 0.5)).sin()).abs() < 1e-5);
        }
    }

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
