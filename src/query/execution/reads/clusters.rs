//! `CLUSTERS` and `EXAMPLES`.

use super::{Read, Takes};

pub(super) static CLUSTERS: Read =
    Read::new(Takes::Word, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));

pub(super) static EXAMPLES: Read =
    Read::new(Takes::Word, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));
