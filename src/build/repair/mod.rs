//! `REPAIR`. The store mends a part from its twin; one with no twin left is derived again.

mod references;

use std::path::Path;

use super::{Stale, Transaction};
use crate::error::{Error, Result};
use crate::model::Text;
use crate::monitor::Monitor;
use crate::store::{self, Repair};
use crate::tables::catalog::{Source, SourceKind};
use crate::tables::graph::counts_part;
use crate::tables::{base, glosses, judgments, part_name};

impl Transaction {
    pub fn repair(path: &Path, monitor: &Monitor) -> Result<Self> {
        let Repair { writer, mended, lost } = store::repair(path, monitor)?;
        if lost.iter().any(|part| part == judgments::PART) {
            return Err(Error::damaged("both copies of the judgments are damaged").help("restore a backup"));
        }
        let mut transaction = Self { lost, ..Self::on(writer, path, monitor)? };
        transaction.notes =
            mended.iter().map(|finding| format!("repaired {} ({})", finding.part, finding.copy)).collect();
        let mut unsound = transaction.lost.clone();
        if unsound.is_empty() {
            let findings = transaction.tables()?.check_references(monitor)?;
            unsound.extend(findings.into_iter().filter(|finding| !finding.is_sound()).map(|finding| finding.part));
        }
        transaction.derive_again(&unsound)?;
        if mended.is_empty() && unsound.is_empty() {
            transaction.notes.push("nothing is damaged".into());
        }
        Ok(transaction)
    }

    /// Throws away all that rests on these parts or languages, for the commit to derive it again.
    fn derive_again(&mut self, unsound: &[Text]) -> Result<()> {
        let lost_sources: Vec<Source> = self.lost_sources().cloned().collect();
        for lang in self.catalog.languages.clone().keys() {
            let corpora = self.catalog.sources_of(SourceKind::Corpus, lang);
            let counts: Vec<Text> = corpora.iter().map(|corpus| counts_part(corpus.id).into()).collect();
            let is_own = |part: &Text| part == lang.as_str() || part.starts_with(&part_name(lang, ""));
            let is_unsound = unsound.iter().any(|part| is_own(part) || counts.contains(part));
            if is_unsound {
                self.writer.remove(|part| counts.iter().any(|counts| counts == part));
                self.notes.push(format!("rebuilt {lang} from its sources"));
            }
            if is_unsound || lost_sources.iter().any(|source| source.langs.contains(lang)) {
                self.mark(lang, Stale::Vocabulary);
            }
        }
        // A lost English wordnet has to be dropped, and that chooses the base again.
        if unsound.iter().any(|part| part == base::PART || part == glosses::PART)
            && !lost_sources.iter().any(Source::is_english_wordnet)
        {
            self.choose_base(None)?;
            self.notes.push("rebuilt the base wordnet from its source".into());
        }
        Ok(())
    }

    fn lost_sources(&self) -> impl Iterator<Item = &Source> {
        self.catalog.sources.iter().filter(|source| self.lost.contains(&source.part().into()))
    }

    /// Runs at the commit, so that the same script can drop the sources that are beyond repair.
    pub(super) fn rebuild_lost(&mut self) -> Result<()> {
        let names: Vec<_> = self.lost_sources().map(|source| format!("\"{}\"", source.name)).collect();
        if names.is_empty() {
            return Ok(());
        }
        let drops: String = names.iter().map(|name| format!("; DROP SOURCE {name}")).collect();
        Err(Error::damaged(format!("nothing was repaired, since there is no sound copy of {}", names.join(" or ")))
            .help(format!("restore a backup, or run REPAIR{drops} as one script and then ingest what it drops again")))
    }
}
