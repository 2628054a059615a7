//! Princeton's database files: `data.noun`, `index.noun`, `noun.exc` and their like.

mod convert;
mod gloss;
mod records;
mod tables;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::records::{Index, Record};
use self::tables::PARTS;
use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::model::{Lang, Pos, SynsetKey, Text};
use crate::report::Report;
use crate::wordnet::Exception;
use crate::wordnet::lexicon::{Attribute, Frame, Header, Lexicon, pwn30};

/// A data file this long whose offsets are true byte positions was built by Princeton's tools, and so was whole.
const BUILT_SYNSETS: usize = 1000;
/// How far a patched build of 3.0 may have moved a synset. Debian's moves them by at most 18 bytes.
const PATCH_REACH: u32 = 64;

/// Whether the file is one of those that make up a Princeton database.
pub(super) fn is_part(file: &InputFile) -> bool {
    let name = file.file_name().to_lowercase();
    let part = name.strip_prefix("data.").or(name.strip_prefix("index.")).or(name.strip_suffix(".exc"));
    part.is_some_and(|part| PARTS.contains(&part))
}

/// The parsed files.
struct Database<'a> {
    /// Sorted by key.
    records: Vec<Record<'a>>,
    by_key: FxHashMap<SynsetKey, u32>,
    /// The offset under which each record is stored, which for Debian's build is not the one in the file.
    offsets: Vec<u32>,
    /// One for each part of speech.
    indexes: Vec<Index<'a>>,
    counts: FxHashMap<&'a str, u32>,
    exceptions: Vec<Exception>,
}

/// A file's name and text, both empty if there is no such file.
#[derive(Default)]
struct Loaded<'a> {
    name: &'a str,
    text: String,
}

impl Loaded<'_> {
    fn parse<'s, T>(&'s self, parser: impl FnOnce(&'s str) -> Result<T>) -> Result<T> {
        parser(&self.text).map_err(|error| error.in_file(self.name))
    }
}

pub(super) fn read(files: &[InputFile], report: &mut Report) -> Result<Lexicon> {
    let load = |name: String| -> Result<Loaded> {
        let mut named = files.iter().filter(|file| file.file_name().eq_ignore_ascii_case(&name));
        match (named.next(), named.next()) {
            (None, _) => Ok(Loaded::default()),
            (Some(file), None) => Ok(Loaded { name: file.name(), text: whole_text(file)? }),
            (Some(one), Some(other)) => Err(Error::input(format!("{} belongs to a second wordnet", other.name()))
                .in_file(one.name())
                .help("name the folder of just one")),
        }
    };
    let load_parts = |name: fn(&str) -> String| in_order(PARTS.par_iter().map(|part| load(name(part))));
    let (data, index) = rayon::join(|| load_parts(|p| format!("data.{p}")), || load_parts(|p| format!("index.{p}")));
    let (data, index, exceptions) = (data?, index?, load_parts(|part| format!("{part}.exc"))?);
    let counts = load("cntlist.rev".into())?;
    let counts = if counts.name.is_empty() { load("index.sense".into())? } else { counts };

    let (records, indexes) = rayon::join(
        || in_order(data.par_iter().zip(Pos::ALL).map(|(file, pos)| file.parse(|text| synsets(text, pos)))),
        || in_order(index.par_iter().map(|file| file.parse(records::index))),
    );
    let records = records?;
    let is_built = data.iter().zip(&records).any(|(file, records)| is_built(&file.text, records));
    let records: Vec<_> = records.into_iter().flatten().collect();
    let version = data.iter().find_map(|file| records::version(&file.text));
    let offsets = version.filter(|&version| version == "3.0").and_then(|_| unpatched_offsets(&records));
    let database = Database {
        by_key: records.iter().map(|record| record.key).zip(0..).collect(),
        offsets: offsets.unwrap_or_else(|| records.iter().map(|record| record.key.offset).collect()),
        records,
        indexes: indexes?,
        counts: counts.parse(records::counts)?,
        exceptions: exceptions.iter().zip(Pos::ALL).flat_map(|(file, pos)| inflections(&file.text, pos)).collect(),
    };
    check_whole(&database, &data, &index, is_built, report)?;
    super::count_senses(database.records.iter().map(|record| record.words.len()).sum(), report);
    let mut header = header(&database, version);
    header.file = data.iter().map(|file| file.name).find(|name| !name.is_empty()).unwrap_or_default().into();
    Ok(convert::lexicon(&database, header))
}

fn whole_text(file: &InputFile) -> Result<String> {
    let mut text = String::with_capacity(file.size() as usize);
    file.lines(|_, line| {
        text.extend([line, "\n"]);
        Ok(())
    })?;
    Ok(text)
}

/// Collects results, failing with the first error in order rather than in time.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

fn synsets(text: &str, pos: Pos) -> Result<Vec<Record<'_>>> {
    let lines: Vec<_> = records::content(text).collect();
    let mut synsets = in_order(lines.par_iter().map(|&(line, text)| records::record(line, text, pos)))?;
    synsets.sort_by_key(|record| record.key);
    match synsets.windows(2).find(|pair| pair[0].key == pair[1].key) {
        Some(pair) => Err(Error::input(format!("the synset {} is also on line {}", pair[0].key, pair[0].line))
            .at_line(pair[1].line.into())
            .help("remove one of the two")),
        None => Ok(synsets),
    }
}

fn inflections(text: &str, pos: Pos) -> impl Iterator<Item = Exception> {
    let spaced = |word: &str| Text::from(word.replace('_', " "));
    text.lines().flat_map(move |line| {
        let mut words = line.split_ascii_whitespace();
        let form = spaced(words.next().unwrap_or_default());
        words.map(move |lemma| Exception { form: form.clone(), pos, lemma: spaced(lemma) })
    })
}

fn is_built(text: &str, records: &[Record]) -> bool {
    let is_addressed =
        |offset: u32| text.get(offset as usize..).is_some_and(|at| at.starts_with(&format!("{offset:08}")));
    records.get(BUILT_SYNSETS).is_some_and(|record| is_addressed(record.key.offset))
}

/// Princeton's own offsets, if these are 3.0's synsets: as many, and each at or near its place. Fixing a typo in a
/// data file moves every later synset, as it did in Debian's build, but changes no synset's rank.
fn unpatched_offsets(records: &[Record]) -> Option<Vec<u32>> {
    let original = Pos::ALL.into_iter().flat_map(|pos| pwn30::offsets(pos).iter().map(move |&offset| (pos, offset)));
    let is_near = |(record, (pos, offset)): (&Record, (Pos, u32))| {
        record.key.pos == pos && record.key.offset.abs_diff(offset) <= PATCH_REACH
    };
    let same = original.clone().count() == records.len() && records.iter().zip(original.clone()).all(is_near);
    same.then(|| original.map(|(_, offset)| offset).collect())
}

/// Fails if a release has lost files or lines. An excerpt may lack anything, and what it lacks is counted.
fn check_whole(database: &Database, data: &[Loaded], index: &[Loaded], built: bool, report: &mut Report) -> Result<()> {
    let remedy = "name the folder that holds all of WordNet's database files, or get them again";
    for (part, (data, index)) in PARTS.iter().zip(data.iter().zip(index)) {
        let (missing, present) = match (data.name, index.name) {
            ("", "") if !built => continue,
            ("", present) => ("data", present),
            (present, "") if built => ("index", present),
            (_, "") => {
                report.flaw("no index file, so senses are numbered in file order", data.name, 0);
                continue;
            }
            _ => continue,
        };
        let error = Error::input(format!("{missing}.{part} is missing")).help(remedy);
        return Err(if present.is_empty() { error } else { error.in_file(present) });
    }
    for record in &database.records {
        for pointer in record.pointers.iter().filter(|pointer| database.target(record, pointer).is_none()) {
            if built {
                let (target, file) = (pointer.target, PARTS[pointer.target.pos as usize]);
                return Err(Error::input(format!("this line points to {target}, which data.{file} lacks"))
                    .in_file(data[record.key.pos as usize].name)
                    .at_line(record.line.into())
                    .help(remedy));
            }
            report.flaw("a pointer to nothing, left out", data[record.key.pos as usize].name, record.line.into());
        }
    }
    Ok(())
}

/// Names the lexicon as the Open Multilingual Wordnet names Princeton's versions, so that exports can depend on it.
fn header(database: &Database, version: Option<&str>) -> Header {
    let mut keys = database.records.iter().zip(&database.offsets).map(|(r, &offset)| SynsetKey { offset, ..r.key });
    let (id, label) = match version {
        Some("3.0") | None if keys.all(|key| pwn30::ili_of(key).is_some()) => (pwn30::ID.into(), "WordNet 3.0".into()),
        Some(version @ ("1.5" | "1.6" | "1.7" | "1.7.1" | "2.0" | "2.1" | "3.1")) => {
            (format!("{}{}", pwn30::ID, version.replace('.', "")), format!("WordNet {version}"))
        }
        _ => ("wndb".to_string(), "A wordnet in Princeton's format".to_string()),
    };
    let is_princeton = id.starts_with(pwn30::ID);
    let mut header = Header::new(&id, if is_princeton { pwn30::VERSION } else { "1.0" }, Lang::ENGLISH);
    header.label = label.into();
    if is_princeton {
        header.license = "https://wordnet.princeton.edu/license-and-commercial-use".into();
        header.attributes.add(Attribute::Url, "https://wordnet.princeton.edu/");
    }
    let frame =
        |(text, number): (&str, u8)| Frame { id: convert::frame_id(number), text: text.into(), ..Frame::default() };
    header.frames = tables::FRAMES.into_iter().zip(1..).map(frame).collect();
    header
}
