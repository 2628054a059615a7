//! `CLOUD`.

use super::{Read, Takes};

pub(super) static CLOUD: Read =
    Read::new(Takes::Word, &[], "", |_, _| Err(crate::Error::statement("not available yet").into()));

/// Whether an export's format, which is its extension unless `WITH format` names one, is a graph's.
pub(in crate::query::execution) fn is_graph_format(name: &str) -> bool {
    matches!(name, "graphml" | "dot" | "gv")
}

/// Writes the cloud of the call's word with its edges.
pub(in crate::query::execution) fn export(_call: &super::Call<'_, '_>, _format: &str) -> crate::Result<String> {
    Err(crate::Error::statement("not available yet"))
}
