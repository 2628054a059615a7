//! Lemmatising the corpora. Each distinct token type is lemmatised once, however often it occurs.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::draft::{Draft, hash};
use crate::error::{Error, Result};
use crate::graph::Occurrence;
use crate::model::{Class, Pos, Rows, Tag, Text, WordId};
use crate::monitor::Monitor;
use crate::tables::segment::{Segment, TokenType};
use crate::text::{Clue, LONGEST_SENTENCE, Lexis, Reading, Term, find_phrases, is_word, lemmatise, tidy, uninflected};

/// Sentences that one thread takes at a time.
const CHUNK: u32 = 2048;
/// Chunks that are read before any is added to the whole, since until then they are in memory twice.
const WAVE: usize = 64;

const NO_WORD: WordId = WordId::MAX;

/// The corpora in the draft's numbering.
#[derive(Default)]
pub(super) struct Lemmatised {
    /// For each corpus, the word that each token type is.
    pub types: Vec<Vec<WordId>>,
    /// The content words of every sentence.
    pub sentences: Rows<WordId>,
    pub phrases: Vec<(WordId, Occurrence)>,
}

/// A token type on its way to a word.
struct Type<'a> {
    given: TokenType<'a>,
    key: Text,
    word: Option<WordId>,
}

pub(super) fn read(draft: &mut Draft<'_>, segments: &[Segment], monitor: &Monitor) -> Result<Lemmatised> {
    monitor.progress("lemmatising", 0, None)?;
    let profile = draft.profile;
    let keyed = |segment| -> Result<Vec<Type<'_>>> {
        Ok(Segment::types(segment)?
            .into_par_iter()
            .map(|given| Type { key: profile.key(given.form), given, word: None })
            .collect())
    };
    let mut corpora: Vec<Vec<Type<'_>>> = segments.iter().map(keyed).collect::<Result<_>>()?;
    corpora.iter_mut().flatten().for_each(|token| token.word = add_annotated(draft, token));
    learn_stems(draft);
    draft.clues.conclude();
    draft.order_readings();

    // All are read before any is added, so that no guess rests on another.
    let guesses = corpora.par_iter().flatten().filter(|token| token.word.is_none());
    let guesses: Vec<Reading> =
        guesses.map(|token| monitor.check().and_then(|()| guess(draft, token))).collect::<Result<_>>()?;
    for (token, reading) in corpora.iter_mut().flatten().filter(|token| token.word.is_none()).zip(guesses) {
        let headword = draft.headword(&reading.key);
        let word = draft.word(headword, reading.class);
        if token.key == reading.key {
            draft.spell(word, &tidy(token.given.form), false, token.given.count);
        }
        count(draft, word, token.given.count, token.given.tag);
        token.word = Some(word);
    }

    let mut text = Lemmatised::default();
    for (segment, types) in segments.iter().zip(&corpora) {
        let first_phrase = text.phrases.len();
        read_sentences(draft, segment, types, &mut text, monitor)?;
        let tag = types.iter().any(|token| token.given.tag.is_some()).then_some(Tag::Other);
        text.phrases[first_phrase..].iter().for_each(|&(word, _)| count(draft, word, 1, tag));
        text.types.push(types.iter().map(|token| token.word.unwrap_or_default()).collect());
    }
    Ok(text)
}

fn count(draft: &mut Draft<'_>, word: WordId, times: u64, tag: Option<Tag>) {
    let (word, times) = (&mut draft.words[word as usize], u32::try_from(times).unwrap_or(u32::MAX));
    word.count = word.count.saturating_add(times);
    word.tagged = word.tagged.saturating_add(if tag.is_some() { times } else { 0 });
    word.proper = word.proper.saturating_add(if tag == Some(Tag::ProperNoun) { times } else { 0 });
}

/// Adds the word of a type that comes with both lemma and tag, and learns from it.
fn add_annotated(draft: &mut Draft<'_>, token: &Type<'_>) -> Option<WordId> {
    let TokenType { lemma, tag, count: times, .. } = token.given;
    let spelling = draft.profile.citation(lemma, tag?);
    let key = Some(draft.profile.key(&spelling)).filter(|key| !key.is_empty())?;
    let headword = draft.headword(&key);
    let word = draft.word(headword, tag?.into());
    draft.spell(word, &spelling, false, times);
    count(draft, word, times, tag);
    let reading = draft.reading(word);
    draft.clues.attest(draft.profile, &token.key, &reading, times);
    Some(word)
}

fn learn_stems(draft: &mut Draft<'_>) {
    if draft.profile.has_stemmer() {
        let simple = |&word: &WordId| {
            let word = &draft.words[word as usize];
            word.class.pos().is_some() && !draft.headwords[word.headword as usize].compound
        };
        let lemmas =
            (0..draft.words.len() as WordId).into_par_iter().filter(simple).map(|word| (word, draft.reading(word)));
        let stems: Vec<_> = lemmas.map(|(word, lemma)| (draft.profile.stem(&lemma.key), lemma, word)).collect();
        for (stem, lemma, word) in stems {
            draft.clues.add(Clue::Stem, &stem, lemma, 1 + u64::from(draft.words[word as usize].count));
        }
    }
}

/// The reading of a type that lacks its lemma, its tag or both.
fn guess(draft: &Draft<'_>, token: &Type<'_>) -> Result<Reading> {
    let lemma = Some(draft.profile.key(token.given.lemma)).filter(|key| !key.is_empty());
    let key = lemma.as_ref().unwrap_or(&token.key);
    let Some(class) = token.given.tag.map(Class::from) else { return lemmatise(draft.profile, draft, key) };
    let itself = Reading { key: key.clone(), class };
    if class == Class::Function {
        return Ok(itself);
    }
    let options = [
        draft.readings(Clue::Attested, key)?,
        draft.readings(Clue::Lemma, key)?,
        uninflected(draft.profile, draft, key)?,
    ];
    Ok(options.into_iter().flatten().find(|reading| reading.class == class).unwrap_or(itself))
}

/// What the pass over every token needs of its type, in one cache line.
#[derive(Clone, Copy)]
struct Brief {
    word: WordId,
    class: Class,
    is_word: bool,
    starts_phrase: bool,
    /// The hashed keys of its form and its lemma.
    hashes: [u64; 2],
}

fn read_sentences(
    draft: &Draft<'_>,
    segment: &Segment,
    types: &[Type<'_>],
    text: &mut Lemmatised,
    monitor: &Monitor,
) -> Result<()> {
    let first_words: FxHashSet<u64> = draft.phrase_starts.iter().map(|&(first, _)| first).collect();
    let lemma = |word: WordId| draft.keys[draft.words[word as usize].headword as usize].as_str();
    let brief = |token: &Type<'_>| {
        let word = token.word.unwrap_or_default();
        let hashes = [hash(&token.key), hash(lemma(word))];
        let starts_phrase = hashes.iter().any(|hash| first_words.contains(hash));
        Brief { word, class: draft.words[word as usize].class, is_word: is_word(&token.key), starts_phrase, hashes }
    };
    let briefs: Vec<Brief> = types.par_iter().map(brief).collect();
    // Small enough to stay in the cache, unlike the briefs.
    let content_words: Vec<WordId> =
        briefs.iter().map(|token| if token.class == Class::Function { NO_WORD } else { token.word }).collect();
    let (first, total) = (text.sentences.len() as u32, segment.sentence_count());
    let entry = |key: &str, verbal| {
        draft
            .find(key)
            .map_or(Ok(None), |headword| headword.phrase(verbal, |word| Ok(draft.words[word as usize].class)))
    };

    let read_chunk = |chunk: u32| -> Result<Lemmatised> {
        monitor.progress("lemmatising", (chunk * CHUNK).into(), Some(total.into()))?;
        let (mut read, mut tokens) = (Lemmatised::default(), Vec::new());
        for sentence in chunk * CHUNK..total.min((chunk + 1) * CHUNK) {
            let ids = segment.tokens(sentence)?;
            if ids.iter().any(|&id| id as usize >= briefs.len()) {
                return Err(Error::damaged("a sentence has an unknown token"));
            }
            read.sentences.push(ids.iter().map(|&id| content_words[id as usize]).filter(|&word| word != NO_WORD));
            if first_words.is_empty() {
                continue;
            }
            tokens.clear();
            tokens.extend(ids.iter().map(|&id| briefs[id as usize]));
            let is_content = |token: &&Brief| token.class != Class::Function;
            let term = |i: usize| Term {
                form: &types[ids[i] as usize].key,
                lemma: lemma(tokens[i].word),
                class: tokens[i].class,
            };
            for phrase in find_phrases(draft.profile, tokens.len(), term, |i| may_start(draft, &tokens[i..]), entry)? {
                let content = |tokens: &[Brief]| tokens.iter().filter(is_content).count() as u16;
                let (position, length) = (content(&tokens[..phrase.tokens.start]), content(&tokens[phrase.tokens]));
                read.phrases.push((phrase.word, Occurrence { sentence: first + sentence, position, length }));
            }
        }
        Ok(read)
    };
    let content = types.iter().zip(&content_words).filter(|&(_, &word)| word != NO_WORD);
    // Damaged counts must not ask for more than the sentences could hold.
    let most = total as usize * LONGEST_SENTENCE;
    let expected = content.fold(0usize, |sum, (token, _)| sum.saturating_add(token.given.count as usize));
    text.sentences.reserve(total as usize, expected.min(most));
    for wave in Vec::from_iter(0..total.div_ceil(CHUNK)).chunks(WAVE) {
        for chunk in wave.par_iter().copied().map(read_chunk).collect::<Result<Vec<_>>>()? {
            text.sentences.append(&chunk.sentences);
            text.phrases.extend(chunk.phrases);
        }
    }
    Ok(())
}

/// Whether some phrase starts like these tokens, which spares most positions any lookup by string.
fn may_start(draft: &Draft<'_>, tokens: &[Brief]) -> bool {
    let follow = |a: &Brief, b: &Brief| {
        a.hashes.iter().any(|&a| b.hashes.iter().any(|&b| draft.phrase_starts.contains(&(a, b))))
    };
    match tokens {
        [first, ..] if !first.starts_phrase => false,
        [first, second, ..] if follow(first, second) => true,
        [first, gap, verb, ..] => gap.is_word && verb.class == Class::Content(Pos::Verb) && follow(first, verb),
        _ => false,
    }
}
