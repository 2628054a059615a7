//! WordNet's rules of detachment for English.

use crate::model::Pos::{self, Adjective, Noun, Verb};
use crate::model::Text;

const RULES: [(&str, &str, Pos); 21] = [
    ("s", "", Noun),
    ("ses", "s", Noun),
    ("ves", "f", Noun),
    ("xes", "x", Noun),
    ("zes", "z", Noun),
    ("ches", "ch", Noun),
    ("shes", "sh", Noun),
    ("men", "man", Noun),
    ("ies", "y", Noun),
    ("s", "", Verb),
    ("ies", "y", Verb),
    ("es", "e", Verb),
    ("es", "", Verb),
    ("ed", "e", Verb),
    ("ed", "", Verb),
    ("ing", "e", Verb),
    ("ing", "", Verb),
    ("er", "", Adjective),
    ("est", "", Adjective),
    ("er", "e", Adjective),
    ("est", "e", Adjective),
];

/// What one rule each makes of a key. Rules never stack, or "catss" would be a cat.
pub(crate) fn detach(key: &str) -> impl Iterator<Item = (Text, Pos)> {
    // A double s is no ending: "boss" is not the plural of the genus Bos.
    let last = key.as_bytes().last().filter(|_| !key.ends_with("ss"));
    let rules = RULES.iter().filter(move |(ending, ..)| ending.as_bytes().last() == last);
    rules.filter_map(move |&(ending, base, pos)| Some((Text::new(key.strip_suffix(ending)?) + base, pos)))
}
