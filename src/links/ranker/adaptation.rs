//! Fitting the last network to a language's own curated wordnet and judgments.
//!
//! The shipped weights act as a prior, so a few labels move them little and many move them far.

use super::Study;
use super::learning::{Lesson, Schedule};
use super::network::Network;
use crate::error::Result;
use crate::links::{About, Labels};
use crate::monitor::Monitor;

/// How many labels' worth of pull holds the weights to where they were. Less lets a few hundred
/// labels do harm.
const PRIOR_LABELS: f32 = 300.0;

/// Past this many labels the language can stand on its own, and the pull fades faster.
const AMPLE_LABELS: f32 = 5000.0;

/// The adapted network, with the numbers of labels that it learned from.
pub(super) fn adapt(
    shipped: &Network,
    study: &Study<'_>,
    labels: &Labels,
    monitor: &Monitor,
) -> Result<(Network, About)> {
    let (listed, judged) = (study.listed(&labels.curated), study.judged(&labels.judgments));
    let count_right = |labelled: &[(usize, bool)]| labelled.iter().filter(|&&(_, right)| right).count();
    let mut network = shipped.clone();
    // Labels that are all alike cannot say what sets right links apart.
    let minority = |labelled: &[(usize, bool)]| count_right(labelled).min(labelled.len() - count_right(labelled));
    let mut about = About::default();
    if minority(&listed) > 0 {
        fit(&mut network, study, &listed);
        // A wordnet omits true senses, so it may change the order of links but not the scale of p.
        let ((mean, spread), (new_mean, new_spread)) = (moments(shipped, study), moments(&network, study));
        let factor = if new_spread > 0.0 { spread / new_spread } else { 1.0 };
        network.recalibrate(factor, mean - factor * new_mean);
        about.curated = count_right(&listed);
        monitor.check()?;
    }
    if minority(&judged) > 0 {
        let level = fit(&mut network, study, &judged);
        // Someone who mostly rejects, or mostly accepts, has picked links by their verdict. The
        // share of right ones then says nothing about all the others.
        let minority = minority(&judged) as f32;
        let trust = (minority / judged.len() as f32 / 0.15).min(1.0) * minority / (minority + 20.0);
        network.recalibrate(1.0, trust * level);
        about.judgments = judged.len();
    }
    Ok((network, about))
}

/// Returns how far the labels' log-odds lie above the network's.
fn fit(network: &mut Network, study: &Study<'_>, labelled: &[(usize, bool)]) -> f32 {
    let lesson = Lesson { examples: study.examples(labelled), batch: labelled.len().min(64), bias: Some(0) };
    let steps = (labelled.len() / 12).clamp(300, 5000);
    let count = labelled.len() as f32;
    let pull = PRIOR_LABELS / (count * (1.0 + count / AMPLE_LABELS)) + 2e-4;
    let schedule = Schedule { steps, rate: 0.003, pull, bias_pull: 100.0 };
    network.fit(&network.clone(), &[lesson], schedule)[0]
}

/// The mean and standard deviation of the log-odds, over an even sample of the candidates.
fn moments(network: &Network, study: &Study<'_>) -> (f32, f32) {
    let sample = study.rows.iter().step_by(study.rows.len().div_ceil(20_000));
    let log_odds: Vec<f32> = sample.map(|row| network.log_odds(row)).collect();
    let mean = log_odds.iter().sum::<f32>() / log_odds.len() as f32;
    (mean, (log_odds.iter().map(|x| (x - mean) * (x - mean)).sum::<f32>() / log_odds.len() as f32).sqrt())
}
