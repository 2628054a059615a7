//! The references between tables. A table refuses a record number that it lacks, so following each
//! reference checks it.

use crate::error::Result;
use crate::monitor::Monitor;
use crate::store::Finding;
use crate::tables::base::{self, Base};
use crate::tables::{Language, Tables};

impl Tables {
    /// One finding for the base wordnet, and one for each language under its tag.
    pub fn check_references(&self, monitor: &Monitor) -> Result<Vec<Finding>> {
        let of_base = self.base.iter().map(|base| Finding::of(base::PART, "references", &follow_base(base, monitor)));
        let of_language = |language: &Language| {
            Finding::of(language.lang.as_str(), "references", &follow_language(self, language, monitor))
        };
        of_base.chain(self.languages.iter().map(of_language)).collect()
    }
}

fn follow_base(base: &Base, monitor: &Monitor) -> Result<()> {
    for id in 0..base.len() {
        monitor.check()?;
        let synset = base.synset(id)?;
        let of_senses = synset.members.iter().flat_map(|member| &member.relations).map(|&(_, target, _)| target);
        let targets = synset.relations.iter().map(|&(_, target)| target).chain(of_senses);
        targets.chain(base.node(id)?.parents).try_for_each(|id| base.key(id).map(drop))?;
    }
    for (key, _) in base.lemmas.view()?.starting_with("") {
        base.senses(&key)?.iter().try_for_each(|sense| base.summary_of(sense).map(drop))?;
    }
    Ok(())
}

fn follow_language(tables: &Tables, language: &Language, monitor: &Monitor) -> Result<()> {
    let vocabulary = &language.vocabulary;
    let mut last_sentence = None;
    for id in 0..vocabulary.len() {
        monitor.check()?;
        vocabulary.headword(vocabulary.word(id)?.headword)?;
        let Some(graph) = &language.graph else { continue };
        // Both lists ascend, so their last numbers are their largest.
        graph.row(id)?.pop().map(|edge| vocabulary.word(edge.word)).transpose()?;
        last_sentence = last_sentence.max(graph.sentences_with(id)?.pop());
    }
    last_sentence.map(|sentence| language.sentence(sentence)).transpose()?;
    let Some(links) = &language.links else { return Ok(()) };
    for rank in 0..links.len() {
        let link = links.link(rank)?;
        vocabulary.word(link.word).and(tables.base()?.key(link.synset))?;
    }
    tables.verdicts().map(drop)
}

#[cfg(test)]
mod tests {
    use crate::store::Writer;
    use crate::tables::links::{self, Link};
    use crate::{Database, Monitor, Params};

    /// No statement can store such a link under sound checksums.
    #[test]
    fn a_link_to_no_synset_is_found_and_derived_again() {
        let (folder, monitor) = (tempfile::tempdir().unwrap(), Monitor::default());
        let database = Database::demo(folder.path(), &monitor).unwrap();
        let run = |script| database.execute(script, &Params::new()).map(|rows| rows.iter().count());
        let links_before = run("LINKS LANG fa").unwrap();

        let writer = Writer::begin(folder.path(), &monitor).unwrap();
        let stray = Link { p: 1.0, theta: 1.0, word: 0, synset: 99_999, curated: false, spelling: Default::default() };
        links::write(&writer, &"fa".parse().unwrap(), &[stray]).unwrap().finish().unwrap();
        let catalog = writer.catalog().to_vec();
        writer.commit(catalog).unwrap();

        assert_eq!(run("VERIFY").unwrap_err().message(), "damaged: fa (references)");
        run("REPAIR; VERIFY").unwrap();
        assert_eq!(run("LINKS LANG fa").unwrap(), links_before);
    }
}
