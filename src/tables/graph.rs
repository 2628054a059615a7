//! A language's postings and co-occurrence graph.
//!
//! Each corpus is counted into a part of its own, under its own numbering of words, and the
//! language's graph part ties those to the vocabulary. So new text never has the old counted or
//! written again. Rising ids are stored as the gaps between them, which encode shorter.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::catalog::SourceId;
use super::part_name;
use crate::error::{Error, Result};
use crate::graph::{Corpus, Edge, Graph, count_rows, margin, pmi};
use crate::model::{Lang, Rows, WordId};
use crate::monitor::Monitor;
use crate::store::{Copies, Generation, Part, Table, Writer, codec};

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
        let occurs = |&word: &WordId| !corpus.occurrences_in(word, sentences).is_empty();
        let mut words: Vec<WordId> = (0..corpus.words() as WordId).into_par_iter().filter(occurs).collect();
        let digest = digest(corpus, identities, &words, sentences);
        let kept = writer
            .part(&counts_part(*source))?
            .map(|part| Ok::<_, Error>((part.table("digest")?.get::<u64>(0)?, part)))
            .transpose()?;
        let known: Vec<(u64, u64)> = match kept.filter(|(stored, _)| *stored == digest) {
            Some((_, part)) => {
                let known: Vec<(u64, u64)> = part.table("words")?.load()?;
                let now: FxHashMap<u64, WordId> = words.iter().map(|&word| (identities[word as usize], word)).collect();
                words = known
                    .iter()
                    .map(|(identity, _)| now.get(identity).copied())
                    .collect::<Option<_>>()
                    .ok_or_else(mismatch)?;
                known
            }
            None => {
                counted += sentences.len();
                write_counts(writer, *source, corpus, identities, &words, sentences, digest, monitor)?
            }
        };
        words.iter().zip(known).for_each(|(&word, (_, margin))| margins[word as usize] += margin);
        placements.push(Placement {
            source: *source,
            first_sentence: sentences.start,
            first_word: globals.len() as u32,
        });
        locals.extend(words.iter().zip(0u32..).map(|(&word, local)| (word, (layer, local))));
        globals.extend(words);
    }
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    part.table("total", 1, [corpus.total(&margins)])?;
    part.table("margins", 1024, &margins)?;
    part.table("corpora", 256, &placements)?;
    part.table("globals", 1024, &globals)?;
    part.table("locals", 512, Rows::grouped(corpus.words(), locals.iter().copied()).iter())?;
    part.finish().map(|_| counted)
}

/// Changes if any word or phrase of these sentences is, or stands, otherwise.
fn digest(corpus: &Corpus, identities: &[u64], words: &[WordId], sentences: &Range<u32>) -> u64 {
    let of_word = |&word: &WordId| {
        corpus.occurrences_in(word, sentences).iter().fold(identities[word as usize], |digest, at| {
            let place =
                u64::from(at.sentence - sentences.start) << 32 | u64::from(at.position) << 16 | u64::from(at.length);
            xxhash_rust::xxh3::xxh3_64_with_seed(&place.to_le_bytes(), digest)
        })
    };
    words.par_iter().map(of_word).reduce(|| 0, u64::wrapping_add)
}

/// Returns each word's identity and margin.
#[expect(clippy::too_many_arguments, reason = "one private call")]
fn write_counts(
    writer: &Writer,
    source: SourceId,
    corpus: &Corpus,
    identities: &[u64],
    words: &[WordId],
    sentences: &Range<u32>,
    digest: u64,
    monitor: &Monitor,
) -> Result<Vec<(u64, u64)>> {
    monitor.progress(STAGE, 0, Some(words.len() as u64))?;
    let mut local = vec![0; corpus.words()];
    words.iter().zip(0..).for_each(|(&word, number)| local[word as usize] = number);
    let encode = |edges: &mut [Edge]| {
        let mut last = 0;
        edges.iter_mut().for_each(|edge| {
            edge.word = local[edge.word as usize] - std::mem::replace(&mut last, local[edge.word as usize])
        });
        Ok((margin(edges), codec::encode(&edges)?))
    };
    let mut part = writer.create(&counts_part(source), Copies::Both)?;
    let mut margins = Vec::with_capacity(words.len());
    // Rows go to the disk while the next are counted, and the graph is never whole in memory.
    let (sender, batches) = std::sync::mpsc::sync_channel(2);
    std::thread::scope(|scope| {
        let counting = scope.spawn(|| {
            let sender = sender;
            for batch in count_rows(corpus, sentences.clone(), words, encode) {
                let (batch_margins, rows): (Vec<u64>, Vec<Vec<u8>>) = batch.into_iter().collect::<Result<_>>()?;
                margins.extend(batch_margins);
                monitor.progress(STAGE, margins.len() as u64, Some(words.len() as u64))?;
                if sender.send(rows).is_err() {
                    break;
                }
            }
            Ok(())
        });
        let postings = |&word| {
            to_gaps(corpus.occurrences_in(word, sentences).iter().map(|at| at.sentence - sentences.start).dedup())
        };
        let batches = batches.into_iter();
        let written = part
            .table("postings", 16, words.iter().map(postings))
            .and_then(|()| part.blobs("edges", batches.flatten()));
        counting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(written)
    })?;
    monitor.progress("storing the graph", 0, None)?;
    let known = words.iter().map(|&word| identities[word as usize]).zip(margins).collect_vec();
    part.table("words", 512, &known)?;
    part.table("digest", 1, [digest])?;
    part.finish().map(|_| known)
}

fn mismatch() -> Error {
    Error::damaged("the counts of a corpus do not fit its words")
}

pub(super) fn to_gaps(rising: impl Iterator<Item = u32>) -> Vec<u32> {
    rising.scan(0, |last, next| Some(next - std::mem::replace(last, next))).collect()
}

pub(super) fn from_gaps(mut gaps: Vec<u32>) -> Vec<u32> {
    (1..gaps.len()).for_each(|i| gaps[i] = gaps[i].wrapping_add(gaps[i - 1]));
    gaps
}

#[derive(Clone)]
struct Counts {
    postings: Table,
    edges: Table,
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
            Ok(Counts {
                postings: counts.table("postings")?,
                edges: counts.table("edges")?,
                first_sentence,
                first_word,
            })
        };
        let corpora = part.table("corpora")?.iter().map(open).collect::<Result<_>>()?;
        let [total, margins, globals, locals] = ["total", "margins", "globals", "locals"].map(|name| part.table(name));
        Ok(Self { total: total?, margins: margins?, globals: globals?, locals: locals?, corpora })
    }

    /// The graph for a build, which reads its rows from here as it needs them.
    pub fn for_build(&self) -> Result<Graph> {
        let stored = self.clone();
        Ok(Graph::backed(self.margins.load()?, self.total()?, move |word| stored.row(word)))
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
                from_gaps(counts.postings.get(local)?)
                    .into_iter()
                    .map(|sentence| sentence.wrapping_add(counts.first_sentence)),
            );
        }
        Ok(sentences)
    }

    /// A word's edges, by neighbour id.
    pub fn row(&self, word: WordId) -> Result<Vec<Edge>> {
        self.row_until(word, |_| u32::MAX)
    }

    /// Reads rows only as far as they can hold any of `words`. A frequent word's row is mostly rare
    /// words, which come last.
    pub fn rows_among(&self, words: &[WordId]) -> Result<impl Fn(WordId) -> Result<Vec<Edge>>> {
        let mut last = FxHashMap::<u32, u32>::default();
        for &word in words {
            for (counts, local) in self.places(word)? {
                last.entry(counts.first_word).and_modify(|last| *last = local.max(*last)).or_insert(local);
            }
        }
        Ok(move |word| self.row_until(word, |counts| last.get(&counts.first_word).copied().unwrap_or(0)))
    }

    /// A word's edges up to the `last` neighbour in each corpus's own numbering.
    fn row_until(&self, word: WordId, last: impl Fn(&Counts) -> u32) -> Result<Vec<Edge>> {
        let mut row = Vec::new();
        for (counts, local) in self.places(word)? {
            let (last, mut neighbor) = (last(counts), 0u32);
            for edge in codec::decode_each::<Edge>(counts.edges.bytes(local)?)? {
                let edge = edge?;
                neighbor = neighbor.wrapping_add(edge.word);
                if neighbor > last {
                    break;
                }
                row.push(Edge { word: self.globals.get(counts.first_word.wrapping_add(neighbor))?, ..edge });
            }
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
