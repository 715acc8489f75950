//! The ratios of all the suites as bars on a logarithmic axis.

use std::collections::BTreeMap;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::race::{Race, Suite};

const AHEAD: RGBColor = RGBColor(0, 114, 178);
const BEHIND: RGBColor = RGBColor(213, 94, 0);
const ROW_HEIGHT: u32 = 18;

enum Line<'a> {
    Heading(String),
    Bar(&'a Race),
}

/// The text of the SVG file.
pub(super) fn draw(results: &BTreeMap<Suite, Vec<Race>>) -> Result<String> {
    let mut lines = Vec::new();
    for (&suite, races) in results {
        let mut races: Vec<_> = races.iter().filter(|race| race.counts(suite)).collect();
        races.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
        lines.extend((!races.is_empty()).then(|| Line::Heading(suite.title().join(", against "))));
        lines.extend(races.into_iter().map(Line::Bar));
    }
    let ratios = lines.iter().filter_map(|line| {
        if let Line::Bar(race) = line {
            Some(race.ratio())
        } else {
            None
        }
    });
    let (low, high) = ratios.fold((1.0, 10.0), |(low, high), ratio| {
        (ratio.min(low), ratio.max(high))
    });
    let (low, high, bottom) = (0.8 * low, 3.0 * high, -(lines.len() as f64));

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (860, ROW_HEIGHT * lines.len() as u32 + 80))
            .into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .margin_left(350)
            .x_label_area_size(44)
            .build_cartesian_2d((low..high).log_scale(), bottom..1.0)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .x_labels(6)
            .x_label_formatter(&|ratio| format!("{ratio}"))
            .label_style(("sans-serif", 15))
            .x_desc("the fastest peer's time over ours (pale: a runner was stopped)")
            .draw()?;
        let canvas = chart.plotting_area();
        let style = |weight, side| {
            TextStyle::from(("sans-serif", 15).into_font().style(weight))
                .pos(Pos::new(side, VPos::Center))
        };
        for (index, line) in lines.iter().enumerate() {
            let y = -(index as f64);
            let (name, weight) = match line {
                Line::Heading(text) => (text.clone(), FontStyle::Bold),
                Line::Bar(race) => {
                    let ratio = race.ratio();
                    let strength = if race.ours.finished && race.fastest_peer().finished {
                        1.0
                    } else {
                        0.45
                    };
                    let colour = if ratio >= 1.0 { AHEAD } else { BEHIND }.mix(strength);
                    canvas.draw(&Rectangle::new(
                        [(1.0, y + 0.36), (ratio, y - 0.36)],
                        colour.filled(),
                    ))?;
                    canvas.draw(&Text::new(
                        race.ratio_text(),
                        (1.06 * ratio.max(1.0), y),
                        style(FontStyle::Normal, HPos::Left),
                    ))?;
                    (race.name.replace('`', ""), FontStyle::Normal)
                }
            };
            let (left, middle) = chart.backend_coord(&(low, y));
            area.draw_text(&name, &style(weight, HPos::Right), (left - 6, middle))?;
        }
        area.present()?;
    }
    Ok(svg)
}
