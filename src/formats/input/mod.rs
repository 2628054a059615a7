//! From what a statement names (a path, a glob, an address, an archive) to files that can be read as text.

mod address;
mod archive;
#[cfg(feature = "download")]
mod download;
mod file;
mod lines;
mod options;
mod read_ahead;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use self::archive::Unpacker;
pub(crate) use self::file::InputFile;
pub(crate) use self::lines::{Lines, MAX_LINE_BYTES, undecodable};
pub(crate) use self::options::{Direction, Options};
use crate::error::{Error, Result};
use crate::monitor::Monitor;

/// The files behind one location, in a fixed order. Each can be read any number of times.
#[derive(Debug)]
pub(crate) struct Input {
    name: String,
    /// The query of the address that it came from, which its files' names leave out.
    query: Option<String>,
    files: Vec<InputFile>,
    options: Options,
}

impl Input {
    /// Finds, fetches and unpacks whatever `location` names. There is always at least one file.
    pub fn open(location: &str, options: &Options, monitor: &Monitor) -> Result<Self> {
        let mut unpacker = Unpacker::new(options.encoding()?, monitor);
        let path = Path::new(location);
        let (mut name, mut query) = (location.to_owned(), None);
        if location == "-" {
            unpacker.add_stream("standard input", io::stdin().lock())?;
        } else if path.exists() {
            add_path(&mut unpacker, path)?;
        } else if let Some(addresses) = address::resolve(location)? {
            if location.contains("://") {
                name = address::public_name(location);
            }
            query = Some(location.split_once('?').unwrap_or_default().1.to_owned());
            add_download(&mut unpacker, &addresses, options, monitor)?;
        } else if location.contains(['*', '?', '[']) {
            matches(location)?.iter().try_for_each(|path| add_path(&mut unpacker, path))?;
        } else {
            add_path(&mut unpacker, path)?;
        }
        let files = unpacker.finish();
        if files.is_empty() {
            return Err(Error::input("there are no files here").in_file(name).help("check the path"));
        }
        Ok(Self { name, query, files, options: options.clone() })
    }

    /// Files that are built into the program.
    pub fn from_memory(
        name: &str,
        files: &[(&str, &'static [u8])],
        options: &Options,
        monitor: &Monitor,
    ) -> Result<Self> {
        let encoding = options.encoding()?;
        let files = files.iter().map(|(name, bytes)| InputFile::in_memory(name, bytes, encoding, monitor)).collect();
        Ok(Self { name: name.into(), query: None, files, options: options.clone() })
    }

    /// The location as the user wrote it, but for an address's password and query.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn files(&self) -> &[InputFile] {
        &self.files
    }

    /// A hash of where a file lies, however its path was written. Standard input lies nowhere.
    pub fn place_of(&self, file: &InputFile) -> Option<u64> {
        let path = Path::new(file.name());
        let place = match &self.query {
            _ if self.name == "-" => return None,
            Some(query) => format!("{}?{query}", file.name()).into(),
            // A member of an archive is named by a path that leads through the archive.
            None => {
                path.ancestors().find_map(|real| Some(real.canonicalize().ok()?.join(path.strip_prefix(real).ok()?)))?
            }
        };
        Some(xxhash_rust::xxh3::xxh3_64(place.as_os_str().as_encoded_bytes()))
    }

    /// The files without the READMEs and licences that come with data. A file named alone is always data.
    pub fn data_files(&self) -> impl Iterator<Item = &InputFile> + Clone {
        self.files.iter().filter(|file| self.files.len() == 1 || !file.is_documentation())
    }

    /// Another file of the resource that `file` belongs to, even if only `file` was named.
    pub fn companion(&self, file: &InputFile, extension: &str) -> Option<InputFile> {
        let named = self.files.iter().find(|other| other.extension() == extension && other.stem() == file.stem());
        named.cloned().or_else(|| file.sibling(extension))
    }

    pub fn options(&self) -> &Options {
        &self.options
    }
}

fn add_path(unpacker: &mut Unpacker, path: &Path) -> Result<()> {
    let metadata = path.metadata().map_err(|cause| Error::io(path, cause))?;
    if metadata.is_file() {
        return unpacker.add_file(&path.to_string_lossy(), path);
    }
    if !metadata.is_dir() {
        // A pipe can be read only once.
        let pipe = File::open(path).map_err(|cause| Error::io(path, cause))?;
        return unpacker.add_stream(&path.to_string_lossy(), pipe);
    }
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())) {
        let entry = entry.map_err(|cause| {
            let path = cause.path().unwrap_or(path).to_owned();
            Error::io(path, cause.into())
        })?;
        if entry.file_type().is_file() {
            unpacker.add_file(&entry.path().to_string_lossy(), entry.path())?;
        }
    }
    Ok(())
}

/// Whether a file or folder is one that systems and editors leave behind.
fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && name != "." && name != "..")
        || name.starts_with("~$")
        || name.ends_with('~')
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

/// The paths that match a glob, without those inside a folder that matches too.
fn matches(pattern: &str) -> Result<Vec<PathBuf>> {
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(pattern, options).map_err(|cause| {
        Error::input(format!("no such file, and as a pattern it has {}", cause.msg))
            .in_file(pattern)
            .help("check the path")
    })?;
    let mut paths = found
        .map(|path| {
            path.map_err(|cause| {
                let path = cause.path().to_owned();
                Error::io(path, cause.into())
            })
        })
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !path.file_name().is_some_and(|name| is_hidden(&name.to_string_lossy())));
    paths.sort();
    paths.dedup_by(|path, folder| path.starts_with(folder));
    if paths.is_empty() {
        return Err(Error::input("no file matches this pattern")
            .in_file(pattern)
            .help("check the path; a relative one starts at the current folder"));
    }
    Ok(paths)
}

/// Adds the file from the first of several mirrors that has it.
#[cfg(feature = "download")]
fn add_download(unpacker: &mut Unpacker, mirrors: &[String], options: &Options, monitor: &Monitor) -> Result<()> {
    let (address, path) = download::fetch(mirrors, options, monitor)?;
    unpacker.add_file(&address::public_name(address), &path)
}

#[cfg(not(feature = "download"))]
fn add_download(_: &mut Unpacker, mirrors: &[String], _: &Options, _: &Monitor) -> Result<()> {
    Err(Error::statement(format!("this build cannot download {}", address::public_name(&mirrors[0])))
        .help("download the file yourself and give its path, or build vazhe with the `download` feature"))
}
