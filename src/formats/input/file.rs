//! One file of an input, wherever it is kept and however it is compressed.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use tempfile::TempDir;

use super::read_ahead::ReadAhead;
use super::{Lines, undecodable};
use crate::error::{Error, Result};
use crate::monitor::Monitor;

pub(super) const BUFFER_BYTES: usize = 1 << 16;

/// A file may unpack to this many times its size, or to `UNPACKED_ALLOWANCE` if that is more.
const MAX_COMPRESSION_RATIO: u64 = 100;
const UNPACKED_ALLOWANCE: u64 = 512 << 20;
const MAX_XZ_MEMORY_KIB: u32 = 256 << 10;
/// Smaller compressed files are not worth a thread.
const READ_AHEAD_BYTES: u64 = 1 << 19;
const PROGRESS_STEP_BYTES: u64 = 1 << 18;

#[derive(Clone, Debug)]
pub(super) enum Data {
    Disk {
        path: PathBuf,
        /// Keeps the folder of an unpacked file from being removed.
        _scratch: Option<Arc<TempDir>>,
    },
    Memory(&'static [u8]),
}

#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    name: String,
    extension: String,
    data: Data,
    size: u64,
    /// The most bytes it may decompress to.
    limit: u64,
    encoding: Option<&'static Encoding>,
    monitor: Monitor,
}

/// The most that a file of `size` bytes may unpack to.
pub(super) fn unpacked_limit(size: u64) -> u64 {
    size.saturating_mul(MAX_COMPRESSION_RATIO).max(UNPACKED_ALLOWANCE)
}

pub(super) fn too_large() -> Error {
    Error::input(format!(
        "this unpacks to over {} MiB and over {MAX_COMPRESSION_RATIO} times its own size",
        UNPACKED_ALLOWANCE >> 20
    ))
    .help("if it is real data, unpack it yourself and give the result")
}

impl InputFile {
    pub(super) fn new(
        name: &str,
        data: Data,
        size: u64,
        encoding: Option<&'static Encoding>,
        monitor: &Monitor,
    ) -> Self {
        let (name, limit, monitor) = (name.to_owned(), unpacked_limit(size), monitor.clone());
        let mut file = Self { name, extension: String::new(), data, size, limit, encoding, monitor };
        file.extension = file.file_name().rsplit_once('.').map(|(_, end)| end.to_lowercase()).unwrap_or_default();
        file
    }

    pub(super) fn in_memory(
        name: &str,
        bytes: &'static [u8],
        encoding: Option<&'static Encoding>,
        monitor: &Monitor,
    ) -> Self {
        Self::new(name, Data::Memory(bytes), bytes.len() as u64, encoding, monitor)
    }

    /// Its path or address, for messages. A member of an archive is `archive.zip/member`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name without a compression suffix.
    fn plain_name(&self) -> &str {
        match self.name.rsplit_once('.') {
            Some((rest, end)) if ["gz", "dz", "xz", "zst"].iter().any(|known| end.eq_ignore_ascii_case(known)) => rest,
            _ => &self.name,
        }
    }

    /// The last part of the name, without a compression suffix.
    pub fn file_name(&self) -> &str {
        self.plain_name().rsplit(std::path::is_separator).next().unwrap_or_default()
    }

    /// The extension of [`file_name`](Self::file_name) in lower case; empty if there is none.
    pub fn extension(&self) -> &str {
        &self.extension
    }

    /// The whole name without its extensions, which the files of one resource share.
    pub fn stem(&self) -> &str {
        let name = self.plain_name();
        if self.extension.is_empty() { name } else { name.rsplit_once('.').map_or(name, |(stem, _)| stem) }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.data {
            Data::Disk { path, .. } => Some(path),
            Data::Memory(_) => None,
        }
    }

    /// Its size as stored, in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Whether it is a README, a licence or the like.
    pub fn is_documentation(&self) -> bool {
        const NAMES: [&str; 11] = [
            "readme",
            "license",
            "licence",
            "copying",
            "copyright",
            "contributing",
            "changelog",
            "citation",
            "authors",
            "notice",
            "install",
        ];
        let name = self.file_name().to_lowercase();
        let first_word = name.split(['.', '-', '_']).next().unwrap_or_default();
        matches!(self.extension(), "copyright" | "license" | "bib")
            || (NAMES.contains(&first_word) && !matches!(self.extension(), "conllu" | "csv" | "tsv" | "jsonl"))
    }

    /// The decompressed bytes. Pass what fails in reading them to [`error`](Self::error).
    pub fn bytes(&self) -> Result<impl BufRead + Send + use<>> {
        Ok(BufReader::with_capacity(BUFFER_BYTES, self.decompressed()?))
    }

    /// The text converted to UTF-8, without a BOM. What claims to be UTF-8 already is passed on unchecked.
    pub fn text(&self) -> Result<impl BufRead + Send + use<>> {
        Ok(BufReader::with_capacity(BUFFER_BYTES, self.decoded()?))
    }

    /// Calls `each` with every line and its number from 1. Its errors are given this file and that line.
    pub fn lines(&self, mut each: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        let mut lines = self.line_reader()?;
        while let Some((number, line)) = lines.next()? {
            each(number, line).map_err(|error| self.locate(error, number))?;
        }
        Ok(())
    }

    pub fn line_reader(&self) -> Result<Lines<'_>> {
        Ok(Lines::new(self, Box::new(self.decoded()?), self.encoding.is_some()))
    }

    /// Up to `count` lines from the start that are not blank, to recognise a format by.
    pub fn head(&self, count: usize) -> Result<Vec<String>> {
        let (mut lines, mut head, mut bytes) = (self.line_reader()?, Vec::new(), 0);
        while head.len() < count
            && bytes < 1 << 20
            && let Some((_, line)) = lines.next()?
        {
            if !line.trim().is_empty() {
                bytes += line.len();
                head.push(line.to_owned());
            }
        }
        Ok(head)
    }

    /// A piece of [`bytes`](Self::bytes) as text, for formats that point into a file by byte offsets.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
        let text = self.encoding.unwrap_or(UTF_8).decode_without_bom_handling_and_without_replacement(bytes);
        text.ok_or_else(|| undecodable().in_file(&self.name))
    }

    /// The file on disk that differs from this one only in its extension, compressed or not.
    pub(super) fn sibling(&self, extension: &str) -> Option<Self> {
        self.path().filter(|path| *path == Path::new(&self.name))?;
        ["", ".dz", ".gz"].into_iter().find_map(|compression| {
            let name = format!("{}.{extension}{compression}", self.stem());
            let size = Path::new(&name).metadata().ok().filter(Metadata::is_file)?.len();
            let data = Data::Disk { path: name.clone().into(), _scratch: None };
            Some(Self::new(&name, data, size, self.encoding, &self.monitor))
        })
    }

    /// Puts a fault in the data at a line of this file. Other failures, such as a cancellation, have no line.
    pub fn locate(&self, error: Error, line: u64) -> Error {
        match error.kind() {
            crate::ErrorKind::Input => error.in_file(&self.name).at_line(line),
            _ => error,
        }
    }

    /// Explains a failure to read [`bytes`](Self::bytes) or [`text`](Self::text).
    pub fn error(&self, cause: &io::Error) -> Error {
        if let Some(error) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            return error.clone();
        }
        match cause.raw_os_error() {
            Some(code) => Error::io(&self.name, io::Error::from_raw_os_error(code)),
            None => Error::input(format!("the file is damaged or cut short: {cause}"))
                .in_file(&self.name)
                .help("fetch or copy it again"),
        }
    }

    fn decoded(&self) -> Result<impl Read + Send + use<>> {
        Ok(DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .utf8_passthru(self.encoding.is_none())
            .bom_override(true)
            .strip_bom(true)
            .build(self.decompressed()?))
    }

    fn decompressed(&self) -> Result<Box<dyn Read + Send>> {
        let stored: Box<dyn Read + Send> = match &self.data {
            Data::Disk { path, .. } => Box::new(File::open(path).map_err(|cause| self.error(&cause))?),
            Data::Memory(bytes) => Box::new(*bytes),
        };
        let stage = format!("reading {}", self.file_name());
        let mut stored =
            BufReader::with_capacity(BUFFER_BYTES, Watched::new(stored, stage, Some(self.size), &self.monitor));
        let unpacked: Box<dyn Read + Send> = match stored.fill_buf().map_err(|cause| self.error(&cause))? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(stored)),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Box::new(XzReader::new_mem_limit(stored, true, MAX_XZ_MEMORY_KIB)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                Box::new(zstd::Decoder::with_buffer(stored).map_err(|cause| self.error(&cause))?)
            }
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..]
            | [b'7', b'z', 0xbc, ..]
            | [b'R', b'a', b'r', b'!', 0x1a, ..] => {
                return Err(Error::input("bzip2, 7z and RAR files cannot be read")
                    .in_file(&self.name)
                    .help("unpack it first; gz, xz, zst, zip and tar are read as they are"));
            }
            _ => return Ok(Box::new(stored)),
        };
        let unpacked = Limited { inner: unpacked, left: self.limit, file: self.clone() };
        if self.size < READ_AHEAD_BYTES {
            return Ok(Box::new(unpacked));
        }
        Ok(Box::new(ReadAhead::new(unpacked).map_err(|cause| self.error(&cause))?))
    }
}

/// Reports the bytes that pass through it, and fails once the statement is cancelled.
pub(super) struct Watched<R> {
    inner: R,
    stage: String,
    done: u64,
    told: u64,
    total: Option<u64>,
    monitor: Monitor,
}

impl<R> Watched<R> {
    pub fn new(inner: R, stage: String, total: Option<u64>, monitor: &Monitor) -> Self {
        Self { inner, stage, done: 0, told: 0, total, monitor: monitor.clone() }
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.monitor.check().map_err(io::Error::other)?;
        let count = self.inner.read(buffer)?;
        self.done += count as u64;
        if self.done - self.told >= PROGRESS_STEP_BYTES || (count == 0 && self.done > self.told) {
            self.told = self.done;
            self.monitor.progress(&self.stage, self.done, self.total).map_err(io::Error::other)?;
        }
        Ok(count)
    }
}

/// Fails once a compressed file has given more than its limit.
struct Limited<R> {
    inner: R,
    left: u64,
    file: InputFile,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.monitor.check().map_err(io::Error::other)?;
        let count = self.inner.read(buffer)?;
        self.left = self
            .left
            .checked_sub(count as u64)
            .ok_or_else(|| io::Error::other(too_large().in_file(&self.file.name)))?;
        Ok(count)
    }
}
