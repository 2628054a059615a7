//! Builds the model from WN-LMF's elements: each from its start tag, and into its parent at its end.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::formats::xml;
use crate::model::{Lang, Relation, Text};
use crate::wordnet::lexicon::{
    Attribute, Attributes, Dependency, Entry, Form, Frame, Header, Lexicon, PartOfSpeech, Phrase, Pointer, Sense,
    Synset, parse_confidence,
};

/// An element whose end tag is still to come.
pub(super) enum Element {
    Resource,
    Lexicon(Box<Lexicon>),
    Dependency(Dependency),
    Entry(Entry),
    Form(Form, Option<PartOfSpeech>),
    Sense(Sense),
    Synset(Synset),
    Pointer(Pointer),
    Frame(Frame),
    Phrase(Phrase),
}

type Flaw<'a> = &'a mut dyn FnMut(&str);

/// Reads a start tag's attributes.
struct Tag<'a, 'f> {
    tag: xml::Element<'a>,
    flaw: Flaw<'f>,
}

impl Tag<'_, '_> {
    /// The values of `names`, of which the first `required` must be there, and the other attributes.
    fn split<const N: usize>(&mut self, names: [&str; N], required: usize) -> Result<([Text; N], Attributes)> {
        let (mut values, mut others) = ([const { Text::const_new("") }; N], Attributes::default());
        for attribute in self.tag.attributes() {
            let (name, value) = attribute?;
            if let Some(at) = names.iter().position(|&known| known == name) {
                values[at] = Text::new(value);
            } else if let Some(known) = Attribute::from_name(name).filter(|&known| others.get(known).is_none()) {
                if known == Attribute::Confidence && parse_confidence(&value).is_none() {
                    return Err(Error::input(format!(
                        "the confidenceScore \"{value:.40}\" is not a number from 0 to 1"
                    ))
                    .help("correct it or remove it"));
                }
                others.push((known, Text::new(value)));
            } else if !name.starts_with("xmlns") {
                (self.flaw)("an attribute that WN-LMF does not have, left out");
            }
        }
        match values[..required].iter().position(Text::is_empty) {
            Some(at) => Err(self.lacks(names[at])),
            None => Ok((values, others)),
        }
    }

    fn lacks(&self, attribute: &str) -> Error {
        Error::input(format!("<{}> has no {attribute}", self.tag.name()))
            .help("add the attribute, which WN-LMF requires")
    }

    fn pos(&mut self, letter: &str) -> Option<PartOfSpeech> {
        let pos = letter.parse().ok().filter(char::is_ascii_alphabetic).map(PartOfSpeech);
        if pos.is_none() && !letter.is_empty() {
            (self.flaw)("a partOfSpeech that is not one letter, read as unknown");
            return Some(PartOfSpeech('u'));
        }
        pos
    }

    fn header(&mut self, fallback: Option<&Lang>) -> Result<Header> {
        let names = ["id", "version", "language", "label", "email", "license"];
        let ([id, version, language, label, email, license], attributes) = self.split(names, 2)?;
        let own = language.parse::<Lang>().ok();
        let lang = own.as_ref().or(fallback).cloned().ok_or_else(|| {
            Error::input(format!("the language of the lexicon {id}, \"{language}\", is not a language tag"))
                .help("add LANG, as in LANG fa")
        })?;
        for name in &names[3..] {
            if self.tag.attribute(name)?.is_none() {
                (self.flaw)(&format!("a lexicon without its {name}"));
            }
        }
        let mut header = Header { label, email, license, attributes, ..Header::new(&id, &version, lang) };
        if own.is_some() {
            header.language = language;
        }
        Ok(header)
    }
}

impl Element {
    pub fn open(tag: xml::Element, line: u32, lang: Option<&Lang>, flaw: Flaw) -> Result<Self> {
        let name = tag.name();
        let external = name.starts_with("External");
        let mut tag = Tag { tag, flaw };
        Ok(match name {
            "SynsetRelation" | "SenseRelation" => {
                let ([target, kind], mut attributes) = tag.split(["target", "relType"], 2)?;
                let relation = Relation::from_name(&kind).unwrap_or_else(|| {
                    (tag.flaw)("a relType that WN-LMF does not have, queried as `other`");
                    attributes.add(Attribute::RelType, kind.clone());
                    Relation::Other
                });
                Self::Pointer(Pointer { relation, target, attributes })
            }
            "Sense" | "ExternalSense" => {
                let names = ["id", "synset", "n", "dc:identifier"];
                let ([id, synset, n, identifier], attributes) = tag.split(names, 2 - usize::from(external))?;
                let n = if n.is_empty() { Ok(0) } else { n.trim().parse() }.map_err(|_| {
                    Error::input(format!("the sense number \"{n:.40}\" is not a whole number up to {}", u16::MAX))
                        .help("correct n or remove it")
                })?;
                Self::Sense(Sense { id, external, synset, n, identifier, attributes, line, ..Sense::default() })
            }
            "LexicalEntry" | "ExternalLexicalEntry" => {
                let ([id, index], attributes) = tag.split(["id", "index"], 1)?;
                Self::Entry(Entry { id, external, index, attributes, ..Entry::default() })
            }
            "Lemma" | "ExternalLemma" | "Form" | "ExternalForm" => {
                let ([pos, written], attributes) =
                    tag.split(["partOfSpeech", "writtenForm"], usize::from(name == "Lemma"))?;
                if written.is_empty() && !external {
                    tag.tag.attribute("writtenForm")?.ok_or_else(|| tag.lacks("writtenForm"))?;
                    (tag.flaw)("an empty written form");
                }
                Self::Form(Form { written, external, attributes, ..Form::default() }, tag.pos(&pos))
            }
            "Synset" | "ExternalSynset" => {
                let names = ["id", "ili", "partOfSpeech", "members", "lexfile", "dc:identifier"];
                let ([id, ili, pos, members, lexfile, identifier], attributes) = tag.split(names, 1)?;
                let (pos, members) = (tag.pos(&pos), members.into_string());
                let synset = Synset { id, external, ili, pos, members, lexfile, identifier, ..Synset::default() };
                Self::Synset(Synset { attributes, line, ..synset })
            }
            "Definition" | "ILIDefinition" | "Example" | "Count" | "Tag" | "Pronunciation" => {
                Self::Phrase(Phrase { text: Text::default(), attributes: tag.split([], 0)?.1 })
            }
            "SyntacticBehaviour" => {
                let ([text, id, senses], _) = tag.split(["subcategorizationFrame", "id", "senses"], 1)?;
                Self::Frame(Frame { id, text, senses: senses.into_string() })
            }
            "Requires" | "Extends" => {
                // `ref` was `id` before version 1.4.
                let ([version, reference, id, url], _) = tag.split(["version", "ref", "id", "url"], 1)?;
                let id = [reference, id].into_iter().find(|id| !id.is_empty()).ok_or_else(|| tag.lacks("ref"))?;
                Self::Dependency(Dependency { id, version, url })
            }
            "Lexicon" | "LexiconExtension" => Self::Lexicon(Box::new(Lexicon::new(tag.header(lang)?))),
            "LexicalResource" => Self::Resource,
            _ => {
                return Err(Error::input(format!("WN-LMF has no <{name}> element"))
                    .help("versions 1.0 to 1.4 are read; check the file against its DTD with xmllint"));
            }
        })
    }

    /// Takes in a finished child, whose tag was `name`.
    pub fn adopt(&mut self, child: Self, name: &str) -> Result<()> {
        match (self, child, name) {
            (Self::Synset(synset), Self::Pointer(pointer), "SynsetRelation") => push(&mut synset.relations, pointer),
            (Self::Synset(synset), Self::Phrase(phrase), "Definition") => push(&mut synset.definitions, phrase),
            (Self::Synset(synset), Self::Phrase(phrase), "Example") => push(&mut synset.examples, phrase),
            (Self::Synset(synset), Self::Phrase(phrase), "ILIDefinition") if synset.ili_definition.is_none() => {
                synset.ili_definition = Some(Box::new(phrase));
            }
            (Self::Sense(sense), Self::Pointer(pointer), "SenseRelation") => push(&mut sense.relations, pointer),
            (Self::Sense(sense), Self::Phrase(phrase), "Example") => sense.examples.push(phrase),
            (Self::Sense(sense), Self::Phrase(count), "Count") => {
                if count.text.parse::<i64>().is_err() {
                    return Err(Error::input(format!("the count \"{:.40}\" is not a whole number", count.text))
                        .help("correct it or remove it"));
                }
                sense.counts.push(count);
            }
            (Self::Form(form, _), Self::Phrase(phrase), "Pronunciation") => form.pronunciations.push(phrase),
            (Self::Form(form, _), Self::Phrase(phrase), "Tag") => form.tags.push(phrase),
            (Self::Entry(entry), Self::Form(form, _), "Form" | "ExternalForm") => entry.forms.push(form),
            (Self::Entry(entry), Self::Form(lemma, pos), _)
                if entry.pos.is_none() && entry.external == lemma.external =>
            {
                (entry.lemma, entry.pos) = (lemma, pos);
            }
            (Self::Entry(entry), Self::Sense(sense), _) => push(&mut entry.senses, sense),
            (Self::Entry(entry), Self::Frame(frame), _) => entry.frames.push(frame),
            (Self::Lexicon(lexicon), Self::Entry(mut entry), _) => {
                if entry.pos.is_none() && !entry.external {
                    return Err(Error::input(format!("the entry {} has no <Lemma>", entry.id)).help("add one"));
                }
                entry.senses.shrink_to_fit();
                lexicon.entries.push(entry);
            }
            (Self::Lexicon(lexicon), Self::Synset(mut synset), _) => {
                synset.relations.shrink_to_fit();
                lexicon.synsets.push(synset);
            }
            (Self::Lexicon(lexicon), Self::Frame(frame), _) => lexicon.header.frames.push(frame),
            (Self::Lexicon(lexicon), Self::Dependency(other), "Requires") => lexicon.header.requires.push(other),
            (Self::Lexicon(lexicon), Self::Dependency(other), _) if lexicon.header.extends.is_none() => {
                lexicon.header.extends = Some(other);
            }
            _ => {
                return Err(Error::input(format!("<{name}> is in the wrong place, or is repeated"))
                    .help("check the file against its DTD with xmllint"));
            }
        }
        Ok(())
    }
}

/// Most of these lists hold one item, and a `Vec` would start with room for four.
fn push<T>(list: &mut Vec<T>, item: T) {
    if list.is_empty() {
        list.reserve_exact(1);
    }
    list.push(item);
}

/// White space counts as one space, unless the element asks to keep it.
pub(super) fn set_text(phrase: &mut Phrase, text: &str) {
    let is_plain = !text.bytes().fold(false, |found, b| found | !(b' '..=b'~').contains(&b)) && !text.contains("  ");
    phrase.text = match phrase.attributes.get(Attribute::Space) {
        Some("preserve") => text.into(),
        _ if is_plain => text.trim().into(),
        _ => text.split_whitespace().join(" ").into(),
    };
}
