//! What a write may do to the folder that it is given, and what a read may not.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use vazhe::{Database, ErrorKind, Monitor, Params, Rows};

use crate::{BUILD, Contents, Db, FIXTURE, Running, TINY, scaled};

impl Db {
    /// The contents but for the lock, in which each writer leaves its process id.
    pub fn stored(&self) -> Contents {
        let mut contents = self.contents();
        contents.remove(Path::new("vazhe.lock"));
        contents
    }

    fn size(&self) -> usize {
        self.contents().into_values().flatten().map(|bytes| bytes.len()).sum()
    }
}

#[test]
fn a_folder_or_file_of_something_else_is_never_touched() {
    let (folder, file) = (Db::missing(), Db::missing());
    fs::create_dir_all(folder.path.join("parts")).unwrap();
    for name in ["manifest", "manifest.new", "parts/000001.snap"] {
        fs::write(folder.path.join(name), "a thesis").unwrap();
    }
    fs::write(&file.path, "a thesis").unwrap();
    for other in [folder, file] {
        let before = other.contents();
        for script in [BUILD, "REPAIR", "VERIFY", "SOURCES"] {
            other.run(script).failed("this is not a vazhe database");
        }
        Db::tiny().run(&format!("BACKUP TO '{}'", other.path.display())).failed("already exists");
        assert_eq!(other.contents(), before);
    }
}

#[test]
fn other_files_in_a_database_outlive_its_writes() {
    let db = Db::tiny();
    let names = ["notes.txt", "parts/notes.txt", "parts/000099.txt", "parts/99.snap"];
    names.iter().for_each(|name| fs::write(db.path.join(name), "mine").unwrap());
    db.run("DROP SOURCE 'corpus.txt'; REPAIR").succeeded();
    names.iter().for_each(|name| assert_eq!(fs::read_to_string(db.path.join(name)).unwrap(), "mine"));
}

#[test]
fn reads_and_failed_writes_create_nothing() {
    let mut db = Db::missing();
    db.path.push("in/new/folders");
    for script in ["SOURCES", "VERIFY", "REPAIR"] {
        db.run(script).failed("there is no database here");
    }
    db.run(&format!("{BUILD} INGEST CORPUS 'nowhere' LANG fa")).failed("nowhere");
    assert_eq!(fs::read_dir(db.parent.path()).unwrap().count(), 0);

    let db = Db::tiny();
    db.answers();
    db.execute("VERIFY").unwrap();
    assert!(db.contents() == *TINY);
}

#[test]
fn a_newer_format_is_refused_by_its_version() {
    let db = Db::tiny();
    for path in ["manifest", "manifest.copy"].map(|name| db.path.join(name)) {
        let mut bytes = fs::read(&path).unwrap();
        bytes[8] = 7;
        let (framed, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(framed).to_le_bytes();
        fs::write(path, bytes).unwrap();
    }
    let before = db.stored();
    for script in ["SOURCES", "VERIFY", "REPAIR", BUILD] {
        db.run(script).failed("has format version 7, and this vazhe reads version 1").failed("upgrade vazhe");
    }
    assert!(db.stored() == before);
}

#[test]
fn a_database_that_may_not_be_written_is_read_verified_and_backed_up() {
    const NOBODY: u32 = 65534;
    let db = Db::tiny();
    let (program, parent) = (db.parent.path().join("vazhe"), db.parent.path());
    // Copied, since another user may not reach the build; by `cp`, since a file that this process
    // has open for writing while another test forks cannot be run.
    Running::start(Command::new("cp").arg(env!("CARGO_BIN_EXE_vazhe")).arg(&program)).wait().succeeded();
    let chmod = |mode| Running::start(Command::new("chmod").args(["-R", mode]).arg(&db.path)).wait().succeeded();
    [parent, &program].iter().for_each(|path| fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap());
    chmod("a=rX");
    let run = |script| {
        let mut command = Command::new(&program);
        // Permissions do not bind root.
        if parent.metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        Running::start(command.current_dir(parent).env("TMPDIR", parent).args(["db", script])).wait()
    };
    assert!(run("SENSES 'شیر'; VERIFY; BACKUP TO 'copy'").succeeded().stdout.contains("king of beasts"));
    run("REJECT 'شیر' AS milk.n.01").failed("check the permissions");
    chmod("u+w");
    assert!(db.contents() == *TINY);
}

#[test]
fn a_write_cancelled_at_any_point_leaves_the_previous_commit() {
    let script = format!("DROP SOURCE 'corpus.txt'; INGEST CORPUS '{FIXTURE}/../formats/corpus/bijankhan.txt' LANG fa");
    let cancel_at = |db: &Db, limit: usize| {
        let asked = Arc::new(AtomicUsize::new(0));
        let counter = asked.clone();
        let monitor = Monitor::default().cancel_when(move || counter.fetch_add(1, Relaxed) >= limit);
        let outcome = Database::open(&db.path).unwrap().run(&script, &Params::new(), &monitor, &mut Rows::default());
        outcome.map(|()| asked.load(Relaxed))
    };
    let (db, checks) = (Db::tiny(), cancel_at(&Db::tiny(), usize::MAX).unwrap());
    let before = db.stored();
    for limit in (0..checks).rev().step_by(scaled(checks.div_ceil(8), 1)) {
        assert_eq!(cancel_at(&db, limit).unwrap_err().kind(), ErrorKind::Cancelled);
        assert!(db.stored() == before, "cancelled at check {limit} of {checks}");
    }
}

#[test]
fn rebuilds_do_not_grow_the_folder() {
    let db = Db::tiny();
    let rebuild = |seed| {
        db.run(&format!("DROP SOURCE 'wordnet.xml'; {BUILD} BUILD LINKS WITH seed = {seed}; BUILD CLUSTERS"))
            .succeeded();
        db.size()
    };
    let (first, last) = (rebuild(1), (2..=scaled(4, 20)).map(rebuild).max().unwrap());
    println!("{first} bytes after the first rebuild, at most {last} after the others");
    assert!(last * 10 <= first * 11);
}
