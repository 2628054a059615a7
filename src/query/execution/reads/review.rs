//! `REVIEW`.

use super::{Read, Takes};

pub(super) static REVIEW: Read =
    Read::new(Takes::Nothing, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));
