//! Reads `grammar/vql.ebnf`, so as to make up scripts from it and to recognise them by it.

use std::collections::{BTreeMap, BTreeSet};

use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while1};
use nom::character::complete::{char, multispace1};
use nom::combinator::all_consuming;
use nom::multi::{many0_count, many1, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::query::syntax::lexer::{Kind, Token};

const TEXT: &str = include_str!("../../../../grammar/vql.ebnf");

/// How deep a made-up script may go before every choice takes its first branch, which never recurses.
const MAX_DEPTH: usize = 12;

enum Node {
    Terminal(&'static str),
    Rule(&'static str),
    Described,
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Optional(Box<Node>),
    Repeated(Box<Node>),
}

pub struct Grammar(BTreeMap<&'static str, Node>);

impl Grammar {
    pub fn read() -> Self {
        let rule = (terminated(rule_name, symbol('=')), terminated(choice, symbol('.')));
        Self(all_consuming(terminated(many1(rule), blank)).parse(TEXT).unwrap().1.into_iter().collect())
    }

    pub fn terminals() -> BTreeSet<&'static str> {
        let rules = &TEXT[..TEXT.find("(* Tokens *)").unwrap()];
        rules.split('"').skip(1).step_by(2).collect()
    }

    pub fn generate(&self, rule: &'static str, random: &mut Xoshiro256PlusPlus) -> Vec<&'static str> {
        let mut tokens = Vec::new();
        self.expand(&Node::Rule(rule), 0, random, &mut tokens);
        tokens
    }

    fn expand(&self, node: &Node, depth: usize, random: &mut Xoshiro256PlusPlus, out: &mut Vec<&'static str>) {
        let free = depth < MAX_DEPTH;
        match node {
            Node::Terminal(text) => out.push(text),
            Node::Rule(name) => match &self.0[name] {
                Node::Described => out.push(samples(name).choose(random).unwrap()),
                body => self.expand(body, depth + 1, random, out),
            },
            Node::Described => unreachable!("a description is a whole rule"),
            Node::Sequence(parts) => parts.iter().for_each(|part| self.expand(part, depth, random, out)),
            Node::Choice(options) => {
                self.expand(if free { options.choose(random).unwrap() } else { &options[0] }, depth, random, out);
            }
            Node::Optional(inner) if free && random.random_bool(0.35) => self.expand(inner, depth, random, out),
            Node::Optional(_) => {}
            Node::Repeated(inner) => {
                while free && random.random_bool(0.25) {
                    self.expand(inner, depth, random, out);
                }
            }
        }
    }

    pub fn recognises(&self, tokens: &[Token]) -> bool {
        self.ends(&Node::Rule("script"), tokens, BTreeSet::from([0])).contains(&tokens.len())
    }

    /// Every position at which `node` can end, having started at one of `starts`.
    fn ends(&self, node: &Node, tokens: &[Token], starts: BTreeSet<usize>) -> BTreeSet<usize> {
        let step = |fits: &dyn Fn(&Token) -> bool| {
            starts.iter().filter(|&&at| tokens.get(at).is_some_and(fits)).map(|at| at + 1).collect()
        };
        match node {
            _ if starts.is_empty() => starts,
            Node::Terminal(text) => step(&|token| token.text.eq_ignore_ascii_case(text)),
            Node::Rule(name) => match &self.0[name] {
                Node::Described => step(&|token| is_a(name, token)),
                body => self.ends(body, tokens, starts),
            },
            Node::Described => unreachable!("a description is a whole rule"),
            Node::Sequence(parts) => parts.iter().fold(starts, |starts, part| self.ends(part, tokens, starts)),
            Node::Choice(options) => {
                options.iter().flat_map(|option| self.ends(option, tokens, starts.clone())).collect()
            }
            Node::Optional(inner) => &self.ends(inner, tokens, starts.clone()) | &starts,
            Node::Repeated(inner) => &self.ends(node, tokens, self.ends(inner, tokens, starts.clone())) | &starts,
        }
    }
}

fn samples(token: &str) -> &'static [&'static str] {
    match token {
        "string" => &[r#""شیر""#, r#""C:\new\""#, r#"'say "it''s"; -- x'"#, "\"\"", "\"two\nlines\""],
        "parameter" => &["$word", "$1", "$واژه"],
        "number" => &["12", "-0.5", ".5", "1e-3", "۰٫۵", "99999999999999999999"],
        "whole_number" => &["0", "10", "۱۰", "٣"],
        "name" => &["p", "fa", "02129165-n", "lion.n.01", "bull's_eye%1:04:03::", "wn:00981304a", "information", "شیر"],
        "identifier" => &["word", "Lang", "depth", "count", "source"],
        "token" => &["senses", "|", "WHERE"],
        other => panic!("no samples of {other}"),
    }
}

fn is_a(class: &str, token: &Token) -> bool {
    match class {
        "string" => token.kind == Kind::Text,
        "parameter" => token.kind == Kind::Param,
        "number" => token.kind == Kind::Number,
        "whole_number" => token.text.chars().all(char::is_numeric),
        "name" | "identifier" => token.kind == Kind::Word,
        _ => !token.is(";"),
    }
}

type Read<T> = IResult<&'static str, T>;

fn blank(input: &'static str) -> Read<usize> {
    many0_count(alt((multispace1, delimited(tag("(*"), take_until("*)"), tag("*)"))))).parse(input)
}

fn symbol(c: char) -> impl Fn(&'static str) -> Read<char> {
    move |input| preceded(blank, char(c)).parse(input)
}

fn rule_name(input: &'static str) -> Read<&'static str> {
    preceded(blank, take_while1(|c: char| c.is_ascii_lowercase() || c == '_')).parse(input)
}

fn choice(input: &'static str) -> Read<Node> {
    let described = delimited(symbol('?'), take_until("?"), char('?')).map(|_| Node::Described);
    alt((described, separated_list1(symbol('|'), many1(factor).map(Node::Sequence)).map(Node::Choice))).parse(input)
}

fn factor(input: &'static str) -> Read<Node> {
    alt((
        rule_name.map(Node::Rule),
        delimited(symbol('"'), take_until("\""), char('"')).map(Node::Terminal),
        delimited(symbol('('), choice, symbol(')')),
        delimited(symbol('['), choice, symbol(']')).map(|inner| Node::Optional(Box::new(inner))),
        delimited(symbol('{'), choice, symbol('}')).map(|inner| Node::Repeated(Box::new(inner))),
    ))
    .parse(input)
}
