//! Taking sources out.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Transaction;
use super::ingest::with_files;
use crate::error::Result;
use crate::tables::catalog::{Source, SourceKind};
use crate::tables::graph::counts_part;
use crate::tables::segment::CorpusFile;

impl Transaction {
    /// Takes out a source, or one file of a corpus, with all that was derived from it.
    pub fn drop_source(&mut self, name: &str) -> Result<()> {
        let source = match self.catalog.source(name) {
            Ok(source) => source.clone(),
            Err(unknown) => return if self.drop_corpus_file(name)? { Ok(()) } else { Err(unknown) },
        };
        self.remove(&source)?;
        self.notes.push(format!("dropped the {} \"{}\"", source.kind.as_str(), source.name));
        if source.is_english_wordnet() { self.choose_base(None) } else { Ok(()) }
    }

    fn drop_corpus_file(&mut self, name: &str) -> Result<bool> {
        let mut found = Vec::new();
        for source in self.catalog.sources.iter().filter(|source| source.kind == SourceKind::Corpus) {
            let mut files = self.segment(source)?.files()?;
            files.retain(|file| std::path::Path::new(&file.name).ends_with(name));
            found.extend(files.into_iter().map(|file| (source.clone(), file)));
        }
        let Ok((source, file)) = found.into_iter().exactly_one() else { return Ok(false) };
        self.notes.push(format!("dropped {} from the corpus \"{}\"", file.name, source.name));
        self.remove_files(&source, &[file]).map(|()| true)
    }

    /// Leaves it to the caller to choose the base wordnet again.
    pub(super) fn remove(&mut self, source: &Source) -> Result<()> {
        self.background.wait()?;
        self.catalog.sources.retain(|other| other.id != source.id);
        self.writer.remove(|part| part == source.part() || part == counts_part(source.id));
        if source.kind == SourceKind::Judgments {
            self.log()?.retain(|judgment| judgment.source != Some(source.id));
        }
        self.changed(source);
        Ok(())
    }

    pub(super) fn remove_files(&mut self, source: &Source, unwanted: &[CorpusFile]) -> Result<()> {
        let (segment, unwanted) =
            (self.segment(source)?, FxHashSet::from_iter(unwanted.iter().map(|file| file.digest)));
        let mut files = segment.files()?;
        files.retain(|file| !unwanted.contains(&file.digest));
        if files.is_empty() {
            return self.remove(source);
        }
        self.changed(source);
        segment.retain(&self.writer, source.id, &files)?;
        let listed = self.catalog.sources.iter_mut().filter(|other| other.id == source.id);
        listed.for_each(|listed| *listed = with_files(source.clone(), &files));
        Ok(())
    }
}
