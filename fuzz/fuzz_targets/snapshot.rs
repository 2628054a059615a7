//! The manifest, the bundle, the blocks and the records in them.
//!
//! The input is a list of edits to a sound database: two bytes of place and one of value. Under
//! `cfg(fuzzing)` checksums always pass, so the edits reach the decoders and the reads above them.
#![no_main]

use vazhe::Database;

const QUERIES: &str = include_str!("../../fixtures/format-1/queries.vql");

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    let mut bytes = vazhe_fuzz::BUNDLE.clone();
    let len = bytes.len();
    for &[low, high, value] in edits.as_chunks().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % len] = value;
    }
    if let Ok(database) = Database::from_bytes(bytes) {
        QUERIES.lines().chain(["STATS"]).for_each(|query| vazhe_fuzz::run(&database, query));
    }
});
