//! Deriving one language from its sources.

use std::sync::Arc;

use super::vocabulary::{self, Curated};
use super::{Reports, Stale, Transaction, clusters, links};
use crate::error::{Error, Result, counted};
use crate::graph::{Corpus, Graph};
use crate::model::Lang;
use crate::monitor::Monitor;
use crate::senses;
use crate::tables::catalog::{Source, SourceKind};
use crate::tables::vocabulary::Vocabulary;
use crate::tables::{self, Tables};
use crate::wordnet::Wordnet;

/// All that the sources say about a language, in memory. It depends on nothing but the sources,
/// so gathering it again gives the numbers that the stored tables use.
pub(crate) struct Material {
    pub lang: Lang,
    pub vocabulary: Arc<Vocabulary>,
    /// The links of the language's ingested wordnets.
    pub curated: Vec<Curated>,
    /// These two cover the words that occur, which come first in the vocabulary.
    pub corpus: Corpus,
    pub graph: Graph,
    /// The database, with this vocabulary and all that is derived from the corpus alone.
    pub tables: Tables,
}

impl Material {
    /// Gathers a language of a committed database, changing nothing.
    pub fn gather(tables: &Tables, wordnet: &Wordnet, lang: &Lang, monitor: &Monitor) -> Result<Self> {
        let (vocabulary, curated, corpus) =
            vocabulary::build(tables, Some(wordnet), lang, &mut Reports::new(), &std::env::temp_dir(), monitor)?;
        if !tables.language(lang)?.vocabulary.is(&vocabulary)? {
            return Err(Error::statement("the links were built by another version").help("run BUILD LINKS first"));
        }
        Self::new(Tables::open(tables.generation.clone())?, lang, Arc::new(vocabulary), curated, corpus)
    }

    fn new(
        tables: Tables,
        lang: &Lang,
        vocabulary: Arc<Vocabulary>,
        curated: Vec<Curated>,
        corpus: Corpus,
    ) -> Result<Self> {
        let graph = tables.language(lang)?.graph.as_ref().map_or(Ok(Graph::default()), |graph| graph.for_build())?;
        Ok(Self { lang: lang.clone(), vocabulary, curated, corpus, graph, tables })
    }
}

impl Transaction {
    pub(super) fn derive(&mut self, lang: &Lang, stale: Stale) -> Result<()> {
        let settings = self.settings(lang).clone();
        if stale >= Stale::Links {
            let wordnet = self.wordnet()?;
            let material = self.gather(lang, wordnet.as_deref())?;
            let note = match wordnet {
                None => Some(format!("{lang}: no links until the English wordnet arrives through INGEST WORDNET")),
                Some(_) if *lang == Lang::ENGLISH => None,
                Some(wordnet) => {
                    Some(links::build(&self.writer, &wordnet, &material, &settings.links()?, &self.monitor)?)
                }
            };
            self.notes.extend(note);
        }
        let tables = self.tables()?;
        if tables.language(lang)?.graph.is_some() {
            self.notes.push(clusters::build(&self.writer, &tables, lang, &settings.clustered_words, &self.monitor)?);
        }
        Ok(())
    }

    /// Gathers a language, and stores its vocabulary, graph and space unless they are stored already.
    pub(super) fn gather(&mut self, lang: &Lang, wordnet: Option<&Wordnet>) -> Result<Material> {
        let tables = self.tables()?;
        let (vocabulary, curated, corpus) =
            vocabulary::build(&tables, wordnet, lang, &mut self.reports, &self.path, &self.monitor)?;
        let vocabulary = Arc::new(vocabulary);
        let is_stored = tables.language(lang).map_or(Ok(false), |stored| stored.vocabulary.is(&vocabulary))?;
        // Unmapping the corpora gives their pages back.
        drop(tables);
        if !is_stored {
            let (words, words_lang) = (vocabulary.clone(), lang.clone());
            self.write_in_background(move |writer| tables::vocabulary::write(writer, &words_lang, &words));
            if !vocabulary.corpora.is_empty() {
                self.count(lang, &vocabulary, &corpus)?;
                tables::space::write(&self.writer, lang, &senses::learn_space(corpus.sentences(), &self.monitor)?)?;
            }
        }
        Material::new(self.tables()?, lang, vocabulary, curated, corpus)
    }

    fn count(&mut self, lang: &Lang, vocabulary: &Vocabulary, corpus: &Corpus) -> Result<()> {
        let mut total = 0;
        let sentences = |source: &Source| {
            total += source.rows as u32;
            (source.id, total - source.rows as u32..total)
        };
        let corpora: Vec<_> = self.catalog.sources_of(SourceKind::Corpus, lang).into_iter().map(sentences).collect();
        let fresh =
            tables::graph::write(&self.writer, lang, corpus, &vocabulary.identities(), &corpora, &self.monitor)?;
        let note = || format!("{lang}: counted co-occurrences in {fresh} of {}", counted(total, "sentence"));
        self.notes.extend((fresh > 0).then(note));
        Ok(())
    }
}
