//! Running planned statements.

mod explain;
mod export;
mod pipeline;
pub(crate) mod reads;
mod writes;

use std::path::Path;

pub(crate) use explain::{EXPLAIN_COLUMNS, HELP_COLUMNS};
pub(crate) use export::settings as export_settings;
pub(crate) use writes::{check as check_write, run as write};

use super::plan::Plan;
use super::relational::{Folds, Params, RowSink, Value};
use super::syntax::ast::{Command, Setting};
use crate::error::{Error, Result};
use crate::lookup::Snapshot;
use crate::model::SynsetKey;
use crate::monitor::Monitor;
use crate::store;
use crate::text::Profile;

/// What a statement runs against. Rows may borrow from the snapshot, for `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a, 'c> {
    pub snapshot: &'a Snapshot,
    pub params: &'c Params,
    pub monitor: &'c Monitor,
}

impl Context<'_, '_> {
    /// A read never changes a database's folder.
    pub fn stay_outside(&self, path: &Path) -> Result<()> {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let database = self.snapshot.path.as_ref().and_then(|path| path.canonicalize().ok());
        if database.zip(folder.canonicalize().ok()).is_some_and(|(database, folder)| folder.starts_with(database)) {
            return Err(
                Error::statement("this would be inside the database's own folder").help("write to another folder")
            );
        }
        Ok(())
    }
}

/// Runs any statement that is not a write.
pub(crate) fn read<'a>(plan: &Plan, context: Context<'a, '_>, sink: &mut RowSink<'_, 'a>) -> Result<()> {
    match &plan.statement.node {
        Command::Export(export) => export::run(export, &plan.stages, context),
        Command::Explain(explained) => explain::explain(explained, &plan.stages, context, sink),
        Command::Help { topic } => explain::help(topic.as_ref(), sink),
        Command::Backup { path } => {
            let name = context.params.text(path)?;
            context.stay_outside(Path::new(&*name)).map_err(|error| error.at(path.span()))?;
            store::backup(&context.snapshot.tables.generation, Path::new(&*name), context.monitor)?;
            context.monitor.note(format!("backed up to {name}"));
            Ok(())
        }
        _ => pipeline::run(&plan.stages, context, sink),
    }
}

/// Calls `set` with the name and the one value of each `WITH` setting, and points its errors there.
pub(crate) fn each_setting<'s>(
    settings: impl IntoIterator<Item = &'s Setting>,
    params: &Params,
    mut set: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    settings.into_iter().try_for_each(|setting| match &setting.values[..] {
        [value] => set(&setting.name, &params.text(value)?).map_err(|error| error.at(value.span())),
        _ => Err(Error::statement(format!("{} takes one value here", *setting.name))
            .help("keep one")
            .at(setting.name.span())),
    })
}

/// Reads a setting that is on or off.
pub(crate) fn switch(value: &str) -> Result<bool> {
    value
        .to_lowercase()
        .parse()
        .map_err(|_| Error::statement(format!("\"{value}\" is neither true nor false")).help("write true or false"))
}

/// Sends rows to a sink until it has had enough.
fn send<'a, const N: usize>(rows: impl IntoIterator<Item = [Value<'a>; N]>, sink: &mut RowSink<'_, 'a>) -> Result<()> {
    for row in rows {
        if sink(&row)?.is_break() {
            break;
        }
    }
    Ok(())
}

impl Folds for Snapshot {
    fn synset(&self, name: &str) -> Result<SynsetKey> {
        Ok(Snapshot::synset(self, name)?.key())
    }

    fn word_key(&self, word: &str, lang: Option<&str>, key: &mut String) {
        let language = self.tables.languages.iter().find(|language| Some(language.lang.as_str()) == lang);
        key.push_str(&language.map_or(Profile::english(), |language| &language.profile).key(word));
    }
}
