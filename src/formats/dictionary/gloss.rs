//! Taking a sense apart: `(astronomy) nebula, cloud; a mass of gas and dust` is two translations and a note.

use std::borrow::Cow;
use std::sync::LazyLock;

use icu_properties::props::Script;
use regex::Regex;
use smallvec::SmallVec;

use super::part_of_speech;
use crate::formats::language::script_of;
use crate::model::{SenseGroup, Tag, Text};
use crate::text::{is_word, tidy};

/// An item of a list that has more words than this explains, and does not translate.
const MAX_ITEM_WORDS: usize = 5;
/// The same for a sense of one item: WordNet's longest lemma.
const MAX_PHRASE_WORDS: usize = 9;

/// Words with which a remark begins.
const REMARK_OPENERS: [&str; 22] = [
    "especially",
    "esp.",
    "particularly",
    "specifically",
    "usually",
    "typically",
    "chiefly",
    "often",
    "literally",
    "lit.",
    "e.g.",
    "i.e.",
    "cf.",
    "such",
    "which",
    "who",
    "used",
    "denoting",
    "referring",
    "indicating",
    "including",
    "also",
];

pub(super) enum Sense {
    Translations(SenseGroup),
    /// The headword is an inflection or another spelling of this word.
    FormOf(Text),
    /// The headword has one of this word's senses, and the entry does not say which.
    SynonymOf(Text),
}

/// The text outside brackets, and each outermost bracket's contents.
fn unbracket(text: &str) -> (Cow<'_, str>, Vec<&str>) {
    const OPENERS: [char; 5] = ['(', '[', '{', '<', '（'];
    if !text.contains(OPENERS) {
        return (text.into(), Vec::new());
    }
    let (mut bare, mut asides, mut depth, mut start) = (String::new(), Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        if OPENERS.contains(&c) {
            start = if depth == 0 { at + c.len_utf8() } else { start };
            depth += 1;
        } else if depth == 0 {
            bare.push(c);
        } else if matches!(c, ')' | ']' | '}' | '>' | '）') {
            depth -= 1;
            asides.extend((depth == 0).then(|| text[start..at].trim()));
        }
    }
    asides.extend((depth > 0).then(|| text[start..].trim()));
    (bare.into(), asides)
}

/// The items of a list. The comma of 1,000 divides nothing.
fn items(clause: &str) -> impl Iterator<Item = &str> {
    let in_number =
        |at: usize| clause[..at].ends_with(char::is_numeric) && clause[at + 1..].starts_with(char::is_numeric);
    let commas =
        clause.match_indices([',', '،', '、', '，']).filter(move |&(at, comma)| comma != "," || !in_number(at));
    let mut start = 0;
    let pieces = commas
        .chain([(clause.len(), "")])
        .map(move |(at, comma)| &clause[std::mem::replace(&mut start, at + comma.len())..at]);
    pieces.flat_map(|piece| piece.split(" / ")).map(unquoted).filter(|item| !item.is_empty())
}

fn clauses(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', '؛', '；', '|', '\n']).flat_map(|clause| clause.split(": "))
}

/// An item without the quotes around it or the punctuation after it. The dot of `a.m.` stays.
fn unquoted(item: &str) -> &str {
    let item = item.trim().trim_end_matches([':', '!', '?', '؟']);
    let item = item.strip_suffix('.').filter(|rest| !rest.contains('.')).unwrap_or(item);
    let inside = item.strip_prefix(['"', '“', '«']).and_then(|rest| rest.strip_suffix(['"', '”', '»']));
    inside.unwrap_or(item).trim()
}

/// The words that a cell or a sense lists in the language that is not English.
pub(super) fn words(text: &str) -> SmallVec<[Text; 1]> {
    // Most cells are one word or phrase, and need none of the rest.
    if text.chars().all(|c| matches!(c, 'a'..='z' | 'A'..='Z' | ' ' | 'à'..='ö' | 'ء'..='ي' | 'ٱ'..='ۓ' | '\u{200c}'))
    {
        return Some(tidy(text)).into_iter().filter(|word| !word.is_empty()).collect();
    }
    let (bare, _) = unbracket(text);
    clauses(&bare).flat_map(items).map(tidy).filter(|word| word.contains(char::is_alphanumeric)).collect()
}

/// The labels beside the words of [`words`] that are in English, as a note.
pub(super) fn labels(text: &str) -> Text {
    note(unbracket(text).1.into_iter().filter(|aside| aside.is_ascii()))
}

fn note<'a>(remarks: impl Iterator<Item = &'a str>) -> Text {
    let remarks = remarks.filter(|remark| remark.len() > 1 && is_word(remark));
    tidy(&remarks.collect::<Vec<_>>().join("; "))
}

/// Reads an English sense. A part of speech that it shows is put in `tag` if there is none yet.
///
/// Where a dictionary `marks_verbs` with "to", that is such a sign; elsewhere "to wit" and "to date" are idioms.
pub(super) fn english(text: &str, tag: &mut Option<Tag>, marks_verbs: bool) -> Sense {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Sense::Translations(SenseGroup { english: vec![text.into()], note: Text::default() });
    }
    let (bare, mut remarks) = unbracket(text);
    let mut bare = bare.trim();
    if let Some(reference) = cross_reference(bare) {
        // In `Synonym of X (“pail”)` the quotation is the sense that is meant.
        match remarks.pop().and_then(|aside| aside.split(['“', '”', '"']).nth(1)) {
            Some(meant) if matches!(reference, Sense::SynonymOf(_)) => bare = meant,
            _ => return reference,
        }
    }
    // "A dog." is a definition in one word, and "A minor" is a key.
    bare = bare.strip_prefix("A ").filter(|rest| rest.ends_with('.') && *tag == Some(Tag::Noun)).unwrap_or(bare);
    if let Some((label, rest)) = bare.split_once(". ").filter(|(label, _)| label.len() <= 4 && *label != "a")
        && let Some(named) = part_of_speech::parse(label).filter(|_| label.starts_with(char::is_lowercase))
    {
        (*tag, bare) = (tag.or(Some(named)), rest);
    }
    if tag.is_none() {
        // A lone (s) or (a) is an optional letter, and (letter) or (name) says what a word means.
        let is_label = |remark: &&str| !matches!(*remark, "s" | "a" | "r" | "name");
        let named = |remark: &&str| part_of_speech::parse(remark).filter(|&tag| tag != Tag::Other && is_label(remark));
        *tag = remarks.iter().find_map(named);
        remarks.retain(|remark| named(remark).is_none());
    }
    let mut english: Vec<Text> = Vec::with_capacity(1);
    for clause in clauses(bare) {
        let list: Vec<&str> = items(clause).collect();
        let limit = if list.len() == 1 && clause.len() == bare.len() { MAX_PHRASE_WORDS } else { MAX_ITEM_WORDS };
        // In "a disobedient, rogue, or mischievous child" no item stands alone.
        let is_one_phrase = list.first().is_some_and(|first| without_article(first).is_some())
            && list.last().is_some_and(|last| last.starts_with("or ") && last.split(' ').count() > 2);
        let is_remark = |(index, item): (usize, &&str)| {
            let is_apposition = index > 0 && *tag == Some(Tag::ProperNoun) && item.starts_with("a ");
            is_one_phrase || is_apposition || is_remark(item, limit, index > 0 || !english.is_empty())
        };
        // Once an explanation has begun, its commas no longer divide translations.
        let (translations, explanation) =
            list.split_at(list.iter().enumerate().position(is_remark).unwrap_or(list.len()));
        remarks.extend(explanation);
        for item in translations.iter().filter(|item| **item != "etc" || list.len() == 1) {
            let item = tidy(item);
            let item = citation(&item, tag, marks_verbs);
            let alternatives = item.split_once(" or ").filter(|(a, b)| {
                matches!(tag, Some(Tag::Noun | Tag::Verb | Tag::Adjective)) && !a.contains(' ') && !b.contains(' ')
            });
            for word in alternatives.map_or([item, ""], |(a, b)| [a, b]) {
                // Looking back only so far keeps a huge list linear.
                if word.contains(char::is_alphanumeric) && !english.iter().rev().take(64).any(|known| known == word) {
                    english.push(word.into());
                }
            }
        }
    }
    Sense::Translations(SenseGroup { english, note: note(remarks.into_iter()) })
}

fn is_remark(item: &str, most_words: usize, follows_translation: bool) -> bool {
    let opener = item.split(' ').next().unwrap_or_default();
    let opens_remark = REMARK_OPENERS.iter().any(|known| opener.eq_ignore_ascii_case(known));
    let words = item.split_whitespace().count();
    words > most_words
        || (opens_remark && (words > 3 || (follows_translation && (words > 1 || opener.ends_with('.')))))
        || (!item.is_ascii() && item.chars().filter_map(script_of).any(|script| script != Script::Latin))
}

fn without_article(item: &str) -> Option<&str> {
    ["a ", "an ", "the ", "An ", "The "].iter().find_map(|article| item.strip_prefix(article))
}

/// An item as WordNet would list it: a verb without its "to" or its dummy object, a noun without its article.
fn citation<'a>(item: &'a str, tag: &mut Option<Tag>, marks_verbs: bool) -> &'a str {
    let item = item.strip_prefix("or ").filter(|_| tag.is_some_and(|tag| tag != Tag::Adverb)).unwrap_or(item);
    let infinitive = item.strip_prefix("to ").or_else(|| item.strip_prefix("To "));
    let is_phrase = |rest: &str| {
        let next = rest.split(' ').next().unwrap_or_default();
        matches!(
            next,
            "a" | "an" | "the" | "and" | "some" | "no" | "all" | "this" | "that" | "my" | "one's" | "it" | "me" | "you"
        )
    };
    if marks_verbs && tag.is_none() && infinitive.is_some_and(|rest| !is_phrase(rest)) {
        *tag = Some(Tag::Verb);
    }
    match tag {
        Some(Tag::Verb) => {
            let verb = infinitive.unwrap_or(item);
            let objects = [" someone", " somebody", " something", " sb", " sth"];
            objects.iter().find_map(|object| verb.strip_suffix(object)).unwrap_or(verb)
        }
        Some(Tag::Noun | Tag::ProperNoun) => without_article(item).unwrap_or(item),
        _ => item,
    }
}

/// Recognises "plural of X", "Alternative form of X" and the like.
fn cross_reference(text: &str) -> Option<Sense> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        let noun = "plural|singular|participle|gerund|inflection|misspelling|contraction|clipping|abbreviation|initialism|\
                    acronym|ellipsis|comparative|superlative|diminutive|augmentative|feminine|masculine|infinitive|imperative|\
                    subjunctive|indicative|conditional|preterite|genitive|partitive|romanization|synonym";
        let kind = "alternative|alternate|variant|obsolete|archaic|dated|nonstandard|colloquial|informal|spoken|short|shortened|\
                    definite|indefinite|inflected|combining|present|past|future|perfect|imperfect|verbal|person|dialectal";
        let pattern = format!(
            r"(?i-u)^(?:[a-z/-]+ ){{0,8}}?(?:({noun})|(?:[a-z]+-)?(?:{noun}|{kind}) (?:form|spelling|stem|tense|degree|noun|present|past)) of "
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    if !text.contains(" of ") {
        return None;
    }
    let found = REFERENCE.captures(text)?;
    let rest = &text[found.get(0)?.end()..];
    // "contraction of a muscle" is a translation.
    let target = words(rest).into_iter().next().filter(|word| without_article(word).is_none())?;
    let is_synonym = found.get(1).is_some_and(|noun| noun.as_str().eq_ignore_ascii_case("synonym"));
    Some(if is_synonym { Sense::SynonymOf(target) } else { Sense::FormOf(target) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, mut tag: Option<Tag>) -> String {
        match english(text, &mut tag, true) {
            Sense::Translations(group) => format!("{} [{}]", group.english.join("|"), group.note),
            Sense::FormOf(word) => format!("form of {word}"),
            Sense::SynonymOf(word) => format!("same as {word}"),
        }
    }

    #[test]
    fn a_sense_is_divided_into_translations_and_a_note() {
        let noun = Some(Tag::Noun);
        assert_eq!(
            read("(zoology, rare) a ram, tup (male (adult) sheep).", noun),
            "ram|tup [zoology, rare; male (adult) sheep]"
        );
        assert_eq!(read("well; a hole dug for water or oil, gas", noun), "well [a hole dug for water or oil; gas]");
        assert_eq!(read("breeze, especially at dawn", noun), "breeze [especially at dawn]");
        assert_eq!(read("grey or gray", noun), "grey|gray []");
        assert_eq!(read("more or less, a little", Some(Tag::Adverb)), "more or less|a little []");
        assert_eq!(read("to help someone, aid", None), "help|aid []");
        assert_eq!(read("to the left", None), "to the left []");
        assert_eq!(read("1,000", None), "1,000 []");
    }

    #[test]
    fn cross_references_are_not_translations() {
        assert_eq!(read("plural of casa", None), "form of casa");
        assert_eq!(read("third-person singular present indicative of andar", None), "form of andar");
        assert_eq!(read("(rare) Alternative form of باغ (bâğ, “garden”)", None), "form of باغ");
        assert_eq!(read("Synonym of lar.", None), "same as lar");
        assert_eq!(read("form of government", None), "form of government []");
        assert_eq!(read("contraction of a muscle", None), "contraction of a muscle []");
    }
}
