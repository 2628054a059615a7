//! `INDUCE` and `EVALUATE CLUSTERS`.

use itertools::Itertools;

use super::trials::trials;
use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::clusters::{Label, Measures, Settings};
use crate::error::{Error, Result};
use crate::formats::table::contexts::{self, ContextRow};
use crate::query::execution::each_setting;
use crate::query::relational::Value;
use crate::query::syntax::ast::{Arg, Source};
use crate::senses::{Background, Targets, language_of};

pub(super) static INDUCE: Read = Read {
    settings: &["method", "seed", "contexts", "encoding"],
    any_lang: true,
    touches_files: |_| true,
    ..Read::new(
        Takes::Nothing,
        columns![target: Text, cluster: Int, line: Int],
        "cluster the file's contexts, target by target",
        induce,
    )
};

pub(super) static EVALUATE_CLUSTERS: Read = Read {
    columns: columns![
        method: Text, seed: Int, contexts: Int, target: Text, rows: Int, senses: Float, clusters: Float, ari: Float,
        b_cubed: Float, v_measure: Float, accuracy: Float, kept_whole: Float,
    ],
    access: "cluster the file's contexts and compare with its senses",
    run: evaluate,
    ..INDUCE
};

fn induce<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Induce { path } = call.source else { return Ok(()) };
    let (rows, background) = read(call, path)?;
    let mut settings = background.settings.clone();
    each_setting(call.settings(Settings::NAMES), call.params, |name, value| settings.set(name, value))?;
    let targets = Targets::new(background, &rows, call.monitor)?;
    let mut clusters = vec![0; rows.len()];
    for (&row, label) in targets.rows.items().iter().zip(targets.induce(&settings, call.monitor)?.into_iter().flatten())
    {
        clusters[row as usize] = label + 1;
    }
    rows.into_iter()
        .zip(clusters)
        .try_for_each(|(row, cluster)| out.row(&[row.target.into_string().into(), cluster.into(), row.line.into()]))
}

fn evaluate<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::EvaluateClusters { against } = call.source else { return Ok(()) };
    let (rows, background) = read(call, against)?;
    if let Some(row) = rows.iter().find(|row| row.sense.is_none()) {
        let error = Error::input("the row has no sense").help("give every row its true sense, in a column named sense");
        return Err(error.in_file(call.params.text(against)?).at_line(row.line).into());
    }
    let trials = trials(call, &background.settings, Settings::NAMES, Settings::set)?;
    let targets = Targets::new(background, &rows, call.monitor)?;
    for settings in trials.iter().filter(|_| !rows.is_empty()) {
        let mut results = Vec::new();
        for (members, labels) in targets.rows.iter().zip(targets.induce(settings, call.monitor)?) {
            let senses = members.iter().map(|&row| &rows[row as usize].sense);
            let names = senses.clone().sorted().dedup().collect_vec();
            let senses = senses.map(|sense| names.partition_point(|&name| name < sense) as Label).collect_vec();
            let Measures { senses, clusters, ari, b_cubed, v_measure, accuracy } =
                Measures::new(&senses, &labels, &targets.filtered(members));
            let figures = [senses as f64, clusters as f64, ari, b_cubed, v_measure, accuracy, f64::from(clusters == 1)];
            results.push((rows[members[0] as usize].target.to_string(), members.len(), figures));
        }
        let means =
            std::array::from_fn(|i| results.iter().map(|(.., figures)| figures[i]).sum::<f64>() / results.len() as f64);
        for (target, count, figures) in [("(mean)".into(), rows.len(), means)].into_iter().chain(results) {
            let about: [Value<'a>; 5] = [
                settings.method.as_str().into(),
                settings.seed.into(),
                settings.contexts.into(),
                target.into(),
                count.into(),
            ];
            out.row(&about.into_iter().chain(figures.map(|figure| probability(figure as f32))).collect_vec())?;
        }
    }
    Ok(())
}

fn read<'a>(call: &Call<'a, '_>, path: &Arg) -> Result<(Vec<ContextRow>, Background<'a>)> {
    let rows = contexts::read(&call.open(path)?)?;
    let lang = language_of(call.tables(), call.lang, rows.iter().map(|row| row.sentence.as_str()))?;
    if call.tables().require(&lang).is_err() {
        call.monitor
            .note(format!("the database has no source for language {lang}, so only the file itself is learned from"));
    }
    Ok((rows, Background::new(call.tables(), &lang)?))
}
