//! Points by group: on their own axes, or on the first two principal components.

use anyhow::Result;
use ndarray::{Array2, Axis};
use planted_linalg::PrincipalAxes;
use planted_model::words::real;
use planted_model::{Distances, Input, Metric, Problem, left_out};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, FONT, above_legend, colour, label, padded, thinned};
use super::profile;
use crate::groups::medoids;
use crate::palette;
use crate::subject::Subject;

/// More points than this would only hide each other.
const MOST_SHOWN: usize = 4000;
const MOST_IN_LEGEND: usize = 12;

/// The room beside the scatter plot for the groups' profiles, which a table of many columns gets.
pub(super) fn profile_width(subject: &Subject, problem: &Problem) -> u32 {
    match (subject.input, problem) {
        (_, Problem::Cluster { options, .. })
            if matches!(options.metric, Metric::Gower | Metric::Haversine) =>
        {
            0
        }
        (_, Problem::Bicluster { .. }) => 0,
        (Input::Points(points) | Input::WeightedPoints(points, _), _) if points.ncols() > 3 => 480,
        _ => 0,
    }
}

pub(super) fn draw(
    canvas: &Canvas,
    subject: &Subject,
    problem: &Problem,
    groups: &[Vec<usize>],
) -> Result<()> {
    let total = subject.names.count();
    let others = left_out(groups, total);
    let parts = groups
        .iter()
        .enumerate()
        .map(|(index, group)| (group, Some(index)))
        .chain([(&others, None)]);
    let parts: Vec<_> = parts
        .filter(|(items, _)| !items.is_empty())
        .map(|(items, group)| (thinned(items, total, MOST_SHOWN), items.len(), group))
        .collect();
    let shown: Vec<_> = parts
        .iter()
        .flat_map(|(items, ..)| items.iter().copied())
        .collect();
    let Problem::Cluster {
        standardize,
        options,
        ..
    } = problem
    else {
        unreachable!("points are clustered")
    };
    let metric = if options.metric == Metric::Cosine {
        Metric::Cosine
    } else {
        Metric::Euclidean
    };
    let (distances, medoids) = (
        Distances::with_metric(subject.input, *standardize, metric)?,
        medoids(subject.input, problem, groups),
    );
    let map = (options.metric == Metric::Haversine).then(|| {
        options
            .coordinates
            .map_or([1, 0], |[north, east]| [east, north])
    });
    let (places, [across, up]) = project(
        subject,
        &distances,
        &[&shown[..], medoids.as_deref().unwrap_or_default()].concat(),
        map,
    )?;
    let mut rest = places.view();
    let middle = |(items, ..): &(Vec<usize>, _, _)| {
        let own;
        (own, rest) = rest.split_at(Axis(0), items.len());
        [0, 1].map(|axis| own.column(axis).sum() / items.len() as f64)
    };
    let centres = match medoids {
        Some(_) => Vec::from_iter(
            (shown.len()..places.nrows()).map(|row| [places[[row, 0]], places[[row, 1]]]),
        ),
        None => Vec::from_iter(parts.iter().take(groups.len()).map(middle)),
    };
    let colours = Vec::from_iter(
        palette::far_apart(&centres)
            .into_iter()
            .map(|index| colour(Some(index))),
    );
    let style = |group: Option<usize>| {
        group.map_or(colour(None).stroke_width(1), |group| {
            colours[group].mix(0.85).filled()
        })
    };
    let entry = |&(_, size, group): &(_, usize, Option<usize>)| match group {
        Some(index) => (format!("group {} ({size})", index + 1), style(group)),
        None => (format!("unassigned ({size})"), style(group)),
    };
    let legend = parts
        .iter()
        .map(entry)
        .filter(|_| parts.len() <= MOST_IN_LEGEND);
    let canvas = above_legend(canvas, &Vec::from_iter(legend))?;
    let (canvas, beside) =
        canvas.split_horizontally(canvas.dim_in_pixel().0 - profile_width(subject, problem));
    if profile_width(subject, problem) > 0 && !groups.is_empty() {
        let means = groups
            .iter()
            .take(MOST_IN_LEGEND)
            .flat_map(|group| distances.mean(group));
        let means = Array2::from_shape_vec(
            (groups.len().min(MOST_IN_LEGEND), distances.table().ncols()),
            means.collect(),
        )?;
        profile::draw(
            &beside,
            distances.table(),
            subject.column_names,
            &means,
            &colours,
        )?;
    }
    let [xs, ys] = [0, 1].map(|axis| padded(places.column(axis).into_iter().copied()));
    let mut chart = ChartBuilder::on(&canvas)
        .margin(12)
        .x_label_area_size(48)
        .y_label_area_size(72)
        .build_cartesian_2d(xs, ys)?;
    let sampled = if shown.len() < total {
        format!("; {} of {total} points shown", shown.len())
    } else {
        String::new()
    };
    let tick = |value: &f64| real(*value);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 15))
        .x_labels(8)
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .x_desc(across + &sampled)
        .y_desc(up)
        .draw()?;
    let radius = if shown.len() > 600 { 2 } else { 4 };
    let mut places = places.rows().into_iter().map(|place| (place[0], place[1]));
    for (items, _, group) in &parts {
        let dot = |place| Circle::new(place, radius, style(*group));
        chart.draw_series(places.by_ref().take(items.len()).map(dot))?;
    }
    let centred = TextStyle::from((FONT, 12)).pos(Pos::new(HPos::Center, VPos::Center));
    let mark = |(group, &[x, y]): (usize, &[f64; 2])| {
        let (size, number) = if groups.len() <= 40 {
            (9, (group + 1).to_string())
        } else {
            (3, String::new())
        };
        EmptyElement::at((x, y))
            + Circle::new((0, 0), size, WHITE.filled())
            + Circle::new((0, 0), size, BLACK)
            + Text::new(number, (0, 0), centred.clone())
    };
    chart.draw_series(centres.iter().enumerate().map(mark))?;
    Ok(())
}

/// Two coordinates for each of `shown`, and what to call the two axes. A `map` has these two columns.
fn project(
    subject: &Subject,
    distances: &Distances,
    shown: &[usize],
    map: Option<[usize; 2]>,
) -> Result<(Array2<f64>, [String; 2])> {
    let points = distances.table();
    let name = |axis| {
        subject
            .column_names
            .map_or_else(String::new, |names| label(&names.get(axis)))
    };
    match (
        points.ncols(),
        map.or((points.ncols() == 2).then_some([0, 1])),
    ) {
        (_, Some(axes)) => Ok((
            points.select(Axis(0), shown).select(Axis(1), &axes),
            axes.map(name),
        )),
        (1, _) => {
            let place = |(index, axis): (usize, usize)| {
                if axis == 0 {
                    points[[shown[index], 0]]
                } else {
                    (shown[index] + 1) as f64
                }
            };
            Ok((
                Array2::from_shape_fn((shown.len(), 2), place),
                [name(0), "row".to_owned()],
            ))
        }
        _ => principal_components(distances.centred(shown)),
    }
}

fn principal_components(centred: Array2<f64>) -> Result<(Array2<f64>, [String; 2])> {
    let variance = centred.fold(f64::MIN_POSITIVE, |sum, x| sum + x * x);
    let found = PrincipalAxes::leading((&centred / variance.sqrt()).view(), 12, 8)?;
    let places = found.project(centred.view());
    let place = |at: (usize, usize)| places.get(at).copied().unwrap_or(0.0);
    let name = |axis: usize| {
        let share = 100.0 * found.squares.get(axis).map_or(0.0, |it| it.max(0.0));
        format!(
            "principal component {} ({share:.0}% of the variance)",
            axis + 1
        )
    };
    Ok((
        Array2::from_shape_fn((centred.nrows(), 2), place),
        [name(0), name(1)],
    ))
}
