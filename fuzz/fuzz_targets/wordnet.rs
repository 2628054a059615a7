//! Princeton's files, WN-LMF, tab files and ILI maps, plain, compressed or in archives.
#![no_main]

libfuzzer_sys::fuzz_target!(|files: &[u8]| {
    let _ = vazhe::fuzzing::read_wordnet(vazhe_fuzz::unpack(files).path());
});
