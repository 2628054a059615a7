//! `WHY`.

use super::{Read, Takes};

pub(super) static WHY: Read =
    Read::new(Takes::Link, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));
