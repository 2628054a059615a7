//! A sample of a corpus's ordinary contexts, which a word's own are set against.

use itertools::Itertools;

use super::Background;
use crate::clusters::{self, Backdrop, Context, Meanings, Point};
use crate::error::Result;
use crate::model::Class;

const CONTEXTS: usize = 1_000;
/// They are drawn from the content words of this many sentences, since a long sentence holds more words' contexts.
const SENTENCES: usize = 4 * CONTEXTS;

impl Background<'_> {
    /// Draws the backdrop anew, in the spaces as they now are.
    pub fn learn_backdrop(&mut self) -> Result<()> {
        let (mut sentences, mut places) = (Vec::new(), Vec::new());
        if let Some(language) = self.language {
            for id in clusters::sample(language.sentence_count() as usize, SENTENCES, 0) {
                let words = language.sentence_words(id as u32)?;
                for (at, &word) in words.iter().enumerate() {
                    places.extend((self.word(word)?.1 != Class::Function).then_some((sentences.len(), at)));
                }
                sentences.push((id as u32, words));
            }
        }
        let places = clusters::sample(places.len(), CONTEXTS, 0).into_iter().map(|at| places[at]).collect_vec();
        let mut meanings = Meanings::default();
        self.add_meanings(&mut meanings, places.iter().flat_map(|&(sentence, _)| &sentences[sentence].1).copied())?;
        let context = |&(sentence, at): &(usize, usize)| {
            let (id, words) = &sentences[sentence];
            // Rounded as a stored one is, so that a word comes out the same when it is clustered on demand.
            (*id, Point::unpack(&Context { words, target: at..at + 1, form: 0 }.point(&meanings).pack()))
        };
        self.backdrop = Ok(Backdrop(places.iter().map(context).collect())).into();
        Ok(())
    }

    /// The backdrop that was learned, or else the stored one.
    pub fn backdrop(&self) -> Result<&Backdrop> {
        let stored = || self.stored.as_ref().map_or(Ok(Backdrop::default()), |stored| stored.backdrop());
        self.backdrop.get_or_init(stored).as_ref().map_err(Clone::clone)
    }
}
