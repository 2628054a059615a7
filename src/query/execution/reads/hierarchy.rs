//! `HYPERNYMS`, `HYPONYMS`, `RELATED`, `COMMON HYPERNYMS`, `PATH` and `SIMILARITY`.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Subject, Takes, columns};
use crate::error::{Error, Result, did_you_mean};
use crate::lookup::{Follow, Frequencies, Measure, Related, Synset};
use crate::model::{Relation, SynsetId};
use crate::query::execution::each_setting;
use crate::query::relational::{Column, Value};
use crate::query::syntax::ast::{Arg, Depth, Source};

const STEP: &[Column] =
    columns![synset: Synset, relation: Text, depth: Int, lemmas: Text, gloss: Text, words: Text, gap: Bool, of: Synset];

pub(super) static TAXONOMY: Read = Read::new(Takes::Synsets, STEP, "follow the taxonomy, each synset once", walk);

pub(super) static RELATED: Read = Read {
    per_sense: true,
    ..Read::new(
        Takes::Synsets,
        columns![synset: Synset, relation: Text, depth: Int, lemmas: Text, gloss: Text, words: Text, gap: Bool, of: Synset, from_word: Text, to_word: Text],
        "follow the relations of synsets and senses, each synset once",
        walk,
    )
};

/// A row of [`RELATED`], whose start is a row of [`STEP`].
fn cells<'a>(call: &Call<'a, '_>, synset: Synset<'a>, step: Option<&Related<'a>>) -> Result<[Value<'a>; 10]> {
    let words = call.words_for(&synset)?;
    let (gap, (from, to)) = (words.as_ref().map(String::is_empty), step.and_then(|step| step.words).unzip());
    Ok([
        synset.key().into(),
        step.map(|step| step.relation.as_str()).into(),
        step.map_or(0, |step| step.depth).into(),
        synset.summary.lemmas.into(),
        synset.gloss().into(),
        words.into(),
        gap.into(),
        call.synset()?.key().into(),
        from.into(),
        to.into(),
    ])
}

fn walk<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let (follow, depth, width) = match call.source {
        Source::Hypernyms { depth, .. } => (Follow::Hypernyms, depth, STEP.len()),
        Source::Hyponyms { depth, .. } => (Follow::Hyponyms, depth, STEP.len()),
        Source::Related { by, depth, .. } => {
            let relations: &Vec<Relation> =
                call.once(|| by.iter().map(|name| relations(call, name)).flatten_ok().collect())?;
            (Follow::Relations(relations), depth, RELATED.columns.len())
        }
        _ => return Ok(()),
    };
    let depth = match depth {
        None => 1,
        Some(Depth::All) => u32::MAX,
        Some(Depth::Steps(steps)) => call.params.count(steps)?.try_into().unwrap_or(u32::MAX),
    };
    let steps = call.synset()?.walk(follow, call.english_word(), depth)?;
    steps.iter().try_for_each(|step| out.row(&cells(call, step.synset, Some(step))?[..width]))
}

/// The relations that a name after `BY` stands for.
fn relations(call: &Call<'_, '_>, name: &Arg) -> Result<Vec<Relation>> {
    let written = call.params.text(name)?;
    Relation::named(&written).ok_or_else(|| {
        let guess = did_you_mean(&written, Relation::ALL.iter().map(|relation| relation.as_str()));
        Error::statement(format!("there is no relation \"{written}\""))
            .help(format!("{guess}relations have their WN-LMF names, such as antonym, derivation, meronym, mero_part, similar and entails"))
            .at(name.span())
    })
}

/// The second operand of a comparison, which is the same for every subject.
struct Against {
    synsets: Vec<SynsetId>,
    corpus: Option<Frequencies>,
}

fn against<'a, 'c>(call: &Call<'a, 'c>, operand: &Arg) -> Result<(Vec<Synset<'a>>, Option<&'c Frequencies>)> {
    let against = call.once(|| {
        let alone = Call { is_piped: false, subject: Subject { word: None, lang: None, synset: None }, ..*call };
        let synsets = alone.synsets_of(operand)?.iter().filter_map(|other| Some(other.synset?.id)).collect();
        Ok(Against { synsets, corpus: corpus_frequencies(&alone)? })
    })?;
    Ok((against.synsets.iter().map(|&id| Synset::new(call.tables(), id)).try_collect()?, against.corpus.as_ref()))
}

pub(super) static COMMON_HYPERNYMS: Read = Read::new(
    Takes::Synsets,
    columns![synset: Synset, depth: Int, lemmas: Text, gloss: Text, words: Text, of: Synset, other: Synset],
    "climb from both synsets",
    common_hypernyms,
);

fn common_hypernyms<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::CommonHypernyms { b, .. } = call.source else { return Ok(()) };
    for other in against(call, b)?.0 {
        for common in call.synset()?.lowest_common_hypernyms(&other)? {
            let [synset, _, _, lemmas, gloss, words, _, of, ..] = cells(call, common, None)?;
            out.row(&[synset, (*common.depth()?.end()).into(), lemmas, gloss, words, of, other.key().into()])?;
        }
    }
    Ok(())
}

pub(super) static PATH: Read = Read::new(
    Takes::Synsets,
    columns![synset: Synset, relation: Text, step: Int, lemmas: Text, gloss: Text, words: Text],
    "climb from both synsets",
    path,
);

/// Of several synsets that the far end may mean, the nearest.
fn path<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Path { to, .. } = call.source else { return Ok(()) };
    let (start, width) = (call.synset()?, PATH.columns.len());
    let paths: Vec<_> = against(call, to)?.0.iter().map(|other| start.path_to(other)).try_collect()?;
    let Some(path) = paths.iter().flatten().min_by_key(|path| path.len()) else {
        if !call.is_piped && !paths.is_empty() {
            call.monitor.note(format!("{} and {} share no hypernym", start.key(), call.params.text(to)?));
        }
        return Ok(());
    };
    out.row(&cells(call, start, None)?[..width])?;
    path.iter().try_for_each(|step| out.row(&cells(call, step.synset, Some(step))?[..width]))
}

pub(super) static SIMILARITY: Read = Read {
    settings: &["ic"],
    ..Read::new(
        Takes::Synsets,
        columns![score: Float, measure: Text, synset: Synset, other: Synset],
        "climb from both synsets",
        similarity,
    )
};

fn similarity<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Similarity { b, measure, .. } = call.source else { return Ok(()) };
    let parse = |name: &Arg| call.params.text(name)?.parse().map_err(|error: Error| error.at(name.span()));
    let (synset, measure): (_, Measure) = (call.synset()?, measure.as_ref().map_or(Ok(Measure::default()), parse)?);
    let (others, corpus) = against(call, b)?;
    others.iter().try_for_each(|other| {
        let score = synset.similarity_by(other, measure, corpus)?;
        out.row(&[score.into(), measure.as_str().into(), synset.key().into(), other.key().into()])
    })
}

/// What `WITH ic = corpus` asks for.
fn corpus_frequencies(call: &Call<'_, '_>) -> Result<Option<Frequencies>> {
    let mut frequencies = None;
    each_setting(&call.stage.written.settings, call.params, |_, value| {
        frequencies = match value.to_lowercase().as_str() {
            "counts" => None,
            "corpus" => match call.corpus_languages()?[..] {
                [only] => Some(Frequencies::of_corpus(call.tables(), &only.lang)?),
                _ => return Err(Error::statement("several languages have a corpus").help("choose one with LANG")),
            },
            _ => {
                return Err(Error::statement(format!("information content cannot come from \"{value}\""))
                    .help("use counts or corpus"));
            }
        };
        Ok(())
    })?;
    Ok(frequencies)
}
