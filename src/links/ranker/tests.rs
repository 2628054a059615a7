use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::learning::{Lesson, Schedule};
use super::*;

fn random_rows(count: usize) -> Vec<Row> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    (0..count).map(|_| std::array::from_fn(|_| rng.random())).collect()
}

#[test]
fn the_shipped_weights_fit_the_features() {
    let ranker = Ranker::shipped().unwrap();
    assert_eq!(ranker.to_bytes(), include_bytes!("weights.bin"));
    assert!(ranker.first.numbers().chain(ranker.second.numbers()).all(f32::is_finite));
}

#[test]
fn the_effects_add_up_to_the_log_odds() {
    let network = Ranker::shipped().unwrap().second;
    for row in random_rows(20) {
        let (log_odds, effects) = network.explain(&row);
        assert!((log_odds - network.log_odds(&row)).abs() < 1e-3);
        assert!((log_odds - network.baseline() - effects.iter().sum::<f32>()).abs() < 1e-3);
    }
}

#[test]
fn a_rule_that_no_line_draws_is_learned() {
    // The other features are 0, so that this stays quick and has nothing to overfit.
    let mut rows = random_rows(600);
    rows.iter_mut().for_each(|row| row[2..].fill(0));
    let rule = |row: &Row| (row[0] > 127) != (row[1] > 127);
    let (taught, unseen) = rows.split_at(400);
    let lesson = Lesson { examples: taught.iter().map(|row| (row, rule(row))).collect(), batch: 16, bias: None };
    let network = Network::train(&[lesson], Schedule { steps: 200, rate: 0.05, pull: 1e-4, bias_pull: 0.0 });
    let right = unseen.iter().filter(|row| (network.log_odds(row) > 0.0) == rule(row)).count();
    assert!(right > 180, "{right} of 200");
}
