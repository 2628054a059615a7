//! `STATS` and `SOURCES`.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::lookup::LIKELY;
use crate::model::Lang;
use crate::query::relational::Value;
use crate::tables::catalog::SourceKind;
use crate::tables::{ENGLISH, Language, clusters, part_name};

pub(super) static STATS: Read = Read::new(
    Takes::Nothing,
    columns![lang: Lang, name: Text, value: Int, detail: Text],
    "read the sizes of the tables",
    stats,
);

fn stats<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let tables = call.tables();
    let is_wanted = |lang: &Lang| call.lang.is_none_or(|named| named == lang);
    if let Some(base) = tables.base.as_ref().filter(|_| is_wanted(&ENGLISH)) {
        let about = base.about()?;
        let edition = Value::from(format!("{}:{}", about.id, about.version));
        let counts = [
            ("synsets", u64::from(base.len()), edition),
            ("lemmas", about.lemmas.into(), Value::Null),
            ("senses", about.senses, Value::Null),
        ];
        counts
            .into_iter()
            .try_for_each(|(name, value, detail)| out.row(&[(&ENGLISH).into(), name.into(), value.into(), detail]))?;
    }
    tables
        .languages
        .iter()
        .filter(|language| is_wanted(&language.lang))
        .try_for_each(|language| language_stats(call, language, out))?;
    if call.lang.is_none() {
        let bytes = tables.generation.parts.values().map(|part| part.size()).sum::<u64>();
        for (name, value) in [
            ("sources", tables.catalog.sources.len() as u64),
            ("commits", tables.generation.number),
            ("snapshot bytes", bytes),
        ] {
            out.row(&[Value::Null, name.into(), value.into(), Value::Null])?;
        }
    }
    Ok(())
}

fn language_stats<'a>(call: &Call<'a, '_>, language: &'a Language, out: &mut Out<'_, 'a>) -> Flow {
    let (tables, lang) = (call.tables(), &language.lang);
    let settings = tables.catalog.languages.get(lang).cloned().unwrap_or_default();
    let mut row = |name: &'static str, value: u64, detail: Option<String>| {
        out.row(&[lang.into(), name.into(), value.into(), detail.into()])
    };
    let entries = tables.catalog.sources_of(SourceKind::Dictionary, lang).iter().map(|source| source.rows).sum();
    row("words", language.vocabulary.len().into(), None)?;
    row("dictionary entries", entries, None)?;
    if let Some(graph) = &language.graph {
        row("sentences", language.sentence_count().into(), None)?;
        row("tokens", language.token_count()?, None)?;
        row("co-occurrences", graph.total()?, None)?;
    }
    if let Some(part) = tables.part(&part_name(lang, clusters::KIND)) {
        let clustered = clusters::StoredClusters::open(part)?.words()?.len() as u64;
        row("clustered words", clustered, Some(format!("method = {}", settings.clusters()?.method.as_str())))?;
    }
    if let Some(links) = &language.links {
        row("links", links.len().into(), Some(settings.links()?.to_string()))?;
        row("likely links", links.first_not(|p| p >= LIKELY)?.into(), Some(format!("built with p ≥ {LIKELY}")))?;
        let verdicts = &tables.verdicts()?.of(lang).all;
        let accepted = verdicts.iter().filter(|verdict| verdict.judgment.right).count();
        row("accepted", accepted as u64, None)?;
        row("rejected", (verdicts.len() - accepted) as u64, None)?;
    }
    Ok(())
}

pub(super) static SOURCES: Read = Read::new(
    Takes::Nothing,
    columns![name: Text, kind: Text, lang: Lang, rows: Int, confidence: Float, base: Bool, path: Text],
    "read the catalog",
    sources,
);

fn sources<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let catalog = &call.tables().catalog;
    catalog.sources.iter().filter(|source| call.lang.is_none_or(|lang| source.langs.contains(lang))).try_for_each(
        |source| {
            let is_wordnet = source.kind == SourceKind::Wordnet;
            out.row(&[
                (&source.name).into(),
                source.kind.as_str().into(),
                source.langs.iter().join(", ").into(),
                source.rows.into(),
                is_wordnet.then(|| probability(source.confidence)).into(),
                (catalog.base == Some(source.id)).into(),
                (&source.location).into(),
            ])
        },
    )
}
