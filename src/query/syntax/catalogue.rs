//! The statements and clauses as `HELP`, completion and error messages describe them.

use super::ast::Spanned;
use crate::error::{Error, Result, closest};

#[derive(Debug)]
pub(crate) struct Entry {
    pub keyword: &'static str,
    pub syntax: &'static str,
    pub summary: &'static str,
    /// Runs on the demo database, in the folder `fixtures/demo` if it names a file.
    pub example: &'static str,
}

const fn entry(keyword: &'static str, syntax: &'static str, summary: &'static str, example: &'static str) -> Entry {
    Entry { keyword, syntax, summary, example }
}

/// Reads, then the other statements, then the clauses that every read takes.
pub(crate) const ENTRIES: &[Entry] = &[
    entry(
        "SENSES",
        "SENSES word [LANG lang]",
        "The synsets a word may mean, the likeliest first",
        r#"SENSES "شیر" WHERE p > 0.5"#,
    ),
    entry("WORDS", "WORDS synset [LANG lang]", "The words that may mean a synset", "WORDS lion.n.01 LANG fa"),
    entry(
        "LINKS",
        "LINKS [LANG lang]",
        "Every link from a word to a synset, by falling p",
        "LINKS LANG fa WHERE p > 0.5 LIMIT 10",
    ),
    entry("SYNSET", "SYNSET synset", "A synset's names, lemmas, gloss and examples", "SYNSET 02129165-n"),
    entry("SYNSETS", "SYNSETS", "Every synset", "SYNSETS SELECT pos, count GROUP BY pos"),
    entry(
        "HYPERNYMS",
        "HYPERNYMS synset [DEPTH n|ALL] [LANG lang]",
        "What it is a kind of",
        "HYPERNYMS lion.n.01 DEPTH ALL",
    ),
    entry("HYPONYMS", "HYPONYMS synset [DEPTH n|ALL] [LANG lang]", "Its kinds", "HYPONYMS animal.n.01 DEPTH 2"),
    entry(
        "RELATED",
        "RELATED synset [BY relation, …] [DEPTH n|ALL] [LANG lang]",
        "What any relation leads to: parts, opposites, derivations",
        "RELATED lion.n.01 BY hypernym, mero_part",
    ),
    entry(
        "COMMON HYPERNYMS",
        "COMMON HYPERNYMS synset, synset",
        "The lowest hypernyms that two synsets share",
        "COMMON HYPERNYMS lion.n.01, dog.n.01",
    ),
    entry("PATH", "PATH synset TO synset", "The shortest way through the taxonomy", "PATH lion.n.01 TO dog.n.01"),
    entry(
        "SIMILARITY",
        "SIMILARITY synset, synset [USING path|wup|lch|res|jcn|lin]",
        "How alike two synsets are",
        "SIMILARITY dog.n.01, cat.n.01 USING wup",
    ),
    entry("FRAMES", "FRAMES synset", "The sentence frames of a verb", r#"FRAMES "drink""#),
    entry(
        "TRANSLATE",
        "TRANSLATE word [LANG lang] TO lang",
        "Words of another language that share a synset",
        r#"TRANSLATE "شیر" LANG fa TO en"#,
    ),
    entry(
        "SEARCH",
        "SEARCH text [BY prefix|spelling|gloss] [LANG lang]",
        "Lemmas by prefix or near spelling, glosses by their words",
        r#"SEARCH "feline" BY gloss"#,
    ),
    entry(
        "NEIGHBORS",
        "NEIGHBORS word [LANG lang]",
        "The words it shares sentences with",
        r#"NEIGHBORS "شیر" LIMIT 10"#,
    ),
    entry("CLUSTERS", "CLUSTERS [word] [LANG lang]", "A word's senses as the corpus shows them", r#"CLUSTERS "شیر""#),
    entry("CLOUD", "CLOUD word [LANG lang]", "A word's neighbours, each with its cluster", r#"CLOUD "شیر" LIMIT 10"#),
    entry(
        "EXAMPLES",
        "EXAMPLES word [LANG lang]",
        "Corpus sentences for each of a word's clusters",
        r#"EXAMPLES "شیر" LIMIT 5"#,
    ),
    entry(
        "INDUCE",
        r#"INDUCE "path" [LANG lang] [WITH method = …]"#,
        "Groups a file's contexts by sense, storing nothing",
        r#"INDUCE "contexts.tsv" LANG fa"#,
    ),
    entry(
        "DISAMBIGUATE",
        r#"DISAMBIGUATE "sentence" [LANG lang]"#,
        "The sense of each word in a sentence",
        r#"DISAMBIGUATE "کودک یک لیوان شیر نوشید" LANG fa"#,
    ),
    entry(
        "DISAMBIGUATE FILE",
        r#"DISAMBIGUATE FILE "path" LANG lang"#,
        "The sense of each word in a file",
        r#"DISAMBIGUATE FILE "corpus.txt" LANG fa"#,
    ),
    entry("WHY", "WHY word AS synset [LANG lang]", "The evidence behind a link's p", r#"WHY "شیر" AS lion.n.01"#),
    entry(
        "REVIEW",
        "REVIEW [LANG lang]",
        "The unjudged links whose judgment would teach the most",
        "REVIEW LANG fa LIMIT 5",
    ),
    entry("JUDGMENTS", "JUDGMENTS [LANG lang]", "The links that were accepted or rejected", "JUDGMENTS LANG fa"),
    entry(
        "EVALUATE LINKS",
        r#"EVALUATE LINKS [LANG lang] [AGAINST "path"] [WITH name = (value, …), …]"#,
        "Precision, coverage and calibration of the links",
        r#"EVALUATE LINKS LANG fa AGAINST "judgments.tsv""#,
    ),
    entry(
        "EVALUATE CLUSTERS",
        r#"EVALUATE CLUSTERS [LANG lang] AGAINST "path" [WITH name = (value, …), …]"#,
        "Agreement of induced senses with labelled contexts",
        r#"EVALUATE CLUSTERS LANG fa AGAINST "contexts.tsv""#,
    ),
    entry("STATS", "STATS [LANG lang]", "What the database holds", "STATS"),
    entry("SOURCES", "SOURCES [LANG lang]", "What was ingested", "SOURCES"),
    entry("VERIFY", "VERIFY", "Checks every checksum and reference", "VERIFY"),
    entry(
        "INGEST WORDNET",
        r#"INGEST WORDNET "path" [LANG lang] [WITH confidence = p]"#,
        "Adds the English base wordnet, or one that links to it",
        r#"INGEST WORDNET "wordnet""#,
    ),
    entry(
        "INGEST DICTIONARY",
        r#"INGEST DICTIONARY "path" LANG lang [WITH name = value, …]"#,
        "Adds translations into English",
        r#"INGEST DICTIONARY "dictionary.tsv" LANG fa"#,
    ),
    entry(
        "INGEST CORPUS",
        r#"INGEST CORPUS "path" LANG lang [WITH name = value, …]"#,
        "Adds text from a file, a folder or a glob",
        r#"INGEST CORPUS "corpus.txt" LANG fa"#,
    ),
    entry(
        "INGEST JUDGMENTS",
        r#"INGEST JUDGMENTS "path" LANG lang"#,
        "Adds links labelled right or wrong",
        r#"INGEST JUDGMENTS "judgments.tsv" LANG fa"#,
    ),
    entry("ACCEPT", "ACCEPT word AS synset [LANG lang]", "Marks a link as right", r#"ACCEPT "شیر" AS 02129165-n"#),
    entry("REJECT", "REJECT word AS synset [LANG lang]", "Marks a link as wrong", r#"REJECT "شیر" AS cat.n.01"#),
    entry(
        "UNDO",
        "UNDO [word AS synset] [LANG lang]",
        "Takes back a judgment, by default the last",
        r#"UNDO "شیر" AS 02129165-n"#,
    ),
    entry(
        "BUILD LINKS",
        "BUILD LINKS [LANG lang] [WITH method = ranked|gibbs|em, …]",
        "Estimates the links again; the settings persist",
        "BUILD LINKS LANG fa WITH method = gibbs, sweeps = 100",
    ),
    entry(
        "BUILD CLUSTERS",
        "BUILD CLUSTERS [word, …] [LANG lang] [WITH method = consensus|gangplank|whispers, …]",
        "Clusters again; the settings persist",
        r#"BUILD CLUSTERS "شیر" LANG fa WITH method = gangplank"#,
    ),
    entry(
        "DROP SOURCE",
        "DROP SOURCE name",
        "Takes an ingested file out, with all that came from it",
        r#"DROP SOURCE "corpus.txt""#,
    ),
    entry(
        "EXPORT",
        r#"[read |] EXPORT [TOP n] [LANG lang] [WHERE condition] TO "path" [WITH name = value, …]"#,
        "Writes links or rows; the extension picks the format",
        r#"EXPORT TOP 100 LANG fa TO "fa.tab""#,
    ),
    entry(
        "EXPORT JUDGMENTS",
        r#"EXPORT JUDGMENTS [LANG lang] TO "path""#,
        "Writes the judgments as INGEST JUDGMENTS reads them",
        r#"EXPORT JUDGMENTS LANG fa TO "judged.tsv""#,
    ),
    entry(
        "EXPORT SOURCE",
        r#"EXPORT SOURCE name TO "path""#,
        "Writes an ingested wordnet out whole",
        r#"EXPORT SOURCE "wordnet" TO "english.xml""#,
    ),
    entry(
        "BACKUP",
        r#"BACKUP TO "path""#,
        "Copies the database, even while it is being written",
        r#"BACKUP TO "backup.db""#,
    ),
    entry("REPAIR", "REPAIR", "Rebuilds what is damaged from its intact copy", "REPAIR"),
    entry("EXPLAIN", "EXPLAIN statement", "Shows the plan without running it", "EXPLAIN LINKS WHERE p > 0.9 LIMIT 10"),
    entry("HELP", "HELP [keyword]", "Describes the statements", "HELP SENSES"),
    entry(
        "WHERE",
        "read WHERE condition",
        "Filters: = < > IN BETWEEN LIKE MATCHES IS NULL, AND OR NOT",
        r#"LINKS WHERE pos = "n" AND gloss LIKE "%milk%""#,
    ),
    entry(
        "SELECT",
        "read SELECT [DISTINCT] column [AS name], …",
        "Picks columns, or count, min(…), max(…), avg(…) and sum(…)",
        r#"SENSES "شیر" SELECT synset, p, lemmas"#,
    ),
    entry(
        "GROUP BY",
        "read GROUP BY column, …",
        "Makes one row of the rows that agree on these columns",
        "LINKS SELECT pos, count, avg(p) GROUP BY pos",
    ),
    entry(
        "ORDER BY",
        "read ORDER BY column [DESC], …",
        "Sorts, text alphabetically; ties keep their order",
        r#"NEIGHBORS "شیر" ORDER BY pmi DESC LIMIT 5"#,
    ),
    entry("LIMIT", "read LIMIT n", "Stops after n rows", "LINKS LIMIT 5"),
    entry("OFFSET", "read OFFSET n", "Skips n rows", "LINKS LIMIT 5 OFFSET 5"),
    entry(
        "|",
        "read | read",
        "Feeds one read's words or synsets to the next",
        r#"SENSES "شیر" WHERE p > 0.5 | HYPERNYMS | WORDS LANG fa"#,
    ),
];

/// The words that a statement can start with, some of them more than once.
pub(crate) fn first_words() -> impl Iterator<Item = &'static str> {
    let statements = ENTRIES.iter().take_while(|entry| entry.keyword != "WHERE");
    statements.filter_map(|entry| entry.keyword.split(' ').next())
}

/// Every keyword, some of them more than once.
#[cfg(feature = "cli")]
pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    let texts = ENTRIES.iter().flat_map(|entry| [entry.syntax, entry.summary]).chain(["ASC TRUE FALSE"]);
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic()));
    words.filter(|word| word.len() > 1 && word.bytes().all(|b| b.is_ascii_uppercase()))
}

/// The entries for `HELP topic`: those that start like the topic, or else those that mention it.
pub(crate) fn find(topic: Option<&Spanned<String>>) -> Result<Vec<&'static Entry>> {
    let Some(topic) = topic else { return Ok(ENTRIES.iter().collect()) };
    let asked = topic.replace(['"', '\''], "").replace("NEIGHBOURS", "NEIGHBORS");
    let starts_alike = |entry: &&Entry| entry.keyword.split(' ').zip(asked.split(' ')).all(|(a, b)| a == b);
    let mentions = |entry: &&Entry| {
        [entry.syntax, entry.summary].iter().any(|text| text.split([' ', '[', ']', '|']).any(|word| word == asked))
    };
    let mut found: Vec<_> = ENTRIES.iter().filter(starts_alike).collect();
    if found.is_empty() {
        found.extend(ENTRIES.iter().filter(mentions));
    }
    if found.is_empty() {
        let meant = closest(&asked, ENTRIES.iter().map(|entry| entry.keyword).chain(first_words()));
        let remedy = meant.map_or("HELP alone lists the statements".to_owned(), |word| format!("did you mean {word}?"));
        return Err(Error::statement(format!("there is no help on {asked}")).help(remedy).at(topic.span()));
    }
    Ok(found)
}
