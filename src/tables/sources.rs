//! Ingested wordnets and dictionaries as they were read, so that their files may be deleted.
//! Only builds and exports read them, and read them whole, so they are compressed.

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use super::catalog::{SourceId, source_part};
use crate::error::Result;
use crate::model::Entry;
use crate::store::codec::{self, Packed};
use crate::store::{Copies, Part, Writer};
use crate::wordnet::lexicon::{Header, Lexicon};

/// Records compressed together: enough to compress well, few enough to share among threads.
const CHUNK: usize = 4096;

/// A source that is ready to be written.
#[derive(Default)]
pub(crate) struct PackedSource {
    tables: Vec<(String, Vec<Packed>)>,
    headers: Vec<Header>,
}

impl PackedSource {
    pub fn dictionary(entries: &[Entry]) -> Result<Self> {
        Ok(Self { tables: vec![("entries".into(), pack(entries)?)], headers: Vec::new() })
    }

    pub fn wordnet(lexicons: &[Lexicon]) -> Result<Self> {
        let mut source = Self::default();
        for (number, lexicon) in lexicons.iter().enumerate() {
            source.headers.push(lexicon.header.clone());
            source.tables.push((format!("entries {number}"), pack(&lexicon.entries)?));
            source.tables.push((format!("synsets {number}"), pack(&lexicon.synsets)?));
        }
        Ok(source)
    }

    /// The same for the same content, whatever file it was in.
    pub fn digest(&self) -> Result<u128> {
        let mut digest = Xxh3::new();
        for header in &self.headers {
            digest.update(&codec::encode(&Header { file: String::new(), ..header.clone() })?);
        }
        self.tables.iter().flat_map(|(_, chunks)| chunks).for_each(|chunk| digest.update(&chunk.digest.to_le_bytes()));
        Ok(digest.digest128())
    }

    pub fn write(self, writer: &Writer, source: SourceId) -> Result<()> {
        let mut part = writer.create(&source_part(source), Copies::Both)?;
        part.table("lexicons", 1, &self.headers)?;
        for (name, chunks) in self.tables {
            part.blobs(&name, chunks.into_iter().map(|chunk| chunk.bytes))?;
        }
        part.finish().map(drop)
    }
}

pub(crate) fn dictionary(part: &Part) -> Result<Vec<Entry>> {
    unpack(part, "entries")
}

/// The `wanted` lexicons of a wordnet source.
pub(crate) fn lexicons(part: &Part, wanted: impl Fn(&Header) -> bool) -> Result<Vec<Lexicon>> {
    let headers: Vec<Header> = part.table("lexicons")?.iter().collect::<Result<_>>()?;
    let whole = |(number, header)| {
        Ok(Lexicon {
            header,
            entries: unpack(part, &format!("entries {number}"))?,
            synsets: unpack(part, &format!("synsets {number}"))?,
        })
    };
    headers.into_iter().enumerate().filter(|(_, header)| wanted(header)).map(whole).collect()
}

fn pack<T: Serialize + Sync>(records: &[T]) -> Result<Vec<Packed>> {
    records.par_chunks(CHUNK).map(|chunk| codec::pack(&chunk)).collect()
}

fn unpack<T: DeserializeOwned + Send>(part: &Part, table: &str) -> Result<Vec<T>> {
    let table = part.table(table)?;
    let chunks: Vec<Vec<T>> =
        (0..table.len()).into_par_iter().map(|chunk| codec::unpack(table.bytes(chunk)?)).collect::<Result<_>>()?;
    let mut records = Vec::with_capacity(chunks.iter().map(Vec::len).sum());
    chunks.into_iter().for_each(|chunk| records.extend(chunk));
    Ok(records)
}
