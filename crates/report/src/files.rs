//! An answer as a file: a CSV of groups, or a picture of segments.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::iter::zip;

use planted_model::{Dataset, Groups, Image, Input, Names, Problem, Shape, labels, write};

use crate::report::Report;
use crate::{palette, wording};

/// Writes a grey PNG whose values are the segments' numbers, or 0.
pub fn write_mask(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let grey = |group: Option<usize>| [group.map_or(0, |group| group as u8 + 1)];
    paint(report, grey, out)
}

/// Writes the picture with the `colour` of each pixel's segment.
fn paint<const CHANNELS: usize>(
    report: &Report,
    colour: impl Fn(Option<usize>) -> [u8; CHANNELS],
    out: &mut dyn Write,
) -> io::Result<()> {
    let Input::Image(image) = report.subject.input else {
        return Err(io::Error::other("only a picture has segments"));
    };
    let mut pixels = vec![colour(None); image.width * image.height];
    for (group, members) in report.solution.members().iter().enumerate() {
        let colour = colour(Some(group));
        members.iter().for_each(|&pixel| pixels[pixel] = colour);
    }
    let painted = Image {
        channels: CHANNELS,
        samples: pixels.into_flattened(),
        ..*image
    };
    write::data(Input::Image(&painted), out)
}

/// Writes the groups as CSV, with the rows that `dataset` omitted, or the segments as PNG.
pub fn write_groups(report: &Report, dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
    let (groups, problem, subject) = (
        &report.solution.groups,
        &report.solution.problem,
        &report.subject,
    );
    let label = |group: usize| match subject.input {
        Input::Bipartite(_) => wording::SIDES[group].to_owned(),
        _ => (group + 1).to_string(),
    };
    let colour = |group: Option<usize>| group.map_or(palette::UNASSIGNED, palette::colour);
    match subject.input {
        Input::Image(_) => paint(report, colour, out),
        _ if matches!(problem, Problem::Bicluster { .. }) => {
            write_blocks(groups, |side| subject.names_of(problem, side), out)
        }
        _ if problem.description().shape != Shape::Partition
            || matches!(subject.input, Input::Graph(_)) =>
        {
            let row =
                |group: usize, item| (subject.names_of(problem, group).get(item), label(group));
            let rows = |group: usize| groups[group].iter().map(move |&item| row(group, item));
            write::labels((0..groups.len()).flat_map(rows), out)
        }
        _ => {
            let (count, stability) = (subject.names.count(), report.stability());
            let (own, mut extra) = (labels(groups, count), vec![String::new(); count]);
            let shown = |group: Option<usize>| group.map(label).unwrap_or_default();
            if let Some(it) = stability {
                let rival = it.rival.as_ref().map_or(own.clone(), |rival| {
                    renumbered(groups, &rival.groups, count)
                });
                let seen = labels(std::slice::from_ref(&it.seen_to_move), count);
                extra = zip(rival, seen)
                    .map(|(rival, seen)| {
                        format!(
                            ",{},{}",
                            shown(rival),
                            if seen.is_some() { "yes" } else { "no" }
                        )
                    })
                    .collect();
            }
            let mut out = io::BufWriter::new(out);
            writeln!(
                out,
                "item,group{}{}",
                report.medoids().map_or("", |_| ",medoid"),
                stability.map_or("", |_| ",rival,seen to move (not proved)")
            )?;
            for (name, item) in dataset.rows() {
                let rest = item.map_or(stability.map_or("", |_| ",,"), |item| &extra[item]);
                let group = item.and_then(|item| own[item]);
                let medoid = |all: &[usize]| {
                    format!(
                        ",{}",
                        write::cell(
                            &group
                                .map(|it| subject.names.get(all[it]))
                                .unwrap_or_default()
                        )
                    )
                };
                let medoid = report.medoids().map(medoid).unwrap_or_default();
                writeln!(out, "{},{}{medoid}{rest}", write::cell(&name), shown(group))?;
            }
            out.flush()
        }
    }
}

/// Writes the bicluster of every row and every column, which have these `names`.
pub fn write_blocks<'a>(
    groups: &Groups,
    names: impl Fn(usize) -> &'a Names,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    writeln!(out, "item,group,side")?;
    for (side, noun) in wording::AXES.into_iter().enumerate() {
        let (own, names) = (
            Vec::from_iter(groups.iter().skip(side).step_by(2).cloned()),
            names(side),
        );
        for (item, block) in labels(&own, names.count()).into_iter().enumerate() {
            writeln!(
                out,
                "{},{},{noun}",
                write::cell(&names.get(item)),
                block.map_or(String::new(), |it| (it + 1).to_string())
            )?;
        }
    }
    out.flush()
}

/// The labels of `rival`, with each group numbered as the one of `groups` that it shares most with, while that is free.
fn renumbered(groups: &Groups, rival: &Groups, count: usize) -> Vec<Option<usize>> {
    let (own, theirs, mut shared) = (labels(groups, count), labels(rival, count), BTreeMap::new());
    zip(&theirs, own)
        .filter_map(|(a, b)| a.zip(b))
        .for_each(|pair| *shared.entry(pair).or_insert(0) += 1);
    let mut shared = Vec::from_iter(shared);
    shared.sort_by_key(|pair| Reverse(pair.1));
    let (mut numbers, mut is_taken) = (
        vec![None; rival.len()],
        vec![false; groups.len() + rival.len()],
    );
    for ((other, group), _) in shared {
        if numbers[other].is_none() && !std::mem::replace(&mut is_taken[group], true) {
            numbers[other] = Some(group);
        }
    }
    let mut free = (0..).filter(|&number| !is_taken[number]);
    let numbers = Vec::from_iter(
        numbers
            .into_iter()
            .map(|number| number.or_else(|| free.next())),
    );
    theirs.into_iter().map(|label| numbers[label?]).collect()
}
