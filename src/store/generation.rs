//! One commit, opened for reading.

use std::collections::BTreeMap;
use std::path::Path;

use bytes::Bytes;

use super::folder::{Folder, MANIFEST, unreadable};
use super::manifest::{MAGIC, Manifest, PartInfo};
use super::part::Part;
use super::snapshot;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Text;

/// The parts of one commit. All are mapped at once, so that later commits cannot take one away.
#[derive(Clone, Default)]
pub(crate) struct Generation {
    pub number: u64,
    pub catalog: Vec<u8>,
    pub parts: BTreeMap<Text, Part>,
}

impl Generation {
    /// Opens the newest commit of a database folder, or a bundle.
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_file() {
            let bytes = snapshot::map(path).map_err(|cause| Error::io(path, cause))?;
            return Self::from_bundle(bytes).map_err(|error| error.in_file(path.display()));
        }
        let folder = Folder::new(path);
        let mut manifest = folder.committed(MANIFEST)?;
        loop {
            let error = match Self::map(&folder, &manifest) {
                Ok(generation) => return Ok(generation),
                Err(error) => error,
            };
            // A writer may have committed, and cleared these parts, since the manifest was read.
            let newest = folder.manifest(MANIFEST)?;
            if newest == manifest {
                return Err(error);
            }
            manifest = newest;
        }
    }

    /// Whether this is still the newest commit at `path`. A bundle never changes.
    pub fn is_current(&self, path: &Path) -> Result<bool> {
        if path.is_file() {
            return Ok(true);
        }
        let newest = Folder::new(path).manifest(MANIFEST)?;
        Ok(newest.generation == self.number && newest.parts.values().eq(self.parts.values().map(Part::info)))
    }

    /// Opens a bundle: a manifest followed by the snapshots that it lists.
    pub fn from_bundle(mut bytes: Bytes) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::new(ErrorKind::NotADatabase, "this is not a vazhe database")
                .help("name a database folder, or a .vazhe file made by EXPORT"));
        }
        let (manifest, len) = Manifest::from_bytes(&bytes)?;
        bytes = bytes.slice(len..);
        Self::assemble(&manifest, |name, info| {
            Part::new(name, info.clone(), bytes.split_to(bytes.len().min(info.snapshot.len as usize)))
        })
    }

    pub(super) fn map(folder: &Folder, manifest: &Manifest) -> Result<Self> {
        Self::assemble(manifest, |name, info| map_part(folder, name, info))
    }

    fn assemble(manifest: &Manifest, mut open: impl FnMut(&str, &PartInfo) -> Result<Part>) -> Result<Self> {
        let parts =
            manifest.parts.iter().map(|(name, info)| Ok((name.clone(), open(name, info)?))).collect::<Result<_>>()?;
        Ok(Self { number: manifest.generation, catalog: manifest.catalog.clone(), parts })
    }
}

pub(super) fn map_part(folder: &Folder, name: &str, info: &PartInfo) -> Result<Part> {
    let path = folder.snapshot(info.file);
    let bytes = snapshot::map(&path).map_err(|cause| unreadable(&format!("the snapshot of {name}"), &path, cause))?;
    Part::new(name, info.clone(), bytes).map_err(|error| error.in_file(path.display()))
}
