//! What links are held against: a file of judgments, or a wordnet that people made.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::read_judgments;
use crate::error::{Error, Result, counted};
use crate::formats::input::Input;
use crate::formats::wordnet;
use crate::lookup::Linked;
use crate::model::{SynsetId, Text};
use crate::monitor::Monitor;
use crate::report::Report;
use crate::tables::vocabulary::{HeadwordId, Word};
use crate::tables::{Language, Tables};
use crate::wordnet::lexicon;

/// The languages whose public labels the shipped weights were trained on.
const TRAINED_ON: [&str; 3] = ["fa", "fi", "pt"];

#[derive(Default)]
pub(super) struct Reference {
    verdicts: FxHashMap<(HeadwordId, SynsetId), bool>,
    /// The words of a wordnet, whose other links count as wrong.
    listed: FxHashSet<HeadwordId>,
    /// Right links of words that the database lacks.
    out_of_reach: usize,
    left_out: FxHashSet<(HeadwordId, SynsetId)>,
}

impl Reference {
    pub fn read(input: &Input, tables: &Tables, language: &Language, monitor: &Monitor) -> Result<Self> {
        let (lang, base, mut report) = (&language.lang, tables.base()?, Report::default());
        let is_wordnet = input.data_files().any(|file| ["tab", "xml"].contains(&file.extension()));
        let mut links: Vec<(Text, SynsetId, bool)> = Vec::new();
        if is_wordnet {
            let (lexicons, base) = (wordnet::read(input, Some(lang), None, &mut report)?, base.load()?);
            for lexicon in lexicons.iter().filter(|lexicon| lexicon.header.lang.primary() == lang.primary()) {
                links.extend(
                    lexicon::links(lexicon, &base, &mut report).into_iter().map(|link| (link.word, link.synset, true)),
                );
            }
        } else {
            for judgment in read_judgments(tables, input, lang, &mut report)? {
                links.extend(judgment.synset_in(base)?.map(|synset| (judgment.word, synset, judgment.right)));
            }
        }
        monitor.note(format!("\"{}\": {report}", input.name()));
        if links.is_empty() {
            let error = Error::input(format!("there is no link here from {lang} to a synset of the base wordnet"));
            return Err(error
                .in_file(input.name())
                .help("give judgments (word, synset, label), or a wordnet as .tab or .xml"));
        }
        // Of two verdicts on one link, the later holds.
        let keyed: FxHashMap<_, _> =
            links.into_iter().map(|(word, synset, right)| ((language.profile.key(&word), synset), right)).collect();
        let mut reference = Self::default();
        for ((key, synset), right) in keyed {
            match language.vocabulary.keys.get(&key)? {
                Some(headword) => {
                    reference.verdicts.insert((headword, synset), right);
                    reference.listed.extend(is_wordnet.then_some(headword));
                }
                None => reference.out_of_reach += usize::from(right),
            }
        }
        Ok(reference)
    }

    /// Forgets the links of the database's curated wordnets and, if the method `learns`, all that it
    /// has learned from: the other candidates of those words, and the judged links.
    pub fn leave_out_what_is_known(
        &mut self,
        linked: Linked<'_>,
        words: &[Word<&str>],
        learns: bool,
        monitor: &Monitor,
    ) -> Result<()> {
        if self.verdicts.is_empty() {
            return Ok(());
        }
        let mut curated_words = FxHashSet::default();
        for rank in 0..linked.links.len() {
            // Curated links rank first, so their words are known by the time the others come.
            let link = linked.links.link(rank)?;
            let headword = words[link.word as usize].headword;
            curated_words.extend((link.curated && learns).then_some(headword));
            self.left_out
                .extend((link.curated || curated_words.contains(&headword)).then_some((headword, link.synset)));
        }
        for verdict in linked.verdicts.all.iter().filter(|_| learns) {
            self.left_out
                .extend(linked.language.vocabulary.keys.get(&verdict.key)?.map(|headword| (headword, verdict.synset)));
        }
        let count = self.left_out.iter().filter(|&&link| self.stated(link).is_some()).count();
        if count > 0 {
            monitor.note(format!(
                "left out {} that the database has as judgments or has learned from a curated wordnet",
                counted(count, "link")
            ));
        }
        let lang = linked.language.lang.primary();
        if learns && TRAINED_ON.contains(&lang) {
            monitor.note(format!("the ranker's shipped weights were trained on links of {lang}; against those same links it scores too well"));
        }
        Ok(())
    }

    fn stated(&self, link: (HeadwordId, SynsetId)) -> Option<bool> {
        self.verdicts.get(&link).copied().or(self.listed.contains(&link.0).then_some(false))
    }

    pub fn verdict(&self, headword: HeadwordId, synset: SynsetId) -> Option<bool> {
        self.stated((headword, synset)).filter(|_| !self.left_out.contains(&(headword, synset)))
    }

    /// The number of right links that there are to find.
    pub fn right(&self) -> usize {
        self.out_of_reach
            + self.verdicts.iter().filter(|&(link, &right)| right && !self.left_out.contains(link)).count()
    }
}
