//! Writing a corpus: one thread reads ahead while all tokenise, and new types are numbered in order.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{CorpusFile, Segment, SentenceRecord, TokenType, TypeId};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Sentence, Text, Token};
use crate::store::{Copies, PartWriter, Writer};
use crate::tables::catalog::{SourceId, source_part};
use crate::text::{LONGEST_SENTENCE, tokens};

/// Text to gather before it is tokenised.
const BATCH_BYTES: usize = 1 << 19;
/// Stands for a token whose type had no number when its batch was tokenised.
const NEW: TypeId = TypeId::MAX;

/// Consecutive sentences of one file.
#[derive(Default)]
struct Batch {
    file: String,
    sentences: Vec<Sentence>,
    bytes: usize,
}

/// Takes the name of a file and its next sentence.
type Add<'a> = dyn FnMut(&str, &Sentence) -> Result<()> + 'a;

/// Writes the sentences that `read` adds as the part of a source.
pub(crate) fn write(
    writer: &Writer,
    source: SourceId,
    read: impl FnOnce(&mut Add<'_>) -> Result<()> + Send,
) -> Result<Segment> {
    let part = writer.create(&source_part(source), Copies::SnapshotOnly)?;
    let mut segment =
        SegmentWriter { part, types: Types::default(), files: Vec::new(), digest: Box::default(), written: 0 };
    segment.part.start("sentences", 32)?;
    let (sender, batches) = std::sync::mpsc::sync_channel(2);
    std::thread::scope(|scope| {
        let reading = scope.spawn(move || {
            // This fails only after the writing has, whose error is the one reported.
            let send = |batch| sender.send(batch).map_err(|_| Error::new(ErrorKind::Cancelled, "cancelled"));
            let mut batch = Batch::default();
            read(&mut |file, sentence| {
                if batch.file != file || batch.bytes >= BATCH_BYTES {
                    send(std::mem::replace(&mut batch, Batch { file: file.into(), ..Batch::default() }))?;
                }
                batch.sentences.push(sentence.clone());
                batch.bytes += sentence.text.len();
                Ok(())
            })?;
            send(batch)
        });
        let written =
            batches.into_iter().filter(|batch| !batch.sentences.is_empty()).try_for_each(|batch| segment.write(&batch));
        written.and(reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    segment.finish()
}

struct SegmentWriter<'a> {
    part: PartWriter<'a>,
    types: Types,
    files: Vec<CorpusFile>,
    /// Of the last file so far.
    digest: Box<Xxh3>,
    written: u32,
}

#[derive(Default)]
struct Types {
    untagged: FxHashMap<Text, TypeId>,
    tagged: FxHashMap<Token, TypeId>,
    /// These two are indexed by [`TypeId`].
    all: Vec<Token>,
    counts: Vec<u64>,
}

/// At most [`LONGEST_SENTENCE`] tokens of a sentence.
struct Piece<'a> {
    text: std::borrow::Cow<'a, str>,
    line: u64,
    tokens: Vec<TypeId>,
    /// The tokens marked [`NEW`], in order.
    new: Vec<Token>,
}

impl SegmentWriter<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        if self.files.last().is_none_or(|current| current.name != batch.file) {
            self.digest.reset();
            self.files.push(CorpusFile { sentences: self.written..self.written, name: batch.file.clone(), digest: 0 });
        }
        let pieces: Vec<Piece<'_>> =
            batch.sentences.par_iter().flat_map_iter(|sentence| self.types.pieces(sentence)).collect();
        for Piece { text, line, mut tokens, new } in pieces {
            tokens.iter_mut().filter(|id| **id == NEW).zip(new).for_each(|(id, token)| *id = self.types.number(token));
            tokens.iter().for_each(|&id| self.types.counts[id as usize] += 1);
            self.digest.update(text.as_bytes());
            self.digest.update(b"\n");
            for token in tokens.iter().filter(|_| !self.types.tagged.is_empty()).map(|&id| &self.types.all[id as usize])
            {
                self.digest.update(token.lemma.as_bytes());
                self.digest.update(token.tag.map(|tag| tag as u8).as_slice());
            }
            self.part.push(&SentenceRecord { tokens, line, text: &text })?;
            self.written += 1;
        }
        if let Some(file) = self.files.last_mut() {
            (file.sentences.end, file.digest) = (self.written, self.digest.digest128());
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Segment> {
        let types = self.types.all.iter().zip(&self.types.counts);
        let types =
            types.map(|(token, &count)| TokenType { form: &token.form, lemma: &token.lemma, tag: token.tag, count });
        self.part.table("types", 256, types)?;
        self.part.table("files", 64, &self.files)?;
        self.part.table("tokens", 1, [self.types.counts.iter().sum::<u64>()])?;
        Segment::open(&self.part.finish()?)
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
        let next = self.all.len() as TypeId;
        let id = match token.tag.is_none() && token.lemma.is_empty() {
            true => *self.untagged.entry(token.form.clone()).or_insert(next),
            false => *self.tagged.entry(token.clone()).or_insert(next),
        };
        if id == next {
            self.all.push(token);
            self.counts.push(0);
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
