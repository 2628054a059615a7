//! Comparing settings side by side.

use itertools::Itertools;

use super::Call;
use crate::error::{Error, Result};
use crate::query::syntax::ast::{Arg, Setting};

/// The most combinations of settings in one evaluation.
const MOST_TRIALS: usize = 1_000;

/// `defaults` with every combination of the values that `WITH` lists for the settings of these `names`.
pub(super) fn trials<S: Clone>(
    call: &Call<'_, '_>,
    defaults: &S,
    names: &[&str],
    set: impl Fn(&mut S, &str, &str) -> Result<()>,
) -> Result<Vec<S>> {
    let mut trials = vec![defaults.clone()];
    for Setting { name, values } in call.settings(names) {
        if trials.len() * values.len() > MOST_TRIALS {
            return Err(Error::statement(format!("these settings make more than {MOST_TRIALS} combinations"))
                .help("list fewer values")
                .at(name.span()));
        }
        let vary = |(mut trial, value): (S, &Arg)| {
            set(&mut trial, name, &call.params.text(value)?).map(|()| trial).map_err(|error| error.at(value.span()))
        };
        trials = trials.into_iter().cartesian_product(values).map(vary).try_collect()?;
    }
    Ok(trials)
}
