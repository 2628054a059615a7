//! `DISAMBIGUATE`, of a sentence and of a file.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Stop, Takes, columns, probability};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::corpus;
use crate::model::Lang;
use crate::query::relational::Value;
use crate::query::syntax::ast::Source;
use crate::report::Report;
use crate::senses::{Background, Choice, Disambiguator, language_of};
use crate::tables::base::Base;

pub(crate) static SENTENCE: Read = Read::new(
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

fn sentence<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::Disambiguate { sentence } = call.source else { return Ok(()) };
    let text = call.params.text(sentence)?;
    let (base, lang) = (call.tables().base()?, language_of(call.tables(), call.lang, [text.as_ref()])?);
    let choices = Disambiguator::new(Background::new(call.tables(), &lang)?).sentence(&text)?;
    if choices.is_empty() {
        call.monitor.note("the sentence has no content word");
    }
    choices.into_iter().try_for_each(|choice| out.row(&cells(base, &lang, &text, choice)?))
}

fn file<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let Source::DisambiguateFile { path } = call.source else { return Ok(()) };
    let base = call.tables().base()?;
    let lang = match (call.lang, &call.tables().langs()[..]) {
        (Some(lang), _) | (None, &[lang]) => lang,
        _ => {
            return Err(Error::statement("the database has several languages")
                .help("name the file's with LANG")
                .into());
        }
    };
    let mut disambiguator = Disambiguator::new(Background::new(call.tables(), lang)?);
    let (mut report, mut sentences, mut stop) = (Report::default(), 0u64, None);
    let outcome = corpus::read(&call.open(path)?, lang, &mut report, &mut |file, sentence| {
        call.monitor.check()?;
        sentences += 1;
        let place = [file.name().to_owned().into(), sentence.line.into(), sentences.into()];
        let row =
            |choice| out.row(&place.iter().cloned().chain(cells(base, lang, &sentence.text, choice)?).collect_vec());
        stop = disambiguator.sentence(&sentence.text)?.into_iter().try_for_each(row).err();
        // Only an error makes the reader stop.
        if stop.is_some() { Err(Error::new(ErrorKind::Cancelled, "stopped")) } else { Ok(()) }
    });
    stop.map_or(outcome.map_err(Stop::from), Err)?;
    if report.skipped() > 0 {
        call.monitor.note(report.to_string());
    }
    Ok(())
}

/// The row of one word of a sentence.
pub(crate) fn cells<'a>(base: &'a Base, lang: &Lang, text: &str, choice: Choice) -> Result<[Value<'a>; 10]> {
    let summary = choice.synset.map(|(synset, _)| base.summary(synset)).transpose()?;
    Ok([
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
    ])
}
