//! One language's rules for keys, citation forms, stop words and stems.

use std::sync::{LazyLock, OnceLock};

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use super::spelling::{ZWNJ, compatible, is_invisible, single_spaced, tidy, unaccented};
use super::{english, persian};
use crate::model::{Lang, Pos, Tag, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Orthography {
    /// Letter case is folded and every other difference kept.
    Neutral,
    /// Accents are folded too: café is cafe.
    English,
    /// I lowers to ı and İ to i.
    Turkic,
    Persian,
}

/// How text in one language is matched. A language with no rules of its own gets neutral ones.
#[derive(Debug)]
pub(crate) struct Profile {
    lang: Lang,
    orthography: Orthography,
    stemmer: Option<Algorithm>,
    stop_words: OnceLock<FxHashSet<Text>>,
}

impl Profile {
    pub fn of(lang: &Lang) -> Self {
        let orthography = match lang.primary() {
            "en" => Orthography::English,
            "tr" | "az" => Orthography::Turkic,
            "fa" | "pes" | "prs" => Orthography::Persian,
            _ => Orthography::Neutral,
        };
        Self { lang: lang.clone(), orthography, stemmer: snowball(lang.primary()), stop_words: OnceLock::new() }
    }

    pub fn english() -> &'static Self {
        static ENGLISH: LazyLock<Profile> = LazyLock::new(|| Profile::of(&Lang::ENGLISH));
        &ENGLISH
    }

    /// The search key of a word: equal for all the ways people type it. It is never shown.
    #[inline]
    pub fn key(&self, word: &str) -> Text {
        let simple = matches!(self.orthography, Orthography::Neutral | Orthography::English);
        simple.then(|| ascii_key(word)).flatten().unwrap_or_else(|| self.fold(word))
    }

    fn fold(&self, word: &str) -> Text {
        let word = compatible(word);
        let chars = word.chars().filter(|&c| !is_invisible(c)).map(|c| match c {
            '’' | 'ʼ' => '\'',
            '‐' => '-',
            'ς' => 'σ',
            'I' if self.orthography == Orthography::Turkic => 'ı',
            'İ' => 'i',
            _ => c,
        });
        match self.orthography {
            Orthography::Persian => chars.filter_map(persian::fold).map(|c| c.to_ascii_lowercase()).collect(),
            Orthography::English => unaccented(&single_spaced(chars.flat_map(char::to_lowercase))),
            Orthography::Neutral | Orthography::Turkic => single_spaced(chars.flat_map(char::to_lowercase)),
        }
    }

    /// The key of a phrase whose words have these keys.
    pub fn join<'a>(&self, keys: impl IntoIterator<Item = &'a str>) -> Text {
        use compact_str::CompactStringExt;
        keys.into_iter().join_compact(if self.orthography == Orthography::Persian { "" } else { " " })
    }

    /// The keys of the tokens that a spelling would be in running text, if there are several.
    pub fn parts(&self, spelling: &str) -> Option<Vec<Text>> {
        let is_gap = |c| c == ' ' || c == ZWNJ;
        spelling.contains(is_gap).then(|| spelling.split(is_gap).map(|part| self.key(part)).collect())
    }

    /// Whether a spelling avoids the look-alike letters and marks that keyboards bring in.
    pub fn is_standard(&self, spelling: &str) -> bool {
        self.orthography != Orthography::Persian || persian::is_standard(spelling)
    }

    /// A treebank's lemma as a dictionary would spell it.
    pub fn citation(&self, lemma: &str, tag: Tag) -> Text {
        match (self.orthography, tag) {
            (Orthography::Persian, Tag::Verb) => persian::infinitive(&tidy(lemma)),
            // Treebanks mark the seams of a compound, as in ravinto#aine; the # of C# is no seam.
            _ if lemma.trim_matches(['#', '|']).contains(['#', '|']) => tidy(&lemma.replace(['#', '|'], "")),
            _ => tidy(lemma),
        }
    }

    /// Whether a key is on the language's stop list; false for a language that has none.
    pub fn is_stop_word(&self, key: &str) -> bool {
        let keys = || match self.orthography {
            Orthography::Persian => persian::STOP_WORDS.split_whitespace().map(|word| self.key(word)).collect(),
            _ => {
                stop_words::lookup(self.lang.primary()).unwrap_or_default().iter().map(|word| self.key(word)).collect()
            }
        };
        self.stop_words.get_or_init(keys).contains(key)
    }

    /// Whether a dictionary's headword has the shape of a verb's citation form.
    pub fn may_be_verb(&self, key: &str) -> bool {
        self.orthography != Orthography::Persian || key.contains("دن") || key.contains("تن")
    }

    pub fn has_stemmer(&self) -> bool {
        self.stemmer.is_some()
    }

    /// A key's Snowball stem, or the key itself in a language without a stemmer.
    pub fn stem(&self, key: &str) -> Text {
        self.stemmer.map_or_else(|| key.into(), |algorithm| Stemmer::create(algorithm).stem(key).into())
    }

    /// The lemma keys that the language's affix rules allow for a key, the likeliest first.
    pub fn uninflect(&self, key: &str) -> Vec<(Text, Pos)> {
        match self.orthography {
            Orthography::Persian => persian::uninflect(key),
            Orthography::English => english::detach(key).collect(),
            _ => Vec::new(),
        }
    }

    /// The stems that a key would have as a finite verb, in a language with irregular stems.
    pub fn verb_stems(&self, key: &str) -> Vec<Text> {
        match self.orthography {
            Orthography::Persian => persian::verb_stems(key),
            _ => Vec::new(),
        }
    }
}

/// The key of a short word of plain ASCII with single gaps inside it, which most words looked up are.
#[inline(always)]
fn ascii_key(word: &str) -> Option<Text> {
    // A fixed width lets every step take all letters at once. Spaces stand before and after the word.
    const WIDTH: usize = 32;
    let mut key = [b'a'; WIDTH + 1];
    key[..WIDTH].get_mut(1..=word.len())?.copy_from_slice(word.as_bytes());
    (key[0], key[word.len() + 1]) = (b' ', b' ');
    key.iter_mut().for_each(|byte| *byte = if *byte == b'_' { b' ' } else { byte.to_ascii_lowercase() });
    let is_plain = |at: usize| key[at + 1].is_ascii_graphic() | (key[at + 1] == b' ') & (key[at] != b' ');
    // SAFETY: every byte of the word has been found to be ASCII.
    let text = || unsafe { Text::from_utf8_unchecked(&key[1..=word.len()]) };
    (0..WIDTH).fold(true, |all, at| all & is_plain(at)).then(text)
}

fn snowball(language: &str) -> Option<Algorithm> {
    Some(match language {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nb" | "nn" | "no" => Algorithm::Norwegian,
        "nl" => Algorithm::Dutch,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
