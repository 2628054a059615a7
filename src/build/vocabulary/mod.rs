//! Gathering a language's words from its dictionaries, wordnets and corpora, and turning its
//! corpora into sequences of those words.

mod draft;
mod inflection;
mod listed;
mod text;

use draft::Draft;
use itertools::Itertools;

use super::Reports;
use crate::error::Result;
use crate::graph::{Corpus, Occurrence, Postings};
use crate::model::{Lang, SynsetId, Text, WordId};
use crate::monitor::Monitor;
use crate::store::Scratch;
use crate::tables::catalog::SourceKind;
use crate::tables::segment::Segment;
use crate::tables::vocabulary::Vocabulary;
use crate::tables::{Tables, sources};
use crate::text::Profile;
use crate::wordnet::{Wordnet, lexicon};

/// Bytes of lemmatised text and postings above which the postings are spilled to disk.
const DEFAULT_MEMORY: u64 = 1 << 30;

/// A link that an ingested wordnet states.
#[derive(Clone, Debug)]
pub(crate) struct Curated {
    pub word: WordId,
    pub synset: SynsetId,
    /// 1 in a wordnet that people made.
    pub confidence: f32,
    pub spelling: Text,
}

/// The vocabulary; the links of the language's wordnets, by word and synset; and its corpus.
pub(super) fn build(
    tables: &Tables,
    wordnet: Option<&Wordnet>,
    lang: &Lang,
    reports: &mut Reports,
    spill_to: &std::path::Path,
    monitor: &Monitor,
) -> Result<(Vocabulary, Vec<Curated>, Corpus)> {
    let (profile, stage) = (Profile::of(lang), format!("gathering the words of {lang}"));
    let english = tables.base.as_ref().filter(|_| *lang == Lang::ENGLISH);
    let mut draft = Draft::new(&profile, english);
    for source in tables.catalog.sources_of(SourceKind::Dictionary, lang) {
        monitor.progress(&stage, 0, None)?;
        draft.add_dictionary(&source.name, sources::dictionary(tables.source(source)?)?, wordnet);
    }
    let mut curated: Vec<Curated> = Vec::new();
    if let Some(wordnet) = wordnet.filter(|_| english.is_none()) {
        for source in tables.catalog.sources_of(SourceKind::Wordnet, lang) {
            monitor.progress(&stage, 0, None)?;
            for lexicon in sources::lexicons(tables.source(source)?, |header| header.lang == *lang)? {
                let mut unheard = Default::default();
                let report = reports.get_mut(&source.id).unwrap_or(&mut unheard);
                let (links, first) = (lexicon::links(&lexicon, wordnet, report), curated.len());
                curated
                    .extend(links.into_iter().filter_map(|link| draft.add_curated(link, wordnet, source.confidence)));
                let added = curated[first..].iter().map(|link| (link.word, link.synset));
                let merged = added.len() - added.unique().count();
                if merged > 0 {
                    report
                        .note(format!("merged {merged} that repeat a word of their synset in another case or spacing"));
                }
            }
        }
    }

    let corpora = tables.catalog.sources_of(SourceKind::Corpus, lang);
    let segments: Vec<Segment> =
        corpora.iter().map(|source| Segment::open(tables.source(source)?)).collect::<Result<_>>()?;
    let mut text = text::read(&mut draft, &segments, monitor)?;
    let (mut vocabulary, numbers) = draft.finish();
    let renumber = |word: &mut WordId| *word = numbers[*word as usize];

    curated.iter_mut().for_each(|link| renumber(&mut link.word));
    curated.sort_by(|a, b| (a.word, a.synset).cmp(&(b.word, b.synset)).then(b.confidence.total_cmp(&a.confidence)));
    curated.dedup_by_key(|link| (link.word, link.synset));
    text.types.iter_mut().flatten().chain(text.sentences.items_mut()).for_each(renumber);
    text.phrases.iter_mut().for_each(|(word, _)| renumber(word));
    vocabulary.corpora = corpora.iter().map(|source| source.id).zip(text.types).collect();
    let occurring = vocabulary.words.partition_point(|word| word.count > 0);
    let occurrences = text.sentences.items().len() + text.phrases.len();
    let needed = size_of_val(text.sentences.items()) + occurrences * size_of::<Occurrence>();
    let postings: Postings = match needed as u64 > tables.catalog.memory.unwrap_or(DEFAULT_MEMORY) {
        true => Box::new(Scratch::zeroed(occurrences, spill_to)?),
        false => Box::new(bytemuck::zeroed_vec::<Occurrence>(occurrences)),
    };
    Ok((vocabulary, curated, Corpus::with_postings(occurring, text.sentences, &text.phrases, postings)))
}
