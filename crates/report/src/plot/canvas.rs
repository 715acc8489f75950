//! What all the pictures share.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::palette;

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// The side of a picture with one panel.
pub(super) const SIDE: u32 = 760;
pub(super) const FONT: &str = "sans-serif";
/// The entries in a row of a legend, and the height of a row.
const LEGEND_ROW: (usize, i32) = (4, 22);

/// A page with a heading, on which `draw` fills the rest.
pub(super) fn page(
    title: &str,
    size: (u32, u32),
    draw: impl FnOnce(&Canvas) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    draw(&page.margin(12, 12, 12, 12).titled(title, (FONT, 20))?)?;
    page.present()?;
    drop(page);
    Ok(svg)
}

/// Draws a legend along the foot of `canvas`, where it covers nothing, and returns the rest.
pub(super) fn above_legend<'a>(
    canvas: &Canvas<'a>,
    entries: &[(String, ShapeStyle)],
) -> Result<Canvas<'a>> {
    let ((width, height), (across, pitch)) = (canvas.dim_in_pixel(), LEGEND_ROW);
    let (rest, foot) =
        canvas.split_vertically(height as i32 - pitch * entries.len().div_ceil(across) as i32);
    let (step, style) = (
        width as i32 / across as i32,
        TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Left, VPos::Center)),
    );
    let left = 30 + step * across.saturating_sub(entries.len()) as i32 / 2;
    for (place, (text, mark)) in entries.iter().enumerate() {
        let (x, y) = (
            left + step * (place % across) as i32,
            pitch / 2 + pitch * (place / across) as i32,
        );
        foot.draw(&Circle::new((x, y), 5, *mark))?;
        foot.draw_text(text, &style, (x + 12, y))?;
    }
    Ok(rest)
}

pub(super) fn colour(group: Option<usize>) -> RGBColor {
    let [red, green, blue] = group.map_or(palette::UNASSIGNED, palette::colour);
    RGBColor(red, green, blue)
}

/// At most about `budget` of `items`, evenly spread, where `total` items share that budget.
pub(super) fn thinned(items: &[usize], total: usize, budget: usize) -> Vec<usize> {
    let kept = (items.len() * budget).div_ceil(total.max(budget));
    (0..kept)
        .map(|index| items[index * items.len() / kept])
        .collect()
}

/// A user's name, short enough for an axis and free of what XML cannot hold.
pub(super) fn label(name: &str) -> String {
    const LONGEST: usize = 22;
    let name = crate::wording::printable(name).replace(['\u{fffe}', '\u{ffff}'], "");
    match name.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name,
    }
}

/// A range that holds `values` with a margin, and is never empty.
pub(super) fn padded(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    if low > high {
        return 0.0..1.0;
    }
    let margin = if low < high {
        (0.05 * (high - low)).max(1e-12 * high.abs())
    } else {
        1.0 + 0.05 * high.abs()
    };
    low - margin..high + margin
}
