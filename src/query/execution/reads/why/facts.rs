//! The facts behind each kind of evidence, in a lexicographer's words.

use itertools::Itertools;

use crate::error::{Result, counted};
use crate::links::Kind;
use crate::lookup::{LIKELY, Linked, Synset};
use crate::model::{LemmaId, Pos, Translation};
use crate::senses::Background;
use crate::tables::base::{Base, gloss_terms};
use crate::tables::clusters::Clustered;
use crate::tables::links::Link;
use crate::tables::vocabulary::Word;

/// The most items of one list that are named.
const NAMED: usize = 4;

/// The most links of a word or synset that are looked at.
const EXAMINED: usize = 40;

pub(super) struct Facts<'a> {
    base: &'a Base,
    linked: Linked<'a>,
    link: Link<&'a str>,
    synset: Synset<'a>,
    word: Word<&'a str>,
    /// The word's translations that are members of the synset, and the rest.
    naming: Vec<Translation>,
    others: Vec<Translation>,
}

impl<'a> Facts<'a> {
    pub fn new(base: &'a Base, linked: Linked<'a>, link: Link<&'a str>, synset: Synset<'a>) -> Result<Self> {
        let word = linked.language.vocabulary.word(link.word)?;
        let (mut naming, mut others) = (Vec::new(), Vec::new());
        for translation in linked.language.vocabulary.translations(word.headword)? {
            let senses = translation.lemma.map(|lemma| base.entry(lemma)).transpose()?.unwrap_or_default();
            if senses.iter().any(|sense| sense.synset == synset.id) { &mut naming } else { &mut others }
                .push(translation);
        }
        Ok(Self { base, linked, link, synset, word, naming, others })
    }

    /// Whether the papers' methods would estimate the link.
    pub fn is_sampled(&self) -> bool {
        self.word.count > 0 && !self.naming.is_empty()
    }

    pub fn tell(&self, kind: Kind) -> Result<String> {
        match kind {
            Kind::Translations => Ok(self.translations()),
            Kind::SenseOrder => self.sense_order(),
            Kind::Dictionary => self.entry(),
            Kind::Gloss => self.definition(),
            Kind::Synonyms => self.synonyms(),
            Kind::PartOfSpeech => self.part_of_speech(),
            Kind::WordShape => Ok(self.form()),
            Kind::Relatives => self.family(),
            Kind::Synset => self.kind_of_synset(),
            Kind::Corpus => Ok(self.corpus()),
            Kind::Clusters => self.clusters(),
            Kind::Competition => self.other_links(),
        }
    }

    fn translations(&self) -> String {
        let [naming, others] = [&self.naming, &self.others].map(|some| distinct(some).collect_vec());
        let (share, all, members) = (naming.len(), naming.len() + others.len(), self.synset.lemmas().count());
        let names = quoted(naming.iter().map(|translation| &translation.english));
        format!(
            "translated as {names}: {share} of its {}, and {share} of the synset's {}",
            counted(all, "translation"),
            counted(members, "word")
        )
    }

    fn sense_order(&self) -> Result<String> {
        let mut told = Vec::new();
        for translation in distinct(&self.naming).take(NAMED) {
            let mut senses = translation.lemma.map(|lemma| self.base.entry(lemma)).transpose()?.unwrap_or_default();
            senses.retain(|sense| sense.pos == self.synset.pos());
            let Some((at, own)) = senses.iter().find_position(|sense| sense.synset == self.synset.id) else { continue };
            let english = &translation.english;
            told.push(match (senses.len(), senses.iter().map(|sense| u64::from(sense.count)).sum::<u64>()) {
                (1, _) => format!("the only sense of \"{english}\""),
                (all, 0) => format!("sense {} of {all} of \"{english}\"", at + 1),
                (all, uses) => {
                    let uses = counted(uses, "tagged use");
                    format!("sense {} of {all} of \"{english}\", with {} of its {uses}", at + 1, own.count)
                }
            });
        }
        Ok(told.join("; "))
    }

    fn entry(&self) -> Result<String> {
        let names = |some: &[Translation]| -> Result<Vec<&str>> {
            let numbers = some.iter().map(|translation| translation.dictionary).unique();
            numbers.map(|number| self.linked.language.vocabulary.dictionary(number)).collect()
        };
        let (giving, mut silent) = (names(&self.naming)?, names(&self.others)?);
        silent.retain(|name| !giving.contains(name));
        let mut told = format!("given by {}", listed(giving));
        if !silent.is_empty() {
            told += &format!(" but not by {}", listed(silent));
        }
        if let Some(group) = self.naming.iter().find_map(|translation| translation.group) {
            told += &format!(", in sense group {}", u32::from(group) + 1);
        }
        if let Some(noted) = self.naming.iter().find(|translation| !translation.note.is_empty()) {
            told += &format!(", with the note \"{}\"", noted.note);
        }
        Ok(told)
    }

    fn definition(&self) -> Result<String> {
        let (terms, neighbors) = (gloss_terms(self.synset.gloss()).collect_vec(), self.neighbors()?);
        let (mut defining, mut related) = (Vec::new(), Vec::new());
        for translation in distinct(&self.others) {
            let (english, own) = (&translation.english, gloss_terms(&translation.english).collect_vec());
            if !own.is_empty() && own.iter().all(|term| terms.contains(term)) {
                defining.push(english);
            } else if neighbors.iter().flat_map(Synset::lemmas).any(|lemma| lemma.eq_ignore_ascii_case(english)) {
                related.push(english);
            }
        }
        let defining = (!defining.is_empty()).then(|| format!("the definition uses {}", quoted(defining)));
        let related = (!related.is_empty()).then(|| format!("related synsets have {}", quoted(related)));
        Ok(match defining.into_iter().chain(related).join(", and ") {
            _ if self.others.is_empty() => "the word has no other translation to compare".into(),
            found if found.is_empty() => "no other translation is in the definition or in a related synset".into(),
            found => format!("of the other translations, {found}"),
        })
    }

    fn synonyms(&self) -> Result<String> {
        let own: Vec<LemmaId> =
            self.naming.iter().chain(&self.others).filter_map(|translation| translation.lemma).collect();
        let mut synonyms = Vec::new();
        for word in self.likely_words(self.synset)? {
            let theirs = self.linked.language.vocabulary.translations(word.headword)?;
            let shared =
                distinct(&theirs).filter(|translation| translation.lemma.is_some_and(|lemma| own.contains(&lemma)));
            synonyms.extend((shared.count() > 1).then_some(word.spelling));
        }
        Ok(match synonyms.is_empty() {
            true => "no word that shares two translations with it is likely here".into(),
            false => format!("words that share translations with it are likely here too: {}", quoted(synonyms)),
        })
    }

    fn part_of_speech(&self) -> Result<String> {
        let (vocabulary, pos, mut tagged) = (&self.linked.language.vocabulary, self.synset.pos(), 0);
        for word in vocabulary.headword(self.word.headword)?.words {
            tagged += u64::from(vocabulary.word(word)?.tagged);
        }
        let corpus = (tagged > 0).then(|| {
            format!("the corpus tags it as {} in {} of {}", name_of(pos), self.word.tagged, counted(tagged, "use"))
        });
        let stated =
            self.naming.iter().filter_map(|translation| translation.tag?.pos()).unique().map(name_of).collect_vec();
        let stated = (!stated.is_empty()).then(|| format!("a dictionary lists it as {}", listed(stated)));
        Ok(match corpus.into_iter().chain(stated).join("; ") {
            told if told.is_empty() => {
                format!("only its translations and its affixes tell whether it is {}", name_of(pos))
            }
            told => told,
        })
    }

    fn form(&self) -> String {
        match self.word.spelling.split(' ').count() {
            1 => "a single word, weighed by its affixes and its likeness to the English".into(),
            words => format!("a phrase of {words} words, weighed as a compound or a mere explanation"),
        }
    }

    fn family(&self) -> Result<String> {
        let (own, mut kin) = (self.word.spelling, Vec::new());
        let is_kin = |theirs: &&str| {
            let common = own.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
            let length = own.chars().count().max(theirs.chars().count());
            (common >= 3 && 2 * common >= length) || own.split(' ').contains(theirs) || theirs.split(' ').contains(&own)
        };
        for synset in [self.synset].into_iter().chain(self.neighbors()?) {
            kin.extend(self.likely_words(synset)?.into_iter().map(|word| word.spelling).filter(is_kin));
        }
        Ok(match kin.is_empty() {
            true => "no word of its family is likely at this synset or a related one".into(),
            false => format!(
                "words of its family are likely at this synset or a related one: {}",
                quoted(kin.into_iter().unique())
            ),
        })
    }

    fn kind_of_synset(&self) -> Result<String> {
        let uses: u64 = self.base.members(self.synset.id)?.iter().map(|member| u64::from(member.count)).sum();
        let file = self.synset.lexfile()?.map(|file| format!(" in {file}")).unwrap_or_default();
        let what = if self.synset.lemmas().all(|lemma| lemma.starts_with(char::is_uppercase)) {
            "a name"
        } else {
            "a concept"
        };
        Ok(format!("{what}{file} with {} in English text", counted(uses, "tagged use")))
    }

    fn corpus(&self) -> String {
        match self.word.count {
            _ if self.linked.language.graph.is_none() => "there is no corpus".into(),
            0 => "the corpus lacks the word".into(),
            count => format!(
                "{} in the corpus; the sampler gives this sense {:.0}%",
                counted(count, "use"),
                100.0 * self.link.theta
            ),
        }
    }

    /// From the stored clusters, since the drafts that the ranker weighed are not kept.
    fn clusters(&self) -> Result<String> {
        let background = Background::new(self.synset.tables, &self.linked.language.lang)?;
        let stored = background.stored.as_ref().map(|stored| stored.get(self.link.word)).transpose()?.flatten();
        let Some(Clustered { clusters, .. }) = stored else {
            return Ok(match self.word.count {
                0 => "there are no sentences to cluster".into(),
                _ => "the word's clusters are not stored; CLUSTERS finds them".into(),
            });
        };
        let synset = background.candidate(self.synset.id, 0.0, &[])?.vector;
        let fits =
            clusters.iter().zip(1..).map(|(cluster, number)| (cluster.gloss.unpack().dot(&synset), cluster, number));
        let Some((fit, cluster, number)) = fits.min_by(|a, b| b.0.total_cmp(&a.0)) else { return Ok(String::new()) };
        let telling: Vec<_> = cluster.words.iter().map(|&word| background.word(word)).try_collect()?;
        let telling = quoted(telling.into_iter().map(|(spelling, _)| spelling).unique().take(NAMED));
        let told = if telling.is_empty() { telling } else { format!(" ({telling})") };
        Ok(match clusters.len() {
            1 => format!("the word's only cluster{told} has a fit of {fit:.2}"),
            all => format!("cluster {number} of {all}{told} is the nearest, with a fit of {fit:.2}"),
        })
    }

    fn other_links(&self) -> Result<String> {
        let (mut senses, mut related, neighbors) = (0, Vec::new(), self.neighbors()?);
        for rank in self.linked.links.of_word(self.link.word)?.into_iter().take(EXAMINED) {
            let other = self.linked.links.link(rank)?;
            if other.p >= LIKELY && other.synset != self.synset.id {
                senses += 1;
                related.extend(neighbors.iter().find(|near| near.id == other.synset).map(|near| near.summary.lemmas));
            }
        }
        let related = related.first().map(|lemmas| format!(" (related to this one: {lemmas})")).unwrap_or_default();
        let words = counted(self.likely_words(self.synset)?.len(), "other likely word");
        Ok(format!("the word has {}{related}, and the synset {words}", counted(senses, "other likely sense")))
    }

    /// The synsets one relation away.
    fn neighbors(&self) -> Result<Vec<Synset<'a>>> {
        let lexical =
            self.base.members(self.synset.id)?.into_iter().flat_map(|member| member.relations).map(|(_, to, _)| to);
        let ids = lexical.chain(self.base.relations(self.synset.id)?.into_iter().map(|(_, to)| to));
        ids.unique().take(EXAMINED).map(|id| self.synset.at(id)).collect()
    }

    /// The words other than this one that were likely to mean a synset when the links were built.
    fn likely_words(&self, synset: Synset<'_>) -> Result<Vec<Word<&'a str>>> {
        let mut words = Vec::new();
        for rank in self.linked.links.of_synset(synset.id)?.into_iter().take(EXAMINED) {
            let link = self.linked.links.link(rank)?;
            let word = self.linked.language.vocabulary.word(link.word)?;
            words.extend((link.p >= LIKELY && word.headword != self.word.headword).then_some(word));
        }
        Ok(words)
    }
}

/// Each English word once, however many dictionaries give it.
fn distinct(translations: &[Translation]) -> impl Iterator<Item = &Translation> {
    translations.iter().unique_by(|translation| translation.lemma.ok_or(&translation.english))
}

fn name_of(pos: Pos) -> &'static str {
    ["a noun", "a verb", "an adjective", "an adverb"][pos as usize]
}

fn quoted(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    listed(items.into_iter().map(|item| format!("\"{item}\"")).collect())
}

fn listed(items: Vec<impl std::fmt::Display>) -> String {
    match items.len().checked_sub(NAMED) {
        Some(more @ 1..) => format!("{} and {more} more", items[..NAMED].iter().join(", ")),
        _ => items.iter().join(", "),
    }
}
