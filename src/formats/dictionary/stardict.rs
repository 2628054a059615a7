//! StarDict dictionaries: an `.ifo` of settings, an `.idx` of byte ranges into a `.dict`, and a `.syn` of other forms.

use rustc_hash::FxHashMap;

use super::article::{Article, Volume};
use super::direction::Declared;
use super::{edited, load_companion, markup};
use crate::error::{Error, Result};
use crate::formats::input::{Input, InputFile};
use crate::model::Text;
use crate::report::Report;

/// How many times over the entries may cover the `.dict` file, since several headwords may share an article.
const MAX_COVERAGE: usize = 50;

pub(super) fn read(input: &Input, ifo: &InputFile, report: &mut Report) -> Result<Volume> {
    let mut settings = FxHashMap::default();
    ifo.lines(|_, line| {
        settings.extend(line.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())));
        Ok(())
    })?;
    let setting = |key| settings.get(key).map_or("", String::as_str);
    let offset_bytes = if setting("idxoffsetbits") == "64" { 8 } else { 4 };
    let (idx, index) = load_companion(input, ifo, "idx")?;
    let (dict, bytes) = load_companion(input, ifo, "dict")?;

    let mut forms = FxHashMap::<usize, Vec<Text>>::default();
    if input.companion(ifo, "syn").is_some() {
        let (syn, bytes) = load_companion(input, ifo, "syn")?;
        for (form, entry) in records(&bytes, 4).ok_or_else(|| damaged(&syn))? {
            forms.entry(big_endian(entry)).or_default().push(syn.decode(form)?.into());
        }
    }
    let places = records(&index, offset_bytes + 4).ok_or_else(|| damaged(&idx))?;
    if setting("wordcount").parse().is_ok_and(|count: usize| count != places.len()) {
        report.flaw("a word count that is not the number of entries", ifo.name(), 0);
    }
    let range = |place: &[u8]| {
        let start = big_endian(&place[..offset_bytes]);
        start..start.saturating_add(big_endian(&place[offset_bytes..]))
    };
    // Nothing marks the end of an article, so a file that has grown shows only by what is left over.
    if places.iter().map(|(_, place)| range(place).end).max().is_some_and(|end| end < bytes.trim_ascii_end().len()) {
        return Err(edited(&dict));
    }
    let (mut articles, mut covered) = (Vec::new(), 0);
    for (number, (head, place)) in places.into_iter().enumerate() {
        let data = bytes.get(range(place)).ok_or_else(|| damaged(&dict))?;
        covered += data.len();
        if covered / MAX_COVERAGE > bytes.len() {
            return Err(damaged(&idx));
        }
        let mut body = String::new();
        for text in texts(data, setting("sametypesequence").as_bytes()).ok_or_else(|| damaged(&dict))? {
            body.extend([&*dict.decode(text)?, "\n"]);
        }
        let (head, forms) = (idx.decode(head)?.into(), forms.remove(&number).unwrap_or_default());
        markup::read(&body, Article { head, forms, ..Article::default() }, &mut articles);
    }
    Ok(Volume { articles, flat: false, declared: Declared::by_title(setting("bookname")) })
}

fn damaged(file: &InputFile) -> Error {
    Error::input("this is not a whole StarDict file, or does not belong with the others")
        .in_file(file.name())
        .help("fetch or copy the dictionary again")
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number: usize, &byte| number.saturating_mul(256).saturating_add(byte.into()))
}

fn until_nul(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    memchr::memchr(0, bytes).map(|end| (&bytes[..end], &bytes[end + 1..]))
}

/// Each word of an index, with the `width` bytes after it.
fn records(mut bytes: &[u8], width: usize) -> Option<Vec<(&[u8], &[u8])>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let (word, rest) = until_nul(bytes)?;
        let value;
        (value, bytes) = rest.split_at_checked(width)?;
        records.push((word, value));
    }
    Some(records)
}

/// The fields of an article that hold its meaning. Each field names its type, unless `types` does for all.
fn texts<'a>(mut data: &'a [u8], types: &[u8]) -> Option<Vec<&'a [u8]>> {
    let (mut texts, mut count) = (Vec::new(), 0);
    while !data.is_empty() {
        let kind;
        (kind, data) = match types {
            [] => (data[0], &data[1..]),
            _ => (*types.get(count)?, data),
        };
        count += 1;
        let field;
        (field, data) = match kind {
            _ if count == types.len() => (data, &[][..]),
            b'a'..=b'z' => until_nul(data)?,
            _ => data.split_at_checked(4).and_then(|(size, rest)| rest.split_at_checked(big_endian(size)))?,
        };
        texts.extend(matches!(kind, b'm' | b'l' | b'g' | b'h' | b'x').then_some(field));
    }
    Some(texts)
}
