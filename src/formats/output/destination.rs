//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::{Builder, TempPath};

use crate::error::{Error, ErrorKind, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// A buffered writer to a hidden file beside the path, which [`finish`](Self::finish) renames and a drop removes.
/// A path that ends in `.gz` is compressed.
pub(crate) struct Destination {
    writer: BufWriter<Sink>,
    draft: TempPath,
    path: PathBuf,
    overwrite: bool,
}

enum Sink {
    Plain(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Destination {
    pub fn create(path: impl AsRef<Path>, overwrite: bool) -> Result<Self> {
        let given = path.as_ref();
        // Through a symbolic link, it is the file linked to that is replaced.
        let path = fs::canonicalize(given).unwrap_or_else(|_| given.into());
        let existing = fs::metadata(&path).ok();
        match &existing {
            Some(found) if !found.is_file() => {
                return Err(Error::new(ErrorKind::Io, "this is a folder or a device, not a file")
                    .in_file(given.display())
                    .help("give the name of a file to write"));
            }
            Some(_) if !overwrite => return Err(exists(given)),
            _ => {}
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened by hand, because a temporary file's own permissions would hide the export from other users.
        let draft = Builder::new().prefix(".vazhe-").suffix(".part").make_in(folder, |path| File::create_new(path));
        let (file, draft) = draft.map_err(|error| Error::io(given, error.kind().into()))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions()).map_err(|error| Error::io(given, error))?;
        }
        let sink = match is_gzip(given) {
            true => Sink::Gzip(Box::new(GzEncoder::new(file, Compression::new(4)))),
            false => Sink::Plain(file),
        };
        Ok(Self { writer: BufWriter::with_capacity(BUFFER_BYTES, sink), draft, path, overwrite })
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result<()> {
        let Self { writer, draft, path, overwrite } = self;
        let file = writer.into_inner().map_err(|error| error.into_error()).and_then(|sink| match sink {
            Sink::Plain(file) => Ok(file),
            Sink::Gzip(encoder) => encoder.finish(),
        });
        file.and_then(|file| file.sync_all()).map_err(|error| Error::io(&path, error))?;
        let renamed = if overwrite { draft.persist(&path) } else { draft.persist_noclobber(&path) };
        renamed.map_err(|failure| match failure.error.kind() {
            io::ErrorKind::AlreadyExists => exists(&path),
            _ => Error::io(&path, failure.error),
        })
    }
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn exists(path: &Path) -> Error {
    Error::new(ErrorKind::Io, "the file already exists")
        .in_file(path.display())
        .help("choose another name, or add WITH overwrite = true to replace it")
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    /// Nothing reads the draft, and flushing a compressor would make its bytes depend on when that happened.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
