//! A lexicon made of word-to-synset links, so that a slice of the database goes through the same writers as an
//! ingested wordnet.

use itertools::Itertools;

use super::{Attribute, Dependency, Entry, Form, Header, Ids, Lexicon, Sense, Synset, ili_name};
use crate::error::{Error, Result};
use crate::model::{Lang, SynsetKey, Text};

/// What the maker of an export or of a tab file says about it. Whatever is left empty gets a neutral default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Metadata {
    pub id: Text,
    pub label: Text,
    pub version: Text,
    pub license: Text,
    pub email: Text,
    pub url: Text,
}

impl Metadata {
    /// The names that [`set`](Self::set) takes.
    pub const NAMES: [&str; 6] = ["id", "label", "version", "license", "email", "url"];

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let field = match name {
            "id" if !Ids::is_valid(value) => {
                return Err(Error::statement(format!("\"{value}\" cannot be the id of a lexicon"))
                    .help("start with a letter, and go on with letters, digits, hyphens, underscores or full stops"));
            }
            // Python's wn names a lexicon `id:version`, in lists separated by spaces.
            "version" if value.contains(|c: char| c.is_whitespace() || c == ':') => {
                return Err(Error::statement(format!("\"{value}\" cannot be the version of a lexicon"))
                    .help("leave out spaces and colons, as in \"1.0\""));
            }
            "id" => &mut self.id,
            "label" => &mut self.label,
            "version" => &mut self.version,
            "license" | "licence" => &mut self.license,
            "email" => &mut self.email,
            "url" => &mut self.url,
            _ => {
                return Err(Error::statement(format!("a wordnet has no `{name}` to set"))
                    .help(format!("use one of {}", Self::NAMES.join(", "))));
            }
        };
        *field = value.into();
        Ok(())
    }

    pub fn header(&self, lang: &Lang) -> Header {
        let or = |given: &Text, default: &str| Text::from(if given.is_empty() { default } else { given });
        let mut header = Header::new(&or(&self.id, &format!("vazhe-{lang}")), &or(&self.version, "1.0"), lang.clone());
        header.label = or(&self.label, &format!("Wordnet ({lang})"));
        header.license = or(&self.license, &header.license);
        header.email = self.email.clone();
        header.attributes.add(Attribute::Url, self.url.clone());
        header
    }
}

/// A word in one synset of the base wordnet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link<'a> {
    pub word: &'a str,
    pub key: SynsetKey,
    pub ili: Option<u32>,
    pub p: f32,
}

/// The lexicon of these links, which depends on the base wordnet with this id and version.
///
/// The order of `links` does not matter: entries are sorted by word, their senses by falling `p`, and synsets by key.
/// Of two equal links the more probable counts.
pub(crate) fn from_links<'a>(
    metadata: &Metadata,
    lang: &Lang,
    base_id: &str,
    base_version: &str,
    links: impl Iterator<Item = Link<'a>>,
) -> Lexicon {
    let mut header = metadata.header(lang);
    header.requires.push(Dependency::new(base_id, base_version));
    let ids = Ids(&header.id);

    let mut links: Vec<_> = links.collect();
    links.sort_unstable_by(|a, b| (a.key, a.word).cmp(&(b.key, b.word)).then(b.p.total_cmp(&a.p)));
    links.dedup_by_key(|link| (link.key, link.word));
    links.sort_by(|a, b| a.key.cmp(&b.key).then(b.p.total_cmp(&a.p)));
    let synsets = links.chunk_by(|a, b| a.key == b.key).map(|members| synset(ids, members)).collect();
    links.sort_by(|a, b| (a.word, a.key.pos).cmp(&(b.word, b.key.pos)).then(b.p.total_cmp(&a.p)));
    let same_entry = |a: &Link, b: &Link| (a.word, a.key.pos) == (b.word, b.key.pos);
    let entries = links.chunk_by(same_entry).map(|senses| entry(ids, senses)).collect();
    Lexicon { header, entries, synsets }
}

fn synset(ids: Ids, members: &[Link]) -> Synset {
    let Link { key, ili, .. } = members[0];
    Synset {
        id: ids.synset(key.offset, key.pos.into()),
        ili: ili_name(ili),
        pos: Some(key.pos.into()),
        members: members.iter().map(|link| ids.sense(link.word, key.offset, key.pos.into())).join(" "),
        ..Synset::default()
    }
}

fn entry(ids: Ids, senses: &[Link]) -> Entry {
    let (word, pos) = (senses[0].word, senses[0].key.pos.into());
    let sense = |link: &Link| {
        let (id, synset) = (ids.sense(word, link.key.offset, pos), ids.synset(link.key.offset, pos));
        let mut sense = Sense { id, synset, ..Sense::default() };
        // `to_string` never uses an exponent, which not every reader of these formats takes.
        sense.attributes.add(Attribute::Confidence, link.p.to_string());
        sense
    };
    let senses = senses.iter().map(sense).collect();
    Entry { id: ids.entry(word, pos), lemma: Form::new(word), pos: Some(pos), senses, ..Entry::default() }
}
