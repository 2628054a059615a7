//! What sort of thing each synset is.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features::Feature::{self, *};
use super::features::Values;
use crate::model::{Pos, Relation, SynsetId};
use crate::wordnet::{Contents, Synset};

/// The fields that are told apart within one part of speech.
pub(super) const FIELDS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct SynsetFacts {
    pub hypernym: Option<SynsetId>,
    /// A noun's lexicographer file, or whether a verb takes an object; below [`FIELDS`].
    pub field: u8,
    pub members: f32,
    /// Its tagged uses.
    pub count: f32,
    relations: f32,
    sense_relations: f32,
    examples: f32,
    gloss_length: f32,
    /// The flags that hold of it.
    flags: [Option<Feature>; 5],
}

impl SynsetFacts {
    pub fn of_all(contents: &Contents) -> Vec<Self> {
        let mut files = FxHashMap::default();
        for synset in contents.synsets.iter().filter(|synset| synset.key.pos == Pos::Noun) {
            let next = files.len() % FIELDS;
            files.entry(synset.lexfile.as_str()).or_insert(next as u8);
        }
        let takes_object: Vec<bool> = contents.frames.iter().map(|frame| frame.contains("----s some")).collect();
        let field = |synset: &Synset| {
            let mut frames = synset.members.iter().flat_map(|member| &member.frames);
            let transitive = frames.any(|&frame| takes_object.get(usize::from(frame)) == Some(&true));
            files.get(synset.lexfile.as_str()).copied().unwrap_or(transitive.into())
        };
        contents.synsets.par_iter().map(|synset| Self::of(synset, field(synset))).collect()
    }

    fn of(synset: &Synset, field: u8) -> Self {
        let related = |wanted| synset.relations.iter().find(|&&(relation, _)| relation == wanted).map(|&(_, to)| to);
        let sort = match synset.lexfile.as_str() {
            "noun.person" => Some(Person),
            "noun.animal" | "noun.plant" => Some(Living),
            "noun.artifact" => Some(Artifact),
            "noun.body" | "noun.food" | "noun.substance" | "noun.object" | "noun.location" => Some(Concrete),
            "noun.act" | "noun.event" | "noun.process" => Some(Action),
            "noun.attribute" | "noun.state" | "noun.feeling" | "adj.pert" => Some(Quality),
            _ => None,
        };
        Self {
            hypernym: related(Relation::Hypernym),
            field,
            members: synset.members.len() as f32,
            count: synset.members.iter().map(|member| member.count as f32).sum(),
            relations: synset.relations.len() as f32,
            sense_relations: synset.members.iter().map(|member| member.relations.len() as f32).sum(),
            examples: synset.examples.len() as f32,
            gloss_length: synset.definition.len() as f32,
            flags: [
                sort,
                related(Relation::InstanceHypernym).map(|_| Instance),
                related(Relation::DomainTopic).map(|_| Topical),
                related(Relation::Exemplifies).or(related(Relation::DomainRegion)).map(|_| Marked),
                synset.satellite.then_some(Satellite),
            ],
        }
    }

    pub fn describe(&self, values: &mut Values) {
        values.set(Members, self.members - 1.0);
        values.set(SynsetCount, self.count);
        values.set(Relations, self.relations);
        values.set(SenseRelations, self.sense_relations);
        values.set(Examples, self.examples);
        values.set(GlossLength, self.gloss_length);
        self.flags.into_iter().flatten().for_each(|flag| values.flag(flag, true));
    }
}
