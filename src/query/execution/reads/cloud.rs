//! `CLOUD`, as rows of nodes and as a whole graph.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::clusters::Cloud;
use crate::error::{Error, Result};
use crate::formats::output::Format;
use crate::formats::output::graph::{self, Edge, Node};
use crate::model::WordId;
use crate::senses::Background;
use crate::tables::Language;

/// How many of a node's nearest words a row names.
const NEAREST: usize = 8;

pub(super) static CLOUD: Read = Read::new(
    Takes::Word,
    columns![word: Word, pos: Pos, lang: Lang, cluster: Int, count: Int, degree: Int, gangplanks: Int, gamma: Float,
        nearest: Text, of: Word, of_pos: Pos],
    "build the distance graph of the word's neighbours",
    cloud,
);

fn cloud<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    for (language, word) in call.corpus_words()? {
        let ((cloud, nodes), of) = (nodes(call, language, word)?, language.vocabulary.word(word)?);
        for (at, node) in nodes.iter().enumerate().sorted_by_key(|(_, node)| Reverse(node.count)) {
            let degree = cloud.row(at).iter().filter(|&&distance| distance < 1.0).count();
            let gangplanks = cloud.gangplanks(at).filter(|&is_one| is_one).count();
            out.row(&[
                node.word.into(),
                node.pos.into(),
                (&language.lang).into(),
                node.cluster.into(),
                node.count.into(),
                degree.into(),
                gangplanks.into(),
                probability(gangplanks as f32 / degree.max(1) as f32),
                call.uses("nearest").then(|| nearest(&cloud, &nodes, at)).into(),
                of.spelling.into(),
                of.class.pos().into(),
            ])?;
        }
    }
    Ok(())
}

/// The words at the ends of a node's shortest edges, the nearest first.
fn nearest(cloud: &Cloud, nodes: &[Node<'_>], node: usize) -> String {
    let edges = cloud.row(node).iter().enumerate().filter(|&(_, &distance)| distance < 1.0);
    edges
        .k_smallest_by_key(NEAREST, |&(to, distance)| (distance.to_bits(), to))
        .map(|(to, _)| nodes[to].word)
        .join(", ")
}

fn nodes<'a>(call: &Call<'a, '_>, language: &'a Language, word: WordId) -> Result<(Cloud, Vec<Node<'a>>)> {
    let (cloud, labels) = Background::new(call.tables(), &language.lang)?.clustered_cloud(word)?;
    let edges = language.graph()?.row(word)?;
    let node = |(&id, label): (&WordId, Option<u32>)| {
        let count = edges.binary_search_by_key(&id, |edge| edge.word).map_or(0, |at| edges[at].sentences);
        let word = language.vocabulary.word(id)?;
        Ok(Node { word: word.spelling, pos: word.class.pos(), cluster: label.map(|label| label + 1), count })
    };
    let nodes = cloud.words.iter().zip(labels).map(node).collect::<Result<_>>()?;
    Ok((cloud, nodes))
}

/// Writes the cloud of the call's word with its edges. Of several parts of speech, the commonest is taken.
pub(in crate::query::execution) fn export(call: &Call<'_, '_>, format: Format) -> Result<String> {
    let Some(&(language, word)) = call.corpus_words()?.first() else {
        return Err(
            Error::statement(format!("\"{}\" has no cloud", call.word())).help("name a content word of the corpus")
        );
    };
    let (cloud, nodes) = nodes(call, language, word)?;
    let edges_of = |from: usize| {
        let earlier = cloud.row(from).iter().zip(cloud.gangplanks(from)).enumerate().take(from);
        earlier.filter(|(_, (distance, _))| **distance < 1.0).map(move |(to, (&distance, gangplank))| Edge {
            from,
            to,
            distance,
            gangplank,
        })
    };
    let (name, edges) = (language.vocabulary.word(word)?.spelling, (0..nodes.len()).flat_map(edges_of));
    Ok(if format == Format::GraphMl { graph::graphml(name, &nodes, edges) } else { graph::dot(name, &nodes, edges) })
}
