//! Prints a syntax tree as text that parses back to it.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::ast::*;

impl Command {
    /// The statement's name in the catalogue. A pipeline goes by its last source, which decides its columns.
    pub fn keyword(&self) -> &'static str {
        match self {
            Command::Read(stages) => stages.iter().rev().find_map(|s| s.source.as_ref()).map_or("", |s| s.keyword()),
            Command::Export(_) => "EXPORT",
            Command::Ingest { kind: InputKind::Wordnet, .. } => "INGEST WORDNET",
            Command::Ingest { kind: InputKind::Dictionary, .. } => "INGEST DICTIONARY",
            Command::Ingest { kind: InputKind::Corpus, .. } => "INGEST CORPUS",
            Command::Ingest { kind: InputKind::Judgments, .. } => "INGEST JUDGMENTS",
            Command::Judge { accept: true, .. } => "ACCEPT",
            Command::Judge { accept: false, .. } => "REJECT",
            Command::Undo { .. } => "UNDO",
            Command::BuildLinks { .. } => "BUILD LINKS",
            Command::BuildClusters { .. } => "BUILD CLUSTERS",
            Command::DropSource { .. } => "DROP SOURCE",
            Command::Repair => "REPAIR",
            Command::Backup { .. } => "BACKUP",
            Command::Explain(_) => "EXPLAIN",
            Command::Help { .. } => "HELP",
        }
    }
}

impl Source {
    /// The read's name in the catalogue.
    pub fn keyword(&self) -> &'static str {
        match self {
            Source::Senses(_) => "SENSES",
            Source::Words(_) => "WORDS",
            Source::Links => "LINKS",
            Source::Synset(_) => "SYNSET",
            Source::Synsets => "SYNSETS",
            Source::Hypernyms { .. } => "HYPERNYMS",
            Source::Hyponyms { .. } => "HYPONYMS",
            Source::Related { .. } => "RELATED",
            Source::CommonHypernyms { .. } => "COMMON HYPERNYMS",
            Source::Path { .. } => "PATH",
            Source::Similarity { .. } => "SIMILARITY",
            Source::Frames(_) => "FRAMES",
            Source::Translate { .. } => "TRANSLATE",
            Source::Search { .. } => "SEARCH",
            Source::Neighbors(_) => "NEIGHBORS",
            Source::Clusters(_) => "CLUSTERS",
            Source::Cloud(_) => "CLOUD",
            Source::Examples(_) => "EXAMPLES",
            Source::Induce { .. } => "INDUCE",
            Source::Disambiguate { .. } => "DISAMBIGUATE",
            Source::DisambiguateFile { .. } => "DISAMBIGUATE FILE",
            Source::Why(_) => "WHY",
            Source::Review => "REVIEW",
            Source::Judgments => "JUDGMENTS",
            Source::EvaluateLinks { .. } => "EVALUATE LINKS",
            Source::EvaluateClusters { .. } => "EVALUATE CLUSTERS",
            Source::Stats => "STATS",
            Source::Sources => "SOURCES",
            Source::Verify => "VERIFY",
        }
    }
}

/// Prints the lead-in and then the items with commas between them, or nothing if there are none.
fn part<T: Display>(f: &mut Formatter<'_>, lead_in: &str, items: impl IntoIterator<Item = T>) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { lead_in } else { ", " }))
}

impl<T: Display> Display for Spanned<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.node.fmt(f)
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Term::Text(text) => write!(f, "\"{}\"", text.replace('"', "\"\"")),
            Term::Name(name) => f.write_str(name),
            Term::Int(int) => write!(f, "{int}"),
            Term::Float(float) => write!(f, "{float:?}"),
            Term::Bool(true) => f.write_str("TRUE"),
            Term::Bool(false) => f.write_str("FALSE"),
            Term::Null => f.write_str("NULL"),
            Term::Param(name) => write!(f, "${name}"),
        }
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.values.as_slice() {
            [value] => write!(f, "{} = {value}", self.name),
            values => write!(f, "{} = ({})", self.name, values.iter().format(", ")),
        }
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} AS {}", self.word, self.synset)
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let keyword = self.keyword();
        let (lang, settings): (_, &[Setting]) = match self {
            Command::Read(stages) => return write!(f, "{}", stages.iter().format(" | ")),
            Command::Export(export) => return export.fmt(f),
            Command::DropSource { name } => return write!(f, "{keyword} {name}"),
            Command::Repair => return f.write_str(keyword),
            Command::Backup { path } => return write!(f, "{keyword} TO {path}"),
            Command::Explain(statement) => return write!(f, "{keyword} {statement}"),
            Command::Help { topic } => return f.write_str(keyword).and_then(|()| part(f, " ", topic)),
            Command::Ingest { path, lang, settings, .. } => {
                write!(f, "{keyword} {path}").map(|()| (lang, &settings[..]))?
            }
            Command::Judge { link, lang, .. } => write!(f, "{keyword} {link}").map(|()| (lang, &[][..]))?,
            Command::Undo { link, lang } => f.write_str(keyword).and(part(f, " ", link)).map(|()| (lang, &[][..]))?,
            Command::BuildLinks { lang, settings } => f.write_str(keyword).map(|()| (lang, &settings[..]))?,
            Command::BuildClusters { words, lang, settings } => {
                f.write_str(keyword).and(part(f, " ", words)).map(|()| (lang, &settings[..]))?
            }
        };
        part(f, " LANG ", lang)?;
        part(f, " WITH ", settings)
    }
}

impl Display for Export {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.what {
            Exported::Rows(stages) => write!(f, "{} | EXPORT", stages.iter().format(" | "))?,
            Exported::Source(name) => write!(f, "EXPORT SOURCE {name}")?,
            Exported::Links(_) => f.write_str("EXPORT")?,
        }
        part(f, " TOP ", &self.top)?;
        if let Exported::Links(stage) = &self.what {
            part(f, " LANG ", &stage.lang)?;
            part(f, " WHERE ", &stage.clauses.filter)?;
        }
        write!(f, " TO {}", self.path)?;
        part(f, " WITH ", &self.settings)
    }
}

impl Display for Stage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let clauses = self.clauses.to_string();
        let Some(source) = &self.source else { return f.write_str(clauses.trim_start()) };
        source.fmt(f)?;
        part(f, " LANG ", &self.lang)?;
        match &source.node {
            Source::Translate { to, .. } => part(f, " TO ", [to])?,
            Source::EvaluateLinks { against } => part(f, " AGAINST ", against)?,
            Source::EvaluateClusters { against } => part(f, " AGAINST ", [against])?,
            _ => {}
        }
        part(f, " WITH ", &self.settings)?;
        f.write_str(&clauses)
    }
}

/// What comes before `LANG`.
impl Display for Source {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Source::*;
        f.write_str(self.keyword())?;
        match self {
            Senses(x) | Words(x) | Synset(x) | Frames(x) | Neighbors(x) | Clusters(x) | Cloud(x) | Examples(x) => {
                part(f, " ", x)
            }
            Translate { word, .. } => part(f, " ", word),
            Hypernyms { of, depth } | Hyponyms { of, depth } => part(f, " ", of).and(part(f, " DEPTH ", depth)),
            Related { of, by, depth } => part(f, " ", of).and(part(f, " BY ", by)).and(part(f, " DEPTH ", depth)),
            CommonHypernyms { a, b } => part(f, " ", a.iter().chain([b])),
            Similarity { a, b, measure } => part(f, " ", a.iter().chain([b])).and(part(f, " USING ", measure)),
            Path { from, to } => part(f, " ", from).and(part(f, " TO ", [to])),
            Search { text, by } => part(f, " ", [text]).and(part(f, " BY ", by)),
            Induce { path: x } | Disambiguate { sentence: x } | DisambiguateFile { path: x } => part(f, " ", [x]),
            Why(link) => part(f, " ", link),
            Links | Synsets | Review | Judgments | Stats | Sources | Verify => Ok(()),
            EvaluateLinks { .. } | EvaluateClusters { .. } => Ok(()),
        }
    }
}

impl Display for Depth {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Depth::All => f.write_str("ALL"),
            Depth::Steps(steps) => steps.fmt(f),
        }
    }
}

impl Display for SearchBy {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(["prefix", "spelling", "gloss"][*self as usize])
    }
}

/// Each clause has a space before it.
impl Display for Clauses {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        part(f, " WHERE ", &self.filter)?;
        if let Some(Select { distinct, items }) = &self.select {
            part(f, if *distinct { " SELECT DISTINCT " } else { " SELECT " }, items)?;
        }
        part(f, " GROUP BY ", &self.group_by)?;
        part(f, " ORDER BY ", &self.order_by)?;
        part(f, " LIMIT ", &self.limit)?;
        part(f, " OFFSET ", &self.offset)
    }
}

impl Condition {
    /// How tightly it binds.
    fn precedence(&self) -> u8 {
        match self {
            Condition::Or(_) => 0,
            Condition::And(_) => 1,
            _ => 2,
        }
    }

    fn print_within(&self, f: &mut Formatter<'_>, precedence: u8) -> fmt::Result {
        if self.precedence() <= precedence { write!(f, "({self})") } else { self.fmt(f) }
    }

    fn print(&self, f: &mut Formatter<'_>, negated: bool) -> fmt::Result {
        let not = if negated { "NOT " } else { "" };
        match self {
            Condition::Compare(a, Comparison::Equal, b) if negated => write!(f, "{a} != {b}"),
            Condition::In(a, values) => write!(f, "{a} {not}IN ({})", values.iter().format(", ")),
            Condition::Between(a, low, high) => write!(f, "{a} {not}BETWEEN {low} AND {high}"),
            Condition::Like(a, pattern) => write!(f, "{a} {not}LIKE {pattern}"),
            Condition::Matches(a, pattern) => write!(f, "{a} {not}MATCHES {pattern}"),
            Condition::IsNull(a) => write!(f, "{a} IS {not}NULL"),
            _ if negated => f.write_str(not).and(self.print_within(f, 1)),
            Condition::Compare(a, op, b) => write!(f, "{a} {} {b}", ["=", "<", "<=", ">", ">="][*op as usize]),
            Condition::IsTrue(a) => a.fmt(f),
            Condition::Not(inner) => inner.print(f, true),
            Condition::Or(parts) | Condition::And(parts) => parts.iter().enumerate().try_for_each(|(i, part)| {
                f.write_str(if i == 0 { "" } else { [" OR ", " AND "][usize::from(self.precedence())] })?;
                part.print_within(f, self.precedence())
            }),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.print(f, false)
    }
}

impl Display for SelectItem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            SelectItem::All(_) => f.write_str("*"),
            SelectItem::One { field, alias } => field.fmt(f).and(part(f, " AS ", alias)),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Field::Column(name) => f.write_str(name),
            Field::CountRows => f.write_str("count(*)"),
            Field::Aggregate(Aggregate::CountDistinct, column) => write!(f, "count(DISTINCT {column})"),
            Field::Aggregate(aggregate, column) => write!(f, "{}({column})", aggregate.name()),
        }
    }
}

impl Aggregate {
    pub fn name(self) -> &'static str {
        ["count", "count_distinct", "min", "max", "avg", "sum"][self as usize]
    }
}

impl Display for SortKey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.field, if self.descending { " DESC" } else { "" })
    }
}
