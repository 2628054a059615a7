//! Durable storage, which knows nothing of wordnets.
//!
//! A database is a set of named, immutable [`Part`]s, each a few [`Table`]s of numbered records.
//! A part is recorded in a sled database of its own and published from there as a snapshot file,
//! which readers map. One manifest lists the parts, and renaming it is the commit.

mod check;
pub(crate) mod codec;
mod copy;
mod folder;
mod generation;
mod index;
mod lock;
mod manifest;
mod part;
mod record;
mod scratch;
mod snapshot;
mod writer;

pub(crate) use check::{Finding, Repair, repair, verify};
pub(crate) use copy::{backup, bundle};
pub(crate) use generation::Generation;
pub(crate) use index::Index;
pub(crate) use part::{Part, Table};
pub(crate) use scratch::Scratch;
pub(crate) use writer::{Copies, PartWriter, Writer};
