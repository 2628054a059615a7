//! `--demo`: builds the bundled example and shows what can be asked of it.

use std::path::Path;

use super::console::{self, BOLD, DIM, Reporter};
use super::interrupt::Interrupt;
use super::session::Session;
use crate::{Database, Result};

const TOUR: &[(&str, &str)] = &[
    (
        "Persian شیر (shir) is milk, a lion and a tap. A dictionary and a corpus link it to WordNet:",
        r#"SENSES "شیر" WHERE p > 0.5 SELECT synset, p, lemmas"#,
    ),
    ("The corpus alone tells its senses apart:", r#"CLUSTERS "شیر" SELECT share, lemmas, words"#),
    ("A sentence picks one of them:", r#"DISAMBIGUATE "شیر در جنگل آهو را شکار کرد" LANG fa SELECT token, p, lemmas"#),
    (
        "Persian inherits WordNet's hierarchy, and a pipe feeds one read to the next:",
        r#"SYNSET lion.n.01 | HYPERNYMS DEPTH 8 LANG fa SELECT depth, lemmas, words"#,
    ),
];

pub(super) fn build(path: &Path) -> Result<Database> {
    let (reporter, interrupt) = (Reporter::new(), Interrupt::catch());
    Database::demo(path, &reporter.monitor(&interrupt))
}

pub(super) fn tour(session: &Session) -> Result<()> {
    for (remark, statement) in TOUR {
        console::say(DIM, &format!("\n-- {remark}"));
        console::say(BOLD, &format!("vazhe> {statement}"));
        session.print(statement, &session.params)?;
    }
    console::say(DIM, "");
    Ok(())
}
