//! How early each translation stands in its entry, seen from either language.

use super::pairs::Headword;
use crate::model::{Rows, Translation};
use crate::numeric::ratio;

/// The place of an only item, and of any in a list whose order means nothing.
const UNKNOWN: f32 = 0.5;

/// Near 1 for the first of a long list, near 0 for its last. Both follow the translations' items.
pub(super) struct Places {
    /// Among the headword's translations, or those of its sense group: a later sense is no less real.
    pub forward: Vec<f32>,
    /// Among the English word's.
    pub reverse: Vec<f32>,
}

/// A translation as a member of the list under one word in one dictionary.
#[derive(Clone, Copy, Default)]
struct Listed<'a> {
    dictionary: u16,
    group: Option<u16>,
    entry: u32,
    index: usize,
    text: &'a str,
}

/// How one dictionary's lists go from one item to the next.
#[derive(Clone, Copy, Default)]
struct Habit {
    steps: u32,
    together: u32,
    ascending: u32,
}

impl Habit {
    /// An order is believed if the lists are mostly written together, and mostly not alphabetical.
    fn is_believed(self) -> bool {
        ratio(self.together as f32, self.steps as f32) > 0.6 && ratio(self.ascending as f32, self.steps as f32) < 0.85
    }
}

impl Places {
    pub fn new(translations: &Rows<Translation>, spellings: &[&str], lemmas: usize) -> Self {
        let items = translations.items();
        let all = (0..translations.len() as Headword)
            .flat_map(|headword| translations.range(headword).map(move |index| (headword, index)));
        let listed = |index: usize, group, text| {
            let Translation { dictionary, entry, .. } = items[index];
            Listed { dictionary, group, entry, index, text }
        };
        let forward = all
            .clone()
            .map(|(headword, index)| (headword, listed(index, items[index].group, items[index].english.as_str())));
        let reverse = all.filter_map(|(headword, index)| {
            Some((items[index].lemma?, listed(index, None, spellings[headword as usize])))
        });
        Self {
            forward: earliness(&Rows::grouped(translations.len(), forward), items),
            reverse: earliness(&Rows::grouped(lemmas, reverse), items),
        }
    }
}

fn earliness(lists: &Rows<Listed<'_>>, translations: &[Translation]) -> Vec<f32> {
    let dictionaries = translations.iter().map(|translation| usize::from(translation.dictionary) + 1).max();
    let mut habits = vec![Habit::default(); dictionaries.unwrap_or(0)];
    let (mut earliness, mut sorted) = (vec![UNKNOWN; translations.len()], Vec::new());
    for list in lists.iter() {
        list.clone_into(&mut sorted);
        sorted.sort_unstable_by_key(|listed| (listed.dictionary, listed.entry, listed.index));
        for same in sorted.chunk_by(|a, b| (a.dictionary, a.group) == (b.dictionary, b.group)) {
            let habit = &mut habits[usize::from(same[0].dictionary)];
            for step in same.windows(2) {
                habit.steps += 1;
                habit.together += u32::from(step[1].entry - step[0].entry <= 3);
                habit.ascending += u32::from(step[0].text <= step[1].text);
            }
            for (place, listed) in same.iter().enumerate() {
                earliness[listed.index] = 1.0 - (place as f32 + 0.5) / same.len() as f32;
            }
        }
    }
    for (earliness, translation) in earliness.iter_mut().zip(translations) {
        if !habits[usize::from(translation.dictionary)].is_believed() {
            *earliness = UNKNOWN;
        }
    }
    earliness
}
