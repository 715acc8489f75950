//! An answer as a file: a CSV of groups, or a picture of segments.

use std::io::{self, Write};

use planted_model::{Dataset, Image, Input, write};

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
    let (groups, subject) = (&report.solution.groups, &report.subject);
    let label = |group: usize| match subject.input {
        Input::Bipartite(_) => wording::SIDES[group].to_owned(),
        _ => (group + 1).to_string(),
    };
    let colour = |group: Option<usize>| group.map_or(palette::UNASSIGNED, palette::colour);
    match subject.input {
        Input::Image(_) => paint(report, colour, out),
        Input::Graph(_) | Input::Bipartite(_) => {
            let row = |group: usize, item| (subject.names_of(group).get(item), label(group));
            let rows = |group: usize| groups[group].iter().map(move |&item| row(group, item));
            write::labels((0..groups.len()).flat_map(rows), out)
        }
        _ => {
            let groups = planted_model::labels(groups, subject.names.count());
            let label = |item: Option<usize>| groups[item?].map(label);
            let row = |(name, item)| (name, label(item).unwrap_or_default());
            write::labels(dataset.rows().map(row), out)
        }
    }
}
