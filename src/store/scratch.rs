//! Working memory that the system may move to disk.

use std::io::{self, BufWriter, Read, Write};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::error::{Error, Result};

/// An array in a temporary file that has no name, so that nothing is left if the process dies.
pub(crate) struct Scratch<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Scratch<T> {
    pub fn zeroed(len: usize, folder: &Path) -> Result<Self> {
        let map = || {
            let mut file = BufWriter::with_capacity(1 << 20, tempfile::tempfile_in(folder)?);
            // Real blocks: a full disk must fail here, and not as a fault in the middle of a store.
            io::copy(&mut io::repeat(0).take((len * size_of::<T>()) as u64), &mut file)?;
            file.flush()?;
            // SAFETY: the file has no name, so nothing else can open it and change it under the mapping.
            unsafe { MmapMut::map_mut(file.get_ref()) }
        };
        map().map(|map| Self(map, PhantomData)).map_err(|cause| Error::io(folder, cause))
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
