//! Text split into numbered lines.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr, memchr_iter, memchr2, memrchr};

use super::InputFile;
use super::file::BUFFER_BYTES;
use crate::error::{Error, Result};

/// The longest line, and the longest table row or XML text, that is read.
pub(crate) const MAX_LINE_BYTES: usize = 64 << 20;

/// Reads whole lines a block at a time, so that a line costs one search.
pub(crate) struct Lines<'a> {
    file: &'a InputFile,
    source: Box<dyn Read + Send>,
    /// Whether a decoder has put U+FFFD in place of the bytes it could not read.
    converted: bool,
    block: String,
    position: usize,
    /// The start of the line after the block.
    rest: Vec<u8>,
    number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(file: &'a InputFile, source: Box<dyn Read + Send>, converted: bool) -> Self {
        Self { file, source, converted, block: String::new(), position: 0, rest: Vec::new(), number: 0 }
    }

    /// The next line's number and its text, without the LF, CRLF or CR that ends it.
    pub fn next(&mut self) -> Result<Option<(u64, &str)>> {
        if self.position == self.block.len() && !self.refill()? {
            return Ok(None);
        }
        let text = &self.block[self.position..];
        let (line, after) = text.split_at(memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
        self.position += line.len()
            + match after.as_bytes() {
                [] => 0,
                // A CRLF file that was written in text mode once more.
                [b'\r', b'\r', b'\n', ..] => 3,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
        self.number += 1;
        // Files that were joined end to end keep their BOMs.
        Ok(Some((self.number, line.strip_prefix('\u{feff}').unwrap_or(line))))
    }

    /// Reads on to the end of a line. Returns false at the end of the file.
    fn refill(&mut self) -> Result<bool> {
        self.block.clear();
        self.position = 0;
        let end = loop {
            let start = self.rest.len();
            let count = (&mut self.source).take(BUFFER_BYTES as u64).read_to_end(&mut self.rest);
            if count.map_err(|cause| self.file.error(&cause))? < BUFFER_BYTES {
                break self.rest.len();
            }
            // A CR at the very end may be the start of a CRLF.
            let fresh = &self.rest[start..];
            if let Some(end) = memrchr(b'\n', fresh).or_else(|| memrchr(b'\r', &fresh[..fresh.len() - 2])) {
                break start + end + 1;
            }
            if self.rest.len() > MAX_LINE_BYTES {
                let error = Error::input(format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20));
                return Err(self.file.locate(error.help("break it into shorter lines"), self.number + 1));
            }
        };
        let (file, number, bytes) = (self.file, self.number, &self.rest[..end]);
        let fault = |error, before: &[u8]| {
            // Lines that end in CR alone are counted where there are no others.
            let ending = if before.contains(&b'\n') { b'\n' } else { b'\r' };
            file.locate(error, number + 1 + memchr_iter(ending, before).count() as u64)
        };
        if let Some(at) = memchr(0, bytes) {
            let error = Error::input("this is not text: it holds a NUL byte")
                .help("save it as UTF-8 text, or if it is UTF-16 without a BOM, add WITH encoding = \"utf-16le\"");
            return Err(fault(error, &bytes[..at]));
        }
        // Outside ASCII this check is several times quicker than the standard library's.
        let text = UTF_8.decode_without_bom_handling_and_without_replacement(bytes);
        self.block.push_str(&text.ok_or_else(|| fault(undecodable(), &bytes[..Encoding::utf8_valid_up_to(bytes)]))?);
        self.rest.drain(..end);
        if self.converted
            && let Some(at) = self.block.find(char::REPLACEMENT_CHARACTER)
        {
            let error = Error::input("these bytes are not in the encoding given").help("check WITH encoding");
            return Err(fault(error, &self.block.as_bytes()[..at]));
        }
        Ok(!self.block.is_empty())
    }
}

pub(crate) fn undecodable() -> Error {
    Error::input("the text is not UTF-8").help("name its encoding, for example WITH encoding = \"windows-1256\"")
}
