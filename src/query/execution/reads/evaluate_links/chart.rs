//! An evaluation's curves as SVG: precision by size, and precision by `p`.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::Trial;
use crate::error::{Error, Result};
use crate::formats::output::Destination;
use crate::links::measures::{Measures, curve};

/// The most points on a line.
const POINTS: usize = 300;

/// The first few judged links, over which precision only jumps about.
const ERRATIC: usize = 9;

type Line = Vec<(f64, f64)>;

pub(super) struct Curves {
    /// Each setting as `name = value`.
    settings: Vec<String>,
    by_size: Line,
    by_p: Line,
    is_measured: bool,
}

impl Curves {
    /// With nothing to measure against, the curve is the precision that `p` leads one to expect.
    pub fn of(trial: &Trial, is_measured: bool) -> Self {
        let expected = trial.links.iter().zip(1..).scan(0.0, |sum, (link, size)| {
            *sum += f64::from(link.p);
            Some((size, *sum / size as f64))
        });
        let points = if is_measured { curve(&trial.links).skip(ERRATIC).collect_vec() } else { expected.collect() };
        let by_size = points.iter().step_by(points.len().div_ceil(POINTS).max(1)).chain(points.last());
        let bins = trial.links.chunk_by(|a, b| a.bin() == b.bin()).map(Measures::of);
        Self {
            settings: trial.settings.to_string().split(", ").map(str::to_owned).collect(),
            by_size: by_size.map(|&(size, precision)| (size as f64, precision)).collect(),
            by_p: bins.filter_map(|bin| Some((bin.expected, bin.precision()?))).collect(),
            is_measured,
        }
    }
}

pub(super) fn write(trials: &[Curves], mut out: Destination, path: &Path) -> Result<()> {
    let mut svg = String::new();
    draw(trials, &mut svg).map_err(|cause| Error::io(path, std::io::Error::other(cause.to_string())))?;
    out.write_all(svg.as_bytes()).map_err(|cause| Error::io(path, cause))?;
    out.finish()
}

type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn draw(trials: &[Curves], svg: &mut String) -> Drawn {
    // A line is named by its method and by the settings in which the trials differ.
    let differs = |at: usize| at == 0 || !trials.iter().map(|trial| &trial.settings[at]).all_equal();
    let name = |trial: &Curves| {
        trial.settings.iter().enumerate().filter(|&(at, _)| differs(at)).map(|(_, setting)| setting).join(", ")
    };
    let is_measured = trials.iter().any(|trial| trial.is_measured);
    let page = SVGBackend::with_string(svg, (if is_measured { 1100 } else { 680 }, 440)).into_drawing_area();
    page.fill(&WHITE)?;
    let (left, right) = page.split_horizontally(680);
    let by_size = trials.iter().map(|trial| (name(trial), &trial.by_size)).collect_vec();
    let largest = by_size.iter().filter_map(|(_, line)| line.last()).fold(10.0, |largest, point| point.0.max(largest));
    plot(
        &left,
        ["links, by falling p", if is_measured { "precision" } else { "expected precision" }],
        largest,
        &by_size,
    )?;
    if is_measured {
        let mut by_p = trials.iter().map(|trial| (name(trial), &trial.by_p)).collect_vec();
        let diagonal = vec![(0.0, 0.0), (1.0, 1.0)];
        by_p.push(("perfect calibration".into(), &diagonal));
        plot(&right, ["p", "precision"], 1.0, &by_p)?;
    }
    page.present()
}

fn plot(area: &DrawingArea<SVGBackend<'_>, Shift>, [x, y]: [&str; 2], width: f64, lines: &[(String, &Line)]) -> Drawn {
    let mut chart = ChartBuilder::on(area)
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(50)
        .build_cartesian_2d(0.0..width, 0.0..1.0)?;
    let decimals = usize::from(width <= 1.0);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_label_formatter(&|x| format!("{x:.decimals$}"))
        .x_desc(x)
        .y_desc(y)
        .draw()?;
    for (at, (name, line)) in lines.iter().enumerate() {
        let style = Palette99::pick(at).stroke_width(2);
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
        chart.draw_series(LineSeries::new(line.iter().copied(), style))?.label(name).legend(key);
    }
    chart.configure_series_labels().position(SeriesLabelPosition::LowerRight).background_style(WHITE.mix(0.8)).draw()
}
