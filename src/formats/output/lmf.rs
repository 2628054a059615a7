//! WN-LMF 1.4.

use std::io::{self, Write};

use compact_str::ToCompactString;

use super::write_each;
use crate::wordnet::lexicon::{
    Attributes, Dependency, Entry, Form, Frame, Header, Lexicon, PartOfSpeech, Phrase, Pointer, Sense, Synset,
};

/// Python's `wn` compares the first two lines byte for byte.
const PROLOGUE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"#;

pub(super) fn write(lexicons: &[Lexicon], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(PROLOGUE.as_bytes())?;
    for Lexicon { header, entries, synsets } in lexicons {
        let name = if header.extends.is_some() { "LexiconExtension" } else { "Lexicon" };
        write_each(out, &[header], |xml, header| open_lexicon(xml, name, header))?;
        write_each(out, entries, entry)?;
        write_each(out, synsets, synset)?;
        write_each(out, &header.frames, |xml, declared| frame(xml, 2, declared))?;
        writeln!(out, "  </{name}>")?;
    }
    out.write_all(b"</LexicalResource>\n")
}

fn open_lexicon(xml: &mut String, name: &'static str, header: &Header) {
    Tag::open(xml, 1, name)
        .with("id", &header.id)
        .with("label", &header.label)
        .with("language", &header.language)
        .with("email", &header.email)
        .with("license", &header.license)
        .with("version", &header.version)
        .attributes(&header.attributes);
    xml.push_str(">\n");
    let extends = header.extends.iter().map(|dependency| ("Extends", dependency));
    for (name, Dependency { id, version, url }) in extends.chain(header.requires.iter().map(|d| ("Requires", d))) {
        Tag::open(xml, 2, name).with("ref", id).with("version", version).maybe("url", url).children(|_| {});
    }
}

fn entry(xml: &mut String, entry: &Entry) {
    let name = if entry.external { "ExternalLexicalEntry" } else { "LexicalEntry" };
    let tag = Tag::open(xml, 2, name).with("id", &entry.id).maybe("index", &entry.index);
    tag.attributes(&entry.attributes).children(|xml| {
        if !entry.external {
            form(xml, "Lemma", &entry.lemma, entry.pos);
        } else if entry.lemma.external {
            form(xml, "ExternalLemma", &entry.lemma, None);
        }
        for other in entry.forms.iter() {
            form(xml, if other.external { "ExternalForm" } else { "Form" }, other, None);
        }
        entry.senses.iter().for_each(|one| sense(xml, one));
        entry.frames.iter().for_each(|declared| frame(xml, 3, declared));
    });
}

fn form(xml: &mut String, name: &'static str, form: &Form, pos: Option<PartOfSpeech>) {
    let tag = Tag::open(xml, 3, name);
    let tag = if form.external { tag } else { tag.with("writtenForm", &form.written) };
    tag.pos(pos).attributes(&form.attributes).children(|xml| {
        phrases(xml, 4, "Pronunciation", &form.pronunciations);
        phrases(xml, 4, "Tag", &form.tags);
    });
}

fn sense(xml: &mut String, sense: &Sense) {
    let mut tag = Tag::open(xml, 3, if sense.external { "ExternalSense" } else { "Sense" }).with("id", &sense.id);
    tag = tag.maybe("synset", &sense.synset);
    if sense.n > 0 {
        tag = tag.with("n", &sense.n.to_compact_string());
    }
    tag.maybe("dc:identifier", &sense.identifier).attributes(&sense.attributes).children(|xml| {
        pointers(xml, 4, "SenseRelation", &sense.relations);
        phrases(xml, 4, "Example", &sense.examples);
        phrases(xml, 4, "Count", &sense.counts);
    });
}

fn synset(xml: &mut String, synset: &Synset) {
    let tag = match synset.external {
        true => Tag::open(xml, 2, "ExternalSynset").with("id", &synset.id),
        false => Tag::open(xml, 2, "Synset").with("id", &synset.id).with("ili", &synset.ili),
    };
    let tag = tag.pos(synset.pos).maybe("members", &synset.members).maybe("lexfile", &synset.lexfile);
    tag.maybe("dc:identifier", &synset.identifier).attributes(&synset.attributes).children(|xml| {
        phrases(xml, 3, "Definition", &synset.definitions);
        phrases(xml, 3, "ILIDefinition", synset.ili_definition.as_deref().map_or(&[], std::slice::from_ref));
        pointers(xml, 3, "SynsetRelation", &synset.relations);
        phrases(xml, 3, "Example", &synset.examples);
    });
}

fn frame(xml: &mut String, depth: usize, frame: &Frame) {
    let tag = Tag::open(xml, depth, "SyntacticBehaviour").maybe("id", &frame.id);
    tag.with("subcategorizationFrame", &frame.text).maybe("senses", &frame.senses).children(|_| {});
}

fn pointers(xml: &mut String, depth: usize, name: &'static str, pointers: &[Pointer]) {
    for pointer in pointers {
        let tag = Tag::open(xml, depth, name).with("target", &pointer.target);
        // A type outside the standard is among the attributes.
        let is_standard = pointer.name() == pointer.relation.as_str();
        let tag = if is_standard { tag.with("relType", pointer.name()) } else { tag };
        tag.attributes(&pointer.attributes).children(|_| {});
    }
}

fn phrases(xml: &mut String, depth: usize, name: &'static str, phrases: &[Phrase]) {
    for phrase in phrases {
        Tag::open(xml, depth, name).attributes(&phrase.attributes);
        xml.push('>');
        escape(xml, &phrase.text, false);
        xml.extend(["</", name, ">\n"]);
    }
}

/// A start tag that is still taking attributes.
struct Tag<'a> {
    xml: &'a mut String,
    depth: usize,
    name: &'static str,
}

impl<'a> Tag<'a> {
    fn open(xml: &'a mut String, depth: usize, name: &'static str) -> Self {
        xml.extend([indent(depth), "<", name]);
        Self { xml, depth, name }
    }

    fn with(self, name: &str, value: &str) -> Self {
        self.xml.extend([" ", name, "=\""]);
        escape(self.xml, value, true);
        self.xml.push('"');
        self
    }

    fn maybe(self, name: &str, value: &str) -> Self {
        if value.is_empty() { self } else { self.with(name, value) }
    }

    fn pos(self, pos: Option<PartOfSpeech>) -> Self {
        pos.into_iter().fold(self, |tag, pos| tag.with("partOfSpeech", pos.0.encode_utf8(&mut [0; 4])))
    }

    fn attributes(self, attributes: &Attributes) -> Self {
        attributes.iter().fold(self, |tag, (attribute, value)| tag.with(attribute.as_str(), value))
    }

    /// Closes the element around whatever `write` adds.
    fn children(self, write: impl FnOnce(&mut String)) {
        let start = self.xml.len();
        self.xml.push_str(">\n");
        write(self.xml);
        if self.xml.len() == start + 2 {
            self.xml.truncate(start);
            self.xml.push_str("/>\n");
        } else {
            self.xml.extend([indent(self.depth), "</", self.name, ">\n"]);
        }
    }
}

fn indent(depth: usize) -> &'static str {
    &"        "[..depth * 2]
}

/// Escapes markup, and the white space that a parser would change. What XML 1.0 cannot hold becomes U+FFFD.
fn escape(xml: &mut String, text: &str, in_attribute: bool) {
    // 0xEF begins U+FFFE and U+FFFF. Folding, where `any` would stop early, lets the loop use vector instructions.
    if !text.bytes().fold(false, |found, b| found | (b < b' ') | matches!(b, b'&' | b'<' | b'>' | b'"' | 0xEF)) {
        return xml.push_str(text);
    }
    for c in text.chars() {
        match c {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '\r' => xml.push_str("&#13;"),
            '"' if in_attribute => xml.push_str("&quot;"),
            '\t' if in_attribute => xml.push_str("&#9;"),
            '\n' if in_attribute => xml.push_str("&#10;"),
            '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'.. => xml.push(c),
            _ => xml.push(char::REPLACEMENT_CHARACTER),
        }
    }
}
