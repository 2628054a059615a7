//! Runs scripts on one database, with the command line's parameters and format.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::args::{Args, Layout};
use super::console::{self, Reporter};
use super::interrupt::Interrupt;
use super::output::Output;
use super::{SUCCESS, exit_code};
use crate::{Database, ErrorKind, Params, Result, Sink};

pub(super) struct Session {
    pub database: Database,
    pub params: Params,
    pub layout: Layout,
    pub read_only: bool,
}

impl Session {
    pub fn new(database: Database, args: &Args) -> Self {
        let layout = args.format.unwrap_or(if io::stdout().is_terminal() { Layout::Table } else { Layout::Tsv });
        Self { database, params: args.params.iter().cloned().collect(), layout, read_only: args.read_only }
    }

    /// Prints the script's rows or its error, and gives the exit code.
    pub fn run_script(&self, script: &str, file: Option<&Path>) -> u8 {
        self.print(script, &self.params).map_or_else(
            |error| {
                console::report(&error, script, file);
                exit_code(&error)
            },
            |_| SUCCESS,
        )
    }

    /// Prints the script's rows, and gives their number if any statement was a read.
    pub fn print(&self, script: &str, params: &Params) -> Result<Option<u64>> {
        let reporter = Reporter::new();
        let mut output = Output::new(self.layout, script, reporter.clone());
        let outcome = self.run(script, params, &reporter, &mut output);
        // The rows before an error are still shown.
        if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Cancelled) {
            output.print_pending();
        }
        outcome.map(|()| output.rows())
    }

    pub fn run(&self, script: &str, params: &Params, reporter: &Reporter, sink: &mut dyn Sink) -> Result<()> {
        let interrupt = Interrupt::catch();
        let outcome = self.database.run(script, params, &reporter.monitor(&interrupt), sink);
        reporter.clear();
        outcome
    }
}
