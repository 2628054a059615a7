//! Links between words and synsets, from either end, with judgments laid over what was built.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Snapshot, Synset};
use crate::error::Result;
use crate::model::{Lang, WordId};
use crate::tables::base::{Match, Matches};
use crate::tables::judgments::{LanguageVerdicts, Verdict};
use crate::tables::links::{Rank, StoredLinks};
use crate::tables::{ENGLISH, Language, Tables};
use crate::text::Profile;

/// The least `p` of a link that passes where `p` itself is out of sight.
pub const LIKELY: f32 = 0.5;

/// Where a link's `p` comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// vazhe estimated it.
    Estimated,
    /// It is in a wordnet that people made.
    Curated,
    /// A person accepted it.
    Accepted,
}

impl Status {
    /// `estimated`, `curated` or `accepted`.
    pub fn as_str(self) -> &'static str {
        ["estimated", "curated", "accepted"][self as usize]
    }
}

/// A link between a word and a synset.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sense<'a> {
    /// The word as it is stored.
    pub word: &'a str,
    /// The word's language.
    pub lang: &'a Lang,
    /// What it may mean.
    pub synset: Synset<'a>,
    /// The probability that the link is right.
    pub p: f32,
    /// The share of the word's uses that have this sense.
    pub theta: f32,
    /// Where `p` comes from.
    pub status: Status,
    /// Whether the word that was asked for is only an inflection of this one.
    pub inflected: bool,
    /// Its place among its language's links, which breaks ties alike however it was reached.
    place: u64,
}

impl<'a> Sense<'a> {
    /// The order of `LINKS`: by falling `p`, then by language, then as built.
    pub(crate) fn rank(&self, other: &Self) -> Ordering {
        other.p.total_cmp(&self.p).then_with(|| (self.lang, self.place).cmp(&(other.lang, other.place)))
    }

    #[inline]
    fn english(synset: Synset<'a>, found: Match) -> Self {
        let (word, place) =
            (found.sense.spelling(&synset.summary), u64::from(synset.id) << 16 | u64::from(found.sense.member));
        Self {
            word,
            lang: &ENGLISH,
            synset,
            p: 1.0,
            theta: found.theta,
            status: Status::Curated,
            inflected: found.inflected,
            place,
        }
    }
}

impl Snapshot {
    /// Every candidate sense of a word, by falling `p`; English ones in WordNet's order.
    ///
    /// An inflected form finds its lemma. Without `lang`, every language is searched.
    pub fn senses(&self, word: &str, lang: Option<&Lang>) -> Result<Vec<Sense<'_>>> {
        let (tables, mut senses) = (&*self.tables, Vec::new());
        if let Some(other) = lang.filter(|&lang| *lang != ENGLISH) {
            tables.require(other)?;
        } else {
            let (base, mut found) = (tables.base()?, Matches::new());
            base.lookup_into(&Profile::english().key(word), &mut found)?;
            senses = Vec::with_capacity(found.len());
            for &found in &found {
                let synset = Synset { tables, base, id: found.sense.synset, summary: base.summary_of(&found.sense)? };
                senses.push(Sense::english(synset, found));
            }
            if lang.is_some() {
                return Ok(senses);
            }
        }
        let english = senses.len();
        for linked in Linked::all(tables, lang)? {
            linked.of_word(word, &mut senses)?;
        }
        senses[english..].sort_by(Sense::rank);
        Ok(senses)
    }

    /// The synsets that a word likely means: those of its senses with `p` of at least [`LIKELY`].
    pub fn synsets(&self, word: &str, lang: Option<&Lang>) -> Result<Vec<Synset<'_>>> {
        let likely = self.senses(word, lang)?.into_iter().filter(|sense| sense.p >= LIKELY);
        let mut synsets: Vec<Synset<'_>> = Vec::new();
        likely.for_each(|sense| synsets.extend((!synsets.contains(&sense.synset)).then_some(sense.synset)));
        Ok(synsets)
    }

    /// The words of language `to` that likely mean what a word likely means, the surest first.
    pub fn translate(&self, word: &str, from: Option<&Lang>, to: &Lang) -> Result<Vec<&str>> {
        let likely =
            self.translations(word, from, to)?.into_iter().filter(|(from, to)| from.p >= LIKELY && to.p >= LIKELY);
        Ok(likely.map(|(_, to)| to.word).unique().collect())
    }

    /// Every pair of links that leads from a word through a synset to a word of language `to`, by
    /// the falling product of their `p`.
    pub fn translations(&self, word: &str, from: Option<&Lang>, to: &Lang) -> Result<Vec<(Sense<'_>, Sense<'_>)>> {
        self.tables.require(to)?;
        let mut pairs = Vec::new();
        for sense in self.senses(word, from)?.into_iter().filter(|sense| from.is_some() || sense.lang != to) {
            let others = sense
                .synset
                .senses(Some(to))?
                .into_iter()
                .filter(|other| (other.word, other.lang) != (sense.word, sense.lang));
            pairs.extend(others.map(|other| (sense, other)));
        }
        pairs.sort_by(|(a, b), (c, d)| (c.p * d.p).total_cmp(&(a.p * b.p)));
        Ok(pairs)
    }

    /// Every link of a language, by falling `p`. Without `lang`, of every language but English.
    pub fn links(&self, lang: Option<&Lang>) -> Result<impl Iterator<Item = Result<Sense<'_>>> + use<'_>> {
        lang.map_or(Ok(()), |lang| self.tables.require(lang))?;
        let langs = self.languages().into_iter().filter(|known| lang.map_or(**known != ENGLISH, |lang| lang == *known));
        self.ranked_links(&langs.collect_vec(), |_| false)
    }

    /// The links of these languages by falling `p`, jumping over the built ones whose `p` is `too_high`.
    pub(crate) fn ranked_links<'a>(&'a self, langs: &[&Lang], too_high: impl Fn(f32) -> bool) -> Result<Links<'a>> {
        let mut ranked: Vec<Links<'a>> = Vec::new();
        if langs.contains(&&ENGLISH) {
            ranked.push(Box::new(self.all_synsets()?.map(|synset| synset?.senses(Some(&ENGLISH))).flatten_ok()));
        }
        for linked in
            Linked::all(&self.tables, None)?.into_iter().filter(|linked| langs.contains(&&linked.language.lang))
        {
            let accepted = linked.verdicts.all.iter().filter_map(move |verdict| linked.accepted(verdict).transpose());
            let built = (linked.links.first_not(&too_high)?..linked.links.len())
                .filter_map(move |rank| linked.built(rank).transpose());
            ranked.push(Box::new(accepted.chain(built)));
        }
        let first = |a: &Result<Sense<'_>>, b: &Result<Sense<'_>>| match (a, b) {
            (Ok(a), Ok(b)) => a.rank(b).is_lt(),
            _ => a.is_err(),
        };
        Ok(Box::new(ranked.into_iter().kmerge_by(first)))
    }
}

type Links<'a> = Box<dyn Iterator<Item = Result<Sense<'a>>> + 'a>;

impl<'a> Synset<'a> {
    /// Every candidate word for this synset, by falling `p`. Without `lang`, in every language.
    pub fn senses(&self, lang: Option<&Lang>) -> Result<Vec<Sense<'a>>> {
        lang.map_or(Ok(()), |lang| self.tables.require(lang))?;
        let mut senses = Vec::new();
        if lang.is_none_or(|lang| *lang == ENGLISH) {
            for (lemma, member) in self.lemmas().zip(0..) {
                // A synset may hold one lemma in two letter cases, which the index has once.
                let sense = self.base.member_sense(lemma, self.id)?.map(|found| Sense::english(*self, found));
                senses.extend(sense.map(|sense| Sense {
                    word: lemma,
                    place: u64::from(self.id) << 16 | member,
                    ..sense
                }));
            }
        }
        let english = senses.len();
        for linked in Linked::all(self.tables, lang)? {
            for verdict in linked.verdicts.of_synset(self.id) {
                senses.extend(linked.accepted(verdict)?);
            }
            for rank in linked.links.of_synset(self.id)? {
                senses.extend(linked.built(rank)?);
            }
        }
        senses[english..].sort_by(Sense::rank);
        Ok(senses)
    }

    /// The words of a language that likely mean this: those with `p` of at least [`LIKELY`].
    pub fn words(&self, lang: &Lang) -> Result<Vec<&'a str>> {
        Ok(self.senses(Some(lang))?.into_iter().filter(|sense| sense.p >= LIKELY).map(|sense| sense.word).collect())
    }
}

/// A language that has links, with its judgments.
#[derive(Clone, Copy)]
pub(crate) struct Linked<'a> {
    tables: &'a Tables,
    pub language: &'a Language,
    pub links: &'a StoredLinks,
    pub verdicts: &'a LanguageVerdicts,
}

impl<'a> Linked<'a> {
    /// The named language, or every one.
    #[inline]
    pub fn all(tables: &'a Tables, lang: Option<&Lang>) -> Result<smallvec::SmallVec<[Self; 2]>> {
        tables.base()?;
        let named = tables.languages.iter().filter(|language| lang.is_none_or(|lang| *lang == language.lang));
        let linked = named.filter_map(|language| Some((language, language.links.as_ref()?)));
        linked
            .map(|(language, links)| {
                Ok(Self { tables, language, links, verdicts: tables.verdicts()?.of(&language.lang) })
            })
            .collect()
    }

    /// The link of a rank, unless a judgment has taken its place.
    pub fn built(&self, rank: Rank) -> Result<Option<Sense<'a>>> {
        let link = self.links.link(rank)?;
        let word =
            if link.spelling.is_empty() { self.language.vocabulary.word(link.word)?.spelling } else { link.spelling };
        let judged = !self.verdicts.of_synset(link.synset).is_empty();
        if judged && self.verdicts.get(&self.language.profile.key(word), link.synset).is_some() {
            return Ok(None);
        }
        Ok(Some(Sense {
            word,
            lang: &self.language.lang,
            synset: Synset::new(self.tables, link.synset)?,
            p: link.p,
            theta: link.theta,
            status: if link.curated { Status::Curated } else { Status::Estimated },
            inflected: false,
            place: 1 << 63 | u64::from(rank),
        }))
    }

    /// The link that a verdict accepts, which need not have been a candidate.
    fn accepted(&self, verdict: &'a Verdict) -> Result<Option<Sense<'a>>> {
        if !verdict.judgment.right {
            return Ok(None);
        }
        let vocabulary = &self.language.vocabulary;
        let built = self.links.find(&vocabulary.find(&verdict.key)?.words, verdict.synset)?;
        let (word, theta) = match built.map(|rank| self.links.link(rank)).transpose()? {
            Some(link) if link.spelling.is_empty() => (vocabulary.word(link.word)?.spelling, link.theta),
            Some(link) => (link.spelling, link.theta),
            None => (verdict.judgment.word.as_str(), 0.0),
        };
        let (synset, lang) = (Synset::new(self.tables, verdict.synset)?, &self.language.lang);
        Ok(Some(Sense {
            word,
            lang,
            synset,
            p: 1.0,
            theta,
            status: Status::Accepted,
            inflected: false,
            place: verdict.place as u64,
        }))
    }

    fn of_word(&self, typed: &str, senses: &mut Vec<Sense<'a>>) -> Result<()> {
        let Language { profile, vocabulary, .. } = self.language;
        let mut keys = vec![(profile.key(typed), false)];
        let is_linked = |word: WordId| Ok(!self.links.of_word(word)?.is_empty());
        for (word, inflected) in self.language.find(typed, is_linked)? {
            for rank in self.links.of_word(word)? {
                senses.extend(self.built(rank)?.map(|sense| Sense { inflected, ..sense }));
            }
            keys.extend(inflected.then_some((profile.key(vocabulary.word(word)?.spelling), true)));
        }
        for (key, inflected) in keys.into_iter().unique() {
            for verdict in self.verdicts.of_key(&key) {
                senses.extend(self.accepted(verdict)?.map(|sense| Sense { inflected, ..sense }));
            }
        }
        Ok(())
    }
}
