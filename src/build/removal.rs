//! Taking sources out: on request, or because a revision of one has come in.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Transaction;
use super::ingest::with_files;
use crate::error::Result;
use crate::model::Lang;
use crate::store::Part;
use crate::tables::catalog::{Source, SourceId, SourceKind};
use crate::tables::graph::counts_part;
use crate::tables::segment::{CorpusFile, Segment};

/// A file's distinct rows, hashed.
pub(super) struct Content(FxHashSet<u64>);

impl<T: Hash> FromIterator<T> for Content {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        Self(rows.into_iter().map(|row| FxBuildHasher.hash_one(row)).collect())
    }
}

impl Content {
    /// A file at a path that was read before has either been edited, or is another batch under the
    /// same name. It has been edited if it still has most of the earlier rows.
    fn revises(&self, earlier: &Self) -> bool {
        2 * self.0.intersection(&earlier.0).count() > earlier.0.len()
    }

    fn of_file(segment: &Segment, file: &CorpusFile) -> Result<Self> {
        file.sentences.clone().map(|id| segment.sentence(id).map(|sentence| sentence.text)).collect()
    }
}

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

    /// Takes out the dictionaries or wordnets that the one just admitted is a revision of, and says
    /// whether there was any. `stored` reads an earlier one's content.
    pub(super) fn replace_earlier(
        &mut self,
        new: &Source,
        content: impl Fn() -> Content,
        stored: impl Fn(&Part) -> Result<Content>,
    ) -> Result<bool> {
        let mut earlier = self.catalog.sources.clone();
        earlier.retain(|old| old.id != new.id && old.is_like(new) && old.location == new.location);
        let mut replaced = false;
        for old in earlier {
            if content().revises(&stored(self.tables()?.source(&old)?)?) {
                self.remove(&old)?;
                self.succeed(new.id, &old, &old.location);
                replaced = true;
            } else {
                self.note_batch(new.id, &old.location, &old);
            }
        }
        Ok(replaced)
    }

    /// The same for each file of a corpus.
    pub(super) fn replace_earlier_files(&mut self, new: &Source, lang: &Lang) -> Result<()> {
        let segment = self.segment(new)?;
        let files = segment.files()?.into_iter().map(|file| (file.name.clone(), file));
        let files: FxHashMap<String, CorpusFile> = files.collect();
        let corpora = self.catalog.sources_of(SourceKind::Corpus, lang).into_iter().cloned().collect_vec();
        for old in corpora.iter().filter(|old| old.id != new.id) {
            let (stored, mut revised) = (self.segment(old)?, Vec::new());
            for earlier in stored.files()? {
                let Some(file) = files.get(&earlier.name) else { continue };
                match Content::of_file(&segment, file)?.revises(&Content::of_file(&stored, &earlier)?) {
                    true => revised.push(earlier),
                    false => self.note_batch(new.id, &earlier.name, old),
                }
            }
            if !revised.is_empty() {
                self.remove_files(old, &revised)?;
                revised.iter().for_each(|file| self.succeed(new.id, old, &file.name));
            }
        }
        Ok(())
    }

    /// Tells of a replacement, and hands on the old source's name if nothing is left of it.
    fn succeed(&mut self, new: SourceId, old: &Source, path: &str) {
        self.reports.entry(new).or_default().note(format!("this replaces the earlier version of {path}"));
        if self.catalog.sources.iter().all(|source| source.name != old.name) {
            let heirs = self.catalog.sources.iter_mut().filter(|source| source.id == new);
            heirs.filter(|heir| heir.location == old.location).for_each(|heir| heir.name = old.name.clone());
        }
    }

    fn note_batch(&mut self, new: SourceId, path: &str, old: &Source) {
        let note = format!("{path} held mostly other rows before, which stay in \"{}\" until dropped", old.name);
        self.reports.entry(new).or_default().note(note);
    }

    /// Leaves it to the caller to choose the base wordnet again.
    fn remove(&mut self, source: &Source) -> Result<()> {
        self.background.wait()?;
        self.catalog.sources.retain(|other| other.id != source.id);
        self.writer.remove(|part| part == source.part() || part == counts_part(source.id));
        if source.kind == SourceKind::Judgments {
            self.log()?.retain(|judgment| judgment.source != Some(source.id));
        }
        self.changed(source);
        Ok(())
    }

    fn remove_files(&mut self, source: &Source, unwanted: &[CorpusFile]) -> Result<()> {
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
