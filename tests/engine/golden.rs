//! Scripts that show each statement beside its result. `UPDATE_GOLDENFILES=1` rewrites the results.
//!
//! A line is `demo` or `empty` to start from that database, `file NAME "TEXT"` to write a file
//! under `{here}`, `show NAME` to print one, or `> STATEMENT`.

use std::error::Error;
use std::fmt::Write;

use itertools::Itertools;
use vazhe::Value;

use crate::{FIXTURES, Scratch};

pub struct Line(goldenscript::Command);

impl TryFrom<&goldenscript::Command> for Line {
    type Error = Box<dyn Error>;

    fn try_from(command: &goldenscript::Command) -> Result<Self, Self::Error> {
        Ok(Self(command.clone()))
    }
}

impl goldenscript::Runner for Scratch {
    type Command = Line;

    fn run(&mut self, Line(command): &Line, _: &goldenscript::Context) -> Result<String, Box<dyn Error>> {
        let mut args = command.consume_args();
        let mut arg = || args.next_pos().ok_or("an argument is missing");
        match command.name.as_str() {
            "demo" => *self = Scratch::demo(),
            "empty" => *self = Scratch::empty(),
            "file" => self.write(arg()?, arg()?),
            "show" => return Ok(std::fs::read_to_string(self.folder.path().join(arg()?))?),
            script => return Ok(self.transcript(script)?),
        }
        Ok(String::new())
    }
}

impl Scratch {
    fn transcript(&self, script: &str) -> Result<String, std::fmt::Error> {
        let (outcome, rows, mut text) = self.try_run(script);
        let cell = |value: &Value<'_>| match value {
            Value::Float(number) if number.abs() < 1e6 => format!("{number:.2}"),
            value => value.to_string(),
        };
        if !rows.columns().is_empty() {
            writeln!(text, "{}", rows.columns().iter().map(|column| &column.name).join(" | "))?;
        }
        for row in rows.iter() {
            writeln!(text, "{}", row.values().iter().map(cell).join(" | ").trim_end())?;
        }
        match outcome {
            // The length of a real path would move the underline.
            Err(error) if script.contains('{') => writeln!(text, "{:?}: {error}", error.kind())?,
            Err(error) => writeln!(text, "{:?} {}", error.kind(), error.render(script))?,
            Ok(()) => {}
        }
        Ok(text.replace(FIXTURES, "{demo}").replace(&self.expand("{here}"), "{here}"))
    }
}

macro_rules! scripts {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            goldenscript::run(&mut Scratch::empty(), concat!("tests/engine/golden/", stringify!($name))).unwrap();
        }
    )*};
}

scripts!(links, synsets, hierarchy, search, corpus, clauses, judgments, sources, export, maintenance, errors);
