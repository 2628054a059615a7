//! Dense vectors of one fixed length, and their stored form of one byte a dimension.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::numeric;

pub(super) const DIMENSIONS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vector(pub(super) [f32; DIMENSIONS]);

/// A [`Vector`] as multiples of a step. `B` is `Vec<u8>` when written and may be `&[u8]` when read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Packed<B = Vec<u8>> {
    pub length: f32,
    step: f32,
    multiples: B,
}

impl Default for Vector {
    fn default() -> Self {
        Self([0.0; DIMENSIONS])
    }
}

impl Vector {
    pub fn sum<'a>(terms: impl IntoIterator<Item = (f32, &'a Vector)>) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|(weight, vector)| sum.add(weight, vector));
        sum
    }

    #[inline]
    pub fn add(&mut self, weight: f32, other: &Vector) {
        add(&mut self.0, weight, &other.0);
    }

    #[inline]
    pub fn add_packed(&mut self, weight: f32, other: &Packed<impl AsRef<[u8]>>) {
        add_bytes(&mut self.0, weight * other.step, other.multiples.as_ref());
    }

    pub fn dot(&self, other: &Vector) -> f32 {
        dot(&self.0, &other.0)
    }

    pub fn length(&self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The same direction at another length. Zero stays zero.
    pub fn with_length(mut self, length: f32) -> Self {
        let scale = length / self.length().max(1e-12);
        self.0.iter_mut().for_each(|x| *x *= scale);
        self
    }

    pub fn unit(self) -> Self {
        self.with_length(1.0)
    }

    /// Takes what all text has in common, `centre`, out of the direction and keeps the length.
    pub fn centred(mut self, centre: &Vector) -> Self {
        let length = self.length();
        self.add(-length, centre);
        self.with_length(length)
    }

    /// The mean direction of the words of a text, given each word's count and weighted vector.
    pub fn centre<'a>(words: impl IntoIterator<Item = (f32, &'a Vector)>) -> Self {
        let mut total = 0.0;
        let sum = Self::sum(words.into_iter().inspect(|(count, vector)| total += count * vector.length()));
        Self::sum([(1.0 / f32::max(total, 1e-12), &sum)])
    }

    pub fn pack(&self) -> Packed {
        let step = self.0.iter().fold(0.0, |most: f32, x| most.max(x.abs())) / 127.0;
        let multiple = |x: &f32| (x / step + 0.5f32.copysign(*x)) as i8 as u8;
        Packed {
            length: self.length(),
            step,
            multiples: if step > 0.0 { self.0.iter().map(multiple).collect() } else { Vec::new() },
        }
    }
}

impl<B: AsRef<[u8]>> Packed<B> {
    pub fn unpack(&self) -> Vector {
        let mut vector = Vector::default();
        vector.add_packed(1.0, self);
        vector
    }
}

/// [`numeric::add_scaled`] for slices.
#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f32], weight: f32, other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(x, y)| *x += weight * y);
}

#[multiversion(targets = "simd")]
fn add(sum: &mut [f32; DIMENSIONS], weight: f32, other: &[f32; DIMENSIONS]) {
    add_scaled(sum, weight, other);
}

#[multiversion(targets = "simd")]
fn add_bytes(sum: &mut [f32; DIMENSIONS], weight: f32, other: &[u8]) {
    for (x, &byte) in sum.iter_mut().zip(other) {
        *x += weight * f32::from(byte as i8);
    }
}

#[multiversion(targets = "simd")]
fn dot(a: &[f32; DIMENSIONS], b: &[f32; DIMENSIONS]) -> f32 {
    numeric::dot(a, b)
}
