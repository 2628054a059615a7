//! Running the stages of a read. Each pushes its rows to the next, so a `LIMIT` stops them all.

use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Context;
use super::reads::{Call, Out, Read, Stop, Subject, Takes, probability};
use crate::error::{Error, Result};
use crate::lookup::Synset;
use crate::model::{Lang, SynsetId, Text};
use crate::query::plan::Stage;
use crate::query::relational::{Alphabet, RowSink, Value, check_room};
use crate::query::syntax::ast::Source;

/// Rows between two checks for cancellation.
const CHECK_EVERY: u64 = 256;

pub(super) fn run<'a>(stages: &[Stage], context: Context<'a, '_>, sink: &mut RowSink<'_, 'a>) -> Result<()> {
    let Some((stage, before)) = stages.split_last() else { return Ok(()) };
    let lang = || language_of_rows(stages, context);
    let alphabet = Alphabet::of(&lang);
    let mut clauses = stage.clauses.start(context.params, context.snapshot, &alphabet)?;
    // Only for explaining an empty result, which is not worth any time when nobody listens.
    let p = context.monitor.is_listening().then(|| stage.p_column()).flatten().filter(|&p| stage.clauses.filters_on(p));
    let (mut produced, mut best) = (0u64, 0.0f64);
    let mut produce = |row: &[Value<'a>]| {
        produced += 1;
        if produced.is_multiple_of(CHECK_EVERY) {
            context.monitor.check()?;
        }
        best = p.and_then(|p| row[p].as_f64()).map_or(best, |p| best.max(p));
        clauses.push(row, sink)
    };
    match stage.read {
        None => run(before, context, &mut produce)?,
        Some(read) if before.is_empty() => first(stage, read, context, &mut produce)?,
        Some(read) => piped(stage, read, before, context, &mut produce)?,
    }
    clauses.finish(sink)?;
    if p.is_some() && clauses.rejected_every_row() {
        context.monitor.note(format!("no row meets the condition; the best p there is {best}"));
    }
    Ok(())
}

/// The language that the last stage's text is taken to be in: the last that the pipeline names, or
/// else the database's only one besides English.
fn language_of_rows(stages: &[Stage], context: Context<'_, '_>) -> Option<Lang> {
    let mut named = stages.iter().rev().filter_map(|stage| match stage.written.source.as_deref()? {
        Source::Translate { to, .. } => Some(context.params.lang(to).ok()),
        _ => Some(stage.written.lang.as_ref().and_then(|lang| context.params.lang(lang).ok())),
    });
    // English in an earlier read says nothing of the words that a later one finds.
    let is_foreign = |lang: &Lang| *lang != Lang::ENGLISH;
    let only = || context.snapshot.languages().into_iter().filter(|lang| is_foreign(lang)).exactly_one().ok().cloned();
    named.next().flatten().or_else(|| named.flatten().find(is_foreign)).or_else(only)
}

/// Gives `then` the call of a first stage, whose subject is its operand.
pub(super) fn with_call<'a, T>(
    stage: &Stage,
    context: Context<'a, '_>,
    then: impl FnOnce(&mut Call<'a, '_>) -> Result<T>,
) -> Result<T> {
    let source = stage.written.source.as_ref().ok_or_else(|| Error::statement("a read is missing"))?;
    let lang = stage
        .written
        .lang
        .as_ref()
        .map(|lang| context.lang(lang, stage.read.is_some_and(|read| read.any_lang)))
        .transpose()?;
    let word = source.operand().map(|word| context.params.text(word)).transpose()?;
    let subject = Subject { word: word.as_deref(), lang: None, synset: None };
    then(&mut Call { context, stage, source, lang: lang.as_ref(), subject, is_piped: false, memo: &OnceCell::new() })
}

fn first<'a>(stage: &Stage, read: &Read, context: Context<'a, '_>, sink: &mut RowSink<'_, 'a>) -> Result<()> {
    with_call(stage, context, |call| {
        let operand = call.source.operand();
        match (read.takes, operand, call.source.link()) {
            (Takes::Synsets, Some(operand), _) => {
                for subject in call.synsets_of(operand)? {
                    if flow((read.run)(&Call { subject, ..*call }, &mut Out(sink)))?.is_break() {
                        break;
                    }
                }
                return Ok(());
            }
            (_, _, Some(link)) => {
                let synset = context.snapshot.synset(&context.params.text(&link.synset)?);
                call.subject.synset = Some(synset.map_err(|error| error.at(link.synset.span()))?);
            }
            _ => {}
        }
        flow((read.run)(call, &mut Out(sink))).map(drop)
    })
}

/// Runs a read for each distinct subject among the rows of the stages before it.
fn piped<'a>(
    stage: &Stage,
    read: &Read,
    before: &[Stage],
    context: Context<'a, '_>,
    sink: &mut RowSink<'_, 'a>,
) -> Result<()> {
    let (feed, tables) = (stage.feed, &*context.snapshot.tables);
    let langs = tables.langs();
    let mut seen = FxHashSet::<(Option<Text>, Option<&Lang>, Option<SynsetId>)>::default();
    with_call(stage, context, |call| {
        run(before, context, &mut |row: &[Value<'a>]| {
            let cell = |column: Option<usize>| column.map(|column| &row[column]);
            let word = cell(feed.word).and_then(Value::as_str);
            let lang = cell(feed.lang)
                .and_then(|lang| langs.iter().copied().find(|known| lang.as_str() == Some(known.as_str())));
            let key = cell(feed.synset).and_then(Value::as_synset).filter(|_| read.takes != Takes::Word);
            let synset: Option<Synset<'a>> = key.map(|key| context.snapshot.synset_by_key(key)).transpose()?.flatten();
            let identity = match read.takes {
                Takes::Synsets if !read.per_sense => (None, None, synset.map(|synset| synset.id)),
                _ => (word.map(Text::from), lang, synset.map(|synset| synset.id)),
            };
            let is_missing =
                read.takes != Takes::Synsets && word.is_none() || read.takes != Takes::Word && synset.is_none();
            check_room(seen.len())?;
            if is_missing || !seen.insert(identity) {
                return Ok(Continue(()));
            }
            let call = Call { subject: Subject { word, lang, synset }, is_piped: true, ..*call };
            if feed.p.is_none() {
                return flow((read.run)(&call, &mut Out(sink)));
            }
            let factors = [feed.p, feed.via_p].map(|column| cell(column).and_then(Value::as_f64));
            let carried = factors[0].map_or(Value::Null, |p| probability((p * factors[1].unwrap_or(1.0)) as f32));
            let mut carry =
                |row: &[Value<'a>]| sink(&row.iter().chain([&carried]).cloned().collect::<SmallVec<[_; 16]>>());
            flow((read.run)(&call, &mut Out(&mut carry)))
        })
    })
}

fn flow(outcome: Result<(), Stop>) -> Result<ControlFlow<()>> {
    match outcome {
        Ok(()) => Ok(Continue(())),
        Err(Stop::Enough) => Ok(Break(())),
        Err(Stop::Failed(error)) => Err(error),
    }
}
