//! An ingested corpus: its sentences, each with its tokens as numbers of distinct token types.
//! How the types are lemmatised is decided at each build, and stored with the vocabulary.

mod types;
mod write;

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub(crate) use write::{Add, write};

use super::catalog::SourceId;
use crate::error::{Error, Result};
use crate::model::{Sentence, Tag, Token};
use crate::store::{Part, Table, Writer};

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
pub(crate) struct SentenceRecord<'a, T = Vec<TypeId>> {
    /// First, so that a build can decode these alone.
    pub tokens: T,
    pub line: u64,
    pub text: &'a str,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CorpusFile {
    pub sentences: Range<u32>,
    pub name: String,
    /// Of its sentences, by which a file that is ingested again is known.
    pub digest: u128,
    /// A hash of where it lay, by which its revision is known.
    pub place: Option<u64>,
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
        let places: FxHashMap<&str, _> = files.iter().map(|file| (file.name.as_str(), file.place)).collect();
        write(writer, source, &|name| *places.get(name)?, |add| {
            for file in files {
                for id in file.sentences.clone() {
                    let SentenceRecord { tokens, line, text } = self.sentence(id)?;
                    let tokens = tokens.iter().map(token).collect::<Result<_>>()?;
                    add(&file.name, &Sentence { text: text.into(), line, tokens })?;
                }
            }
            Ok(())
        })
    }
}
