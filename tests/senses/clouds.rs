//! `CLOUD` and its export.

use super::*;

#[test]
fn a_cloud_holds_neighbours_under_the_clusters_own_numbers() {
    let demo = Scratch::shared();
    let neighbors: Vec<(String, Option<String>, u32)> = demo.rows(r#"NEIGHBORS "شیر" SELECT word, pos, count"#);
    let nodes: Vec<(String, Option<String>, u32)> = demo.rows(r#"CLOUD "شیر" SELECT word, pos, count"#);
    assert!(nodes.len() > 10 && nodes.iter().all(|node| neighbors.contains(node)));
    let tap = demo.column(r#"CLUSTERS "شیر" WHERE words LIKE "%لوله%" SELECT cluster"#);
    assert_eq!(demo.column(r#"CLOUD "شیر" WHERE word = "آب" SELECT cluster"#), tap);
}

#[test]
fn exports_hold_every_node_edge_and_gangplank() {
    let demo = Scratch::shared();
    let [(nodes, ends, gangplank_ends)]: [(usize, usize, usize); 1] =
        demo.rows(r#"CLOUD "شیر" SELECT count(*), sum(degree), sum(gangplanks)"#).try_into().unwrap();
    assert!(gangplank_ends > 0);
    for (name, marks) in [
        ("cloud.graphml", ["<node ", "<edge ", "\"gangplank\">true"]),
        ("cloud.dot", ["label=", " -- ", "gangplank=true"]),
    ] {
        demo.run(&format!(r#"CLOUD "شیر" | EXPORT TO {}"#, demo.quoted(name)));
        let text = std::fs::read_to_string(demo.path(name)).unwrap();
        assert_eq!(marks.map(|mark| text.matches(mark).count()), [nodes, ends / 2, gangplank_ends / 2], "{name}");
    }
}

#[test]
fn markup_in_a_word_stays_text() {
    let scratch = Scratch::new();
    let sentence = |words: [&str; 3]| {
        let rows = words.iter().zip(1..).map(|(word, id)| format!("{id}\t{word}\t{word}\tNOUN\t_\t_\t_\t_\t_\t_\n"));
        rows.collect::<String>() + "\n"
    };
    let corpus = scratch.file("odd.conllu", &sentence(["hub", "a<b&c", "d\"e\\"]));
    scratch.run(&format!("INGEST CORPUS {corpus} LANG de"));
    for (name, escaped) in
        [("odd.graphml", ["a&lt;b&amp;c", "d&quot;e\\"]), ("odd.dot", ["\"a<b&amp;c\"", r#""d\"e\\""#])]
    {
        scratch.run(&format!(r#"CLOUD "hub" | EXPORT TO {}"#, scratch.quoted(name)));
        let text = std::fs::read_to_string(scratch.path(name)).unwrap();
        assert!(escaped.iter().all(|word| text.contains(word)), "{text}");
    }
}
