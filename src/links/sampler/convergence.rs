//! Gelman and Rubin's R̂, over chains that are each cut in two so that one chain is enough.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The usual limit on R̂ for a quantity that has settled.
const SETTLED: f32 = 1.1;

/// How well the chains agree on θ, over the links of words with a choice of senses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Convergence {
    pub chains: u32,
    /// The median R̂; 1 is perfect agreement.
    pub r_hat: f32,
    /// The share of links whose R̂ is under 1.1.
    pub settled: f32,
}

impl Convergence {
    pub(super) fn of(chains: u32, mut r_hats: Vec<f32>) -> Option<Self> {
        let middle = r_hats.len().checked_sub(1)? / 2;
        let settled = r_hats.iter().filter(|&&r_hat| r_hat < SETTLED).count() as f32 / r_hats.len() as f32;
        Some(Self { chains, r_hat: *r_hats.select_nth_unstable_by(middle, f32::total_cmp).1, settled })
    }
}

impl fmt::Display for Convergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.chains {
            1 => write!(f, "the chain's two halves agree")?,
            chains => write!(f, "{chains} chains agree")?,
        }
        write!(f, " on {:.1}% of links (median R-hat {:.3})", 100.0 * self.settled, self.r_hat)
    }
}

/// What the kept draws of some links add up to.
pub(super) struct Trace {
    /// Draws in the half-chain under way, and each link's sum and sum of squares over them.
    draws: u32,
    sums: Vec<f64>,
    squares: Vec<f64>,
    halves: u32,
    all_draws: u32,
    moments: Vec<Moments>,
}

/// One link's totals over the finished half-chains.
#[derive(Clone, Copy, Default)]
struct Moments {
    sum: f64,
    means: f64,
    squared_means: f64,
    variances: f64,
}

impl Trace {
    pub fn new(links: usize) -> Self {
        let (sums, squares) = (vec![0.0; links], vec![0.0; links]);
        Self { draws: 0, sums, squares, halves: 0, all_draws: 0, moments: vec![Moments::default(); links] }
    }

    pub fn record(&mut self, theta: &[f32]) {
        self.draws += 1;
        for ((sum, square), &theta) in self.sums.iter_mut().zip(&mut self.squares).zip(theta) {
            *sum += f64::from(theta);
            *square += f64::from(theta) * f64::from(theta);
        }
    }

    pub fn end_half(&mut self) {
        let draws = f64::from(self.draws);
        for ((moments, sum), square) in self.moments.iter_mut().zip(&mut self.sums).zip(&mut self.squares) {
            let mean = *sum / draws;
            moments.sum += std::mem::take(sum);
            moments.means += mean;
            moments.squared_means += mean * mean;
            moments.variances += (std::mem::take(square) - draws * mean * mean).max(0.0) / (draws - 1.0).max(1.0);
        }
        self.halves += 1;
        self.all_draws += std::mem::take(&mut self.draws);
    }

    pub fn mean(&self, link: usize) -> f32 {
        (self.moments[link].sum / f64::from(self.all_draws)) as f32
    }

    /// `None` when the half-chains are too short to have a variance.
    pub fn r_hat(&self, link: usize) -> Option<f32> {
        let Moments { means, squared_means, variances, .. } = self.moments[link];
        let halves = f64::from(self.halves);
        let draws = f64::from(self.all_draws) / halves;
        // The floor counts a θ that stays at 0 in every chain as settled.
        let within = (variances / halves).max(1e-12);
        let between = (squared_means - means * means / halves).max(0.0) / (halves - 1.0);
        (draws >= 2.0).then(|| ((draws - 1.0) / draws + between / within).sqrt() as f32)
    }
}
