//! The calls that the page makes. What a user typed is either run read-only or bound as a
//! parameter: the only statements that write or name a file are the constants here.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::results::{Curve, Point, Table, Tables};
use super::work::{Explorer, Failure};
use crate::{Error, Params, Rows};

type Shared = State<Arc<Explorer>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Query {
    script: String,
    #[serde(default)]
    params: BTreeMap<String, String>,
}

#[derive(Serialize)]
pub(super) struct Answer {
    tables: Vec<Table>,
    notes: Vec<String>,
}

pub(super) async fn query(State(explorer): Shared, Json(query): Json<Query>) -> Result<Json<Answer>, Failure> {
    let (script, params, limits) = (query.script.clone(), Params::from_iter(query.params), explorer.limits);
    let outcome = explorer.run(limits.query_time, move |database, monitor| {
        let mut sink = Tables { tables: Vec::new(), room: limits.rows, monitor };
        database.run_read_only(&script, &params, monitor, &mut sink).map(|()| sink.tables)
    });
    let (tables, notes) = outcome.await.map_err(|error| Failure::in_script(error, &query.script))?;
    Ok(Json(Answer { tables, notes }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Judgment {
    verdict: Verdict,
    word: String,
    synset: String,
    lang: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Accept,
    Reject,
    Undo,
}

/// Answers once the judgment is on disk.
pub(super) async fn judge(State(explorer): Shared, Json(link): Json<Judgment>) -> Result<Json<Vec<String>>, Failure> {
    let statement = match link.verdict {
        Verdict::Accept => "ACCEPT $word AS $synset LANG $lang",
        Verdict::Reject => "REJECT $word AS $synset LANG $lang",
        Verdict::Undo => "UNDO $word AS $synset LANG $lang",
    };
    let params = Params::new().with("word", link.word).with("synset", link.synset).with("lang", link.lang);
    let writer = explorer.clone();
    let outcome = explorer.run(explorer.limits.query_time, move |database, monitor| {
        let _turn = writer.writing.lock().unwrap_or_else(PoisonError::into_inner);
        database.run(statement, &params, monitor, &mut Rows::default())
    });
    Ok(Json(outcome.await?.1))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Language {
    lang: String,
}

pub(super) async fn curve(State(explorer): Shared, Json(of): Json<Language>) -> Result<Json<Vec<Point>>, Failure> {
    let outcome = explorer.run(explorer.limits.query_time, move |database, monitor| {
        let (params, mut curve) = (Params::new().with("lang", of.lang), Curve::default());
        database.run_read_only("LINKS LANG $lang SELECT p", &params, monitor, &mut curve).map(|()| curve.points)
    });
    Ok(Json(outcome.await?.0))
}

#[derive(Deserialize)]
#[serde(tag = "what", rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Export {
    Links { lang: String, top: u64, format: String },
    Judgments { lang: String },
}

/// Answers with the file, and with the export's notes in the header `Vazhe-Notes`.
pub(super) async fn export(State(explorer): Shared, Json(export): Json<Export>) -> Result<impl IntoResponse, Failure> {
    let (statement, params) = match export {
        Export::Links { lang, top, format } => (
            "EXPORT TOP $top LANG $lang TO $path WITH format = $format",
            Params::new().with("lang", lang).with("top", top).with("format", format),
        ),
        Export::Judgments { lang } => {
            ("EXPORT JUDGMENTS LANG $lang TO $path WITH format = tsv", Params::new().with("lang", lang))
        }
    };
    let outcome = explorer.run(explorer.limits.export_time, move |database, monitor| {
        let folder = tempfile::tempdir().map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
        let path = folder.path().join("export");
        let name = path.to_string_lossy();
        database.run(statement, &params.with("path", &*name), monitor, &mut Rows::default())?;
        Ok((std::fs::read(&path).map_err(|cause| Error::io(&path, cause))?, format!(" to {name}")))
    });
    let ((file, place), notes) = outcome.await?;
    let notes = utf8_percent_encode(&notes.join("\n").replace(&place, ""), NON_ALPHANUMERIC).to_string();
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], [("vazhe-notes", notes)], file))
}
