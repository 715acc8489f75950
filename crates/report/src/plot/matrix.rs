//! A matrix with its rows and columns in the order of the answer, whose groups show as blocks.

use anyhow::Result;
use planted_model::Names;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, FONT, colour, label, thinned};
use planted_model::left_out;

/// Items along a side: more would be too small to see.
pub(super) const MOST_SHOWN: usize = 160;
/// Up to this many items along a side are named.
const MOST_NAMED: usize = 80;
const SHADES: f64 = 24.0;
/// Pixels beside the matrix, for names.
const NAME_ROOM: i32 = 120;

/// The items shown along one side, each with its group.
pub(super) struct Side<'a> {
    shown: Vec<(usize, Option<usize>)>,
    total: usize,
    names: Option<&'a Names>,
}

impl<'a> Side<'a> {
    /// The groups, then the other items that come up most often in `neighbours`.
    pub(super) fn around(
        groups: &[Vec<usize>],
        total: usize,
        neighbours: impl Iterator<Item = usize>,
        names: Option<&'a Names>,
    ) -> Self {
        let mut links = vec![0u32; total];
        neighbours.for_each(|item| links[item] += 1);
        let mut others = left_out(groups, total);
        let members = total - others.len();
        others.sort_by_key(|&item| std::cmp::Reverse(links[item]));
        others.truncate(MOST_SHOWN.saturating_sub(members).max(members / 2));
        Self::new(groups, &others, total, names)
    }

    /// The groups, then the items in none.
    pub(super) fn throughout(
        groups: &[Vec<usize>],
        total: usize,
        names: Option<&'a Names>,
    ) -> Self {
        Self::new(groups, &left_out(groups, total), total, names)
    }

    fn new(
        groups: &[Vec<usize>],
        others: &[usize],
        total: usize,
        names: Option<&'a Names>,
    ) -> Self {
        let parts = groups
            .iter()
            .enumerate()
            .map(|(index, group)| (&group[..], Some(index)))
            .chain([(others, None)]);
        let count = parts.clone().map(|(items, _)| items.len()).sum();
        let shown = parts.flat_map(|(items, group)| {
            thinned(items, count, MOST_SHOWN)
                .into_iter()
                .map(move |item| (item, group))
        });
        let shown: Vec<_> = shown.collect();
        Self {
            names: names.filter(|_| shown.len() <= MOST_NAMED),
            shown,
            total,
        }
    }

    fn extent(&self) -> String {
        if self.shown.len() == self.total {
            format!("all {}", self.total)
        } else {
            format!("{} of {}", self.shown.len(), self.total)
        }
    }
}

pub(super) fn draw(
    canvas: &Canvas,
    rows: &Side,
    columns: &Side,
    key: &str,
    entry: impl Fn(usize, usize) -> f64,
) -> Result<()> {
    let (width, height) = canvas.dim_in_pixel();
    let caption = format!(
        "{} rows and {} columns, in the order of the answer; {key}",
        rows.extent(),
        columns.extent()
    );
    let anchored = |size: i32, across| {
        TextStyle::from((FONT, size.min(14))).pos(Pos::new(across, VPos::Center))
    };
    canvas.draw_text(
        &caption,
        &anchored(14, HPos::Center),
        (width as i32 / 2, 12),
    )?;

    let room = |side: &Side| if side.names.is_some() { NAME_ROOM } else { 0 };
    let span = |side: &Side, other: &Side| {
        (width.min(height) as i32 - 36 - room(other)) / side.shown.len().max(1) as i32
    };
    let (cell_width, cell_height) = (span(columns, rows).max(1), span(rows, columns).max(1));
    let spare = width as i32 - room(rows) - cell_width * columns.shown.len() as i32;
    let (left, top) = (room(rows) + spare / 2, 32 + room(columns));
    let corner = |row: usize, column: usize| {
        (
            left + cell_width * column as i32,
            top + cell_height * row as i32,
        )
    };

    let entries = || {
        rows.shown
            .iter()
            .flat_map(|&(i, _)| columns.shown.iter().map(move |&(j, _)| (i, j)))
            .map(|(i, j)| entry(i, j))
    };
    let (low, high) = entries().fold((f64::MAX, f64::MIN), |(low, high), entry| {
        (low.min(entry), high.max(entry))
    });
    let share = |entry: f64| {
        if low < high {
            (entry - low) / (high - low)
        } else {
            f64::from(entry > 0.0)
        }
    };
    for (row, &(i, row_group)) in rows.shown.iter().enumerate() {
        let look = |&(j, group): &(usize, Option<usize>)| {
            (
                (share(entry(i, j)) * SHADES).round() / SHADES,
                group.filter(|_| group == row_group),
            )
        };
        let looks: Vec<_> = columns.shown.iter().map(look).collect();
        let mut column = 0;
        for run in looks.chunk_by(|a, b| a == b) {
            let (depth, group) = run[0];
            if depth > 0.0 {
                canvas.draw(&Rectangle::new(
                    [corner(row, column), corner(row + 1, column + run.len())],
                    colour(group).mix(depth).filled(),
                ))?;
            }
            column += run.len();
        }
    }
    canvas.draw(&Rectangle::new(
        [corner(0, 0), corner(rows.shown.len(), columns.shown.len())],
        colour(None),
    ))?;

    for (row, &(item, _)) in rows.shown.iter().enumerate() {
        let Some(names) = rows.names else { break };
        canvas.draw_text(
            &label(&names.get(item)),
            &anchored(cell_height + 2, HPos::Right),
            (left - 6, corner(row, 0).1 + cell_height / 2),
        )?;
    }
    for (column, &(item, _)) in columns.shown.iter().enumerate() {
        let Some(names) = columns.names else { break };
        let upright = anchored(cell_width + 2, HPos::Left).transform(FontTransform::Rotate270);
        canvas.draw_text(
            &label(&names.get(item)),
            &upright,
            (corner(0, column).0 + cell_width / 2, top - 6),
        )?;
    }
    Ok(())
}
