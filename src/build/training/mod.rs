//! Training the ranker's shipped weights, and measuring how well they travel. This is what
//! `examples/ranker.rs` runs, and no part of the library's interface.

mod editions;
mod experiments;

use std::path::Path;

use editions::{Edition, Shelf};

use crate::error::Result;
use crate::links::{Kind, Labels, Ranker, Study, training};
use crate::monitor::Monitor;

/// The weights, from the folder of real data and that of the project's own labels.
pub fn weights(data: &Path, labels: &Path, monitor: &Monitor) -> Result<Vec<u8>> {
    let shelf = Shelf::read(data, labels, monitor)?;
    Ok(train(&shelf.studies(monitor)?, |_, _| true, None, monitor)?.to_bytes())
}

/// Runs `transfer`, `folds`, `review` or `ablation`, and tells its figures as notes.
pub fn experiments(names: &[String], data: &Path, labels: &Path, monitor: &Monitor) -> Result<()> {
    let shelf = Shelf::read(data, labels, monitor)?;
    let studies = shelf.studies(monitor)?;
    names.iter().try_for_each(|name| experiments::run(name, &studies, monitor))
}

/// Trains on the labels of the words that are `wanted`, each given by its search key.
fn train(
    studies: &[(&Edition, Study<'_>)],
    wanted: impl Fn(&Edition, &str) -> bool,
    hidden: Option<Kind>,
    monitor: &Monitor,
) -> Result<Ranker> {
    let mut courses = Vec::new();
    for (edition, study) in studies {
        let labels = edition.labels_of(|key| wanted(edition, key));
        let Labels { judgments, curated } = &labels;
        if !judgments.is_empty() || !curated.is_empty() {
            let mut study = study.clone();
            study.hide(hidden);
            let (judgments, curated) = edition.recipe.batches;
            courses.push(training::Course { study, labels, judgments, curated, language: edition.language() });
        }
    }
    training::train(courses, monitor)
}
