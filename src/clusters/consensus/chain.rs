//! Spherical k-means over a kernel, in which a context never counts towards its own cluster's centre.

use multiversion::multiversion;

use super::kernel::Kernel;
use crate::clusters::Label;
use crate::clusters::vector::add_scaled;

const MAX_SWEEPS: usize = 8;

/// Clusters as sums of contexts.
pub(super) struct Centres<'a> {
    kernel: &'a Kernel,
    /// Each sum's dot product with every context.
    products: Vec<Vec<f32>>,
    /// Each sum's dot product with itself, and one over its length.
    squares: Vec<f32>,
    scales: Vec<f32>,
}

impl<'a> Centres<'a> {
    /// Sums up `(context, cluster)` pairs.
    #[inline(always)]
    pub fn new(kernel: &'a Kernel, clusters: usize, members: impl IntoIterator<Item = (usize, Label)>) -> Self {
        let products = vec![vec![0.0; kernel.len]; clusters];
        let mut centres = Self { kernel, products, squares: vec![0.0; clusters], scales: vec![0.0; clusters] };
        for (context, cluster) in members {
            centres.add(context, cluster as usize, 1.0);
        }
        centres
    }

    /// The cluster of the greatest cosine, `own` being the one that holds the context.
    #[inline(always)]
    pub fn nearest(&self, context: usize, own: Option<Label>) -> Label {
        let mut best = (f32::NEG_INFINITY, 0);
        for ((products, scale), cluster) in self.products.iter().zip(&self.scales).zip(0..) {
            let cosine = match own == Some(cluster) {
                true => {
                    (products[context] - self.kernel.row(context)[context])
                        * inverse_length(self.square_with(context, cluster as usize, -1.0))
                }
                false => products[context] * scale,
            };
            if cosine > best.0 {
                best = (cosine, cluster);
            }
        }
        best.1
    }

    #[inline(always)]
    fn square_with(&self, context: usize, cluster: usize, sign: f32) -> f32 {
        self.squares[cluster] + 2.0 * sign * self.products[cluster][context] + self.kernel.row(context)[context]
    }

    #[inline(always)]
    fn add(&mut self, context: usize, cluster: usize, sign: f32) {
        self.squares[cluster] = self.square_with(context, cluster, sign);
        self.scales[cluster] = inverse_length(self.squares[cluster]);
        add_scaled(&mut self.products[cluster], sign, self.kernel.row(context));
    }
}

/// Zero for a cluster that is empty but for rounding.
fn inverse_length(square: f32) -> f32 {
    if square > 1e-2 { square.sqrt().recip() } else { 0.0 }
}

/// Moves contexts one by one to their nearest cluster, until hardly any moves.
#[multiversion(targets = "simd")]
pub(super) fn settle(kernel: &Kernel, clusters: usize, labels: &mut [Label]) {
    let mut centres = Centres::new(kernel, clusters, labels.iter().copied().enumerate());
    for _ in 0..MAX_SWEEPS {
        let mut moved = 0;
        for (context, label) in labels.iter_mut().enumerate() {
            let nearest = centres.nearest(context, Some(*label));
            if nearest != *label {
                centres.add(context, *label as usize, -1.0);
                centres.add(context, nearest as usize, 1.0);
                (*label, moved) = (nearest, moved + 1);
            }
        }
        if moved * 100 <= labels.len() {
            break;
        }
    }
}
