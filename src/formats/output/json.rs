//! The Global WordNet Association's JSON-LD. Its schema forbids unknown keys, so what it has no key for is left out.

use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use super::pos_name;
use crate::wordnet::lexicon::{
    Attribute, Attributes, Entry, Form, Frame, Lexicon, Phrase, Pointer, Sense, Synset, ili_number,
};

/// The only context that the schema of version 1.4 admits.
const CONTEXT: &str = "http://globalwordnet.github.io/schemas/wn-json-context-1.0.json";

pub(super) fn write(lexicons: &[Lexicon], out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"@context\":\"{CONTEXT}\",\"@graph\":")?;
    serde_json::to_writer(&mut *out, &lexicons.iter().map(Graph).collect::<Vec<_>>())?;
    out.write_all(b"}\n")
}

/// A lexicon, whose entries and synsets become JSON one at a time.
struct Graph<'a>(&'a Lexicon);

impl Serialize for Graph<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Lexicon { header, entries, synsets } = self.0;
        let about = Object::default()
            .with("@context", json!({ "@language": header.language }))
            .with("@id", header.id.as_str())
            .with("@type", "lime:Lexicon")
            .with("label", header.label.as_str())
            .with("language", header.language.as_str())
            .with("email", header.email.as_str())
            .with("license", header.license.as_str())
            .with("version", header.version.as_str())
            .attributes(&header.attributes, &[Attribute::Url, Attribute::Citation, Attribute::Logo, Attribute::Rights])
            .metadata(&header.attributes);
        let mut map = serializer.serialize_map(None)?;
        about.0.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        // The schema has no external entries: each needs a lemma.
        let entries = entries.iter().filter(|entry| !entry.external);
        if entries.clone().next().is_some() {
            let frames =
                header.frames.iter().filter(|frame| !frame.id.is_empty()).map(|f| (f.id.as_str(), f)).collect();
            map.serialize_entry("entry", &Lazy(entries.map(|one| entry(one, &frames).0)))?;
        }
        if !synsets.is_empty() {
            map.serialize_entry("synset", &Lazy(synsets.iter().map(|one| synset(one).0)))?;
        }
        map.end()
    }
}

struct Lazy<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Lazy<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn entry(entry: &Entry, frames: &FxHashMap<&str, &Frame>) -> Object {
    let named = entry.senses.iter().flat_map(Sense::frame_ids).filter_map(|id| frames.get(id).copied());
    let used = entry.frames.iter().chain(named).unique_by(|frame| &frame.text);
    Object::default()
        .with("@id", entry.id.as_str())
        .with("lemma", form(&entry.lemma))
        .with("partOfSpeech", entry.pos.map_or("unknown", pos_name))
        .maybe("index", &entry.index)
        .list("form", entry.forms.iter().map(form))
        .list("sense", entry.senses.iter().map(sense))
        .list("synBehavior", used.map(|frame| Object::default().maybe("@id", &frame.id).with("label", &*frame.text)))
        .metadata(&entry.attributes)
}

fn form(form: &Form) -> Object {
    use Attribute::{Audio, Category, Notation, Phonemic, Variety};
    let valued = |phrase: &Phrase, allowed| {
        Object::default().with("value", &*phrase.text).attributes(&phrase.attributes, allowed)
    };
    Object::default()
        .with("writtenForm", form.written.as_str())
        .list("tag", form.tags.iter().map(|tag| valued(tag, &[Category])))
        .list("pronunciation", form.pronunciations.iter().map(|p| valued(p, &[Variety, Notation, Phonemic, Audio])))
}

fn sense(sense: &Sense) -> Object {
    let mut object = Object::default().with("@id", sense.id.as_str()).with("synsetRef", sense.synset.as_str());
    if sense.n > 0 {
        object = object.with("n", sense.n);
    }
    if let Some(count) = sense.counts.first() {
        object = object.with("count", phrase("value", count));
    }
    object
        .maybe("identifier", &sense.identifier)
        .list("subcat", sense.frame_ids())
        .list("relations", sense.relations.iter().map(pointer))
        .list("example", sense.examples.iter().map(|example| phrase("value", example)))
        .metadata(&sense.attributes)
}

fn synset(synset: &Synset) -> Object {
    let mut object = Object::default()
        .with("@id", synset.id.as_str())
        .maybe("ili", &ili_number(&synset.ili).map(|ili| format!("ili:i{ili}")).unwrap_or_default())
        .maybe("partOfSpeech", synset.pos.map_or("", pos_name));
    if let Some(definition) = &synset.ili_definition {
        object = object.with("iliDefinition", phrase("gloss", definition));
    }
    let definition = |one: &Phrase| phrase("gloss", one).attributes(&one.attributes, &[Attribute::Language]);
    object
        .maybe("lexfile", &synset.lexfile)
        .maybe("identifier", &synset.identifier)
        .list("members", synset.members.split_ascii_whitespace())
        .list("definition", synset.definitions.iter().map(definition))
        .list("relations", synset.relations.iter().map(pointer))
        .list("example", synset.examples.iter().map(|example| phrase("value", example)))
        .metadata(&synset.attributes)
}

fn pointer(pointer: &Pointer) -> Object {
    let object = Object::default().with("relType", pointer.relation.as_str()).with("target", pointer.target.as_str());
    object.metadata(&pointer.attributes)
}

fn phrase(key: &str, phrase: &Phrase) -> Object {
    Object::default().with(key, phrase.text.as_str()).metadata(&phrase.attributes)
}

#[derive(Default)]
struct Object(Map<String, Value>);

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Value::Object(object.0)
    }
}

impl Object {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    fn maybe(self, key: &str, value: &str) -> Self {
        if value.is_empty() { self } else { self.with(key, value) }
    }

    /// The schema takes no empty lists.
    fn list(self, key: &str, items: impl Iterator<Item: Into<Value>>) -> Self {
        let items: Vec<Value> = items.map(Into::into).collect();
        if items.is_empty() { self } else { self.with(key, items) }
    }

    fn attributes(self, attributes: &Attributes, allowed: &[Attribute]) -> Self {
        self.attributes_where(attributes, |attribute| allowed.contains(&attribute))
    }

    /// The attributes that nearly every object may have.
    fn metadata(self, attributes: &Attributes) -> Self {
        self.attributes_where(attributes, |attribute| match attribute {
            Attribute::Status | Attribute::Confidence => true,
            _ => attribute != Attribute::Rights && attribute.as_str().starts_with("dc:"),
        })
    }

    fn attributes_where(self, attributes: &Attributes, allowed: impl Fn(Attribute) -> bool) -> Self {
        attributes.iter().filter(|pair| allowed(pair.0)).fold(self, |object, (attribute, text)| {
            let value = match attribute {
                Attribute::Confidence => text.trim().parse::<f64>().ok().into(),
                Attribute::Phonemic => Value::Bool(text != "false"),
                _ => text.as_str().into(),
            };
            object.with(attribute.as_str().trim_start_matches("dc:"), value)
        })
    }
}
