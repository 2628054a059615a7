//! An ingested corpus: its sentences, each with its tokens as numbers of distinct token types.
//! How the types are lemmatised is decided at each build, and stored with the vocabulary.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::catalog::{SourceId, source_part};
use crate::error::{Error, Result};
use crate::model::{Sentence, Tag, Text, Token};
use crate::store::{Copies, Part, PartWriter, Table, Writer};
use crate::text::{LONGEST_SENTENCE, tokens};

pub(crate) type TypeId = u32;

/// A distinct form of untagged text, or a distinct form, lemma and tag.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TokenType<'a> {
    pub form: &'a str,
    pub lemma: &'a str,
    pub tag: Option<Tag>,
    pub count: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SentenceRecord<'a> {
    /// First, so that a build can decode these alone.
    pub tokens: Vec<TypeId>,
    pub line: u64,
    pub text: &'a str,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CorpusFile {
    pub sentences: Range<u32>,
    pub name: String,
    /// Of its sentences, by which a file that is ingested again is known.
    pub digest: u128,
}

pub(crate) struct Segment {
    sentences: Table,
    types: Table,
    files: Table,
    tokens: Table,
}

impl Segment {
    pub fn open(part: &Part) -> Result<Self> {
        Ok(Self {
            sentences: part.table("sentences")?,
            types: part.table("types")?,
            files: part.table("files")?,
            tokens: part.table("tokens")?,
        })
    }

    pub fn sentence_count(&self) -> u32 {
        self.sentences.len()
    }

    pub fn token_count(&self) -> Result<u64> {
        self.tokens.get(0)
    }

    pub fn type_count(&self) -> u32 {
        self.types.len()
    }

    pub fn sentence(&self, id: u32) -> Result<SentenceRecord<'_>> {
        self.sentences.get(id)
    }

    pub fn tokens(&self, sentence: u32) -> Result<Vec<TypeId>> {
        self.sentences.get(sentence)
    }

    pub fn token_type(&self, id: TypeId) -> Result<TokenType<'_>> {
        self.types.get(id)
    }

    pub fn types(&self) -> Result<Vec<TokenType<'_>>> {
        self.types.load()
    }

    pub fn files(&self) -> Result<Vec<CorpusFile>> {
        self.files.iter().collect()
    }

    /// The name of the file that a sentence came from.
    pub fn file_of(&self, sentence: u32) -> Result<&str> {
        let file = self.files.partition_point(|sentences: Range<u32>| sentences.end <= sentence)?;
        Ok(self.files.get::<(Range<u32>, &str)>(file)?.1)
    }

    /// Writes the segment again with only these of its files.
    pub fn retain(&self, writer: &Writer, source: SourceId, files: &[CorpusFile]) -> Result<Segment> {
        let types = self.types()?;
        let token = |&id: &TypeId| {
            let known = types.get(id as usize).ok_or_else(|| Error::damaged("a sentence has an unknown token"))?;
            Ok(Token { form: known.form.into(), lemma: known.lemma.into(), tag: known.tag })
        };
        let mut segment = SegmentWriter::create(writer, source)?;
        for file in files {
            for id in file.sentences.clone() {
                let SentenceRecord { tokens, line, text } = self.sentence(id)?;
                let tokens = tokens.iter().map(token).collect::<Result<_>>()?;
                segment.push(&file.name, &Sentence { text: text.into(), line, tokens })?;
            }
        }
        segment.finish()
    }
}

/// Text to gather before it is tokenised on all threads.
const BATCH_BYTES: usize = 1 << 20;
/// Stands for a token whose type had no number when its batch was tokenised.
const NEW: TypeId = TypeId::MAX;

pub(crate) struct SegmentWriter<'a> {
    part: PartWriter<'a>,
    types: Types,
    files: Vec<CorpusFile>,
    digest: Box<Xxh3>,
    batch: Vec<Sentence>,
    batch_bytes: usize,
    written: u32,
}

#[derive(Default)]
struct Types {
    untagged: FxHashMap<Text, TypeId>,
    tagged: FxHashMap<Token, TypeId>,
    counted: Vec<(Token, u64)>,
}

/// At most [`LONGEST_SENTENCE`] tokens of a sentence.
struct Piece<'a> {
    text: std::borrow::Cow<'a, str>,
    line: u64,
    tokens: Vec<TypeId>,
    /// The tokens marked [`NEW`], in order.
    new: Vec<Token>,
}

impl<'a> SegmentWriter<'a> {
    pub fn create(writer: &'a Writer, source: SourceId) -> Result<Self> {
        let mut part = writer.create(&source_part(source), Copies::SnapshotOnly)?;
        part.start("sentences", 32)?;
        let (types, digest) = Default::default();
        Ok(Self { part, types, files: Vec::new(), digest, batch: Vec::new(), batch_bytes: 0, written: 0 })
    }

    pub fn push(&mut self, file: &str, sentence: &Sentence) -> Result<()> {
        if self.files.last().is_none_or(|current| current.name != file) {
            self.write_batch()?;
            self.digest.reset();
            self.files.push(CorpusFile { sentences: self.written..self.written, name: file.into(), digest: 0 });
        }
        self.batch.push(sentence.clone());
        self.batch_bytes += sentence.text.len();
        if self.batch_bytes >= BATCH_BYTES { self.write_batch() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Segment> {
        self.write_batch()?;
        let types = self.types.counted.iter();
        let types = types.map(|(token, count)| TokenType {
            form: &token.form,
            lemma: &token.lemma,
            tag: token.tag,
            count: *count,
        });
        self.part.table("types", 256, types)?;
        self.part.table("files", 64, &self.files)?;
        self.part.table("tokens", 1, [self.types.counted.iter().map(|(_, count)| count).sum::<u64>()])?;
        Segment::open(&self.part.finish()?)
    }

    fn write_batch(&mut self) -> Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let pieces: Vec<Piece<'_>> = batch.par_iter().flat_map_iter(|sentence| self.types.pieces(sentence)).collect();
        for Piece { text, line, mut tokens, new } in pieces {
            let mut new = new.into_iter();
            for id in &mut tokens {
                if let Some(token) = (*id == NEW).then(|| new.next()).flatten() {
                    *id = self.types.number(token);
                }
                let (token, count) = &mut self.types.counted[*id as usize];
                *count += 1;
                if let Some(tag) = token.tag {
                    self.digest.update(token.lemma.as_bytes());
                    self.digest.update(&[tag as u8]);
                }
            }
            self.digest.update(text.as_bytes());
            self.digest.update(b"\n");
            self.part.push(&SentenceRecord { tokens, line, text: &text })?;
            self.written += 1;
        }
        if let Some(file) = self.files.last_mut() {
            (file.sentences.end, file.digest) = (self.written, self.digest.digest128());
        }
        self.batch_bytes = 0;
        Ok(())
    }
}

impl Types {
    fn pieces<'a>(&self, sentence: &'a Sentence) -> smallvec::SmallVec<[Piece<'a>; 1]> {
        let piece = |text| Piece { text, line: sentence.line, tokens: Vec::with_capacity(32), new: Vec::new() };
        let mut pieces = smallvec::SmallVec::new();
        for tagged in sentence.tokens.chunks(LONGEST_SENTENCE) {
            let mut piece = piece(match tagged.len() == sentence.tokens.len() {
                true => sentence.text.as_str().into(),
                false => itertools::join(tagged.iter().map(|token| &token.form), " ").into(),
            });
            tagged.iter().for_each(|token| piece.push(self.tagged.get(token), || token.clone()));
            pieces.push(piece);
        }
        if sentence.tokens.is_empty() {
            let text = sentence.text.trim();
            let (mut current, mut start, mut offset) = (piece("".into()), 0, 0);
            let mut add = |at: usize, form: &str, known: Option<&TypeId>| {
                if current.tokens.len() == LONGEST_SENTENCE {
                    current.text = text[std::mem::replace(&mut start, at)..at].trim_end().into();
                    pieces.push(std::mem::replace(&mut current, piece("".into())));
                }
                current.push(known, || Token { form: form.into(), lemma: Text::default(), tag: None });
            };
            // Most of what stands between two spaces is one token that has been seen before, and
            // looking it up is far quicker than finding word boundaries.
            for chunk in text.split(' ') {
                match self.untagged.get(chunk) {
                    Some(known) => add(offset, chunk, Some(known)),
                    None => tokens(chunk).for_each(|(at, form)| add(offset + at, form, self.untagged.get(form))),
                }
                offset += chunk.len() + 1;
            }
            current.text = text[start..].into();
            pieces.extend((!current.tokens.is_empty()).then_some(current));
        }
        pieces
    }

    fn number(&mut self, token: Token) -> TypeId {
        let next = self.counted.len() as TypeId;
        let id = match token.tag.is_none() && token.lemma.is_empty() {
            true => *self.untagged.entry(token.form.clone()).or_insert(next),
            false => *self.tagged.entry(token.clone()).or_insert(next),
        };
        if id == next {
            self.counted.push((token, 0));
        }
        id
    }
}

impl Piece<'_> {
    fn push(&mut self, known: Option<&TypeId>, token: impl FnOnce() -> Token) {
        self.tokens.push(known.copied().unwrap_or(NEW));
        self.new.extend(known.is_none().then(token));
    }
}
