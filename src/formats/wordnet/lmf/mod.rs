//! WN-LMF 1.0 to 1.4. The versions differ only by additions, so one reader takes them all.

mod element;
mod flaws;

use self::element::Element;
use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::formats::xml::{self, Node};
use crate::model::Lang;
use crate::report::Report;
use crate::wordnet::lexicon::Lexicon;

/// The file's lexicons. `lang` stands in for a language that is missing or is no BCP 47 tag.
pub(super) fn read(file: &InputFile, lang: Option<&Lang>, report: &mut Report) -> Result<Vec<Lexicon>> {
    let (mut open, mut lexicons) = (Vec::<Element>::new(), Vec::new());
    xml::read(file, |line, node| {
        match node {
            Node::Open(tag) if open.is_empty() && tag.name() != "LexicalResource" => {
                return Err(Error::input(format!("this is not WN-LMF: it opens with <{}>", tag.name()))
                    .help("a wordnet opens with <LexicalResource>; a TEI dictionary goes to INGEST DICTIONARY"));
            }
            Node::Open(tag) => {
                let mut flaw = |reason: &str| report.flaw(reason, file.name(), line);
                open.push(Element::open(tag, line as u32, lang, &mut flaw)?);
            }
            Node::Text(text) => match open.last_mut() {
                Some(Element::Phrase(phrase)) => element::set_text(phrase, text),
                _ => report.flaw("text outside any element that holds text, left out", file.name(), line),
            },
            Node::Close(name) => match (open.pop(), open.last_mut()) {
                (Some(Element::Lexicon(lexicon)), Some(Element::Resource)) => lexicons.push(*lexicon),
                (Some(child), Some(parent)) => parent.adopt(child, name)?,
                _ => {}
            },
        }
        Ok(())
    })?;
    for lexicon in &mut lexicons {
        lexicon.header.file = file.name().into();
        lexicon.entries.shrink_to_fit();
        lexicon.synsets.shrink_to_fit();
        super::count_senses(lexicon.senses().filter(|(_, sense)| !sense.external).count(), report);
        flaws::count(lexicon, report)?;
    }
    Ok(lexicons)
}
