//! `REPAIR`. The store mends a part from its twin; one with no twin left is derived again.

use std::path::Path;

use super::{Stale, Transaction};
use crate::error::{Error, Result};
use crate::monitor::Monitor;
use crate::store;
use crate::tables::{base, glosses, judgments, part_name};

impl Transaction {
    pub fn repair(path: &Path, monitor: &Monitor) -> Result<Self> {
        let mut lost = Vec::new();
        let (writer, damaged) = store::repair(path, monitor, &mut lost)?;
        let mut transaction = Self::on(writer, path, monitor)?;
        transaction.notes =
            damaged.iter().map(|finding| format!("repaired {} ({})", finding.part, finding.copy)).collect();
        transaction.notes.extend(damaged.is_empty().then(|| "nothing is damaged".into()));
        transaction.lost = lost;
        Ok(transaction)
    }

    /// Runs at the commit, so that the same script can drop a source that is beyond repair.
    pub(super) fn rebuild_lost(&mut self) -> Result<()> {
        let lost = std::mem::take(&mut self.lost);
        let is_lost = |name: &str| lost.iter().any(|part| part == name);
        if let Some(source) = self.catalog.sources.iter().find(|source| is_lost(&source.part())) {
            let (kind, name) = (source.kind.as_str(), &source.name);
            return Err(Error::damaged(format!("the {kind} \"{name}\" has no sound copy")).help(format!(
                "run REPAIR; DROP SOURCE \"{name}\" as one script and ingest {} again, or restore a backup",
                source.location
            )));
        }
        if is_lost(judgments::PART) {
            return Err(Error::damaged("both copies of the judgments are damaged").help("restore a backup"));
        }
        for lang in self.catalog.languages.clone().keys() {
            if lost.iter().any(|part| part.starts_with(&part_name(lang, ""))) {
                self.mark(lang, Stale::Vocabulary);
            }
        }
        if is_lost(base::PART) || is_lost(glosses::PART) {
            self.writer.remove(|part| part == base::PART);
            self.choose_base(None)?;
        }
        Ok(())
    }
}
