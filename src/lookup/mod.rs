//! Typed reads of one commit. The query language is built on these, so both give the same answers.

mod hierarchy;
pub(crate) mod names;
mod search;
mod senses;
mod similarity;
mod synset;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use hierarchy::Follow;
pub use hierarchy::Related;
pub(crate) use senses::Linked;
pub use senses::{LIKELY, Sense, Status};
pub(crate) use similarity::Frequencies;
pub use similarity::Measure;
pub use synset::Synset;

use crate::error::Result;
use crate::model::{Lang, SynsetKey};
use crate::tables::Tables;

/// One commit of a database, which no later write changes.
///
/// Results borrow their text from it instead of copying. It is cheap to clone, and any number of
/// threads may read it at once.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let db = vazhe::Database::demo(folder.path(), &Default::default())?;
/// let snapshot = db.snapshot()?;
/// let lion = snapshot.synset("lion.n.01")?;
/// assert_eq!(lion.hypernyms()?[0].lemmas().next(), Some("big cat"));
/// assert!(snapshot.senses("شیر", None)?.iter().any(|sense| sense.synset == lion));
/// # Ok::<(), vazhe::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) tables: Arc<Tables>,
    /// Absent for a database in memory.
    pub(crate) path: Option<Arc<PathBuf>>,
}

impl Snapshot {
    /// The languages that the database has words of, by tag.
    pub fn languages(&self) -> Vec<&Lang> {
        self.tables.langs()
    }

    /// The synset with a name: `02129165-n`, `i46642`, `lion.n.01`, a sense key or a WN-LMF id.
    pub fn synset(&self, name: &str) -> Result<Synset<'_>> {
        Synset::new(&self.tables, names::resolve(self.tables.base()?, name)?)
    }

    /// The synset with this key, if the base wordnet has it.
    pub fn synset_by_key(&self, key: SynsetKey) -> Result<Option<Synset<'_>>> {
        self.tables.base()?.by_key(key)?.map(|id| Synset::new(&self.tables, id)).transpose()
    }

    /// The synset with this [`index`](Synset::index).
    pub fn synset_at(&self, index: u32) -> Result<Synset<'_>> {
        match index < self.tables.base()?.len() {
            true => Synset::new(&self.tables, index),
            false => Err(crate::Error::statement(format!("the base wordnet has no synset at index {index}"))),
        }
    }

    /// Every synset: nouns, verbs, adjectives and adverbs, each by offset.
    pub fn all_synsets(&self) -> Result<impl Iterator<Item = Result<Synset<'_>>>> {
        Ok((0..self.tables.base()?.len()).map(|id| Synset::new(&self.tables, id)))
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("path", &self.path).field("commit", &self.tables.generation.number).finish()
    }
}
