//! Persian spelling and inflection.

use super::spelling::{ZWNJ, is_mark};
use crate::model::{Pos, Text};

/// The letter a search key uses for `c`, or `None` for what writers add or omit at will:
/// vowel marks, tatweel, and the space or ZWNJ inside a compound.
pub(super) fn fold(c: char) -> Option<char> {
    match c {
        'ي' | 'ى' | 'ے' => Some('ی'),
        'ك' | 'ڪ' => Some('ک'),
        'ة' | 'ۀ' | 'ە' | 'ہ' | 'ھ' => Some('ه'),
        'أ' | 'إ' | 'ٱ' => Some('ا'),
        'ؤ' => Some('و'),
        '۰'..='۹' => char::from_digit(c as u32 - '۰' as u32, 10),
        '٠'..='٩' => char::from_digit(c as u32 - '٠' as u32, 10),
        'ا'..='غ' | 'ف'..='و' | 'پ' | 'چ' | 'ژ' | 'ک' | 'گ' | 'ی' => Some(c),
        'ـ' | ZWNJ | '\u{200d}' | '_' => None,
        _ if c.is_whitespace() || is_mark(c) => None,
        _ => Some(c),
    }
}

pub(super) fn is_standard(spelling: &str) -> bool {
    !spelling.contains(['ي', 'ى', 'ك', 'ـ'])
        && !spelling.contains(|c| matches!(c, '\u{64c}'..='\u{652}' | '\u{fb50}'..='\u{fefc}'))
}

/// Treebanks cite a verb as `past` or `past#present`; dictionaries cite its infinitive.
pub(super) fn infinitive(lemma: &str) -> Text {
    let past = lemma.split('#').next().unwrap_or(lemma);
    let mut verb = Text::new(past);
    // Every past stem ends in one of these, and no infinitive does.
    if past.ends_with(['د', 'ت']) {
        verb.push('ن');
    }
    verb
}

/// Prepositions, conjunctions, pronouns, determiners, auxiliaries and detached affixes. The common
/// published list also holds everyday nouns and verbs, which a wordnet cannot do without.
pub(super) const STOP_WORDS: &str = "از با بر برای به بی تا جز در درباره را روی زیر سوی طی نزد بدون توسط مانند مثل همچون \
    علیه میان بین پس پیش قبل بعد و یا اما ولی اگر که چه چون چرا زیرا بلکه هم نیز همچنین بنابراین سپس وقتی چنانچه اگرچه \
    هرچند اینکه آنکه آنچه آیا مگر نه بله من تو او وی ما شما آنها آنان ایشان اینها اون خود خویش خودم خودت خودش خودمان \
    خودتان خودشان یکدیگر همدیگر مرا این آن همین همان چنین چنان هر هیچ همه چند چندین برخی بعضی کدام کجا کی چی چگونه چطور \
    چقدر اینجا آنجا یک یکی یه دو سه چهار پنج هفت هشت صد هزار دیگر فقط تنها حتی خیلی بسیار هنوز است هست هستم هستی هستیم \
    هستید هستند نیست نیستم نیستی نیستیم نیستید نیستند بود بودم بودی بودیم بودید بودند بوده نبود باشد باشم باشی باشیم \
    باشید باشند نباشد می‌باشد باید نباید شاید خواهد خواهم خواهی خواهیم خواهید خواهند نخواهد ها های هایی می نمی ای ام ایم \
    اید اند اش تر ترین ی";

/// The present stems of the commonest irregular verbs, which are also the light verbs. Other
/// stems are learned from tagged text and from the forms that dictionaries list.
const PRESENT_STEMS: [(&str, &str); 20] = [
    ("کن", "کردن"),
    ("شو", "شدن"),
    ("ده", "دادن"),
    ("دار", "داشتن"),
    ("گیر", "گرفتن"),
    ("زن", "زدن"),
    ("رو", "رفتن"),
    ("آی", "آمدن"),
    ("گوی", "گفتن"),
    ("بین", "دیدن"),
    ("یاب", "یافتن"),
    ("گذار", "گذاشتن"),
    ("ساز", "ساختن"),
    ("نمای", "نمودن"),
    ("انداز", "انداختن"),
    ("بند", "بستن"),
    ("دان", "دانستن"),
    ("خواه", "خواستن"),
    ("توان", "توانستن"),
    ("نویس", "نوشتن"),
];

const PLURALS: [&str; 6] = ["", "ها", "های", "ان", "یان", "ات"];
const CLITICS: [&str; 16] =
    ["", "ی", "ای", "یی", "م", "ت", "ش", "مان", "تان", "شان", "ام", "اش", "یش", "یم", "ند", "ست"];
const DEGREES: [&str; 4] = ["تر", "ترین", "تری", "ی"];
const VERB_PREFIXES: [&str; 5] = ["", "می", "نمی", "ب", "ن"];
const PERSONS: [&str; 7] = ["", "م", "ی", "د", "یم", "ید", "ند"];
const PERFECTS: [&str; 7] = ["ه", "هام", "های", "هاست", "هایم", "هاید", "هاند"];
const PREVERBS: [&str; 7] = ["", "بر", "در", "باز", "فرو", "فرا", "وا"];

/// The lemmas that a key could be a regular inflection of, the least stripped first.
pub(super) fn uninflect(key: &str) -> Vec<(Text, Pos)> {
    // One letter is never a stem, and two-letter stems match too much by accident unless plural.
    let long = |stem: &&str, least| stem.chars().count() >= least;
    let mut found = Vec::new();
    for clitic in CLITICS {
        let Some(host) = key.strip_suffix(clitic) else { continue };
        for plural in PLURALS.into_iter().filter(|plural| !(plural.is_empty() && clitic.is_empty())) {
            let least = if plural.starts_with("ها") || clitic.ends_with('ش') { 2 } else { 3 };
            found.extend(
                host.strip_suffix(plural).filter(|stem| long(stem, least)).map(|stem| (stem.into(), Pos::Noun)),
            );
        }
        // A final silent ه gives way to گ before the plural ending.
        found.extend(
            host.strip_suffix("گان").filter(|stem| long(stem, 2)).map(|stem| (Text::new(stem) + "ه", Pos::Noun)),
        );
    }
    for degree in DEGREES {
        found.extend(key.strip_suffix(degree).filter(|stem| long(stem, 2)).map(|stem| (stem.into(), Pos::Adjective)));
    }
    for stem in verb_stems(key) {
        found.extend(
            PRESENT_STEMS.iter().filter(|(present, _)| stem == present).map(|&(_, verb)| (verb.into(), Pos::Verb)),
        );
        if stem.ends_with(['د', 'ت']) {
            found.push((stem.clone() + "ن", Pos::Verb));
        }
        // Regular verbs build the infinitive on the present stem.
        found.extend(["یدن", "دن"].map(|ending| (stem.clone() + ending, Pos::Verb)));
    }
    found.sort_by_key(|(lemma, _)| std::cmp::Reverse(lemma.len()));
    found
}

/// What is left of a key without the prefixes and endings of a finite verb.
pub(super) fn verb_stems(key: &str) -> Vec<Text> {
    let mut stems = Vec::new();
    for preverb in PREVERBS {
        let Some(rest) = key.strip_prefix(preverb) else { continue };
        for rest in VERB_PREFIXES.into_iter().filter_map(|prefix| rest.strip_prefix(prefix)) {
            let bare = PERSONS.into_iter().chain(PERFECTS).filter_map(|ending| rest.strip_suffix(ending));
            stems.extend(bare.filter(|stem| stem.chars().count() >= 2).map(|stem| Text::new(preverb) + stem));
        }
    }
    stems
}
