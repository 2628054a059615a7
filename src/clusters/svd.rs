//! The leading singular vectors of a sparse matrix, by randomised subspace iteration.

use multiversion::multiversion;
use nalgebra::{DMatrix, DMatrixView};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::Random;
use super::vector::{DIMENSIONS, Vector, add_scaled};
use crate::model::Rows;

/// Each row's `(column, value)` pairs.
pub(super) type Sparse = Rows<(u32, f32)>;

const ITERATIONS: usize = 3;
/// Dimensions that one task multiplies. Tasks share nothing, so any number of threads sums alike.
const BAND: usize = 32;
/// Columns that one task rotates.
const BATCH: usize = 2048;

/// A vector for each column: its entries in the leading right singular vectors, each scaled by its
/// singular value to the `power`.
pub(super) fn column_vectors(matrix: &Sparse, columns: usize, power: f64) -> Vec<Vector> {
    let mut random = Random::seed_from_u64(0);
    let mut basis: Vec<f32> = (0..columns * DIMENSIONS).map(|_| random.random::<f32>() - 0.5).collect();
    for iteration in 1..=ITERATIONS {
        let mut bands: [Vec<_>; DIMENSIONS / BAND] = std::array::from_fn(|_| Vec::with_capacity(columns));
        for (at, piece) in basis.as_chunks_mut().0.iter_mut().enumerate() {
            bands[at % (DIMENSIONS / BAND)].push(piece);
        }
        bands.into_par_iter().for_each(|mut band| multiply_by_gram(matrix, &mut band));
        let product = |values: &[f32]| as_matrix(values) * as_matrix(values).transpose();
        let products: Vec<DMatrix<f32>> = basis.par_chunks(BATCH * DIMENSIONS).map(product).collect();
        let gram =
            products.into_iter().fold(DMatrix::zeros(DIMENSIONS, DIMENSIONS), |sum, part| sum + part.cast::<f64>());
        let rotation = if iteration < ITERATIONS { whitening(gram) } else { principal_axes(gram, power) }.cast::<f32>();
        basis.par_chunks_mut(BATCH * DIMENSIONS).for_each(|values| {
            let rotated = &rotation * as_matrix(values);
            values.copy_from_slice(rotated.as_slice());
        });
    }
    bytemuck::cast_vec(basis).into_iter().map(Vector).collect()
}

fn as_matrix(values: &[f32]) -> DMatrixView<'_, f32> {
    DMatrixView::from_slice(values, DIMENSIONS, values.len() / DIMENSIONS)
}

/// Replaces one band of the basis with that of `Mᵀ M basis`, in a single pass over `M`.
#[multiversion(targets = "simd")]
fn multiply_by_gram(matrix: &Sparse, band: &mut [&mut [f32; BAND]]) {
    let factor: Vec<[f32; BAND]> = band.iter().map(|piece| **piece).collect();
    let mut product = vec![[0.0; BAND]; factor.len()];
    for row in matrix.iter() {
        let mut sum = [0.0; BAND];
        for &(column, value) in row {
            add_scaled(&mut sum, value, &factor[column as usize]);
        }
        for &(column, value) in row {
            add_scaled(&mut product[column as usize], value, &sum);
        }
    }
    band.iter_mut().zip(product).for_each(|(piece, product)| **piece = product);
}

/// What is smaller than this share of the whole is rounding error, as when the matrix has few rows.
const NEGLIGIBLE: f64 = 1e-7;

/// The map that makes a basis with this Gram matrix orthonormal.
fn whitening(gram: DMatrix<f64>) -> DMatrix<f64> {
    let identity = DMatrix::identity(DIMENSIONS, DIMENSIONS);
    let ridge = &identity * (gram.trace() * NEGLIGIBLE);
    (gram + ridge).cholesky().and_then(|factor| factor.l().solve_lower_triangular(&identity)).unwrap_or(identity)
}

/// Likewise, and turned to the singular vectors. The eigenvalues are the singular values' fourth powers.
fn principal_axes(gram: DMatrix<f64>, power: f64) -> DMatrix<f64> {
    let floor = gram.trace() * NEGLIGIBLE;
    let mut eigen = gram.symmetric_eigen();
    for (mut axis, &value) in eigen.eigenvectors.column_iter_mut().zip(&eigen.eigenvalues) {
        axis *= if value > floor { value.powf(power / 4.0 - 0.5) } else { 0.0 };
    }
    eigen.eigenvectors.transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_a_small_matrix_keep_their_dot_products() {
        let mut random = Random::seed_from_u64(1);
        let dense = DMatrix::from_fn(12, 30, |_, _| random.random::<f32>() - 0.5);
        let sparse: Sparse = dense.row_iter().map(|row| (0..).zip(row.iter().copied()).collect::<Vec<_>>()).collect();
        let vectors = column_vectors(&sparse, 30, 1.0);
        for (a, b) in (0..30).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            assert!((vectors[a].dot(&vectors[b]) - dense.column(a).dot(&dense.column(b))).abs() < 0.01, "{a} and {b}");
        }
    }
}
