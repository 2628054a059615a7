//! Snapshot files: a part's blocks in a form that readers can map.
//!
//! Layout: magic (8 bytes), format version (u32), the blocks of each table in turn, and then one
//! directory entry for each block: offset (u64), length (u32), CRC-32 (u32), all little-endian.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use memmap2::Mmap;
use xxhash_rust::xxh3::Xxh3;

use super::manifest::{FORMAT_VERSION, Fingerprint};
use crate::error::{Error, Result};

const MAGIC: &[u8; 8] = b"vazhe\0sn";
const ENTRY: usize = 16;

/// Salted with the block's place, so that a sound block in the wrong place fails too.
pub(super) fn checksum(file: u64, block: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial((file as u32).rotate_right(10) ^ block);
    hasher.update(bytes);
    hasher.finalize()
}

/// Finds a block among the `blocks` of a snapshot, with the checksum that it should have.
#[inline(always)]
pub(super) fn block(snapshot: &[u8], blocks: u32, block: u32) -> Option<(&[u8], u32)> {
    let at = snapshot.len().checked_sub(blocks.checked_sub(block)? as usize * ENTRY)?;
    let entry = u128::from_le_bytes(*snapshot[at..].first_chunk()?);
    let (offset, len, checksum) = (usize::try_from(entry as u64).ok()?, (entry >> 64) as u32, (entry >> 96) as u32);
    Some((snapshot.get(offset..)?.get(..len as usize)?, checksum))
}

pub(super) fn map(path: &Path) -> std::io::Result<Bytes> {
    // SAFETY: the files of a database are written once and afterwards only renamed or unlinked,
    // neither of which changes the mapped bytes.
    unsafe { Mmap::map(&File::open(path)?) }.map(Bytes::from_owner)
}

pub(super) struct SnapshotWriter {
    path: PathBuf,
    out: BufWriter<File>,
    file: u64,
    directory: Vec<u8>,
    len: u64,
    digest: Box<Xxh3>,
}

impl SnapshotWriter {
    pub fn create(path: PathBuf, file: u64) -> Result<Self> {
        let out = BufWriter::with_capacity(1 << 18, File::create_new(&path).map_err(|cause| Error::io(&path, cause))?);
        let mut writer = Self { path, out, file, directory: Vec::new(), len: 0, digest: Box::default() };
        writer.write(&[&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat())?;
        Ok(writer)
    }

    pub fn blocks(&self) -> u32 {
        (self.directory.len() / ENTRY) as u32
    }

    pub fn append(&mut self, block: &[u8]) -> Result<()> {
        let number = self.blocks();
        self.directory.extend(self.len.to_le_bytes());
        self.directory.extend((block.len() as u32).to_le_bytes());
        self.directory.extend(checksum(self.file, number, block).to_le_bytes());
        self.write(block)
    }

    pub fn finish(mut self) -> Result<Fingerprint> {
        let directory = std::mem::take(&mut self.directory);
        self.write(&directory)?;
        self.out.flush().and_then(|()| self.out.get_ref().sync_all()).map_err(|cause| Error::io(&self.path, cause))?;
        Ok(Fingerprint { len: self.len, xxh3: self.digest.digest() })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len() as u64;
        self.digest.update(bytes);
        self.out.write_all(bytes).map_err(|cause| Error::io(&self.path, cause))
    }
}
