//! The syntax tree. It records what was written and where; nothing here knows any database.

use std::ops::{Deref, Range};

/// A range of bytes in the script.
pub(crate) type Span = Range<usize>;

/// A node with its place in the script. Equality ignores the place.
#[derive(Clone, Debug)]
pub(crate) struct Spanned<T> {
    pub node: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(node: T, span: Span) -> Self {
        Self { node, span }
    }

    pub fn span(&self) -> Span {
        self.span.clone()
    }
}

impl<T: PartialEq> PartialEq for Spanned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.node
    }
}

/// A value as written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    /// A quoted string, without its quotes.
    Text(String),
    /// A bare name: `fa`, `gibbs`, `02129165-n`, `lion.n.01`. In a condition it may be a column.
    Name(String),
    Int(i64),
    Float(f64),
    Bool(bool),
    Null,
    /// `$name`, without the dollar sign.
    Param(String),
}

/// A word, synset, language, path, count or setting, any of which may be a parameter.
pub(crate) type Arg = Spanned<Term>;

/// The name of a column or a setting, in lower case.
pub(crate) type Ident = Spanned<String>;

/// `name = value` or `name = (value, …)` after `WITH`. There is always at least one value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    pub name: Ident,
    pub values: Vec<Arg>,
}

pub(crate) type Statement = Spanned<Command>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Read(Pipeline),
    Export(Box<Export>),
    /// `lang` is always present for a dictionary, a corpus and judgments.
    Ingest {
        kind: InputKind,
        path: Arg,
        lang: Option<Arg>,
        settings: Vec<Setting>,
    },
    /// `ACCEPT` or `REJECT`.
    Judge {
        accept: bool,
        link: Link,
        lang: Option<Arg>,
    },
    Undo {
        link: Option<Link>,
        lang: Option<Arg>,
    },
    BuildLinks {
        lang: Option<Arg>,
        settings: Vec<Setting>,
    },
    BuildClusters {
        words: Vec<Arg>,
        lang: Option<Arg>,
        settings: Vec<Setting>,
    },
    DropSource {
        name: Arg,
    },
    Repair,
    Backup {
        path: Arg,
    },
    Explain(Box<Statement>),
    /// The topic is in upper case, and may be several words: `INGEST CORPUS`.
    Help {
        topic: Option<Spanned<String>>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputKind {
    Wordnet,
    Dictionary,
    Corpus,
    Judgments,
}

/// `word AS synset`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub word: Arg,
    pub synset: Arg,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Export {
    pub what: Exported,
    pub top: Option<Arg>,
    pub path: Arg,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Exported {
    /// `EXPORT [LANG x] [WHERE …]`: a stage whose source is [`Source::Links`], with no settings and only a filter.
    Links(Box<Stage>),
    /// `read | EXPORT`, which `EXPORT JUDGMENTS` stands for too.
    Rows(Pipeline),
    /// `EXPORT SOURCE name`.
    Source(Arg),
}

/// Stages joined by `|`. There is at least one, and the first has a source.
pub(crate) type Pipeline = Vec<Stage>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stage {
    /// Absent in a stage of clauses alone, which then has no `lang` or `settings` either.
    pub source: Option<Spanned<Source>>,
    pub lang: Option<Arg>,
    pub settings: Vec<Setting>,
    pub clauses: Clauses,
}

/// Where a stage's rows come from.
///
/// An `Option<Arg>` operand is always absent after `|`. In the first stage it is always present,
/// except for `CLUSTERS`. Sources without such an operand are only ever first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Senses(Option<Arg>),
    Words(Option<Arg>),
    Links,
    Synset(Option<Arg>),
    Synsets,
    Hypernyms {
        of: Option<Arg>,
        depth: Option<Depth>,
    },
    Hyponyms {
        of: Option<Arg>,
        depth: Option<Depth>,
    },
    /// No relation in `by` means every relation.
    Related {
        of: Option<Arg>,
        by: Vec<Arg>,
        depth: Option<Depth>,
    },
    CommonHypernyms {
        a: Option<Arg>,
        b: Arg,
    },
    Path {
        from: Option<Arg>,
        to: Arg,
    },
    Similarity {
        a: Option<Arg>,
        b: Arg,
        measure: Option<Arg>,
    },
    Frames(Option<Arg>),
    /// The stage's `lang` is the language translated from.
    Translate {
        word: Option<Arg>,
        to: Arg,
    },
    Search {
        text: Arg,
        by: Option<SearchBy>,
    },
    Neighbors(Option<Arg>),
    Clusters(Option<Arg>),
    Cloud(Option<Arg>),
    Examples(Option<Arg>),
    Induce {
        path: Arg,
    },
    Disambiguate {
        sentence: Arg,
    },
    DisambiguateFile {
        path: Arg,
    },
    Why(Option<Link>),
    Review,
    Judgments,
    EvaluateLinks {
        against: Option<Arg>,
    },
    EvaluateClusters {
        against: Arg,
    },
    Stats,
    Sources,
    Verify,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Depth {
    All,
    Steps(Arg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchBy {
    Prefix,
    Spelling,
    Gloss,
}

/// What is done to a stage's rows, in this order whatever the order they were written in:
/// filter, group, sort, select, drop duplicates, skip, limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Clauses {
    pub filter: Option<Condition>,
    pub select: Option<Select>,
    pub group_by: Vec<Ident>,
    pub order_by: Vec<SortKey>,
    pub limit: Option<Arg>,
    pub offset: Option<Arg>,
}

/// `a != b`, `a NOT IN (…)` and their like are a [`Condition::Not`] around the plain form.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    /// Two or more.
    Or(Vec<Condition>),
    /// Two or more.
    And(Vec<Condition>),
    Not(Box<Condition>),
    Compare(Arg, Comparison, Arg),
    In(Arg, Vec<Arg>),
    Between(Arg, Arg, Arg),
    Like(Arg, Arg),
    Matches(Arg, Arg),
    IsNull(Arg),
    /// A boolean on its own.
    IsTrue(Arg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Select {
    pub distinct: bool,
    pub items: Vec<SelectItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SelectItem {
    /// `*`
    All(Spanned<()>),
    One {
        field: Spanned<Field>,
        alias: Option<Ident>,
    },
}

/// Something to select or sort by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Field {
    /// A column. `count` is the number of rows, unless the input has a column of that name.
    Column(String),
    /// `count(*)`
    CountRows,
    Aggregate(Aggregate, Ident),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregate {
    Count,
    CountDistinct,
    Min,
    Max,
    Avg,
    Sum,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SortKey {
    pub field: Spanned<Field>,
    pub descending: bool,
}
