//! Following relations. Every walk remembers where it has been, since real wordnets have cycles.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Synset;
use crate::error::Result;
use crate::model::{Relation, SynsetId};
use crate::tables::base::Base;
use crate::text::Profile;

/// A synset that relations lead to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Related<'a> {
    /// Where they lead.
    pub synset: Synset<'a>,
    /// The last relation followed.
    pub relation: Relation,
    /// The fewest steps that lead there, from 1.
    pub depth: u32,
    /// The English words at its two ends, if the relation holds between senses and not synsets.
    pub words: Option<(&'a str, &'a str)>,
}

/// The relations that a walk follows.
#[derive(Clone, Copy)]
pub(crate) enum Follow<'r> {
    Hypernyms,
    Hyponyms,
    /// These relations of synsets and of senses; all of them if empty.
    Relations(&'r [Relation]),
}

impl<'a> Synset<'a> {
    /// What it is a kind or an instance of.
    pub fn hypernyms(&self) -> Result<Vec<Synset<'a>>> {
        self.base.node(self.id)?.parents.iter().map(|&id| self.at(id)).collect()
    }

    /// Its kinds and instances.
    pub fn hyponyms(&self) -> Result<Vec<Synset<'a>>> {
        Ok(self.steps(Follow::Hyponyms, None, 1)?.into_iter().map(|step| step.synset).collect())
    }

    /// All its hypernyms up to the root, the nearest first.
    pub fn ancestors(&self) -> Result<Vec<Synset<'a>>> {
        self.closure(&[Relation::Hypernym, Relation::InstanceHypernym], u32::MAX)
    }

    /// What `relations` lead to within `depth` steps, in depth-first order, each synset once at
    /// its least depth. No relations means all of them; those between senses are included.
    pub fn related(&self, relations: &[Relation], depth: u32) -> Result<Vec<Related<'a>>> {
        self.walk(Follow::Relations(relations), None, depth)
    }

    /// What relations between synsets lead to within `depth` steps, the nearest first and each
    /// once. No relations means all of them.
    pub fn closure(&self, relations: &[Relation], depth: u32) -> Result<Vec<Synset<'a>>> {
        let climbs = !relations.is_empty() && relations.iter().all(|relation| relation.is_hypernym());
        let (mut found, mut seen) =
            (Vec::with_capacity(16), FxHashSet::with_capacity_and_hasher(16, Default::default()));
        let (mut from, mut level, mut level_end) = (self.id, 1, 0);
        seen.insert(from);
        for next in (0..).take_while(|_| depth > 0) {
            let mut reach = |(relation, id): (Relation, SynsetId)| -> Result<()> {
                if (relations.is_empty() || relations.contains(&relation)) && seen.insert(id) {
                    found.push(self.at(id)?);
                }
                Ok(())
            };
            // The taxonomy is the smaller record, and holds all that a climb needs.
            match climbs {
                true => self.base.node(from)?.hypernyms().try_for_each(&mut reach)?,
                false => self.base.relations(from)?.into_iter().try_for_each(&mut reach)?,
            }
            if next == level_end {
                (level, level_end) = (level + 1, found.len());
            }
            match found.get(next) {
                Some(synset) if level <= depth => from = synset.id,
                _ => break,
            }
        }
        Ok(found)
    }

    /// Every way up to a root, each from a direct hypernym on. A path ends where it would loop.
    pub fn hypernym_paths(&self) -> Result<Vec<Vec<Synset<'a>>>> {
        // WordNet's most is 12, but each diamond in a hierarchy can double the number.
        const MOST: usize = 10_000;
        let (mut paths, mut pending) = (Vec::new(), vec![vec![*self]]);
        while let Some(path) = pending.pop() {
            let mut above = path[path.len() - 1].hypernyms()?;
            above.retain(|parent| !path.contains(parent));
            paths.extend((above.is_empty() && path.len() > 1).then(|| path[1..].to_vec()));
            pending.extend(above.into_iter().rev().map(|parent| [&path[..], &[parent]].concat()));
            if paths.len() > MOST {
                let error = crate::Error::statement(format!("{} has more than {MOST} paths to a root", self.key()));
                return Err(error.help("ask for its ancestors instead"));
            }
        }
        Ok(paths)
    }

    /// The least and the greatest number of steps up to a root.
    pub fn depth(&self) -> Result<std::ops::RangeInclusive<u32>> {
        self.base.node(self.id).map(|node| node.min_depth..=node.max_depth)
    }

    /// The deepest synsets that are, or are above, both.
    pub fn lowest_common_hypernyms(&self, other: &Synset<'_>) -> Result<Vec<Synset<'a>>> {
        let (own, others) = (climb(self.base, self.id)?, climb(self.base, other.id)?);
        let deepest = shared(&own, &others).max_set_by_key(|(above, _)| above.max_depth);
        deepest.into_iter().map(|(above, _)| self.at(above.id)).collect()
    }

    /// The shortest way up to a shared hypernym and down to `other`, without this synset itself.
    /// `None` if they share no hypernym.
    pub fn path_to(&self, other: &Synset<'_>) -> Result<Option<Vec<Related<'a>>>> {
        let (own, others) = (climb(self.base, self.id)?, climb(self.base, other.id)?);
        let Some((up, down)) = shared(&own, &others).min_by_key(|(up, down)| up.distance + down.distance) else {
            return Ok(None);
        };
        // Each step of a climb, from the top back to where it began, as (below, relation, above).
        let trail = |climbed: &[Ancestor], top: &Ancestor| {
            let down =
                std::iter::successors(Some(*top), |above| (above.distance > 0).then(|| climbed[above.from as usize]));
            down.tuple_windows()
                .map(|(above, below): (Ancestor, Ancestor)| (below.id, above.relation, above.id))
                .collect_vec()
        };
        let inverse =
            |relation| if relation == Relation::Hypernym { Relation::Hyponym } else { Relation::InstanceHyponym };
        let ups = trail(&own, up).into_iter().rev().map(|(_, relation, above)| (relation, above));
        let downs = trail(&others, down).into_iter().map(|(below, relation, _)| (inverse(relation), below));
        let steps = ups
            .chain(downs)
            .zip(1..)
            .map(|((relation, id), depth)| Ok(Related { synset: self.at(id)?, relation, depth, words: None }));
        steps.collect::<Result<_>>().map(Some)
    }

    /// Searches breadth first, to find least depths, and lists depth first, to read as a tree.
    /// With `word`, the first step leaves out the sense relations of the synset's other words.
    pub(crate) fn walk(&self, follow: Follow<'_>, word: Option<&str>, depth: u32) -> Result<Vec<Related<'a>>> {
        let mut found = if depth > 0 { self.steps(follow, word, 1)? } else { Vec::new() };
        if depth <= 1 {
            return Ok(found);
        }
        let (first_level, mut seen) = (0..found.len(), FxHashSet::from_iter([self.id]));
        let mut is_new = found.iter().map(|step| seen.insert(step.synset.id)).collect_vec();
        let mut children = Vec::new();
        while let Some(&parent) = found.get(children.len()) {
            let first = found.len();
            if is_new[children.len()] && parent.depth < depth {
                found.extend(
                    parent
                        .synset
                        .steps(follow, None, parent.depth + 1)?
                        .into_iter()
                        .filter(|step| seen.insert(step.synset.id)),
                );
                is_new.resize(found.len(), true);
            }
            children.push(first..found.len());
        }
        let (mut listed, mut pending) = (Vec::with_capacity(found.len()), first_level.rev().collect_vec());
        while let Some(next) = pending.pop() {
            listed.push(found[next]);
            pending.extend(children[next].clone().rev());
        }
        Ok(listed)
    }

    fn steps(&self, follow: Follow<'_>, word: Option<&str>, depth: u32) -> Result<Vec<Related<'a>>> {
        let step = |(relation, id)| Ok(Related { synset: self.at(id)?, relation, depth, words: None });
        let relations = match follow {
            Follow::Hypernyms => return self.base.node(self.id)?.hypernyms().map(step).collect(),
            Follow::Hyponyms => &[Relation::Hyponym, Relation::InstanceHyponym],
            Follow::Relations(relations) => relations,
        };
        let is_wanted = |relation: &Relation| relations.is_empty() || relations.contains(relation);
        let mut steps: Vec<_> = self
            .base
            .relations(self.id)?
            .into_iter()
            .filter(|(relation, _)| is_wanted(relation))
            .map(step)
            .try_collect()?;
        if matches!(follow, Follow::Relations(_)) {
            let key = |word| Profile::english().key(word);
            let members = self.lemmas().zip(self.base.members(self.id)?);
            for (lemma, member) in members.filter(|(lemma, _)| word.is_none_or(|word| key(word) == key(lemma))) {
                for (relation, id, target) in member.relations.into_iter().filter(|(relation, ..)| is_wanted(relation))
                {
                    let synset = self.at(id)?;
                    steps.push(Related {
                        synset,
                        relation,
                        depth,
                        words: synset.lemmas().nth(target.into()).map(|target| (lemma, target)),
                    });
                }
            }
        }
        Ok(steps)
    }
}

/// A synset at or above the one that a climb began from.
#[derive(Clone, Copy)]
pub(super) struct Ancestor {
    pub id: SynsetId,
    pub distance: u32,
    pub min_depth: u32,
    pub max_depth: u32,
    pub frequency: u64,
    /// The place in the climb of the synset that it was reached from, and the relation that led here.
    from: u32,
    relation: Relation,
}

pub(super) type Climb = SmallVec<[Ancestor; 24]>;

/// A synset and all above it, by rising distance.
pub(super) fn climb(base: &Base, id: SynsetId) -> Result<Climb> {
    let reached = |id, distance, from, relation| Ancestor {
        id,
        distance,
        min_depth: 0,
        max_depth: 0,
        frequency: 0,
        from,
        relation,
    };
    let (mut climbed, mut next) = (Climb::from_iter([reached(id, 0, 0, Relation::Hypernym)]), 0);
    while let Some(ancestor) = climbed.get_mut(next) {
        let (node, distance) = (base.node(ancestor.id)?, ancestor.distance + 1);
        (ancestor.min_depth, ancestor.max_depth, ancestor.frequency) = (node.min_depth, node.max_depth, node.frequency);
        for (relation, parent) in node.hypernyms() {
            if climbed.iter().all(|known| known.id != parent) {
                climbed.push(reached(parent, distance, next as u32, relation));
            }
        }
        next += 1;
    }
    Ok(climbed)
}

/// The synsets that two climbs share, as each of them reached it.
pub(super) fn shared<'c>(
    own: &'c [Ancestor],
    others: &'c [Ancestor],
) -> impl Iterator<Item = (&'c Ancestor, &'c Ancestor)> + Clone {
    own.iter().filter_map(|above| Some((above, others.iter().find(|other| other.id == above.id)?)))
}
