//! Resolves a lexicon and its extensions into the base wordnet.

use compact_str::format_compact;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::is_usual_id;
use super::{Entry, Lexicon, PartOfSpeech, Sense, Synset, ili_number, take_back};
use crate::error::{Error, Result};
use crate::model::{Pos, Rows, SynsetId, SynsetKey, Text};
use crate::report::Report;
use crate::text::tidy;
use crate::wordnet::{self, Contents, Exception, Member};

/// Where offsets start for synsets whose ids hold none: far above any of Princeton's, and still eight digits.
const MADE_UP_OFFSETS: u32 = 90_000_000;

/// The contents of `lexicon` with all that `extensions` add. What refers to nothing is left out and counted.
pub(crate) fn base(lexicon: &Lexicon, extensions: &[&Lexicon], report: &mut Report) -> Result<Contents> {
    let parts: Vec<&Lexicon> = [lexicon].into_iter().chain(extensions.iter().copied()).collect();
    let (synsets, entries) = rayon::join(|| keyed_synsets(&parts, report), || Entries::new(&parts));
    if synsets.is_empty() {
        return Err(Error::input(format!("the wordnet {} has no synsets", lexicon.header.id))
            .in_file(&lexicon.header.file)
            .help("ingest a whole English wordnet, such as Princeton's database files or omw-en"));
    }
    let synset_ids: FxHashMap<&str, SynsetId> = synsets.iter().map(|(_, synset)| synset.id.as_str()).zip(0..).collect();
    let senses = placed_senses(&parts, &entries, &synsets, &synset_ids, report)?;
    let (places, frames) = rayon::join(|| places(&senses), || Frames::new(&parts));
    let external_senses = extensions.iter().flat_map(|part| part.senses()).map(|pair| pair.1).filter(|s| s.external);
    let external_synsets = extensions.iter().flat_map(|part| &part.synsets).filter(|synset| synset.external);
    let resolver = Resolver {
        lexicon_id: &lexicon.header.id,
        synset_ids,
        senses: &senses,
        places,
        frames,
        sense_additions: external_senses.into_group_map_by(|sense| sense.id.as_str()).into_iter().collect(),
        synset_additions: external_synsets.into_group_map_by(|synset| synset.id.as_str()).into_iter().collect(),
    };

    let (resolved, dangling): (Vec<_>, Vec<usize>) =
        synsets.par_iter().enumerate().map(|(id, &(key, synset))| resolver.synset(id as SynsetId, key, synset)).unzip();
    for ((_, synset), _) in synsets.iter().zip(dangling).filter(|&(_, count)| count > 0) {
        report.flaw("a synset with relations that queries cannot follow", &lexicon.header.file, synset.line.into());
    }
    Ok(Contents {
        id: lexicon.header.id.clone(),
        version: lexicon.header.version.clone(),
        synsets: resolved,
        exceptions: exceptions(&parts, &entries),
        frames: resolver.frames.texts.iter().map(|text| text.to_string()).collect(),
    })
}

/// The declared synsets in order of their keys.
fn keyed_synsets<'a>(parts: &[&'a Lexicon], report: &mut Report) -> Vec<(SynsetKey, &'a Synset)> {
    let located = |part: &&'a Lexicon| std::iter::repeat(&part.header.file).zip(&part.synsets);
    let declared = || parts.iter().flat_map(located).filter(|(_, synset)| !synset.external);
    let mut member_pos = FxHashMap::default();
    if declared().any(|(_, synset)| synset.pos.is_none()) {
        let senses = parts.iter().flat_map(|part| part.senses());
        member_pos.extend(senses.filter_map(|(entry, sense)| Some((sense.synset.as_str(), entry.pos?))));
    }
    let (mut keyed, mut unkeyed, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (file, synset) in declared() {
        let key = SynsetKey::parse(&synset.id);
        let stated = synset.pos.or_else(|| member_pos.get(synset.id.as_str()).copied());
        match (stated.map_or(key.map(|key| key.pos), PartOfSpeech::pos), key) {
            (Some(pos), Some(key)) if key.pos == pos && taken.insert(key) => keyed.push((key, synset)),
            (Some(pos), _) => unkeyed.push((pos, synset)),
            (None, _) => {
                report.flaw("not a noun, verb, adjective or adverb, so not in queries", file, synset.line.into())
            }
        }
    }
    let mut offsets = MADE_UP_OFFSETS + 1..;
    for (pos, synset) in unkeyed {
        let free = offsets.by_ref().map(|offset| SynsetKey { pos, offset }).find(|key| !taken.contains(key));
        keyed.extend(free.map(|key| (key, synset)));
    }
    keyed.sort_by_key(|pair| pair.0);
    keyed
}

/// Finds the entry that an extension's external entry stands for.
struct Entries<'a>(FxHashMap<&'a str, &'a Entry>);

impl<'a> Entries<'a> {
    fn new(parts: &[&'a Lexicon]) -> Self {
        let all = || parts.iter().flat_map(|part| &part.entries);
        let wanted: FxHashSet<_> = all().filter(|entry| entry.external).map(|entry| &entry.id).collect();
        let declared = all().filter(|entry| !entry.external && wanted.contains(&entry.id));
        Self(declared.map(|entry| (entry.id.as_str(), entry)).collect())
    }

    fn declared(&self, entry: &'a Entry) -> Option<&'a Entry> {
        if entry.external { self.0.get(entry.id.as_str()).copied() } else { Some(entry) }
    }
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    entry: &'a Entry,
    sense: &'a Sense,
    rank: u16,
}

/// Each synset's senses, in the order that the synset lists them.
fn placed_senses<'a>(
    parts: &[&'a Lexicon],
    entries: &Entries<'a>,
    synsets: &[(SynsetKey, &Synset)],
    synset_ids: &FxHashMap<&str, SynsetId>,
    report: &mut Report,
) -> Result<Rows<Placed<'a>>> {
    // WordNet's largest synset has 28. The work for each member grows with their number.
    const MAX_MEMBERS: usize = 5_000;
    let mut senses = Vec::new();
    for (file, listed) in parts.iter().flat_map(|part| std::iter::repeat(&part.header.file).zip(&part.entries)) {
        let entry = entries.declared(listed);
        let earlier = entry.filter(|_| listed.external).map_or(0, |entry| entry.senses.len());
        for (position, sense) in listed.senses.iter().filter(|sense| !sense.external).enumerate() {
            let rank = if sense.n > 0 { sense.n } else { (earlier + position + 1).try_into().unwrap_or(u16::MAX) };
            match entry.zip(synset_ids.get(sense.synset.as_str())) {
                Some((entry, &synset)) => senses.push((synset, Placed { entry, sense, rank })),
                None => take_back(report, "synset or entry not in the base wordnet", file, sense.line.into()),
            }
        }
    }
    senses.par_sort_by_key(|pair| pair.0);
    senses.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(|members| {
        synsets[members[0].0 as usize].1.sort_members(members, |(_, placed)| (placed.entry, placed.sense));
    });
    let (mut rows, mut rest) = (Rows::default(), senses.as_slice());
    for ((_, synset), id) in synsets.iter().zip(0..) {
        let members;
        (members, rest) = rest.split_at(rest.iter().take_while(|pair| pair.0 == id).count());
        if members.len() > MAX_MEMBERS {
            return Err(Error::input(format!("the synset {} has more than {MAX_MEMBERS} members", synset.id))
                .in_file(&parts[0].header.file)
                .help("check that each sense names its own synset"));
        }
        rows.push(members.iter().map(|pair| pair.1));
    }
    Ok(rows)
}

/// Each sense's synset and its index among the members.
fn places<'a>(senses: &Rows<Placed<'a>>) -> FxHashMap<&'a str, (SynsetId, u16)> {
    let mut places = FxHashMap::with_capacity_and_hasher(senses.items().len(), Default::default());
    for (members, synset) in senses.iter().zip(0..) {
        places.extend(members.iter().enumerate().map(|(at, placed)| (placed.sense.id.as_str(), (synset, at as u16))));
    }
    places
}

/// The verb frames, which senses name by id or which name their senses.
#[derive(Default)]
struct Frames<'a> {
    texts: Vec<&'a str>,
    by_id: FxHashMap<&'a str, u16>,
    by_sense: FxHashMap<&'a str, Vec<u16>>,
}

impl<'a> Frames<'a> {
    fn new(parts: &[&'a Lexicon]) -> Self {
        let (mut frames, mut by_text) = (Self::default(), FxHashMap::default());
        let shared = parts.iter().flat_map(|part| &part.header.frames).map(|frame| (frame, &[][..]));
        let entries = parts.iter().flat_map(|part| &part.entries);
        let local = entries.flat_map(|entry| entry.frames.iter().map(|frame| (frame, &entry.senses[..])));
        for (frame, entry_senses) in shared.chain(local) {
            let index = *by_text.entry(&frame.text).or_insert_with(|| {
                frames.texts.push(&frame.text);
                frames.texts.len() - 1
            });
            let Ok(index) = u16::try_from(index) else { continue };
            frames.by_id.insert(&frame.id, index);
            let implied = entry_senses.iter().map(|sense| sense.id.as_str()).take_while(|_| frame.senses.is_empty());
            for sense in frame.senses.split_ascii_whitespace().chain(implied) {
                frames.by_sense.entry(sense).or_default().push(index);
            }
        }
        frames
    }

    fn of(&self, sense: &Sense) -> Vec<u16> {
        let naming = self.by_sense.get(sense.id.as_str()).into_iter().flatten();
        sense.frame_ids().filter_map(|id| self.by_id.get(id)).chain(naming).copied().sorted_unstable().dedup().collect()
    }
}

struct Resolver<'a> {
    lexicon_id: &'a str,
    synset_ids: FxHashMap<&'a str, SynsetId>,
    senses: &'a Rows<Placed<'a>>,
    places: FxHashMap<&'a str, (SynsetId, u16)>,
    frames: Frames<'a>,
    sense_additions: FxHashMap<&'a str, Vec<&'a Sense>>,
    synset_additions: FxHashMap<&'a str, Vec<&'a Synset>>,
}

impl Resolver<'_> {
    /// The synset, and how many of its relations and its members' lead nowhere.
    fn synset(&self, id: SynsetId, key: SynsetKey, synset: &Synset) -> (wordnet::Synset, usize) {
        let added = self.synset_additions.get(synset.id.as_str()).into_iter().flatten().copied();
        let parts = [synset].into_iter().chain(added);
        let mut dangling = 0;
        let mut relations = Vec::with_capacity(synset.relations.len());
        for pointer in parts.clone().flat_map(|part| &part.relations) {
            match self.synset_ids.get(pointer.target.as_str()) {
                Some(&target) => relations.push((pointer.relation, target)),
                None => dangling += 1,
            }
        }
        let mut examples = Vec::with_capacity(synset.examples.len());
        let of_senses = self.senses[id].iter().flat_map(|placed| self.parts(placed.sense)).flat_map(|s| &*s.examples);
        let phrases = parts.clone().flat_map(|part| &part.examples).chain(of_senses);
        examples.extend(phrases.filter(|example| !example.text.trim().is_empty()).map(|e| e.text.to_string()));
        let definitions = parts.flat_map(|part| &part.definitions).map(|phrase| phrase.text.trim());
        let is_usual = is_usual_id(&synset.id, self.lexicon_id) && SynsetKey::parse(&synset.id) == Some(key);
        let resolved = wordnet::Synset {
            key,
            id: if is_usual { Text::default() } else { synset.id.clone() },
            ili: ili_number(&synset.ili),
            satellite: synset.pos == Some(PartOfSpeech::SATELLITE),
            lexfile: synset.lexfile.clone(),
            definition: definitions.filter(|text| !text.is_empty()).join("; "),
            examples,
            members: self.senses[id].iter().map(|placed| self.member(placed, &mut dangling)).collect(),
            relations: without_repeats(relations),
        };
        (resolved, dangling)
    }

    /// A sense, and what extensions add to it.
    fn parts<'s>(&'s self, sense: &'s Sense) -> impl Iterator<Item = &'s Sense> {
        [sense].into_iter().chain(self.sense_additions.get(sense.id.as_str()).into_iter().flatten().copied())
    }

    fn member(&self, &Placed { entry, sense, rank }: &Placed, dangling: &mut usize) -> Member {
        let mut relations = Vec::with_capacity(sense.relations.len());
        for pointer in self.parts(sense).flat_map(|part| &part.relations) {
            // A relation to a whole synset leads to its first member.
            let first_member = || {
                let synset = *self.synset_ids.get(pointer.target.as_str())?;
                self.senses[synset].first().map(|_| (synset, 0))
            };
            match self.places.get(pointer.target.as_str()).copied().or_else(first_member) {
                Some((synset, member)) => relations.push((pointer.relation, synset, member)),
                None => *dangling += 1,
            }
        }
        let counts = self.parts(sense).flat_map(|part| &*part.counts).filter_map(|count| count.text.parse().ok());
        Member {
            lemma: spelling(&entry.lemma.written),
            rank,
            count: counts.fold(0, u32::saturating_add),
            key_tail: key_tail(sense),
            frames: self.frames.of(sense),
            relations: without_repeats(relations),
        }
    }
}

/// [`tidy`], without the cost where it plainly has nothing to do.
fn spelling(written: &Text) -> Text {
    if written.bytes().all(|b| b.is_ascii_alphanumeric()) { written.clone() } else { tidy(written) }
}

fn without_repeats<T: Copy + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    // Short lists, which are nearly all, are checked without a hash set.
    if items.len() > 32 || (1..items.len()).any(|at| items[..at].contains(&items[at])) {
        let mut seen = FxHashSet::default();
        items.retain(|&item| seen.insert(item));
    }
    items
}

/// The sense key from its `%` on. The Open English WordNet writes `dog%1:05:00::` as the id `oewn-dog__1.05.00..`.
fn key_tail(sense: &Sense) -> Text {
    if let Some(at) = sense.identifier.rfind('%') {
        return sense.identifier[at..].into();
    }
    let fields = sense.id.rsplit_once("__").and_then(|(_, tail)| tail.splitn(4, '.').collect_tuple());
    match fields.and_then(|(pos, file, id, head): (&str, _, _, &str)| Some((pos, file, id, head.rsplit_once('.')?))) {
        Some((pos, file, id, (head, head_id))) => {
            let head = head.replace("-ap-", "'").replace("-apos-", "'").replace("--", "-");
            format_compact!("%{pos}:{file}:{id}:{head}:{head_id}")
        }
        None => Text::default(),
    }
}

fn exceptions<'a>(parts: &[&'a Lexicon], entries: &Entries<'a>) -> Vec<Exception> {
    let mut exceptions: Vec<_> = parts.iter().flat_map(|part| &part.header.exceptions).cloned().collect();
    for listed in parts.iter().flat_map(|part| &part.entries).filter(|entry| !entry.forms.is_empty()) {
        let Some(entry) = entries.declared(listed) else { continue };
        let Some(pos): Option<Pos> = entry.pos.and_then(PartOfSpeech::pos) else { continue };
        for form in listed.forms.iter().filter(|form| !form.external) {
            exceptions.push(Exception { form: tidy(&form.written), pos, lemma: tidy(&entry.lemma.written) });
        }
    }
    exceptions.sort_unstable_by(|a, b| (&a.form, a.pos, &a.lemma).cmp(&(&b.form, b.pos, &b.lemma)));
    exceptions.dedup();
    exceptions
}
