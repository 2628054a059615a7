//! `EXPORT`: rows as a table, links as a wordnet or a small database, or an ingested wordnet whole.

use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use itertools::Itertools;

use super::reads::cloud;
use super::{Context, each_setting, pipeline, switch};
use crate::build::slice::{self, SlicedLink};
use crate::error::{Error, Result, counted};
use crate::formats::output::{Destination, Format, write_wordnet};
use crate::lookup::LIKELY;
use crate::query::plan::{Feed, Stage};
use crate::query::relational::{self, Column, RowWriter, Value};
use crate::query::syntax::ast::{Export, Exported, Source};
use crate::tables::catalog::SourceKind;
use crate::tables::sources;
use crate::wordnet::lexicon::{self, Lexicon, Metadata};

pub(crate) fn settings() -> Vec<&'static str> {
    [&["overwrite", "format", "licence"][..], &Metadata::NAMES].concat()
}

struct Job<'a, 'c> {
    context: Context<'a, 'c>,
    stages: &'c [Stage],
    top: Option<u64>,
    path: &'c Path,
    metadata: Metadata,
}

pub(super) fn run(export: &Export, stages: &[Stage], context: Context<'_, '_>) -> Result<()> {
    let (mut overwrite, mut named, mut metadata) = (false, None, Metadata::default());
    each_setting(&export.settings, context.params, |name, value| match name {
        "overwrite" => switch(value).map(|on| overwrite = on),
        "format" => Ok(value.to_lowercase()).map(|format| named = Some(format)),
        _ => metadata.set(name, value),
    })?;
    let path = context.params.text(&export.path)?;
    let top = export.top.as_ref().map(|top| context.params.count(top)).transpose()?;
    let job = Job { context, stages, top, path: Path::new(path.as_ref()), metadata };
    let here = |error: Error| error.at(export.path.span());
    let format = Format::of(job.path, named.as_deref()).map_err(here)?;
    context.stay_outside(job.path).map_err(here)?;

    let mut out = Destination::create(job.path, overwrite)?;
    let written = match (&export.what, format) {
        (Exported::Source(source), _) if format.is_wordnet() => {
            job.source(&context.params.text(source)?, format, &mut out).map_err(|error| error.at(source.span()))
        }
        (Exported::Source(_), _) => {
            Err(Error::statement("a source is exported as a wordnet").help("use xml, json, ttl or tab"))
        }
        (_, Format::Database) => job.database(&mut out),
        (_, Format::GraphMl | Format::Dot) => job.graph(format, &mut out),
        (_, Format::Json) if job.link_columns().is_err() => job.rows(relational::Format::Json, &mut out),
        (_, Format::Tsv) => job.rows(relational::Format::Tsv, &mut out),
        (_, Format::Csv) => job.rows(relational::Format::Csv, &mut out),
        (_, Format::Jsonl) => job.rows(relational::Format::Jsonl, &mut out),
        _ => job.wordnet(format, &mut out),
    };
    let written = written.map_err(here)?;
    context.monitor.check()?;
    out.finish()?;
    context.monitor.note(format!("wrote {written} to {path}"));
    Ok(())
}

impl<'a> Job<'a, '_> {
    fn columns(&self) -> &[Column] {
        self.stages.last().map_or(&[], |last| last.clauses.columns())
    }

    /// Visits up to `TOP` rows, and counts those that `take` takes.
    fn each(&self, mut take: impl FnMut(&[Value<'a>]) -> Result<bool>) -> Result<u64> {
        let (mut taken, most) = (0, self.top.unwrap_or(u64::MAX));
        pipeline::run(self.stages, self.context, &mut |row| {
            taken += u64::from(taken < most && take(row)?);
            Ok(if taken < most { Continue(()) } else { Break(()) })
        })?;
        Ok(taken)
    }

    fn rows(&self, format: relational::Format, out: &mut Destination) -> Result<String> {
        let io = |cause| Error::io(self.path, cause);
        let mut writer = RowWriter::for_file(out, format, self.columns()).map_err(io)?;
        let rows = self.each(|row| writer.row(row).map(|()| true).map_err(io))?;
        writer.finish().map_err(io)?;
        Ok(counted(rows, "row"))
    }

    /// Where word, language, synset and `p` are.
    fn link_columns(&self) -> Result<[usize; 4]> {
        match Feed::of(self.columns()) {
            Feed { word: Some(word), lang: Some(lang), synset: Some(synset), p: Some(p), .. } => {
                Ok([word, lang, synset, p])
            }
            _ => Err(Error::statement("a wordnet is made of links, and these rows lack word, lang, synset or p")
                .help("put | WORDS LANG … before EXPORT, or export the rows as tsv, csv or jsonl")),
        }
    }

    /// The links among the rows. A wordnet hides `p`, so unless the statement chooses by rank or
    /// by `p`, only likely links pass.
    fn links(&self) -> Result<Vec<SlicedLink>> {
        let [word, lang, synset, p] = self.link_columns()?;
        let [theta, status] =
            ["theta", "status"].map(|name| self.columns().iter().position(|column| column.name == name));
        let last_read = self.stages.iter().rposition(|stage| stage.read.is_some()).unwrap_or_default();
        let chooses = |stage: &Stage| {
            stage.written.clauses.limit.is_some() || stage.p_column().is_some_and(|p| stage.clauses.filters_on(p))
        };
        let least = if self.top.is_some() || self.stages[last_read..].iter().any(chooses) { 0.0 } else { LIKELY };
        let (snapshot, mut links) = (self.context.snapshot, Vec::new());
        let langs = snapshot.languages();
        self.each(|row| {
            let number = |column: usize| row[column].as_f64().map(|number| number as f32);
            let lang = langs.iter().find(|known| row[lang].as_str() == Some(known.as_str()));
            let (Some(word), Some(lang), Some(key), Some(p)) =
                (row[word].as_str(), lang, row[synset].as_synset(), number(p).filter(|&p| p >= least))
            else {
                return Ok(false);
            };
            let Some(synset) = snapshot.tables.base()?.by_key(key)? else { return Ok(false) };
            let curated = status.is_some_and(|status| row[status].as_str() != Some(crate::Status::Estimated.as_str()));
            links.push(SlicedLink {
                lang: (*lang).clone(),
                word: word.into(),
                synset,
                p,
                theta: theta.and_then(number).unwrap_or(0.0),
                curated,
            });
            Ok(true)
        })?;
        Ok(links)
    }

    fn wordnet(&self, format: Format, out: &mut Destination) -> Result<String> {
        let (links, base) = (self.links()?, self.context.snapshot.tables.base()?);
        let (about, by_lang) = (base.about()?, links.iter().into_group_map_by(|link| &link.lang));
        if by_lang.len() > 1 && (format == Format::Tab || !self.metadata.id.is_empty()) {
            let langs = by_lang.keys().sorted().join(", ");
            return Err(Error::statement(format!("one lexicon holds one language, and these links are of {langs}"))
                .help("choose one with LANG"));
        }
        if links.is_empty() {
            return Err(Error::statement("no link is left to export")
                .help("loosen the condition, or use TOP to take the most probable"));
        }
        let mut lexicons = Vec::new();
        for (lang, links) in by_lang.into_iter().sorted_by_key(|(lang, _)| *lang) {
            let named = |link: &'_ &SlicedLink| Ok((base.key(link.synset)?, base.details(link.synset)?.ili));
            let names: Vec<_> = links.iter().map(named).collect::<Result<_>>()?;
            let links = links.iter().zip(names).map(|(link, (key, ili))| lexicon::Link {
                word: &link.word,
                key,
                ili,
                p: link.p,
            });
            lexicons.push(lexicon::from_links(&self.metadata, lang, &about.id, &about.version, links));
        }
        self.lexicons(&lexicons, format, out)
    }

    fn source(&self, name: &str, format: Format, out: &mut Destination) -> Result<String> {
        let tables = &self.context.snapshot.tables;
        let source = tables.catalog.source(name)?;
        if source.kind != SourceKind::Wordnet {
            return Err(Error::statement(format!(
                "\"{name}\" is a {}, and only a wordnet can be exported whole",
                source.kind.as_str()
            ))
            .help("EXPORT LANG … writes the links that were built from it"));
        }
        self.lexicons(&sources::lexicons(tables.source(source)?, |_| true)?, format, out)
    }

    fn lexicons(&self, lexicons: &[Lexicon], format: Format, out: &mut Destination) -> Result<String> {
        let left_out = write_wordnet(format, lexicons, out).map_err(|cause| Error::io(self.path, cause))?;
        if left_out > 0 {
            let links = counted(left_out, "link");
            let note = format!("left out {links} whose synsets WordNet 3.0 lacks; xml, json and ttl can hold them");
            self.context.monitor.note(note);
        }
        let senses: usize = lexicons.iter().map(|lexicon| lexicon.senses().count()).sum();
        Ok(counted(senses.saturating_sub(left_out), "link"))
    }

    fn database(&self, out: &mut Destination) -> Result<String> {
        let links = self.links()?;
        slice::write(&self.context.snapshot.tables, &links, out, self.path, self.context.monitor)?;
        Ok(counted(links.len(), "link"))
    }

    fn graph(&self, format: Format, out: &mut Destination) -> Result<String> {
        let [stage] = self.stages else { return Err(not_a_cloud()) };
        if !matches!(stage.written.source.as_deref(), Some(Source::Cloud(_)))
            || stage.written.clauses != Default::default()
            || self.top.is_some()
        {
            return Err(not_a_cloud());
        }
        let text = pipeline::with_call(stage, self.context, |call| cloud::export(call, format))?;
        out.write_all(text.as_bytes()).map_err(|cause| Error::io(self.path, cause))?;
        Ok("the cloud".into())
    }
}

fn not_a_cloud() -> Error {
    Error::statement("only a word's whole cloud is a graph").help("write CLOUD \"word\" | EXPORT TO \"cloud.graphml\"")
}
