//! Clustering the contexts of a file, with the database as background.

use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Background, form_hash, learn_space};
use crate::clusters::{self, Backdrop, Candidate, Classifier, Cloud, Context, Evidence, Label, Meanings, Settings};
use crate::error::Result;
use crate::formats::table::contexts::ContextRow;
use crate::graph::{Corpus, Graph};
use crate::model::{Class, Rows, WordId};
use crate::monitor::Monitor;
use crate::text::{LONGEST_SENTENCE, is_word};

/// The most sentences of the stored corpus that join the file's in learning the corpus space.
const BACKGROUND_SENTENCES: usize = 20_000;

/// A row's target: its place in the sentence, and the hash of its form.
type Mark = (usize, u32);

/// A file's contexts, analysed and grouped by target, ready for any method.
pub(crate) struct Targets {
    /// Each target's rows, in the order in which the targets first appear.
    pub rows: Rows<u32>,
    candidates: Vec<Vec<Candidate>>,
    sentences: Rows<WordId>,
    marks: Vec<Mark>,
    meanings: Meanings,
    backdrop: Backdrop,
    /// For each target, the sentences of the backdrop that hold its word.
    drawn: Rows<u32>,
    /// The number of sentences that the corpus space was learned from.
    learned_from: usize,
    graph: OnceLock<Result<Graph>>,
}

impl Targets {
    pub fn new(mut background: Background<'_>, rows: &[ContextRow], monitor: &Monitor) -> Result<Self> {
        let (sentences, marks) = background.analyse_rows(rows)?;
        let mut names = FxHashMap::<&str, u32>::default();
        let number = |name| {
            let next = names.len() as u32;
            *names.entry(name).or_insert(next)
        };
        let numbers = rows.iter().map(|row| row.target.as_str()).map(number).collect_vec();
        let mut targets = Self {
            rows: Rows::grouped(names.len(), numbers.iter().copied().zip(0..)),
            candidates: Vec::new(),
            sentences,
            marks,
            meanings: Meanings::default(),
            backdrop: Backdrop::default(),
            drawn: Rows::default(),
            learned_from: 0,
            graph: OnceLock::new(),
        };
        let text = targets.content_words(&background)?;
        background.learned = Some(learn_space(&text, monitor)?);
        targets.learned_from = text.len();
        background.learn_backdrop()?;
        targets.backdrop.clone_from(background.backdrop()?);
        background.add_meanings(&mut targets.meanings, targets.sentences.items().iter().copied())?;
        for rows in targets.rows.iter() {
            let words = rows.iter().map(|&row| targets.sentences[row][targets.marks[row as usize].0]);
            let (_, word) = words.sorted_unstable().dedup_with_count().max().expect("a target has a row");
            targets.candidates.push(background.built_candidates(word)?);
            let graph = background.home_of(word).and_then(|language| language.graph.as_ref());
            let own = graph.map_or(Ok(Vec::new()), |graph| graph.sentences_with(word))?;
            targets.drawn.push(targets.backdrop.drawn(&own));
        }
        Ok(targets)
    }

    /// For each target, the cluster of each of its rows.
    pub fn induce(&self, settings: &Settings, monitor: &Monitor) -> Result<Vec<Vec<Label>>> {
        let induce = |target: u32| monitor.check().and_then(|()| self.induce_target(target, settings, monitor));
        if settings.method != clusters::Method::Consensus {
            self.graph(monitor)?;
        }
        (0..self.rows.len() as u32).into_par_iter().map(induce).collect()
    }

    /// These rows as the graph methods see them.
    pub fn filtered(&self, rows: &[u32]) -> Rows<WordId> {
        clusters::filtered(&rows.iter().map(|&row| self.context(row)).collect_vec(), &self.meanings)
    }

    fn induce_target(&self, target: u32, settings: &Settings, monitor: &Monitor) -> Result<Vec<Label>> {
        let rows = &self.rows[target];
        // The graph methods take time in proportion to the contexts, and need no sample.
        let most = if settings.method == clusters::Method::Consensus { settings.contexts as usize } else { rows.len() };
        let sample = clusters::sample(rows.len(), most, settings.seed);
        let contexts = sample.iter().map(|&at| self.context(rows[at])).collect_vec();
        let share = rows.len() as f32 / self.learned_from as f32;
        let (candidates, ordinary) = (&self.candidates[target as usize], &self.backdrop.without(&self.drawn[target]));
        let evidence = Evidence { meanings: &self.meanings, candidates, share, ordinary };
        let cloud = || {
            let graph = self.graph(monitor)?;
            let neighbors = self.filtered(rows).items().iter().copied().sorted_unstable().dedup_with_count();
            let edges =
                |word: WordId| Ok(graph.row(word)?.into_owned().into_iter().map(|edge| (edge.word, edge.sentences)));
            Cloud::new(&Cloud::candidates(neighbors.map(|(sentences, word)| (word, sentences as u32)).collect()), edges)
        };
        let clusters = clusters::induce(&contexts, &evidence, cloud, settings)?;
        let mut labels = vec![None; rows.len()];
        for (cluster, label) in clusters.iter().zip(0..) {
            cluster.members.iter().for_each(|&(member, _)| labels[sample[member as usize]] = Some(label));
        }
        let classifier = Classifier::new(&clusters);
        let classify = |row| classifier.nearest(&self.context(row).point(&self.meanings)).map_or(0, |(label, _)| label);
        Ok(labels.into_iter().zip(rows).map(|(label, &row)| label.unwrap_or_else(|| classify(row))).collect())
    }

    fn context(&self, row: u32) -> Context<'_> {
        let (at, form) = self.marks[row as usize];
        Context { words: &self.sentences[row], target: at..at + 1, form }
    }

    /// The co-occurrence graph of the whole file.
    fn graph(&self, monitor: &Monitor) -> Result<&Graph> {
        let count = || {
            let sentences = self.filtered(&(0..self.marks.len() as u32).collect_vec());
            let words = sentences.items().iter().max().map_or(0, |&last| last as usize + 1);
            Graph::count(&Corpus::new(words, sentences, &[]), monitor)
        };
        self.graph.get_or_init(count).as_ref().map_err(Clone::clone)
    }

    /// The file's sentences without their targets, and those of a sample of the stored ones that are like them.
    fn content_words(&self, background: &Background<'_>) -> Result<Rows<WordId>> {
        let without_target = |row| self.context(row).neighbors().map(|(word, _)| word).collect();
        let mut own: Vec<Vec<WordId>> = (0..self.marks.len() as u32).map(without_target).collect();
        let mut stored = Vec::new();
        if let Some(language) = background.language {
            let sample = clusters::sample(language.sentence_count() as usize, BACKGROUND_SENTENCES, 0);
            stored = sample.into_par_iter().map(|id| language.sentence_words(id as u32)).collect::<Result<_>>()?;
        }
        let mut is_content = FxHashMap::default();
        for &word in own.iter().chain(&stored).flatten() {
            if let Entry::Vacant(entry) = is_content.entry(word) {
                entry.insert(background.word(word)?.1 != Class::Function);
            }
        }
        own.iter_mut().chain(&mut stored).for_each(|sentence| sentence.retain(|word| is_content[word]));
        clusters::keep_similar(&mut stored, &own);
        Ok(own.into_iter().chain(stored).collect())
    }
}

impl Background<'_> {
    /// Each row's words, and its target's place and form. A very long sentence is cut to the part around the target.
    fn analyse_rows(&mut self, rows: &[ContextRow]) -> Result<(Rows<WordId>, Vec<Mark>)> {
        let (mut forms, mut numbers) = (Vec::new(), FxHashMap::<&str, u32>::default());
        let (mut sentences, mut places) = (Rows::default(), Vec::new());
        for row in rows {
            let skipped = row.token_index.saturating_sub(LONGEST_SENTENCE / 2);
            sentences.push(row.sentence.split(' ').skip(skipped).take(LONGEST_SENTENCE).map(|token| {
                *numbers.entry(token).or_insert_with(|| {
                    // Text that was split at spaces alone keeps its punctuation on its words.
                    forms.push(if is_word(token) { token.trim_matches(|c: char| !c.is_alphanumeric()) } else { token });
                    forms.len() as u32 - 1
                })
            }));
            places.push(row.token_index - skipped);
        }
        let form = |(sentence, &at): (&[u32], &usize)| (at, form_hash(&self.profile.key(forms[sentence[at] as usize])));
        let marks = sentences.iter().zip(&places).map(form).collect();
        let analysed: Vec<_> = forms.par_iter().map(|&form| self.analyse(&[form])).collect::<Result<_>>()?;
        let words: Vec<WordId> = analysed.iter().map(|analysed| self.number(&analysed.readings[0])).try_collect()?;
        sentences.items_mut().iter_mut().for_each(|token| *token = words[*token as usize]);
        Ok((sentences, marks))
    }
}
