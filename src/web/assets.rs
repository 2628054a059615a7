//! The page's files, which are compiled in and served as they were written.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("assets/", $name)))),*]
    };
}

pub(super) const FILES: &[(&str, &str)] = files![
    "icon.svg",
    "css/base.css",
    "css/pages.css",
    "css/parts.css",
    "js/api.js",
    "js/app.js",
    "js/bidi.js",
    "js/dom.js",
    "js/site.js",
    "js/pages/console.js",
    "js/pages/export.js",
    "js/pages/home.js",
    "js/pages/review.js",
    "js/pages/search.js",
    "js/pages/synset.js",
    "js/pages/word.js",
    "js/parts/cloud.js",
    "js/parts/clusters.js",
    "js/parts/curve.js",
    "js/parts/evidence.js",
    "js/parts/lexical.js",
    "js/parts/searchbox.js",
    "js/parts/table.js",
    "js/parts/tally.js",
];

pub(super) async fn page() -> Html<&'static str> {
    Html(include_str!("assets/index.html"))
}

pub(super) async fn file(Path((_token, name)): Path<(String, String)>) -> Response {
    let Some((_, text)) = FILES.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
