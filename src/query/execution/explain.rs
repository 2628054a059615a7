//! `EXPLAIN` and `HELP`.

use super::reads::columns;
use super::reads::links::Route;
use super::{Context, pipeline, send};
use crate::error::Result;
use crate::query::plan::Stage;
use crate::query::relational::{Column, RowSink};
use crate::query::syntax::ast::{Command, Source, Spanned, Statement};
use crate::query::syntax::catalogue;

pub(crate) const EXPLAIN_COLUMNS: &[Column] = columns![stage: Int, step: Text, detail: Text];
pub(crate) const HELP_COLUMNS: &[Column] = columns![statement: Text, syntax: Text, summary: Text, example: Text];

pub(super) fn explain<'a>(
    statement: &Statement,
    stages: &[Stage],
    context: Context<'a, '_>,
    sink: &mut RowSink<'_, 'a>,
) -> Result<()> {
    let mut steps: Vec<(usize, &str, String)> = Vec::new();
    for (stage, number) in stages.iter().zip(1..) {
        if let Some((read, source)) = stage.read.zip(stage.written.source.as_deref()) {
            let access = match source {
                Source::Links => pipeline::with_call(stage, context, |call| Ok(Route::of(call)?.describe()))?,
                _ if number > 1 => format!("for each distinct subject of stage {}: {}", number - 1, read.access),
                _ => read.access.into(),
            };
            steps.push((number, source.keyword(), access));
        }
        steps.extend(stage.clauses.describe().into_iter().map(|(step, detail)| (number, step, detail)));
    }
    let effect = match &statement.node {
        Command::Read(_) => None,
        Command::Export(_) => Some("write a temporary file, and rename it when it is whole"),
        Command::Ingest { .. } | Command::DropSource { .. } => {
            Some("change the sources, derive what depends on them, and commit")
        }
        Command::BuildLinks { .. } | Command::BuildClusters { .. } => {
            Some("store the settings, derive again, and commit")
        }
        Command::Judge { .. } | Command::Undo { .. } => Some("write the judgments and commit; nothing is derived"),
        Command::Repair => Some("check both copies of every part, rebuild the damaged ones, and commit"),
        Command::Backup { .. } => Some("copy the parts of one commit into a new database"),
        Command::Explain(_) | Command::Help { .. } => Some("read nothing"),
    };
    steps.extend(effect.map(|effect| (stages.len() + 1, statement.keyword(), effect.into())));
    send(steps.into_iter().map(|(stage, step, detail)| [stage.into(), step.into(), detail.into()]), sink)
}

pub(super) fn help(topic: Option<&Spanned<String>>, sink: &mut RowSink<'_, '_>) -> Result<()> {
    send(
        catalogue::find(topic)?
            .iter()
            .map(|entry| [entry.keyword, entry.syntax, entry.summary, entry.example].map(Into::into)),
        sink,
    )
}
