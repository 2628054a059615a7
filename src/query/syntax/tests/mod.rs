//! The grammar, the parser, the printer and the catalogue agree, and mistakes get useful errors.

mod ebnf;

use std::collections::BTreeSet;

use ebnf::Grammar;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::ast::{Command, Spanned};
use super::*;

fn printed(script: &str) -> String {
    parse(script).unwrap_or_else(|error| panic!("{}", error.render(script))).iter().join("; ")
}

fn assert_prints_back(script: &str, grammar: &Grammar) {
    let text = printed(script);
    assert_eq!(parse(&text).ok(), parse(script).ok(), "{script}\nprints as\n{text}");
    assert!(grammar.recognises(&lexer::tokens(&text).collect_vec()), "the grammar lacks {text}");
}

#[test]
fn what_the_grammar_generates_parses_and_prints_back() {
    let (grammar, mut random) = (Grammar::read(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut terminals, mut keywords) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..2000 {
        let tokens = [grammar.generate("statement", &mut random), vec![";"], grammar.generate("script", &mut random)];
        let script = tokens.concat().join(" ");
        assert_prints_back(&script, &grammar);
        terminals.extend(tokens.concat());
        keywords.extend(parse(&script).unwrap().iter().map(|statement| statement.keyword()));
    }
    assert_eq!(Grammar::terminals().difference(&terminals).collect_vec(), [""; 0].iter().collect_vec());
    for keyword in keywords {
        assert!(catalogue::ENTRIES.iter().any(|entry| entry.keyword == keyword), "the catalogue lacks {keyword}");
    }
}

#[test]
fn a_mangled_statement_is_in_the_grammar_or_gets_an_error_that_points() {
    let (grammar, mut random) = (Grammar::read(), Xoshiro256PlusPlus::seed_from_u64(2));
    let strays = Grammar::terminals().into_iter().chain(["«x»", "\"", "$", "!", "x", "1e999", "$x", "3"]).collect_vec();
    let mut accepted = 0;
    for _ in 0..6000 {
        let mut tokens = grammar.generate("statement", &mut random);
        let (a, b) = (random.random_range(0..tokens.len()), random.random_range(0..tokens.len()));
        match random.random_range(0..5) {
            0 => drop(tokens.remove(a)),
            1 => tokens.swap(a, b),
            2 => tokens.truncate(a),
            3 => tokens[a] = strays.choose(&mut random).unwrap(),
            _ => tokens.insert(a, strays.choose(&mut random).unwrap()),
        }
        let script = tokens.join(" ");
        match parse(&script) {
            Ok(_) => {
                accepted += 1;
                assert_prints_back(&script, &grammar);
            }
            Err(error) => {
                assert!(error.span().is_some_and(|span| script.get(span).is_some()), "{script}: {error}");
                assert!(error.remedy().is_some(), "{script}: {error}");
            }
        }
    }
    assert!((500..4000).contains(&accepted), "{accepted}");
}

#[test]
fn catalogue_examples_show_their_own_keyword() {
    for entry in catalogue::ENTRIES {
        assert!(entry.example.contains(entry.keyword) && entry.syntax.contains(entry.keyword), "{entry:?}");
        assert_prints_back(entry.example, &Grammar::read());
    }
    let topics = |topic: &str| {
        let found = catalogue::find(Some(&Spanned::new(topic.to_owned(), 0..0)));
        found.map(|entries| entries.iter().map(|entry| entry.keyword).join(", ")).map_err(|error| error.to_string())
    };
    assert_eq!(topics("BUILD").unwrap(), "BUILD LINKS, BUILD CLUSTERS");
    assert_eq!(topics("USING").unwrap(), "SIMILARITY");
    assert!(topics("SENSE").unwrap_err().contains("did you mean SENSES?"));
}

#[test]
fn scripts_are_read_as_people_type_them() {
    for (typed, meant) in [
        ("\u{feff}stats; -- all\r\n;;sources\r\n", "STATS; SOURCES"),
        ("links limit ۱۰ where p>۰٫۵ and theta<=.25 lang fa", "LINKS LANG fa WHERE p > 0.5 AND theta <= 0.25 LIMIT 10"),
        ("neighbours \u{2068}شیر\u{2069}؛ similarity a، b", "NEIGHBORS شیر; SIMILARITY a, b"),
        (r"ingest corpus 'C:\new\t''s\' lang is", r#"INGEST CORPUS "C:\new\t's\" LANG is"#),
        (r#"synsets where gloss ~ '\b"\d+' limit 1--x"#, r#"SYNSETS WHERE gloss MATCHES "\b""\d+" LIMIT 1"#),
        ("senses 007|hypernyms depth all order by depth desc", "SENSES 007 | HYPERNYMS DEPTH ALL ORDER BY depth DESC"),
        ("links where not (a <> 1 or (b and c))", "LINKS WHERE NOT (a != 1 OR b AND c)"),
        ("export judgments to $out lang fa", "JUDGMENTS LANG fa | EXPORT TO $out"),
        ("translate x to en lang fa", "TRANSLATE x LANG fa TO en"),
    ] {
        assert_eq!(printed(typed), meant);
    }
}

#[test]
fn spans_are_bytes_of_the_script() {
    let script = "STATS;\n  SENSES \"شیر\" LIMIT 2 -- two\n;";
    let statement = &parse(script).unwrap()[1];
    assert_eq!(&script[statement.span()], "SENSES \"شیر\" LIMIT 2");
    let Command::Read(stages) = &statement.node else { panic!("{statement}") };
    assert_eq!(&script[stages[0].clauses.limit.as_ref().unwrap().span()], "2");
}

#[test]
fn errors_point_and_suggest() {
    for (script, spot, remedy) in [
        ("SENSE \"x\"", "SENSE", "did you mean SENSES?"),
        ("SENSES “lion”", "“lion”", "write \"lion\""),
        ("SENSES «شیر» LIMIT 1", "«شیر»", "write \"شیر\""),
        ("SENSES \"lion\nLIMIT 1", "\"lion", "end it with the quote"),
        ("SENSES hot dog LIMIT 1", "dog", "\"hot dog\""),
        ("SENSES order", "order", "write \"order\""),
        ("شیر", "شیر", "SENSES \"شیر\""),
        ("INGEST CORPUS my data/*.txt LANG fa", "my", "write \"my data/*.txt\""),
        ("INGEST CORPUS \"x\"", "", "LANG fa"),
        ("INGEST DICTONARY \"x\" LANG fa", "DICTONARY", "did you mean DICTIONARY?"),
        ("LINKS WERE p > 1", "WERE", "did you mean WHERE?"),
        ("LINKS WHERE a WHERE b", "WHERE", "AND"),
        ("LINKS LIMIT -1", "-1", "the form is LINKS"),
        ("STATS\nSOURCES", "SOURCES", "put `;` between"),
        ("SENSES x | HYPERNYMS lion.n.01", "lion.n.01", "leave this out"),
        ("SENSES x | STATS", "STATS", "start a new statement"),
        ("SENSES x | PATH", "", "the form is PATH synset TO synset"),
        ("SELECT * FROM links", "SELECT", "name the rows first"),
        ("TRANSLATE x FROM fa TO en", "FROM", "LANG"),
    ] {
        let error = parse(script).unwrap_err();
        assert_eq!(&script[error.span().unwrap()], spot, "{script}: {error}");
        assert!(error.remedy().unwrap().contains(remedy), "{script}: {error}");
    }
}

#[test]
fn length_and_nesting_are_limited() {
    let refusal = |script: String| parse(&script).unwrap_err().to_string();
    let nested = |depth| format!("LINKS WHERE {}p{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(printed(&nested(MAX_NESTING)), "LINKS WHERE p");
    assert!(refusal(nested(MAX_NESTING + 1)).contains("nested more than 64"));
    assert!(refusal(format!("LINKS WHERE {}p", "NOT ".repeat(50_000))).contains("nested more than 64"));
    assert!(refusal(format!("LINKS{}", " | WORDS".repeat(MAX_STAGES))).contains("more than 64 stages"));
    assert!(refusal(format!("SENSES \"{}\"", "a".repeat(MAX_STATEMENT_BYTES))).contains("longer than 1 MiB"));
    assert!(refusal(format!("LINKS WHERE p{}", " OR word ~ 'a'".repeat(33))).contains("more than 32 patterns"));
    assert!(refusal("LINKS WHERE word LIKE 'a';".repeat(1001)).contains("more than 1000 patterns"));
    assert!(parse(&format!("LINKS WHERE p{}", " OR p".repeat(20_000))).is_ok());
}

#[cfg(feature = "cli")]
#[test]
fn only_input_that_must_go_on_is_unfinished() {
    for script in ["SENSES \"li", "LINKS |", "LINKS WHERE p >", "LINKS WHERE (a OR b", "LINKS WHERE a AND -- more"] {
        assert!(is_unfinished(script), "{script}");
    }
    for script in ["", "LINKS", "SENSE x", "LINKS WHERE;", "HELP WHERE", "LINKS SELECT *", "LINKS LANG is"] {
        assert!(!is_unfinished(script), "{script}");
    }
}
