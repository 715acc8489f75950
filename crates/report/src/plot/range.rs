//! A range of k: each answer's value, its bound, and its silhouette.

use anyhow::Result;
use planted_model::words::real;
use plotters::prelude::*;

use super::canvas::{Canvas, FONT, SIDE, above_legend, colour, padded, page};
use crate::report::Report;

type Curve = (Vec<(f64, f64)>, ShapeStyle, u32);

/// A k with its value, its bound, its silhouette, and the most items that are proved and found to move, where it has them.
pub type Row = (usize, [Option<f64>; 5]);

/// The row of a report.
pub fn row(report: &Report) -> Row {
    let (it, k) = (&report.solution, report.solution.problem.description().k);
    let counts = report.stability().map(|it| {
        [
            it.at_most,
            Some(it.rival.as_ref().map_or(0, |rival| rival.count)),
        ]
    });
    let [proved, seen] = counts.unwrap_or_default().map(|count| Some(count? as f64));
    let figures = [
        Some(it.value),
        Some(it.bound),
        report.silhouette,
        proved,
        seen,
    ];
    (
        k.unwrap_or(1),
        figures.map(|x| x.filter(|_| !it.groups.is_empty())),
    )
}

/// Draws the `rows`, whose values are of `what`.
pub fn svg(rows: &[Row], what: &str) -> Result<String> {
    let curve = |figure: usize| {
        Vec::from_iter(
            rows.iter()
                .filter_map(|row| Some((row.0 as f64, row.1[figure]?))),
        )
    };
    let styles = [
        colour(Some(0)).filled(),
        colour(Some(5)).stroke_width(1),
        colour(Some(2)).filled(),
    ];
    // A bound's ring is wider than a value's dot, so both show where they meet.
    let objective = [(curve(1), styles[1], 7), (curve(0), styles[0], 4)];
    let silhouettes = [(curve(2), styles[2], 4)];
    let moved = [(curve(3), styles[1], 7), (curve(4), styles[0], 4)];
    let mut panels = vec![
        (what, &objective[..]),
        ("silhouette", &silhouettes),
        ("items that a nearly best answer moves", &moved),
    ];
    panels.retain(|panel| panel.1.iter().any(|curve| !curve.0.is_empty()));
    let (ks, height) = (
        padded(rows.iter().map(|row| row.0 as f64)),
        SIDE.max(330 * panels.len() as u32),
    );
    page(
        "what was found and what is proved for each k",
        (SIDE, height),
        |canvas| {
            let legend = [
                ("found".to_owned(), styles[0]),
                ("proved bound".to_owned(), styles[1]),
            ];
            let canvases = above_legend(canvas, &legend)?.split_evenly((panels.len().max(1), 1));
            canvases
                .iter()
                .zip(panels)
                .try_for_each(|(canvas, (what, curves))| panel(canvas, ks.clone(), what, curves))
        },
    )
}

fn panel(canvas: &Canvas, ks: std::ops::Range<f64>, what: &str, curves: &[Curve]) -> Result<()> {
    let heights = padded(
        curves
            .iter()
            .flat_map(|curve| &curve.0)
            .map(|point| point.1),
    );
    let ticks = ((ks.end - ks.start) as usize + 1).min(16);
    let mut chart = ChartBuilder::on(canvas)
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(84)
        .build_cartesian_2d(ks, heights)?;
    let whole = |k: &f64| {
        if (k - k.round()).abs() < 1e-6 {
            k.round().to_string()
        } else {
            String::new()
        }
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 15))
        .x_labels(ticks)
        .x_label_formatter(&whole)
        .y_labels(6)
        .y_label_formatter(&|value| real(*value))
        .x_desc("k")
        .y_desc(what)
        .draw()?;
    for (points, style, radius) in curves {
        chart.draw_series(LineSeries::new(
            points.iter().copied(),
            style.color.stroke_width(1),
        ))?;
        chart.draw_series(
            points
                .iter()
                .map(|&point| Circle::new(point, *radius, *style)),
        )?;
    }
    Ok(())
}
