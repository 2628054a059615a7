//! Killing a process loses nothing that the system has cached, and a power cut does. So the order
//! of the calls is held against the rules of a disk that keeps only what was synced.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Fault, INGEST, JUDGMENT, watch};
use crate::{BUILD, Db};

/// Replays a log, and fails at the first call after which a power cut could break the promise.
fn assert_safe(calls: &[String]) {
    // A record is one folder before and after its rename.
    let calls: Vec<_> = calls.iter().map(|call| call.replace(".open", ".sled")).collect();
    // Files whose bytes, and files whose names, a power cut may lose.
    let (mut bytes, mut names) = (BTreeSet::<&Path>::new(), BTreeSet::<&Path>::new());
    let (manifest, parts) = (Path::new("./db/manifest"), Path::new("./db/parts"));
    let mut commits = 0;
    for (operation, path) in calls.iter().filter_map(|call| call.split_once(' ')) {
        let path = Path::new(path);
        match operation {
            "write" | "truncate" => drop(bytes.insert(path)),
            "sync" => {
                bytes.remove(path);
                names.retain(|name| name.parent() != Some(path));
            }
            "rename" if path.parent() == Some(Path::new("./db")) => {
                let unsynced: Vec<_> = bytes.union(&names).filter(|file| file.starts_with(parts)).collect();
                assert!(unsynced.is_empty() && !bytes.contains(path), "{path:?} is renamed too early: {unsynced:?}");
                names.insert(manifest);
                commits += 1;
            }
            "create" | "rename" => drop(names.insert(path)),
            "remove" => {
                assert!(!names.contains(manifest), "{path:?} is removed while the last manifest may come back");
                bytes.remove(path);
                names.remove(path);
            }
            _ => {}
        }
    }
    assert!(commits > 0 && names.is_empty(), "the write is acknowledged before {names:?} is synced");
}

#[test]
fn everything_is_synced_before_the_commit_and_the_commit_before_it_is_acknowledged() {
    let db = Db::missing();
    for script in [BUILD, JUDGMENT, INGEST, "DROP SOURCE \"dictionary.tsv\""] {
        let (outcome, calls) = watch(&db, script, None);
        outcome.succeeded();
        assert_safe(&calls);
    }
}

#[test]
fn the_next_writer_syncs_the_commit_of_one_that_was_killed() {
    let db = Db::tiny();
    let (killed, before) = watch(&db, JUDGMENT, Some(&Fault { kind: "kill", call: "sync ./db", skip: 0 }));
    let (retried, after) = watch(&db, JUDGMENT, None);
    assert!(killed.status.code().is_none() && retried.status.success());
    assert_safe(&[before, after].concat());
}
