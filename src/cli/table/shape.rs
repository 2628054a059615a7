//! Which results are drawn as more than rows.

use std::cell::OnceCell;

use itertools::Itertools;

use crate::query::syntax::ast::{Command, Stage};
use crate::query::syntax::parse;

const WALKS: &[&str] = &["HYPERNYMS", "HYPONYMS", "RELATED"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::cli) enum Shape {
    #[default]
    Rows,
    Tree,
    Help,
}

/// The shapes of one script's results.
pub(in crate::cli) struct Shapes<'s> {
    script: &'s str,
    /// Worked out at the first walk, and only then, since it takes parsing the script again.
    draws_trees: OnceCell<bool>,
}

impl<'s> Shapes<'s> {
    pub fn of(script: &'s str) -> Self {
        Self { script, draws_trees: OnceCell::new() }
    }

    pub fn of_result(&self, keyword: &str) -> Shape {
        match keyword {
            "HELP" => Shape::Help,
            _ if WALKS.contains(&keyword) && *self.draws_trees.get_or_init(|| keeps_walks_whole(self.script)) => {
                Shape::Tree
            }
            _ => Shape::Rows,
        }
    }
}

/// Rows that were filtered or sorted after a walk would hang under the wrong parents.
fn keeps_walks_whole(script: &str) -> bool {
    let keeps_order = |Stage { clauses, .. }: &Stage| {
        let distinct = clauses.select.as_ref().is_some_and(|select| select.distinct);
        let thinned = clauses.filter.is_some() || clauses.offset.is_some() || distinct;
        !thinned && clauses.order_by.is_empty() && clauses.group_by.is_empty()
    };
    parse(script).unwrap_or_default().iter().all(|statement| match &statement.node {
        Command::Read(stages) if WALKS.contains(&statement.keyword()) => {
            stages.iter().rev().take_while_inclusive(|stage| stage.source.is_none()).all(keeps_order)
        }
        _ => true,
    })
}
