//! `SEARCH`.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::lookup::Synset;
use crate::model::Lang;
use crate::query::relational::Value;
use crate::query::syntax::ast::{SearchBy, Source};
use crate::tables::ENGLISH;

pub(super) static SEARCH: Read = Read::new(
    Takes::Nothing,
    columns![word: Word, lang: Lang, matched: Text, synset: Synset, p: Float, lemmas: Text, gloss: Text],
    "walk the word index by prefix, then by near spelling, then the index of gloss words",
    search,
);

fn search<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Search { text, by } = call.source else { return Ok(()) };
    let (text, snapshot) = (call.params.text(text)?, call.context.snapshot);
    let wants = |kind| by.is_none_or(|by| by == kind);
    let mut seen = FxHashSet::default();
    // A word is shown with its likeliest sense.
    let mut word_row = |word: &'a str, lang: &'a Lang, by| {
        if !seen.insert((word, lang)) {
            return Ok(());
        }
        let senses = if call.tables().base.is_some() { snapshot.senses(word, Some(lang))? } else { Vec::new() };
        let best = senses.into_iter().find(|sense| !sense.inflected);
        out.row(&cells(Some(word), lang, by, best.map(|sense| (sense.synset, sense.p))))
    };
    if wants(SearchBy::Prefix) {
        let mut outcome = Ok(());
        let _ = snapshot.starting_with(&text, call.lang, &mut |found| {
            outcome = word_row(found.word, found.lang, "prefix");
            Ok(if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        outcome?;
    }
    if wants(SearchBy::Spelling) {
        snapshot
            .spelled_like(&text, call.lang)?
            .iter()
            .try_for_each(|found| word_row(found.word, found.lang, "spelling"))?;
    }
    if wants(SearchBy::Gloss) && (by.is_some() || call.tables().base.is_some()) {
        let lang = snapshot.languages().into_iter().find(|lang| Some(*lang) == call.lang).unwrap_or(&ENGLISH);
        for synset in snapshot.search_glosses(&text)? {
            let best = synset.senses(Some(lang))?.into_iter().next();
            out.row(&cells(
                best.map(|sense| sense.word),
                lang,
                "gloss",
                Some((synset, best.map_or(1.0, |sense| sense.p))),
            ))?;
        }
    }
    Ok(())
}

fn cells<'a>(word: Option<&'a str>, lang: &'a Lang, by: &'a str, sense: Option<(Synset<'a>, f32)>) -> [Value<'a>; 7] {
    let (summary, p) = sense.map(|(synset, p)| (synset.summary, probability(p))).unzip();
    let [lemmas, gloss] = [summary.map(|summary| summary.lemmas), summary.map(|summary| summary.gloss)];
    [
        word.into(),
        lang.into(),
        by.into(),
        summary.map(|summary| summary.key).into(),
        p.into(),
        lemmas.into(),
        gloss.into(),
    ]
}
