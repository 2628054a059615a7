//! What words, senses and synsets keep of the call that found them, and that call's arguments.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use vazhe::{LIKELY, Lang, Pos, Relation, Snapshot, Value};

use crate::database::Handle;
use crate::error::Result;
use crate::fork;

/// The commit that an object was read from, and the handle that it is pickled with.
pub(crate) struct Origin {
    pub snapshot: Snapshot,
    pub handle: Py<Handle>,
}

/// An object's commit, the language of its words, and the least `p` of the links that it follows.
#[derive(Clone)]
pub(crate) struct Scope {
    pub origin: Arc<Origin>,
    pub lang: Lang,
    pub min_p: MinP,
}

impl Scope {
    pub fn new(origin: &Arc<Origin>, lang: &Lang, min_p: MinP) -> Self {
        Self { origin: origin.clone(), lang: lang.clone(), min_p }
    }

    pub fn snapshot(&self) -> &Snapshot {
        fork::leave_global_pool();
        &self.origin.snapshot
    }

    /// The same, but for the arguments that were given.
    pub fn with(&self, lang: Option<&str>, min_p: Option<MinP>) -> Result<Self> {
        Ok(Self::new(&self.origin, language(lang)?.as_ref().unwrap_or(&self.lang), min_p.unwrap_or(self.min_p)))
    }

    pub fn passes(&self, sense: &vazhe::Sense<'_>) -> bool {
        self.min_p.passes(sense)
    }
}

/// The least `p` that a link needs.
#[derive(Clone, Copy)]
pub(crate) struct MinP(pub f64);

impl MinP {
    /// The default where `p` is out of sight.
    pub const LIKELY: Self = Self(LIKELY as f64);
    /// The default for senses, which show their `p`.
    pub const ANY: Self = Self(0.0);

    pub fn passes(self, sense: &vazhe::Sense<'_>) -> bool {
        sense.p == 1.0 || as_in_rows(sense.p) >= self.0
    }
}

impl FromPyObject<'_, '_> for MinP {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract()? {
            p @ 0.0..=1.0 => Ok(Self(p)),
            p => Err(PyValueError::new_err(format!("min_p is a probability from 0 to 1, not {p}"))),
        }
    }
}

/// A probability, rounded as the rows of a query have it.
pub(crate) fn as_in_rows(p: f32) -> f64 {
    Value::from(p).as_f64().unwrap_or_default()
}

pub(crate) fn language(tag: Option<&str>) -> Result<Option<Lang>> {
    Ok(tag.map(str::parse).transpose()?)
}

pub(crate) fn part_of_speech(letter: &str) -> PyResult<Pos> {
    let unknown = || PyValueError::new_err(format!("pos is 'n', 'v', 'a' or 'r', not '{letter}'"));
    letter.parse().ok().and_then(Pos::from_letter).ok_or_else(unknown)
}

pub(crate) fn relations(names: &Bound<'_, pyo3::types::PyTuple>) -> PyResult<Vec<Relation>> {
    let mut relations = Vec::new();
    for name in names.iter_borrowed() {
        let name: &str = name.extract()?;
        let unknown =
            || PyValueError::new_err(format!("there is no relation '{name}'; use WN-LMF's names, such as 'mero_part'"));
        relations.extend(Relation::named(name).ok_or_else(unknown)?);
    }
    Ok(relations)
}

/// Makes objects equal, ordered and hashed by what their `identity` method gives.
macro_rules! compare_by_identity {
    ($type:ty) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.identity() == other.identity()
            }
        }

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.identity().cmp(&other.identity()))
            }
        }

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.identity().hash(state);
            }
        }
    };
}
pub(crate) use compare_by_identity;
