//! `--plot`: an answer as an SVG picture.

mod matrix;
mod scatter;

use anyhow::Result;
use planted_model::{Data, Dataset, Instance, Problem};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::render::palette;
use matrix::Side;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const SIZE: (u32, u32) = (760, 760);
const FONT: &str = "sans-serif";

/// Draws `groups`, an answer to `problem`, under the heading `title`.
pub(crate) fn svg(
    dataset: &Dataset,
    problem: &Problem,
    groups: &[Vec<usize>],
    title: &str,
) -> Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    page.fill(&WHITE)?;
    let canvas = page.margin(12, 12, 12, 12).titled(title, (FONT, 20))?;
    let names = Some(&dataset.names);
    match &dataset.data {
        Data::Points(_) => scatter::draw(&canvas, dataset, problem, groups)?,
        Data::Graph(graph) => {
            let side = Side::around(
                groups,
                graph.order(),
                groups.iter().flatten().flat_map(|&v| graph.neighbors(v)),
                names,
            );
            matrix::draw(&canvas, &side, &side, "dark: an edge", |u, v| {
                graph.has_edge(u, v).into()
            })?;
        }
        Data::Bipartite(graph) => {
            let (left, right) = groups.split_at(groups.len() / 2);
            let near_right = right
                .iter()
                .flatten()
                .flat_map(|&r| graph.right_neighbors(r));
            let near_left = left.iter().flatten().flat_map(|&l| graph.left_neighbors(l));
            let rows = Side::around(left, graph.left(), near_right.map(|&l| l as usize), names);
            let columns = Side::around(
                right,
                graph.right(),
                near_left.map(|&r| r as usize),
                dataset.column_names.as_ref(),
            );
            matrix::draw(&canvas, &rows, &columns, "dark: an edge", |l, r| {
                graph.has_edge(l, r).into()
            })?;
        }
        Data::Similarity(entries) => {
            let side = Side::throughout(groups, entries.nrows(), names);
            matrix::draw(&canvas, &side, &side, "darker: more alike", |i, j| {
                entries[[i, j]]
            })?;
        }
        Data::Distances(entries) => {
            let side = Side::throughout(groups, entries.nrows(), names);
            matrix::draw(&canvas, &side, &side, "darker: nearer", |i, j| {
                -entries[[i, j]]
            })?;
        }
        Data::Image(_) => {
            if let Instance::Clustering(items) = Instance::new(dataset.data.view(), problem)? {
                let side = Side::throughout(groups, items.items(), None);
                let mean = |i: usize, j: usize| {
                    (items.score(i, j) / (items.mass(i) * items.mass(j))).estimate()
                };
                matrix::draw(&canvas, &side, &side, "darker: more alike", mean)?;
            }
        }
    }
    page.present()?;
    drop((canvas, page));
    Ok(svg)
}

fn colour(group: Option<usize>) -> RGBColor {
    let [red, green, blue] = group.map_or(palette::UNASSIGNED, palette::colour);
    RGBColor(red, green, blue)
}

/// At most about `budget` of `items`, evenly spread, where `total` items share that budget.
fn thinned(items: &[usize], total: usize, budget: usize) -> Vec<usize> {
    let kept = (items.len() * budget).div_ceil(total.max(budget));
    (0..kept)
        .map(|index| items[index * items.len() / kept])
        .collect()
}

/// A user's name, short enough for an axis and free of what XML cannot hold.
fn label(name: &str) -> String {
    const LONGEST: usize = 22;
    let name = crate::io::terminal::printable(name).replace(['\u{fffe}', '\u{ffff}'], "");
    match name.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name,
    }
}
