//! Each corpus format, and noticing the wrong language.

use crate::{Desk, fixture, saved_variously};

fn sample(name: &str) -> String {
    std::fs::read_to_string(fixture(&format!("formats/corpus/{name}"))).unwrap()
}

/// Checks the sentences that hold a word, and their lines, however the file is saved.
#[track_caller]
fn check(text: &str, lang: &str, word: &str, expected: &[(&str, &str)]) {
    let desk = Desk::new();
    let (lines, sentences): (Vec<_>, Vec<_>) = expected.iter().copied().unzip();
    for (name, bytes) in [("clean", text.into())].into_iter().chain(saved_variously(text)) {
        let outcome = desk.write("corpus", bytes).examples("corpus", lang, word);
        assert_eq!(outcome.column("sentence"), sentences, "{name}");
        assert_eq!(outcome.column("line"), lines, "{name}");
    }
}

#[test]
fn conllu() {
    let text = sample("multiword-tokens.conllu");
    let second = "Os leões estão bebendo do rio, e nós leite.";
    check(&text, "LANG pt", "leão", &[("1", "O leão dorme no jardim."), ("13", second)]);

    let desk = Desk::new();
    let sentences =
        |text: &str, word| desk.write("a.conllu", text).examples("a.conllu", "LANG pt", word).column("sentence");
    assert_eq!(sentences(&text, "rio"), [second], "a word without a lemma stands for itself");
    assert!(sentences(&text, "tomar").is_empty(), "an empty node is not in the text");
    assert_eq!(sentences(&text.replace("\n\n", "\n"), "beber"), [second]);
    assert_eq!(sentences(&format!("My treebank\n\n{}", text.replace('\n', "\n\n")), "beber"), [second]);
    desk.write("a.conllu", text.replace("dorme\tdormir", "dorme dormir"));
    desk.examples("a.conllu", "LANG pt", "leão").failed(&["a.conllu, line 6", "this line has 9"]);
}

#[test]
fn bijankhan() {
    let text = sample("bijankhan.txt");
    check(&text, "LANG fa", "شیر", &[("2", "شیر در باغ وحش خوابید."), ("7", "کودک شیر گرم را زود نوشید.")]);
    let desk = Desk::new();
    assert_eq!(desk.write("b.txt", &text).examples("b.txt", "LANG fa", "باغ وحش").column("line"), ["2"]);
    desk.write("b.txt", text.replace("ADJ_SIM", "")).examples("b.txt", "LANG fa", "شیر").failed(&["line 9", "its tag"]);
}

#[test]
fn text_with_whole_sentences_on_each_line() {
    let text = "شیر و آب\nشیر آب خورد. سپس شیر کجا رفت؟ کسی ندید.\n\nشیر خوابید\n";
    let desk = Desk::new();
    let mut found = desk.write("a.txt", text).examples("a.txt", "LANG fa", "شیر").column("sentence");
    found.sort();
    assert_eq!(found, ["سپس شیر کجا رفت؟", "شیر آب خورد.", "شیر خوابید", "شیر و آب"]);
    check(text, "LANG fa", "آب", &[("1", "شیر و آب"), ("2", "شیر آب خورد.")]);
    desk.examples("a.txt", "LANG fa WITH format = sentences", "شیر").said(&["3 read, 3 used"]);
}

#[test]
fn wrapped_text() {
    let expected = [
        ("3", "O velho leão passou a tarde inteira deitado à sombra de uma árvore do jardim."),
        ("4", "Quando o Dr. Silva chegou com a carne, o leão abriu um olho e voltou a dormir."),
        ("8", "Na manhã seguinte as crianças vieram de longe para ver o leão beber água no rio."),
    ];
    check(&sample("wrapped.txt"), "LANG pt", "leão", &expected);
}

#[test]
fn json_lines() {
    let text = "{\"id\": 1, \"Text\": \"شیر آمد.\\nآب رفت.\"}\n\n{\"id\": 2, \"Text\": null}\n{\"Text\": \"\\u0634یر غرید\"}\n";
    check(text, "LANG fa", "شیر", &[("1", "شیر آمد."), ("4", "شیر غرید")]);
    let desk = Desk::new();
    desk.write("a.jsonl", text.replace("Text", "matn"));
    desk.examples("a.jsonl", "LANG fa", "شیر").failed(&["among id, matn", "WITH field"]);
    desk.examples("a.jsonl", "LANG fa WITH field = \"matn\"", "شیر").said(&["3 used", "skipped 1: no text", "line 3"]);
}

#[test]
fn a_table_names_its_text_column_or_has_only_one() {
    let desk = Desk::new();
    desk.write("a.csv", "id,matn\n1,شیر آب خورد\n")
        .examples("a.csv", "LANG fa", "شیر")
        .failed(&["among id, matn", "WITH field"]);
    assert_eq!(desk.examples("a.csv", "LANG fa WITH field = \"Matn\"", "شیر").column("sentence"), ["شیر آب خورد"]);
    desk.write("b.csv", "text\nشیر, آب خورد\n\"شیر, رفت\"\n");
    assert_eq!(desk.examples("b.csv", "LANG fa", "شیر").column("sentence"), ["شیر, آب خورد", "شیر, رفت"]);
    desk.write("numbered.txt", "1\tشیر آب خورد\n2\tشیر رفت\n");
    assert_eq!(desk.examples("numbered.txt", "LANG fa", "شیر").column("sentence"), ["شیر آب خورد", "شیر رفت"]);
}

#[test]
fn only_the_text_of_a_treebank_folder_is_read() {
    let desk = Desk::new();
    desk.write("ud/pt.conllu", sample("multiword-tokens.conllu"));
    for name in ["pt.txt", "README.md", "LICENSE.txt", "stats.xml", "eval.log", ".git/HEAD"] {
        desk.write(&format!("ud/{name}"), "O leão dorme\nno jardim.");
    }
    desk.examples("ud", "LANG pt", "leão").said(&["2 read, 2 used", "left out", "README.md", "pt.txt"]);
    desk.write("ud/pt.txt", "Este leão é outro.").examples("ud", "LANG pt", "leão").said(&["3 read, 3 used"]);
}

#[test]
fn the_wrong_language_is_named() {
    let desk = Desk::new();
    desk.write("pt.txt", sample("wrapped.txt"));
    desk.examples("pt.txt", "LANG fi", "leão").failed(&["pt.txt", "looks like Portuguese", "LANG fi is Finnish"]);
    desk.examples("pt.txt", "LANG fi WITH check_language = false", "leão").said(&["5 used"]);
    desk.examples(&fixture("demo/corpus.conllu"), "LANG ar", "شیر").failed(&["looks like Persian"]);
    desk.write("short.txt", "Leijona joi vettä.").examples("short.txt", "LANG fa", "شیر").failed(&["Latin script"]);
}

#[test]
fn what_holds_no_text_is_refused() {
    let desk = Desk::new();
    desk.write("empty.txt", "").examples("empty.txt", "LANG fa", "شیر").failed(&["no sentences"]);
    desk.write("page.html", "<p>شیر</p>").examples("page.html", "LANG fa", "شیر").failed(&["not read as a corpus"]);
}
