//! vazhe's side of the comparisons that need the Rust API. `benches/compare` runs it.
//!
//! `engine lookups DB WORDS`, `engine reads DB READ…`, `engine stages DB SCRIPT` and
//! `engine gangplank DISTANCES` each print their figures as JSON.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};
use vazhe::{Database, Event, Lang, Monitor, Params, Query, Rows};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let figures = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["lookups", db, words] => lookups(db, &std::fs::read_to_string(words)?)?,
        ["stages", db, script] => stages(db, script)?,
        ["reads", db, ref reads @ ..] => {
            let db = Database::open_read_only(db)?;
            let time = |read| Ok(best_of_three(|| Ok(db.query(read, &Params::new())?.len()))?["seconds"].take());
            reads.iter().copied().map(time).collect::<vazhe::Result<_>>()?
        }
        ["gangplank", distances] => {
            let distances: Vec<f32> =
                std::fs::read_to_string(distances)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
            best_of_three(|| {
                Ok(vazhe::gangplank(distances.clone()).into_iter().max().map_or(0, |last| last as usize + 1))
            })?
        }
        _ => json!("run `python -m benches.compare` instead"),
    };
    println!("{figures}");
    Ok(())
}

fn best_of_three(mut work: impl FnMut() -> vazhe::Result<usize>) -> vazhe::Result<Value> {
    let (mut seconds, mut answer) = (f64::INFINITY, 0);
    for _ in 0..3 {
        let began = Instant::now();
        answer = work()?;
        seconds = seconds.min(began.elapsed().as_secs_f64());
    }
    Ok(json!({ "seconds": seconds, "answer": answer }))
}

/// Finds each word's synsets with their glosses. The answer sums the offsets of the word's own.
fn lookups(db: &str, words: &str) -> vazhe::Result<Value> {
    let snapshot = Database::open_read_only(db)?.snapshot()?;
    let typed = best_of_three(|| {
        let mut sum = 0;
        for word in words.lines() {
            for sense in snapshot.senses(word, Some(&Lang::ENGLISH))?.iter().filter(|sense| !sense.inflected) {
                std::hint::black_box(sense.synset.gloss());
                sum += sense.synset.key().offset as usize;
            }
        }
        Ok(sum)
    })?;
    let (query, mut params, monitor) =
        (Query::new("SENSES $word SELECT synset, gloss, inflected")?, Params::new(), Monitor::default());
    let prepared = best_of_three(|| {
        let mut sum = 0;
        for word in words.lines() {
            params.set("word", word);
            query.for_each(&snapshot, &params, &monitor, |row| {
                if let [vazhe::Value::Synset(key), gloss, vazhe::Value::Bool(false)] = row.values() {
                    std::hint::black_box(gloss);
                    sum += key.offset as usize;
                }
                ControlFlow::Continue(())
            })?;
        }
        Ok(sum)
    })?;
    Ok(json!({ "typed": typed, "prepared": prepared }))
}

/// The seconds from each stage's first report to the next stage's.
fn stages(db: &str, script: &str) -> vazhe::Result<Value> {
    let starts = Arc::new(Mutex::new(vec![("opening".to_owned(), Instant::now())]));
    let heard = starts.clone();
    let monitor = Monitor::default().on_event(move |event| {
        let mut starts = heard.lock().expect("no listener panics");
        if let Event::Progress { stage, .. } = event
            && starts.last().is_none_or(|(last, _)| last != stage)
        {
            starts.push((stage.to_owned(), Instant::now()));
        }
    });
    Database::open(db)?.run(script, &Params::new(), &monitor, &mut Rows::default())?;
    let (mut seconds, mut end) = (BTreeMap::<String, f64>::new(), Instant::now());
    for (stage, start) in starts.lock().expect("no listener panics").drain(..).rev() {
        *seconds.entry(stage).or_default() += (std::mem::replace(&mut end, start) - start).as_secs_f64();
    }
    Ok(json!(seconds))
}
