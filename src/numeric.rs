//! Small numeric helpers. The elementary functions are polynomials, which vectorise where the
//! library's do not, and which give the same bits on every processor.

use std::f32::consts::{LN_2, LOG2_E};

/// Numbers that are worked on side by side.
pub(crate) const LANES: usize = 16;
pub(crate) type Lanes = [f32; LANES];

/// `sum += factor × items`.
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, items: &[f32; N]) {
    let (mut total, items) = (*sum, *items);
    for lane in 0..N {
        total[lane] += factor * items[lane];
    }
    *sum = total;
}

/// For a whole number of vectors; adds up in the same order on every processor.
#[inline(always)]
pub(crate) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let quarters: [f32; 4] = std::array::from_fn(|at| (sums[at] + sums[at + 8]) + (sums[at + 4] + sums[at + 12]));
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// `part / whole`, or 0 where there is no whole.
#[inline(always)]
pub(crate) fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

#[inline(always)]
pub(crate) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + exp(-log_odds.clamp(-30.0, 30.0)))
}

/// The numbers of the set bits, rising.
#[inline]
pub(crate) fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Cuts a slice into consecutive runs.
pub(crate) fn runs<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = &mut [T]> {
    lengths.map_while(move |length| items.split_off_mut(..length))
}

pub(crate) fn normalize(weights: &mut [f32]) {
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

/// A uniform variate strictly between 0 and 1.
#[inline(always)]
pub(crate) fn unit(bits: u32) -> f32 {
    ((bits >> 9) as i32 as f32 + 0.5) / (1 << 23) as f32
}

/// For positive, normal `x`.
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    // Splits x into a power of two and a mantissa between √½ and √2.
    let exponent = (x.to_bits() as i32).wrapping_sub(0x3f35_04f3) >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let zz = z * z;
    exponent as f32 * LN_2 + z * (2.0 + zz * (2.0 / 3.0 + zz * (2.0 / 5.0 + zz * (2.0 / 7.0))))
}

/// For `x` from -80 to 80.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let shifted = x * LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * LN_2;
    let near = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r / 720.0)))));
    f32::from_bits(near.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// For `x` within a quarter turn of 0.
#[inline(always)]
pub(crate) fn sin(x: f32) -> f32 {
    let xx = x * x;
    x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0)))))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn polynomials_match_the_library() {
        for step in 1..1000 {
            let x = step as f32 / 1000.0;
            assert!((ln(x * x * 50.0) - (x * x * 50.0).ln()).abs() < 1e-5);
            assert!((exp(x * -60.0) / (x * -60.0).exp() - 1.0).abs() < 1e-5);
            assert!((sin(PI * (x - 0.5)) - (PI * (x - 0.5)).sin()).abs() < 1e-5);
        }
    }
}
