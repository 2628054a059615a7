//! Inducing the senses of a language's frequent words.

use super::Material;
use crate::error::Result;
use crate::monitor::Monitor;
use crate::store::Writer;
use crate::tables::Tables;
use crate::tables::catalog::LanguageSettings;
use crate::wordnet::Wordnet;

/// Writes the clusters part, and returns a line for the summary. `tables` already has the
/// language's vocabulary, graph and links.
pub(super) fn build(
    _writer: &Writer,
    _tables: &Tables,
    _wordnet: Option<&Wordnet>,
    material: &Material,
    _settings: &LanguageSettings,
    _monitor: &Monitor,
) -> Result<String> {
    Ok(format!("{}: {} sentences", material.lang, material.corpus.sentences().len()))
}
