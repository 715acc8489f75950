//! The proved count and the rivals' against the slack.

use anyhow::Result;
use planted_model::words::real;
use planted_solve::Stability;
use plotters::prelude::*;

use super::canvas::{Canvas, FONT, SIDE, above_legend, colour, page};

pub(super) const HEIGHT: u32 = 340;

/// That picture alone.
pub fn svg(stability: &Stability) -> Result<String> {
    page(
        "how far a nearly best answer can be from this one",
        (SIDE, HEIGHT + 100),
        |canvas| draw(canvas, stability),
    )
}

pub(super) fn draw(canvas: &Canvas, it: &Stability) -> Result<()> {
    let proved = Vec::from_iter(
        it.curve
            .iter()
            .filter_map(|&(slack, count, _)| Some((100.0 * slack, count? as f64))),
    );
    let seen = Vec::from_iter(
        it.curve
            .iter()
            .map(|&(slack, _, count)| (100.0 * slack, count as f64)),
    );
    let styles = [5, 0].map(|index| colour(Some(index)));
    let names = [
        if proved.is_empty() {
            "nothing is proved"
        } else {
            "proved: at most"
        },
        "found: at least",
    ];
    let canvas = above_legend(
        canvas,
        &[0, 1].map(|index| (names[index].to_owned(), styles[index].filled())),
    )?;
    let [widest, highest] = proved
        .iter()
        .chain(&seen)
        .fold([1e-9_f64, 5.0], |[x, y], point| {
            [x.max(point.0), y.max(point.1)]
        });
    let mut chart = ChartBuilder::on(&canvas)
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(72)
        .build_cartesian_2d(0.0..widest, 0.0..1.08 * highest)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 15))
        .x_labels(8)
        .y_labels(6)
        .x_label_formatter(&|slack| format!("{}%", real(*slack)))
        .y_label_formatter(&|count| real(*count))
        .x_desc("slack")
        .y_desc(if it.counts_pairs {
            "pairs that differ"
        } else {
            "items that move"
        })
        .draw()?;
    chart.draw_series(LineSeries::new(
        [0.0, 1.08 * highest].map(|y| (100.0 * it.slack, y)),
        BLACK.mix(0.4),
    ))?;
    for (points, style) in [proved, seen].into_iter().zip(styles) {
        chart.draw_series(LineSeries::new(points, style.stroke_width(2)))?;
    }
    Ok(())
}
