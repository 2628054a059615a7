//! FreeDict's TEI sources.

use super::article::{Article, Volume};
use super::direction::Declared;
use super::part_of_speech;
use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::formats::xml::{self, Element, Node};

/// What an element means where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Outside,
    Title,
    Entry,
    /// One part of speech of an entry that has several.
    Homograph,
    Sense,
    /// A part of an entry that only holds others.
    Group,
    InflectedForm,
    Citation,
    Headword,
    Form,
    PartOfSpeech,
    Translation,
    Label,
    Ignored,
}

impl Role {
    fn of(element: Element<'_>, parent: Role) -> Result<Role> {
        use Role::*;
        let kind = element.attribute("type")?.unwrap_or_default();
        let name = element.name().rsplit(':').next().unwrap_or_default();
        Ok(match (parent, name, &*kind) {
            (Outside, "entry", _) => Entry,
            (Outside, "title", _) => Title,
            (Outside, ..) => Outside,
            (Entry | Homograph | Sense | Group, ..) => match (name, &*kind) {
                ("hom", _) => Homograph,
                ("sense", _) => Sense,
                ("form", "infl" | "inflected" | "variant") => InflectedForm,
                ("form" | "gramGrp", _) => Group,
                ("orth", _) => Headword,
                ("pos", _) | ("gram", "pos") => PartOfSpeech,
                ("cit", "trans" | "translation" | "translationEquivalent") | ("trans", _) => Citation,
                ("usg", _) => Label,
                _ => Ignored,
            },
            (InflectedForm, "form", _) | (Citation, "form", _) => parent,
            (InflectedForm, "orth", _) => Form,
            (Citation, "quote" | "tr" | "orth", _) => Translation,
            (Citation, "usg", _) => Label,
            _ => Ignored,
        })
    }

    fn holds_text(self) -> bool {
        matches!(self, Role::Title | Role::Headword | Role::Form | Role::PartOfSpeech | Role::Translation | Role::Label)
    }
}

#[derive(Default)]
struct Reader {
    volume: Volume,
    article: Article,
    /// The sense so far, written as a dictionary in plain text would have it.
    sense: String,
    has_translation: bool,
    /// How many articles there were when the entry began.
    before_entry: usize,
}

impl Reader {
    fn close(&mut self, role: Role, text: &str) {
        match role {
            Role::Title => self.volume.declared = self.volume.declared.or(Declared::by_title(text)),
            Role::Headword if self.article.head.is_empty() => self.article.head = text.into(),
            Role::Headword | Role::Form => self.article.forms.push(text.into()),
            Role::PartOfSpeech => {
                let tag = part_of_speech::sole(text);
                if tag != self.article.tag {
                    self.end_article();
                }
                self.article.tag = tag;
            }
            Role::Translation => {
                self.sense.extend([text, ", "]);
                self.has_translation = true;
            }
            Role::Label => self.sense.extend(["(", text, ") "]),
            Role::Sense => self.end_sense(),
            Role::Homograph => {
                self.end_sense();
                self.end_article();
            }
            Role::Entry => {
                self.end_sense();
                self.end_article();
                let article = std::mem::take(&mut self.article);
                // An entry without translations is kept to be counted.
                self.volume.articles.extend((self.volume.articles.len() == self.before_entry).then_some(article));
                self.before_entry = self.volume.articles.len();
            }
            _ => {}
        }
    }

    fn end_sense(&mut self) {
        if std::mem::take(&mut self.has_translation) {
            self.article.senses.push(self.sense.as_str().into());
        }
        self.sense.clear();
    }

    fn end_article(&mut self) {
        if !self.article.senses.is_empty() {
            let (senses, forms) = (std::mem::take(&mut self.article.senses), std::mem::take(&mut self.article.forms));
            self.volume.articles.push(Article { senses, forms, ..self.article.clone() });
        }
    }
}

pub(super) fn read(file: &InputFile) -> Result<Volume> {
    let (mut reader, mut roles, mut text) = (Reader::default(), Vec::<Role>::new(), String::new());
    xml::read(file, |line, node| {
        match node {
            Node::Open(root) if roles.is_empty() && !root.name().to_lowercase().contains("tei") => {
                return Err(Error::input(format!("this is <{}>, not a TEI dictionary", root.name()))
                    .help("a WN-LMF file is read by INGEST WORDNET"));
            }
            Node::Open(element) => {
                let role = Role::of(element, roles.last().copied().unwrap_or(Role::Outside))?;
                if role == Role::Entry {
                    reader.article.line = line;
                }
                roles.push(role);
            }
            Node::Text(piece) if roles.iter().any(|role| role.holds_text()) => text.push_str(piece),
            Node::Close(_) => match roles.pop() {
                Some(role) if role.holds_text() => {
                    let words: Vec<&str> = text.split_whitespace().collect();
                    reader.close(role, &words.join(" "));
                    text.clear();
                }
                Some(role) => reader.close(role, ""),
                None => {}
            },
            Node::Text(_) => {}
        }
        Ok(())
    })?;
    Ok(reader.volume)
}
