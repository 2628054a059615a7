//! The parts of one language, opened together.

use std::ops::Range;

use super::base::Base;
use super::catalog::source_part;
use super::graph::StoredGraph;
use super::links::StoredLinks;
use super::segment::Segment;
use super::vocabulary::StoredVocabulary;
use super::{graph, links, part_name, vocabulary};
use crate::error::{Error, Result};
use crate::model::{Class, Lang, Pos, Text, WordId};
use crate::store::Generation;
use crate::text::{Clue, Lexis, Phrase, Profile, Reading, Readings, Term, find_phrases, lemmatise, uninflected};

pub(crate) struct Language {
    pub lang: Lang,
    pub profile: Profile,
    pub vocabulary: StoredVocabulary,
    /// Absent without a corpus.
    pub graph: Option<StoredGraph>,
    /// Absent without a base wordnet, and for English, whose links are the base wordnet.
    pub links: Option<StoredLinks>,
    corpora: Vec<Placed>,
}

/// A corpus with the numbers that its first sentence and first token type have in the language.
struct Placed {
    segment: Segment,
    first_sentence: u32,
    first_type: u32,
}

/// A sentence of the corpus.
pub(crate) struct StoredSentence<'a> {
    pub text: &'a str,
    pub file: &'a str,
    pub line: u64,
    /// Every token, function words and punctuation included, as written and as lemmatised.
    pub tokens: Vec<(&'a str, WordId)>,
}

impl StoredSentence<'_> {
    /// Where each token stands in the text. The pieces of a contraction stand nowhere.
    pub fn spans(&self) -> Vec<Option<Range<usize>>> {
        // A token may follow a contraction that was passed over, but never a long way off.
        const REACH: usize = 48;
        let mut from = 0;
        let span = |&(form, _): &(&str, WordId)| {
            let rest = &self.text[from..];
            let starts_word =
                |&at: &usize| at == 0 || !rest[..at].ends_with(char::is_alphabetic) || !crate::text::is_word(form);
            let start =
                from + rest.match_indices(form).map(|(at, _)| at).take_while(|&at| at <= REACH).find(starts_word)?;
            from = start + form.len();
            Some(start..from)
        };
        self.tokens.iter().map(span).collect()
    }
}

/// New text, lemmatised as the corpus was.
pub(crate) struct Analysed {
    /// For each token, its lemma.
    pub readings: Vec<Reading>,
    /// The multiword entries among the tokens.
    pub phrases: Vec<Phrase<Reading>>,
}

impl Analysed {
    /// Analyses a sentence's tokens with whatever there is: a language's vocabulary, and for
    /// English the base wordnet. With neither, each token is its own lemma.
    pub fn new(
        profile: &Profile,
        vocabulary: Option<&StoredVocabulary>,
        english: Option<&Base>,
        forms: &[&str],
    ) -> Result<Self> {
        let lexis = Known { vocabulary, english };
        let keys: Vec<Text> = forms.iter().map(|form| profile.key(form)).collect();
        let readings: Vec<Reading> = keys.iter().map(|key| lemmatise(profile, &lexis, key)).collect::<Result<_>>()?;
        let term = |i: usize| Term { form: &keys[i], lemma: &readings[i].key, class: readings[i].class };
        let phrases = find_phrases(profile, keys.len(), term, |_| true, |key, verbal| lexis.phrase(key, verbal))?;
        Ok(Self { readings, phrases })
    }
}

struct Known<'a> {
    vocabulary: Option<&'a StoredVocabulary>,
    english: Option<&'a Base>,
}

impl Known<'_> {
    fn phrase(&self, key: &str, verbal: bool) -> Result<Option<Reading>> {
        let class = match (self.english, self.vocabulary) {
            (Some(base), _) => base
                .senses(key)?
                .iter()
                .find(|sense| (sense.pos == Pos::Verb) == verbal)
                .map(|sense| Class::Content(sense.pos)),
            (None, Some(vocabulary)) => {
                let class = |word| Ok(vocabulary.word(word)?.class);
                vocabulary.find(key)?.phrase(verbal, class)?.map(class).transpose()?
            }
            (None, None) => None,
        };
        Ok(class.map(|class| Reading { key: key.into(), class }))
    }
}

impl Lexis for Known<'_> {
    fn readings(&self, clue: Clue, key: &str) -> Result<Readings> {
        let own = || self.vocabulary.map_or(Ok(Readings::new()), |vocabulary| vocabulary.readings(clue, key));
        Base::readings_or(self.english.filter(|_| clue == Clue::Lemma), key, own)
    }
}

impl Language {
    pub(super) fn open(lang: &Lang, generation: &Generation) -> Result<Option<Self>> {
        let part = |kind| generation.parts.get(part_name(lang, kind).as_str());
        let Some(vocabulary) = part(vocabulary::KIND).map(StoredVocabulary::open).transpose()? else { return Ok(None) };
        let (mut corpora, mut first_sentence, mut first_type) = (Vec::new(), 0u32, 0u32);
        for source in vocabulary.corpora.iter() {
            let part = generation.parts.get(source_part(source?).as_str());
            let segment = Segment::open(part.ok_or_else(|| Error::damaged(format!("a corpus of {lang} is missing")))?)?;
            let (sentences, types) = (segment.sentence_count(), segment.type_count());
            corpora.push(Placed { segment, first_sentence, first_type });
            (first_sentence, first_type) = (first_sentence.saturating_add(sentences), first_type.saturating_add(types));
        }
        Ok(Some(Self {
            lang: lang.clone(),
            profile: Profile::of(lang),
            vocabulary,
            graph: part(graph::KIND).map(|part| StoredGraph::open(part, generation)).transpose()?,
            links: part(links::KIND).map(StoredLinks::open).transpose()?,
            corpora,
        }))
    }

    pub fn graph(&self) -> Result<&StoredGraph> {
        self.graph.as_ref().ok_or_else(|| {
            Error::statement(format!("the database has no corpus for language {}", self.lang))
                .help(format!("add one with INGEST CORPUS \"path\" LANG {}", self.lang))
        })
    }

    pub fn sentence_count(&self) -> u32 {
        self.corpora.last().map_or(0, |last| last.first_sentence + last.segment.sentence_count())
    }

    pub fn token_count(&self) -> Result<u64> {
        self.corpora.iter().map(|corpus| corpus.segment.token_count()).sum()
    }

    pub fn sentence(&self, id: u32) -> Result<StoredSentence<'_>> {
        let (corpus, local) = self.corpus_of(id)?;
        let record = corpus.segment.sentence(local)?;
        let token =
            |&id: &u32| Ok((corpus.segment.token_type(id)?.form, self.vocabulary.types.get(corpus.first_type + id)?));
        let tokens = record.tokens.iter().map(token).collect::<Result<_>>()?;
        Ok(StoredSentence { text: record.text, file: corpus.segment.file_of(local)?, line: record.line, tokens })
    }

    /// Only the words of a sentence, which is much cheaper than all of it.
    pub fn sentence_words(&self, id: u32) -> Result<Vec<WordId>> {
        let (corpus, local) = self.corpus_of(id)?;
        corpus.segment.tokens(local)?.into_iter().map(|id| self.vocabulary.types.get(corpus.first_type + id)).collect()
    }

    /// One token of a sentence, as it is written.
    pub fn form_at(&self, id: u32, position: usize) -> Result<&str> {
        let (corpus, local) = self.corpus_of(id)?;
        let token = corpus.segment.tokens(local)?.get(position).copied();
        token.map_or(Ok(""), |token| Ok(corpus.segment.token_type(token)?.form))
    }

    /// The phrases in a sentence of the corpus, as the build found them.
    pub fn phrases(&self, sentence: &StoredSentence<'_>) -> Result<Vec<Phrase<WordId>>> {
        let keys = |&(form, word): &(&str, WordId)| {
            let word = self.vocabulary.word(word)?;
            Ok((self.profile.key(form), self.profile.key(word.spelling), word.class))
        };
        let keys: Vec<(Text, Text, Class)> = sentence.tokens.iter().map(keys).collect::<Result<_>>()?;
        let term = |i: usize| Term { form: &keys[i].0, lemma: &keys[i].1, class: keys[i].2 };
        let entry =
            |key: &str, verbal| self.vocabulary.find(key)?.phrase(verbal, |word| Ok(self.vocabulary.word(word)?.class));
        find_phrases(&self.profile, keys.len(), term, |_| true, entry)
    }

    /// The words that a typed word means, each with whether it is only an inflection of that word.
    ///
    /// A word that is `wanted` as typed is joined only by the lemma that it stands for in the
    /// corpus; every lemma that it might be a form of is sought when there is no such word.
    pub fn find(&self, typed: &str, wanted: impl Fn(WordId) -> Result<bool>) -> Result<Vec<(WordId, bool)>> {
        let key = self.profile.key(typed);
        let mut found = Vec::new();
        for word in self.vocabulary.find(&key)?.words {
            found.extend(wanted(word)?.then_some((word, false)));
        }
        let lemmas = match found.is_empty() {
            true => self.lemmas_of(typed, &key)?,
            false => self.vocabulary.readings(Clue::Attested, &key)?.into_iter().take(1).collect(),
        };
        for lemma in lemmas.iter().filter(|lemma| lemma.key != key) {
            if let Some(word) = self.vocabulary.word_of(lemma)? {
                found.extend(wanted(word)?.then_some((word, true)));
            }
        }
        Ok(found)
    }

    fn lemmas_of(&self, typed: &str, key: &str) -> Result<Readings> {
        let forms: Vec<&str> = typed.split_whitespace().take(8).collect();
        if forms.len() > 1 {
            let phrases = Analysed::new(&self.profile, Some(&self.vocabulary), None, &forms)?.phrases;
            if let Some(whole) = phrases.into_iter().find(|phrase| phrase.tokens.len() == forms.len()) {
                return Ok([whole.word].into_iter().collect());
            }
        }
        uninflected(&self.profile, &self.vocabulary, key)
    }

    fn corpus_of(&self, sentence: u32) -> Result<(&Placed, u32)> {
        let corpus = self.corpora[..self.corpora.partition_point(|corpus| corpus.first_sentence <= sentence)].last();
        corpus
            .map(|corpus| (corpus, sentence - corpus.first_sentence))
            .ok_or_else(|| Error::damaged("a sentence is missing"))
    }
}
