//! XML as a stream of nodes. No DTD or external entity is ever read, and no declared entity is expanded.

use std::borrow::Cow;
use std::io::Read;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::input::{InputFile, MAX_LINE_BYTES, undecodable};
use crate::error::{Error, Result};

const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node<'a> {
    /// A start tag. An empty element is an `Open` and then a `Close`.
    Open(Element<'a>),
    /// All the text between two tags, with its entities resolved. Mere white space is left out.
    Text(&'a str),
    /// An end tag's name.
    Close(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Element<'a>(&'a BytesStart<'a>);

impl<'a> Element<'a> {
    /// The name as written, with any prefix.
    pub fn name(self) -> &'a str {
        self.0.name().into_inner()
    }

    /// Each attribute's name, with any prefix, and its value. One pass is quicker than several look-ups.
    pub fn attributes(self) -> impl Iterator<Item = Result<(&'a str, Cow<'a, str>)>> {
        let mut attributes = self.0.attributes();
        // Looking for repeated names would allocate for every element.
        attributes.with_checks(false);
        attributes.map(|attribute| {
            let attribute = attribute.map_err(malformed)?;
            let name = attribute.key.into_inner();
            if !attribute.value.bytes().any(|byte| byte == b'&' || byte < b' ') {
                return Ok((name, attribute.value));
            }
            Ok((name, attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?))
        })
    }

    pub fn attribute(self, name: &str) -> Result<Option<Cow<'a, str>>> {
        for attribute in self.attributes() {
            let (key, value) = attribute?;
            if key == name {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

/// Calls `each` with every node and the line it starts on. Its errors are given this file and that line.
pub(crate) fn read(file: &InputFile, mut each: impl FnMut(u64, Node<'_>) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_reader(file.text()?.take(0));
    let (mut buffer, mut text) = (Vec::new(), String::new());
    let (mut line, mut text_line, mut depth) = (1, 1, 0);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_LINE_BYTES.saturating_sub(text.len()) as u64);
        let event = reader.read_event_into(&mut buffer);
        let here = |error| file.locate(error, line);
        if reader.get_ref().limit() == 0 {
            let error = Error::input(format!("a tag or a text is longer than {} MiB", MAX_LINE_BYTES >> 20));
            return Err(here(error.help("look for a missing > or quote")));
        }
        let event = event.map_err(|cause| match cause {
            quick_xml::Error::Io(cause) => file.error(&cause),
            quick_xml::Error::Encoding(_) => here(undecodable()),
            _ => here(malformed(cause)),
        })?;
        if matches!(event, Event::Start(_) | Event::Empty(_) | Event::End(_)) {
            if !text.trim_ascii_start().is_empty() {
                each(text_line, Node::Text(&text)).map_err(|error| file.locate(error, text_line))?;
            }
            text.clear();
            text_line = line;
        }
        match &event {
            Event::Start(_) | Event::Empty(_) if depth == MAX_DEPTH => {
                let error = Error::input(format!("elements are nested more than {MAX_DEPTH} deep"));
                return Err(here(error.help("look for a missing end tag")));
            }
            Event::Start(tag) => {
                depth += 1;
                each(line, Node::Open(Element(tag))).map_err(here)?;
            }
            Event::Empty(tag) => {
                each(line, Node::Open(Element(tag))).map_err(here)?;
                each(line, Node::Close(tag.name().into_inner())).map_err(here)?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                each(line, Node::Close(tag.name().into_inner())).map_err(here)?;
            }
            Event::Text(piece) if piece.trim_ascii_start().is_empty() && text.is_empty() => text.push_str(piece),
            Event::Text(piece) => text.push_str(&piece.xml10_content()),
            Event::CData(piece) => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(entity) => resolve(entity, &mut text).map_err(here)?,
            Event::Comment(_) | Event::Decl(_) | Event::DocType(_) | Event::PI(_) => {}
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => {
                return Err(here(
                    Error::input("the file ends inside an element").help("it may be cut short: fetch or copy it again"),
                ));
            }
        }
        line += buffer.iter().filter(|&&byte| byte == b'\n').count() as u64;
    }
}

fn resolve(entity: &BytesRef<'_>, text: &mut String) -> Result<()> {
    match (entity.resolve_char_ref().map_err(malformed)?, resolve_xml_entity(entity)) {
        (Some(character), _) => text.push(character),
        (None, Some(predefined)) => text.push_str(predefined),
        (None, None) => {
            return Err(Error::input(format!(
                "the entity &{}; is not one of XML's own, and others are never expanded",
                &**entity
            ))
            .help("write its text in its place"));
        }
    }
    Ok(())
}

/// Names the innermost cause too, since the outer ones say little.
fn malformed(cause: impl std::error::Error) -> Error {
    let causes = std::iter::successors(Some(&cause as &dyn std::error::Error), |cause| cause.source());
    let mut causes: Vec<_> = causes.map(ToString::to_string).collect();
    causes.dedup_by(|inner, outer| outer.contains(inner.as_str()));
    Error::input(format!("malformed XML: {}", causes.join(": "))).help("mend the file; xmllint shows every such fault")
}
