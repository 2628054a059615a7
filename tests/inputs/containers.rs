//! Folders, globs, standard input, compression, archives and encodings.

use std::io::{Cursor, Write};

use lzma_rust2::{XzOptions, XzWriter};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Desk, WORDS, clean_links, files_in, fixture, gzip};

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(0)).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A tar header with a name that is taken as it is, whatever it points to.
pub fn tar_header(name: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        builder.append(&tar_header(name, bytes.len() as u64), *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

#[test]
fn compressed_files_and_archives_give_the_same() {
    let (words, clean) = (WORDS.as_bytes(), clean_links());
    let members: [(&str, &[u8]); 3] =
        [("d/README.txt", b"About"), ("d/words.tsv", words), ("__MACOSX/d/words.tsv", b"\0")];
    let desk = Desk::new();
    for (name, bytes) in [
        ("words.tsv.gz", gzip(words)),
        ("joined.tsv.gz", [gzip(&words[..20]), gzip(&words[20..])].concat()),
        ("misnamed.tsv", gzip(words)),
        ("words.tsv.xz", xz(words)),
        ("words.tsv.zst", zstd::encode_all(words, 1).unwrap()),
        ("words.zip", zip(&members)),
        ("words.tar", tar(&members)),
        ("words.tgz", gzip(tar(&members))),
        ("words.tar.xz", xz(&tar(&members))),
        ("nested.zip", zip(&[("inner.tar", &tar(&[("words.tsv.gz", &gzip(words))]))])),
    ] {
        assert_eq!(desk.write(name, bytes).links(name, "LANG fa").rows(), clean, "{name}");
    }
    assert_eq!(files_in(&desk.path(".tmp")), 0, "unpacked files are removed");
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let desk = Desk::new();
    let (words, archive) = (WORDS.as_bytes(), tar(&[("words.tsv", WORDS.as_bytes())]));
    for (name, bytes) in [
        ("a.gz", gzip(words)),
        ("a.xz", xz(words)),
        ("a.zip", zip(&[("words.tsv", words)])),
        ("a.tar.gz", gzip(&archive)),
        ("a.tar", archive[..512 + 40].to_vec()),
    ] {
        desk.write(name, &bytes[..bytes.len() - 6]).links(name, "LANG fa").failed(&[name, "cut short"]);
    }
}

#[test]
fn names_in_an_archive_are_never_used_as_paths() {
    let desk = Desk::new();
    let outside = desk.path("escaped.tsv").display().to_string();
    for name in ["../escaped.tsv", "../../escaped.tsv", &outside] {
        for archive in [tar(&[(name, WORDS.as_bytes())]), zip(&[(name, WORDS.as_bytes())])] {
            desk.write("archive", archive).links("archive", "LANG fa").said(&["4 used"]);
            assert!(!desk.path("escaped.tsv").exists() && files_in(&desk.path(".tmp")) == 0);
        }
    }
}

#[test]
fn folders_and_globs() {
    let desk = Desk::new();
    desk.write("text/b.txt", "شیر دوم").write("text/a/c.txt", "شیر اول").write("text/.draft.txt", "شیر پنهان");
    desk.write("text/b.txt~", "شیر کهنه").write("text/[1].txt", "شیر سوم");
    for (location, count) in [("text", 3), ("text/*", 3), ("text/**/*", 3), ("text/*.txt", 2), ("text/[1].txt", 1)] {
        assert_eq!(desk.examples(location, "LANG fa", "شیر").column("sentence").len(), count, "{location}");
    }
    desk.examples("text/*.conllu", "LANG fa", "شیر").failed(&["no file matches"]);
    desk.examples("missing.txt", "LANG fa", "شیر").failed(&["missing.txt", "check the path"]);
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.examples("empty", "LANG fa", "شیر").failed(&["no files"]);
}

#[test]
fn standard_input() {
    let script = format!("INGEST WORDNET \"{}\"; INGEST DICTIONARY \"-\" LANG fa; LINKS", fixture("demo/wordnet"));
    assert_eq!(Desk::new().run_with_input(&script, &gzip(WORDS)).rows(), clean_links());
}

#[test]
fn other_encodings_must_be_named() {
    let desk = Desk::new();
    desk.write("words.csv", encoding_rs::WINDOWS_1256.encode("word,english\nآب,water\n").0);
    desk.links("words.csv", "LANG fa").failed(&["words.csv, line 2", "WITH encoding = \"windows-1256\""]);
    assert_eq!(desk.links("words.csv", "LANG fa WITH encoding = \"windows-1256\"").words(), "آب/n");
    desk.links("words.csv", "LANG fa WITH encoding = \"persian\"").failed(&["not a known encoding"]);

    desk.write("words.tsv", WORDS.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.links("words.tsv", "LANG fa").failed(&["utf-16le"]);
    assert_eq!(desk.links("words.tsv", "LANG fa WITH encoding = \"utf-16le\"").rows(), clean_links());
}

#[test]
fn line_numbers_hold_across_blocks() {
    let desk = Desk::new();
    for ending in ["\n", "\r\n", "\r"] {
        let text = [format!("# c{ending}").repeat(100_000).as_bytes(), b"\xff"].concat();
        desk.write("long.conllu", text).examples("long.conllu", "LANG fa", "شیر").failed(&["line 100001:"]);
    }
}
