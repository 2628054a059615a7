//! Checking a statement before anything runs: its settings, its columns, and what each stage of a
//! pipeline takes from the one before. A plan depends on no database and no parameter.

use std::sync::Arc;

use itertools::Itertools;

use super::execution::reads::{self, Read, Takes};
use super::execution::{self, EXPLAIN_COLUMNS, HELP_COLUMNS};
use super::relational::{Clauses, Column, Type};
use super::syntax::ast::{self, Command, Exported, Setting, Span, Statement};
use super::syntax::parse;
use crate::error::{Error, Result, did_you_mean};

/// What a statement needs to be allowed, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Files,
    Write,
}

pub(crate) struct Plan {
    pub statement: Statement,
    pub access: Access,
    /// The stages of a read, or of the read that is exported or explained.
    pub stages: Vec<Stage>,
    /// Of the statement's own rows; none for a write or an export.
    pub columns: Arc<[Column]>,
}

pub(crate) struct Stage {
    /// Absent in a stage of clauses alone.
    pub read: Option<&'static Read>,
    pub written: ast::Stage,
    /// What its clauses see: the read's columns and the `p` carried from the stage before.
    pub input: Vec<Column>,
    pub clauses: Clauses,
    /// Which of `input` anything looks at.
    pub used: Vec<bool>,
    pub feed: Feed,
}

/// Where a stage finds its subject in the rows of the stage before.
#[derive(Clone, Copy, Default)]
pub(crate) struct Feed {
    pub word: Option<usize>,
    pub lang: Option<usize>,
    pub synset: Option<usize>,
    pub p: Option<usize>,
    pub via_p: Option<usize>,
}

impl Feed {
    pub fn of(columns: &[Column]) -> Self {
        let find = |name, ty| columns.iter().position(|column| column.name == name && column.ty == ty);
        let [p, via_p] = ["p", "via_p"].map(|name| find(name, Type::Float));
        Self {
            word: find("word", Type::Word),
            lang: find("lang", Type::Lang),
            synset: find("synset", Type::Synset),
            p,
            via_p,
        }
    }
}

/// Parses and checks a whole script, and refuses it if any statement needs more than is `allowed`.
pub(crate) fn script(text: &str, allowed: Access) -> Result<Vec<Plan>> {
    let plans: Vec<Plan> = parse(text)?.into_iter().map(Plan::new).try_collect()?;
    match plans.iter().find(|plan| plan.access > allowed) {
        Some(plan) => Err(plan.refusal()),
        None => Ok(plans),
    }
}

impl Plan {
    fn new(statement: Statement) -> Result<Self> {
        let reading =
            |stages: &[Stage]| if stages.iter().any(Stage::touches_files) { Access::Files } else { Access::Read };
        let (access, stages, columns) = match &statement.node {
            Command::Read(pipeline) => {
                let stages = stages(pipeline)?;
                let columns = stages.last().map_or(&[][..], |last| last.clauses.columns()).to_vec();
                (reading(&stages), stages, columns)
            }
            Command::Export(export) => {
                check_settings(&export.settings, &execution::export_settings())?;
                let stages = match &export.what {
                    Exported::Links(stage) => stages(std::slice::from_ref(stage))?,
                    Exported::Rows(pipeline) => stages(pipeline)?,
                    Exported::Source(_) => Vec::new(),
                };
                (Access::Files, stages, Vec::new())
            }
            Command::Explain(explained) => {
                (Access::Read, Self::new((**explained).clone())?.stages, EXPLAIN_COLUMNS.to_vec())
            }
            Command::Help { .. } => (Access::Read, Vec::new(), HELP_COLUMNS.to_vec()),
            Command::Backup { .. } => (Access::Files, Vec::new(), Vec::new()),
            write => execution::check_write(write).map(|()| (Access::Write, Vec::new(), Vec::new()))?,
        };
        Ok(Self { statement, access, stages, columns: columns.into() })
    }

    pub fn verifies(&self) -> bool {
        let is_read = matches!(self.statement.node, Command::Read(_));
        is_read
            && self.stages.first().is_some_and(|first| first.written.source.as_deref() == Some(&ast::Source::Verify))
    }

    fn refusal(&self) -> Error {
        let does = if self.access == Access::Write { "writes to the database" } else { "touches files" };
        Error::new(crate::ErrorKind::ReadOnly, format!("this statement {does}, which a read-only query may not"))
            .help("run it with `execute` or the vazhe command, on a database that was not opened read-only")
            .at(self.statement.span())
    }
}

fn stages(pipeline: &[ast::Stage]) -> Result<Vec<Stage>> {
    let mut stages: Vec<Stage> = Vec::new();
    for written in pipeline {
        let before = stages.last().map_or(&[][..], |last| last.clauses.columns());
        let (read, feed) = (written.source.as_deref().map(reads::of), Feed::of(before));
        let mut input = read.map_or(before, |read| read.columns).to_vec();
        if let Some((read, source)) = read.zip(written.source.as_ref()) {
            check_settings(&written.settings, read.settings)?;
            if let Some(lang) = written.lang.as_ref().filter(|_| !read.has_lang) {
                return Err(Error::statement(format!("{} is the same in every language", source.keyword()))
                    .help("leave LANG out")
                    .at(lang.span()));
            }
            if !stages.is_empty() {
                check_feed(read.takes, feed, source.keyword(), source.span())?;
            }
            let carried = if Feed::of(&input).p.is_some() { "via_p" } else { "p" };
            input.extend(feed.p.map(|_| Column::new(carried, Type::Float)));
        }
        let mut clauses = Clauses::check(&written.clauses, &input)?;
        if let Some(p) = Feed::of(&input).p.filter(|_| stages.is_empty() && read.is_some_and(|read| read.by_falling_p))
        {
            clauses.assume_sorted(&[(p, true)]);
        }
        stages.push(Stage { read, written: written.clone(), input, clauses, used: Vec::new(), feed });
    }
    // From the end: a stage needs what its clauses look at and what the next one takes.
    let mut wanted: Option<Vec<usize>> = None;
    for stage in stages.iter_mut().rev() {
        stage.used = stage.clauses.used(|column| wanted.as_ref().is_none_or(|wanted| wanted.contains(&column)));
        let Feed { word, lang, synset, p, via_p } = stage.feed;
        wanted = Some(match stage.read {
            Some(_) => [word, lang, synset, p, via_p].into_iter().flatten().collect(),
            None => stage.used.iter().positions(|&used| used).collect(),
        });
    }
    Ok(stages)
}

impl Stage {
    fn touches_files(&self) -> bool {
        self.read.is_some_and(|read| (read.touches_files)(&self.written))
    }

    pub fn p_column(&self) -> Option<usize> {
        Feed::of(&self.input).p
    }
}

fn check_feed(takes: Takes, feed: Feed, keyword: &str, span: Span) -> Result<()> {
    let (lacking, remedy) = match (takes, feed.word, feed.synset) {
        (Takes::Word | Takes::Link, None, Some(_)) => ("word", "put | WORDS before it"),
        (Takes::Synsets | Takes::Link, Some(_), None) => ("synset", "put | SENSES before it"),
        (Takes::Word, None, None) => ("word", "keep that column in the SELECT before it"),
        (Takes::Synsets | Takes::Link, None, None) => ("synset", "keep that column in the SELECT before it"),
        _ => return Ok(()),
    };
    Err(Error::statement(format!("{keyword} takes a {lacking} from each row, and these rows have none"))
        .help(remedy)
        .at(span))
}

pub(crate) fn check_settings(settings: &[Setting], known: &[&str]) -> Result<()> {
    let Some(unknown) = settings.iter().find(|setting| !known.contains(&setting.name.as_str())) else { return Ok(()) };
    let guess = did_you_mean(&unknown.name, known.iter().copied());
    let remedy = if known.is_empty() {
        "this statement has none".into()
    } else {
        format!("{guess}the settings are {}", known.join(", "))
    };
    Err(Error::statement(format!("there is no setting \"{}\" here", *unknown.name))
        .help(remedy)
        .at(unknown.name.span()))
}
