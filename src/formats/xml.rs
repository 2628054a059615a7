//! XML as a stream of nodes. No DTD or external entity is ever read, and no declared entity is expanded.

use std::borrow::Cow;
use std::io::Read;
use std::sync::mpsc::sync_channel;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::input::{InputFile, MAX_LINE_BYTES, undecodable};
use crate::error::{Error, Result};

const MAX_DEPTH: usize = 64;
const BATCH_BYTES: usize = 1 << 17;
const BATCHES_AHEAD: usize = 4;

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
    // Finding the nodes takes about as long as using them, so it has a thread of its own.
    let (sender, batches) = sync_channel(BATCHES_AHEAD);
    std::thread::scope(|scope| {
        let scanning = scope.spawn(move || {
            let mut batch = Batch::default();
            let outcome = scan(file, &mut batch, |full| sender.send(std::mem::take(full)).is_ok());
            // The nodes before an error may hold an earlier one.
            let _ = sender.send(batch);
            outcome
        });
        let mut located = |line, node: Node<'_>| each(line, node).map_err(|error| file.locate(error, line));
        let used = batches.into_iter().try_for_each(|batch| batch.visit(&mut located));
        used.and(scanning.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

#[derive(Clone, Copy)]
enum Kind {
    /// With the length of its name.
    Start(usize),
    Empty(usize),
    Text,
    End,
}

/// Nodes on their way from one thread to another, each with its line and its length in `text`.
#[derive(Default)]
struct Batch {
    nodes: Vec<(Kind, u64, usize)>,
    text: String,
}

impl Batch {
    fn push(&mut self, kind: Kind, line: u64, text: &str) {
        self.nodes.push((kind, line, text.len()));
        self.text.push_str(text);
    }

    fn visit(&self, mut each: impl FnMut(u64, Node<'_>) -> Result<()>) -> Result<()> {
        let mut rest = self.text.as_str();
        for &(kind, line, len) in &self.nodes {
            let text;
            (text, rest) = rest.split_at(len);
            if let Kind::Start(name) | Kind::Empty(name) = kind {
                each(line, Node::Open(Element(&BytesStart::from_content(text, name))))?;
            }
            match kind {
                Kind::Start(_) => {}
                Kind::Empty(name) => each(line, Node::Close(&text[..name]))?,
                Kind::Text => each(line, Node::Text(text))?,
                Kind::End => each(line, Node::Close(text))?,
            }
        }
        Ok(())
    }
}

/// Adds the file's nodes to `batch`, which `hand_over` empties for as long as more are wanted.
fn scan(file: &InputFile, batch: &mut Batch, mut hand_over: impl FnMut(&mut Batch) -> bool) -> Result<()> {
    let mut reader = Reader::from_reader(file.text()?.take(0));
    let (mut buffer, mut text) = (Vec::new(), String::new());
    let (mut line, mut text_line, mut depth) = (1, 1, 0);
    while batch.text.len() + batch.nodes.len() < BATCH_BYTES || hand_over(batch) {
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
                batch.push(Kind::Text, text_line, &text);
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
                batch.push(Kind::Start(tag.name().into_inner().len()), line, tag);
            }
            Event::Empty(tag) => batch.push(Kind::Empty(tag.name().into_inner().len()), line, tag),
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                batch.push(Kind::End, line, tag.name().into_inner());
            }
            Event::Text(piece) if piece.trim_ascii_start().is_empty() && text.is_empty() => text.push_str(piece),
            Event::Text(piece) => text.push_str(&piece.xml10_content()),
            Event::CData(piece) => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(entity) => resolve(entity, &mut text).map_err(here)?,
            Event::Comment(_) | Event::Decl(_) | Event::DocType(_) | Event::PI(_) => {}
            Event::Eof if depth == 0 => break,
            Event::Eof => {
                return Err(here(
                    Error::input("the file ends inside an element").help("it may be cut short: fetch or copy it again"),
                ));
            }
        }
        line += buffer.iter().filter(|&&byte| byte == b'\n').count() as u64;
    }
    Ok(())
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
