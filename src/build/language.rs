//! Deriving one language from its sources.

use std::sync::Arc;

use super::vocabulary::{self, Curated};
use super::{Reports, Stale, Transaction, clusters, links};
use crate::error::{Result, counted};
use crate::graph::{Corpus, Graph};
use crate::model::Lang;
use crate::monitor::Monitor;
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
}

impl Material {
    /// Gathers a language of a committed database, changing nothing.
    pub fn gather(tables: &Tables, wordnet: Option<&Wordnet>, lang: &Lang, monitor: &Monitor) -> Result<Self> {
        let (vocabulary, curated, corpus) =
            vocabulary::build(tables, wordnet, lang, &mut Reports::new(), &std::env::temp_dir(), monitor)?;
        let stored = tables.language(lang)?;
        let graph = match &stored.graph {
            Some(graph) if stored.vocabulary.is(&vocabulary)? => graph.for_build()?,
            _ => Graph::count(&corpus, monitor)?,
        };
        Ok(Self { lang: lang.clone(), vocabulary: Arc::new(vocabulary), curated, corpus, graph })
    }

    fn has_corpus(&self) -> bool {
        !self.vocabulary.corpora.is_empty()
    }
}

impl Transaction {
    /// Gathers a language, and stores its vocabulary and graph unless they are stored already.
    fn gather(&mut self, lang: &Lang, wordnet: Option<&Wordnet>, stale: &mut Stale) -> Result<Material> {
        let tables = self.tables()?;
        let (vocabulary, curated, corpus) =
            vocabulary::build(&tables, wordnet, lang, &mut self.reports, &self.path, &self.monitor)?;
        let (vocabulary, lang) = (Arc::new(vocabulary), lang.clone());
        if let Ok(stored) = tables.language(&lang)
            && stored.vocabulary.is(&vocabulary)?
        {
            let graph = stored.graph.as_ref().map_or(Ok(Graph::default()), |graph| graph.for_build())?;
            return Ok(Material { lang, vocabulary, curated, corpus, graph });
        }
        *stale = Stale::Vocabulary;
        let mut total = 0;
        let sentences = |source: &Source| {
            total += source.rows as u32;
            (source.id, total - source.rows as u32..total)
        };
        let corpora: Vec<_> = tables.catalog.sources_of(SourceKind::Corpus, &lang).into_iter().map(sentences).collect();
        // Unmapping the corpora gives their pages back.
        drop(tables);
        let (words, words_lang) = (vocabulary.clone(), lang.clone());
        self.write_in_background(move |writer| tables::vocabulary::write(writer, &words_lang, &words));
        let mut graph = Graph::default();
        if !corpora.is_empty() {
            let (stored, fresh) =
                tables::graph::write(&self.writer, &lang, &corpus, &vocabulary.identities(), &corpora, &self.monitor)?;
            self.notes.extend(
                (fresh > 0)
                    .then(|| format!("{lang}: counted co-occurrences in {fresh} of {}", counted(total, "sentence"))),
            );
            graph = stored.for_build()?;
        }
        Ok(Material { lang, vocabulary, curated, corpus, graph })
    }

    pub(super) fn derive(&mut self, lang: &Lang, mut stale: Stale) -> Result<()> {
        let wordnet = self.wordnet()?;
        let (tables, settings) = (self.tables()?, self.settings(lang).clone());
        let material = self.gather(lang, wordnet.as_deref(), &mut stale)?;
        match wordnet.as_deref().filter(|_| stale >= Stale::Links && *lang != Lang::ENGLISH) {
            Some(wordnet) => self.notes.push(links::build(
                &self.writer,
                &tables,
                wordnet,
                &material,
                &settings.links()?,
                &self.monitor,
            )?),
            None if wordnet.is_none() => {
                self.notes.push(format!("{lang}: no links until the English wordnet arrives through INGEST WORDNET"))
            }
            None => {}
        }
        if material.has_corpus() {
            let tables = self.tables()?;
            self.notes.push(clusters::build(&self.writer, &tables, &material, &settings, &self.monitor)?);
        }
        Ok(())
    }
}
