//! A real failure at each system call by which a write changes the database. See `shim.c`.

mod power_cut;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;
use rand::seq::SliceRandom;

use crate::{BUILD, Contents, Db, Outcome, Running, TINY, scaled, seeded};

const JUDGMENT: &str = "REJECT \"شیر\" AS milk.n.01";
const INGEST: &str = "INGEST CORPUS \"../formats/corpus/bijankhan.txt\" LANG fa";
const KINDS: [&str; 5] = ["kill", "tear", "full", "eio", "interrupt"];

static SHIM: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fault-shim.so");
    // Test runners that give each test a process may build it several times at once.
    let own = library.with_extension(std::process::id().to_string());
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/store/faults/shim.c");
    Running::start(Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&own)).wait().succeeded();
    fs::rename(own, &library).unwrap();
    library
});

#[derive(Debug)]
struct Fault<'a> {
    kind: &'a str,
    /// A line of the shim's log, and how many such lines come before the one that is meant.
    call: &'a str,
    skip: usize,
}

/// Runs a script under the shim, and returns its log too.
fn watch(db: &Db, script: &str, fault: Option<&Fault<'_>>) -> (Outcome, Vec<String>) {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = db.command(script);
    command.env("LD_PRELOAD", &*SHIM).env("FAULT_ROOT", db.path.parent().unwrap()).env("FAULT_LOG", log.path());
    if let Some(Fault { kind, call, skip }) = fault {
        command.env("FAULT_KIND", kind).env("FAULT_CALL", call).env("FAULT_SKIP", skip.to_string());
    }
    let outcome = Running::start(&mut command).wait();
    (outcome, fs::read_to_string(log).unwrap().lines().map(String::from).collect())
}

/// Fails `script` at each of its calls. The model is the same script without a fault: after
/// reopening, every answer must be that from before it, or every answer that from after it.
fn survives_faults(name: &str, start: &Contents, script: &str) {
    let model = Db::holding(start);
    let (old, was_sound) = (model.answers(), model.execute("VERIFY").is_ok());
    let (outcome, calls) = watch(&model, script, None);
    outcome.succeeded();
    let (new, files) = (model.answers(), model.contents().len());
    assert_ne!(old, new);

    let mut faults = Vec::new();
    for (at, call) in calls.iter().enumerate() {
        let skip = calls[..at].iter().filter(|earlier| *earlier == call).count();
        let kinds = KINDS.into_iter().filter(|&kind| kind != "tear" || call.starts_with("write "));
        faults.extend(kinds.map(|kind| Fault { kind, call, skip }));
    }
    faults.shuffle(&mut seeded());
    faults.truncate(scaled(10, usize::MAX));

    let mut ends = Vec::new();
    for fault in &faults {
        // Threads race for file numbers, so not every run makes the very call of the first.
        let runs = std::iter::repeat_with(|| Db::holding(start)).map(|db| (watch(&db, script, Some(fault)), db));
        let Some(((outcome, _), db)) = runs.take(5).find(|((_, log), _)| log.iter().any(|line| line == "fault")) else {
            ends.push("not reached");
            continue;
        };
        let (answers, context) = (db.answers(), format!("{fault:?}: {outcome:?}"));
        assert!(!outcome.stderr.contains("panicked"), "{context}");
        let unconfirmed = outcome.stderr.contains("the write is in place");
        match (outcome.status.code(), fault.kind) {
            (Some(0), "full" | "eio" | "interrupt") => assert_eq!(answers, new, "{context}"),
            (Some(1), "full" | "eio") if unconfirmed => assert_eq!(answers, new, "{context}"),
            (Some(1), "full") => assert!(answers == old && outcome.stderr.contains("No space left"), "{context}"),
            (Some(1), "eio") => assert!(answers == old && outcome.stderr.contains("Input/output"), "{context}"),
            (Some(1 | 130), "interrupt") => assert_eq!(answers, old, "{context}"),
            (None, "kill" | "tear") => {
                assert!(outcome.status.signal() == Some(9) && (answers == old || answers == new), "{context}")
            }
            _ => panic!("{context}"),
        }
        if start.is_empty() && answers == old && outcome.status.code().is_some() {
            assert!(!db.path.exists(), "a first write that fails leaves no folder: {context}");
        }
        if was_sound || answers == new {
            db.execute("VERIFY").expect(&context);
        }
        assert!(db.run(script).status.success(), "the write cannot be repeated after {context}");
        assert_eq!((db.answers(), db.contents().len()), (new.clone(), files), "repeated after {context}");
        ends.push(if answers == old { "old commit" } else { "new commit" });
    }
    let ends = ends.into_iter().counts();
    println!("{name}: {} calls, {} faults: {ends:?}", calls.len(), faults.len());
    assert!(ends.get("not reached").is_none_or(|&missed| missed * 2 < faults.len()));
}

#[test]
fn the_first_ingest_survives_faults() {
    survives_faults("first ingest", &Contents::new(), BUILD);
}

#[test]
fn a_later_ingest_survives_faults() {
    survives_faults("later ingest", &TINY, INGEST);
}

#[test]
fn a_judgment_survives_faults() {
    survives_faults("judgment", &TINY, JUDGMENT);
}

#[test]
fn a_repair_survives_faults() {
    let db = Db::tiny();
    fs::remove_file(db.snapshot_of("judgments")).unwrap();
    survives_faults("repair", &db.contents(), "REPAIR");
}

#[test]
fn a_commit_whose_sync_fails_says_so_and_keeps_the_parts_of_the_last() {
    let db = Db::tiny();
    let (outcome, _) = watch(&db, JUDGMENT, Some(&Fault { kind: "eio", call: "sync ./db", skip: 0 }));
    outcome.failed("the write is in place, but may not survive a power cut");
    // As if the renames had never reached the disk.
    for name in ["manifest", "manifest.copy"] {
        fs::write(db.path.join(name), TINY[Path::new(name)].as_ref().unwrap()).unwrap();
    }
    assert_eq!(db.answers(), Db::tiny().answers());
}

#[test]
fn a_commit_that_failed_does_not_come_back_from_the_copy() {
    let db = Db::tiny();
    let (outcome, _) = watch(&db, JUDGMENT, Some(&Fault { kind: "eio", call: "rename ./db/manifest.new", skip: 0 }));
    outcome.failed("Input/output");
    fs::remove_file(db.path.join("manifest")).unwrap();
    db.execute("REPAIR").unwrap();
    assert_eq!(db.answers(), Db::tiny().answers());
}
