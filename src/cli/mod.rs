//! The `vazhe` command and its REPL, as one function that a launcher in any language can call.

mod args;
mod console;
mod demo;
mod interrupt;
mod output;
mod repl;
mod session;
mod table;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use args::Args;
use clap::CommandFactory;
use encoding_rs_io::DecodeReaderBytesBuilder;
use session::Session;

use crate::{Database, Error, ErrorKind, Result};

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;
/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// The longest script. It is read whole, since consecutive writes in it are one transaction.
const MAX_SCRIPT_BYTES: u64 = 16 << 20;

/// Runs the command with these arguments, the first of which is the program's name, and gives its exit code.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let args = match Args::read(args.into_iter().map(Into::into)) {
        Ok(args) => args,
        Err(message) => {
            let _ = message.print();
            return if message.use_stderr() { WRONG_USAGE } else { SUCCESS };
        }
    };
    dispatch(&args).unwrap_or_else(|error| {
        console::report(&error, "", None);
        exit_code(&error)
    })
}

fn exit_code(error: &Error) -> u8 {
    if error.kind() == ErrorKind::Cancelled { INTERRUPTED } else { FAILURE }
}

fn dispatch(args: &Args) -> Result<u8> {
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "vazhe", &mut script);
        return output::unless_closed(io::stdout().write_all(&script)).map(|_| SUCCESS);
    }
    if let Some(threads) = args.threads {
        // This fails only if the host process has started the pool already, and results are the same with any pool.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    }
    let scratch;
    let path = match &args.database {
        Some(path) => path.clone(),
        None => {
            let folder = tempfile::Builder::new().prefix("vazhe-").tempdir();
            scratch = folder.map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
            scratch.path().join("demo.db")
        }
    };
    let database = match (args.demo, args.read_only) {
        (true, _) => demo::build(&path)?,
        (_, true) => Database::open_read_only(&path)?,
        _ => Database::open(&path)?,
    };
    #[cfg(feature = "web")]
    if let Some(port) = args.serve {
        // The server stops at Ctrl-C by itself, which lets the demo's temporary folder be removed.
        let _interrupt = interrupt::Interrupt::catch();
        let announce = |address: &str| console::say(console::PLAIN, &format!("{address}\nCtrl-C stops the explorer."));
        return crate::web::serve(database, port, announce).map(|()| SUCCESS);
    }
    let session = Session::new(database, args);
    if let Some(script) = &args.statements {
        return Ok(session.run_script(script, None));
    }
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    if let Some(file) = file {
        let script = File::open(file).map_err(|cause| Error::io(file, cause)).and_then(|f| read_script(f, file))?;
        return Ok(session.run_script(&script, Some(file)));
    }
    if args.demo && args.file.is_none() {
        demo::tour(&session)?;
    }
    if args.file.is_none() && io::stdin().is_terminal() {
        return repl::run(&session, &path).map(|()| SUCCESS);
    }
    Ok(session.run_script(&read_script(io::stdin(), Path::new("standard input"))?, None))
}

/// Reads UTF-8, or UTF-16 with its byte order mark as PowerShell writes it.
fn read_script(source: impl Read, name: &Path) -> Result<String> {
    let mut script = String::new();
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut limited = decoded.take(MAX_SCRIPT_BYTES + 1);
    let error = match limited.read_to_string(&mut script) {
        _ if limited.limit() == 0 => Error::input(format!("the script is longer than {} MiB", MAX_SCRIPT_BYTES >> 20))
            .help("split it; INGEST JUDGMENTS loads many judgments at once"),
        Ok(_) => return Ok(script),
        Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
            Error::input("the script is not UTF-8").help("save it as UTF-8")
        }
        Err(cause) => Error::io(name, cause),
    };
    Err(error.in_file(name.display()))
}
