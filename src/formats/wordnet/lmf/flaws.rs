//! Counts what is wrong with a lexicon that can be loaded all the same. Nothing is changed.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::model::Relation::{self, *};
use crate::report::Report;
use crate::wordnet::lexicon::{Lexicon, Pointer, ili_number};

/// Relations that a wordnet states in both directions.
const INVERSES: [(Relation, Relation); 12] = [
    (Hypernym, Hyponym),
    (InstanceHypernym, InstanceHyponym),
    (HoloMember, MeroMember),
    (HoloPart, MeroPart),
    (HoloSubstance, MeroSubstance),
    (DomainTopic, HasDomainTopic),
    (DomainRegion, HasDomainRegion),
    (Exemplifies, IsExemplifiedBy),
    (Antonym, Antonym),
    (Similar, Similar),
    (Attribute, Attribute),
    (Derivation, Derivation),
];

/// A kind of flaw, and its line.
type Found = Vec<(&'static str, u32)>;

/// A synset or a sense.
struct Node<'a> {
    id: &'a str,
    relations: &'a [Pointer],
    line: u32,
}

/// Fails only where two entries have one id, which leaves an extension no way to name either.
pub(super) fn count(lexicon: &Lexicon, report: &mut Report) -> Result<()> {
    let synsets = lexicon.synsets.iter().map(|s| Node { id: &s.id, relations: &s.relations, line: s.line });
    let senses = lexicon.senses().map(|(_, s)| Node { id: &s.id, relations: &s.relations, line: s.line });
    let nodes: Vec<_> = synsets.chain(senses).collect();
    let ((ids, repeats), in_synsets) = rayon::join(|| numbered(&nodes), || in_synsets(lexicon));
    let (in_entries, in_relations) = rayon::join(|| in_entries(lexicon, &ids), || in_relations(lexicon, &nodes, &ids));
    for (reason, line) in [repeats, in_entries?, in_synsets, in_relations].concat() {
        report.flaw(reason, &lexicon.header.file, line.into());
    }
    Ok(())
}

fn numbered<'a>(nodes: &[Node<'a>]) -> (FxHashMap<&'a str, u32>, Found) {
    let mut ids = FxHashMap::with_capacity_and_hasher(nodes.len(), Default::default());
    let repeats = nodes.iter().zip(0..).filter(|&(node, number)| ids.insert(node.id, number).is_some());
    let repeats = repeats.map(|(node, _)| ("a repeated id", node.line)).collect();
    (ids, repeats)
}

fn in_entries(lexicon: &Lexicon, ids: &FxHashMap<&str, u32>) -> Result<Found> {
    let mut found = Found::new();
    let mut entry_ids = FxHashSet::with_capacity_and_hasher(lexicon.entries.len(), Default::default());
    let mut is_filled = vec![false; lexicon.synsets.len()];
    for entry in &lexicon.entries {
        let line = entry.senses.first().map_or(0, |sense| sense.line);
        if !entry_ids.insert(&entry.id) {
            let error = Error::input(format!("two lexical entries have the id {}", entry.id));
            let error = error.in_file(&lexicon.header.file).help("give each its own id, or merge them");
            return Err(if line > 0 { error.at_line(line.into()) } else { error });
        }
        found.extend(ids.contains_key(entry.id.as_str()).then_some(("a repeated id", line)));
        found.extend((entry.senses.is_empty() && !entry.external).then_some(("an entry without senses", line)));
        for sense in entry.senses.iter().filter(|sense| !sense.external) {
            match ids.get(sense.synset.as_str()).and_then(|&synset| is_filled.get_mut(synset as usize)) {
                Some(is_filled) => *is_filled = true,
                None => found.push(("a sense whose synset is not declared in its lexicon", sense.line)),
            }
        }
    }
    let empty = lexicon.synsets.iter().zip(is_filled).filter(|(synset, is_filled)| !is_filled && !synset.external);
    found.extend(empty.map(|(synset, _)| ("a synset without words", synset.line)));
    Ok(found)
}

fn in_synsets(lexicon: &Lexicon) -> Found {
    let (mut found, mut ilis) = (Found::new(), FxHashSet::default());
    let mut definitions = FxHashSet::with_capacity_and_hasher(lexicon.synsets.len(), Default::default());
    for synset in &lexicon.synsets {
        let mut flaw = |reason| found.push((reason, synset.line));
        match ili_number(&synset.ili) {
            Some(ili) if !ilis.insert(ili) => flaw("a repeated ILI"),
            None if !matches!(synset.ili.as_str(), "" | "in") => flaw("an ILI that is not like i46642"),
            _ => {}
        }
        for definition in &synset.definitions {
            match definition.text.trim() {
                "" => flaw("a blank definition"),
                text if !definitions.insert(text) => flaw("a repeated definition"),
                _ => {}
            }
        }
        synset.examples.iter().filter(|example| example.text.trim().is_empty()).for_each(|_| flaw("a blank example"));
    }
    found
}

fn in_relations(lexicon: &Lexicon, nodes: &[Node], ids: &FxHashMap<&str, u32>) -> Found {
    const MISSING: u32 = u32::MAX;
    let edges = nodes.par_iter().enumerate().flat_map_iter(|(source, node)| {
        let target = |pointer: &Pointer| ids.get(pointer.target.as_str()).copied().unwrap_or(MISSING);
        node.relations.iter().map(move |pointer| (source as u32, target(pointer), pointer.relation))
    });
    let mut edges: Vec<_> = edges.collect();
    edges.par_sort_unstable();
    let is_synset = |node: u32| (node as usize) < lexicon.synsets.len();
    let flaw = |&(source, target, relation): &(u32, u32, Relation)| {
        let inverse = INVERSES.iter().find_map(|&(a, b)| (relation == a).then_some(b).or((relation == b).then_some(a)));
        let reason = match inverse {
            _ if target == MISSING => "a relation whose target is not declared in its lexicon",
            _ if target == source => "a relation to itself",
            // No relation can lead back from a synset to a sense.
            Some(_) if is_synset(source) != is_synset(target) => return None,
            Some(inverse) if edges.binary_search(&(target, source, inverse)).is_err() => "a one-way relation",
            _ => return None,
        };
        Some((reason, nodes[source as usize].line))
    };
    edges.par_iter().filter_map(flaw).collect()
}
