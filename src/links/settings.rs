//! What `BUILD LINKS … WITH` can set.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::setting::{choose, unknown, within};

/// How links get their probability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Method {
    /// All the evidence, combined into the probability that a link is right.
    #[default]
    Ranked,
    /// Fadaee, Ghader, Faili and Shakery (2013).
    Gibbs,
    /// Montazery and Faili (2011).
    Em,
}

const METHODS: [(&str, Method); 3] = [("ranked", Method::Ranked), ("gibbs", Method::Gibbs), ("em", Method::Em)];

impl Method {
    pub fn as_str(self) -> &'static str {
        METHODS[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub method: Method,
    /// The Dirichlet prior's weight for each sense, on average.
    pub alpha: f32,
    pub sweeps: u32,
    /// Sweeps left out of the mean; `None` is a fifth of them.
    pub burn_in: Option<u32>,
    pub seed: u64,
    pub chains: u32,
    /// The most occurrences of one word that the sampler looks at; `None` leaves it to the sampler.
    pub cap: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::default(), alpha: 0.9, sweeps: 100, burn_in: None, seed: 1, chains: 1, cap: None }
    }
}

impl Settings {
    pub const NAMES: &[&str] = &["method", "alpha", "sweeps", "burn_in", "seed", "chains", "cap"];

    /// Changes one setting. Call [`check`](Self::check) after the last.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is = |word: &str| value.eq_ignore_ascii_case(word);
        match name.to_ascii_lowercase().as_str() {
            "method" => self.method = choose("link method", value, &METHODS)?,
            "alpha" => self.alpha = within(name, value, "a number", 1e-6..=1e6)?,
            "sweeps" => self.sweeps = within(name, value, "a whole number", 1..=100_000)?,
            "burn_in" if is("auto") => self.burn_in = None,
            "burn_in" => self.burn_in = Some(within(name, value, "`auto` or a whole number", 0..=99_999)?),
            "seed" => self.seed = within(name, value, "a whole number", 0..=u64::MAX)?,
            "chains" => self.chains = within(name, value, "a whole number", 1..=64)?,
            "cap" if ["off", "none", "false", "0"].into_iter().any(is) => self.cap = Some(u32::MAX),
            "cap" if is("auto") => self.cap = None,
            "cap" => self.cap = Some(within(name, value, "`auto`, `off` or a whole number", 1..=u32::MAX)?),
            _ => return Err(unknown("link setting", name, Self::NAMES.iter().copied())),
        }
        Ok(())
    }

    /// Refuses settings that contradict each other.
    pub fn check(&self) -> Result<()> {
        if self.method != Method::Em && self.burn_in() >= self.sweeps {
            let message = format!("a burn-in of {} leaves none of the {} sweeps", self.burn_in(), self.sweeps);
            return Err(Error::statement(message).help("set `sweeps` higher or `burn_in` lower"));
        }
        Ok(())
    }

    pub fn burn_in(&self) -> u32 {
        self.burn_in.unwrap_or(self.sweeps / 5)
    }

    pub fn cap_name(&self) -> String {
        match self.cap {
            None => "auto".into(),
            Some(u32::MAX) => "off".into(),
            Some(cap) => cap.to_string(),
        }
    }
}

/// As they would be written after `WITH`.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, alpha, sweeps, seed, chains, .. } = self;
        write!(f, "method = {}, alpha = {alpha}, sweeps = {sweeps}, ", method.as_str())?;
        write!(f, "burn_in = {}, seed = {seed}, chains = {chains}, cap = {}", self.burn_in(), self.cap_name())
    }
}
