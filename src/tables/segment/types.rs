//! Numbering the distinct tokens of a corpus, and turning its sentences into those numbers.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::TypeId;
use crate::model::{Sentence, Text, Token};
use crate::text::{LONGEST_SENTENCE, runs, tokens};

/// Stands for a token whose type had no number when its sentence was tokenised.
const NEW: TypeId = TypeId::MAX;

/// 96 bits of a form's hash, which no two forms share by chance. Unlike the form itself, it
/// compares without a branch, and makes an entry of 16 bytes.
type Print = [u32; 3];

fn print(form: &str) -> Print {
    let hash = xxh3_128(form.as_bytes());
    [0, 32, 64].map(|shift| (hash >> shift) as u32)
}

#[derive(Default)]
pub(super) struct Types {
    /// The tokens of untagged text, and those that a file gives one by one, tagged or not.
    untagged: FxHashMap<Print, TypeId>,
    tagged: FxHashMap<Token, TypeId>,
    /// These two are indexed by [`TypeId`].
    pub all: Vec<Token>,
    pub counts: Vec<u64>,
}

/// Some sentences, cut into pieces of at most [`LONGEST_SENTENCE`] tokens.
#[derive(Default)]
pub(super) struct Tokenised<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub tokens: Vec<TypeId>,
    /// The tokens marked [`NEW`], each with its place and whether the file gave it as a token.
    new: Vec<(usize, bool, Token)>,
}

pub(super) struct Piece<'a> {
    pub text: Cow<'a, str>,
    pub line: u64,
    /// Its part of [`Tokenised::tokens`].
    pub tokens: Range<usize>,
}

impl Types {
    pub fn has_tags(&self) -> bool {
        !self.tagged.is_empty()
    }

    /// Any thread may do this, and [`number`](Self::number) finishes it.
    pub fn tokenise<'a>(&self, sentences: &'a [Sentence]) -> Tokenised<'a> {
        // Most runs of text are one token that has been seen before, and looking it up is far
        // quicker than finding word boundaries. In a loop of their own, the lookups overlap.
        let (mut found, mut ends) = (Vec::new(), Vec::with_capacity(sentences.len()));
        for sentence in sentences {
            if sentence.tokens.is_empty() {
                runs(sentence.text.trim(), |at, run| found.push((at, run, print(run))));
            }
            ends.push(found.len());
        }
        let known: Vec<Option<TypeId>> = found.iter().map(|(.., print)| self.untagged.get(print).copied()).collect();

        let (mut out, mut start) = (Tokenised::default(), 0);
        out.tokens.reserve(found.len());
        for (sentence, end) in sentences.iter().zip(ends) {
            let own = std::mem::replace(&mut start, end)..end;
            if sentence.tokens.is_empty() {
                let runs = found[own.clone()].iter().zip(&known[own]).map(|(&(at, run, _), &id)| (at, run, id));
                self.add_untagged(sentence, runs, &mut out);
            } else {
                self.add_tagged(sentence, &mut out);
            }
        }
        out
    }

    fn add_tagged<'a>(&self, sentence: &'a Sentence, out: &mut Tokenised<'a>) {
        for tagged in sentence.tokens.chunks(LONGEST_SENTENCE) {
            tagged.iter().for_each(|token| out.push(self.tagged.get(token).copied(), true, || token.clone()));
            let text = match tagged.len() == sentence.tokens.len() {
                true => sentence.text.as_str().into(),
                false => itertools::join(tagged.iter().map(|token| &token.form), " ").into(),
            };
            out.end_piece(text, sentence.line);
        }
    }

    fn add_untagged<'a>(
        &self,
        sentence: &'a Sentence,
        runs: impl Iterator<Item = (usize, &'a str, Option<TypeId>)>,
        out: &mut Tokenised<'a>,
    ) {
        let (text, mut start, mut len) = (sentence.text.trim(), 0, 0);
        let mut add = |at: usize, form: &str, known: Option<TypeId>| {
            if len == LONGEST_SENTENCE {
                out.end_piece(text[start..at].trim_end().into(), sentence.line);
                (start, len) = (at, 0);
            }
            out.push(known, false, || Token { form: form.into(), lemma: Text::default(), tag: None });
            len += 1;
        };
        for (offset, run, known) in runs {
            match known {
                Some(_) => add(offset, run, known),
                None => {
                    tokens(run).for_each(|(at, form)| add(offset + at, form, self.untagged.get(&print(form)).copied()))
                }
            }
        }
        if len > 0 {
            out.end_piece(text[start..].into(), sentence.line);
        }
    }

    /// Numbers the new tokens in order, and counts all.
    pub fn number(&mut self, text: &mut Tokenised<'_>) {
        for (at, is_given, token) in text.new.drain(..) {
            let next = self.all.len() as TypeId;
            text.tokens[at] = match is_given {
                false => *self.untagged.entry(print(&token.form)).or_insert(next),
                true => *self.tagged.entry(token.clone()).or_insert(next),
            };
            self.all.extend((text.tokens[at] == next).then_some(token));
        }
        self.counts.resize(self.all.len(), 0);
        text.tokens.iter().for_each(|&id| self.counts[id as usize] += 1);
    }
}

impl<'a> Tokenised<'a> {
    #[inline]
    fn push(&mut self, known: Option<TypeId>, is_given: bool, token: impl FnOnce() -> Token) {
        if known.is_none() {
            self.new.push((self.tokens.len(), is_given, token()));
        }
        self.tokens.push(known.unwrap_or(NEW));
    }

    fn end_piece(&mut self, text: Cow<'a, str>, line: u64) {
        let start = self.pieces.last().map_or(0, |last| last.tokens.end);
        self.pieces.push(Piece { text, line, tokens: start..self.tokens.len() });
    }
}
