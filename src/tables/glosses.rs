//! The gloss space: a vector for each stem of the base wordnet, and each synset's stems.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::base::gloss_terms;
use crate::clusters::{Gloss, Packed, TermId, Vector, gloss_space};
use crate::error::Result;
use crate::model::{Rows, SynsetId, Text};
use crate::store::{Copies, Index, Part, Table, Writer};
use crate::wordnet::{Synset, Wordnet};

pub(crate) const PART: &str = "glosses";

/// Learns the space and writes it.
pub(crate) fn write(writer: &Writer, wordnet: &Wordnet) -> Result<()> {
    let synsets = &wordnet.contents.synsets;
    let (stems, glosses) = stem_all(synsets);
    let vectors = gloss_space(synsets, &glosses, stems.len());
    // Learning it again is cheaper than keeping a second copy.
    let mut part = writer.create(PART, Copies::SnapshotOnly)?;
    Index::write(&mut part, "stems", &stems)?;
    part.table("vectors", 64, vectors.iter().map(Vector::pack))?;
    let bytes = |terms: &[TermId]| terms.iter().flat_map(|term| term.to_le_bytes()).collect::<SmallVec<[u8; 64]>>();
    let record = |gloss: &Gloss| (bytes(&gloss.terms[..gloss.lemmas]), bytes(&gloss.terms[gloss.lemmas..]));
    part.table("synsets", 256, glosses.iter().map(record))?;
    part.finish().map(drop)
}

/// The stems that get a vector, in byte order, and each synset as those stems.
fn stem_all(synsets: &[Synset]) -> (Vec<Text>, Vec<Gloss>) {
    // Stemming is the slow step, so each distinct word is stemmed once. Rows come in pairs: lemmas, then the rest.
    let mut numbers = FxHashMap::<&str, u32>::default();
    let mut texts = Rows::default();
    for synset in synsets {
        let lemmas = synset.members.iter().map(|member| member.lemma.as_str());
        let rest = [&synset.definition].into_iter().chain(&synset.examples).map(String::as_str);
        for text in [itertools::Either::Left(lemmas), itertools::Either::Right(rest)] {
            let words = text.flat_map(|text| text.split(|c: char| !c.is_alphabetic())).filter(|word| word.len() > 1);
            texts.push(words.map(|word| {
                let next = numbers.len() as u32;
                *numbers.entry(word).or_insert(next)
            }));
        }
    }
    let mut counts = vec![0u32; numbers.len()];
    texts.items().iter().for_each(|&word| counts[word as usize] += 1);
    let mut stemmed: Vec<_> =
        numbers.par_iter().filter_map(|(word, &number)| Some((gloss_terms(word).next()?, number))).collect();
    stemmed.par_sort_unstable();

    let count = |words: &[(Text, u32)]| words.iter().map(|&(_, number)| counts[number as usize]).sum::<u32>();
    let mut kept = stemmed.chunk_by(|a, b| a.0 == b.0).filter(|words| count(words) >= 2).collect_vec();
    if kept.len() > TermId::MAX.into() {
        kept.sort_by_key(|words| std::cmp::Reverse(count(words)));
        kept.truncate(TermId::MAX.into());
        kept.sort_unstable();
    }
    let mut term_of = vec![None; counts.len()];
    for (words, term) in kept.iter().zip(0..=TermId::MAX) {
        words.iter().for_each(|&(_, number)| term_of[number as usize] = Some(term));
    }
    let gloss = |synset: u32| {
        let mut gloss =
            Gloss { terms: Vec::with_capacity(texts[2 * synset].len() + texts[2 * synset + 1].len()), lemmas: 0 };
        for row in [2 * synset, 2 * synset + 1] {
            gloss.lemmas = gloss.terms.len();
            for term in texts[row].iter().filter_map(|&word| term_of[word as usize]) {
                if !gloss.terms.contains(&term) {
                    gloss.terms.push(term);
                }
            }
        }
        gloss
    };
    (
        kept.iter().map(|words| words[0].0.clone()).collect(),
        (0..synsets.len() as u32).into_par_iter().map(gloss).collect(),
    )
}

pub(crate) struct Glosses {
    stems: Index,
    vectors: Table,
    synsets: Table,
}

impl Glosses {
    pub fn open(part: &Part) -> Result<Self> {
        Ok(Self {
            stems: Index::open(part, "stems")?,
            vectors: part.table("vectors")?,
            synsets: part.table("synsets")?,
        })
    }

    /// The stems of an English word or phrase.
    pub fn terms_in(&self, english: &str) -> Result<SmallVec<[TermId; 4]>> {
        gloss_terms(english).filter_map(|stem| self.stems.get(&stem).transpose()).map_ok(|id| id as TermId).collect()
    }

    pub fn vector(&self, term: TermId) -> Result<Packed<&[u8]>> {
        self.vectors.get(term.into())
    }

    /// The stems of a synset's lemmas, and the other stems of its definition and examples.
    pub fn terms_of(&self, synset: SynsetId) -> Result<[impl ExactSizeIterator<Item = TermId>; 2]> {
        let (lemmas, rest): (&[u8], &[u8]) = self.synsets.get(synset)?;
        Ok([lemmas, rest].map(|bytes| bytes.as_chunks().0.iter().map(|&pair| TermId::from_le_bytes(pair))))
    }
}
