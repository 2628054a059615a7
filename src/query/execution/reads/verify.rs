//! `VERIFY`: every checksum, sled against the snapshots, and the references between tables.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Stop, Takes, columns};
use crate::error::{Error, ErrorKind, Result};
use crate::store::{self, Finding, Generation};
use crate::tables::{Language, Tables};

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
    if findings.iter().all(|finding| finding.damage.is_none()) {
        let tables =
            Tables::open(path.map_or_else(|| Ok(call.tables().generation.clone()), |path| Generation::open(path))?)?;
        findings.push(Finding::of("base", "references", &base_references(&tables))?);
        for language in &tables.languages {
            call.monitor.check()?;
            findings.push(Finding::of(language.lang.as_str(), "references", &references(&tables, language))?);
        }
        if let Some(base) = &tables.base {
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
    match damaged.is_empty() {
        true => sent,
        false => Err(Stop::Failed(Error::new(ErrorKind::Damaged, format!("damaged: {damaged}")).help("run REPAIR"))),
    }
}

// A table refuses a record number that it lacks, so following each reference checks it.

fn base_references(tables: &Tables) -> Result<()> {
    let Some(base) = &tables.base else { return Ok(()) };
    for id in 0..base.len() {
        let synset = base.synset(id)?;
        let senses = synset.members.iter().flat_map(|member| &member.relations).map(|&(_, target, _)| target);
        synset
            .relations
            .iter()
            .map(|&(_, target)| target)
            .chain(senses)
            .chain(base.node(id)?.parents)
            .try_for_each(|id| base.key(id).map(drop))?;
    }
    (0..base.lemma_count())
        .try_for_each(|lemma| base.entry(lemma)?.iter().try_for_each(|sense| base.key(sense.synset).map(drop)))
}

fn references(tables: &Tables, language: &Language) -> Result<()> {
    let vocabulary = &language.vocabulary;
    for id in 0..vocabulary.len() {
        vocabulary.headword(vocabulary.word(id)?.headword)?;
        let Some(graph) = &language.graph else { continue };
        let (last_neighbor, last_sentence) = (graph.row(id)?.pop(), graph.sentences_with(id)?.pop());
        last_neighbor.map(|edge| vocabulary.word(edge.word)).transpose()?;
        last_sentence.map(|sentence| language.sentence(sentence)).transpose()?;
    }
    let Some(links) = &language.links else { return Ok(()) };
    for rank in 0..links.len() {
        let link = links.link(rank)?;
        vocabulary.word(link.word).and(tables.base()?.key(link.synset))?;
    }
    tables.verdicts().map(drop)
}
