//! Training both networks from nothing, on several languages at once.

use super::learning::{Lesson, Schedule};
use super::network::Network;
use super::{Ranker, Study};
use crate::error::Result;
use crate::links::{Labels, Settings};
use crate::monitor::Monitor;

/// The pull on a wordnet's own correction is strong, so that it teaches order as much as readers do.
const SCHEDULE: Schedule = Schedule { steps: 4000, rate: 0.01, pull: 2e-3, bias_pull: 0.3 };

/// One language, built from one choice of sources, with its labels.
pub(crate) struct Course<'a> {
    /// After its first pass only.
    pub study: Study<'a>,
    pub labels: Labels,
    /// How many of the judgments, which set the scale of `p`, go into each step.
    pub judgments: usize,
    /// How many labels from the curated wordnet do.
    pub curated: usize,
    /// Courses with one number have the same curated wordnet.
    pub language: usize,
}

pub(crate) fn train(mut courses: Vec<Course<'_>>, monitor: &Monitor) -> Result<Ranker> {
    let first = learn(&courses);
    for course in &mut courses {
        course.study.reconsider(&first, &Settings::default(), monitor)?;
    }
    Ok(Ranker { first, second: learn(&courses) })
}

fn learn(courses: &[Course<'_>]) -> Network {
    let mut lessons = Vec::new();
    for &Course { ref study, ref labels, judgments, curated, language } in courses {
        let (judged, listed) = (study.judged(&labels.judgments), study.listed(&labels.curated));
        lessons.push(Lesson { examples: study.examples(&judged), batch: judgments, bias: None });
        lessons.push(Lesson { examples: study.examples(&listed), batch: curated, bias: Some(language) });
    }
    lessons.retain(|lesson| !lesson.examples.is_empty());
    Network::train(&lessons, SCHEDULE)
}
