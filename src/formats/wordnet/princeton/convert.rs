//! Turns Princeton's records into a lexicon, with the ids and conventions of the Open Multilingual Wordnet's `omw-en`.

use std::borrow::Cow;

use compact_str::{ToCompactString, format_compact};
use itertools::Itertools;
use rayon::prelude::*;

use super::records::{self, Record};
use super::{Database, gloss, tables};
use crate::model::{Pos, Relation, SynsetKey, Text};
use crate::wordnet::lexicon::{
    Attribute, Entry, Form, Header, Ids, Lexicon, Phrase, Pointer, Sense, Synset, ili_name, pwn30,
};

/// One word of one record.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot<'a> {
    lemma: &'a str,
    pos: Pos,
    rank: u16,
    record: u32,
    word: u32,
}

pub(super) fn lexicon(database: &Database, mut header: Header) -> Lexicon {
    let converter = Converter { database, ids: Ids(&header.id), has_ilis: header.id == pwn30::ID };
    let numbers = 0..database.records.len() as u32;
    let mut slots: Vec<_> = numbers.clone().into_par_iter().flat_map_iter(|record| converter.slots(record)).collect();
    slots.par_sort_unstable();
    let groups: Vec<_> = slots.chunk_by(|a, b| (a.lemma, a.pos) == (b.lemma, b.pos)).collect();
    let mut entries: Vec<_> = groups.par_iter().map(|slots| converter.entry(slots)).collect();
    let synsets = numbers.into_par_iter().map(|record| converter.synset(record)).collect();
    for exception in database.exceptions.iter().dedup() {
        let lemma = exception.lemma.replace(' ', "_");
        match groups.binary_search_by_key(&(lemma.as_str(), exception.pos), |slots| (slots[0].lemma, slots[0].pos)) {
            Ok(entry) => entries[entry].forms.push(Form::new(exception.form.clone())),
            Err(_) => header.exceptions.push(exception.clone()),
        }
    }
    Lexicon { header, entries, synsets }
}

pub(super) fn frame_id(number: u8) -> Text {
    format_compact!("frame-{number}")
}

impl Database<'_> {
    /// The record that a pointer leads to, if it and the words at both ends exist.
    pub(super) fn target(&self, from: &Record, pointer: &records::Pointer) -> Option<u32> {
        let target = *self.by_key.get(&pointer.target)?;
        let has = |record: &Record, word: u8| (1..=record.words.len()).contains(&word.into());
        let (source_word, target_word) = pointer.words;
        let joins_words = || has(from, source_word) && has(&self.records[target as usize], target_word);
        (pointer.words == (0, 0) || joins_words()).then_some(target)
    }
}

struct Converter<'a> {
    database: &'a Database<'a>,
    ids: Ids<'a>,
    has_ilis: bool,
}

impl<'a> Converter<'a> {
    fn record(&self, record: u32) -> &'a Record<'a> {
        &self.database.records[record as usize]
    }

    fn synset_id(&self, record: u32) -> Text {
        self.ids.synset(self.database.offsets[record as usize], self.record(record).pos())
    }

    fn sense_id(&self, record: u32, word: usize) -> Text {
        let lemma = spaced(self.record(record).words[word].lemma);
        self.ids.sense(&lemma, self.database.offsets[record as usize], self.record(record).pos())
    }

    fn slots(&self, record: u32) -> impl Iterator<Item = Slot<'a>> {
        let Record { words, key, .. } = self.record(record);
        (0..).zip(words).map(move |(word, &records::Word { lemma, .. })| Slot {
            lemma,
            pos: key.pos,
            rank: self.rank(lemma, *key),
            record,
            word,
        })
    }

    /// The sense number, or 0 if the index does not give one.
    fn rank(&self, lemma: &str, key: SynsetKey) -> u16 {
        let offsets = self.database.indexes[key.pos as usize].get(&*lower_case(lemma));
        offsets
            .and_then(|offsets| offsets.iter().position(|&offset| offset == key.offset))
            .map_or(0, |at| at as u16 + 1)
    }

    fn entry(&self, slots: &[Slot]) -> Entry {
        let (lemma, pos) = (spaced(slots[0].lemma), slots[0].pos.into());
        let index = lower_case(slots[0].lemma);
        // Senses that the index leaves out sort first, and belong last.
        let (unranked, ranked) = slots.split_at(slots.partition_point(|slot| slot.rank == 0));
        Entry {
            id: self.ids.entry(&lemma, pos),
            lemma: Form::new(&*lemma),
            pos: Some(pos),
            senses: ranked.iter().chain(unranked).map(|slot| self.sense(slot, &index)).collect(),
            index: index.into(),
            ..Entry::default()
        }
    }

    fn sense(&self, slot: &Slot, index: &str) -> Sense {
        let (record, number) = (self.record(slot.record), slot.word + 1);
        let word = &record.words[slot.word as usize];
        let mut sense = Sense {
            id: self.sense_id(slot.record, slot.word as usize),
            synset: self.synset_id(slot.record),
            n: slot.rank,
            identifier: self.sense_key(index, record, word),
            relations: self.pointers(record, number),
            line: record.line,
            ..Sense::default()
        };
        if let Some(count) = self.database.counts.get(sense.identifier.as_str()) {
            sense.counts.push(Phrase::new(count.to_compact_string()));
        }
        sense.attributes.add(Attribute::AdjectivePosition, word.marker);
        let frames = record.frames.iter().filter(|&&(_, word)| word == 0 || u32::from(word) == number);
        let frames = frames.map(|pair| pair.0).filter(|&frame| (1..=tables::FRAMES.len()).contains(&frame.into()));
        sense.attributes.add(Attribute::Frames, frames.sorted_unstable().dedup().map(frame_id).join(" "));
        sense
    }

    /// The key as senseidx(5) defines it. A satellite's ends with the first word of its head synset.
    fn sense_key(&self, index: &str, record: &Record, word: &records::Word) -> Text {
        let two_digits = |number: u8| [number / 10 % 10, number % 10].map(|digit| char::from(b'0' + digit));
        // Two spellings in one synset, such as "Earth" and "earth", share the key of the first.
        let word = record.words.iter().find(|other| other.lemma.eq_ignore_ascii_case(word.lemma)).unwrap_or(word);
        let mut key = Text::from(index);
        key.extend(['%', char::from(b'0' + tables::synset_type(record.key.pos, record.satellite)), ':']);
        key.extend(two_digits(record.lexfile).into_iter().chain([':']).chain(two_digits(word.lex_id)).chain([':']));
        let similar = record.pointers.iter().find(|pointer| record.satellite && pointer.relation == Relation::Similar);
        match similar.and_then(|pointer| self.record(self.database.target(record, pointer)?).words.first()) {
            Some(head) => key.extend(lower_case(head.lemma).chars().chain([':']).chain(two_digits(head.lex_id))),
            None => key.push(':'),
        }
        key
    }

    /// The pointers that start at a word, from 1, or at the whole synset for 0.
    fn pointers(&self, record: &Record, word: u32) -> Vec<Pointer> {
        let starting = || record.pointers.iter().filter(|pointer| u32::from(pointer.words.0) == word);
        let mut pointers = Vec::with_capacity(starting().count());
        for (at, pointer) in starting().enumerate() {
            let is_repeat = word > 0 && starting().take(at).contains(pointer);
            if let Some(target) = self.database.target(record, pointer).filter(|_| !is_repeat) {
                let id = match pointer.words.1 {
                    0 => self.synset_id(target),
                    word => self.sense_id(target, usize::from(word) - 1),
                };
                pointers.push(Pointer::new(pointer.relation, id));
            }
        }
        pointers
    }

    fn synset(&self, number: u32) -> Synset {
        let record = self.record(number);
        let key = SynsetKey { offset: self.database.offsets[number as usize], ..record.key };
        let (definition, examples) = gloss::split(record.gloss);
        let name = |word: &records::Word| {
            let rank = Some(self.rank(word.lemma, record.key)).filter(|&rank| rank > 0)?;
            Some(format_compact!("{}.{}.{rank:02}", lower_case(word.lemma), record.pos().0))
        };
        Synset {
            id: self.synset_id(number),
            ili: ili_name(pwn30::ili_of(key).filter(|_| self.has_ilis)),
            pos: Some(record.pos()),
            lexfile: tables::LEXFILES.get(usize::from(record.lexfile)).copied().unwrap_or_default().into(),
            identifier: record.words.first().and_then(name).unwrap_or_default(),
            members: (0..record.words.len()).map(|word| self.sense_id(number, word)).collect_vec().join(" "),
            definitions: definition.into_iter().collect(),
            relations: self.pointers(record, 0),
            examples,
            line: record.line,
            ..Synset::default()
        }
    }
}

fn spaced(lemma: &str) -> Cow<'_, str> {
    if lemma.contains('_') { lemma.replace('_', " ").into() } else { lemma.into() }
}

fn lower_case(lemma: &str) -> Cow<'_, str> {
    if lemma.chars().any(char::is_uppercase) { lemma.to_lowercase().into() } else { lemma.into() }
}
