//! Deriving one language from its sources.

use super::vocabulary::{self, Curated};
use super::{Reports, Stale, Transaction, clusters, links};
use crate::error::Result;
use crate::graph::{Corpus, Graph};
use crate::model::Lang;
use crate::monitor::Monitor;
use crate::tables::vocabulary::Vocabulary;
use crate::tables::{self, Tables};
use crate::wordnet::Wordnet;

/// All that the sources say about a language, in memory. It depends on nothing but the sources,
/// so gathering it again gives the numbers that the stored tables use.
pub(crate) struct Material {
    pub lang: Lang,
    pub vocabulary: Vocabulary,
    /// The links of the language's ingested wordnets.
    pub curated: Vec<Curated>,
    /// These two cover the words that occur, which come first in the vocabulary.
    pub corpus: Corpus,
    pub graph: Graph,
}

impl Material {
    pub fn gather(tables: &Tables, wordnet: Option<&Wordnet>, lang: &Lang, monitor: &Monitor) -> Result<Self> {
        Self::gather_reporting(tables, wordnet, lang, &mut Reports::new(), monitor)
    }

    fn gather_reporting(
        tables: &Tables,
        wordnet: Option<&Wordnet>,
        lang: &Lang,
        reports: &mut Reports,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (vocabulary, curated, corpus) = vocabulary::build(tables, wordnet, lang, reports, monitor)?;
        let graph = Graph::count(&corpus, monitor)?;
        Ok(Self { lang: lang.clone(), vocabulary, curated, corpus, graph })
    }

    fn has_corpus(&self) -> bool {
        !self.vocabulary.corpora.is_empty()
    }
}

impl Transaction {
    pub(super) fn derive(&mut self, lang: &Lang, stale: Stale) -> Result<()> {
        let wordnet = self.wordnet()?;
        let (tables, settings) = (self.tables()?, self.settings(lang).clone());
        let material = std::sync::Arc::new(Material::gather_reporting(
            &tables,
            wordnet.as_deref(),
            lang,
            &mut self.reports,
            &self.monitor,
        )?);
        if stale >= Stale::Vocabulary {
            let material = material.clone();
            self.write_in_background(move |writer| {
                tables::vocabulary::write(writer, &material.lang, &material.vocabulary)?;
                material
                    .has_corpus()
                    .then(|| tables::graph::write(writer, &material.lang, &material.corpus, &material.graph))
                    .unwrap_or(Ok(()))
            });
        }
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
            self.notes.push(clusters::build(
                &self.writer,
                &tables,
                &material,
                &settings,
                &self.monitor,
            )?);
        }
        Ok(())
    }
}
