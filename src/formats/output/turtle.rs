//! OntoLex-Lemon in Turtle, with the Global WordNet Association's vocabulary.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use itertools::Itertools;

use super::{pos_name, write_each};
use crate::wordnet::lexicon::{
    Attribute, Attributes, Entry, Form, Frame, Header, Lexicon, Phrase, Pointer, Sense, Synset, ili_number,
    parse_confidence,
};

const PREFIXES: &str = "\
@prefix cc: <http://creativecommons.org/ns#> .
@prefix dc: <http://purl.org/dc/elements/1.1/> .
@prefix ili: <http://ili.globalwordnet.org/ili/> .
@prefix lime: <http://www.w3.org/ns/lemon/lime#> .
@prefix ontolex: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <http://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix synsem: <http://www.w3.org/ns/lemon/synsem#> .
@prefix vartrans: <http://www.w3.org/ns/lemon/vartrans#> .
@prefix wn: <http://globalwordnet.github.io/schemas/wn#> .
";

pub(super) fn write(lexicons: &[Lexicon], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(PREFIXES.as_bytes())?;
    for Lexicon { header, entries, synsets } in lexicons {
        write_each(out, &[()], |text, ()| Turtle::new(text, header).header())?;
        write_each(out, entries, |text, entry| Turtle::new(text, header).entry(entry))?;
        write_each(out, synsets, |text, synset| Turtle::new(text, header).synset(synset))?;
        write_each(out, &header.frames, |text, frame| Turtle::new(text, header).frame(frame))?;
    }
    Ok(())
}

/// Writes the statements of one lexicon.
struct Turtle<'a> {
    text: &'a mut String,
    header: &'a Header,
    /// What goes before the next predicate.
    separator: &'static str,
}

impl<'a> Turtle<'a> {
    fn new(text: &'a mut String, header: &'a Header) -> Self {
        Self { text, header, separator: "" }
    }

    fn header(&mut self) {
        let header = self.header;
        self.subject(Local(&header.id), "lime:Lexicon", |t| {
            t.literal("rdfs:label", &header.label);
            t.literal("dc:language", &header.language);
            t.literal("schema:email", &header.email);
            t.address("cc:license", &header.license);
            t.literal("owl:versionInfo", &header.version);
            t.attributes(&header.attributes);
        });
    }

    fn entry(&mut self, entry: &Entry) {
        self.subject(Local(&entry.id), "ontolex:LexicalEntry", |t| {
            if !entry.external {
                t.form("ontolex:canonicalForm", &entry.lemma);
            }
            entry.forms.iter().filter(|form| !form.external).for_each(|form| t.form("ontolex:otherForm", form));
            entry.pos.into_iter().for_each(|pos| t.say("wn:partOfSpeech", format_args!("wn:{}", pos_name(pos))));
            t.literal("wn:index", &entry.index);
            entry.senses.iter().for_each(|sense| t.say("ontolex:sense", Local(&sense.id)));
            for frame in entry.frames.iter().filter(|frame| frame.id.is_empty()) {
                t.blank("synsem:synBehavior", |t| t.text("rdfs:label", &frame.text, None));
            }
            let own = entry.frames.iter().map(|frame| frame.id.as_str()).filter(|id| !id.is_empty());
            for id in own.chain(entry.senses.iter().flat_map(Sense::frame_ids)).unique() {
                t.say("synsem:synBehavior", Local(id));
            }
            t.attributes(&entry.attributes);
        });
        if !entry.external {
            self.push(format_args!("{} lime:entry {} .\n", Local(&self.header.id), Local(&entry.id)));
        }
        entry.senses.iter().for_each(|sense| self.sense(sense));
        entry.frames.iter().for_each(|frame| self.frame(frame));
    }

    fn form(&mut self, predicate: &str, form: &Form) {
        self.blank(predicate, |t| {
            t.text("ontolex:writtenRep", &form.written, None);
            t.phrases("wn:pronunciation", &form.pronunciations, false);
            t.phrases("wn:tag", &form.tags, false);
            t.attributes(&form.attributes);
        });
    }

    fn sense(&mut self, sense: &Sense) {
        self.subject(Local(&sense.id), "ontolex:LexicalSense", |t| {
            if !sense.external {
                // The Association's example uses the first of these, and OntoLex the second.
                t.say("ontolex:reference", Local(&sense.synset));
                t.say("ontolex:isLexicalizedSenseOf", Local(&sense.synset));
            }
            if sense.n > 0 {
                t.say("wn:n", sense.n);
            }
            t.literal("dc:identifier", &sense.identifier);
            t.phrases("wn:example", &sense.examples, true);
            t.phrases("wn:count", &sense.counts, false);
            t.attributes(&sense.attributes);
        });
        self.pointers(&sense.id, "vartrans:SenseRelation", &sense.relations);
    }

    fn synset(&mut self, synset: &Synset) {
        self.subject(Local(&synset.id), "ontolex:LexicalConcept", |t| {
            if !synset.external {
                t.say("skos:inScheme", Local(&t.header.id));
            }
            synset.pos.into_iter().for_each(|pos| t.say("wn:partOfSpeech", format_args!("wn:{}", pos_name(pos))));
            ili_number(&synset.ili).into_iter().for_each(|ili| t.say("wn:ili", format_args!("ili:i{ili}")));
            t.literal("wn:lexfile", &synset.lexfile);
            t.literal("dc:identifier", &synset.identifier);
            if !synset.members.is_empty() {
                let members = synset.members.split_ascii_whitespace().map(Local).format(" ");
                t.say("wn:memberList", format_args!("({members})"));
            }
            t.phrases("wn:definition", &synset.definitions, true);
            t.phrases("wn:iliDefinition", synset.ili_definition.as_deref().map_or(&[], std::slice::from_ref), false);
            t.phrases("wn:example", &synset.examples, true);
            t.attributes(&synset.attributes);
        });
        self.pointers(&synset.id, "vartrans:ConceptualRelation", &synset.relations);
    }

    fn frame(&mut self, frame: &Frame) {
        if !frame.id.is_empty() {
            self.subject(Local(&frame.id), "synsem:SyntacticFrame", |t| t.text("rdfs:label", &frame.text, None));
        }
    }

    fn pointers(&mut self, source: &str, class: &str, pointers: &[Pointer]) {
        for pointer in pointers {
            self.subject("[]", class, |t| {
                t.say("vartrans:source", Local(source));
                t.say("vartrans:category", format_args!("wn:{}", pointer.relation));
                t.say("vartrans:target", Local(&pointer.target));
                t.attributes(&pointer.attributes);
            });
        }
    }

    fn phrases(&mut self, predicate: &str, phrases: &[Phrase], in_language: bool) {
        for Phrase { text, attributes } in phrases {
            self.blank(predicate, |t| {
                match in_language {
                    true => t.text("rdf:value", text, attributes.get(Attribute::Language)),
                    false => t.say("rdf:value", Quoted(text)),
                }
                t.attributes(attributes);
            });
        }
    }

    fn attributes(&mut self, attributes: &Attributes) {
        for (attribute, value) in attributes.iter() {
            let name = attribute.as_str();
            match attribute {
                Attribute::Id | Attribute::Language | Attribute::Space => {}
                Attribute::RelType => self.literal("rdfs:label", value),
                Attribute::Url | Attribute::Citation | Attribute::Logo => {
                    self.literal(&format!("schema:{name}"), value)
                }
                Attribute::Confidence => {
                    // Without a decimal point, Turtle would read 1 as an integer.
                    let score = parse_confidence(value).unwrap_or(1.0).abs();
                    self.say(
                        "wn:confidenceScore",
                        format_args!("{score}{}", if score.fract() == 0.0 { ".0" } else { "" }),
                    );
                }
                Attribute::Lexicalized | Attribute::Phonemic => self.say(&format!("wn:{name}"), value != "false"),
                Attribute::SourceSense => self.say("wn:sourceSense", Local(value)),
                Attribute::Frames => {
                    value.split_ascii_whitespace().for_each(|id| self.say("wn:senseSubcat", Local(id)))
                }
                _ if name.starts_with("dc:") => self.literal(name, value),
                _ => self.literal(&format!("wn:{name}"), value),
            }
        }
    }

    fn subject(&mut self, subject: impl Display, class: &str, describe: impl FnOnce(&mut Self)) {
        self.push(format_args!("\n{subject} a {class}"));
        self.separator = " ;\n  ";
        describe(self);
        self.text.push_str(" .\n");
    }

    fn blank(&mut self, predicate: &str, describe: impl FnOnce(&mut Self)) {
        self.say(predicate, "[");
        let outer = std::mem::replace(&mut self.separator, " ");
        describe(self);
        self.text.push_str(" ]");
        self.separator = outer;
    }

    fn say(&mut self, predicate: &str, object: impl Display) {
        let separator = self.separator;
        self.push(format_args!("{separator}{predicate} {object}"));
        if separator == " " {
            self.separator = " ; ";
        }
    }

    fn literal(&mut self, predicate: &str, value: &str) {
        if !value.is_empty() {
            self.say(predicate, Quoted(value));
        }
    }

    /// Text in the language given, or else in the lexicon's.
    fn text(&mut self, predicate: &str, value: &str, language: Option<&str>) {
        let own = language.and_then(|language| language.parse().ok());
        self.say(predicate, format_args!("{}@{}", Quoted(value), own.as_ref().unwrap_or(&self.header.lang)));
    }

    /// A resource where the value is a web address, and otherwise text.
    fn address(&mut self, predicate: &str, value: &str) {
        let is_web = value.starts_with("http://") || value.starts_with("https://");
        match is_web && value.chars().all(|c| c.is_ascii_graphic() && !"<>\"{}|^`\\".contains(c)) {
            true => self.say(predicate, format_args!("<{value}>")),
            false => self.literal(predicate, value),
        }
    }

    fn push(&mut self, text: fmt::Arguments) {
        self.text.write_fmt(text).expect("a string takes any text");
    }
}

/// An id as an IRI relative to the document.
struct Local<'a>(&'a str);

impl Display for Local<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<#")?;
        for c in self.0.chars() {
            if c.is_alphanumeric() || matches!(c, '-' | '_' | '.') {
                f.write_char(c)?;
            } else {
                c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(f, "%{byte:02X}"))?;
            }
        }
        f.write_str(">")
    }
}

/// A string literal. JSON's escapes are all Turtle's too.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self.0).map_err(|_| fmt::Error)?)
    }
}
