//! Recording judgments.

use itertools::Itertools;

use super::Transaction;
use super::ingest::language_of;
use crate::error::{Error, Result};
use crate::formats::input::Input;
use crate::formats::table;
use crate::lookup::names;
use crate::model::{Lang, SynsetKey};
use crate::report::Report;
use crate::store::codec;
use crate::tables::Tables;
use crate::tables::catalog::{Source, SourceKind};
use crate::tables::judgments::{self, Judgment};
use crate::text::{Profile, tidy};
use crate::wordnet::lexicon::{ili_number, pwn30};

impl Transaction {
    /// `ACCEPT` or `REJECT`. Nothing is rebuilt: reads lay judgments over the links.
    pub fn judge(&mut self, word: &str, synset: &str, lang: Option<&Lang>, right: bool) -> Result<()> {
        let tables = self.tables()?;
        let word = tidy(word);
        if word.is_empty() || word.contains(char::is_control) {
            return Err(Error::statement("there is no word to judge").help("write it in quotes before AS"));
        }
        let lang = self.language_of_word(&tables, &word, lang)?;
        let base = tables.base()?;
        let id = names::resolve(base, synset)?;
        let summary = base.summary(id)?;
        let judgment = Judgment { lang, word, synset: summary.key, ili: base.details(id)?.ili, right, source: None };
        let verdict = if right { "accepted" } else { "rejected" };
        self.notes.push(format!("{verdict} \"{}\" as {} ({})", judgment.word, summary.key, summary.lemmas));
        let log = self.log()?;
        if log.last() != Some(&judgment) {
            log.push(judgment);
        }
        Ok(())
    }

    /// `UNDO`: forgets every judgment of one link, or else the last `ACCEPT` or `REJECT`.
    pub fn undo(&mut self, link: Option<(&str, &str)>, lang: Option<&Lang>) -> Result<()> {
        let tables = self.tables()?;
        let in_language = |judgment: &Judgment| lang.is_none_or(|lang| *lang == judgment.lang);
        let undone = match link {
            None => {
                let log = self.log()?;
                log.iter()
                    .rposition(|judgment| judgment.source.is_none() && in_language(judgment))
                    .map(|last| log.remove(last))
            }
            Some((word, synset)) => {
                let base = tables.base()?;
                let id = names::resolve(base, synset)?;
                let (mut kept, mut undone) = (Vec::new(), None);
                for judgment in std::mem::take(self.log()?) {
                    let profile = Profile::of(&judgment.lang);
                    let same_word = in_language(&judgment) && profile.key(&judgment.word) == profile.key(word);
                    if same_word && judgment.synset_in(base)? == Some(id) {
                        undone = Some(judgment)
                    } else {
                        kept.push(judgment)
                    }
                }
                *self.log()? = kept;
                undone
            }
        };
        let undone =
            undone.ok_or_else(|| Error::statement("there is no such judgment to undo").help("JUDGMENTS lists them"))?;
        self.notes.push(format!("undid the judgment of \"{}\" as {}", undone.word, undone.synset));
        Ok(())
    }

    pub fn ingest_judgments(&mut self, input: &Input, lang: &Lang) -> Result<()> {
        if language_of(lang) == Lang::ENGLISH {
            return Err(english_is_given());
        }
        let mut report = Report::default();
        let tables = self.tables()?;
        let mut read = read_judgments(&tables, input, lang, &mut report)?;
        let content = read.iter().map(|judgment| (&judgment.word, judgment.synset, judgment.right)).collect_vec();
        let digest = codec::pack(&content)?.digest;
        let source = Source { rows: read.len() as u64, ..self.new_source(input, SourceKind::Judgments, lang, digest) };
        read.iter_mut().for_each(|judgment| judgment.source = Some(source.id));
        if self.admit(&source, report) {
            self.log()?.extend(read);
        }
        Ok(())
    }

    pub(super) fn log(&mut self) -> Result<&mut Vec<Judgment>> {
        let log = match self.judgments.take() {
            Some(log) => log,
            None => judgments::read(self.writer.part(judgments::PART)?.as_ref())?,
        };
        Ok(self.judgments.insert(log))
    }

    /// The language that was named, or the only one there is, or the only one with this word.
    fn language_of_word(&self, tables: &Tables, word: &str, named: Option<&Lang>) -> Result<Lang> {
        let mut langs = self.catalog.languages.keys().filter(|lang| **lang != Lang::ENGLISH).collect_vec();
        match named {
            Some(lang) if *lang == Lang::ENGLISH => return Err(english_is_given()),
            Some(lang) => return if langs.contains(&lang) { Ok(lang.clone()) } else { Err(tables.no_language(lang)) },
            None if langs.is_empty() => {
                return Err(Error::statement("the database has no language to judge words of")
                    .help("INGEST a dictionary first"));
            }
            None => {}
        }
        let all = langs.iter().join(", ");
        if langs.len() > 1 {
            // A language whose vocabulary is still to be built may have the word too.
            let lacks = |lang| {
                tables
                    .language(lang)
                    .is_ok_and(|known| known.vocabulary.keys.get(&known.profile.key(word)).is_ok_and(|id| id.is_none()))
            };
            langs.retain(|lang| !lacks(lang));
        }
        let only = langs.into_iter().exactly_one().cloned();
        only.map_err(|_| {
            Error::statement(format!("the language of \"{word}\" is not clear"))
                .help(format!("add LANG with one of {all}"))
        })
    }
}

fn english_is_given() -> Error {
    Error::statement("the links of the base wordnet cannot be judged").help("name another language after LANG")
}

/// A judgment of a synset that the base lacks is kept, since another base may have it.
pub(crate) fn read_judgments(
    tables: &Tables,
    input: &Input,
    lang: &Lang,
    report: &mut Report,
) -> Result<Vec<Judgment>> {
    let mut read = Vec::new();
    for row in table::judgments::read(input, report)? {
        let ili = ili_number(&row.ili).or_else(|| ili_number(&row.synset));
        let written = SynsetKey::parse(&row.synset).or_else(|| ili.and_then(pwn30::key_of));
        let name = if row.synset.is_empty() { &row.ili } else { &row.synset };
        let synset = match (written, &tables.base) {
            (Some(key), _) => Ok(key),
            (None, Some(base)) => names::resolve(base, name).and_then(|id| base.key(id)),
            (None, None) => Err(Error::input("")),
        };
        let synset = synset.map_err(|_| {
            let error = Error::input(format!("\"{name}\" is not a synset")).in_file(&row.file).at_line(row.line);
            error.help("write it like 02129165-n or i46642; a name such as lion.n.01 needs the wordnet ingested first")
        })?;
        let mut judgment = Judgment { lang: lang.clone(), word: row.word, synset, ili, right: row.right, source: None };
        if let Some(base) = &tables.base {
            match judgment.synset_in(base)? {
                Some(id) => (judgment.synset, judgment.ili) = (base.key(id)?, base.details(id)?.ili),
                None => report.flaw("without effect: synset not in the base wordnet", &row.file, row.line),
            }
        }
        read.push(judgment);
    }
    Ok(read)
}
