//! `CLUSTERS` and `EXAMPLES`.

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::clusters::{Meanings, matching};
use crate::error::Result;
use crate::model::WordId;
use crate::senses::{Background, Passage};
use crate::tables::clusters::Clustered;
use crate::tables::{Language, StoredSentence};

pub(super) static CLUSTERS: Read = Read::new(
    Takes::Word,
    columns![
        word: Word, lang: Lang, pos: Pos, cluster: Int, size: Int, share: Float, words: Text, synset: Synset,
        lemmas: Text, fit: Float, new_sense: Bool, example: Text,
    ],
    "read the word's stored clusters, or cluster its sentences now",
    clusters,
);

pub(super) static EXAMPLES: Read = Read::new(
    Takes::Word,
    columns![
        word: Word, lang: Lang, pos: Pos, cluster: Int, rank: Int, typicality: Float, marked: Text, sentence: Text,
        source: Text, line: Int,
    ],
    "read the sentences of the word's clusters",
    examples,
);

fn clusters<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    if call.subject.word.is_some() {
        return call.corpus_words()?.into_iter().try_for_each(|(language, word)| {
            clusters_of(call, language, &Background::new(call.tables(), &language.lang)?, word, out)
        });
    }
    for language in call.corpus_languages()? {
        let background = Background::new(call.tables(), &language.lang)?;
        for word in background.stored.as_ref().map(|stored| stored.words()).transpose()?.unwrap_or_default() {
            clusters_of(call, language, &background, word, out)?;
        }
    }
    Ok(())
}

fn clusters_of<'a>(
    call: &Call<'a, '_>,
    language: &'a Language,
    background: &Background<'a>,
    id: WordId,
    out: &mut Out<'_, 'a>,
) -> Flow {
    let Clustered { sentences, clusters, .. } = background.clusters_of(id, &mut Meanings::default())?;
    let (word, base) = (language.vocabulary.word(id)?, call.tables().base.as_ref());
    let wants_synset = ["synset", "lemmas", "fit", "new_sense"].into_iter().any(|column| call.uses(column));
    let candidates = if wants_synset { background.candidates(id)? } else { Vec::new() };
    let sampled: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    for (cluster, number) in clusters.iter().zip(1u32..) {
        let share = cluster.members.len() as f64 / sampled as f64;
        let telling: Vec<&str> =
            cluster.words.iter().map(|&word| language.vocabulary.word(word).map(|word| word.spelling)).try_collect()?;
        let best = matching(&candidates, &cluster.gloss.unpack());
        let summary = base.zip(best).map(|(base, (candidate, _))| base.summary(candidate.synset)).transpose()?;
        let example = cluster.members.first().filter(|_| call.uses("example"));
        out.row(&[
            word.spelling.into(),
            (&language.lang).into(),
            word.class.pos().into(),
            number.into(),
            ((share * f64::from(sentences)).round() as u64).into(),
            probability(share as f32),
            telling.join(", ").into(),
            summary.map(|summary| summary.key).into(),
            summary.map(|summary| summary.lemmas).into(),
            best.map(|(_, fit)| probability(fit)).into(),
            base.map(|_| best.is_none()).into(),
            example.map(|&(sentence, _)| marked(language, &language.sentence(sentence)?, id)).transpose()?.into(),
        ])?;
    }
    Ok(())
}

fn examples<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    for (language, id) in call.corpus_words()? {
        let clustered = Background::new(call.tables(), &language.lang)?.clusters_of(id, &mut Meanings::default())?;
        let word = language.vocabulary.word(id)?;
        // Every cluster's best sentence comes before any one's second best, so that a LIMIT shows them all.
        let ranked = clustered.clusters.iter().zip(1u32..).map(|(cluster, number)| {
            cluster.members.iter().zip(1u32..).map(move |(&member, rank)| (rank, number, member))
        });
        for (rank, number, (sentence, typicality)) in ranked.kmerge_by(|a, b| (a.0, a.1) < (b.0, b.1)) {
            let sentence = language.sentence(sentence)?;
            out.row(&[
                word.spelling.into(),
                (&language.lang).into(),
                word.class.pos().into(),
                number.into(),
                rank.into(),
                probability(typicality),
                marked(language, &sentence, id)?.into(),
                sentence.text.into(),
                sentence.file.into(),
                sentence.line.into(),
            ])?;
        }
    }
    Ok(())
}

/// A sentence with the word in square brackets.
fn marked(language: &Language, sentence: &StoredSentence<'_>, word: WordId) -> Result<String> {
    let Some(tokens) = Passage::find(language, sentence, word)? else { return Ok(sentence.text.into()) };
    let spans = sentence.spans();
    Ok(match (&spans[tokens.start], &spans[tokens.end - 1]) {
        (Some(first), Some(last)) => {
            let text = sentence.text;
            format!("{}[{}]{}", &text[..first.start], &text[first.start..last.end], &text[last.end..])
        }
        // The word is a piece of a contraction, which only the tokens show.
        _ => {
            let forms = |tokens: &[(&str, WordId)]| tokens.iter().map(|&(form, _)| form).join(" ");
            let [before, word, after] =
                [0..tokens.start, tokens.clone(), tokens.end..spans.len()].map(|part| forms(&sentence.tokens[part]));
            format!("{before} [{word}] {after}").trim().into()
        }
    })
}
