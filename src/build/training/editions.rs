//! The training data: each language built from several choices of sources, so that the weights
//! suit a bare table as well as a rich dictionary with a corpus.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::build::{Material, Transaction, WordnetOptions, read_judgments};
use crate::error::{Error, Result};
use crate::formats::input::{Input, Options};
use crate::formats::table::{Quoting, Table};
use crate::formats::wordnet;
use crate::links::{self, Label, Labels, Study};
use crate::model::{Class, Lang, Pos, SynsetId, WordId};
use crate::monitor::Monitor;
use crate::report::Report;
use crate::text::Profile;
use crate::wordnet::Wordnet;
use crate::wordnet::lexicon;

pub(super) const LANGUAGES: [&str; 3] = ["fa", "fi", "pt"];

pub(super) struct Recipe {
    pub lang: &'static str,
    dictionaries: &'static [&'static str],
    corpora: &'static [&'static str],
    /// The judgments and the labels from a curated wordnet that go into each step of training.
    pub batches: (usize, usize),
}

const TABLE: &[&str] = &["dictionary.tsv"];
const TAGGED: &[&str] = &["corpus"];

/// The first of each language is the one that is measured.
const RECIPES: [Recipe; 11] = [
    Recipe { lang: "fa", dictionaries: TABLE, corpora: TAGGED, batches: (14, 0) },
    Recipe { lang: "fi", dictionaries: TABLE, corpora: TAGGED, batches: (1, 48) },
    Recipe { lang: "pt", dictionaries: TABLE, corpora: TAGGED, batches: (1, 48) },
    Recipe {
        lang: "fa",
        dictionaries: &["dictionary.tsv", "wiktionary.tsv"],
        corpora: &["corpus", "raw.txt"],
        batches: (14, 0),
    },
    Recipe { lang: "fa", dictionaries: TABLE, corpora: &[], batches: (6, 0) },
    Recipe { lang: "fa", dictionaries: &["wiktionary.tsv"], corpora: TAGGED, batches: (4, 0) },
    Recipe { lang: "fa", dictionaries: &["wiktionary.tsv"], corpora: &[], batches: (4, 0) },
    Recipe { lang: "fi", dictionaries: &["freedict"], corpora: TAGGED, batches: (1, 24) },
    Recipe { lang: "fi", dictionaries: TABLE, corpora: &[], batches: (1, 24) },
    Recipe { lang: "pt", dictionaries: &["freedict"], corpora: TAGGED, batches: (1, 24) },
    Recipe { lang: "pt", dictionaries: TABLE, corpora: &[], batches: (1, 24) },
];

pub(super) struct Shelf {
    wordnet: Arc<Wordnet>,
    editions: Vec<Edition>,
}

pub(super) struct Edition {
    pub recipe: &'static Recipe,
    material: Material,
    pub words: Vec<links::Word>,
    /// The data's own labels: judgments, or a wordnet.
    pub given: Labels,
    /// The project's.
    pub own: Vec<Label>,
    /// The words that rankings are compared over.
    pub scored: FxHashSet<WordId>,
}

/// Where the files are, and what all editions share.
struct Reader<'a> {
    data: &'a Path,
    labels: &'a Path,
    wordnet: Arc<Wordnet>,
    monitor: &'a Monitor,
}

fn open(path: &Path, monitor: &Monitor) -> Result<Input> {
    Input::open(&path.to_string_lossy(), &Options::default(), monitor)
}

impl Shelf {
    pub fn read(data: &Path, labels: &Path, monitor: &Monitor) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
        let mut english = Transaction::begin(folder.path(), &Monitor::default())?;
        english.ingest_wordnet(&open(&data.join("wordnet/pwn30"), monitor)?, &WordnetOptions::default())?;
        let wordnet = english.wordnet()?.ok_or_else(|| Error::input("the data has no English wordnet"))?;
        english.commit()?;
        let reader = Reader { data, labels, wordnet, monitor };
        // No edition is committed, so each starts from English alone.
        let edition = |recipe| reader.edition(recipe, &mut Transaction::begin(folder.path(), monitor)?);
        Ok(Self { editions: RECIPES.iter().map(edition).collect::<Result<_>>()?, wordnet: reader.wordnet })
    }

    pub fn studies(&self, monitor: &Monitor) -> Result<Vec<(&Edition, Study<'_>)>> {
        let study = |edition| Ok((edition, Study::new(Edition::lexicon(edition, &self.wordnet), monitor)?));
        self.editions.iter().map(study).collect()
    }
}

impl Reader<'_> {
    fn edition(&self, recipe: &'static Recipe, transaction: &mut Transaction) -> Result<Edition> {
        let (lang, folder, monitor) = (recipe.lang.parse::<Lang>()?, self.data.join(recipe.lang), self.monitor);
        transaction.wordnet = Some(self.wordnet.clone());
        for name in recipe.dictionaries {
            transaction.ingest_dictionary(&open(&folder.join(name), monitor)?, &lang)?;
        }
        for name in recipe.corpora {
            transaction.ingest_corpus(&open(&folder.join(name), monitor)?, &lang)?;
        }
        let material = transaction.gather(&lang, Some(&self.wordnet))?;

        let profile = Profile::of(&lang);
        let word = |spelling: &str, synset| material.word_for(&profile.key(spelling), synset, &self.wordnet);
        let judgments = |path: &Path| -> Result<Vec<Label>> {
            let read = read_judgments(&material.tables, &open(path, monitor)?, &lang, &mut Report::default())?;
            let synsets = &self.wordnet.contents.synsets;
            let labels = read.iter().filter_map(|judgment| {
                let synset = synsets.binary_search_by_key(&judgment.synset, |synset| synset.key).ok()? as SynsetId;
                Some(Label { word: word(&judgment.word, synset)?, synset, right: judgment.right })
            });
            Ok(labels.collect())
        };
        let mut given = Labels::default();
        if recipe.batches.1 == 0 {
            given.judgments = judgments(&folder.join("judged.tsv"))?;
        } else {
            let gold =
                wordnet::read(&open(&folder.join("gold.tab"), monitor)?, Some(&lang), None, &mut Report::default())?;
            let links = gold.iter().flat_map(|lexicon| lexicon::links(lexicon, &self.wordnet, &mut Report::default()));
            given.curated = links.filter_map(|link| Some((word(&link.word, link.synset)?, link.synset))).collect();
        }
        let own = judgments(&self.labels.join(format!("{lang}.tsv")))?;

        let mut scored = FxHashSet::default();
        for file in open(&folder.join("words.tsv"), monitor)?.files() {
            Table::open(file, &[&["word"], &["pos"]], Quoting::Never)?.rows(|row| {
                let class = row.get(1).chars().next().and_then(Pos::from_letter).map(Class::Content);
                scored.extend(class.and_then(|class| material.vocabulary.word(&profile.key(row.get(0)), class)));
                Ok(())
            })?;
        }
        Ok(Edition { recipe, words: material.words(), material, given, own, scored })
    }
}

impl Edition {
    fn lexicon<'a>(&'a self, wordnet: &'a Wordnet) -> links::Lexicon<'a> {
        self.material.lexicon(wordnet, &self.words)
    }

    pub fn language(&self) -> usize {
        LANGUAGES.iter().position(|&lang| lang == self.recipe.lang).unwrap_or_default()
    }

    pub fn key(&self, word: WordId) -> &str {
        &self.words[word as usize].key
    }

    /// All the labels of the words whose search keys are `wanted`.
    pub fn labels_of(&self, wanted: impl Fn(&str) -> bool) -> Labels {
        let judgments = self.given.judgments.iter().chain(&self.own).filter(|label| wanted(self.key(label.word)));
        let curated = self.given.curated.iter().filter(|&&(word, _)| wanted(self.key(word)));
        Labels { judgments: judgments.copied().collect(), curated: curated.copied().collect() }
    }
}

impl std::fmt::Display for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.lang, [self.dictionaries, self.corpora].concat().join(" + "))
    }
}
