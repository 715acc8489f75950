//! What sets each group apart: its mean in each column, in standard deviations from that of the whole table.

use anyhow::Result;
use ndarray::{Array2, ArrayView2, Axis};
use planted_model::Names;
use planted_model::words::real;
use plotters::prelude::*;

use super::canvas::{Canvas, FONT, label, padded};

const MOST_COLUMNS: usize = 30;

/// `means` has a row for each of the `colours`. Only the columns in which the groups differ most are shown.
pub(super) fn draw(
    canvas: &Canvas,
    table: ArrayView2<f64>,
    names: Option<&Names>,
    means: &Array2<f64>,
    colours: &[RGBColor],
) -> Result<()> {
    let sample = table.slice(ndarray::s![..; 1 + table.len() / 5_000_000, ..]);
    let scores =
        (means - sample.sum_axis(Axis(0)) / sample.nrows() as f64) / sample.std_axis(Axis(0), 0.0);
    let scores = scores.mapv(|score| if score.is_finite() { score } else { 0.0 });
    let (mut shown, spreads) = (
        Vec::from_iter(0..table.ncols()),
        scores.std_axis(Axis(0), 0.0),
    );
    shown.sort_by(|&a, &b| spreads[a].total_cmp(&spreads[b]));
    let shown = &shown[shown.len().saturating_sub(MOST_COLUMNS)..];
    let across = padded(scores.select(Axis(1), shown).into_iter().chain([0.0]));
    let mut chart = ChartBuilder::on(canvas)
        .margin(12)
        .x_label_area_size(48)
        .y_label_area_size(150)
        .build_cartesian_2d(across, -0.5..shown.len() as f64 - 0.5)?;
    let name = |height: &f64| match (names, shown.get(height.round() as usize)) {
        (Some(names), Some(&column)) if (height - height.round()).abs() < 1e-6 => {
            label(&names.get(column))
        }
        _ => String::new(),
    };
    let some = if shown.len() < table.ncols() {
        format!("; {} of {} columns", shown.len(), table.ncols())
    } else {
        String::new()
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 14))
        .x_labels(6)
        .y_labels(shown.len() + 1)
        .x_label_formatter(&|score| real(*score))
        .y_label_formatter(&name)
        .x_desc(format!("deviations from the mean{some}"))
        .draw()?;
    chart.draw_series(LineSeries::new(
        [(0.0, -0.5), (0.0, shown.len() as f64 - 0.5)],
        BLACK.mix(0.5),
    ))?;
    for (scores, colour) in scores.rows().into_iter().zip(colours) {
        let points = || {
            shown
                .iter()
                .enumerate()
                .map(|(height, &column)| (scores[column], height as f64))
        };
        chart.draw_series(LineSeries::new(points(), colour.mix(0.35)))?;
        chart.draw_series(points().map(|point| Circle::new(point, 5, colour.filled())))?;
    }
    Ok(())
}
