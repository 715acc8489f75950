//! The file of `--output`: a CSV of groups, or a picture of segments.

use std::io::{self, Write};

use planted_model::{Data, Image, Input, write};

use crate::render::answer::Answer;
use crate::render::{groups, palette, wording};

/// Writes what `--mask` asks for.
pub(crate) fn write_mask(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    paint(
        answer,
        |group| [group.map_or(0, |group| group as u8 + 1)],
        out,
    )
}

/// Writes the picture with the `colour` of each pixel's segment.
fn paint<const CHANNELS: usize>(
    answer: &Answer,
    colour: impl Fn(Option<usize>) -> [u8; CHANNELS],
    out: &mut dyn Write,
) -> io::Result<()> {
    let Data::Image(image) = &answer.dataset.data else {
        unreachable!("only a picture has segments")
    };
    let mut pixels = vec![colour(None); image.width * image.height];
    for (group, members) in answer.solution.members().iter().enumerate() {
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

/// Writes what `--output` asks for.
pub(crate) fn write(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    let (groups, names) = (&answer.solution.groups, &answer.dataset.names);
    let numbered = |group: usize| (group + 1).to_string();
    match &answer.dataset.data {
        Data::Image(_) => paint(
            answer,
            |group| group.map_or(palette::UNASSIGNED, palette::colour),
            out,
        ),
        Data::Graph(_) | Data::Bipartite(_) => {
            let has_sides = matches!(answer.dataset.data, Data::Bipartite(_));
            let label = |group: usize| {
                if has_sides {
                    wording::SIDES[group].to_owned()
                } else {
                    numbered(group)
                }
            };
            let members = groups
                .iter()
                .enumerate()
                .flat_map(|(group, items)| items.iter().map(move |&item| (group, item)));
            write::labels(
                members.map(|(group, item)| {
                    (
                        groups::names_of(answer.dataset, group).get(item),
                        label(group),
                    )
                }),
                out,
            )
        }
        _ => {
            let groups = planted_model::labels(groups, names.count());
            let label = |item: Option<usize>| groups[item?].map(numbered);
            let rows = answer.dataset.rows();
            write::labels(
                rows.map(|(name, item)| (name, label(item).unwrap_or_default())),
                out,
            )
        }
    }
}
