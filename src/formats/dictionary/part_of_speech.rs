//! The many ways in which dictionaries write a part of speech.

use crate::model::{Tag, Text};

/// What a label such as `n.`, `<vt>` or `proper noun` stands for, if it is a part of speech.
pub(super) fn parse(label: &str) -> Option<Tag> {
    let label = label.trim_matches(|c: char| !c.is_alphabetic());
    if label.len() > 24 {
        return None;
    }
    let label: Text = label.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    Some(match label.as_str() {
        "n" | "s" | "nn" | "noun" | "nouns" | "subst" | "substantive" | "commonnoun" | "nm" | "nf" | "npl" | "اسم" => {
            Tag::Noun
        }
        "pn" | "propn" | "name" | "propernoun" | "propername" => Tag::ProperNoun,
        "v" | "vb" | "vt" | "vi" | "vr" | "vti" | "verb" | "verbs" | "transitiveverb" | "intransitiveverb"
        | "phrasalverb" | "فعل" => Tag::Verb,
        "a" | "adj" | "adjective" | "adjectives" | "صفت" => Tag::Adjective,
        "r" | "adv" | "adverb" | "adverbs" | "قید" => Tag::Adverb,
        "pron" | "pronoun" | "prep" | "preposition" | "postp" | "postposition" | "adp" | "conj" | "conjunction"
        | "cconj" | "sconj" | "det" | "determiner" | "art" | "article" | "intj" | "interj" | "interjection"
        | "particle" | "aux" | "prefix" | "suffix" | "infix" | "affix" | "character" | "letter" | "symbol"
        | "punct" | "proverb" | "num" | "numeral" => Tag::Other,
        _ => return None,
    })
}

/// Whether a label stands where a part of speech does, even if it names none.
pub(super) fn is_label(label: &str) -> bool {
    parse(label).is_some()
        || matches!(
            label.trim().to_lowercase().as_str(),
            "phrase" | "abbrev" | "abbreviation" | "contraction" | "idiom" | "prep_phrase"
        )
}

/// The one part of speech that a list such as `<vt> <vi>` or `n, masc` names; none if it names several.
pub(super) fn sole(labels: &str) -> Option<Tag> {
    parse(labels).or_else(|| {
        let mut tags = labels.split([',', ';', '/', ' ', '>']).filter_map(parse);
        let first = tags.next()?;
        tags.all(|tag| tag == first).then_some(first)
    })
}
