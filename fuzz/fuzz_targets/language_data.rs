//! Every format of dictionary, corpus and table.
#![no_main]

libfuzzer_sys::fuzz_target!(|files: &[u8]| {
    // Persian has rules of its own, German shares English's script, and Chinese has no spaces.
    let lang = ["fa", "fa", "de", "zh"][files.len() % 4].parse().unwrap();
    let _ = vazhe::fuzzing::read_language_data(vazhe_fuzz::unpack(files).path(), &lang);
});
