//! The `vazhe` command.

mod allocator;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator::new();

fn main() -> ExitCode {
    vazhe::cli::run(std::env::args_os()).into()
}
