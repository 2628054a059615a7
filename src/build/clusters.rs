//! Inducing the senses of a language's frequent words.

use itertools::Itertools;

use crate::error::{Result, counted};
use crate::model::{Class, Lang, Text};
use crate::monitor::Monitor;
use crate::senses::Background;
use crate::store::Writer;
use crate::tables::{self, Tables};

/// Clusters the most frequent words and those with the `named` keys, writes the part, and returns a
/// line for the summary. `tables` has all the language's other parts.
pub(super) fn build(
    writer: &Writer,
    tables: &Tables,
    lang: &Lang,
    named: &[Text],
    monitor: &Monitor,
) -> Result<String> {
    let (mut background, vocabulary) = (Background::new(tables, lang)?, &tables.language(lang)?.vocabulary);
    background.learn_centre()?;
    background.learn_backdrop()?;
    let mut words = background.frequent_words(background.settings.words as usize, 1)?;
    for key in named {
        for id in vocabulary.find(key)?.words {
            let word = vocabulary.word(id)?;
            words.extend((word.count > 0 && word.class != Class::Function).then_some(id));
        }
    }
    let words = words.into_iter().sorted_unstable().dedup().collect_vec();
    let clustered = background.cluster_each(&words, "clustering", monitor, |found, _| found)?;
    monitor.progress("storing clusters", 0, None)?;
    tables::clusters::write(writer, lang, &background.centre, background.backdrop()?, &clustered)?;

    let split = clustered.iter().filter(|word| word.clusters.len() > 1).count();
    let method = background.settings.method.as_str();
    Ok(format!(
        "{lang}: {} clustered by {method}, {split} of them into several senses",
        counted(clustered.len(), "word")
    ))
}
