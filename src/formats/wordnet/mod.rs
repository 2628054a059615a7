//! Wordnets: Princeton's database files, WN-LMF and the Open Multilingual Wordnet's tab format.

mod ili_map;
mod lmf;
mod princeton;
mod tab;

use std::io::BufRead;

use itertools::Itertools;

use super::input::{Input, InputFile};
use crate::error::{Error, Result};
use crate::model::Lang;
use crate::report::Report;
use crate::wordnet::lexicon::Lexicon;

#[derive(Clone, Copy)]
enum Format {
    Lmf,
    Tab,
}

/// Wordnets that go by the code of one language where users say the code of its macrolanguage.
#[rustfmt::skip]
const MACROLANGUAGES: [(&str, &str); 10] = [
    ("als", "sq"), ("arb", "ar"), ("cmn", "zh"), ("ekk", "et"), ("lvs", "lv"),
    ("nb", "no"), ("nn", "no"), ("pes", "fa"), ("swh", "sw"), ("zsm", "ms"),
];

/// Every lexicon of `input`, in order; there is at least one.
///
/// `lang` is the language of a file that names none, and must otherwise agree with one of the lexicons. Synsets without
/// an ILI get theirs from `ili_map`, or from an `ili-map*.tab` among the files.
pub(crate) fn read(
    input: &Input,
    lang: Option<&Lang>,
    ili_map: Option<&Input>,
    report: &mut Report,
) -> Result<Vec<Lexicon>> {
    let stated = input.options().format_among(&[("xml", Format::Lmf), ("lmf", Format::Lmf), ("tab", Format::Tab)])?;
    let (maps, files): (Vec<_>, Vec<_>) = input.data_files().partition(|file| ili_map::is_map(file));
    let mut lexicons = Vec::new();
    if files.iter().any(|file| princeton::is_part(file)) {
        lexicons.push(princeton::read(input.files(), report).map_err(|error| error.in_file(input.name()))?);
    }
    // Wordnets come with scripts and notes, so other files count only where nothing else does.
    let is_known = |file: &InputFile| matches!(file.extension(), "xml" | "tab");
    let takes_all = lexicons.is_empty() && !files.iter().any(|file| is_known(file));
    for file in files.into_iter().filter(|file| takes_all || is_known(file)) {
        match stated.map_or_else(|| recognise(file), Ok)? {
            Format::Lmf => lexicons.extend(lmf::read(file, lang, report)?),
            Format::Tab => tab::read(file, lang, &mut lexicons, report)?,
        }
    }
    if lexicons.is_empty() {
        return Err(not_a_wordnet().in_file(input.name()));
    }
    if let Some(twice) = lexicons.iter().map(|l| &l.header).duplicates_by(|header| (&header.id, &header.version)).next()
    {
        return Err(Error::input(format!("the lexicon {}:{} is here twice", twice.id, twice.version))
            .in_file(&twice.file)
            .help("ingest one of the two"));
    }
    match ili_map {
        Some(given) => ili_map::apply(&given.data_files().collect_vec(), true, &mut lexicons, report)?,
        None => ili_map::apply(&maps, false, &mut lexicons, report)?,
    }
    if let Some(lang) = lang {
        adopt_language(lang, &mut lexicons).map_err(|error| error.in_file(input.name()))?;
    }
    Ok(lexicons)
}

fn recognise(file: &InputFile) -> Result<Format> {
    let mut text = file.text()?;
    match text.fill_buf().map_err(|cause| file.error(&cause))?.trim_ascii_start() {
        [b'<', ..] => Ok(Format::Lmf),
        [b'{' | b'@', ..] => Err(Error::input("wordnets in JSON and Turtle can be exported, but not ingested")
            .in_file(file.name())
            .help("ingest its WN-LMF (.xml) release")),
        _ => Ok(Format::Tab),
    }
}

fn not_a_wordnet() -> Error {
    Error::input("no wordnet was found here").help(
        "give a folder of Princeton's database files, a WN-LMF file, or an OMW tab file with rows like \
         07844042-n, fas:lemma, شیر; a list of translations goes to INGEST DICTIONARY",
    )
}

/// Files the lexicons that are in `lang` under that very tag, so that `LANG pt-BR` can narrow a file's `por`.
fn adopt_language(lang: &Lang, lexicons: &mut [Lexicon]) -> Result<()> {
    let agrees =
        |own: &Lang| own.primary() == lang.primary() || MACROLANGUAGES.contains(&(own.primary(), lang.primary()));
    if !lexicons.iter().any(|lexicon| agrees(&lexicon.header.lang)) {
        let found = lexicons.iter().map(|lexicon| &lexicon.header.lang).unique().join(", ");
        return Err(Error::input(format!("this wordnet says that its language is {found}, not {lang}"))
            .help("leave out LANG, or correct the language in the file"));
    }
    lexicons.iter_mut().filter(|lexicon| agrees(&lexicon.header.lang)).for_each(|l| l.header.lang = lang.clone());
    Ok(())
}

fn count_senses(senses: usize, report: &mut Report) {
    report.unit = "senses".into();
    report.read += senses as u64;
    report.used += senses as u64;
}

#[cfg(test)]
mod tests;
