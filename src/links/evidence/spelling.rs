//! What the spellings of a language's headwords show: phrases, word families and affixes.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::affixes::Affixes;
use super::batches::par_rows;
use super::pairs::Headword;
use crate::model::Rows;
use crate::numeric::ratio;

/// Alphabetical neighbours on each side that may belong to a word's family.
const FAMILY_REACH: usize = 4;

/// Phrases that count towards the family of a word they contain.
const MOST_PHRASES: usize = 8;

/// In bytes; a longer token is not searched for parts.
const LONGEST_COMPOUND: usize = 128;

#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub tokens: f32,
    /// Letters, in units of the language's average for a single word.
    pub length: f32,
    /// For a phrase, the share of all phrases that hold its first, last and commonest inner token.
    /// Light verbs and the function words of explanations stand out by it.
    pub first_use: f32,
    pub last_use: f32,
    pub inner_use: f32,
    /// How many phrases hold this word.
    pub productive: f32,
}

pub(super) struct Spellings {
    pub shapes: Vec<Shape>,
    /// The headwords that each is made of, with weights.
    pub parts: Rows<(Headword, f32)>,
    /// The headwords that begin like it or contain it, with weights.
    pub kin: Rows<(Headword, f32)>,
    pub endings: Affixes,
    pub beginnings: Affixes,
}

fn tokens(spelling: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    spelling.split(' ')
}

impl Spellings {
    pub fn new(spellings: &[&str]) -> Self {
        let ids: FxHashMap<&str, Headword> = spellings.iter().copied().zip(0..).collect();
        let phrases = spellings.iter().zip(0..).filter(|(spelling, _)| spelling.contains(' '));
        let within = phrases.flat_map(|(phrase, id)| tokens(phrase).map(move |token| (token, id)));
        let within: Vec<_> = within.filter_map(|(token, phrase)| Some((*ids.get(token)?, phrase))).collect();
        let containing = Rows::grouped(spellings.len(), within.into_iter());
        let (endings, beginnings) = rayon::join(
            || Affixes::new(spellings, |spelling| spelling.chars().rev()),
            || Affixes::new(spellings, str::chars),
        );
        Self {
            shapes: shapes(spellings, &containing),
            parts: par_rows(spellings.len(), |id, row| parts(spellings[id as usize], &ids, &containing, row)),
            kin: kin(spellings, &containing),
            endings,
            beginnings,
        }
    }
}

fn shapes(spellings: &[&str], containing: &Rows<Headword>) -> Vec<Shape> {
    let (phrases, singles): (Vec<&str>, Vec<&str>) = spellings.iter().partition(|spelling| spelling.contains(' '));
    let mut uses: FxHashMap<&str, f32> = FxHashMap::default();
    phrases.iter().flat_map(|phrase| tokens(phrase)).for_each(|token| *uses.entry(token).or_default() += 1.0);
    let letters: usize = singles.iter().map(|single| single.chars().count()).sum();
    let usual = ratio(letters as f32, singles.iter().filter(|single| !single.is_empty()).count() as f32);
    let shape = |(spelling, id): (&&str, Headword)| {
        let mut shape = Shape {
            tokens: tokens(spelling).count() as f32,
            length: ratio(spelling.chars().count() as f32, usual),
            productive: containing[id].len() as f32,
            ..Shape::default()
        };
        if shape.tokens > 1.0 {
            // Among a handful of phrases, no token is common.
            let mut shares = tokens(spelling).map(|token| uses[token] / (phrases.len() + 1000) as f32);
            shape.first_use = shares.next().unwrap_or(0.0);
            shape.last_use = shares.next_back().unwrap_or(0.0);
            shape.inner_use = shares.fold(0.0, f32::max);
        }
        shape
    };
    spellings.par_iter().zip(0..spellings.len() as Headword).map(shape).collect()
}

fn parts(spelling: &str, ids: &FxHashMap<&str, Headword>, containing: &Rows<Headword>, row: &mut Vec<(Headword, f32)>) {
    if spelling.contains(' ') {
        let weighed = |&part: &Headword| (part, 30.0 / (30.0 + containing[part].len() as f32));
        row.extend(tokens(spelling).filter_map(|token| ids.get(token)).map(weighed).filter(|part| part.1 > 0.1));
    } else if spelling.len() <= LONGEST_COMPOUND {
        // The longest headword at each end, if it is a fair part of the whole.
        let fair = |part: &&str| part.chars().count() >= 3 && 3 * part.len() >= spelling.len();
        let mut heads = spelling.char_indices().rev().map(|(at, _)| &spelling[..at]).take_while(fair);
        let mut tails = spelling.char_indices().skip(1).map(|(at, _)| &spelling[at..]).take_while(fair);
        let found = [heads.find_map(|head| ids.get(head)), tails.find_map(|tail| ids.get(tail))];
        row.extend(found.into_iter().flatten().map(|&part| (part, 1.0)));
    }
}

fn kin(spellings: &[&str], containing: &Rows<Headword>) -> Rows<(Headword, f32)> {
    let mut order: Vec<Headword> = (0..spellings.len() as Headword).collect();
    order.par_sort_unstable_by_key(|&id| (spellings[id as usize], id));
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &id)| places[id as usize] = place);
    let lengths: Vec<usize> = spellings.iter().map(|spelling| spelling.chars().count()).collect();
    par_rows(spellings.len(), |id, row| {
        let (spelling, place) = (spellings[id as usize], places[id as usize]);
        for &other in &order[place.saturating_sub(FAMILY_REACH)..order.len().min(place + FAMILY_REACH + 1)] {
            let common = spelling.chars().zip(spellings[other as usize].chars()).take_while(|(a, b)| a == b).count();
            let likeness = ratio(2.0 * common as f32, (lengths[id as usize] + lengths[other as usize]) as f32);
            if other != id && common >= 3 && likeness >= 0.55 {
                row.push((other, likeness));
            }
        }
        let phrases = &containing[id];
        let spread = phrases.iter().step_by(phrases.len().div_ceil(MOST_PHRASES).max(1));
        row.extend(spread.map(|&phrase| (phrase, 0.5)));
    })
}
