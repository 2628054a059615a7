//! The figures of `docs/links.md`. No ranker here has seen the labels that it is measured on.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::editions::{Edition, LANGUAGES};
use super::train;
use crate::error::{Error, Result};
use crate::links::measures::{Measures, Scored};
use crate::links::{Kind, Label, Labels, Ranker, Settings, Study, review};
use crate::model::{SynsetId, WordId};
use crate::monitor::Monitor;

const TOP: usize = 10_000;
const FOLDS: u64 = 4;
const REVIEWED: usize = 500;

type Studied<'a> = (&'a Edition, Study<'a>);
type Verdicts = FxHashMap<(WordId, SynsetId), bool>;

pub(super) fn run(name: &str, studies: &[Studied<'_>], monitor: &Monitor) -> Result<()> {
    match name {
        "transfer" => transfer(studies, monitor),
        "folds" => folds(studies, monitor),
        "review" => {
            studies[1..LANGUAGES.len()].iter().try_for_each(|studied| simulate_review(studied, studies, monitor))
        }
        "ablation" => ablation(&studies[..LANGUAGES.len()], monitor),
        _ => Err(Error::statement(format!("there is no experiment `{name}`"))
            .help("use transfer, folds, review or ablation")),
    }
}

/// Each language, in each edition, ranked by weights from the other two.
fn transfer(studies: &[Studied<'_>], monitor: &Monitor) -> Result<()> {
    for lang in LANGUAGES {
        let ranker = train(studies, |edition, _| edition.recipe.lang != lang, None, monitor)?;
        for studied in studies.iter().filter(|(edition, _)| edition.recipe.lang == lang) {
            let links = rank(&ranker, studied, &Labels::default(), monitor)?;
            monitor.note(format!("transfer\t{}\t{}", studied.0.recipe, summary(studied.0, links)));
        }
    }
    Ok(())
}

/// Each word ranked by weights that have seen no label of it; then also adapted to its language's
/// other words, as a build does.
fn folds(studies: &[Studied<'_>], monitor: &Monitor) -> Result<()> {
    let mut pooled: [[Vec<Scored>; 2]; LANGUAGES.len()] = Default::default();
    for fold in 0..FOLDS {
        let ranker = train(studies, |_, key| fold_of(key) != fold, None, monitor)?;
        for (studied, [plain, adapted]) in studies.iter().zip(&mut pooled) {
            let held_out = |link: &Scored| fold_of(studied.0.key(link.word)) == fold;
            let mut labels = studied.0.labels_of(|key| fold_of(key) != fold);
            labels.judgments.retain(|label| studied.0.given.judgments.contains(label));
            plain.extend(rank(&ranker, studied, &Labels::default(), monitor)?.into_iter().filter(held_out));
            adapted.extend(rank(&ranker, studied, &labels, monitor)?.into_iter().filter(held_out));
        }
    }
    for ((edition, _), rankings) in studies.iter().zip(pooled) {
        for (name, links) in ["folds", "folds, adapted"].into_iter().zip(rankings) {
            monitor.note(format!("{name}\t{}\t{}", edition.recipe, summary(edition, links)));
        }
    }
    Ok(())
}

/// A language's wordnet plays the judge, and weights from the other languages adapt.
fn simulate_review(studied: &Studied<'_>, studies: &[Studied<'_>], monitor: &Monitor) -> Result<()> {
    let (edition, lang) = (studied.0, studied.0.recipe.lang);
    let ranker = train(studies, |other, _| other.recipe.lang != lang, None, monitor)?;
    let before = rank(&ranker, studied, &Labels::default(), monitor)?;
    let queue = review::order(before.iter().map(|link| (link.p, link.word, link.count)));
    let mut choices = vec![("REVIEW".to_owned(), queue[..REVIEWED].iter().map(|&at| before[at]).collect_vec())];
    for seed in 1..=5 {
        let drawn = before.sample(&mut Xoshiro256PlusPlus::seed_from_u64(seed), REVIEWED);
        choices.push((format!("random, seed {seed}"), drawn.copied().collect()));
    }
    for (name, chosen) in choices {
        let label = |link: &Scored| Label { word: link.word, synset: link.synset, right: link.right == Some(true) };
        let labels = Labels { judgments: chosen.iter().map(label).collect(), curated: Vec::new() };
        let (judged, after) = (verdicts(&labels.judgments), rank(&ranker, studied, &labels, monitor)?);
        let verdict = |link: &Scored| judged.get(&(link.word, link.synset)).copied();
        let ruled = |link: &Scored| Scored { p: verdict(link).map_or(link.p, f32::from), ..*link };
        let whole =
            precision(edition, &mut after.iter().map(ruled).collect_vec()) - precision(edition, &mut before.clone());
        let of_others = |links: &[Scored]| {
            precision(edition, &mut links.iter().filter(|link| verdict(link).is_none()).copied().collect_vec())
        };
        let taught = of_others(&after) - of_others(&before);
        monitor.note(format!("review\t{lang}\t{name}\tgain {whole:+.4}; among unjudged links {taught:+.4}"));
    }
    Ok(())
}

/// Weights from half of the words, without one kind of evidence, measured on the other half.
fn ablation(studies: &[Studied<'_>], monitor: &Monitor) -> Result<()> {
    let is_taught = |key: &str| fold_of(key) < FOLDS / 2;
    for hidden in [None].into_iter().chain(Kind::ALL.map(Some)) {
        let ranker = train(studies, |_, key| is_taught(key), hidden, monitor)?;
        let mut line = format!("without\t{}", hidden.map_or("nothing", Kind::as_str));
        for (edition, study) in studies {
            let mut studied = (*edition, study.clone());
            studied.1.hide(hidden);
            let mut links = rank(&ranker, &studied, &Labels::default(), monitor)?;
            links.iter_mut().filter(|link| is_taught(edition.key(link.word))).for_each(|link| link.right = None);
            line += &format!("\t{} {:.3}", edition.recipe.lang, precision(edition, &mut links));
            if edition.given.curated.is_empty() {
                let labels = verdicts(&edition.labels_of(|key| !is_taught(key)).judgments);
                line += &format!(", cross-entropy {:.3}", cross_entropy(&judged_by(&links, &labels)));
            }
        }
        monitor.note(line);
    }
    Ok(())
}

fn fold_of(key: &str) -> u64 {
    xxh3_64(key.as_bytes()) % FOLDS
}

fn verdicts(labels: &[Label]) -> Verdicts {
    labels.iter().map(|label| ((label.word, label.synset), label.right)).collect()
}

fn judged_by(links: &[Scored], verdicts: &Verdicts) -> Vec<Scored> {
    links.iter().map(|&link| Scored { right: verdicts.get(&(link.word, link.synset)).copied(), ..link }).collect()
}

/// Every candidate with its `p`, judged by the data's own labels. What a wordnet lacks is wrong.
fn rank(ranker: &Ranker, (edition, study): &Studied<'_>, labels: &Labels, monitor: &Monitor) -> Result<Vec<Scored>> {
    let links = ranker.rank(study.clone(), labels, &Settings::default(), monitor)?;
    let mut known = verdicts(&edition.given.judgments);
    known.extend(edition.given.curated.iter().map(|&link| (link, true)));
    let otherwise = (!edition.given.curated.is_empty()).then_some(false);
    let scored = |((word, synset), &p)| {
        let right = known.get(&(word, synset)).copied().or(otherwise);
        Scored { p, word, synset, count: edition.words[word as usize].count, right }
    };
    Ok(links.ends().zip(&links.p).map(scored).collect())
}

/// Over the top links of the words that rankings are compared on.
fn precision(edition: &Edition, links: &mut [Scored]) -> f64 {
    links.sort_by(|a, b| b.p.total_cmp(&a.p));
    let top = links.iter().filter(|link| edition.scored.contains(&link.word)).take(TOP).copied().collect_vec();
    Measures::of(&top).precision().unwrap_or(f64::NAN)
}

fn cross_entropy(links: &[Scored]) -> f64 {
    let chances = links.iter().filter_map(|link| Some(if link.right? { link.p } else { 1.0 - link.p })).collect_vec();
    chances.iter().map(|&chance| -f64::from(chance).ln()).sum::<f64>() / chances.len() as f64
}

fn summary(edition: &Edition, mut links: Vec<Scored>) -> String {
    let (precision, own) = (precision(edition, &mut links), judged_by(&links, &verdicts(&edition.own)));
    let error = |links: &[Scored]| Measures::of(links).calibration_error.unwrap_or(f64::NAN);
    let on_own = format!("on our labels {:.3}, cross-entropy {:.3}", error(&own), cross_entropy(&own));
    format!("precision {precision:.3}\tcalibration error {:.3}; {on_own}", error(&links))
}
