//! `SENSES`, `WORDS`, `LINKS`, `TRANSLATE` and `JUDGMENTS`.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::error::{Result, counted};
use crate::lookup::{Sense, Synset};
use crate::model::Lang;
use crate::query::plan::Feed;
use crate::query::relational::{Column, Value};
use crate::query::syntax::ast::Source;
use crate::tables::ENGLISH;
use crate::tables::catalog::SourceId;
use crate::tables::judgments::{self, InForce};

const LINK: &[Column] = columns![word: Word, lang: Lang, pos: Pos, synset: Synset, p: Float, theta: Float, lemmas: Text, gloss: Text, status: Text];
const SENSE: &[Column] = columns![word: Word, lang: Lang, pos: Pos, synset: Synset, p: Float, theta: Float, lemmas: Text, gloss: Text, status: Text, inflected: Bool];

/// A row of [`SENSE`], whose start is a row of [`LINK`] and most of one of `REVIEW`.
#[inline]
pub(super) fn cells<'a>(sense: &Sense<'a>) -> [Value<'a>; 10] {
    let Synset { summary, .. } = sense.synset;
    [
        sense.word.into(),
        sense.lang.into(),
        summary.key.pos.into(),
        summary.key.into(),
        probability(sense.p),
        probability(sense.theta),
        summary.lemmas.into(),
        summary.gloss.into(),
        sense.status.as_str().into(),
        sense.inflected.into(),
    ]
}

fn link_row<'a>(sense: &Sense<'a>, out: &mut Out<'_, 'a>) -> Flow {
    out.row(&cells(sense)[..LINK.len()])
}

pub(super) static SENSES: Read =
    Read { by_falling_p: true, ..Read::new(Takes::Word, SENSE, "look the word up in the word index", senses) };

fn senses<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let senses = call.context.snapshot.senses(call.word(), call.word_lang())?;
    if senses.is_empty() {
        call.note_unknown(call.word())?;
    }
    senses.iter().try_for_each(|sense| out.row(&cells(sense)))
}

pub(super) static WORDS: Read = Read::new(Takes::Synsets, LINK, "look the synset up in the synset index", words);

fn words<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let synset = call.synset()?;
    let senses = synset.senses(call.lang)?;
    if let Some(lang) = call.lang.filter(|_| senses.is_empty() && !call.is_piped) {
        call.monitor.note(format!("{} ({}) has no word in {lang}", synset.key(), synset.summary.lemmas));
    }
    senses.iter().try_for_each(|sense| link_row(sense, out))
}

pub(super) static LINKS: Read = Read { by_falling_p: true, ..Read::new(Takes::Nothing, LINK, "", links) };

/// The index that the condition of `LINKS` lets it use.
pub(in crate::query::execution) enum Route<'r> {
    Words(Vec<Value<'r>>),
    Synsets(Vec<Value<'r>>),
    /// The ranking, between these values of `p`.
    Ranking(std::ops::RangeInclusive<f64>),
}

impl<'r> Route<'r> {
    pub fn of(call: &Call<'_, 'r>) -> Result<Self> {
        let (clauses, columns) = (&call.stage.clauses, Feed::of(LINK));
        let pinned =
            |column: Option<usize>| clauses.pinned(column.unwrap_or_default(), call.context.params, call.snapshot);
        Ok(match (pinned(columns.word)?, pinned(columns.synset)?) {
            (Some(words), _) => Route::Words(words),
            (None, Some(synsets)) => Route::Synsets(synsets),
            (None, None) => Route::Ranking(clauses.bounds(columns.p.unwrap_or_default(), call.params)?),
        })
    }

    pub fn describe(&self) -> String {
        match self {
            Route::Words(words) => format!("look {} up in the word index", counted(words.len(), "word")),
            Route::Synsets(synsets) => format!("look {} up in the synset index", counted(synsets.len(), "synset")),
            Route::Ranking(p) => {
                let [low, high] = [p.start().max(0.0), p.end().min(1.0)].map(|bound| probability(bound as f32));
                format!("walk the index by p from {high} down to {low}, only as far as rows are wanted")
            }
        }
    }
}

fn links<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let snapshot = call.context.snapshot;
    // A condition on the language names it as well as LANG does.
    let pinned = call.stage.clauses.pinned(Feed::of(LINK).lang.unwrap_or_default(), call.params, snapshot)?;
    let pinned: Option<Vec<Lang>> =
        pinned.map(|tags| tags.iter().filter_map(|tag| tag.as_str()?.parse().ok()).collect());
    let is_wanted = |lang: &&Lang| match (call.lang, &pinned) {
        (Some(named), _) => named == *lang,
        (None, Some(named)) => named.contains(lang),
        (None, None) => **lang != ENGLISH,
    };
    let langs = snapshot.languages().into_iter().filter(is_wanted).collect_vec();
    call.tables().base()?;
    if langs.is_empty() && pinned.is_none() {
        call.monitor.note("the database has only the base wordnet, whose links LANG en selects");
    }
    let mut found: Vec<Sense<'a>> = Vec::new();
    match Route::of(call)? {
        Route::Ranking(bounds) => {
            let shown = |p| probability(p).as_f64().unwrap_or_default();
            for sense in snapshot.ranked_links(&langs, |p| shown(p) > *bounds.end())? {
                // The first row past the bound is let through to the filter, so that the best p is known.
                link_row(sense.as_ref().map_err(Clone::clone)?, out)?;
                if shown(sense?.p) < *bounds.start() {
                    break;
                }
            }
        }
        Route::Words(words) => {
            for (word, lang) in words.iter().filter_map(Value::as_str).cartesian_product(&langs) {
                for sense in snapshot.senses(word, Some(lang))?.into_iter().filter(|sense| !sense.inflected) {
                    // An English synset may hold the word in two letter cases.
                    found.extend(if **lang == ENGLISH { sense.synset.senses(Some(lang))? } else { vec![sense] });
                }
            }
        }
        Route::Synsets(keys) => {
            for (key, lang) in keys.iter().filter_map(Value::as_synset).cartesian_product(&langs) {
                found.extend(snapshot.synset_by_key(key)?.map_or(Ok(Vec::new()), |synset| synset.senses(Some(lang)))?);
            }
        }
    }
    found.sort_by(Sense::rank);
    found.dedup_by(|a, b| a.rank(b).is_eq());
    found.iter().try_for_each(|sense| link_row(sense, out))
}

pub(super) static TRANSLATE: Read = Read {
    by_falling_p: true,
    ..Read::new(
        Takes::Word,
        columns![word: Word, lang: Lang, pos: Pos, synset: Synset, p: Float, lemmas: Text, gloss: Text, of: Text],
        "look the word up in the word index, and its synsets in the synset index",
        translate,
    )
};

fn translate<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Translate { to, .. } = call.source else { return Ok(()) };
    let to = call.context.lang(to, false)?;
    let pairs = call.context.snapshot.translations(call.word(), call.word_lang(), &to)?;
    if pairs.is_empty() {
        call.note_missing(call.word(), &format!("shares no synset with a word of {to}"))?;
    }
    pairs.iter().try_for_each(|(from, to)| {
        let [word, lang, pos, synset, _, _, lemmas, gloss, ..] = cells(to);
        out.row(&[word, lang, pos, synset, probability(from.p * to.p), lemmas, gloss, from.word.into()])
    })
}

pub(super) static JUDGMENTS: Read = Read::new(
    Takes::Nothing,
    columns![word: Word, synset: Synset, label: Int, lang: Lang, ili: Text, source: Text, lemmas: Text, gloss: Text],
    "read the log of judgments",
    judgments,
);

fn judgments<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let tables = call.tables();
    let source =
        |id: SourceId| tables.catalog.sources.iter().find(|source| source.id == id).map(|source| source.name.as_str());
    for InForce { synset, judgment, .. } in judgments::in_force(tables)? {
        if call.lang.is_some_and(|lang| *lang != judgment.lang) {
            continue;
        }
        let synset = synset.map(|id| Synset::new(tables, id)).transpose()?;
        let ili = synset.map_or(Ok(judgment.ili.map(|number| format!("i{number}"))), |synset| synset.ili())?;
        out.row(&[
            judgment.word.into_string().into(),
            synset.map_or(judgment.synset, |synset| synset.key()).into(),
            i64::from(judgment.right).into(),
            judgment.lang.to_string().into(),
            ili.into(),
            judgment.source.and_then(source).into(),
            synset.map(|synset| synset.summary.lemmas).into(),
            synset.map(|synset| synset.gloss()).into(),
        ])?;
    }
    Ok(())
}
