//! Noticing that text is not in the language it is said to be in.

use std::sync::OnceLock;

use icu_properties::props::Script;
use icu_properties::{CodePointMapData, PropertyNamesLong};
use isolang::Language;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::model::{Lang, Text};
use crate::text::Profile;

/// Languages that are written in more than one script, so that no script is wrong for them.
const MANY_SCRIPTS: [&str; 8] = ["az", "ha", "kk", "ku", "ms", "so", "sr", "uz"];

/// The script of a letter. Those that mix within Chinese, Japanese and Korean words count as one.
pub(super) fn script_of(letter: char) -> Option<Script> {
    match CodePointMapData::<Script>::new().get(letter) {
        Script::Common | Script::Inherited => None,
        Script::Hiragana | Script::Katakana | Script::Hangul => Some(Script::Han),
        script => Some(script),
    }
}

/// The script that a word begins in.
pub(super) fn script(word: &str) -> Option<Script> {
    word.chars().filter(|c| c.is_alphabetic()).find_map(script_of)
}

/// The English name of the language with this code, or else the code.
pub(super) fn name(code: &str) -> &str {
    Language::from_639_1(code).or_else(|| Language::from_639_3(code)).map_or(code, |language| language.to_name())
}

/// Whether `label` is a code of the language, or its name in English.
pub(super) fn is_called(lang: &Lang, label: &str) -> bool {
    label.eq_ignore_ascii_case(name(lang.primary()))
        || label.parse().is_ok_and(|other: Lang| other.primary() == lang.primary())
}

/// Tells a language from others by its script and its stop words.
pub(super) struct LanguageCheck<'a> {
    lang: &'a Lang,
    profile: Profile,
    script: Option<Script>,
    /// For each stop word, the languages that have it.
    stop_lists: OnceLock<FxHashMap<Text, Vec<Text>>>,
}

impl<'a> LanguageCheck<'a> {
    pub fn new(lang: &'a Lang) -> Self {
        let names_script = lang.as_str().split('-').any(|subtag| subtag.len() == 4);
        let list =
            stop_words::lookup(lang.primary()).filter(|_| !names_script && !MANY_SCRIPTS.contains(&lang.primary()));
        let script = list.and_then(|list| commonest_script(list.iter().copied()));
        Self { lang, profile: Profile::of(lang), script, stop_lists: OnceLock::new() }
    }

    /// Fails if hardly any of the words are in the language's script.
    pub fn script<'w>(&self, words: impl Iterator<Item = &'w str> + Clone) -> Result<()> {
        let scripts = words.clone().filter_map(script);
        let (own, all) = (scripts.clone().filter(|&found| Some(found) == self.script).count(), scripts.count());
        match commonest_script(words) {
            Some(found) if self.script.is_some() && all >= 3 && own * 10 < all => {
                let found = PropertyNamesLong::<Script>::new().get(found).unwrap_or("another");
                Err(self.mismatch(&format!("is in the {found} script")))
            }
            _ => Ok(()),
        }
    }

    /// Fails if running text is in another script, or if another language's stop words clearly win.
    pub fn text(&self, words: &[Text]) -> Result<()> {
        let own = self.lang.primary();
        let (mut own_hits, mut rivals) = (0, FxHashMap::<&str, (usize, usize)>::default());
        let keys = words.iter().map(|word| self.profile.key(word)).counts();
        for (key, &count) in &keys {
            let Some(languages) = self.stop_lists().get(key) else { continue };
            // No one word may decide, or a name that is often repeated would.
            let (count, is_own) = (count.min(1 + words.len() / 25), languages.iter().any(|code| code == own));
            own_hits += if is_own { count } else { 0 };
            for code in languages {
                let (shared, alone) = rivals.entry(code).or_default();
                *(if is_own { shared } else { alone }) += count;
            }
        }
        let has_list = stop_words::lookup(own).is_some();
        let winner = rivals
            .into_iter()
            // A language without a list would lose to each of its relatives.
            .filter(|&(code, (_, alone))| has_list || (code == "en" && alone * 3 >= words.len()))
            .filter(|&(_, (shared, alone))| alone >= 4 * (own_hits - shared) + 10 && alone * 8 >= words.len())
            .max_by_key(|&(code, (shared, alone))| (shared + alone, code));
        match winner {
            Some((code, _)) => Err(self.mismatch(&format!("looks like {} ({code})", name(code)))),
            None => self.script(words.iter().map(Text::as_str)),
        }
    }

    fn stop_lists(&self) -> &FxHashMap<Text, Vec<Text>> {
        self.stop_lists.get_or_init(|| {
            let mut lists = FxHashMap::<Text, Vec<Text>>::default();
            for code in ('a'..='z').cartesian_product('a'..='z').map(|(a, b)| Text::from_iter([a, b])) {
                let words = stop_words::lookup(&code).unwrap_or_default().iter();
                for key in words.map(|word| self.profile.key(word)).unique() {
                    lists.entry(key).or_default().push(code.clone());
                }
            }
            lists
        })
    }

    fn mismatch(&self, finding: &str) -> Error {
        Error::input(format!("the text {finding}, but LANG {} is {}", self.lang, name(self.lang.primary())))
            .help("check the file, LANG and any WITH encoding; if all are right, add WITH check_language = false")
    }
}

fn commonest_script<'w>(words: impl Iterator<Item = &'w str>) -> Option<Script> {
    words
        .filter_map(script)
        .counts()
        .into_iter()
        .max_by_key(|&(script, count)| (count, script))
        .map(|(script, _)| script)
}
