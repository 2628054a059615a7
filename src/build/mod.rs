//! Write transactions. Statements change the sources and mark what is stale; the commit derives
//! it again, once: base wordnet, then for each language vocabulary, graph, space, links and clusters.

mod clusters;
mod ingest;
mod judge;
mod language;
mod links;
mod removal;
mod repair;
mod revision;
pub(crate) mod slice;
pub mod training;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

pub(crate) use ingest::WordnetOptions;
pub(crate) use judge::read_judgments;
pub(crate) use language::Material;

use crate::error::{Error, Result};
use crate::model::{Lang, Text};
use crate::monitor::Monitor;
use crate::report::Report;
use crate::store::Writer;
use crate::tables::catalog::{Catalog, LanguageSettings, Overrides, SourceId, SourceKind};
use crate::tables::judgments::{self, Judgment};
use crate::tables::{Tables, part_name};
use crate::wordnet::Wordnet;

/// The earliest stage of a language that must run again. Every later one runs too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    Clusters,
    Links,
    Vocabulary,
}

/// The summaries of this transaction's ingests, which the build may still add to.
type Reports = BTreeMap<SourceId, Report>;

pub(crate) struct Transaction {
    /// Declared before the writer, so that they have ended when it cleans up.
    background: Background,
    writer: Arc<Writer>,
    path: PathBuf,
    monitor: Monitor,
    catalog: Catalog,
    stale: BTreeMap<Lang, Stale>,
    /// The base wordnet, once something has needed it in memory.
    wordnet: Option<Arc<Wordnet>>,
    /// The log of judgments, once something has changed it.
    judgments: Option<Vec<Judgment>>,
    reports: Reports,
    /// Parts of which `REPAIR` found no sound copy.
    lost: Vec<Text>,
    /// What to tell the user if the transaction commits.
    notes: Vec<String>,
}

impl Transaction {
    pub fn begin(path: &Path, monitor: &Monitor) -> Result<Self> {
        Self::on(Writer::begin(path, monitor)?, path, monitor)
    }

    fn on(writer: Writer, path: &Path, monitor: &Monitor) -> Result<Self> {
        Ok(Self {
            background: Background::default(),
            catalog: Catalog::decode(writer.catalog())?,
            writer: Arc::new(writer),
            path: path.into(),
            monitor: monitor.clone(),
            stale: BTreeMap::new(),
            wordnet: None,
            judgments: None,
            reports: Reports::new(),
            lost: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// The database as the transaction has it so far. Stale languages lack their vocabulary.
    pub fn tables(&mut self) -> Result<Tables> {
        self.background.wait()?;
        Tables::open(self.writer.preview(self.catalog.encode()?)?)
    }

    /// Sets the memory budget of this and every later build.
    pub fn limit_memory(&mut self, bytes: u64) {
        self.catalog.memory = Some(bytes);
    }

    /// `BUILD LINKS`, for one language or for all that have links.
    pub fn build_links(&mut self, lang: Option<&Lang>, overrides: &Overrides) -> Result<()> {
        if lang == Some(&Lang::ENGLISH) {
            return Err(Error::statement("English links are the base wordnet's own, and are not estimated")
                .help("name another language"));
        }
        self.tables()?.base()?;
        let wanted = |_: &Catalog, lang: &Lang| *lang != Lang::ENGLISH;
        for lang in self.languages(lang, wanted, "a dictionary")? {
            let settings = self.settings(&lang);
            settings.links.extend(overrides.clone());
            settings.links()?.check()?;
            self.mark(&lang, Stale::Links);
        }
        Ok(())
    }

    /// `BUILD CLUSTERS`, for one language or for all that have a corpus.
    pub fn build_clusters(&mut self, lang: Option<&Lang>, words: &[Text], overrides: &Overrides) -> Result<()> {
        let has_corpus = |catalog: &Catalog, lang: &Lang| !catalog.sources_of(SourceKind::Corpus, lang).is_empty();
        for lang in self.languages(lang, has_corpus, "a corpus")? {
            let settings = self.settings(&lang);
            settings.clusters.extend(overrides.clone());
            settings.clusters()?;
            let profile = crate::text::Profile::of(&lang);
            settings.clustered_words.extend(words.iter().map(|word| profile.key(word)));
            settings.clustered_words.sort();
            settings.clustered_words.dedup();
            self.mark(&lang, Stale::Clusters);
        }
        Ok(())
    }

    /// Derives all that is stale, commits, and then reports.
    pub fn commit(mut self) -> Result<Tables> {
        self.rebuild_lost()?;
        if let Some(log) = self.judgments.take() {
            judgments::write(&self.writer, &log)?;
        }
        for (lang, stale) in std::mem::take(&mut self.stale) {
            if self.catalog.languages.contains_key(&lang) {
                self.derive(&lang, stale)?;
            }
        }
        self.background.wait()?;
        let Self { writer, catalog, reports, notes, monitor, wordnet, .. } = self;
        // Freeing a million small strings need not keep the caller waiting.
        wordnet.into_iter().for_each(|wordnet| rayon::spawn(|| drop(wordnet)));
        let writer = Arc::into_inner(writer).expect("background writes have ended");
        let tables = Tables::open(writer.commit(catalog.encode()?)?)?;
        for source in &catalog.sources {
            reports
                .get(&source.id)
                .inspect(|report| monitor.note(format!("{} \"{}\": {report}", source.kind.as_str(), source.name)));
        }
        notes.iter().for_each(|note| monitor.note(note));
        Ok(tables)
    }

    /// The named language, or every `wanted` one; `needs` says what the others lack.
    fn languages(
        &mut self,
        named: Option<&Lang>,
        wanted: impl Fn(&Catalog, &Lang) -> bool,
        needs: &str,
    ) -> Result<Vec<Lang>> {
        if let Some(lang) = named.filter(|lang| !self.catalog.languages.contains_key(lang)) {
            return Err(self.tables()?.no_language(lang));
        }
        let langs = self
            .catalog
            .languages
            .keys()
            .filter(|lang| named.is_none_or(|named| named == *lang) && wanted(&self.catalog, lang));
        let langs: Vec<Lang> = langs.cloned().collect();
        match langs.is_empty() {
            true => Err(Error::statement("there is nothing to build from").help(format!("INGEST {needs} first"))),
            false => Ok(langs),
        }
    }

    fn settings(&mut self, lang: &Lang) -> &mut LanguageSettings {
        self.catalog.languages.entry(lang.clone()).or_default()
    }

    fn mark(&mut self, lang: &Lang, stale: Stale) {
        let earliest = self.stale.entry(lang.clone()).or_insert(stale);
        *earliest = stale.max(*earliest);
        if stale == Stale::Vocabulary {
            // Everything derived is numbered by the vocabulary.
            self.writer.remove(|part| part.starts_with(&part_name(lang, "")));
        }
    }

    fn wordnet(&mut self) -> Result<Option<Arc<Wordnet>>> {
        if self.wordnet.is_none() && self.catalog.base.is_some() {
            self.wordnet = Some(Arc::new(self.tables()?.base()?.load()?));
        }
        Ok(self.wordnet.clone())
    }

    fn write_in_background(&mut self, write: impl FnOnce(&Writer) -> Result<()> + Send + 'static) {
        let writer = self.writer.clone();
        self.background.0.push(std::thread::spawn(move || write(&writer)));
    }
}

/// Parts being written while the next file is read, since writing mostly waits for the disk.
#[derive(Default)]
struct Background(Vec<JoinHandle<Result<()>>>);

impl Background {
    fn wait(&mut self) -> Result<()> {
        let outcomes: Vec<_> = self.0.drain(..).map(JoinHandle::join).collect();
        outcomes.into_iter().try_for_each(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}
