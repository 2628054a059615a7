//! The lexer, the parser, the planner and the reads.
#![no_main]

use std::sync::LazyLock;

use vazhe::Database;

static DATABASE: LazyLock<Database> = LazyLock::new(|| Database::from_bytes(&*vazhe_fuzz::BUNDLE).unwrap());

libfuzzer_sys::fuzz_target!(|script: &[u8]| vazhe_fuzz::run(&DATABASE, &String::from_utf8_lossy(script)));
