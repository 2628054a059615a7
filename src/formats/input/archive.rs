//! Unpacking zip and tar archives into a temporary folder.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use tempfile::TempDir;
use zip::ZipArchive;
use zip::result::ZipError;

use super::file::{Data, Watched, too_large, unpacked_limit};
use super::{InputFile, is_hidden};
use crate::error::{Error, Result};
use crate::monitor::Monitor;

const MAX_NESTING: usize = 3;
const MAX_MEMBERS: usize = 200_000;

/// Collects files, with the members of each archive in its place.
///
/// Members are stored under numbers: a name from an archive is only ever shown, and never used as a path.
pub(super) struct Unpacker<'a> {
    encoding: Option<&'static Encoding>,
    monitor: &'a Monitor,
    files: Vec<InputFile>,
    scratch: Option<Arc<TempDir>>,
    stored: usize,
    /// The bytes that the outermost archive may still unpack to.
    budget: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(encoding: Option<&'static Encoding>, monitor: &'a Monitor) -> Self {
        Self { encoding, monitor, files: Vec::new(), scratch: None, stored: 0, budget: 0 }
    }

    pub fn finish(self) -> Vec<InputFile> {
        self.files
    }

    pub fn add_file(&mut self, name: &str, path: &Path) -> Result<()> {
        let size = path.metadata().map_err(|cause| Error::io(path, cause))?.len();
        let data = Data::Disk { path: path.into(), _scratch: None };
        self.budget = unpacked_limit(size);
        self.add(InputFile::new(name, data, size, self.encoding, self.monitor), 0)
    }

    /// Adds what can be read only once, by way of a temporary file.
    pub fn add_stream(&mut self, name: &str, stream: impl Read) -> Result<()> {
        self.budget = u64::MAX - 1;
        let stream = Watched::new(stream, format!("reading {name}"), None, self.monitor);
        let file = self.store(name, stream).map_err(|cause| match cause.downcast::<Error>() {
            Ok(error) => error,
            Err(cause) => Error::io(name, cause),
        })?;
        self.budget = unpacked_limit(file.size());
        self.add(file, 0)
    }

    fn add(&mut self, file: InputFile, depth: usize) -> Result<()> {
        let mut start = Vec::new();
        file.bytes()?.take(512).read_to_end(&mut start).map_err(|cause| file.error(&cause))?;
        let is_zip = start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06");
        let is_tar = start.len() == 512
            && (start[257..].starts_with(b"ustar") || file.extension() == "tar")
            && start.contains(&0);
        // Office documents are zip files too, but their parts are of no use.
        let is_document = matches!(file.extension(), "xlsx" | "ods" | "docx" | "odt" | "epub");
        if is_document || !(is_zip || is_tar) {
            self.files.push(file);
            return Ok(());
        }
        if depth == MAX_NESTING {
            return Err(Error::input(format!("archives are nested more than {MAX_NESTING} deep"))
                .in_file(file.name())
                .help("unpack it yourself and give the result"));
        }
        let members = if is_zip { self.unzip(&file) } else { self.untar(&file) };
        let mut members = members.map_err(|cause| file.error(&cause))?;
        members.sort_by(|a, b| Path::new(a.name()).cmp(Path::new(b.name())));
        members.into_iter().try_for_each(|member| self.add(member, depth + 1))
    }

    fn unzip(&mut self, archive: &InputFile) -> io::Result<Vec<InputFile>> {
        let explain = |cause| match cause {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => io::Error::other(
                Error::input(format!("this kind of zip file cannot be read: {cause}"))
                    .in_file(archive.name())
                    .help("unpack it yourself and give the result"),
            ),
            _ => cause.into(),
        };
        let path = archive.path().ok_or(io::ErrorKind::NotSeekable)?;
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(explain)?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let member = zip.by_index(index).map_err(explain)?;
            if member.is_file() {
                let (name, size) = (member.name()?.into_owned(), member.size());
                let member = Watched::new(member, format!("unpacking {name}"), Some(size), self.monitor);
                members.extend(self.store_member(archive, &name, size, member)?);
            }
        }
        Ok(members)
    }

    fn untar(&mut self, archive: &InputFile) -> io::Result<Vec<InputFile>> {
        let mut tar = tar::Archive::new(archive.bytes().map_err(io::Error::other)?);
        let mut members = Vec::new();
        for member in tar.entries()? {
            let member = member?;
            if member.header().entry_type().is_file() {
                let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
                members.extend(self.store_member(archive, &name, member.size(), member)?);
            }
        }
        // The checksum of a compressed archive comes after its last member.
        io::copy(&mut tar.into_inner(), &mut io::sink())?;
        Ok(members)
    }

    fn store_member(
        &mut self,
        archive: &InputFile,
        name: &str,
        size: u64,
        bytes: impl Read,
    ) -> io::Result<Option<InputFile>> {
        if name.split(['/', '\\']).any(is_hidden) {
            return Ok(None);
        }
        if self.stored >= MAX_MEMBERS {
            let error = Error::input(format!("the archives hold more than {MAX_MEMBERS} files"));
            return Err(io::Error::other(
                error.in_file(archive.name()).help("unpack them yourself and give the folder"),
            ));
        }
        if size > self.budget {
            return Err(io::Error::other(too_large().in_file(archive.name())));
        }
        let member = self.store(&format!("{}/{}", archive.name(), name.trim_start_matches("./")), bytes)?;
        if member.size() < size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Some(member))
    }

    fn store(&mut self, name: &str, bytes: impl Read) -> io::Result<InputFile> {
        let scratch = match &self.scratch {
            Some(scratch) => scratch.clone(),
            None => self.scratch.insert(Arc::new(TempDir::with_prefix("vazhe-")?)).clone(),
        };
        self.stored += 1;
        let path = scratch.path().join(self.stored.to_string());
        let size = io::copy(&mut bytes.take(self.budget.saturating_add(1)), &mut File::create(&path)?)?;
        self.budget = self.budget.checked_sub(size).ok_or_else(|| io::Error::other(too_large().in_file(name)))?;
        Ok(InputFile::new(name, Data::Disk { path, _scratch: Some(scratch) }, size, self.encoding, self.monitor))
    }
}
