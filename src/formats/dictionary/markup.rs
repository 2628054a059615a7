//! The body of a Tabfile or StarDict article: lines, lists and parts of speech, in HTML or plain text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::article::Article;
use super::part_of_speech;
use crate::model::{Tag, Text};

/// Elements that hold a headword, a pronunciation or an example.
const ASIDES: [&str; 9] = ["k", "tr", "ex", "dl", "blockquote", "style", "script", "sup", "rref"];
const BREAKS: [&str; 12] = ["br", "li", "p", "div", "ol", "ul", "hr", "def", "dtrn", "h1", "h2", "h3"];

/// Stands at the start of a line that is an item of a list.
const ITEM: char = '\u{1}';

/// The most parts of speech that one headword's forms are given to.
const MAX_PARTS_WITH_FORMS: usize = 8;

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)(?:[ /][^<>]*)?>").expect("the pattern is valid"));

pub(super) fn has_tags(text: &str) -> bool {
    text.contains('<') && (text.contains("</") || text.contains("<br"))
}

/// Text without the HTML that it may have kept from a web page or a flash card.
pub(super) fn to_text(text: &str) -> Cow<'_, str> {
    if has_tags(text) { to_lines(text).replace(ITEM, "").into() } else { html_escape::decode_html_entities(text) }
}

fn to_lines(html: &str) -> String {
    let (mut text, mut end, mut inside) = (String::new(), 0, None::<String>);
    for tag in TAG.captures_iter(html) {
        let (whole, name, closes) = (tag.get_match(), tag[2].to_lowercase(), !tag[1].is_empty());
        if inside.is_none() {
            text.push_str(&html[end..whole.start()]);
        }
        end = whole.end();
        match &inside {
            Some(aside) if closes && *aside == name => inside = None,
            Some(_) => {}
            None if !closes && !whole.as_str().ends_with("/>") && ASIDES.contains(&name.as_str()) => {
                inside = Some(name)
            }
            None if name == "li" && !closes => text.extend(['\n', ITEM]),
            None if BREAKS.contains(&name.as_str()) => text.push('\n'),
            None => {}
        }
    }
    text.push_str(&html[end..]);
    html_escape::decode_html_entities(&text).into_owned()
}

/// A line without the `2.`, `2)` or bullet before it.
pub(super) fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] = if rest.len() == line.len() { &["• ", "- ", "* "] } else { &[". ", ") "] };
    marks.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(line).trim()
}

/// Adds an article like `template` for each part of speech in `body`, with a sense for each line.
pub(super) fn read(body: &str, template: Article, articles: &mut Vec<Article>) {
    let text = if has_tags(body) { to_lines(body).into() } else { to_text(body) };
    let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut parts = vec![(template.tag, Vec::<Text>::new())];
    for (index, line) in lines.iter().enumerate() {
        // The last line is a translation even if it reads "noun".
        if !line.starts_with(ITEM)
            && index + 1 < lines.len()
            && part_of_speech::is_label(line)
            && unnumbered(line) == *line
        {
            parts.push((part_of_speech::parse(line), Vec::new()));
        } else if let Some((_, senses)) = parts.last_mut() {
            let is_pronunciation = line.len() > 2 && line.starts_with('/') && line.ends_with('/');
            let is_heading = index == 0 && lines.len() > 1 && *line == template.head;
            senses.extend((!is_pronunciation && !is_heading).then(|| unnumbered(line.trim_start_matches(ITEM)).into()));
        }
    }
    parts.retain(|(_, senses)| !senses.is_empty());
    if parts.is_empty() {
        return articles.push(template);
    }
    for (index, (tag, senses)) in parts.into_iter().enumerate() {
        // The file does not say which part of speech a form belongs to; names and particles seldom have any.
        let inflects =
            index == 0 || (index < MAX_PARTS_WITH_FORMS && !matches!(tag, Some(Tag::ProperNoun | Tag::Other)));
        let forms = if inflects { template.forms.clone() } else { Vec::new() };
        let (head, origin) = (template.head.clone(), template.origin.clone());
        articles.push(Article { line: template.line, head, forms, tag, senses: senses.into(), origin });
    }
}
