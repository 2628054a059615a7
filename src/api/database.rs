//! Opening a database and running scripts on it.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use super::Rows;
use crate::error::{Error, ErrorKind, Result};
use crate::lookup::Snapshot;
use crate::model::Lang;
use crate::monitor::Monitor;
use crate::query::execution::{self, Context};
use crate::query::plan::{self, Access, Plan};
use crate::query::relational::{Column, Params, Value};
use crate::query::syntax::ast::Command;
use crate::store::Generation;
use crate::tables::Tables;

/// Takes the rows of a script's statements as they are produced.
pub trait Sink {
    /// A statement's rows are about to come. Writes and exports have none, and are not announced.
    fn begin(&mut self, keyword: &str, columns: &[Column]) -> Result<()>;

    /// One row. `Break` ends the statement early.
    fn row(&mut self, row: &[Value<'_>]) -> Result<ControlFlow<()>>;

    /// The statement's rows are over.
    fn end(&mut self) -> Result<()>;
}

/// A database, which any number of threads may share.
///
/// A handle reads the commit that it first saw, its own later writes, and whatever
/// [`refresh`](Self::refresh) moves it to. It holds no lock except while it writes.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let db = vazhe::Database::demo(folder.path(), &Default::default())?;
/// use vazhe::Params;
///
/// let word = Params::new().with("word", "شیر");
/// db.execute("ACCEPT $word AS lion.n.01", &word)?;
/// let rows = db.query("SENSES $word WHERE p = 1 SELECT lemmas", &word)?;
/// assert_eq!(rows.iter().next().unwrap().values()[0].as_str(), Some("lion, king of beasts, Panthera leo"));
/// # Ok::<(), vazhe::Error>(())
/// ```
#[derive(Debug)]
pub struct Database {
    path: Option<Arc<PathBuf>>,
    allowed: Access,
    current: RwLock<Option<Snapshot>>,
}

impl Database {
    /// Names a database folder, or a `.vazhe` slice. Nothing is read yet: the first write creates
    /// a missing database, and a read of one is an error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = std::path::absolute(&path).map_err(|cause| Error::io(&path, cause))?;
        Ok(Self { path: Some(Arc::new(path)), allowed: Access::Write, current: RwLock::new(None) })
    }

    /// Opens a database that exists, for statements that neither write nor touch any file.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self> {
        let database = Self { allowed: Access::Read, ..Self::open(path)? };
        database.snapshot().map(|_| database)
    }

    /// Opens the bytes of a `.vazhe` slice, such as those of `include_bytes!`, read-only and without copying them.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let tables = Arc::new(Tables::open(Generation::from_bundle(bytes::Bytes::from_owner(bytes))?)?);
        Ok(Self { path: None, allowed: Access::Read, current: RwLock::new(Some(Snapshot { tables, path: None })) })
    }

    /// The commit that this handle reads, for typed calls and prepared queries.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let current = self.current.read().unwrap_or_else(PoisonError::into_inner).clone();
        current.map_or_else(|| self.reopen(), Ok)
    }

    /// Moves to the newest commit, which another process may have made. Says whether there was one.
    pub fn refresh(&self) -> Result<bool> {
        let current = self.current.read().unwrap_or_else(PoisonError::into_inner).clone();
        match (current, &self.path) {
            (Some(current), Some(path)) if !current.tables.generation.is_current(path)? => self.reopen().map(|_| true),
            _ => Ok(false),
        }
    }

    /// Runs reads and returns the rows of the last. It can neither write nor touch any file, so
    /// it is the call for statements that come from users.
    pub fn query(&self, script: &str, params: &Params) -> Result<Rows<'static>> {
        let mut rows = Rows::default();
        self.run_read_only(script, params, &Monitor::default(), &mut rows).map(|()| rows)
    }

    /// Runs any statements and returns the rows of the last read among them.
    pub fn execute(&self, script: &str, params: &Params) -> Result<Rows<'static>> {
        let mut rows = Rows::default();
        self.run(script, params, &Monitor::default(), &mut rows).map(|()| rows)
    }

    /// Like [`execute`](Self::execute), with progress, cancellation and streamed rows.
    ///
    /// The whole script is checked before any of it runs. Consecutive writes are one transaction.
    pub fn run(&self, script: &str, params: &Params, monitor: &Monitor, sink: &mut dyn Sink) -> Result<()> {
        self.run_plans(&plan::script(script, self.allowed)?, params, monitor, sink)
    }

    /// Like [`query`](Self::query), with progress, cancellation and streamed rows.
    pub fn run_read_only(&self, script: &str, params: &Params, monitor: &Monitor, sink: &mut dyn Sink) -> Result<()> {
        self.run_plans(&plan::script(script, Access::Read)?, params, monitor, sink)
    }

    /// Ingests files as one transaction, and builds what depends on them.
    ///
    /// ```no_run
    /// use vazhe::{Database, Ingest, Monitor};
    ///
    /// let fa = "fa".parse()?;
    /// let files = [Ingest::Wordnet("dict"), Ingest::Dictionary("fa-en.tsv", &fa), Ingest::Corpus("corpus", &fa)];
    /// Database::open("fa.db")?.ingest(&files, &Monitor::default().on_event(|event| eprintln!("{event:?}")))?;
    /// # Ok::<(), vazhe::Error>(())
    /// ```
    pub fn ingest(&self, files: &[Ingest<'_>], monitor: &Monitor) -> Result<()> {
        let (mut script, mut params) = (String::new(), Params::new());
        for (file, number) in files.iter().zip(0..) {
            let (kind, location, lang) = match *file {
                Ingest::Wordnet(location) => ("WORDNET", location, None),
                Ingest::Dictionary(location, lang) => ("DICTIONARY", location, Some(lang)),
                Ingest::Corpus(location, lang) => ("CORPUS", location, Some(lang)),
                Ingest::Judgments(location, lang) => ("JUDGMENTS", location, Some(lang)),
            };
            params.set(&format!("file{number}"), location);
            script += &format!(
                "INGEST {kind} $file{number}{};",
                lang.map(|lang| format!(" LANG \"{lang}\"")).unwrap_or_default()
            );
        }
        self.run(&script, &params, monitor, &mut Rows::default())
    }

    fn run_plans(&self, plans: &[Plan], params: &Params, monitor: &Monitor, sink: &mut dyn Sink) -> Result<()> {
        let both_write = |a: &Plan, b: &Plan| a.access == Access::Write && b.access == Access::Write;
        plans.chunk_by(both_write).try_for_each(|group| match group[0].access {
            Access::Write => self.commit(|path| execution::write(group, path, params, monitor)),
            _ => self.read(&group[0], params, monitor, sink),
        })
    }

    pub(super) fn commit(&self, write: impl FnOnce(&Path) -> Result<Tables>) -> Result<()> {
        let path = self
            .path
            .as_ref()
            .ok_or_else(|| Error::new(ErrorKind::ReadOnly, "a database in memory cannot be changed"))?;
        let committed = self.at(write(path)?);
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread's later commit may have been noted first.
        let is_newest = |snapshot: &Snapshot| snapshot.tables.generation.is_current(path).unwrap_or(false);
        if !current.as_ref().is_some_and(|other| {
            other.tables.generation.number > committed.tables.generation.number && is_newest(other)
        }) {
            *current = Some(committed);
        }
        Ok(())
    }

    fn read(&self, plan: &Plan, params: &Params, monitor: &Monitor, sink: &mut dyn Sink) -> Result<()> {
        let keyword = plan.statement.keyword();
        let snapshot = match &plan.statement.node {
            Command::Help { .. } | Command::Explain(_) if plan.stages.is_empty() => Snapshot::default(),
            // It must work on a database too damaged to open.
            _ if plan.verifies() && self.path.is_some() => self.at(Tables::default()),
            _ => self.snapshot()?,
        };
        // The header waits for the first row, so that a statement that fails prints nothing.
        let mut begun = false;
        let outcome = execution::read(plan, Context { snapshot: &snapshot, params, monitor }, &mut |row| {
            if !std::mem::replace(&mut begun, true) {
                sink.begin(keyword, &plan.columns)?;
            }
            sink.row(row)
        });
        if !begun && outcome.is_ok() && !plan.columns.is_empty() {
            begun = sink.begin(keyword, &plan.columns).map(|()| true)?;
        }
        // The rows of a failed VERIFY are its answer; those of any other failure are cut short.
        if begun && (outcome.is_ok() || plan.verifies()) {
            sink.end()?;
        }
        outcome
    }

    fn reopen(&self) -> Result<Snapshot> {
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        let generation = self.path.as_ref().map_or_else(|| Ok(Generation::default()), |path| Generation::open(path))?;
        Ok(current.insert(self.at(Tables::open(generation)?)).clone())
    }

    fn at(&self, tables: Tables) -> Snapshot {
        Snapshot { tables: Arc::new(tables), path: self.path.clone() }
    }
}

/// A file, folder, glob or address for [`Database::ingest`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Ingest<'a> {
    /// The English base wordnet, or a finished wordnet that links to it.
    Wordnet(&'a str),
    /// Translations between a language and English.
    Dictionary(&'a str, &'a Lang),
    /// Text in a language, tagged or not.
    Corpus(&'a str, &'a Lang),
    /// Links of a language, labelled right or wrong.
    Judgments(&'a str, &'a Lang),
}
