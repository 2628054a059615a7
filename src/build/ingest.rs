//! Taking sources in.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::revision::Content;
use super::{Stale, Transaction};
use crate::error::{Error, Result, counted};
use crate::formats::input::Input;
use crate::formats::{corpus, dictionary, wordnet};
use crate::model::{Entry, Lang};
use crate::report::Report;
use crate::store::Part;
use crate::tables::catalog::{Source, SourceId, SourceKind};
use crate::tables::segment::{self, CorpusFile, Segment};
use crate::tables::sources::{self, PackedSource};
use crate::tables::{base, glosses};
use crate::text::Profile;
use crate::wordnet::Wordnet;
use crate::wordnet::lexicon::{self, Header, Lexicon};

#[derive(Default)]
pub(crate) struct WordnetOptions {
    /// For a file that does not name its language.
    pub lang: Option<Lang>,
    pub ili_map: Option<Input>,
    /// Set for a wordnet that was built automatically.
    pub confidence: Option<f32>,
}

/// Every variety of English shares the base wordnet.
pub(super) fn language_of(tag: &Lang) -> Lang {
    if tag.primary() == "en" { Lang::ENGLISH } else { tag.clone() }
}

impl Transaction {
    pub fn ingest_wordnet(&mut self, input: &Input, options: &WordnetOptions) -> Result<()> {
        let mut report = Report::default();
        let lexicons = wordnet::read(input, options.lang.as_ref(), options.ili_map.as_ref(), &mut report)?;
        let packed = PackedSource::wordnet(&lexicons)?;
        let bases = lexicons.iter().filter(|lexicon| lexicon.header.is_base());
        let mut source = Source {
            langs: lexicons.iter().map(|lexicon| language_of(&lexicon.header.lang)).sorted().dedup().collect(),
            rows: lexicons.iter().map(|lexicon| lexicon.senses().count() as u64).sum(),
            english_synsets: bases.map(|lexicon| lexicon.synsets.len() as u64).max().unwrap_or(0),
            ..self.new_source(input, SourceKind::Wordnet, &Lang::ENGLISH, packed.digest()?)
        };
        let stored = |part: &Part| Ok(senses(&sources::lexicons(part, |_| true)?));
        let replaced = self.remove_revised(&mut source, input, || senses(&lexicons), stored, &mut report)?;
        source.confidence = options.confidence.or(replaced.as_ref().map(|old| old.source.confidence)).unwrap_or(1.0);
        let (id, is_new) = (source.id, self.admit(&source, report));
        if is_new {
            replaced.iter().for_each(|old| self.succeed(old));
            self.write_in_background(move |writer| packed.write(writer, id));
        }
        match replaced.is_some_and(|old| old.source.is_english_wordnet()) {
            true => self.choose_base(None),
            false if is_new && source.is_english_wordnet() => self.choose_base(Some((id, lexicons))),
            false => Ok(()),
        }
    }

    pub fn ingest_dictionary(&mut self, input: &Input, lang: &Lang) -> Result<()> {
        if language_of(lang) == Lang::ENGLISH {
            return Err(Error::statement("a dictionary translates between English and another language")
                .help("name that other language after LANG, whichever way round the file is"));
        }
        let wordnet = self.wordnet()?;
        let is_english =
            |word: &str| wordnet.as_ref().is_some_and(|wordnet| wordnet.lemma(&Profile::english().key(word)).is_some());
        let mut report = Report::default();
        let entries = dictionary::read(input, lang, &is_english, &mut report)?;
        let packed = PackedSource::dictionary(&entries)?;
        let mut source = Source {
            rows: entries.len() as u64,
            ..self.new_source(input, SourceKind::Dictionary, lang, packed.digest()?)
        };
        let (id, stored) = (source.id, |part: &Part| Ok(rows(&sources::dictionary(part)?)));
        self.remove_revised(&mut source, input, || rows(&entries), stored, &mut report)?;
        if self.admit(&source, report) {
            self.write_in_background(move |writer| {
                drop(entries);
                packed.write(writer, id)
            });
        }
        Ok(())
    }

    /// Files whose sentences the language already has are left out, so a folder can grow.
    pub fn ingest_corpus(&mut self, input: &Input, lang: &Lang) -> Result<()> {
        let (lang, id) = (language_of(lang), self.catalog.next_source);
        let mut report = Report::default();
        let read = |add: &mut segment::Add<'_>| {
            corpus::read(input, &lang, &mut report, &mut |file, sentence| add(file.name(), sentence))
        };
        let places: FxHashMap<&str, _> = input.files().iter().map(|file| (file.name(), input.place_of(file))).collect();
        let segment = segment::write(&self.writer, id, &|name| *places.get(name)?, read)?;
        self.remove_revised_files(&segment, &lang, &mut report)?;

        let mut known = FxHashSet::default();
        for source in self.catalog.sources_of(SourceKind::Corpus, &lang) {
            known.extend(self.segment(source)?.files()?.into_iter().map(|file| file.digest));
        }
        let (new, repeated): (Vec<_>, Vec<_>) =
            segment.files()?.into_iter().partition(|file| known.insert(file.digest));
        let source = self.new_source(input, SourceKind::Corpus, &lang, 0);
        if new.is_empty() {
            self.writer.remove(|part| part == source.part());
            self.notes.push(format!("corpus \"{}\": already in the database; nothing changed", input.name()));
            return Ok(());
        }
        if !repeated.is_empty() {
            segment.retain(&self.writer, id, &new)?;
            report.note(format!(
                "left out {} that the database already has, such as {}",
                counted(repeated.len(), "file"),
                repeated[0].name
            ));
        }
        self.admit(&with_files(source, &new), report);
        Ok(())
    }

    pub(super) fn new_source(&self, input: &Input, kind: SourceKind, lang: &Lang, digest: u128) -> Source {
        let location = input.name();
        let last =
            location.rsplit(['/', '\\']).find(|step| !step.is_empty() && !step.contains('*')).unwrap_or(location);
        let mut names = std::iter::once(last.to_owned()).chain((2..).map(|n| format!("{last} ({n})")));
        Source {
            id: self.catalog.next_source,
            name: names.find(|name| self.catalog.sources.iter().all(|other| other.name != *name)).unwrap_or_default(),
            location: location.into(),
            places: Vec::new(),
            kind,
            langs: vec![lang.clone()],
            digest,
            rows: 0,
            english_synsets: 0,
            confidence: 1.0,
        }
    }

    /// Lists a source in the catalog, unless its content is there already. Says whether it did.
    pub(super) fn admit(&mut self, source: &Source, report: Report) -> bool {
        let is_same = |other: &&mut Source| {
            (other.kind, &other.langs, other.digest) == (source.kind, &source.langs, source.digest)
        };
        if let Some(same) = self.catalog.sources.iter_mut().find(is_same) {
            let trusted_otherwise = std::mem::replace(&mut same.confidence, source.confidence) != source.confidence;
            let effect = if trusted_otherwise { "only its confidence changed" } else { "nothing changed" };
            self.notes.push(format!(
                "{} \"{}\": already in the database as \"{}\"; {effect}",
                source.kind.as_str(),
                source.location,
                same.name
            ));
            if trusted_otherwise {
                self.changed(source);
            }
            return false;
        }
        self.reports.insert(source.id, report);
        self.catalog.next_source += 1;
        self.catalog.sources.push(source.clone());
        self.changed(source);
        true
    }

    /// Marks the languages of a source that came or went, and forgets those left without any.
    pub(super) fn changed(&mut self, source: &Source) {
        let builds = |source: &Source, lang: &Lang| {
            source.langs.contains(lang) && (*lang != Lang::ENGLISH || source.kind == SourceKind::Corpus)
        };
        for lang in source.langs.iter().filter(|lang| builds(source, lang)) {
            self.mark(lang, Stale::Vocabulary);
            if self.catalog.sources.iter().any(|other| builds(other, lang)) {
                self.settings(lang);
            } else {
                self.catalog.languages.remove(lang);
            }
        }
    }

    /// Builds the base from the largest English lexicon, so that the order of ingests does not
    /// matter, with the extensions of it. `fresh` is a source that is still in memory.
    pub(super) fn choose_base(&mut self, fresh: Option<(SourceId, Vec<Lexicon>)>) -> Result<()> {
        let candidates = self.catalog.sources.iter().filter(|source| source.english_synsets > 0);
        let chosen = candidates.min_by_key(|source| Reverse(source.english_synsets)).cloned();
        let fresh_id = fresh.as_ref().map(|&(id, _)| id);
        let is_english = |header: &Header| language_of(&header.lang) == Lang::ENGLISH;
        let extends = |lexicon: &Lexicon| is_english(&lexicon.header) && lexicon.header.extends.is_some();
        if let Some((id, lexicons)) = &fresh
            && chosen.as_ref().is_none_or(|chosen| chosen.id != *id)
            && !lexicons.iter().any(extends)
        {
            let reason = chosen.map_or("it has no synsets of its own".into(), |base| {
                format!("\"{}\" is the base, as the largest or the first", base.name)
            });
            self.reports
                .entry(*id)
                .or_default()
                .note(format!("its English is kept for EXPORT SOURCE but not queried: {reason}"));
            return Ok(());
        }

        let mut english: Vec<(SourceId, Lexicon)> =
            fresh.into_iter().flat_map(|(id, all)| all.into_iter().map(move |one| (id, one))).collect();
        let stored: Vec<Source> =
            self.catalog.sources_of(SourceKind::Wordnet, &Lang::ENGLISH).into_iter().cloned().collect();
        for source in stored.iter().filter(|source| Some(source.id) != fresh_id) {
            let is_chosen = chosen.as_ref().is_some_and(|chosen| chosen.id == source.id);
            let wanted = |header: &Header| is_english(header) && (is_chosen || header.extends.is_some());
            english.extend(
                sources::lexicons(self.tables()?.source(source)?, wanted)?
                    .into_iter()
                    .map(|lexicon| (source.id, lexicon)),
            );
        }
        if let Some((before, now)) = self.catalog.base.zip(chosen.as_ref()).filter(|(before, now)| *before != now.id) {
            let before = stored
                .iter()
                .find(|source| source.id == before)
                .map_or(String::new(), |source| format!(" in place of \"{}\"", source.name));
            self.notes.push(format!("the base wordnet is now \"{}\"{before}", now.name));
        }
        self.catalog.base = chosen.map(|source| source.id);
        self.catalog.languages.keys().cloned().collect_vec().iter().for_each(|lang| self.mark(lang, Stale::Vocabulary));
        self.rebuild_base(english)
    }

    fn rebuild_base(&mut self, english: Vec<(SourceId, Lexicon)>) -> Result<()> {
        if self.wordnet.take().is_some() {
            // An earlier base may still be on its way to the disk.
            self.background.wait()?;
        }
        self.writer.remove(|part| part == base::PART || part == glosses::PART);
        let bases = english.iter().filter(|(id, lexicon)| Some(*id) == self.catalog.base && lexicon.header.is_base());
        let Some((id, base)) = bases.min_by_key(|(_, lexicon)| Reverse(lexicon.synsets.len())) else { return Ok(()) };
        let extends_base =
            |lexicon: &&Lexicon| lexicon.header.extends.as_ref().is_some_and(|extended| extended.id == base.header.id);
        let extensions = english.iter().map(|(_, lexicon)| lexicon).filter(extends_base).collect_vec();
        let contents = lexicon::base(base, &extensions, self.reports.get_mut(id).unwrap_or(&mut Report::default()))?;
        let mut wordnet = Arc::default();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| wordnet = Arc::new(Wordnet::new(contents)));
            drop(english);
            release_freed_memory();
        });
        self.wordnet = Some(wordnet.clone());
        for write in [base::write, glosses::write] {
            let wordnet = wordnet.clone();
            self.write_in_background(move |writer| write(writer, &wordnet));
        }
        Ok(())
    }

    pub(super) fn segment(&self, source: &Source) -> Result<Segment> {
        let part = self.writer.part(&source.part())?;
        Segment::open(&part.ok_or_else(|| Error::damaged(format!("the source \"{}\" is missing", source.name)))?)
    }
}

/// glibc keeps freed memory for the thread that took it, where the threads that write the base cannot use it.
fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no precondition, and takes the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

fn rows(entries: &[Entry]) -> Content {
    entries.iter().flat_map(|entry| entry.groups.iter().map(|group| (&entry.word, &group.english))).collect()
}

fn senses(lexicons: &[Lexicon]) -> Content {
    lexicons.iter().flat_map(Lexicon::senses).map(|(entry, sense)| (&entry.lemma.written, &sense.synset)).collect()
}

pub(super) fn with_files(source: Source, files: &[CorpusFile]) -> Source {
    let digest = files.iter().fold(0, |all, file| all ^ file.digest);
    Source { digest, rows: files.iter().map(|file| file.sentences.len() as u64).sum(), ..source }
}
