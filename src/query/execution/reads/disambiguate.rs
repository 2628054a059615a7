//! `DISAMBIGUATE`, of a sentence and of a file.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Stop, Takes, columns, induce, probability};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::corpus;
use crate::formats::input::Report;
use crate::model::Lang;
use crate::query::relational::Value;
use crate::query::syntax::ast::Source;
use crate::senses::{Background, Disambiguator};
use crate::text::{is_word, tokens};

pub(super) static SENTENCE: Read = Read::new(
    Takes::Nothing,
    columns![position: Int, token: Text, word: Word, lang: Lang, pos: Pos, synset: Synset, p: Float, cluster: Int, lemmas: Text, gloss: Text],
    "compare each word's context with its candidates' glosses and its clusters",
    sentence,
);

pub(super) static FILE: Read = Read {
    columns: columns![
        source: Text, line: Int, sentence: Int, position: Int, token: Text, word: Word, lang: Lang, pos: Pos,
        synset: Synset, p: Float, cluster: Int, lemmas: Text, gloss: Text,
    ],
    settings: &["encoding", "format", "field", "check_language"],
    touches_files: |_| true,
    run: file,
    ..SENTENCE
};

/// How many words of a text are looked at to tell its language.
const TELLING_WORDS: usize = 200;

/// The stage's `LANG`, or else the database's language that knows the most words of a text.
pub(super) fn language_of<'t>(call: &Call<'_, '_>, text: impl Iterator<Item = &'t str>) -> Result<Lang> {
    if let Some(lang) = call.lang {
        return Ok(lang.clone());
    }
    let forms =
        text.flat_map(tokens).map(|(_, form)| form).filter(|form| is_word(form)).take(TELLING_WORDS).collect_vec();
    let known = |lang| Ok((Background::new(call.tables(), lang)?.known_among(&forms)?, lang));
    let counts: Vec<(usize, &Lang)> = call.tables().langs().into_iter().map(known).collect::<Result<_>>()?;
    match counts.into_iter().max_set_by_key(|&(known, _)| known)[..] {
        [(_, lang)] => Ok(lang.clone()),
        _ => Err(Error::statement("the language of this text is not clear").help("name it with LANG")),
    }
}

fn sentence<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Disambiguate { sentence } = call.source else { return Ok(()) };
    let text = call.params.text(sentence)?;
    let lang = language_of(call, [text.as_ref()].into_iter())?;
    call.tables().base()?;
    rows(call, &mut Disambiguator::new(Background::new(call.tables(), &lang)?), &lang, &text, &[], out)
}

fn file<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::DisambiguateFile { path } = call.source else { return Ok(()) };
    call.tables().base()?;
    let lang = match (call.lang, &call.tables().langs()[..]) {
        (Some(lang), _) | (None, &[lang]) => lang,
        _ => {
            return Err(Error::statement("the database has several languages").help("name the file's with LANG").into());
        }
    };
    let mut disambiguator = Disambiguator::new(Background::new(call.tables(), lang)?);
    let (mut report, mut sentences, mut stop) = (Report::default(), 0u64, None);
    let outcome = corpus::read(&induce::open(call, path)?, lang, &mut report, &mut |file, sentence| {
        call.monitor.check()?;
        sentences += 1;
        let place = [file.name().to_owned().into(), sentence.line.into(), sentences.into()];
        stop = rows(call, &mut disambiguator, lang, &sentence.text, &place, out).err();
        // Only an error makes the reader stop.
        if stop.is_some() { Err(Error::new(ErrorKind::Cancelled, "stopped")) } else { Ok(()) }
    });
    stop.map_or(outcome.map_err(Stop::from), Err)?;
    if report.skipped() > 0 {
        call.monitor.note(report.to_string());
    }
    Ok(())
}

/// One row for each content word, after the cells of `place`.
fn rows<'a>(
    call: &Call<'a, '_>,
    disambiguator: &mut Disambiguator<'a>,
    lang: &Lang,
    text: &str,
    place: &[Value<'a>],
    out: &mut Out<'_, 'a>,
) -> Flow {
    let (base, mut row) = (call.tables().base()?, place.to_vec());
    for choice in disambiguator.sentence(text)? {
        let summary = choice.synset.map(|(synset, _)| base.summary(synset)).transpose()?;
        row.truncate(place.len());
        row.extend([
            choice.position.into(),
            text[choice.bytes].to_owned().into(),
            choice.word.into_string().into(),
            lang.to_string().into(),
            choice.pos.into(),
            summary.map(|summary| summary.key).into(),
            choice.synset.map(|(_, p)| probability(p)).into(),
            choice.cluster.map(|label| label + 1).into(),
            summary.map(|summary| summary.lemmas).into(),
            summary.map(|summary| summary.gloss).into(),
        ]);
        out.row(&row)?;
    }
    Ok(())
}
