//! The reads: for each, its columns, what it takes, and the loop that produces its rows.

mod call;
pub(super) mod cloud;
mod clusters;
pub(crate) mod disambiguate;
mod evaluate_links;
mod hierarchy;
mod induce;
pub(super) mod links;
mod neighbors;
mod overview;
mod review;
mod search;
mod synsets;
mod trials;
mod verify;
mod why;

pub(crate) use call::{Call, Flow, Out, Stop, Subject, probability};

use crate::query::relational::Column;
use crate::query::syntax::ast::{self, Arg, Link, Source};

/// What a read is about, which is its operand or comes from each row of the stage before.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Takes {
    Nothing,
    Word,
    /// A synset; or as an operand, a word that stands for its likely synsets.
    Synsets,
    /// A word and a synset.
    Link,
}

pub(crate) struct Read {
    pub columns: &'static [Column],
    pub takes: Takes,
    /// Runs once for each subject.
    pub run: for<'a> fn(&Call<'a, '_>, &mut Out<'_, 'a>) -> Flow,
    /// How it gets at the data, for `EXPLAIN`.
    pub access: &'static str,
    /// The names that `WITH` may set.
    pub settings: &'static [&'static str],
    pub has_lang: bool,
    /// Whether `LANG` may name a language that the database has no source for.
    pub any_lang: bool,
    /// Whether two words of one synset are different subjects.
    pub per_sense: bool,
    /// Whether the rows of a first stage come by falling `p`, so that sorting them is no work.
    pub by_falling_p: bool,
    pub touches_files: fn(&ast::Stage) -> bool,
}

impl Read {
    /// A read that has no settings and touches no file.
    const fn new(
        takes: Takes,
        columns: &'static [Column],
        access: &'static str,
        run: for<'a> fn(&Call<'a, '_>, &mut Out<'_, 'a>) -> Flow,
    ) -> Self {
        let touches_files = |_: &ast::Stage| false;
        Self {
            columns,
            takes,
            run,
            access,
            settings: &[],
            has_lang: true,
            any_lang: false,
            per_sense: false,
            by_falling_p: false,
            touches_files,
        }
    }
}

/// Declares columns as `name: Type`.
macro_rules! columns {
    ($($name:ident: $ty:ident),* $(,)?) => {
        const { &[$($crate::query::relational::Column::new(stringify!($name), $crate::query::relational::Type::$ty)),*] }
    };
}
pub(super) use columns;

pub(crate) fn of(source: &Source) -> &'static Read {
    match source {
        Source::Senses(_) => &links::SENSES,
        Source::Words(_) => &links::WORDS,
        Source::Links => &links::LINKS,
        Source::Translate { .. } => &links::TRANSLATE,
        Source::Judgments => &links::JUDGMENTS,
        Source::Synset(_) => &synsets::SYNSET,
        Source::Synsets => &synsets::SYNSETS,
        Source::Frames(_) => &synsets::FRAMES,
        Source::Hypernyms { .. } | Source::Hyponyms { .. } => &hierarchy::TAXONOMY,
        Source::Related { .. } => &hierarchy::RELATED,
        Source::CommonHypernyms { .. } => &hierarchy::COMMON_HYPERNYMS,
        Source::Path { .. } => &hierarchy::PATH,
        Source::Similarity { .. } => &hierarchy::SIMILARITY,
        Source::Search { .. } => &search::SEARCH,
        Source::Neighbors(_) => &neighbors::NEIGHBORS,
        Source::Clusters(_) => &clusters::CLUSTERS,
        Source::Examples(_) => &clusters::EXAMPLES,
        Source::Cloud(_) => &cloud::CLOUD,
        Source::Induce { .. } => &induce::INDUCE,
        Source::EvaluateClusters { .. } => &induce::EVALUATE_CLUSTERS,
        Source::Disambiguate { .. } => &disambiguate::SENTENCE,
        Source::DisambiguateFile { .. } => &disambiguate::FILE,
        Source::Why(_) => &why::WHY,
        Source::Review => &review::REVIEW,
        Source::EvaluateLinks { .. } => &evaluate_links::EVALUATE_LINKS,
        Source::Stats => &overview::STATS,
        Source::Sources => &overview::SOURCES,
        Source::Verify => &verify::VERIFY,
    }
}

impl Source {
    /// The word or synset that the read is about, unless a pipe supplies it.
    pub(super) fn operand(&self) -> Option<&Arg> {
        use Source::*;
        match self {
            Senses(x) | Words(x) | Synset(x) | Frames(x) | Neighbors(x) | Clusters(x) | Cloud(x) | Examples(x) => {
                x.as_ref()
            }
            Hypernyms { of: x, .. } | Hyponyms { of: x, .. } | Related { of: x, .. } | Path { from: x, .. } => {
                x.as_ref()
            }
            CommonHypernyms { a: x, .. } | Similarity { a: x, .. } | Translate { word: x, .. } => x.as_ref(),
            _ => self.link().map(|link| &link.word),
        }
    }

    pub(super) fn link(&self) -> Option<&Link> {
        if let Source::Why(link) = self { link.as_ref() } else { None }
    }
}
