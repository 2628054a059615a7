//! What became of an input's rows.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How many places are kept for each reason.
const PLACES_KEPT: usize = 5;
/// A folder of many files could otherwise give a note for each.
const NOTES_KEPT: usize = 40;

/// The summary that every ingest ends with. Readers count `read` and `used` themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    /// What is counted, in the plural; rows if empty.
    pub unit: String,
    pub read: u64,
    pub used: u64,
    skipped: Vec<Tally>,
    flaws: Vec<Tally>,
    notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tally {
    reason: String,
    count: u64,
    places: Vec<(String, u64)>,
}

impl Report {
    /// Counts something that was left out. Line 0 stands for the whole file.
    pub fn skip(&mut self, reason: &str, file: &str, line: u64) {
        count(&mut self.skipped, reason, file, line);
    }

    /// Counts something that was loaded although it is wrong.
    pub fn flaw(&mut self, reason: &str, file: &str, line: u64) {
        count(&mut self.flaws, reason, file, line);
    }

    /// Tells the user of a decision that was made for them.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < NOTES_KEPT && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn skipped(&self) -> u64 {
        self.skipped.iter().map(|tally| tally.count).sum()
    }
}

fn count(tallies: &mut Vec<Tally>, reason: &str, file: &str, line: u64) {
    let index = tallies.iter().position(|tally| tally.reason == reason).unwrap_or_else(|| {
        tallies.push(Tally { reason: reason.into(), count: 0, places: Vec::new() });
        tallies.len() - 1
    });
    let tally = &mut tallies[index];
    tally.count += 1;
    if tally.places.len() < PLACES_KEPT {
        tally.places.push((file.into(), line));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.unit.is_empty() { "rows" } else { &self.unit };
        write!(f, "{unit}: {} read, {} used, {} skipped", self.read, self.used, self.skipped())?;
        self.skipped.iter().try_for_each(|tally| write!(f, "\n  skipped {tally}"))?;
        self.flaws.iter().try_for_each(|tally| write!(f, "\n  flawed {tally}"))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} (", self.count, self.reason)?;
        for (index, places) in self.places.chunk_by(|a, b| a.0 == b.0).enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { "; " }, places[0].0)?;
            let lines: Vec<_> = places.iter().filter(|place| place.1 > 0).map(|place| place.1.to_string()).collect();
            match lines.as_slice() {
                [] => {}
                [line] => write!(f, ", line {line}")?,
                _ => write!(f, ", lines {}", lines.join(", "))?,
            }
        }
        f.write_str(if self.count > self.places.len() as u64 { ", …)" } else { ")" })
    }
}
