//! Telling an edited file from a new one, so that it can take the place of its earlier version.

use std::cell::LazyCell;
use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Transaction;
use crate::error::Result;
use crate::formats::input::Input;
use crate::model::Lang;
use crate::report::Report;
use crate::store::Part;
use crate::tables::catalog::{Source, SourceKind};
use crate::tables::segment::{CorpusFile, Segment};

/// A file's distinct rows, hashed.
pub(super) struct Content(FxHashSet<u64>);

impl<T: Hash> FromIterator<T> for Content {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        Self(rows.into_iter().map(|row| FxBuildHasher.hash_one(row)).collect())
    }
}

impl Content {
    /// A file in a place that was read before has either been edited, or is another batch under the
    /// same name. It has been edited if it still has most of the earlier rows.
    fn revises(&self, earlier: &Self) -> bool {
        2 * self.0.intersection(&earlier.0).count() > earlier.0.len()
    }

    fn of_file(segment: &Segment, file: &CorpusFile) -> Result<Self> {
        file.sentences.clone().map(|id| segment.sentence(id).map(|sentence| sentence.text)).collect()
    }
}

/// A source that was taken out for its revision, and where the catalog listed it.
pub(super) struct Replaced {
    pub source: Source,
    at: usize,
}

impl Transaction {
    /// Takes out the dictionary or wordnet that `new` is a revision of, and gives `new` its name. All
    /// that one's files must be among the input's. `stored` reads an earlier source's content.
    pub(super) fn remove_revised(
        &mut self,
        new: &mut Source,
        input: &Input,
        content: impl FnOnce() -> Content,
        stored: impl Fn(&Part) -> Result<Content>,
        report: &mut Report,
    ) -> Result<Option<Replaced>> {
        new.places = input.data_files().filter_map(|file| input.place_of(file)).sorted().collect();
        let is_here = |place: &u64| new.places.binary_search(place).is_ok();
        let is_earlier = |(_, old): &(usize, Source)| {
            let is_akin = old.kind == new.kind && old.langs.iter().any(|lang| new.langs.contains(lang));
            is_akin && old.places.iter().any(is_here)
        };
        let earlier = self.catalog.sources.clone().into_iter().enumerate().rev().filter(is_earlier);
        let content = LazyCell::new(content);
        for (at, old) in earlier.take_while(|(_, old)| old.digest != new.digest) {
            if old.places.iter().all(is_here) && content.revises(&stored(self.tables()?.source(&old)?)?) {
                self.keeping_settings(&new.langs, |this| this.remove(&old))?;
                self.notes.push(replaced(input.name()));
                new.name.clone_from(&old.name);
                return Ok(Some(Replaced { source: old, at }));
            }
            report.note(stays(input.name(), &old));
        }
        Ok(None)
    }

    /// Moves the source that was just admitted to where its earlier version stood, since the first of
    /// two equally large wordnets is the base.
    pub(super) fn succeed(&mut self, Replaced { source, at }: &Replaced) {
        self.catalog.sources[*at..].rotate_right(1);
        if self.catalog.base == Some(source.id) {
            self.catalog.base = Some(self.catalog.sources[*at].id);
        }
    }

    /// Takes out the corpus files that those of `segment` are revisions of.
    pub(super) fn remove_revised_files(&mut self, segment: &Segment, lang: &Lang, report: &mut Report) -> Result<()> {
        let files: FxHashMap<u64, CorpusFile> =
            segment.files()?.into_iter().filter_map(|file| Some((file.place?, file))).collect();
        for old in self.catalog.sources_of(SourceKind::Corpus, lang).into_iter().cloned().collect_vec() {
            let (stored, mut revised) = (self.segment(&old)?, Vec::new());
            for earlier in stored.files()? {
                let file = earlier.place.and_then(|place| files.get(&place));
                let Some(file) = file.filter(|file| file.digest != earlier.digest) else { continue };
                if Content::of_file(segment, file)?.revises(&Content::of_file(&stored, &earlier)?) {
                    self.notes.push(replaced(&file.name));
                    revised.push(earlier);
                } else {
                    report.note(stays(&file.name, &old));
                }
            }
            if !revised.is_empty() {
                self.keeping_settings(&old.langs, |this| this.remove_files(&old, &revised))?;
            }
        }
        Ok(())
    }

    /// A language loses its settings with its last source, unless that is about to be replaced.
    fn keeping_settings(&mut self, langs: &[Lang], remove: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut kept = self.catalog.languages.clone();
        kept.retain(|lang, _| langs.contains(lang));
        remove(self)?;
        self.catalog.languages.append(&mut kept);
        Ok(())
    }
}

fn replaced(path: &str) -> String {
    format!("took out the earlier version of {path}")
}

fn stays(path: &str, old: &Source) -> String {
    format!("what {path} held before differs too much to be replaced, and stays in \"{}\" until dropped", old.name)
}
