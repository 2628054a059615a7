//! `EVALUATE LINKS`.

use super::{Read, Takes};

pub(super) static EVALUATE_LINKS: Read =
    Read::new(Takes::Nothing, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));
