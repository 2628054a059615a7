//! The Open Multilingual Wordnet's tab format: a synset of Princeton 3.0, a kind of row, and its values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::not_a_wordnet;
use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::formats::table::{Row, Table};
use crate::model::{Lang, Pos, SynsetKey, Text};
use crate::report::Report;
use crate::text::tidy;
use crate::wordnet::lexicon::{
    Attribute, Dependency, Entry, Form, Header, Ids, Lexicon, Metadata, Phrase, Sense, Synset, ili_name, ili_number,
    parse_confidence, pwn30,
};

/// Why a row is skipped.
type Reason = &'static str;

/// Adds one lexicon for each language of the file.
pub(super) fn read(file: &InputFile, lang: Option<&Lang>, all: &mut Vec<Lexicon>, report: &mut Report) -> Result<()> {
    let about = About::read(file)?;
    let mut reader = Reader {
        default: about.lang.as_ref().or(lang).cloned(),
        about,
        builders: Vec::new(),
        codes: FxHashMap::default(),
        earlier: all,
    };
    let mut table = Table::without_header(file)?;
    let mut deferred = Vec::new();
    let mut count = |outcome: Result<(), Reason>, line| {
        report.read += 1;
        match outcome {
            Ok(()) => report.used += 1,
            Err(reason) => report.skip(reason, file.name(), line),
        }
    };
    table.rows(|row| {
        if !row.get(0).starts_with('#') {
            match reader.add(row)? {
                Err(NO_LEMMA) => deferred.push(row.clone()),
                outcome => count(outcome, row.line),
            }
        }
        Ok(())
    })?;
    // Sorting a file puts `confidence` rows above the lemmas they are about.
    for row in deferred {
        count(reader.add(&row)?, row.line);
    }
    let lexicons: Vec<_> = reader.builders.into_iter().filter_map(|builder| builder.finish(file)).collect();
    if lexicons.is_empty() {
        return Err(not_a_wordnet().in_file(file.name()));
    }
    all.extend(lexicons);
    Ok(())
}

/// The comment at the top: `# name⇥language⇥address⇥licence`.
#[derive(Clone, Default)]
struct About {
    label: Text,
    lang: Option<Lang>,
    url: Text,
    license: Text,
}

impl About {
    fn read(file: &InputFile) -> Result<Self> {
        let about = |line: &String| {
            let line = line.trim_start_matches([' ', '"']).strip_prefix('#')?;
            let separator = ['\t', ';', ','].into_iter().find(|&separator| line.contains(separator))?;
            let mut cells = line.split(separator).map(|cell| cell.trim_matches([' ', '"']));
            let mut next = || Text::from(cells.next().unwrap_or_default());
            Some(Self { label: next(), lang: Some(next().parse().ok()?), url: next(), license: next() })
        };
        Ok(file.head(10)?.iter().find_map(about).unwrap_or_default())
    }
}

const NO_LEMMA: Reason = "about a lemma that the synset does not have";

struct Reader<'a> {
    about: About,
    /// The language of rows that name none.
    default: Option<Lang>,
    builders: Vec<Builder>,
    /// The builder for each way in which rows have named a language, and for its canonical tag.
    codes: FxHashMap<Text, usize>,
    /// The lexicons of other files, whose ids are taken.
    earlier: &'a [Lexicon],
}

impl Reader<'_> {
    fn add(&mut self, row: &Row) -> Result<Result<(), Reason>> {
        let synset = row.get(0);
        let Some(key) = SynsetKey::parse(synset).or_else(|| pwn30::key_of(ili_number(synset)?)) else {
            return Ok(Err("the first cell is not a synset such as 02129165-n"));
        };
        let label = Text::from(row.get(1)).to_lowercase();
        let (code, kind) = label.split_once(':').filter(|(code, _)| *code != "lemma").unwrap_or(("", &label));
        let add = match kind {
            "lemma" => Builder::lemma,
            "def" | "exe" => Builder::phrase,
            "confidence" | "count" => Builder::number,
            _ if kind.starts_with("lemma:") => Builder::form,
            _ => return Ok(Err("the second cell is not lemma, def, exe, count or confidence")),
        };
        Ok(match self.builder(code)? {
            Some(builder) => add(builder, key, kind, row),
            None => Err("the language is not a code such as fas"),
        })
    }

    fn builder(&mut self, code: &str) -> Result<Option<&mut Builder>> {
        if let Some(&at) = self.codes.get(code) {
            return Ok(Some(&mut self.builders[at]));
        }
        let lang = match (code, &self.default, self.builders.as_slice()) {
            ("", Some(lang), _) => lang.clone(),
            ("", None, [only]) => only.lexicon.header.lang.clone(),
            ("", ..) => return Err(Error::input("the file does not name its language").help("add LANG, as in LANG fa")),
            _ => match code.parse::<Lang>() {
                Ok(lang) => self.default.clone().filter(|default| default.primary() == lang.as_str()).unwrap_or(lang),
                Err(_) => return Ok(None),
            },
        };
        let at = self.codes.get(lang.as_str()).copied().unwrap_or_else(|| {
            self.codes.insert(lang.as_str().into(), self.builders.len());
            self.builders.push(Builder::new(self.header(lang)));
            self.builders.len() - 1
        });
        self.codes.insert(code.into(), at);
        Ok(Some(&mut self.builders[at]))
    }

    fn header(&self, lang: Lang) -> Header {
        let id = match self.earlier.iter().filter(|lexicon| lexicon.header.lang == lang).count() {
            0 => format!("wordnet-{lang}"),
            earlier => format!("wordnet{}-{lang}", earlier + 1),
        };
        let About { label, url, license, .. } = self.about.clone();
        let mut header = Metadata { id: id.into(), label, url, license, ..Metadata::default() }.header(&lang);
        header.requires.push(Dependency::new(pwn30::ID, pwn30::VERSION));
        header
    }
}

/// A spreadsheet may have saved a number with a decimal comma.
fn decimal(cell: &str) -> String {
    cell.replace(',', ".")
}

/// The lexicon of one language.
struct Builder {
    lexicon: Lexicon,
    entries: FxHashMap<(Text, Pos), usize>,
    synsets: FxHashMap<SynsetKey, usize>,
    /// The place of each sense in its entry.
    senses: FxHashMap<(usize, SynsetKey), usize>,
    forms: FxHashSet<(usize, Text)>,
    /// The entry of each synset's latest lemma, which a row without a lemma of its own is about.
    latest: FxHashMap<SynsetKey, usize>,
}

impl Builder {
    fn new(header: Header) -> Self {
        let (entries, synsets, senses, forms, latest) = Default::default();
        Self { lexicon: Lexicon::new(header), entries, synsets, senses, forms, latest }
    }

    fn synset(&mut self, key: SynsetKey, row: &Row) -> &mut Synset {
        let Lexicon { header, synsets, .. } = &mut self.lexicon;
        let at = *self.synsets.entry(key).or_insert_with(|| {
            let id = Ids(&header.id).synset(key.offset, key.pos.into());
            synsets.push(Synset { id, pos: Some(key.pos.into()), line: row.line as u32, ..Synset::default() });
            synsets.len() - 1
        });
        &mut synsets[at]
    }

    /// `lemma⇥word`, and in some files a score or a remark after it.
    fn lemma(&mut self, key: SynsetKey, _: &str, row: &Row) -> Result<(), Reason> {
        let (word, pos) = (tidy(row.get(2)), key.pos.into());
        let score = Some(decimal(row.get(3))).filter(|cell| cell.parse::<f32>().is_ok()).unwrap_or_default();
        match word.as_str() {
            "" => return Err("no lemma"),
            "GAP!" | "PSEUDOGAP!" => return Err("marked as a lexical gap"),
            _ if !score.is_empty() && parse_confidence(&score).is_none() => {
                return Err("the number after the lemma is not a confidence from 0 to 1");
            }
            _ => {}
        }
        let Lexicon { header, entries, .. } = &mut self.lexicon;
        let ids = Ids(&header.id);
        let entry = *self.entries.entry((word.clone(), key.pos)).or_insert_with(|| {
            let (id, lemma) = (ids.entry(&word, pos), Form::new(word.clone()));
            entries.push(Entry { id, lemma, pos: Some(pos), senses: Vec::with_capacity(1), ..Entry::default() });
            entries.len() - 1
        });
        self.latest.insert(key, entry);
        let senses = &mut entries[entry].senses;
        if *self.senses.entry((entry, key)).or_insert(senses.len()) < senses.len() {
            return Err("repeats an earlier row");
        }
        let (id, synset) = (ids.sense(&word, key.offset, pos), ids.synset(key.offset, pos));
        let mut sense = Sense { id: id.clone(), synset, line: row.line as u32, ..Sense::default() };
        sense.attributes.add(Attribute::Confidence, score);
        senses.push(sense);
        let members = &mut self.synset(key, row).members;
        members.extend([if members.is_empty() { "" } else { " " }, &id]);
        Ok(())
    }

    /// `lemma:root⇥form` and the like: another form of the lemma above.
    fn form(&mut self, key: SynsetKey, kind: &str, row: &Row) -> Result<(), Reason> {
        let at = *self.latest.get(&key).ok_or(NO_LEMMA)?;
        let entry = &mut self.lexicon.entries[at];
        let mut form = Form::new(tidy(row.get(2)));
        if form.written.is_empty() {
            return Err("no lemma");
        }
        if form.written != entry.lemma.written && self.forms.insert((at, form.written.clone())) {
            let mut tag = Phrase::new(kind.trim_start_matches("lemma:"));
            tag.attributes.add(Attribute::Category, "form");
            form.tags.push(tag);
            entry.forms.push(form);
        }
        Ok(())
    }

    /// `def⇥0⇥text` or `exe⇥0⇥text`, with or without the number.
    fn phrase(&mut self, key: SynsetKey, kind: &str, row: &Row) -> Result<(), Reason> {
        let is_numbered = row.get(2).bytes().all(|b| b.is_ascii_digit());
        let text = Some(row.get(2 + usize::from(is_numbered))).filter(|text| !text.is_empty()).ok_or("no text")?;
        let synset = self.synset(key, row);
        if kind == "def" { &mut synset.definitions } else { &mut synset.examples }.push(Phrase::new(text));
        Ok(())
    }

    /// `confidence⇥word⇥0.8` or `count⇥word⇥3`; without the word, it is about the lemma above.
    fn number(&mut self, key: SynsetKey, kind: &str, row: &Row) -> Result<(), Reason> {
        let (entry, value) = match row.get(3) {
            "" => (self.latest.get(&key), row.get(2)),
            value => (self.entries.get(&(tidy(row.get(2)), key.pos)), value),
        };
        let entry = *entry.ok_or(NO_LEMMA)?;
        let sense = &mut self.lexicon.entries[entry].senses[*self.senses.get(&(entry, key)).ok_or(NO_LEMMA)?];
        let value = decimal(value);
        match kind {
            "count" if value.parse::<u32>().is_ok() => sense.counts.push(Phrase::new(value)),
            "count" => return Err("the count is not a whole number"),
            _ if sense.attributes.get(Attribute::Confidence).is_some() => return Err("repeats an earlier row"),
            _ if parse_confidence(&value).is_some() => sense.attributes.add(Attribute::Confidence, value),
            _ => return Err("the confidence is not a number from 0 to 1"),
        }
        Ok(())
    }

    /// Gives the synsets their ILIs, unless most keys are not 3.0's and so belong to another version.
    fn finish(mut self, file: &InputFile) -> Option<Lexicon> {
        let known: Vec<_> = self.synsets.iter().filter_map(|(&key, &at)| Some((at, pwn30::ili_of(key)?))).collect();
        if known.len() * 2 >= self.synsets.len() {
            known.into_iter().for_each(|(at, ili)| self.lexicon.synsets[at].ili = ili_name(Some(ili)));
        }
        self.lexicon.header.file = file.name().into();
        Some(self.lexicon).filter(|lexicon| !lexicon.synsets.is_empty())
    }
}
