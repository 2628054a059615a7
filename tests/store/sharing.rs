//! Many readers beside one writer.

use std::sync::{Mutex, mpsc};
use std::thread;

use itertools::Itertools;
use vazhe::{Database, Monitor, Params, Rows};

use crate::{Db, scaled};

/// Three counts from three parts, each of which says how many times `commit` has run.
const COUNTS: &str = "JUDGMENTS WHERE word LIKE 'w%' SELECT count(*) AS n; \
                      SOURCES WHERE name MATCHES '^w[0-9]' SELECT count(*) AS n; \
                      LINKS LANG fa WHERE word LIKE 'w%' AND lemmas = 'dog' SELECT count(*) AS n";

fn commit(db: &Db, number: usize) {
    let ingest = db.ingest_as_dog(&format!("w{number}"));
    db.run(&format!("{ingest}; ACCEPT 'w{number}' AS cow.n.01 LANG fa")).succeeded();
}

/// How many commits a new reader process sees.
fn commits_seen(db: &Db) -> usize {
    let counts: Vec<usize> = db.run(COUNTS).succeeded().stdout.lines().filter_map(|line| line.parse().ok()).collect();
    assert!(counts.len() == 3 && counts.iter().all_equal(), "a torn read: {counts:?}");
    counts[0]
}

/// Runs each reader over and over while a writer commits, and says how often they ran in all.
fn beside_a_writer(db: &Db, commits: usize, readers: Vec<impl FnMut() + Send>) -> usize {
    thread::scope(|scope| {
        let (ends, threads): (Vec<_>, Vec<_>) = readers
            .into_iter()
            .map(|mut read| {
                let (end, ended) = mpsc::channel::<()>();
                let going = move |(): &()| ended.try_recv() == Err(mpsc::TryRecvError::Empty);
                (end, scope.spawn(move || std::iter::repeat_with(&mut read).take_while(going).count() + 1))
            })
            .unzip();
        (1..=commits).for_each(|number| commit(db, number));
        drop(ends);
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}

#[test]
fn four_reader_processes_see_whole_commits_in_order() {
    let (db, commits) = (&Db::tiny(), scaled(5, 100));
    let reader = |mut last: usize| move || assert!(std::mem::replace(&mut last, commits_seen(db)) <= last);
    let reads = beside_a_writer(db, commits, [0; 4].map(reader).into());
    assert_eq!(commits_seen(db), commits);
    println!("{reads} reader processes beside {commits} commits");
}

#[test]
fn opening_verifying_and_backing_up_work_beside_a_writer() {
    let db = Db::tiny();
    // Opening alone, as fast as it goes, is what meets the sweep between manifest and parts.
    let open = || drop(Database::open_read_only(&db.path).unwrap());
    let verify = || drop(db.execute("VERIFY").unwrap());
    let back_up = || {
        let backup = Db::missing();
        db.execute(&format!("BACKUP TO '{}'", backup.path.display())).unwrap();
        backup.execute("VERIFY").unwrap();
        commits_seen(&backup);
    };
    let readers: Vec<&(dyn Fn() + Sync)> = vec![&open, &verify, &back_up];
    beside_a_writer(&db, scaled(4, 30), readers);
}

#[test]
fn a_handle_keeps_its_commit_after_the_files_are_swept() {
    let db = Db::tiny();
    let (handle, files) = (Database::open_read_only(&db.path).unwrap(), db.snapshots());
    let senses = || handle.query("SENSES 'شیر'", &Params::new()).map(|rows| rows.iter().count());
    let sources = ["wordnet.xml", "dictionary.tsv", "corpus.txt", "judgments.tsv"];
    db.run(&sources.map(|name| format!("DROP SOURCE '{name}';")).concat()).succeeded();
    assert!(files.iter().all(|file| !file.exists()));
    assert_eq!(senses().unwrap(), Db::tiny().lines("SENSES 'شیر'").unwrap().len());
    assert!(handle.refresh().unwrap() && senses().is_err());
}

#[test]
fn writers_take_turns() {
    let db = Db::tiny();
    let accept = |number| db.run(&format!("ACCEPT 'w{number}' AS cow.n.01 LANG fa"));
    let outcomes = thread::scope(|scope| [1, 2, 3].map(|n| scope.spawn(move || accept(n))).map(|t| t.join().unwrap()));
    assert!(outcomes.iter().all(|outcome| outcome.status.success()), "{outcomes:?}");
    assert_eq!(db.lines("JUDGMENTS WHERE word LIKE 'w%' SELECT word ORDER BY word").unwrap(), ["w1", "w2", "w3"]);
}

#[test]
fn a_second_writer_gives_up_and_names_the_first() {
    let db = Db::tiny();
    let mut second = db.command("ACCEPT 'آب' AS water.n.01");
    let second = Mutex::new(Some(move || crate::Running::start(&mut second).wait()));
    let (heard, outcome) = mpsc::channel();
    // The first writer asks this while it holds the lock.
    let monitor = Monitor::default().cancel_when(move || {
        second.lock().unwrap().take().into_iter().for_each(|mut run| heard.send(run()).unwrap());
        false
    });
    let first = Database::open(&db.path).unwrap();
    first.run("REJECT 'شیر' AS milk.n.01", &Params::new(), &monitor, &mut Rows::default()).unwrap();
    outcome.try_recv().unwrap().failed(&format!("process {} is writing to the database", std::process::id()));
    assert_eq!(db.lines("JUDGMENTS WHERE word = 'آب'").unwrap(), [""; 0]);
}
