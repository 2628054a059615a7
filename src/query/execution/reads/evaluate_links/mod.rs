//! `EVALUATE LINKS`.

mod chart;
mod reference;

use std::path::PathBuf;

use itertools::Itertools;
use reference::Reference;

use super::trials::trials;
use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::build::Material;
use crate::error::{Error, Result};
use crate::formats::output::Destination;
use crate::links::measures::{BINS, Measures, Scored, size_at};
use crate::links::{self, Convergence, Method, Settings};
use crate::lookup::Linked;
use crate::model::Class;
use crate::query::execution::{each_setting, switch};
use crate::query::relational::Value;
use crate::query::syntax::ast::{Arg, Source, Stage};
use crate::setting::choose;
use crate::tables::links::Link;
use crate::tables::vocabulary::Word;

const SIZES: [usize; 8] = [100, 1_000, 2_000, 5_000, 10_000, 20_000, 38_000, 100_000];
const PRECISIONS: [f64; 5] = [0.95, 0.9, 0.85, 0.8, 0.7];

pub(super) static EVALUATE_LINKS: Read = Read {
    settings: &[
        "method",
        "alpha",
        "sweeps",
        "burn_in",
        "seed",
        "chains",
        "cap",
        "by",
        "top",
        "words",
        "svg",
        "overwrite",
        "encoding",
    ],
    touches_files,
    ..Read::new(
        Takes::Nothing,
        columns![
            method: Text, alpha: Float, sweeps: Int, links: Int, min_p: Float, expected: Float, judged: Int, correct: Int,
            precision: Float, calibration_error: Float, words: Int, synsets: Int, corpus_coverage: Float,
            gold_coverage: Float, burn_in: Int, seed: Int, chains: Int, cap: Text, r_hat: Float, settled: Float,
        ],
        "read the links by falling p, or estimate them for each combination of settings, and compare them with the file",
        evaluate,
    )
};

/// Estimating again needs scratch files, as a build does.
fn touches_files(stage: &Stage) -> bool {
    let is_against = matches!(stage.source.as_deref(), Some(Source::EvaluateLinks { against: Some(_) }));
    is_against || stage.settings.iter().any(|setting| !["by", "top", "words"].contains(&setting.name.as_str()))
}

/// What a row is about.
#[derive(Clone, Copy, Default)]
enum By {
    /// The top links, up to a size.
    #[default]
    Size,
    /// The links in a range of `p`.
    P,
    /// The most top links that hold a precision.
    Precision,
}

/// The settings that are about the evaluation, not about the links.
#[derive(Default)]
struct Options {
    by: By,
    sizes: Vec<usize>,
    corpus_words_only: bool,
    svg: Option<PathBuf>,
    overwrite: bool,
}

/// One ranking of the links.
struct Trial {
    settings: Settings,
    convergence: Option<Convergence>,
    links: Vec<Scored>,
}

fn evaluate<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::EvaluateLinks { against } = call.source else { return Ok(()) };
    let (options, linked) = (Options::read(call)?, only_language(call)?);
    let (tables, language) = (call.tables(), linked.language);
    let built = tables.catalog.languages.get(&language.lang).cloned().unwrap_or_default().links()?;
    let all_settings = trials(call, &built, Settings::NAMES, Settings::set)?;
    all_settings.iter().try_for_each(Settings::check)?;
    let chart = options
        .svg
        .as_ref()
        .map(|path| call.stay_outside(path).and_then(|()| Destination::create(path, options.overwrite)));
    let chart = chart.transpose()?;

    let words: Vec<Word<&str>> =
        (0..language.vocabulary.len()).map(|word| language.vocabulary.word(word)).try_collect()?;
    let mut reference = match against {
        Some(path) => Reference::read(&call.open(path)?, tables, language, call.monitor)?,
        None => Reference::default(),
    };
    let learns = all_settings.iter().any(|settings| settings.method == Method::Ranked);
    reference.leave_out_what_is_known(linked, &words, learns, call.monitor)?;
    let score = |link: Link<()>| {
        let word = &words[link.word as usize];
        let right = reference.verdict(word.headword, link.synset);
        (word.count > 0 || !options.corpus_words_only).then_some(Scored {
            p: link.p,
            word: link.word,
            synset: link.synset,
            count: word.count,
            right,
        })
    };
    let mut rankings = Rankings { call, linked, sources: None };
    let (mut kept, tokens) =
        (Vec::new(), words.iter().filter(|word| word.class != Class::Function).map(|word| u64::from(word.count)).sum());
    let mut rows = Vec::new();
    for settings in all_settings {
        let (links, convergence) =
            if settings == built { rankings.stored()? } else { rankings.estimated(&settings)? };
        let trial = Trial { settings, convergence, links: links.into_iter().filter_map(score).collect() };
        rows.extend(
            options.slices(&trial.links).into_iter().map(|links| row(&trial, links, tokens, reference.right())),
        );
        kept.extend(chart.is_some().then(|| chart::Curves::of(&trial, against.is_some())));
    }
    if let Some((destination, path)) = chart.zip(options.svg) {
        chart::write(&kept, destination, &path)?;
        call.monitor.note(format!("drew the curves to {}", path.display()));
    }
    rows.iter().try_for_each(|row| out.row(row))
}

fn only_language<'a>(call: &Call<'a, '_>) -> Result<Linked<'a>> {
    match Linked::all(call.tables(), call.lang)?[..] {
        [only] => Ok(only),
        [] => Err(Error::statement("there are no estimated links to evaluate").help("INGEST a dictionary first")),
        ref all => Err(Error::statement("several languages have links")
            .help(format!("add LANG with one of {}", all.iter().map(|linked| &linked.language.lang).join(", ")))),
    }
}

fn row<'a>(trial: &Trial, links: &[Scored], tokens: u64, gold: usize) -> [Value<'a>; 20] {
    let (settings, measures) = (&trial.settings, Measures::of(links));
    let figure = |figure: Option<f64>| figure.map(|figure| probability(figure as f32)).into();
    let share = |part: u64, whole: u64| figure((whole > 0).then(|| part as f64 / whole as f64));
    [
        settings.method.as_str().into(),
        probability(settings.alpha),
        settings.sweeps.into(),
        links.len().into(),
        links.last().map(|link| probability(link.p)).into(),
        figure((!links.is_empty()).then_some(measures.expected)),
        measures.judged.into(),
        measures.right.into(),
        figure(measures.precision()),
        figure(measures.calibration_error),
        measures.words.into(),
        measures.synsets.into(),
        share(measures.tokens, tokens),
        share(measures.right as u64, gold as u64),
        settings.burn_in().into(),
        settings.seed.into(),
        settings.chains.into(),
        settings.cap_name().into(),
        trial.convergence.map(|convergence| probability(convergence.r_hat)).into(),
        trial.convergence.map(|convergence| probability(convergence.settled)).into(),
    ]
}

impl Options {
    fn read(call: &Call<'_, '_>) -> Result<Self> {
        let mut options = Self::default();
        let size = |arg: &Arg| call.params.count(arg).map(|size| size as usize);
        options.sizes = call.settings(&["top"]).flat_map(|setting| &setting.values).map(size).try_collect()?;
        each_setting(call.settings(&["by", "words", "svg", "overwrite"]), call.params, |name, value| {
            let rows = [("size", By::Size), ("p", By::P), ("precision", By::Precision)];
            match name {
                "by" => options.by = choose("kind of row", value, &rows)?,
                "words" => {
                    options.corpus_words_only = choose("set of words", value, &[("all", false), ("corpus", true)])?
                }
                "svg" => options.svg = Some(value.into()),
                _ => options.overwrite = switch(value)?,
            }
            Ok(())
        })?;
        Ok(options)
    }

    /// The links that each row is about.
    fn slices<'l>(&self, links: &'l [Scored]) -> Vec<&'l [Scored]> {
        let top = |size: usize| &links[..size.min(links.len())];
        match self.by {
            By::Size if self.sizes.is_empty() => {
                SIZES.into_iter().filter(|&size| size < links.len()).map(top).chain([links]).collect()
            }
            By::Size => self.sizes.iter().copied().map(top).collect(),
            By::P => links.chunk_by(|a, b| a.bin() == b.bin()).take(BINS).collect(),
            By::Precision => {
                PRECISIONS.into_iter().map(|precision| size_at(links, precision)).dedup().map(top).collect()
            }
        }
    }
}

/// A language's links as they were built, or as other settings would have built them. Judgments
/// are not laid over either.
struct Rankings<'a, 'c> {
    call: &'c Call<'a, 'c>,
    linked: Linked<'a>,
    sources: Option<(crate::wordnet::Wordnet, Material)>,
}

type Ranking = (Vec<Link<()>>, Option<Convergence>);

fn bare<S>(Link { p, theta, word, synset, curated, .. }: Link<S>) -> Link<()> {
    Link { p, theta, word, synset, curated, spelling: () }
}

impl Rankings<'_, '_> {
    fn stored(&self) -> Result<Ranking> {
        let stored = self.linked.links;
        let links = (0..stored.len()).map(|rank| stored.link(rank).map(bare)).try_collect()?;
        Ok((links, stored.about()?.and_then(|about| about.convergence)))
    }

    fn estimated(&mut self, settings: &Settings) -> Result<Ranking> {
        let (tables, monitor, language) = (self.call.tables(), self.call.monitor, self.linked.language);
        if self.linked.links.about()?.is_none() {
            return Err(Error::statement("a slice has no sources to estimate links from")
                .help("use the database that it came from"));
        }
        let (wordnet, material) = match &mut self.sources {
            Some(sources) => sources,
            empty => {
                let wordnet = tables.base()?.load()?;
                let material = Material::gather(tables, &wordnet, &language.lang, monitor)?;
                empty.insert((wordnet, material))
            }
        };
        let (words, labels) = (material.words(), material.labels(wordnet)?);
        let estimated = links::estimate(material.lexicon(wordnet, &words), &labels, settings, monitor)?;
        Ok((material.rank(&estimated).0.into_iter().map(bare).collect(), estimated.about.convergence))
    }
}
