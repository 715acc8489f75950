//! A large network: a disc of vertices for each group, and a band for the weight between two groups.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use anyhow::Result;
use ndarray::Array2;
use planted_model::Network;
use planted_model::words::{real, rounded};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, FONT, colour, thinned};
use super::layout;

/// More groups, vertices, or edges within groups would only hide each other.
const MOST_SHOWN: [usize; 3] = [40, 5000, 6000];
/// The width of the heaviest band, in pixels.
const WIDEST: f64 = 16.0;

pub(super) fn draw(canvas: &Canvas, network: &Network, groups: &[Vec<usize>]) -> Result<()> {
    let (width, height) = canvas.dim_in_pixel();
    let mut shown = Vec::from_iter(0..groups.len());
    shown.sort_by_key(|&group| Reverse(groups[group].len()));
    shown.truncate(MOST_SHOWN[0]);
    let mut disc_of = vec![None; network.order()];
    for (disc, &group) in shown.iter().enumerate() {
        groups[group].iter().for_each(|&v| disc_of[v] = Some(disc));
    }
    let mut between = Array2::<f64>::zeros((shown.len(), shown.len()));
    for (u, v, weight) in network.edges() {
        if let Some((a, b)) = disc_of[u].zip(disc_of[v]).filter(|(a, b)| a != b) {
            between[[a, b]] += weight;
            between[[b, a]] += weight;
        }
    }
    let sizes = Vec::from_iter(shown.iter().map(|&group| groups[group].len()));
    let (middle, reach) = (
        [width as f64 / 2.0, 18.0 + height as f64 / 2.0],
        height as f64 / 2.0 - 46.0,
    );
    let discs = ring(&sizes, &between);
    let pixel = |at: [f64; 2]| {
        (
            (middle[0] + reach * at[0]).round() as i32,
            (middle[1] + reach * at[1]).round() as i32,
        )
    };

    let heaviest = between.fold(0.0, |most, weight| weight.abs().max(most));
    for ((a, b), &weight) in between
        .indexed_iter()
        .filter(|&((a, b), &weight)| a < b && weight != 0.0)
    {
        // A band bends towards the middle, so that it passes no other disc.
        let along = |t: f64| {
            [0, 1].map(|axis| {
                (1.0 - t).powi(2) * discs[a].0[axis]
                    + t * t * discs[b].0[axis]
                    + 0.5 * t * (1.0 - t) * (discs[a].0[axis] + discs[b].0[axis])
            })
        };
        let (thickness, shade) = (
            WIDEST * weight.abs() / heaviest,
            if weight < 0.0 { RED } else { BLACK },
        );
        let style = shade
            .mix(0.1 + 0.2 * thickness.min(1.0))
            .stroke_width(thickness.ceil() as u32);
        canvas.draw(&PathElement::new(
            Vec::from_iter((0..=16).map(|step| pixel(along(f64::from(step) / 16.0)))),
            style,
        ))?;
    }

    let (total, mut places) = (sizes.iter().sum(), vec![None; network.order()]);
    let centred =
        |size: i32| TextStyle::from((FONT, size)).pos(Pos::new(HPos::Center, VPos::Center));
    for (&group, &(centre, radius)) in shown.iter().zip(&discs) {
        for fill in [WHITE.filled(), colour(Some(group)).mix(0.15).filled()] {
            canvas.draw(&Circle::new(
                pixel(centre),
                (reach * radius).ceil() as i32 + 1,
                fill,
            ))?;
        }
        let (members, inside) = (&groups[group], layout::in_disc(network, &groups[group])?);
        for place in thinned(&Vec::from_iter(0..members.len()), total, MOST_SHOWN[1]) {
            places[members[place]] = Some(pixel(
                [0, 1].map(|axis| centre[axis] + radius * inside[place][axis]),
            ));
        }
        let away = centre[0].hypot(centre[1]);
        let (x, y) = pixel(if away > 0.0 {
            centre.map(|it| it * (away + radius + 17.0 / reach) / away)
        } else {
            [0.0, 1.05]
        });
        canvas.draw_text(&(group + 1).to_string(), &centred(14), (x, y - 6))?;
        canvas.draw_text(&format!("({})", members.len()), &centred(11), (x, y + 6))?;
    }
    let tint = |v: usize| colour(disc_of[v].map(|disc| shown[disc]));
    let line = |(u, v, _)| Some((u, [places[u]?, places[v]?])).filter(|_| disc_of[u] == disc_of[v]);
    let lines = Vec::from_iter(network.edges().filter_map(line));
    for place in thinned(&Vec::from_iter(0..lines.len()), lines.len(), MOST_SHOWN[2]) {
        canvas.draw(&PathElement::new(
            lines[place].1,
            tint(lines[place].0).mix(0.3),
        ))?;
    }
    for (v, place) in places
        .iter()
        .enumerate()
        .filter_map(|(v, place)| Some((v, (*place)?)))
    {
        canvas.draw(&Circle::new(
            place,
            if total > 1500 { 1 } else { 2 },
            tint(v).filled(),
        ))?;
    }

    let which = if shown.len() < groups.len() {
        format!("the {} largest of {} groups", shown.len(), groups.len())
    } else {
        "the groups".to_owned()
    };
    let bands = match heaviest {
        0.0 => "no edge joins two of them".to_owned(),
        _ => format!(
            "a band is the weight between two, and the widest is {}",
            real(rounded(heaviest, 4))
        ),
    };
    Ok(canvas.draw_text(
        &format!("{which} (with their sizes); {bands}"),
        &centred(15),
        (width as i32 / 2, 10),
    )?)
}

/// The centre and the radius of each disc, within the unit circle. Each stands next to one that it has much weight with.
fn ring(sizes: &[usize], between: &Array2<f64>) -> Vec<([f64; 2], f64)> {
    let mut discs = vec![([0.0; 2], 1.0); sizes.len()];
    if sizes.len() < 2 {
        return discs;
    }
    let radii = Vec::from_iter(
        sizes
            .iter()
            .map(|&size| (size as f64 / sizes[0] as f64).sqrt().max(0.2)),
    );
    // A disc's share of the ring leaves room for its name.
    let (spare, mut left) = (
        0.15 + 0.01 * sizes.len() as f64,
        Vec::from_iter(0..sizes.len()),
    );
    let turn = TAU / 2.0 / radii.iter().map(|radius| radius + spare).sum::<f64>();
    let (scale, mut angle, mut next) = (turn.min(0.9).sin(), -turn * (1.0 + spare), Some(0));
    while let Some(disc) = next.map(|place| left.remove(place)) {
        let (half, distance) = (turn * (radii[disc] + spare), 1.0 / (1.0 + scale));
        discs[disc] = (
            [
                -distance * (angle + half).cos(),
                -distance * (angle + half).sin(),
            ],
            distance * scale * radii[disc],
        );
        let pull = |place: usize| between[[disc, left[place]]] / radii[left[place]];
        (angle, next) = (
            angle + 2.0 * half,
            (0..left.len()).max_by(|&a, &b| pull(a).total_cmp(&pull(b))),
        );
    }
    discs
}
