//! `INDUCE` and `EVALUATE CLUSTERS`.

use super::{Read, Takes};

pub(super) static INDUCE: Read =
    Read::new(Takes::Nothing, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));

pub(super) static EVALUATE_CLUSTERS: Read =
    Read::new(Takes::Nothing, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));
