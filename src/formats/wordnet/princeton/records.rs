//! The lines of Princeton's `data.*` and `index.*` files, as wndb(5) describes them.

use std::str::SplitAsciiWhitespace;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tables;
use crate::error::{Error, Result};
use crate::model::{Pos, Relation, SynsetKey};
use crate::wordnet::lexicon::PartOfSpeech;

/// The format gives the longest list on a line, that of the pointers, three digits.
const MAX_LIST: usize = 999;

/// One synset, borrowing from its line.
pub(super) struct Record<'a> {
    pub key: SynsetKey,
    pub satellite: bool,
    pub lexfile: u8,
    pub words: Vec<Word<'a>>,
    pub pointers: Vec<Pointer>,
    /// Each frame's number, and the word that takes it: from 1, or 0 for all.
    pub frames: Vec<(u8, u8)>,
    pub gloss: &'a str,
    pub line: u32,
}

pub(super) struct Word<'a> {
    /// With underscores for spaces.
    pub lemma: &'a str,
    /// Where an adjective may stand: `a`, `p`, `ip`, or empty for anywhere.
    pub marker: &'a str,
    pub lex_id: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pointer {
    pub relation: Relation,
    pub target: SynsetKey,
    /// The words at either end, from 1; both 0 where the pointer joins whole synsets.
    pub words: (u8, u8),
}

impl Record<'_> {
    pub fn pos(&self) -> PartOfSpeech {
        if self.satellite { PartOfSpeech::SATELLITE } else { self.key.pos.into() }
    }
}

/// The lines after the licence, numbered from 1.
pub(super) fn content(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with("  ") && !line.trim().is_empty())
}

/// The version that the licence at the top of a data file names.
pub(super) fn version(text: &str) -> Option<&str> {
    let licence = text.lines().take_while(|line| line.starts_with("  "));
    let mut after_name = licence.filter_map(|line| line.split_once("WordNet ")?.1.split_whitespace().next());
    after_name.find(|word| word.split('.').all(|number| number.parse::<u16>().is_ok()))
}

/// Reads one line of the data file of `pos`.
pub(super) fn record(line: u32, text: &str, pos: Pos) -> Result<Record<'_>> {
    let (head, gloss) = text.split_once(" |").unwrap_or((text, ""));
    let mut fields = Fields { rest: head.split_ascii_whitespace(), line };
    let key = SynsetKey { pos, offset: fields.offset()? };
    let lexfile = fields.number("the number of a lexicographer file", 10)?;
    let satellite =
        fields.read("this file's part of speech", |field| (letter(field)? == pos).then_some(field == "s"))?;
    let words = fields.list("the number of words", 16, |fields| {
        let word = fields.read("a word", Some)?;
        let marked = word.strip_suffix(')').and_then(|word| word.rsplit_once('('));
        let (lemma, marker) = marked.filter(|(_, marker)| matches!(*marker, "a" | "p" | "ip")).unwrap_or((word, ""));
        Ok(Word { lemma, marker, lex_id: fields.number("a word's lex_id", 16)? })
    })?;
    let pointers = fields.list("the number of pointers", 10, |fields| {
        let relation = fields.read("a pointer symbol", tables::relation)?;
        let target = SynsetKey { offset: fields.offset()?, pos: fields.read("a part of speech", letter)? };
        let [from, to] = fields.number::<u16>("a pointer's source and target words", 16)?.to_be_bytes();
        Ok(Pointer { relation, target, words: (from, to) })
    })?;
    let mut frames = Vec::new();
    if fields.rest.clone().next().is_some() && pos == Pos::Verb {
        frames = fields.list("the number of frames", 10, |fields| {
            fields.read("+", |field| (field == "+").then_some(()))?;
            Ok((fields.number("a frame number", 10)?, fields.number("a word number", 16)?))
        })?;
    }
    match fields.rest.next() {
        Some(extra) => Err(fields.expected("| and the gloss", Some(extra))),
        None => Ok(Record { key, satellite, lexfile, words, pointers, frames, gloss, line }),
    }
}

/// Each lower-case lemma's synset offsets, commonest sense first.
pub(super) type Index<'a> = FxHashMap<&'a str, SmallVec<[u32; 4]>>;

pub(super) fn index(text: &str) -> Result<Index<'_>> {
    let mut index = Index::with_capacity_and_hasher(text.len() / 40, Default::default());
    for (line, text) in content(text) {
        let mut fields = Fields { rest: text.split_ascii_whitespace(), line };
        let lemma = fields.read("a lemma", Some)?;
        fields.read("a part of speech", letter)?;
        let senses: u16 = fields.number("the number of synsets", 10)?;
        let symbols: u16 = fields.number("the number of pointer symbols", 10)?;
        // Two more counts follow the symbols.
        fields.rest.nth(usize::from(symbols) + 1);
        index.insert(lemma, (0..senses).map(|_| fields.offset()).collect::<Result<_>>()?);
    }
    Ok(index)
}

/// Tag counts by sense key, from `cntlist.rev` or `index.sense`: both put the key first and the count last.
pub(super) fn counts(text: &str) -> Result<FxHashMap<&str, u32>> {
    let mut counts = FxHashMap::default();
    for (line, text) in content(text) {
        let mut fields = Fields { rest: text.split_ascii_whitespace(), line };
        let key = fields.read("a sense key", Some)?;
        let last = fields.rest.next_back();
        match last.and_then(|count| count.parse().ok()).ok_or_else(|| fields.expected("a count", last))? {
            0 => {}
            count => _ = counts.insert(key, count),
        }
    }
    Ok(counts)
}

fn letter(field: &str) -> Option<Pos> {
    Pos::from_letter(field.parse().ok()?)
}

struct Fields<'a> {
    rest: SplitAsciiWhitespace<'a>,
    line: u32,
}

impl<'a> Fields<'a> {
    fn read<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let field = self.rest.next();
        field.and_then(parse).ok_or_else(|| self.expected(what, field))
    }

    fn number<T: TryFrom<u32>>(&mut self, what: &str, radix: u32) -> Result<T> {
        self.read(what, |field| u32::from_str_radix(field, radix).ok()?.try_into().ok())
    }

    fn offset(&mut self) -> Result<u32> {
        self.read("an offset of eight digits", |field| field.parse().ok().filter(|_| field.len() == 8))
    }

    /// A count, then that many items.
    fn list<T>(&mut self, what: &str, radix: u32, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let digits = |field: &str| usize::from_str_radix(field, radix).ok().filter(|&count| count <= MAX_LIST);
        let count = self.read(what, digits)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    #[cold]
    fn expected(&self, what: &str, found: Option<&str>) -> Error {
        let found = found.map_or("the end of the line".into(), |field| format!("\"{field:.40}\""));
        Error::input(format!("expected {what}, found {found}"))
            .at_line(self.line.into())
            .help("the file is damaged or not in Princeton's format; get it again")
    }
}
