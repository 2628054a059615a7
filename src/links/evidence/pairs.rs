//! The dictionaries as one graph between headwords and English lemmas.

use super::batches::par_rows_with;
use super::places::Places;
use super::sheet::Sheet;
use crate::links::Lexicon;
use crate::model::{LemmaId, Pos, Rows, Tag, Translation};
use crate::numeric::{ln, ratio};

pub(super) type Headword = u32;

/// A bit for each dictionary; those past the last share bits.
type Dictionaries = u32;
const DICTIONARIES: usize = Dictionaries::BITS as usize;

/// The sense groups of a headword that are told apart.
pub(super) const GROUPS: usize = 32;

/// The share of a dictionary that another must hold for the two to be one voice.
const COPIED: f32 = 0.8;

/// The closest synonyms kept for a headword.
const MOST_SYNONYMS: usize = 12;

/// An English word with more translations than this makes no two of them synonyms.
const WIDEST_BRIDGE: usize = 200;

/// A headword with one of its translations, over all the dictionaries.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    pub lemma: LemmaId,
    pub dictionaries: Dictionaries,
    /// The same without copies.
    pub voices: Dictionaries,
    /// A bit for each of the headword's sense groups that holds it.
    pub groups: u32,
    /// A bit for each [`Tag`] that it is listed under.
    pub tags: u8,
    /// How early it stands among the headword's translations, from 0 to 1.
    pub earliness: f32,
    /// The same for the headword among the English word's translations.
    pub reverse_earliness: f32,
    /// Its part of the headword's translations as a unit vector.
    pub weight: f32,
}

impl Pair {
    pub fn votes(&self) -> f32 {
        self.voices.count_ones() as f32
    }

    pub fn is_listed_as(&self, tag: Tag) -> bool {
        self.tags & (1 << tag as u8) != 0
    }

    pub fn is_listed_in(&self, pos: Pos) -> bool {
        let tags = [Tag::Noun, Tag::ProperNoun, Tag::Verb, Tag::Adjective, Tag::Adverb];
        self.tags != 0 && tags.into_iter().any(|tag| tag.pos() == Some(pos) && self.is_listed_as(tag))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Synonym {
    pub headword: Headword,
    /// The cosine between the two words' translations.
    pub similarity: f32,
    pub shared: u32,
}

pub(super) struct Pairs {
    pub of_headword: Rows<Pair>,
    /// Each lemma's headwords, with the pair's weight.
    pub of_lemma: Rows<(Headword, f32)>,
    /// The dictionaries that know each lemma.
    pub knowing: Vec<Dictionaries>,
    pub synonyms: Rows<Synonym>,
}

impl Pairs {
    pub fn new(lexicon: &Lexicon<'_>, spellings: &[&str]) -> Self {
        let (translations, lemmas) = (lexicon.translations, lexicon.wordnet.keys.len());
        let (places, voices) = rayon::join(|| Places::new(translations, spellings, lemmas), || voices(translations));
        let mut knowing = vec![0; lemmas];
        let mut listings = vec![0u32; lemmas];
        for translation in translations.items() {
            if let Some(lemma) = translation.lemma {
                knowing[lemma as usize] |= 1 << slot(translation);
                listings[lemma as usize] += 1;
            }
        }
        let scratch = || (Sheet::<Pair>::new(lemmas), Vec::new());
        let of_headword = par_rows_with(translations.len(), scratch, |(merged, groups), headword, pairs| {
            merged.clear();
            groups.clear();
            for (translation, index) in translations[headword].iter().zip(translations.range(headword)) {
                let Some(pair) = translation.lemma.map(|lemma| merged.entry(lemma)) else { continue };
                pair.dictionaries |= 1 << slot(translation);
                pair.voices |= voices[slot(translation)];
                pair.tags |= translation.tag.map_or(0, |tag| 1 << tag as u8);
                pair.earliness = pair.earliness.max(places.forward[index]);
                pair.reverse_earliness = pair.reverse_earliness.max(places.reverse[index]);
                if let Some(group) = translation.group.map(|group| (translation.dictionary, group)) {
                    if groups.len() < GROUPS && !groups.contains(&group) {
                        groups.push(group);
                    }
                    pair.groups |= groups.iter().position(|&known| known == group).map_or(0, |at| 1 << at);
                }
            }
            pairs.extend(merged.iter().map(|(lemma, &pair)| {
                let rivals = listings[lemma as usize] as f32 / pair.votes();
                Pair { lemma, weight: pair.votes().sqrt() / ln(3.0 + rivals), ..pair }
            }));
            let length = pairs.iter().map(|pair| pair.weight * pair.weight).sum::<f32>().sqrt();
            pairs.iter_mut().for_each(|pair| pair.weight /= length);
        });
        let by_lemma = (of_headword.iter().zip(0..))
            .flat_map(|(pairs, headword)| pairs.iter().map(move |pair| (pair.lemma, (headword, pair.weight))));
        let of_lemma = Rows::grouped(lemmas, by_lemma);
        let synonyms = synonyms(&of_headword, &of_lemma);
        Self { of_headword, of_lemma, knowing, synonyms }
    }
}

fn slot(translation: &Translation) -> usize {
    usize::from(translation.dictionary) % DICTIONARIES
}

/// Each dictionary's bit. One that is mostly a copy or the mirror image of another shares that
/// one's bit, since their agreement proves nothing.
fn voices(translations: &Rows<Translation>) -> [Dictionaries; DICTIONARIES] {
    let (mut shared, mut listed) = ([[0u32; DICTIONARIES]; DICTIONARIES], Vec::new());
    for own in translations.iter() {
        listed.clear();
        listed.extend(own.iter().filter_map(|translation| Some((translation.lemma?, slot(translation)))));
        listed.sort_unstable();
        listed.dedup();
        for same in listed.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|a| same.iter().for_each(|b| shared[a.1][b.1] += 1));
        }
    }
    let mut voices = [0; DICTIONARIES];
    for a in 0..DICTIONARIES {
        let copies = |&b: &usize| ratio(shared[a][b] as f32, shared[a][a].min(shared[b][b]) as f32) > COPIED;
        voices[a] = (0..a).find(copies).map_or(1 << a, |b| voices[b]);
    }
    voices
}

fn synonyms(of_headword: &Rows<Pair>, of_lemma: &Rows<(Headword, f32)>) -> Rows<Synonym> {
    let headwords = of_headword.len();
    par_rows_with(
        headwords,
        || Sheet::<(f32, u32)>::new(headwords),
        |overlaps, headword, row| {
            overlaps.clear();
            for pair in of_headword[headword].iter().filter(|pair| of_lemma[pair.lemma].len() <= WIDEST_BRIDGE) {
                for &(other, weight) in of_lemma[pair.lemma].iter().filter(|&&(other, _)| other != headword) {
                    let (similarity, shared) = overlaps.entry(other);
                    *similarity += pair.weight * weight;
                    *shared += 1;
                }
            }
            row.extend(overlaps.iter().map(|(headword, &(similarity, shared))| Synonym {
                headword,
                similarity,
                shared,
            }));
            // A word whose only translation is the shared one tells nothing about its senses.
            row.retain(|synonym| of_headword[synonym.headword].len() > 1);
            if row.len() > MOST_SYNONYMS {
                let merit = |synonym: &Synonym| synonym.similarity * synonym.shared.min(2) as f32;
                row.select_nth_unstable_by(MOST_SYNONYMS, |a, b| {
                    merit(b).total_cmp(&merit(a)).then(a.headword.cmp(&b.headword))
                });
                row.truncate(MOST_SYNONYMS);
                row.sort_unstable_by_key(|synonym| synonym.headword);
            }
        },
    )
}
