//! Where exports go, and the writers of wordnets and graphs.

mod destination;
pub(crate) mod graph;
mod json;
mod lmf;
mod tab;
mod turtle;

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, Result, did_you_mean};
use crate::wordnet::lexicon::{Lexicon, PartOfSpeech};

pub(crate) use destination::Destination;

/// A format that `EXPORT` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// The Open Multilingual Wordnet's tab-separated format.
    Tab,
    /// WN-LMF 1.4.
    Xml,
    /// The Global WordNet Association's JSON-LD.
    Json,
    /// OntoLex in Turtle.
    Turtle,
    Tsv,
    Csv,
    Jsonl,
    /// A slice that is itself a database.
    Database,
    GraphMl,
    Dot,
}

impl Format {
    /// Each format's name, which is also its extension.
    const NAMES: [&str; 10] = ["tab", "xml", "json", "ttl", "tsv", "csv", "jsonl", "vazhe", "graphml", "dot"];

    /// The format that `name` gives, or else the extension of `path` before any `.gz`.
    pub fn of(path: impl AsRef<Path>, name: Option<&str>) -> Result<Self> {
        let path = path.as_ref();
        let plain = if destination::is_gzip(path) { &path.with_extension("") } else { path };
        let extension = plain.extension().unwrap_or_default().to_string_lossy();
        let given = name.unwrap_or(&extension);
        Ok(match given.to_lowercase().as_str() {
            "tab" | "omw" => Self::Tab,
            "xml" | "lmf" => Self::Xml,
            "json" | "jsonld" => Self::Json,
            "ttl" | "turtle" => Self::Turtle,
            "tsv" => Self::Tsv,
            "csv" => Self::Csv,
            "jsonl" | "ndjson" => Self::Jsonl,
            "vazhe" => Self::Database,
            "graphml" => Self::GraphMl,
            "dot" | "gv" => Self::Dot,
            _ => {
                let names = Self::NAMES.join(", ");
                let guess = did_you_mean(given, Self::NAMES);
                return Err(match name {
                    Some(name) => Error::statement(format!("\"{name}\" is not an export format"))
                        .help(format!("{guess}the formats are {names}")),
                    None => Error::statement(format!("the extension of \"{}\" names no format", path.display()))
                        .help(format!("{guess}end the name in one of {names}, or add WITH format = xml")),
                });
            }
        })
    }

    /// Whether it holds a wordnet, rather than rows, a database or a graph.
    pub fn is_wordnet(self) -> bool {
        matches!(self, Self::Tab | Self::Xml | Self::Json | Self::Turtle)
    }
}

/// Writes the lexicons as one document in a format that [holds a wordnet](Format::is_wordnet).
///
/// Returns how many senses were left out: OMW tab can only name the synsets of Princeton 3.0.
pub(crate) fn write_wordnet(format: Format, lexicons: &[Lexicon], out: &mut impl Write) -> io::Result<usize> {
    match format {
        Format::Tab => tab::write(lexicons, out),
        Format::Xml => lmf::write(lexicons, out).map(|()| 0),
        Format::Json => json::write(lexicons, out).map(|()| 0),
        Format::Turtle => turtle::write(lexicons, out).map(|()| 0),
        _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "a whole wordnet needs tab, xml, json or ttl")),
    }
}

/// Renders items on all threads and writes them in order, holding only a few megabytes at a time.
fn write_each<T: Sync>(out: &mut dyn Write, items: &[T], render: impl Fn(&mut String, &T) + Sync) -> io::Result<()> {
    const CHUNK: usize = 512;
    let mut buffers = vec![String::new(); 16];
    for batch in items.chunks(CHUNK * buffers.len()) {
        buffers.iter_mut().for_each(String::clear);
        let work = buffers.par_iter_mut().zip(batch.par_chunks(CHUNK));
        work.for_each(|(buffer, chunk)| chunk.iter().for_each(|item| render(buffer, item)));
        buffers.iter().try_for_each(|buffer| out.write_all(buffer.as_bytes()))?;
    }
    Ok(())
}

/// The name that the JSON and RDF forms give a part of speech.
fn pos_name(pos: PartOfSpeech) -> &'static str {
    match pos.0 {
        'n' => "noun",
        'v' => "verb",
        'a' => "adjective",
        'r' => "adverb",
        's' => "adjective_satellite",
        't' => "phrase",
        'c' => "conjunction",
        'p' => "adposition",
        'x' => "other",
        _ => "unknown",
    }
}
