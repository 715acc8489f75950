//! A sparse network: a disc of vertices for each group, and dark lines for the edges that are cut.

use std::f64::consts::{PI, TAU};

use anyhow::Result;
use planted_model::{Network, labels};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, FONT, colour, thinned};
use super::layout;

/// More vertices, edges within groups, or edges between them would only hide each other.
const MOST_SHOWN: [usize; 3] = [6000, 8000, 600];
/// Up to this many groups stand in a ring and are named. More stand in rows.
const MOST_IN_RING: usize = 12;

pub(super) fn draw(canvas: &Canvas, network: &Network, groups: &[Vec<usize>]) -> Result<()> {
    let (width, height) = canvas.dim_in_pixel();
    let (middle, reach) = (
        [width as f64 / 2.0, 14.0 + height as f64 / 2.0],
        height as f64 / 2.0 - 40.0,
    );
    let (labels, total) = (
        labels(groups, network.order()),
        groups.iter().map(Vec::len).sum(),
    );
    let largest = groups.iter().map(Vec::len).max().unwrap_or(1);
    let (mut places, mut discs) = (vec![None; network.order()], Vec::new());
    for (index, group) in groups.iter().enumerate() {
        let (centre, room) = disc(index, groups.len());
        let radius = reach * room * (group.len() as f64 / largest as f64).powf(0.25).max(0.4);
        let centre = [0, 1].map(|axis| middle[axis] + reach * centre[axis]);
        let inside = layout::in_disc(network, group)?;
        for place in thinned(&Vec::from_iter(0..group.len()), total, MOST_SHOWN[0]) {
            let [x, y] =
                [0, 1].map(|axis| (centre[axis] + radius * inside[place][axis]).round() as i32);
            places[group[place]] = Some((x, y));
        }
        discs.push((centre, radius));
    }

    let is_cut = |&(u, v, _): &(usize, usize, f64)| labels[u] != labels[v];
    let grouped = || {
        network
            .edges()
            .filter(|&(u, v, _)| u != v && labels[u].and(labels[v]).is_some())
    };
    let line = |(u, v, _): (usize, usize, f64)| Some((labels[u], [places[u]?, places[v]?]));
    let mut drawn = 0;
    for (between, most) in [(false, MOST_SHOWN[1]), (true, MOST_SHOWN[2])] {
        let lines = Vec::from_iter(
            grouped()
                .filter(|edge| is_cut(edge) == between)
                .filter_map(line),
        );
        let strength = (12.0 / (lines.len().min(most) as f64).sqrt()).clamp(0.2, 0.7);
        for place in thinned(&Vec::from_iter(0..lines.len()), lines.len(), most) {
            let (group, ends) = lines[place];
            let shade = if between {
                BLACK.mix(strength / 2.0)
            } else {
                colour(group).mix(strength)
            };
            canvas.draw(&PathElement::new(ends, shade))?;
            drawn += 1;
        }
    }
    let shown = places.iter().flatten().count();
    for (place, group) in places
        .iter()
        .zip(&labels)
        .filter_map(|(place, group)| Some(((*place)?, *group)))
    {
        canvas.draw(&Circle::new(
            place,
            if shown > 1500 { 1 } else { 2 },
            colour(group).filled(),
        ))?;
    }

    let centred = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Center, VPos::Center));
    for (index, ([x, y], radius)) in discs
        .into_iter()
        .enumerate()
        .filter(|_| groups.len() <= MOST_IN_RING)
    {
        let side = if y < middle[1] - 1.0 { -1.0 } else { 1.0 };
        let name = format!("group {} ({})", index + 1, groups[index].len());
        canvas.draw_text(
            &name,
            &centred,
            (x as i32, (y + side * (radius + 11.0)) as i32),
        )?;
    }
    let (edges, cut) = (
        network.edges().filter(|(u, v, _)| u != v).count(),
        grouped().filter(is_cut).count(),
    );
    let caption = format!(
        "{shown} of {} vertices and {drawn} of {edges} edges; black: among the {cut} edges between groups",
        network.order()
    );
    Ok(canvas.draw_text(&caption, &centred, (width as i32 / 2, 10))?)
}

/// The centre and the greatest radius of a group's disc, within the square from −1 to 1.
fn disc(index: usize, count: usize) -> ([f64; 2], f64) {
    if count == 1 {
        return ([0.0; 2], 1.0);
    }
    if count > MOST_IN_RING {
        let side = (count as f64).sqrt().ceil() as usize;
        let along = |place: usize| (2 * place + 1) as f64 / side as f64 - 1.0;
        return (
            [along(index % side), along(index / side)],
            0.9 / side as f64,
        );
    }
    // Neighbouring discs stay far enough apart for a name between them.
    let (share, (sine, cosine)) = (
        0.8 * (PI / count as f64).sin(),
        (TAU * index as f64 / count as f64).sin_cos(),
    );
    let ring = 1.0 / (1.0 + share);
    ([-ring * cosine, -ring * sine], ring * share)
}
