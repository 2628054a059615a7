//! `SYNSET`, `SYNSETS` and `FRAMES`.

use super::{Call, Flow, Out, Read, Takes, columns};
use crate::error::Result;
use crate::lookup::Synset;
use crate::query::relational::{Column, Value};
use crate::tables::ENGLISH;
use crate::text::Profile;

const COLUMNS: &[Column] = columns![synset: Synset, ili: Text, name: Text, pos: Pos, lemmas: Text, gloss: Text, examples: Text, lexfile: Text, words: Text];

pub(super) static SYNSET: Read =
    Read::new(Takes::Synsets, COLUMNS, "look the synset up by name", |call, out| row(call, call.synset()?, out));

pub(super) static SYNSETS: Read =
    Read::new(Takes::Nothing, COLUMNS, "scan the synsets, only as far as rows are wanted", |call, out| {
        call.context.snapshot.all_synsets()?.try_for_each(|synset| row(call, synset?, out))
    });

fn row<'a>(call: &Call<'a, '_>, synset: Synset<'a>, out: &mut Out<'_, 'a>) -> Flow {
    let lazy = |name, work: &dyn Fn() -> Result<Value<'a>>| if call.uses(name) { work() } else { Ok(Value::Null) };
    out.row(&[
        synset.key().into(),
        lazy("ili", &|| synset.ili().map(Value::from))?,
        lazy("name", &|| synset.name().map(Value::from))?,
        synset.pos().into(),
        synset.summary.lemmas.into(),
        synset.gloss().into(),
        lazy("examples", &|| Ok(synset.examples()?.join("; ").into()))?,
        lazy("lexfile", &|| synset.lexfile().map(Value::from))?,
        lazy("words", &|| call.words_for(&synset).map(Value::from))?,
    ])
}

impl Call<'_, '_> {
    /// A synset's likely words in the language at hand; `None` if that is English or there is none.
    pub(super) fn words_for(&self, synset: &Synset<'_>) -> Result<Option<String>> {
        self.word_lang().filter(|lang| **lang != ENGLISH).map(|lang| Ok(synset.words(lang)?.join(", "))).transpose()
    }

    /// The subject's word, if it is one of its synset's English words.
    pub(super) fn english_word(&self) -> Option<&str> {
        self.subject.word.filter(|_| self.subject.lang == Some(&ENGLISH))
    }
}

pub(super) static FRAMES: Read = Read {
    per_sense: true,
    ..Read::new(
        Takes::Synsets,
        columns![word: Word, synset: Synset, frame: Text, gloss: Text],
        "read the synset's members",
        frames,
    )
};

fn frames<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let (synset, key) = (call.synset()?, |word| Profile::english().key(word));
    let mut frames = synset
        .frames()?
        .into_iter()
        .filter(|(lemma, _)| call.english_word().is_none_or(|word| key(word) == key(lemma)));
    frames.try_for_each(|(lemma, frame)| {
        out.row(&[lemma.into(), synset.key().into(), frame.into(), synset.gloss().into()])
    })
}
