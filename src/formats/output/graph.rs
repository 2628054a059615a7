//! A word's cloud as GraphML and as Graphviz's DOT.

use crate::model::Pos;

pub(crate) struct Node<'a> {
    pub word: &'a str,
    pub pos: Option<Pos>,
    /// From 1.
    pub cluster: Option<u32>,
    /// The sentences that it shares with the cloud's word.
    pub count: u32,
}

/// Its ends index the nodes.
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub distance: f32,
    pub gangplank: bool,
}

pub(crate) fn graphml(name: &str, nodes: &[Node<'_>], edges: impl Iterator<Item = Edge>) -> String {
    const KEYS: [(&str, &str, &str); 7] = [
        ("word", "graph", "string"),
        ("label", "node", "string"),
        ("pos", "node", "string"),
        ("cluster", "node", "int"),
        ("count", "node", "int"),
        ("distance", "edge", "double"),
        ("gangplank", "edge", "boolean"),
    ];
    let text = |text: &str| quick_xml::escape::escape(printable(text)).into_owned();
    let mut xml = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
    );
    xml.extend(KEYS.map(|(key, of, kind)| {
        format!("  <key id=\"{key}\" for=\"{of}\" attr.name=\"{key}\" attr.type=\"{kind}\"/>\n")
    }));
    xml += &format!("  <graph edgedefault=\"undirected\">\n    {}\n", data("word", Some(text(name))));
    for (id, node) in nodes.iter().enumerate() {
        let fields = [
            data("label", Some(text(node.word))),
            data("pos", node.pos),
            data("cluster", node.cluster),
            data("count", Some(node.count)),
        ];
        xml += &format!("    <node id=\"n{id}\">{}</node>\n", fields.concat());
    }
    for Edge { from, to, distance, gangplank } in edges {
        let fields = data("distance", Some(distance)) + &data("gangplank", Some(gangplank));
        xml += &format!("    <edge source=\"n{from}\" target=\"n{to}\">{fields}</edge>\n");
    }
    xml + "  </graph>\n</graphml>\n"
}

fn data(key: &str, value: Option<impl std::fmt::Display>) -> String {
    value.map(|value| format!("<data key=\"{key}\">{value}</data>")).unwrap_or_default()
}

/// Nodes are coloured by cluster, and gangplanks are dashed and red.
pub(crate) fn dot(name: &str, nodes: &[Node<'_>], edges: impl Iterator<Item = Edge>) -> String {
    const COLOURS: u32 = 12;
    // Graphviz reads HTML entities in any label.
    let quoted = |text: &str| {
        format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
    };
    let mut dot = format!("graph {} {{\n  layout=neato; overlap=false; outputorder=edgesfirst;\n", quoted(name));
    dot += &format!("  node [style=filled, colorscheme=set3{COLOURS}];\n  edge [color=gray];\n");
    for (id, node) in nodes.iter().enumerate() {
        let cluster =
            node.cluster.map(|cluster| format!(", sense={cluster}, fillcolor={}", (cluster - 1) % COLOURS + 1));
        dot +=
            &format!("  n{id} [label={}, count={}{}];\n", quoted(node.word), node.count, cluster.unwrap_or_default());
    }
    for Edge { from, to, distance, gangplank } in edges {
        let style = if gangplank { ", gangplank=true, style=dashed, color=red" } else { "" };
        dot += &format!("  n{from} -- n{to} [distance={distance:.4}, len={:.2}{style}];\n", 0.5 + 4.0 * distance);
    }
    dot + "}\n"
}

/// Neither format can hold these characters.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
