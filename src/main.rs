//! The `vazhe` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    vazhe::cli::run(std::env::args_os()).into()
}
