//! `VERIFY`: every checksum, sled against the snapshots, and the references between tables.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Stop, Takes, columns};
use crate::error::{Error, ErrorKind};
use crate::store::{self, Finding, Generation};
use crate::tables::Tables;

pub(super) static VERIFY: Read = Read {
    has_lang: false,
    touches_files: |_| true,
    ..Read::new(
        Takes::Nothing,
        columns![part: Text, checked: Text, status: Text, detail: Text],
        "read every byte of the database",
        verify,
    )
};

fn verify<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let path = call.snapshot.path.as_deref();
    let mut findings =
        path.map_or_else(|| call.tables().generation.verify(), |path| store::verify(path, call.monitor))?;
    let mut cycles = Vec::new();
    if findings.iter().all(Finding::is_sound) {
        let tables =
            Tables::open(path.map_or_else(|| Ok(call.tables().generation.clone()), |path| Generation::open(path))?)?;
        findings.extend(tables.check_references(call.monitor)?);
        if let Some(base) = tables.base.as_ref().filter(|_| findings.iter().all(Finding::is_sound)) {
            for &id in &base.about()?.cycles {
                let above = crate::lookup::Synset::new(&tables, id)?.ancestors()?;
                cycles.push(format!(
                    "hypernym cycle: {} and {}",
                    base.key(id)?,
                    above.iter().map(|synset| synset.key()).join(", ")
                ));
            }
        }
    }
    let rows = findings.iter().map(|finding| {
        let status = if finding.damage.is_some() { "damaged" } else { "ok" };
        [finding.part.to_string().into(), finding.copy.into(), status.into(), finding.damage.clone().into()]
    });
    let notes = cycles.into_iter().map(|cycle| ["base".into(), "references".into(), "note".into(), cycle.into()]);
    let sent = rows.chain(notes).try_for_each(|row| out.row(&row));
    let damaged = findings
        .iter()
        .filter(|finding| finding.damage.is_some())
        .map(|finding| format!("{} ({})", finding.part, finding.copy))
        .join(", ");
    if damaged.is_empty() {
        return sent;
    }
    // With neither manifest there is no list of parts, and so no other finding.
    let remedy =
        if findings.iter().any(|finding| finding.copy != "manifest") { "run REPAIR" } else { "restore a backup" };
    Err(Stop::Failed(Error::new(ErrorKind::Damaged, format!("damaged: {damaged}")).help(remedy)))
}
