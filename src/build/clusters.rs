//! Inducing the senses of a language's frequent words.

use itertools::Itertools;

use super::Material;
use crate::error::{Result, counted};
use crate::model::{Class, WordId};
use crate::monitor::Monitor;
use crate::senses::Background;
use crate::store::Writer;
use crate::tables::catalog::LanguageSettings;
use crate::tables::{self, Tables};

/// Writes the clusters part, and returns a line for the summary. `tables` already has the
/// language's vocabulary, graph and links.
pub(super) fn build(
    writer: &Writer,
    tables: &Tables,
    material: &Material,
    settings: &LanguageSettings,
    monitor: &Monitor,
) -> Result<String> {
    let Material { lang, vocabulary, corpus, .. } = material;
    let mut background = Background::new(tables, lang)?;
    background.learn_space(corpus.sentences(), monitor)?;
    background.learn_centre()?;

    let occurs = |&word: &WordId| {
        let word = &vocabulary.words[word as usize];
        word.count > 0 && word.class != Class::Function
    };
    let frequent = (0..vocabulary.words.len() as WordId).filter(occurs).take(background.settings.words as usize);
    let named = settings.clustered_words.iter().filter_map(|key| vocabulary.headword(key));
    let named = named.flat_map(|headword| &vocabulary.headwords[headword as usize].words).copied().filter(occurs);
    let clustered = background.cluster_all(&frequent.chain(named).sorted_unstable().dedup().collect_vec(), monitor)?;
    monitor.progress("storing clusters", 0, None)?;
    tables::clusters::write(writer, lang, &background.centre, &background.learned.unwrap_or_default(), &clustered)?;

    let split = clustered.iter().filter(|word| word.clusters.len() > 1).count();
    let method = background.settings.method.as_str();
    Ok(format!(
        "{lang}: {} clustered by {method}, {split} of them into several senses",
        counted(clustered.len(), "word")
    ))
}
