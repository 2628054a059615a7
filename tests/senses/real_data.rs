//! Floors for the figures of docs/senses.md.

use itertools::Itertools;

use super::*;

fn data(path: &str) -> String {
    format!("{}/{path}", std::env::var("VAZHE_DATA").expect("VAZHE_DATA names the data folder"))
}

fn princeton() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!(r#"INGEST WORDNET "{}""#, data("wordnet/pwn30")));
    scratch
}

fn mean(scratch: &Scratch, file: &str, lang: &str, measure: &str) -> f64 {
    let read = format!(r#"EVALUATE CLUSTERS LANG {lang} AGAINST "{}""#, data(&format!("senses/{file}.tsv")));
    scratch.number(&format!(r#"{read} WITH seed = (1, 2, 3, 4, 5) WHERE target = "(mean)" SELECT avg({measure})"#))
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn consensus_finds_the_labelled_senses() {
    let scratch = princeton();
    let (dictionary, corpus) = (data("fa/dictionary.tsv"), data("fa/corpus"));
    scratch.run(&format!(r#"INGEST DICTIONARY "{dictionary}" LANG fa; INGEST CORPUS "{corpus}" LANG fa"#));
    for (file, lang, measure, floor) in [
        ("coarse", "en", "ari", 0.55),
        ("senseval", "en", "ari", 0.45),
        ("fa-pseudowords", "fa", "ari", 0.55),
        ("single-sense", "en", "kept_whole", 0.72),
    ] {
        let found = mean(&scratch, file, lang, measure);
        assert!(found >= floor, "{measure} on {file} is {found}");
    }
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn untagged_text_of_another_kind_spoils_no_senses() {
    let (scratch, contexts) = (princeton(), std::fs::read_to_string(data("senses/coarse.tsv")).unwrap());
    let text = contexts.lines().skip(1).filter_map(|row| row.rsplit('\t').next()).join("\n");
    scratch.run(&format!("INGEST CORPUS {} LANG en", scratch.file("encyclopedia.txt", &text)));
    let found = mean(&scratch, "senseval", "en", "ari");
    assert!(found >= 0.45, "ari on senseval is {found}");
    // WordNet has these mostly as verbs, and the text has them as nouns.
    for word in ["bow", "pound"] {
        let synsets = scratch.column(&format!(r#"CLUSTERS "{word}" SELECT synset"#));
        assert!(synsets.len() > 1 && synsets[0].ends_with("-n"), "{word}: {synsets:?}");
    }
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn disambiguation_beats_the_first_sense() {
    let scratch = princeton();
    let [mapping, contexts] = [fixture("senses/coarse-synsets.tsv"), data("senses/coarse.tsv")]
        .map(|path| std::fs::read_to_string(path).unwrap());
    let synsets = mapping.lines().filter_map(|row| row.split_once('\t')).into_group_map();
    let (mut rows, mut chosen, mut first) = (0, 0, 0);
    for row in contexts.lines().skip(1).map(|row| row.split('\t').collect_vec()) {
        let Some(right) = synsets.get(row[1]) else { continue };
        let (tokens, at) = (row[3].split(' ').collect_vec(), row[2].parse::<usize>().unwrap());
        let params = Params::new().with("sentence", row[3]).with("token", tokens[at]);
        let is_right = |read: &str, nth: usize| {
            let found = scratch.database.query(read, &params).unwrap();
            usize::from(found.iter().nth(nth).is_some_and(|row| right.contains(&row.values()[0].to_string().as_str())))
        };
        let earlier = tokens[..at].iter().filter(|&&token| token == tokens[at]).count();
        chosen += is_right("DISAMBIGUATE $sentence WHERE token = $token SELECT synset", earlier);
        first += is_right(r#"SENSES $token WHERE pos = "n" SELECT synset"#, 0);
        rows += 1;
    }
    println!("of {rows} rows, DISAMBIGUATE gets {chosen} right and the first noun sense {first}");
    assert!(chosen >= first + rows / 4);
}
