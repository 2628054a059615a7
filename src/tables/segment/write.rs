//! Writing a corpus: one thread reads ahead while all tokenise, and new types are numbered in order.

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::types::{Piece, Tokenised, Types};
use super::{CorpusFile, Segment, SentenceRecord, TokenType};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Sentence;
use crate::store::{Copies, PartWriter, Writer};
use crate::tables::catalog::{SourceId, source_part};

/// Text to gather before it is tokenised.
const BATCH_BYTES: usize = 1 << 21;
/// Sentences that are tokenised while those before them are stored.
const WAVE: usize = 4096;
/// Sentences that one thread tokenises at a time.
const SHARE: usize = 128;

/// Consecutive sentences of one file.
#[derive(Default)]
struct Batch {
    file: String,
    sentences: Vec<Sentence>,
    bytes: usize,
}

/// Takes the name of a file and its next sentence.
pub(crate) type Add<'a> = dyn FnMut(&str, &Sentence) -> Result<()> + 'a;

/// Writes the sentences that `read` adds as the part of a source. `place` gives that of a file by its name.
pub(crate) fn write(
    writer: &Writer,
    source: SourceId,
    place: &dyn Fn(&str) -> Option<u64>,
    read: impl FnOnce(&mut Add<'_>) -> Result<()> + Send,
) -> Result<Segment> {
    let part = writer.create(&source_part(source), Copies::SnapshotOnly)?;
    let mut segment = SegmentWriter { part, files: Vec::new(), digest: Box::default(), written: 0 };
    let mut types = Types::default();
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
        let written = batches
            .into_iter()
            .filter(|batch| !batch.sentences.is_empty())
            .try_for_each(|batch| segment.write(&batch, &mut types));
        written.and(reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    segment.files.iter_mut().for_each(|file| file.place = place(&file.name));
    segment.finish(&types)
}

struct SegmentWriter<'a> {
    part: PartWriter<'a>,
    files: Vec<CorpusFile>,
    /// Of the last file so far.
    digest: Box<Xxh3>,
    written: u32,
}

impl SegmentWriter<'_> {
    fn write(&mut self, batch: &Batch, types: &mut Types) -> Result<()> {
        if self.files.last().is_none_or(|current| current.name != batch.file) {
            self.digest.reset();
            let (sentences, name) = (self.written..self.written, batch.file.clone());
            self.files.push(CorpusFile { sentences, name, digest: 0, place: None });
        }
        let mut numbered = Vec::new();
        for wave in batch.sentences.chunks(WAVE) {
            let tokenise = || wave.par_chunks(SHARE).map(|share| types.tokenise(share)).collect();
            let (stored, tokenised) = rayon::join(|| self.store(numbered, types), tokenise);
            stored?;
            numbered = tokenised;
            numbered.iter_mut().for_each(|share| types.number(share));
        }
        self.store(numbered, types)?;
        if let Some(file) = self.files.last_mut() {
            (file.sentences.end, file.digest) = (self.written, self.digest.digest128());
        }
        Ok(())
    }

    fn store(&mut self, shares: Vec<Tokenised<'_>>, types: &Types) -> Result<()> {
        for share in shares {
            for Piece { text, line, tokens } in share.pieces {
                let tokens = &share.tokens[tokens];
                self.digest.update(text.as_bytes());
                self.digest.update(b"\n");
                for token in tokens.iter().take_while(|_| types.has_tags()).map(|&id| &types.all[id as usize]) {
                    self.digest.update(token.lemma.as_bytes());
                    self.digest.update(token.tag.map(|tag| tag as u8).as_slice());
                }
                self.part.push(&SentenceRecord { tokens, line, text: &text })?;
                self.written += 1;
            }
        }
        Ok(())
    }

    fn finish(mut self, Types { all, counts, .. }: &Types) -> Result<Segment> {
        let types = all.iter().zip(counts);
        let types =
            types.map(|(token, &count)| TokenType { form: &token.form, lemma: &token.lemma, tag: token.tag, count });
        self.part.table("types", 256, types)?;
        self.part.table("files", 64, &self.files)?;
        self.part.table("tokens", 1, [counts.iter().sum::<u64>()])?;
        Segment::open(&self.part.finish()?)
    }
}
