//! `WHY`. The build stores what each kind of evidence did to a link's `p`; the facts that go with
//! each are looked up when asked for.

mod facts;

use facts::Facts;
use itertools::Itertools;

use super::{Call, Flow, Out, Read, Takes, columns, probability};
use crate::error::Result;
use crate::links::{Kind, Method};
use crate::lookup::{Linked, Synset};
use crate::numeric::sigmoid;
use crate::query::relational::Value;
use crate::tables::links::Rank;

pub(super) static WHY: Read = Read {
    per_sense: true,
    ..Read::new(
        Takes::Link,
        columns![evidence: Text, effect: Float, detail: Text, word: Word, lang: Lang, synset: Synset, p: Float],
        "look the link up in the synset index, and read its stored evidence",
        why,
    )
};

struct Reason {
    evidence: &'static str,
    /// On the log-odds.
    effect: Option<f32>,
    detail: String,
}

impl Reason {
    fn told(evidence: &'static str, detail: impl Into<String>) -> Self {
        Self { evidence, effect: None, detail: detail.into() }
    }
}

fn why<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let (synset, mut found) = (call.synset()?, false);
    for linked in Linked::all(call.tables(), call.word_lang())? {
        let language = linked.language;
        let words = language.find(call.word(), |word| Ok(linked.links.find(&[word], synset.id)?.is_some()))?;
        let rank = words.first().map_or(Ok(None), |&(word, _)| linked.links.find(&[word], synset.id))?;
        let link = rank.map(|rank| linked.links.link(rank)).transpose()?;
        let word = link.map(|link| language.vocabulary.word(link.word)).transpose()?.map(|word| word.spelling);
        let verdict = linked.verdicts.get(&language.profile.key(word.unwrap_or(call.word())), synset.id);
        let Some(word) = word.or(verdict.map(|verdict| verdict.judgment.word.as_str())) else { continue };
        found = true;

        let judged = verdict.map(|verdict| match verdict.judgment.right {
            true => Reason::told("judgment", "accepted, which overrides all other evidence"),
            false => Reason::told("judgment", "rejected, which overrides all other evidence"),
        });
        let p = verdict.map(|verdict| f32::from(verdict.judgment.right)).or(link.map(|link| link.p));
        let built = rank.map_or(Ok(Vec::new()), |rank| reasons(call, linked, rank, synset))?;
        for Reason { evidence, effect, detail } in judged.into_iter().chain(built) {
            let effect = effect.map(|effect| (f64::from(effect) * 100.0).round() / 100.0);
            let about: [Value<'a>; 4] =
                [word.into(), (&language.lang).into(), synset.key().into(), p.map(probability).into()];
            out.row(&[[evidence.into(), effect.into(), detail.into()].as_slice(), &about].concat())?;
        }
    }
    if !found {
        let (key, lemmas) = (synset.key(), synset.summary.lemmas);
        call.note_missing(call.word(), &format!("has no estimated link to {key} ({lemmas}); SENSES lists its links"))?;
    }
    Ok(())
}

fn reasons(call: &Call<'_, '_>, linked: Linked<'_>, rank: Rank, synset: Synset<'_>) -> Result<Vec<Reason>> {
    let (link, effects) = (linked.links.link(rank)?, linked.links.effects(rank)?);
    let Some(about) = linked.links.about()? else {
        return Ok(vec![Reason::told("slice", "a slice keeps p, but not the evidence for it")]);
    };
    let facts = Facts::new(call.tables().base()?, linked, link, synset)?;
    let is_sampled = about.method != Method::Ranked && facts.is_sampled();
    let mut reasons = Vec::new();
    if link.curated {
        reasons.push(Reason::told("wordnet", "a wordnet that people made has this link, so p is 1"));
    } else if effects.map_or(!is_sampled || link.p > link.theta, |effects| link.p > effects.most_p(about.baseline)) {
        reasons
            .push(Reason::told("wordnet", format!("an automatic wordnet has this link, with confidence {}", link.p)));
    }
    if let Some(effects) = effects {
        let detail =
            format!("an average candidate has p = {:.2}; the effects add to its log-odds", sigmoid(about.baseline));
        reasons.push(Reason { evidence: "starting point", effect: Some(about.baseline), detail });
        for (kind, effect) in effects.iter().sorted_by(|a, b| b.1.abs().total_cmp(&a.1.abs())) {
            reasons.push(Reason { evidence: kind.as_str(), effect: Some(effect), detail: facts.tell(kind)? });
        }
    } else if is_sampled {
        reasons.push(Reason::told("method", format!("under {}, p is theta", about.method.as_str())));
        for kind in [Kind::Translations, Kind::Corpus] {
            reasons.push(Reason::told(kind.as_str(), facts.tell(kind)?));
        }
    }
    Ok(reasons)
}
