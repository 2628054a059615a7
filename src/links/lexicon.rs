//! Everything that is known about one language, as the link methods take it.

use crate::error::Result;
use crate::graph::{Corpus, Graph};
use crate::model::{Pos, Rows, SynsetId, Text, Translation, WordId};
use crate::monitor::Monitor;
use crate::wordnet::Wordnet;

/// A lemma with a part of speech.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    pub key: Text,
    pub spelling: Text,
    pub pos: Pos,
    /// Occurrences in the corpus; 0 for a word that only a dictionary has.
    pub count: u32,
    /// How many of those a tagged corpus vouches for, as opposed to guesses in untagged text.
    pub tagged: u32,
    /// How many of those are tagged as a proper noun.
    pub proper: u32,
    /// Its row of [`Lexicon::translations`], which the other parts of speech of its key share.
    pub headword: Option<u32>,
}

/// A link that a person has ruled on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Label {
    pub word: WordId,
    pub synset: SynsetId,
    pub right: bool,
}

/// What the ranker can learn from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// Links accepted or rejected one by one.
    pub judgments: Vec<Label>,
    /// The links of wordnets that people made. The other candidates of their words count as wrong.
    pub curated: Vec<(WordId, SynsetId)>,
}

/// For each word of the corpus, its synsets by falling `p`.
pub(crate) type Opinion = Rows<(SynsetId, f32)>;

/// How well the senses that were induced for a word bear out one of its links. A *fit* is the cosine
/// of a cluster and a synset in the gloss space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub word: WordId,
    pub synset: SynsetId,
    pub clusters: usize,
    pub best_fit: f32,
    /// Over the word's uses.
    pub mean_fit: f32,
    /// The least by which it falls short of a cluster's best fit.
    pub shortfall: f32,
    /// The share of the word's uses in clusters that stand for this synset.
    pub share: f32,
}

impl Support {
    pub fn blank(word: WordId, synset: SynsetId, clusters: usize) -> Self {
        Self { word, synset, clusters, best_fit: -1.0, mean_fit: 0.0, shortfall: 2.0, share: 0.0 }
    }
}

/// Sense induction, which needs the stored text and so is left to the caller.
pub(crate) trait Induction: Sync {
    fn support(&self, opinion: &Opinion, monitor: &Monitor) -> Result<Vec<Support>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Lexicon<'a> {
    pub wordnet: &'a Wordnet,
    /// A [`WordId`] indexes this. The corpus's vocabulary may end before it does.
    pub words: &'a [Word],
    /// Each headword's translations, in file order.
    pub translations: &'a Rows<Translation>,
    pub corpus: &'a Corpus,
    pub graph: &'a Graph,
    pub induction: &'a dyn Induction,
}

impl<'a> Lexicon<'a> {
    pub fn translations_of(&self, word: &Word) -> &'a [Translation] {
        word.headword.map_or(&[], |headword| &self.translations[headword])
    }

    /// The synsets of a word's translations in its part of speech, in order of id.
    pub fn candidates_of(&self, word: &Word) -> Vec<SynsetId> {
        let lemmas = self.translations_of(word).iter().filter_map(|translation| translation.lemma);
        let mut synsets: Vec<_> =
            lemmas.flat_map(|lemma| self.wordnet.senses_of(lemma, word.pos)).map(|sense| sense.synset).collect();
        synsets.sort_unstable();
        synsets.dedup();
        synsets
    }
}
