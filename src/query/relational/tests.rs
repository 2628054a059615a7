//! Clauses give what the naive evaluation gives, and what they tell a planner is true.

use std::cmp::Ordering;
use std::ops::ControlFlow::Continue;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::query::syntax::{ast::Command, parse};
use crate::text::Profile;

type Row = Vec<Value<'static>>;

const COLUMNS: [Column; 6] = [
    Column::new("word", Type::Word),
    Column::new("lang", Type::Lang),
    Column::new("n", Type::Int),
    Column::new("p", Type::Float),
    Column::new("synset", Type::Synset),
    Column::new("judged", Type::Bool),
];
const N: usize = 2;
const P: usize = 3;

struct Profiles;

impl Folds for Profiles {
    fn synset(&self, name: &str) -> Result<SynsetKey> {
        (name == "lion.n.01").then(|| synset(1)).ok_or_else(|| Error::statement("no such synset"))
    }

    fn word_key(&self, word: &str, lang: Option<&str>, key: &mut String) {
        key.push_str(&Profile::of(&lang.unwrap_or("und").parse().unwrap()).key(word));
    }
}

fn synset(offset: u32) -> SynsetKey {
    SynsetKey { pos: crate::Pos::Noun, offset }
}

fn check(text: &str) -> Result<Clauses> {
    let Command::Read(stages) = &parse(&format!("LINKS {text}"))?[0].node else { panic!("{text}") };
    Clauses::check(&stages[0].clauses, &COLUMNS)
}

/// The rows that come out, and how many were pushed before the clauses said to stop.
fn run(clauses: &Clauses, params: &Params, rows: &[Row]) -> Result<(Vec<Row>, usize)> {
    let (mut out, mut pushed) = (Vec::new(), 0);
    let mut sink = |row: &[Value<'static>]| {
        out.push(row.to_vec());
        Ok(Continue(()))
    };
    let alphabet = Alphabet::of(&|| None);
    let mut run = clauses.start(params, &Profiles, &alphabet)?;
    for row in rows {
        pushed += 1;
        if run.push(row, &mut sink)?.is_break() {
            break;
        }
    }
    run.finish(&mut sink)?;
    Ok((out, pushed))
}

fn links() -> Vec<Row> {
    let rows = [("شیر", "fa", 3, 0.75), ("Café", "en", 1, 0.5), ("café", "fi", 2, 0.25), ("hot dog", "en", 1, 1.0)];
    let row = |(offset, (word, lang, n, p)): (u32, (&'static str, &'static str, i64, f64))| {
        vec![word.into(), lang.into(), n.into(), p.into(), synset(offset).into(), (n > 1).then_some(n == 3).into()]
    };
    (1..).zip(rows).map(row).collect()
}

fn answer(text: &str) -> Result<String> {
    let params = Params::new().with("half", "۰٫۵").with("none", None::<i64>).with("pattern", "CAF_");
    let (rows, _) = run(&check(text)?, &params, &links())?;
    Ok(rows.iter().map(|row| row.iter().join(" ")).join(", "))
}

#[test]
fn conditions_compare_as_lookups_do() {
    for (condition, words) in [
        ("word = 'شير'", "شیر"),
        ("word = 'cafe'", "Café"),
        ("word IN ('HOT_DOG', 'CAFÉ')", "Café, café, hot dog"),
        ("word LIKE 'شي%' OR word LIKE 'hot %'", "شیر, hot dog"),
        ("word LIKE $pattern", "Café, café"),
        ("word MATCHES '^c'", "café"),
        (r"word ~ '^\w{4}$'", "Café, café"),
        ("lang = 'fas' OR lang = fin", "شیر, café"),
        ("synset IN (lion.n.01, 'wn:00000002n', 00000003-n)", "شیر, Café, café"),
        ("synset LIKE '%4-n'", "hot dog"),
        ("$half < p", "شیر, hot dog"),
        ("NOT judged", "café"),
        ("$none IS NULL AND judged IS NULL", "Café, hot dog"),
        ("n NOT IN (1, $none)", ""),
    ] {
        assert_eq!(answer(&format!("WHERE {condition} SELECT word")).unwrap(), words, "{condition}");
    }
}

#[test]
fn aggregates_and_their_names() {
    let all = "SELECT count, count(judged), count(DISTINCT n), min(word), max(p), avg(n), sum(n) AS total";
    assert_eq!(answer(all).unwrap(), "4 2 3 café 1 1.75 7");
    assert_eq!(answer(&format!("{all} WHERE p > 1")).unwrap(), "0 0 0    ");
    let names = check(all).unwrap().columns().iter().map(|column| &column.name).join(" ");
    assert_eq!(names, "count count_judged count_distinct_n min_word max_p avg_n total");
    assert_eq!(answer("GROUP BY lang ORDER BY count DESC, max(p)").unwrap(), "en 2, fi 1, fa 1");
}

#[test]
fn mistakes_name_their_remedy() {
    for (text, said) in [
        ("WHERE wrod = 'x'", "did you mean word?"),
        ("WHERE word = lion", "put text in quotes: \"lion\""),
        ("WHERE p > 'high'", "p is a number, but \"high\" is text"),
        ("WHERE p", "not a condition"),
        ("WHERE p = NULL", "IS NULL"),
        ("WHERE p > $hlaf", "did you mean $half?"),
        ("WHERE p > $pattern", "expected a number, but $pattern is \"CAF_\""),
        ("WHERE lang = 'persian'", "not a language tag"),
        ("WHERE word ~ '('", "unclosed group"),
        ("WHERE word ~ '(\\w{500}){500}'", "too large"),
        ("WHERE count > 1 GROUP BY word", "| WHERE count"),
        ("SELECT word, count", "add it to GROUP BY"),
        ("SELECT avg(word)", "avg needs numbers"),
        ("SELECT *, p", "two columns are called `p`"),
        ("ORDER BY count", "add GROUP BY"),
        ("LIMIT $half", "whole number"),
    ] {
        let error = answer(text).unwrap_err();
        assert!(error.to_string().contains(said) && error.span().is_some(), "{text}: {error}");
    }
}

#[test]
fn a_limit_stops_the_producer_unless_rows_must_be_sorted() {
    let mut clauses = check("ORDER BY p DESC SELECT word LIMIT 2").unwrap();
    let pushed = |clauses: &Clauses| run(clauses, &Params::new(), &links()).unwrap().1;
    clauses.assume_sorted(&[(P, false)]);
    assert_eq!(pushed(&clauses), 4);
    clauses.assume_sorted(&[(P, true), (N, false)]);
    assert_eq!(pushed(&clauses), 2);
}

#[test]
fn conjuncts_narrow_what_must_be_read() {
    let (clauses, params) = (check("WHERE p BETWEEN 0.5 AND 1 AND (n = 2 OR n IN (1, 2))").unwrap(), Params::new());
    assert_eq!(clauses.bounds(P, &params).unwrap(), 0.5..=1.0);
    assert_eq!(clauses.pinned(N, &params, &Profiles).unwrap(), Some(vec![1.into(), 2.into()]));
    assert_eq!(clauses.used(|column| column == 0), [true, false, true, true, false, false]);
}

/// A condition on the numeric columns, with its own naive meaning.
#[derive(Clone, Debug)]
enum Naive {
    Compare(usize, &'static str, f64),
    In(usize, Vec<f64>),
    IsNull(usize),
    Not(Box<Naive>),
    Join(Box<Naive>, &'static str, Box<Naive>),
}

impl Naive {
    fn text(&self) -> String {
        match self {
            Naive::Compare(column, operator, number) => format!("{} {operator} {number}", COLUMNS[*column].name),
            Naive::In(column, numbers) => format!("{} IN ({})", COLUMNS[*column].name, numbers.iter().join(", ")),
            Naive::IsNull(column) => format!("{} IS NULL", COLUMNS[*column].name),
            Naive::Not(inner) => format!("NOT ({})", inner.text()),
            Naive::Join(a, operator, b) => format!("({}) {operator} ({})", a.text(), b.text()),
        }
    }

    /// Kleene's logic as numbers: 0 is false, 1 unknown and 2 true.
    fn truth(&self, row: &Row) -> u8 {
        let test =
            |column: &usize, holds: &dyn Fn(f64) -> bool| row[*column].as_f64().map_or(1, |x| 2 * u8::from(holds(x)));
        match self {
            Naive::Compare(column, operator, y) => test(column, &|x| match *operator {
                "=" => x == *y,
                "!=" => x != *y,
                "<" => x < *y,
                "<=" => x <= *y,
                ">" => x > *y,
                _ => x >= *y,
            }),
            Naive::In(column, numbers) => test(column, &|x| numbers.contains(&x)),
            Naive::IsNull(column) => 2 * u8::from(row[*column].is_null()),
            Naive::Not(inner) => 2 - inner.truth(row),
            Naive::Join(a, "AND", b) => a.truth(row).min(b.truth(row)),
            Naive::Join(a, _, b) => a.truth(row).max(b.truth(row)),
        }
    }
}

fn conditions() -> impl Strategy<Value = Naive> {
    let number = || (0..8).prop_map(|halves| f64::from(halves) / 2.0);
    let operator = prop::sample::select(&["=", "!=", "<", "<=", ">", ">="][..]);
    let leaf = prop_oneof![
        4 => (N..=P, operator, number()).prop_map(|(column, operator, number)| Naive::Compare(column, operator, number)),
        1 => (N..=P, prop::collection::vec(number(), 1..5)).prop_map(|(column, numbers)| Naive::In(column, numbers)),
        1 => (N..=P).prop_map(Naive::IsNull),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        let join = (inner.clone(), prop::sample::select(&["AND", "OR"][..]), inner.clone());
        prop_oneof![
            inner.prop_map(|inner| Naive::Not(Box::new(inner))),
            join.prop_map(|(a, operator, b)| Naive::Join(Box::new(a), operator, Box::new(b))),
        ]
    })
}

/// The synset column numbers the rows, which shows whether ties keep their order.
fn tables() -> impl Strategy<Value = Vec<Row>> {
    let cells = (prop::option::weighted(0.8, 0..4i64), prop::option::weighted(0.8, 0..8));
    prop::collection::vec(cells, 0..60).prop_map(|cells| {
        let row = |(offset, (n, p)): (u32, (Option<i64>, Option<i32>))| {
            let p = p.map(|halves| f64::from(halves) / 2.0);
            vec!["w".into(), "en".into(), n.into(), p.into(), synset(offset).into(), true.into()]
        };
        (0..).zip(cells).map(row).collect()
    })
}

fn naive_order(a: &Value, b: &Value, descending: bool) -> Ordering {
    let rank = |value: &Value| value.as_f64().map_or(f64::INFINITY, |x| if descending { -x } else { x });
    rank(a).total_cmp(&rank(b))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn filtering_sorting_and_limiting_equal_the_naive_evaluation(
        rows in tables(),
        condition in conditions(),
        keys in prop::collection::vec((N..=P, any::<bool>()), 0..3),
        distinct: bool,
        (offset, limit) in (0..4usize, 0..20usize),
    ) {
        let order = keys.iter().map(|&(key, down)| format!("{} {}", COLUMNS[key].name, if down { "DESC" } else { "ASC" }));
        let order = if keys.is_empty() { String::new() } else { format!("ORDER BY {}", order.format(", ")) };
        let (select, picks) = if distinct { ("DISTINCT n", &[N][..]) } else { ("synset, n", &[4, N][..]) };
        let text = format!("WHERE {} SELECT {select} {order} LIMIT {limit} OFFSET {offset}", condition.text());
        let (clauses, params) = (check(&text).unwrap(), Params::new());

        let mut kept = rows.iter().filter(|row| condition.truth(row) == 2).collect_vec();
        for row in &kept {
            let bounds = clauses.bounds(P, &params).unwrap();
            prop_assert!(row[P].as_f64().is_none_or(|p| bounds.contains(&p)));
            let pins = clauses.pinned(N, &params, &Profiles).unwrap();
            prop_assert!(pins.is_none_or(|pins| pins.iter().any(|pin| pin.as_f64() == row[N].as_f64())));
        }
        for &(key, descending) in keys.iter().rev() {
            kept.sort_by(|a, b| naive_order(&a[key], &b[key], descending));
        }
        let picked = kept.iter().map(|row| picks.iter().map(|&pick| row[pick].clone()).collect_vec());
        let expected = picked.unique_by(|row| format!("{row:?}")).skip(offset).take(limit).collect_vec();

        let used = clauses.used(|_| true);
        let blanked = |row: &Row| row.iter().zip(&used).map(|(value, &used)| used.then(|| value.clone()).into()).collect();
        prop_assert_eq!(run(&clauses, &params, &rows.iter().map(blanked).collect_vec()).unwrap().0, expected);
    }

    #[test]
    fn grouping_equals_the_naive_evaluation(rows in tables()) {
        let clauses = check("SELECT n, count, count(DISTINCT p), min(p), avg(p) GROUP BY n").unwrap();
        let summary = |n: Option<i64>| -> Row {
            let group = rows.iter().filter(|row| row[N].as_i64() == n).collect_vec();
            let ps = group.iter().filter_map(|row| row[P].as_f64()).collect_vec();
            let mean = (!ps.is_empty()).then(|| ps.iter().sum::<f64>() / ps.len() as f64);
            let distinct = ps.iter().map(|p| p.to_bits()).unique().count();
            vec![n.into(), group.len().into(), distinct.into(), ps.iter().copied().reduce(f64::min).into(), mean.into()]
        };
        let expected = rows.iter().map(|row| row[N].as_i64()).unique().map(summary).collect_vec();
        prop_assert_eq!(run(&clauses, &Params::new(), &rows).unwrap().0, expected);
    }
}

#[test]
fn each_format_keeps_text_as_text() {
    let written = |format, rows: &[Row]| {
        let mut writer = RowWriter::for_file(Vec::new(), format, &[COLUMNS[0].clone(), COLUMNS[P].clone()]).unwrap();
        rows.iter().for_each(|row| writer.row(row).unwrap());
        String::from_utf8(writer.finish().unwrap()).unwrap()
    };
    let rows = [vec!["a\t\"b\"\n\\".into(), (-0.5).into()], vec!["=1+1".into(), Value::Null]];
    assert_eq!(written(Format::Tsv, &rows), "word\tp\na\\t\"b\"\\n\\\\\t-0.5\n=1+1\t\n");
    assert_eq!(written(Format::Csv, &rows), "\u{feff}word,p\n\"a\t\"\"b\"\"\n\\\",-0.5\n'=1+1,\n");
    let objects = [r#"{"word":"a\t\"b\"\n\\","p":-0.5}"#, r#"{"word":"=1+1","p":null}"#];
    assert_eq!(written(Format::Jsonl, &rows), format!("{}\n", objects.join("\n")));
    assert_eq!(written(Format::Json, &rows), format!("[\n{}\n]\n", objects.join(",\n")));
    assert_eq!(written(Format::Json, &[]), "[]\n");
}
