//! `REVIEW`.

use super::links::cells;
use super::{Call, Flow, Out, Read, Takes, columns};
use crate::error::Result;
use crate::links::review;
use crate::lookup::Linked;
use crate::tables::links::Rank;

/// Links with `p` in this range teach the most, so the rest are not looked at until these run out.
const DOUBTFUL: (f32, f32) = (0.4, 0.9);

pub(super) static REVIEW: Read = Read::new(
    Takes::Nothing,
    columns![word: Word, lang: Lang, pos: Pos, synset: Synset, p: Float, theta: Float, lemmas: Text, gloss: Text, examples: Text],
    "order the doubtful links by what their judgment would teach, and then the others",
    review,
);

fn review<'a>(call: &Call<'a, '_>, out: &mut Out<'_, 'a>) -> Flow {
    let (languages, mut any) = (Linked::all(call.tables(), call.lang)?, false);
    for doubtful in [true, false] {
        for linked in &languages {
            let start = linked.links.first_not(|p| p > DOUBTFUL.1)?;
            let end = linked.links.first_not(|p| p >= DOUBTFUL.0)?;
            let ranks =
                if doubtful { (start..end).collect() } else { (0..start).chain(end..linked.links.len()).collect() };
            for rank in queue(linked, ranks)? {
                let Some(sense) = linked.built(rank)? else { continue };
                any = true;
                let examples = sense.synset.examples()?.join("; ").into();
                out.row(&[&cells(&sense)[..REVIEW.columns.len() - 1], &[examples]].concat())?;
            }
        }
    }
    if !any {
        call.monitor.note("there is no estimated link left to judge");
    }
    Ok(())
}

/// Judged links keep their places, so that judging one does not reshuffle the others.
fn queue(linked: &Linked<'_>, ranks: Vec<Rank>) -> Result<Vec<Rank>> {
    let mut estimated = Vec::new();
    for rank in ranks {
        let link = linked.links.link(rank)?;
        if !link.curated {
            estimated.push((rank, (link.p, link.word, linked.language.vocabulary.word(link.word)?.count)));
        }
    }
    Ok(review::order(estimated.iter().map(|&(_, link)| link)).into_iter().map(|at| estimated[at].0).collect())
}
