//! A language's postings and co-occurrence graph.
//!
//! Each corpus is counted into a part of its own, under its own numbering of words, and the
//! language's graph part ties those to the vocabulary. So new text never has the old counted or
//! written again.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::catalog::SourceId;
use super::{gaps, part_name};
use crate::error::{Error, Result};
use crate::graph::{Corpus, Edge, Graph, Occurrence, count_rows, margin, pmi};
use crate::model::{Lang, Rows, WordId};
use crate::monitor::Monitor;
use crate::store::{Copies, Generation, Part, PartWriter, Table, Writer};

pub(super) const KIND: &str = "graph";

const STAGE: &str = "counting co-occurrences";

/// The name of the part with one corpus's counts.
pub(crate) fn counts_part(source: SourceId) -> String {
    format!("counts/{source}")
}

/// One corpus within a language's graph.
#[derive(Serialize, Deserialize)]
struct Placement {
    source: SourceId,
    first_sentence: u32,
    /// Where its words start in the table that maps them to the vocabulary.
    first_word: u32,
}

/// Counts each corpus that has no counts yet or is now lemmatised otherwise, and writes the graph.
/// `identities` names each word in a way that outlasts renumbering. Returns the number of sentences
/// that had to be counted.
pub(crate) fn write(
    writer: &Writer,
    lang: &Lang,
    corpus: &Corpus,
    identities: &[u64],
    corpora: &[(SourceId, Range<u32>)],
    monitor: &Monitor,
) -> Result<usize> {
    let (mut placements, mut globals, mut locals, mut counted) = (Vec::new(), Vec::new(), Vec::new(), 0);
    let mut margins = vec![0; corpus.words()];
    for ((source, sentences), layer) in corpora.iter().zip(0u32..) {
        let (stretch, name) = (Stretch::new(corpus, identities, sentences), counts_part(*source));
        let digest = stretch.digest();
        let words = match writer.part(&name)? {
            Some(counts) if counts.table("digest")?.get::<u64>(0)? == digest => stretch.stored_margins(&counts)?,
            _ => {
                counted += sentences.len();
                stretch.count(writer.create(&name, Copies::Both)?, digest, monitor)?
            }
        };
        let first_word = globals.len() as u32;
        placements.push(Placement { source: *source, first_sentence: sentences.start, first_word });
        for ((word, margin), local) in words.into_iter().zip(0u32..) {
            margins[word as usize] += margin;
            locals.push((word, (layer, local)));
            globals.push(word);
        }
    }
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    part.table("total", 1, [corpus.total(&margins)])?;
    part.table("margins", 1024, &margins)?;
    part.table("corpora", 256, &placements)?;
    part.table("globals", 1024, &globals)?;
    part.table("locals", 512, Rows::grouped(corpus.words(), locals.iter().copied()).iter())?;
    part.finish().map(|_| counted)
}

/// One of a language's corpora, with the words that occur in it.
struct Stretch<'a> {
    corpus: &'a Corpus,
    identities: &'a [u64],
    sentences: &'a Range<u32>,
    words: Vec<WordId>,
}

impl<'a> Stretch<'a> {
    fn new(corpus: &'a Corpus, identities: &'a [u64], sentences: &'a Range<u32>) -> Self {
        let occurs = |&word: &WordId| !corpus.occurrences_in(word, sentences).is_empty();
        let words = (0..corpus.words() as WordId).into_par_iter().filter(occurs).collect();
        Self { corpus, identities, sentences, words }
    }

    /// Changes if any word or phrase is, or stands, otherwise.
    fn digest(&self) -> u64 {
        let of_word = |&word: &WordId| {
            let of_place = |at: &Occurrence| {
                let sentence = at.sentence - self.sentences.start;
                let place = u64::from(sentence) << 32 | u64::from(at.position) << 16 | u64::from(at.length);
                xxh3_64_with_seed(&place.to_le_bytes(), self.identities[word as usize])
            };
            self.corpus.occurrences_in(word, self.sentences).iter().map(of_place).fold(0, u64::wrapping_add)
        };
        self.words.par_iter().map(of_word).reduce(|| 0, u64::wrapping_add)
    }

    /// The words with their margins, in the order in which a part of counts numbers them.
    fn stored_margins(&self, counts: &Part) -> Result<Vec<(WordId, u64)>> {
        let now: FxHashMap<u64, WordId> =
            self.words.iter().map(|&word| (self.identities[word as usize], word)).collect();
        let known = counts.table("words")?.load()?.into_iter();
        known.map(|(identity, margin)| Ok((*now.get(&identity).ok_or_else(mismatch)?, margin))).collect()
    }

    /// Counts and writes the rows, and returns the words with their margins.
    fn count(&self, mut part: PartWriter<'_>, digest: u64, monitor: &Monitor) -> Result<Vec<(WordId, u64)>> {
        let Self { corpus, identities, sentences, words } = self;
        monitor.progress(STAGE, 0, Some(words.len() as u64))?;
        let mut local = vec![0; corpus.words()];
        words.iter().zip(0..).for_each(|(&word, number)| local[word as usize] = number);
        let encode = |word, edges: &[Edge]| {
            let postings = corpus.occurrences_in(word, sentences).iter().map(|at| at.sentence - sentences.start);
            let renumbered = edges.iter().map(|&edge| Edge { word: local[edge.word as usize], ..edge });
            ((word, margin(edges)), [gaps::pack(postings.dedup()), gaps::pack_edges(renumbered)])
        };
        let mut margins = Vec::with_capacity(words.len());
        // Rows go to the disk while the next are counted, and the graph is never whole in memory.
        let (sender, batches) = std::sync::mpsc::sync_channel(8);
        std::thread::scope(|scope| {
            let counting = scope.spawn(|| {
                let sender = sender;
                for batch in count_rows(corpus, (*sentences).clone(), words, encode) {
                    let (batch_margins, rows): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
                    margins.extend(batch_margins);
                    monitor.progress(STAGE, margins.len() as u64, Some(words.len() as u64))?;
                    if sender.send(rows).is_err() {
                        break;
                    }
                }
                Ok(())
            });
            let written = part.blobs("rows", batches.into_iter().flatten().flatten());
            counting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(written)
        })?;
        monitor.progress("storing the graph", 0, None)?;
        part.table("words", 512, margins.iter().map(|&(word, margin)| (identities[word as usize], margin)))?;
        part.table("digest", 1, [digest])?;
        part.finish().map(|_| margins)
    }
}

fn mismatch() -> Error {
    Error::damaged("the counts of a corpus do not fit its words")
}

#[derive(Clone)]
struct Counts {
    /// For each word its postings, and then its edges.
    rows: Table,
    first_sentence: u32,
    first_word: u32,
}

#[derive(Clone)]
pub(crate) struct StoredGraph {
    total: Table,
    margins: Table,
    globals: Table,
    locals: Table,
    corpora: Vec<Counts>,
}

impl StoredGraph {
    pub(super) fn open(part: &Part, generation: &Generation) -> Result<Self> {
        let open = |placement: Result<Placement>| {
            let Placement { source, first_sentence, first_word } = placement?;
            let counts = generation
                .parts
                .get(counts_part(source).as_str())
                .ok_or_else(|| Error::damaged("the counts of a corpus are missing"))?;
            Ok(Counts { rows: counts.table("rows")?, first_sentence, first_word })
        };
        let corpora = part.table("corpora")?.iter().map(open).collect::<Result<_>>()?;
        let [total, margins, globals, locals] = ["total", "margins", "globals", "locals"].map(|name| part.table(name));
        Ok(Self { total: total?, margins: margins?, globals: globals?, locals: locals?, corpora })
    }

    /// The graph for a build, which reads its rows from here as it needs them.
    pub fn for_build(&self) -> Result<Graph> {
        let (stored, globals) = (self.clone(), self.globals.load::<WordId>()?);
        let global = move |place: u32| globals.get(place as usize).map(|&word| Some(word)).ok_or_else(mismatch);
        Ok(Graph::backed(self.margins.load()?, self.total()?, move |word| stored.read_row(word, |_| u32::MAX, &global)))
    }

    /// How often any single word stood in another's window.
    pub fn total(&self) -> Result<u64> {
        self.total.get(0)
    }

    /// The sentences that hold a content word or a phrase, in order.
    pub fn sentences_with(&self, word: WordId) -> Result<Vec<u32>> {
        let mut sentences = Vec::new();
        for (counts, local) in self.places(word)? {
            sentences.extend(
                gaps::unpack(counts.rows.bytes(local.saturating_mul(2))?)?
                    .into_iter()
                    .map(|sentence| sentence.wrapping_add(counts.first_sentence)),
            );
        }
        Ok(sentences)
    }

    /// A word's edges, by neighbour id.
    pub fn row(&self, word: WordId) -> Result<Vec<Edge>> {
        self.read_row(word, |_| u32::MAX, |place| self.globals.get(place).map(Some))
    }

    /// Reads only the edges to `words`, and rows only as far as they can hold any. A frequent word's
    /// row is mostly rare words, which come last.
    pub fn rows_among(&self, words: &[WordId]) -> Result<impl Fn(WordId) -> Result<Vec<Edge>>> {
        let (mut last, mut wanted) = (FxHashMap::<u32, u32>::default(), FxHashMap::default());
        for &word in words {
            for (counts, local) in self.places(word)? {
                last.entry(counts.first_word).and_modify(|last| *last = local.max(*last)).or_insert(local);
                wanted.insert(counts.first_word.wrapping_add(local), word);
            }
        }
        Ok(move |word| {
            let last = |counts: &Counts| last.get(&counts.first_word).copied().unwrap_or(0);
            self.read_row(word, last, |place| Ok(wanted.get(&place).copied()))
        })
    }

    /// A word's edges up to the `last` neighbour in each corpus's own numbering. `global` gives the
    /// word at a place in the table of that name, if it is wanted.
    fn read_row(
        &self,
        word: WordId,
        last: impl Fn(&Counts) -> u32,
        global: impl Fn(u32) -> Result<Option<WordId>>,
    ) -> Result<Vec<Edge>> {
        let mut row = Vec::new();
        for (counts, local) in self.places(word)? {
            gaps::unpack_edges(counts.rows.bytes(local.saturating_mul(2) | 1)?, last(counts), |edge| {
                row.extend(global(counts.first_word.wrapping_add(edge.word))?.map(|word| Edge { word, ..edge }));
                Ok(())
            })?;
        }
        // Each corpus's edges are nearly in order already, which the stable sort makes use of.
        row.sort_by_key(|edge| edge.word);
        row.dedup_by(|next, sum| {
            let same = next.word == sum.word;
            if same {
                (sum.sentences, sum.windows) =
                    (sum.sentences.saturating_add(next.sentences), sum.windows.saturating_add(next.windows));
            }
            same
        });
        Ok(row)
    }

    pub fn pmi(&self, word: WordId, edge: Edge) -> Result<Option<f32>> {
        Ok(pmi(edge.windows, self.margins.get(word)?, self.margins.get(edge.word)?, self.total()?))
    }

    /// The corpora that have a word, each with its own number for it.
    fn places(&self, word: WordId) -> Result<SmallVec<[(&Counts, u32); 4]>> {
        let places: SmallVec<[(u32, u32); 4]> =
            if word < self.locals.len() { self.locals.get(word)? } else { SmallVec::new() };
        places
            .into_iter()
            .map(|(corpus, local)| Ok((self.corpora.get(corpus as usize).ok_or_else(mismatch)?, local)))
            .collect()
    }
}
