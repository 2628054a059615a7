//! Reading the values that follow `WITH`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use crate::error::{Error, Result, did_you_mean};

/// The choice with this name, in any letter case. `what` says what is being chosen.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, choice)| choice).ok_or_else(|| unknown(what, name, choices.iter().map(|&(known, _)| known)))
}

pub(crate) fn unknown<'a>(what: &str, name: &str, mut known: impl Iterator<Item = &'a str> + Clone) -> Error {
    let guess = did_you_mean(name, known.clone());
    Error::statement(format!("there is no {what} `{name}`")).help(format!("{guess}use one of {}", known.join(", ")))
}

/// The value of the setting `name` as a number. `kind` says what it may be.
pub(crate) fn within<T>(name: &str, value: &str, kind: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let remedy = format!("give {kind} from {} to {}", range.start(), range.end());
        Error::statement(format!("`{name}` cannot be {value}")).help(remedy)
    })
}
