//! From articles to entries, once it is known which side is English.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::article::{Article, Volume};
use super::gloss::{self, Sense};
use crate::formats::input::Direction;
use crate::formats::language::{script, script_of};
use crate::model::{Entry, SenseGroup, Text};
use crate::report::Report;
use crate::text::tidy;

/// Articles are taken apart in parallel, this many at a time so that their outcomes stay in the cache.
const BATCH_ARTICLES: usize = 8192;
/// A form that is listed under this many headwords is a label from their inflection tables.
const LABEL_HEADWORDS: usize = 5;
/// The most words that one cell gives each translation of another to, which keeps a huge row linear.
const MAX_SHARING_WORDS: usize = 100;

/// What one article turned out to hold.
#[derive(Default)]
struct Outcome {
    entries: SmallVec<[Entry; 1]>,
    /// Senses that only point to another headword.
    references: Vec<Sense>,
    fault: Option<&'static str>,
}

pub(super) fn build(volume: Volume, direction: Direction, file: &str, report: &mut Report) -> Vec<Entry> {
    let Volume { articles, flat, .. } = volume;
    let has_to = |article: &&Article| article.senses.iter().chain([&article.head]).any(|side| side.starts_with("to "));
    let marks_verbs = articles.iter().filter(has_to).count() * 100 >= articles.len();
    let convert = |article: &Article| match direction {
        _ if article.head.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
            unusable("a control character in the word")
        }
        Direction::ToEnglish => to_english(article, flat, marks_verbs),
        Direction::FromEnglish => from_english(article, marks_verbs),
    };
    let outcomes = articles.chunks(BATCH_ARTICLES).flat_map(|batch| batch.par_iter().map(convert).collect::<Vec<_>>());
    let (mut entries, mut referring) = (Vec::with_capacity(articles.len()), Vec::new());
    for (article, outcome) in articles.iter().zip(outcomes) {
        report.read += 1;
        let is_used = !outcome.entries.is_empty();
        report.used += u64::from(is_used);
        entries.extend(outcome.entries);
        if !outcome.references.is_empty() {
            referring.push((article, outcome.references, is_used));
        } else if !is_used {
            report.skip(outcome.fault.unwrap_or("no translation"), file, article.line);
        }
    }
    if !referring.is_empty() {
        let by_word = entries.iter().enumerate().map(|(index, entry)| (entry.word.clone(), index)).into_group_map();
        for (article, references, is_used) in referring {
            let followed = references.iter().map(|reference| follow(reference, article, &mut entries, &by_word));
            match followed.reduce(Result::or) {
                _ if is_used => {}
                Some(Err(fault)) => report.skip(fault, file, article.line),
                _ => report.used += 1,
            }
        }
    }
    drop_table_labels(&mut entries);
    entries
}

fn unusable(fault: &'static str) -> Outcome {
    Outcome { fault: Some(fault), ..Outcome::default() }
}

fn to_english(article: &Article, flat: bool, marks_verbs: bool) -> Outcome {
    // The commas in a headword belong to a saying; those in a cell divide words.
    let words = if flat { gloss::words(&article.head) } else { smallvec![tidy(&article.head)] };
    if words.iter().all(Text::is_empty) {
        return unusable("no word");
    }
    if words.len() > MAX_SHARING_WORDS {
        return unusable("too many words in one cell");
    }
    let (mut outcome, mut tag, mut groups) =
        (Outcome::default(), article.tag, Vec::with_capacity(article.senses.len()));
    for sense in &article.senses {
        match gloss::english(sense, &mut tag, marks_verbs) {
            Sense::Translations(group) if !group.english.is_empty() => groups.push(group),
            Sense::Translations(group) if !group.note.is_empty() => {
                outcome.fault = Some("an explanation but no translation")
            }
            Sense::Translations(_) => {}
            reference => outcome.references.push(reference),
        }
    }
    if !groups.is_empty() {
        let entry = |(word, groups): (Text, _)| {
            let forms = own_forms(&word, &article.forms);
            Entry { word, tag, forms, groups, grouped: !flat, origin: article.origin.clone() }
        };
        let copies = std::iter::repeat_n(groups, words.len());
        outcome.entries = words.into_iter().zip(copies).map(entry).collect();
    }
    outcome
}

/// An entry for each word that translates the English headword. Its senses say nothing of how theirs divide.
fn from_english(article: &Article, marks_verbs: bool) -> Outcome {
    let mut tag = article.tag;
    let group = match gloss::english(&article.head, &mut tag, marks_verbs) {
        Sense::Translations(group) if group.english.len() > MAX_SHARING_WORDS => {
            return unusable("too many words in one cell");
        }
        Sense::Translations(group) if !group.english.is_empty() => group,
        _ => return unusable("no English word"),
    };
    let entries = article.senses.iter().flat_map(|sense| {
        let note = if group.note.is_empty() { gloss::labels(sense) } else { group.note.clone() };
        let group = SenseGroup { english: group.english.clone(), note };
        gloss::words(sense).into_iter().map(move |word| Entry {
            word,
            tag,
            groups: vec![group.clone()],
            origin: article.origin.clone(),
            ..Entry::default()
        })
    });
    Outcome { entries: entries.collect(), ..Outcome::default() }
}

/// The forms that are written as the word is, without romanisations, periphrases and leftovers of templates.
fn own_forms(word: &str, forms: &[Text]) -> Vec<Text> {
    if forms.is_empty() {
        return Vec::new();
    }
    let (own, spaces) = (script(word), word.matches(' ').count());
    let is_own = |c: char| match script_of(c) {
        Some(found) => Some(found) == own,
        None => !c.is_ascii() || matches!(c, ' ' | '-' | '\'') || word.contains(c),
    };
    let is_form = |form: &Text| {
        form != word
            && script(form) == own
            && form.chars().all(is_own)
            && form.matches(' ').count() <= spaces
            && !form.starts_with('-')
    };
    forms.iter().map(|form| tidy(form)).filter(is_form).unique().collect()
}

/// Makes the headword of "plural of X" a form of X, and gives that of "synonym of X" the sense of X.
fn follow(
    reference: &Sense,
    article: &Article,
    entries: &mut Vec<Entry>,
    by_word: &HashMap<Text, Vec<usize>>,
) -> Result<(), &'static str> {
    const UNKNOWN: &str = "only points to a word that has no translation";
    let (Sense::FormOf(target) | Sense::SynonymOf(target)) = reference else { return Err(UNKNOWN) };
    let all = by_word.get(target).ok_or(UNKNOWN)?.iter().copied().take(MAX_SHARING_WORDS);
    let agrees = |&index: &usize| article.tag.zip(entries[index].tag).is_none_or(|(own, other)| own == other);
    let (agreeing, others): (Vec<usize>, Vec<usize>) = all.partition(agrees);
    let candidates = if agreeing.is_empty() { others } else { agreeing };
    let (word, first) = (tidy(&article.head), &mut entries[candidates[0]]);
    if let Sense::FormOf(_) = reference {
        first.forms.push(word);
        return Ok(());
    }
    // A synonym shares one sense: that of a word for both "lion" and "milk" does not mean both.
    if candidates.len() > 1 || first.groups.len() > 1 {
        return Err("a synonym of a word with several senses, without saying of which");
    }
    let (forms, origin) = (own_forms(&word, &article.forms), article.origin.clone());
    let synonym = Entry { word, forms, origin, groups: first.groups.clone(), ..*first };
    entries.push(synonym);
    Ok(())
}

fn drop_table_labels(entries: &mut [Entry]) {
    let pairs = entries.iter().flat_map(|entry| entry.forms.iter().map(|form| (form, &entry.word)));
    let mut headwords = pairs.unique().counts_by(|(form, _)| form.clone());
    headwords.retain(|_, count| *count >= LABEL_HEADWORDS);
    for Entry { word, forms, .. } in entries.iter_mut().filter(|entry| !entry.forms.is_empty()) {
        let is_form = |form: &Text| !headwords.contains_key(form) || word.starts_with(form.as_str());
        *forms = forms.drain(..).filter(is_form).unique().collect();
    }
}
