//! Finding which side of a dictionary is English.

use icu_properties::props::Script;
use isolang::Language;

use super::article::{Article, Volume};
use super::gloss;
use crate::error::{Error, Result};
use crate::formats::input::{Direction, InputFile, Options};
use crate::formats::language::{self, LanguageCheck};
use crate::model::{Lang, Text};
use crate::report::Report;
use crate::text::Profile;

/// How many articles, evenly spread, the sides are judged by.
const SAMPLE_ARTICLES: usize = 1000;

/// What a file says of its own direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Declared {
    pub direction: Direction,
    /// Where it says so, as in "by its header".
    pub by: &'static str,
    /// Whether the format leaves no room for a mistake.
    pub certain: bool,
}

impl Declared {
    pub fn new(english_first: bool, by: &'static str) -> Self {
        Self {
            direction: if english_first { Direction::FromEnglish } else { Direction::ToEnglish },
            by,
            certain: false,
        }
    }

    /// From a title such as "English-Portuguese Dictionary".
    pub fn by_title(title: &str) -> Option<Self> {
        let title = title.to_lowercase().replace(['–', '—', '→'], "-").replace(" to ", "-").replace(" - ", "-");
        let (first, second) = (title.contains("english-"), title.contains("-english"));
        (first != second).then(|| Self::new(first, "its title"))
    }

    /// From a name such as `freedict-eng-por.index` or `fi-en.csv`.
    pub fn by_file_name(file: &InputFile, lang: &Lang) -> Option<Self> {
        let parts: Vec<&str> = file.file_name().split(['-', '_', '.', ' ']).collect();
        let is_pair = |a, b| language::is_called(&Lang::ENGLISH, a) && language::is_called(lang, b);
        parts.windows(2).find_map(|pair| {
            let english_first = is_pair(pair[0], pair[1]);
            (english_first || is_pair(pair[1], pair[0])).then(|| Self::new(english_first, "its name"))
        })
    }
}

/// The two languages of a FreeDict file, if they are not English and `lang`.
pub(super) fn other_languages(file: &InputFile, lang: &Lang) -> Option<String> {
    let (from, to) = file.file_name().strip_prefix("freedict-")?.split('.').next()?.split_once('-')?;
    let (from, to) = (Language::from_639_3(from)?, Language::from_639_3(to)?);
    Declared::by_file_name(file, lang).is_none().then(|| format!("{}-{}", from.to_name(), to.to_name()))
}

pub(super) struct Judge<'a> {
    lang: &'a Lang,
    profile: Profile,
    options: &'a Options,
    is_english: &'a dyn Fn(&str) -> bool,
}

/// The sampled articles in which one side shows each sign of being English.
#[derive(Default)]
struct Signs {
    latin: usize,
    other_script: usize,
    in_wordnet: usize,
    /// Stop words, spellings that are typical of English, and on the other side those that are foreign to it.
    spelling: usize,
}

impl<'a> Judge<'a> {
    pub fn new(lang: &'a Lang, options: &'a Options, is_english: &'a dyn Fn(&str) -> bool) -> Self {
        Self { lang, profile: Profile::of(lang), options, is_english }
    }

    /// What the user says goes first, then what the words show, then what the file says.
    pub fn direction(&self, volume: &Volume, file: &InputFile, report: &mut Report) -> Result<Direction> {
        let first_word = |side: &str| gloss::words(side).into_iter().next().unwrap_or_default();
        let sides = |article: &Article| {
            [first_word(&article.head), first_word(article.senses.first().map_or("", Text::as_str))]
        };
        let step = volume.articles.len().div_ceil(SAMPLE_ARTICLES);
        let sample: Vec<[Text; 2]> = volume.articles.iter().step_by(step).map(sides).collect();
        let signs = [0, 1].map(|side| self.signs(&sample, side));
        let is_foreign = signs.each_ref().map(|side| side.other_script > 2 * side.latin);
        let verdict = |english_first, by| Some(Declared::new(english_first, by));
        let shown = match (is_foreign, &signs) {
            ([true, true], _) => {
                return Err(Error::input("neither side of this dictionary is in English")
                    .help("words are linked to the wordnet through English, so give a dictionary to or from it"));
            }
            ([first, second], _) if first != second => verdict(second, "its script"),
            (_, [a, b]) if a.in_wordnet.max(b.in_wordnet) > 2 * a.in_wordnet.min(b.in_wordnet) + sample.len() / 10 => {
                verdict(a.in_wordnet > b.in_wordnet, "its words")
            }
            (_, [a, b]) if a.spelling.max(b.spelling) >= 4 * a.spelling.min(b.spelling) + 3 + sample.len() / 50 => {
                verdict(a.spelling > b.spelling, "its spelling")
            }
            _ => None,
        };
        let direction = match (volume.declared, self.options.direction, shown) {
            (Some(declared), _, _) if declared.certain => declared.direction,
            (_, Some(given), _) => given,
            (Some(declared), None, Some(shown)) if declared.direction != shown.direction => {
                report.note(format!("{} is the other way round from what {} says", file.file_name(), declared.by));
                self.announce(shown, file, report)
            }
            (Some(found), None, _) | (None, None, Some(found)) => self.announce(found, file, report),
            (None, None, None) => {
                return Err(Error::input("it is not clear which side of this dictionary is English").help(
                    "add WITH direction = to_english if English comes second, or WITH direction = from_english if it comes first",
                ));
            }
        };
        let english = usize::from(direction == Direction::ToEnglish);
        if is_foreign[english] {
            return Err(Error::input(
                "the dictionary is the other way round: the side given as English is in another script",
            )
            .help("leave out WITH direction"));
        }
        if let Some(shown) = shown.filter(|shown| shown.direction != direction) {
            report.note(format!("by {}, {} is the other way round from how it was read", shown.by, file.file_name()));
        }
        if !self.options.trust_language {
            LanguageCheck::new(self.lang).script(sample.iter().map(|sides| sides[1 - english].as_str()))?;
        }
        Ok(direction)
    }

    fn announce(&self, found: Declared, file: &InputFile, report: &mut Report) -> Direction {
        let (name, by) = (language::name(self.lang.primary()), found.by);
        report.note(match found.direction {
            Direction::ToEnglish => format!("read {} as {name} to English, by {by}", file.file_name()),
            Direction::FromEnglish => format!("read {} as English to {name}, by {by}", file.file_name()),
        });
        found.direction
    }

    fn signs(&self, sample: &[[Text; 2]], side: usize) -> Signs {
        let mut signs = Signs::default();
        for sides in sample {
            let (own, other) = (sides[side].to_lowercase(), sides[1 - side].to_lowercase());
            match language::script(&own) {
                Some(Script::Latin) => signs.latin += 1,
                Some(_) => signs.other_script += 1,
                None => continue,
            }
            signs.in_wordnet += usize::from((self.is_english)(own.strip_prefix("to ").unwrap_or(&own)));
            signs.spelling += usize::from(self.englishness(&own) > self.englishness(&other));
        }
        signs
    }

    fn englishness(&self, phrase: &str) -> i8 {
        const ENDINGS: [&str; 12] = ["ness", "ly", "ful", "less", "ship", "ous", "ity", "ght", "ck", "ow", "ed", "ey"];
        let has_stop_word =
            |profile: &Profile| phrase.split(' ').any(|word| word.len() > 1 && profile.is_stop_word(word));
        let typical =
            ENDINGS.iter().any(|ending| phrase.ends_with(ending)) || phrase.contains("wh") || phrase.contains("th");
        let accented = phrase.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
        i8::from(typical || has_stop_word(Profile::english())) - i8::from(accented || has_stop_word(&self.profile))
    }
}
