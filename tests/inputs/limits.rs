//! Input past a stated limit is refused, and input below it is read.

use crate::containers::{tar_header, zip};
use crate::{Desk, WORDS, gzip};

#[test]
fn a_megabyte_long_line_is_read() {
    let text = "شیر آب خورد و به جنگل رفت. ".repeat(25_000);
    assert!(text.len() > 1 << 20);
    Desk::new().write("line.txt", text).run("INGEST CORPUS \"line.txt\" LANG fa").said(&["25000 used"]);
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let line = [gzip("word,english\n"), gzip(vec![b'a'; 1 << 20]).repeat(65)].concat();
    Desk::new().write("a.csv.gz", line).links("a.csv.gz", "LANG fa").failed(&["line 2", "longer than 64 MiB"]);
}

#[test]
fn a_file_that_unpacks_past_the_limit_is_refused() {
    let desk = Desk::new();
    let zeros = zstd::encode_all(&vec![0; 1 << 20][..], 1).unwrap().repeat(513);
    desk.write("d/a.index", "a\tA\tB\n").write("d/a.dict.zst", zeros).links("d", "LANG fa").failed(&["over 512 MiB"]);
    desk.write("a.tar", tar_header("huge.tsv", 1 << 40).as_bytes()).links("a.tar", "LANG fa").failed(&["over 512 MiB"]);
}

#[test]
fn archives_nest_three_deep() {
    let desk = Desk::new();
    let wrap = |inner: Vec<u8>| zip(&[("inner", &inner)]);
    let three = wrap(wrap(wrap(WORDS.into())));
    desk.write("a.zip", &three).links("a.zip", "LANG fa").said(&["4 used"]);
    desk.write("a.zip", wrap(three)).links("a.zip", "LANG fa").failed(&["nested more than 3 deep"]);
}

#[test]
fn xml_is_bounded_and_reads_no_entities() {
    let desk = Desk::new();
    let read = |xml: &str| desk.write("a.tei", xml).links("a.tei", "LANG fa");
    read(&"<TEI>\n".repeat(100_000)).failed(&["line 65", "nested more than 64 deep"]);
    read("<TEI>\n<entry>\n</sense>").failed(&["line 3", "malformed XML"]);
    read("<TEI>\n<entry>").failed(&["ends inside an element"]);

    desk.write("other.txt", "lion");
    let entry = "<TEI><entry><form><orth>شیر</orth></form><cit type=\"trans\"><quote>&e;</quote></cit></entry></TEI>";
    for declaration in ["SYSTEM \"other.txt\"", "\"lion\""] {
        read(&format!("<!DOCTYPE TEI [\n<!ENTITY e {declaration}>]>\n{entry}")).failed(&[
            "line 3",
            "&e;",
            "never expanded",
        ]);
    }
}
