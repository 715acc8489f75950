//! What certificates of versions 1 and 2 need, whose readings have no layout. This is frozen.
//!
//! Such a file's layout is detected with no question asked. Where the releases of those versions
//! read a file otherwise, their readings are tried too, and the certificate's digest decides.

use std::io::Read;

use super::Object;
use super::open::read_with;
use super::prelude::*;

/// What `reading` may have meant, the likeliest first.
pub(super) fn readings(reading: &Reading) -> Vec<Reading> {
    let mut readings = vec![reading.clone()];
    if matches!(reading.format, Some(Format::Matrix | Format::Edges)) {
        // A header had one row, and any row of words below it was passed over as units.
        let headers = [1, 2, 3, 4, 0].map(Choice::HeaderRows).into_iter();
        let choices = headers.chain([true, false].map(Choice::Totals));
        readings.extend(choices.filter_map(|choice| choice.applied(reading)));
    }
    readings
}

pub(super) fn read(source: impl Read, name: &str, reading: &Reading) -> Result<Dataset> {
    let mut context = Context::again(reading);
    // Vertex weights counted only where the reading says so, and parallel edges once.
    (context.reading.vertex_weights).get_or_insert(VertexWeights::Ignored);
    context.reading.repeats.get_or_insert(Repeats::Once);
    let has_marks = matches!(
        reading.format,
        Some(Format::Gml | Format::Graphml | Format::Gexf | Format::Pajek)
    );
    if reading.kind == Kind::Bipartite && has_marks {
        context.reading.sides = Some(Sides::Shared);
    }
    if reading.format != Some(Format::Gexf) {
        return read_with(source, name, context);
    }
    // GEXF's own attributes were not read, so their declarations get another tag.
    let mut text = Source::new(source)?.into_vec(limits::WHOLE_FILE_BYTES)?;
    for tag in ["<attribute", "</attribute"] {
        let starts = Vec::from_iter(memchr::memmem::find_iter(&text, tag));
        starts.iter().for_each(|at| text[at + tag.len() - 1] = b'_');
    }
    read_with(&text[..], name, context)
}

/// In memory, any weight made an edge, and the sides counted only if every vertex had one.
pub(super) fn read_object(object: &Object, reading: &Reading) -> Result<Dataset> {
    let (mut object, mut reading) = (*object, reading.clone());
    if object.sides.iter().any(String::is_empty) {
        object.sides = &[];
    }
    if !matches!(object.content, super::Content::Bits(_)) {
        reading.min_weight.get_or_insert(f64::NEG_INFINITY);
    }
    object.read_in_place(&reading)
}
