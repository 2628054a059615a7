use std::collections::HashSet;

use crate::{Bench, DICTIONARY};

const QUEUE: &str = "REVIEW SELECT word, synset, p";
type Link = (String, String, f64);

#[test]
fn the_queue_starts_with_doubtful_links_of_different_words_and_holds_every_link_once() {
    let bench = Bench::with_corpus();
    let queue: Vec<Link> = bench.rows(QUEUE);
    assert!(queue[..10].iter().all(|link| (0.4..=0.9).contains(&link.2)));
    assert!(queue[..10].iter().map(|link| &link.0).collect::<HashSet<_>>().len() >= 8);
    assert_eq!(queue.iter().map(|link| (&link.0, &link.1)).collect::<HashSet<_>>().len(), queue.len());
    assert_eq!(queue.len() as f64, bench.number("LINKS SELECT count"));
}

#[test]
fn a_judged_link_leaves_the_queue_and_the_rest_keep_their_order() {
    let bench = Bench::after(DICTIONARY);
    let queue: Vec<Link> = bench.rows(QUEUE);
    for (verb, (word, synset, _)) in ["ACCEPT", "REJECT"].into_iter().zip(&queue) {
        bench.run(&format!(r#"{verb} "{word}" AS {synset}"#)).unwrap();
    }
    assert_eq!(bench.rows::<Link>(QUEUE), queue[2..]);
}
