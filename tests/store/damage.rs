//! Flipped bits, truncated and missing files, and what `VERIFY` and `REPAIR` make of them.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use vazhe::ErrorKind;

use crate::{BUILD, Db, TINY, scaled, seeded};

/// The tiny database's dictionary and corpus.
const DICTIONARY: &str = "source/1";
const CORPUS: &str = "source/2";

impl Db {
    pub fn snapshots(&self) -> Vec<PathBuf> {
        let names = self.contents().into_keys().filter(|name| name.extension().is_some_and(|ending| ending == "snap"));
        names.map(|name| self.path.join(name)).collect()
    }

    /// The snapshot file of a part, found as the one that a read misses.
    pub fn snapshot_of(&self, part: &str) -> PathBuf {
        let is_it = |path: &PathBuf| {
            let aside = path.with_extension("aside");
            fs::rename(path, &aside).unwrap();
            let error = self.execute("SOURCES").unwrap_err();
            fs::rename(aside, path).unwrap();
            error.message() == format!("the snapshot of {part} is missing")
        };
        self.snapshots().into_iter().find(is_it).unwrap()
    }

    /// Deletes every copy of these parts.
    fn lose(&self, parts: &[&str]) {
        for snapshot in parts.iter().map(|part| self.snapshot_of(part)).collect_vec() {
            let _ = fs::remove_dir_all(snapshot.with_extension("sled"));
            fs::remove_file(snapshot).unwrap();
        }
    }
}

#[test]
fn flips_and_truncations_give_the_right_answer_or_an_error_and_are_repaired() {
    let sound = Db::tiny();
    let (right, corpus) = (sound.answers(), sound.snapshot_of(CORPUS));
    let files = TINY.iter().filter_map(|(name, bytes)| Some((name, bytes.as_ref().filter(|bytes| !bytes.is_empty())?)));
    let files = files.filter(|(name, _)| *name != Path::new("vazhe.lock")).collect_vec();
    let (mut random, mut ends) = (seeded(), Vec::new());
    for _ in 0..scaled(20, 1000) {
        let &(name, bytes) = files.choose_weighted(&mut random, |(_, bytes)| bytes.len().min(2000)).unwrap();
        let (mut bytes, at) = (bytes.clone(), random.random_range(0..bytes.len()));
        let flips = random.random_ratio(2, 3);
        if flips {
            bytes[at] ^= 1 << random.random_range(0..8)
        } else {
            bytes.truncate(at)
        }
        let (db, context) = (Db::tiny(), format!("{name:?} {} at {at}", if flips { "flipped" } else { "cut" }));
        fs::write(db.path.join(name), bytes).unwrap();

        let answers = db.answers();
        for (answer, right) in answers.iter().zip(&right) {
            assert!(answer == right || *answer == Err(ErrorKind::Damaged), "{context}: {answer:?}");
        }
        assert_eq!(db.execute("VERIFY").expect_err(&context).kind(), ErrorKind::Damaged, "{context}");
        let repaired = db.execute("REPAIR; VERIFY");
        match &repaired {
            Ok(_) => assert_eq!(db.answers(), right, "{context}"),
            Err(error) => {
                assert!(corpus.ends_with(name) && error.message().contains("corpus.txt"), "{context}: {error}")
            }
        }
        ends.push(if answers == right { "all answers right" } else { "some answers refused" });
        ends.push(if repaired.is_ok() { "repaired" } else { "corpus to be ingested again" });
    }
    println!("{:?}", ends.into_iter().counts());
}

#[test]
fn either_side_alone_restores_the_database() {
    for side in ["snap", "sled"] {
        let db = Db::tiny();
        for snapshot in db.snapshots().into_iter().filter(|snapshot| snapshot.with_extension("sled").exists()) {
            let path = snapshot.with_extension(side);
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
        }
        let verified = db.run("VERIFY").failed("run REPAIR");
        let copy = if side == "snap" { "snapshot" } else { side };
        assert!(verified.stdout.contains(&format!("judgments\t{copy}\tdamaged")), "{verified:?}");
        assert!(db.run("REPAIR; VERIFY").succeeded().stderr.contains(&format!("repaired judgments ({copy})")));
        assert_eq!(db.answers(), Db::tiny().answers());
    }
}

#[test]
fn a_sound_database_is_left_as_it_is() {
    let db = Db::tiny();
    assert_eq!(db.run("REPAIR").succeeded().stderr, "nothing is damaged\n");
    assert!(db.stored() == Db::tiny().stored());
}

#[test]
fn swapped_snapshots_are_not_taken_for_each_other() {
    let (db, other) = (Db::tiny(), Db::tiny());
    // The same length and layout, and sound checksums, but another commit's verdict.
    other.execute("UNDO; REJECT \"شیر\" AS lion.n.01").unwrap();
    fs::copy(other.snapshot_of("judgments"), db.snapshot_of("judgments")).unwrap();
    assert_eq!(db.execute("JUDGMENTS").unwrap_err().kind(), ErrorKind::Damaged);
}

#[test]
fn a_missing_manifest_is_restored_with_the_last_acknowledged_write() {
    let db = Db::tiny();
    db.execute("REJECT \"شیر\" AS milk.n.01").unwrap();
    let right = db.answers();
    fs::remove_file(db.path.join("manifest")).unwrap();
    db.run("JUDGMENTS").failed("the manifest is missing");
    db.run(BUILD).failed("the manifest is missing");
    assert!(db.run("VERIFY").failed("run REPAIR").stdout.contains("manifest\tmanifest\tdamaged"));
    db.run("REPAIR; VERIFY").succeeded();
    assert_eq!(db.answers(), right);
}

#[test]
fn without_either_manifest_nothing_is_swept_or_overwritten() {
    for remove in [false, true] {
        let db = Db::tiny();
        for path in ["manifest", "manifest.copy"].map(|name| db.path.join(name)) {
            if remove { fs::remove_file(path) } else { fs::write(path, "rot") }.unwrap();
        }
        let before = db.stored();
        db.run("VERIFY").failed("restore a backup");
        db.run("REPAIR").failed("both the manifest and its copy are damaged");
        db.run(BUILD).failed("manifest");
        assert!(db.stored() == before);
    }
}

#[test]
fn a_database_that_has_lost_its_parts_and_manifest_is_not_taken_for_a_new_one() {
    let db = Db::tiny();
    fs::remove_dir_all(db.path.join("parts")).and_then(|()| fs::remove_file(db.path.join("manifest"))).unwrap();
    db.run("SOURCES").failed("the manifest is missing");
}

#[test]
fn what_is_derived_is_derived_again_when_both_copies_are_gone() {
    for (parts, note) in [
        (&["fa/links"][..], "rebuilt fa from its sources"),
        (&["counts/2"], "rebuilt fa from its sources"),
        (&["glosses"], "rebuilt the base wordnet"),
        (&["base", "fa/words", "fa/graph"], "rebuilt the base wordnet"),
    ] {
        let db = Db::tiny();
        db.lose(parts);
        let said = db.run("REPAIR; VERIFY").succeeded().stderr;
        assert!(said.contains(note) && !said.contains("repaired"), "{said}");
        assert_eq!(db.answers(), Db::tiny().answers());
    }
}

#[test]
fn lost_sources_are_named_and_can_be_dropped_and_ingested_again() {
    let db = Db::tiny();
    db.lose(&["source/0", DICTIONARY, CORPUS, "base"]);
    let remedy = "REPAIR; DROP SOURCE \"wordnet.xml\"; DROP SOURCE \"dictionary.tsv\"; DROP SOURCE \"corpus.txt\"";
    db.run("REPAIR").failed(remedy);
    let said = db.run(remedy).succeeded().stderr;
    assert!(!said.contains("repaired"), "{said}");
    db.run(&format!("{BUILD} VERIFY")).succeeded();
    // Only the order of the sources differs.
    assert_eq!(db.answers()[1..], Db::tiny().answers()[1..]);
}

#[test]
fn lost_judgments_are_never_repaired_into_none() {
    let db = Db::tiny();
    db.lose(&["judgments"]);
    let before = db.stored();
    db.run("REPAIR; ACCEPT \"آب\" AS water.n.01").failed("both copies of the judgments are damaged");
    db.run("ACCEPT \"آب\" AS water.n.01").failed("judgments is missing");
    assert!(db.stored() == before);
}

#[test]
fn damage_is_not_backed_up() {
    let (db, backup) = (Db::tiny(), Db::missing());
    let corpus = db.snapshot_of(CORPUS);
    let mut bytes = fs::read(&corpus).unwrap();
    bytes[100] ^= 1;
    fs::write(corpus, bytes).unwrap();
    db.run(&format!("BACKUP TO '{}'", backup.path.display())).failed("fails its checksum");
    assert_eq!(fs::read_dir(backup.parent.path()).unwrap().count(), 0);
}
