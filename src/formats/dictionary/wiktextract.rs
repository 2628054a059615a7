//! The English Wiktionary as Wiktextract writes it: JSON Lines, for one language or for all.

use serde::Deserialize;

use super::article::{Article, Volume};
use super::direction::Declared;
use super::part_of_speech;
use crate::error::Result;
use crate::formats::input::InputFile;
use crate::formats::{json_line, language};
use crate::model::{Lang, Text};
use crate::report::Report;

/// Tags of what stands among the forms and is none.
const NOT_FORMS: [&str; 7] =
    ["romanization", "transliteration", "table-tags", "inflection-template", "class", "auxiliary", "classifier"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Word {
    word: Text,
    lang: Text,
    lang_code: Text,
    pos: Text,
    forms: Vec<Form>,
    senses: Vec<Sense>,
    translations: Vec<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    form: Text,
    tags: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sense {
    /// From the most general to this sense's own.
    glosses: Vec<Text>,
    tags: Vec<Text>,
    topics: Vec<Text>,
    form_of: Vec<Reference>,
    alt_of: Vec<Reference>,
    translations: Vec<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reference {
    word: Text,
    code: Option<Text>,
    lang_code: Option<Text>,
    sense: Option<Text>,
}

/// The language's own entries, and the English entries that have translations into it.
pub(super) fn read(file: &InputFile, lang: &Lang, report: &mut Report) -> Result<[Volume; 2]> {
    let mut volumes = [false, true].map(|english_first| {
        let declared = Declared { certain: true, ..Declared::new(english_first, "its format") };
        Volume { declared: Some(declared), ..Volume::default() }
    });
    let is_own = |code: &str| code == lang.primary();
    file.lines(|line, text| {
        if text.trim().is_empty() {
            return Ok(());
        }
        let word: Word = json_line(text)?;
        let article =
            Article { line, head: word.word.clone(), tag: part_of_speech::parse(&word.pos), ..Article::default() };
        if is_own(&word.lang_code) || (word.lang_code.is_empty() && language::is_called(lang, &word.lang)) {
            let forms =
                word.forms.into_iter().filter(|form| !form.tags.iter().any(|tag| NOT_FORMS.contains(&tag.as_str())));
            let (forms, senses) =
                (forms.map(|form| form.form).collect(), word.senses.iter().filter_map(written).collect());
            volumes[0].articles.push(Article { forms, senses, ..article });
            return Ok(());
        }
        let translations = word.translations.iter().chain(word.senses.iter().flat_map(|sense| &sense.translations));
        let senses: smallvec::SmallVec<_> = translations
            .filter(|translation| {
                word.lang_code == "en" && translation.lang_code.iter().chain(&translation.code).any(|code| is_own(code))
            })
            .map(|translation| {
                format!("{} ({})", translation.word, translation.sense.as_deref().unwrap_or_default()).into()
            })
            .collect();
        if senses.is_empty() {
            report.read += 1;
            report.skip("another language", file.name(), line);
        } else {
            volumes[1].articles.push(Article { senses, ..article });
        }
        Ok(())
    })?;
    Ok(volumes)
}

/// A sense as Wiktionary shows it, with its labels in brackets.
fn written(sense: &Sense) -> Option<Text> {
    if let Some(lemma) = sense.form_of.iter().chain(&sense.alt_of).next() {
        return Some(format!("inflection of {}", lemma.word).into());
    }
    let labels: Vec<&str> = sense.topics.iter().chain(&sense.tags).map(Text::as_str).collect();
    Some(format!("({}) {}", labels.join(", "), sense.glosses.last()?).into())
}
