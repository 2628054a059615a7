//! Writers killed with SIGKILL at random moments, from before they open the database to their end.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rand::RngExt;
use vazhe::{ErrorKind, Result};

use crate::{BUILD, Db, Running, scaled, seeded};

const COW: &str = "02403454-n";

/// What the writes of this test have put in a database that exists. Write `n` is about the word `wn`.
#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    judgments: Vec<String>,
    wordnets: BTreeSet<String>,
}

fn observe(db: &Db) -> Result<Model> {
    let judgments = db.lines("JUDGMENTS WHERE word LIKE 'w%' SELECT word, label")?;
    let wordnets = BTreeSet::from_iter(db.lines("SOURCES WHERE name MATCHES '^w[0-9]' SELECT name")?);
    let linked = db.lines("WORDS dog.n.01 LANG fa WHERE word LIKE 'w%' SELECT word")?;
    assert_eq!(BTreeSet::from_iter(linked), wordnets, "the links are not those of the sources");
    Ok(Model { judgments, wordnets })
}

/// A script, and the model once it has committed. Each changes several things, so that half of one would show.
fn write(db: &Db, model: Option<&Model>, kind: usize, word: &str) -> (String, Model) {
    let Some(mut model) = model.cloned() else { return (BUILD.into(), Model::default()) };
    let mut script = format!("ACCEPT '{word}' AS {COW} LANG fa; REJECT '{word}x' AS {COW} LANG fa;");
    model.judgments.extend([format!("{word}\t1"), format!("{word}x\t0")]);
    if kind == 1 && model.wordnets.len() > 2 {
        script += &format!("DROP SOURCE '{}'", model.wordnets.pop_first().unwrap());
    } else if kind == 1 {
        script += &db.ingest_as_dog(word);
        model.wordnets.insert(word.into());
    }
    (script, model)
}

#[test]
fn killed_writers_lose_nothing_and_mix_nothing() {
    let (mut random, mut db, mut model) = (seeded(), Db::missing(), None);
    // How long a judgment, an ingest and a first build take, as last seen.
    let mut durations = [Duration::from_secs(300); 3];
    let (mut ends, mut kills) = (Vec::new(), 0);
    while kills < scaled(15, 500) {
        let kind = if model.is_some() { random.random_range(0..2) } else { 2 };
        let (script, next) = write(&db, model.as_ref(), kind, &format!("w{}", ends.len()));
        let (began, patience) = (Instant::now(), durations[kind].mul_f64(random.random_range(0.0..1.2)));
        let outcome = Running::start(&mut db.command(&script)).kill_after(patience);
        let killed = outcome.status.code().is_none();
        assert!(killed || outcome.status.success(), "{script}: {outcome:?}");
        durations[kind] = if killed { durations[kind].mul_f64(1.15) } else { began.elapsed() };
        kills += usize::from(killed);

        let found = match observe(&db) {
            Err(error) if error.kind() == ErrorKind::NotADatabase => None,
            found => db.execute("VERIFY").and(found).map(Some).expect(&script),
        };
        let committed = found.as_ref() == Some(&next);
        assert!(committed || (killed && found == model), "{script} made {found:?} of {model:?}");
        ends.push(match (killed, committed) {
            (false, _) => "acknowledged",
            (true, true) => "killed after the commit",
            (true, false) => "killed before the commit",
        });
        model = found;
        if ends.len() % 50 == 0 {
            (db, model) = (Db::missing(), None);
        }
    }
    println!("{:?}", ends.into_iter().counts());
}
