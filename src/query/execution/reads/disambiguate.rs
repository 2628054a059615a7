//! `DISAMBIGUATE`.

use super::{Read, Takes};

pub(super) static SENTENCE: Read =
    Read::new(Takes::Nothing, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));

pub(super) static FILE: Read =
    Read::new(Takes::Nothing, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));
