//! `NEIGHBORS`.

use std::cmp::Reverse;

use super::{Call, Flow, Out, Read, Takes, columns, probability};

pub(super) static NEIGHBORS: Read = Read::new(
    Takes::Word,
    columns![word: Word, count: Int, pmi: Float, window: Int, pos: Pos, lang: Lang, of: Word, of_pos: Pos],
    "read the word's row of the graph",
    neighbors,
);

fn neighbors<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let mut edges = Vec::new();
    for (language, word) in call.corpus_words()? {
        edges.extend(
            language
                .graph()?
                .row(word)?
                .into_iter()
                .filter(|edge| edge.word != word)
                .map(|edge| (language, word, edge)),
        );
    }
    edges.sort_by_key(|(.., edge)| Reverse(edge.sentences));
    edges.into_iter().try_for_each(|(language, word, edge)| {
        let (of, neighbor) = (language.vocabulary.word(word)?, language.vocabulary.word(edge.word)?);
        out.row(&[
            neighbor.spelling.into(),
            edge.sentences.into(),
            language.graph()?.pmi(word, edge)?.map(probability).into(),
            edge.windows.into(),
            neighbor.class.pos().into(),
            (&language.lang).into(),
            of.spelling.into(),
            of.class.pos().into(),
        ])
    })
}
