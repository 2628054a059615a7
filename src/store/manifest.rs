//! The list of a commit's parts.
//!
//! Layout: magic (8 bytes), format version (u32), payload length (u32), payload, and a CRC-32 of
//! all that precedes it. Integers are little-endian. Every format version keeps this frame.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::codec;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Text;

pub(super) const MAGIC: &[u8; 8] = b"vazhe\0db";
pub(super) const FORMAT_VERSION: u32 = 1;
const HEADER: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// Counts commits.
    pub generation: u64,
    /// File numbers are never reused, so a reader cannot mistake a new part for an old one.
    pub next_file: u64,
    /// The layer above's description of the parts.
    pub catalog: Vec<u8>,
    pub parts: BTreeMap<Text, PartInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PartInfo {
    pub file: u64,
    pub tables: Vec<TableInfo>,
    pub snapshot: Fingerprint,
    /// The files of its sled database; none for a part that is stored once.
    pub record: Vec<(Text, Fingerprint)>,
}

impl PartInfo {
    pub fn blocks(&self) -> u64 {
        self.tables.iter().map(|table| u64::from(table.blocks())).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TableInfo {
    pub name: Text,
    pub records: u32,
    /// Each block holds `1 << shift` records, but for the last.
    pub shift: u8,
}

impl TableInfo {
    pub fn blocks(&self) -> u32 {
        self.records.div_ceil(1 << self.shift.min(31))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub len: u64,
    pub xxh3: u64,
}

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self { len: bytes.len() as u64, xxh3: xxh3_64(bytes) }
    }

    /// Reads the file instead of mapping it, so that a bad sector is an error and not a signal.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let (mut file, mut digest, mut len) = (BufReader::with_capacity(1 << 18, File::open(path)?), Xxh3::new(), 0);
        while let bytes @ [_, ..] = file.fill_buf()? {
            let count = bytes.len();
            digest.update(bytes);
            file.consume(count);
            len += count as u64;
        }
        Ok(Self { len, xxh3: digest.digest() })
    }
}

impl Manifest {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let payload = codec::encode(self)?;
        let mut bytes =
            [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &(payload.len() as u32).to_le_bytes(), &payload].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads the manifest that `bytes` start with, and says how long it is.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, usize)> {
        let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let end = number(12).and_then(|len| HEADER.checked_add(len as usize));
        let end = end
            .filter(|&end| number(end).is_some_and(|sum| sum == crc32fast::hash(&bytes[..end]) || cfg!(fuzzing)))
            .filter(|_| bytes.starts_with(MAGIC))
            .ok_or_else(|| Error::damaged("the manifest fails its checksum"))?;
        match number(8).unwrap_or_default() {
            FORMAT_VERSION => Ok((codec::decode(&bytes[HEADER..end])?, end + 4)),
            version => Err(Error::new(
                ErrorKind::NotADatabase,
                format!("the database has format version {version}, and this vazhe reads version {FORMAT_VERSION}"),
            )
            .help("upgrade vazhe")),
        }
    }
}
