//! The statements that change a database.

use std::path::Path;

use super::each_setting;
use crate::build::{Transaction, WordnetOptions};
use crate::error::{Error, Result};
use crate::formats::input::{Input, Options};
use crate::model::{Lang, Text};
use crate::monitor::Monitor;
use crate::query::plan::{Plan, check_settings};
use crate::query::relational::Params;
use crate::query::syntax::ast::{Arg, Command, InputKind, Link, Setting};
use crate::tables::Tables;
use crate::tables::catalog::Overrides;
use crate::{clusters, links};

const WORDNET_SETTINGS: &[&str] = &["confidence", "ili"];

pub(crate) fn check(command: &Command) -> Result<()> {
    match command {
        Command::Ingest { kind: InputKind::Wordnet, settings, .. } => {
            check_settings(settings, &[WORDNET_SETTINGS, Options::NAMES, &["memory"]].concat())
        }
        Command::Ingest { settings, .. } => check_settings(settings, &[Options::NAMES, &["memory"]].concat()),
        Command::BuildLinks { settings, .. } => check_settings(settings, links::Settings::NAMES),
        Command::BuildClusters { settings, .. } => check_settings(settings, clusters::Settings::NAMES),
        _ => Ok(()),
    }
}

/// Runs consecutive writes as one transaction.
pub(crate) fn run(plans: &[Plan], path: &Path, params: &Params, monitor: &Monitor) -> Result<Tables> {
    let repairs = plans.iter().any(|plan| plan.statement.node == Command::Repair);
    let mut transaction =
        if repairs { Transaction::repair(path, monitor)? } else { Transaction::begin(path, monitor)? };
    // Ingests commute, and a wordnet that is in first tells which side of a dictionary is English.
    let is_ingest = |plan: &Plan| matches!(plan.statement.node, Command::Ingest { .. });
    let is_wordnet = |plan: &&Plan| matches!(plan.statement.node, Command::Ingest { kind: InputKind::Wordnet, .. });
    let runs = plans.chunk_by(|a, b| is_ingest(a) && is_ingest(b));
    for plan in runs.flat_map(|run| run.iter().filter(is_wordnet).chain(run.iter().filter(|plan| !is_wordnet(plan)))) {
        let outcome = apply(&plan.statement, &mut transaction, params, monitor);
        outcome.map_err(|error| {
            if error.kind() == crate::ErrorKind::Statement { error.at(plan.statement.span()) } else { error }
        })?;
    }
    transaction.commit()
}

fn apply(command: &Command, transaction: &mut Transaction, params: &Params, monitor: &Monitor) -> Result<()> {
    let language = |lang: &Option<Arg>| lang.as_ref().map(|lang| params.lang(lang)).transpose();
    let texts =
        |link: &Link| Ok::<_, Error>((params.text(&link.word)?.into_owned(), params.text(&link.synset)?.into_owned()));
    match command {
        Command::Ingest { kind, path, lang, settings } => {
            ingest(transaction, *kind, &params.text(path)?, language(lang)?, settings, params, monitor)
        }
        Command::Judge { accept, link, lang } => {
            let (word, synset) = texts(link)?;
            transaction.judge(&word, &synset, language(lang)?.as_ref(), *accept)
        }
        Command::Undo { link, lang } => {
            let link = link.as_ref().map(texts).transpose()?;
            transaction
                .undo(link.as_ref().map(|(word, synset)| (word.as_str(), synset.as_str())), language(lang)?.as_ref())
        }
        Command::BuildLinks { lang, settings } => {
            let mut checked = links::Settings::default();
            transaction.build_links(
                language(lang)?.as_ref(),
                &overrides(settings, params, |name, value| checked.set(name, value))?,
            )
        }
        Command::BuildClusters { words, lang, settings } => {
            let mut checked = clusters::Settings::default();
            let words: Vec<Text> = words.iter().map(|word| params.text(word).map(Text::from)).collect::<Result<_>>()?;
            transaction.build_clusters(
                language(lang)?.as_ref(),
                &words,
                &overrides(settings, params, |name, value| checked.set(name, value))?,
            )
        }
        Command::DropSource { name } => {
            transaction.drop_source(&params.text(name)?).map_err(|error| error.at(name.span()))
        }
        _ => Ok(()),
    }
}

fn overrides(
    settings: &[Setting],
    params: &Params,
    mut check: impl FnMut(&str, &str) -> Result<()>,
) -> Result<Overrides> {
    let mut overrides = Overrides::new();
    each_setting(settings, params, |name, value| {
        check(name, value).map(|()| drop(overrides.insert(name.into(), value.into())))
    })?;
    Ok(overrides)
}

fn mebibytes(value: &str) -> Result<u64> {
    value.parse().map_err(|_| {
        Error::statement(format!("{value} is not an amount of memory")).help("give whole MiB, as in memory = 512")
    })
}

fn ingest(
    transaction: &mut Transaction,
    kind: InputKind,
    location: &str,
    lang: Option<Lang>,
    settings: &[Setting],
    params: &Params,
    monitor: &Monitor,
) -> Result<()> {
    let (mut options, mut wordnet) = (Options::default(), WordnetOptions::default());
    each_setting(settings, params, |name, value| match name {
        "ili" => Input::open(value, &Options::default(), monitor).map(|map| wordnet.ili_map = Some(map)),
        "confidence" => {
            wordnet.confidence = value.parse().ok().filter(|confidence| *confidence > 0.0 && *confidence <= 1.0);
            let invalid =
                || Error::statement(format!("{value} is not a confidence")).help("give a number above 0 and up to 1");
            wordnet.confidence.map(drop).ok_or_else(invalid)
        }
        "memory" => mebibytes(value).map(|mebibytes| transaction.limit_memory(mebibytes.saturating_mul(1 << 20))),
        _ => options.set(name, value),
    })?;
    let input = Input::open(location, &options, monitor)?;
    match (kind, lang) {
        (InputKind::Wordnet, lang) => transaction.ingest_wordnet(&input, &WordnetOptions { lang, ..wordnet }),
        (InputKind::Dictionary, Some(lang)) => transaction.ingest_dictionary(&input, &lang),
        (InputKind::Corpus, Some(lang)) => transaction.ingest_corpus(&input, &lang),
        (InputKind::Judgments, Some(lang)) => transaction.ingest_judgments(&input, &lang),
        (_, None) => Err(Error::statement("the file's language is missing").help("add LANG")),
    }
}
