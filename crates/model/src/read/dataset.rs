//! What reading a file gives, and the record that readers keep on the way.

use std::borrow::Cow;

use super::prelude::*;
use crate::Groups;

/// Everything that reading a file gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// The data.
    pub data: Data,
    /// The names of the vertices (the left ones, if there are two sides), rows or pixels.
    pub names: Names,
    /// The names of a bipartite graph's right vertices, or of the coordinates of points.
    pub column_names: Option<Names>,
    /// The rows of a table of points that are no items: empty ones, dropped ones and totals.
    pub omitted: Vec<OmittedRow>,
    /// The clustering in the reading's `label_column`.
    pub labels: Option<Groups>,
    /// The numbers in the reading's `demand_column`.
    pub demands: Option<Vec<f64>>,
    /// Which coordinates of a mixed table hold categories.
    pub categories: Vec<usize>,
    /// The choices made and the layout, with which the file reads the same way again.
    pub reading: Reading,
    /// What the reader passed over or took for granted, in words for the file's owner.
    pub notes: Vec<Note>,
    /// The faults at which [`read`](crate::read()) stops and [`reread`](crate::reread) went on.
    pub doubts: Vec<String>,
}

/// A row that pandas or R would read, but that is not an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OmittedRow {
    /// Its place among the rows below the header, from 0.
    pub position: usize,
    /// Its name, which may be empty.
    pub name: String,
}

impl Dataset {
    /// The name of each row of the file in order, with its item unless it was omitted.
    pub fn rows(&self) -> impl Iterator<Item = (Cow<'_, str>, Option<usize>)> {
        let (mut omitted, mut items) = (self.omitted.iter().peekable(), 0..self.names.count());
        (0..).map_while(
            move |position| match omitted.next_if(|row| row.position == position) {
                Some(row) => Some((row.name.as_str().into(), None)),
                None => items.next().map(|item| (self.names.get(item), Some(item))),
            },
        )
    }
}

/// The choices and the notes of a reading under way.
#[derive(Default)]
pub(crate) struct Context {
    pub(crate) reading: Reading,
    pub(crate) notes: Vec<Note>,
    doubts: Vec<String>,
    /// Whether the file's owner can be asked. Otherwise the reading is a certificate's.
    pub(crate) is_first: bool,
    /// Whether similarities will do in place of points.
    pub(crate) may_be_network: bool,
    /// The columns of a sheet whose formulas were never calculated, each with the line of its first.
    pub(crate) uncalculated: Vec<(usize, usize)>,
}

impl Context {
    pub(crate) fn first(reading: &Reading) -> Self {
        let mut context = Self::again(reading);
        (context.reading.layout, context.is_first) = (None, true);
        context
    }

    pub(crate) fn again(reading: &Reading) -> Self {
        let mut context = Self::default();
        context.reading.clone_from(reading);
        context.reading.dropped_rows.clear();
        context
    }

    /// Notes what was taken for granted.
    pub(crate) fn note(&mut self, message: impl Into<String>) -> &mut Note {
        let message = message.into();
        // A long file may give the same cause on every line.
        match self.notes.iter().position(|note| note.message == message) {
            Some(place) => &mut self.notes[place],
            None => self.notes.push_mut(Note::assumed(message)),
        }
    }

    /// Notes that these `lines`, if there are any, were passed over or left out, and `why`.
    pub(crate) fn pass_lines(&mut self, why: &str, lines: &[usize]) {
        if !lines.is_empty() {
            self.pass(format!("{why}: {}", named("line", lines)));
        }
    }

    /// Notes what was passed over.
    pub(crate) fn pass(&mut self, message: impl Into<String>) -> &mut Note {
        let note = self.note(message);
        note.kind = NoteKind::PassedOver;
        note
    }

    /// Stops a first reading at a fault that one can read past. A later one has a digest to tell
    /// whether that was right, so it goes on and puts the fault on record.
    pub(crate) fn doubt(&mut self, doubt: ReadError) -> Result<()> {
        if self.is_first {
            return Err(doubt);
        }
        // A few are enough to warn, and a long file may raise one on every line.
        self.doubts
            .extend((self.doubts.len() < 3).then_some(doubt.message));
        Ok(())
    }

    /// Turns a request for points into one for similarities, where that is allowed.
    pub(crate) fn expect_network(&mut self) -> Result<()> {
        match self.reading.kind {
            Kind::Points if self.may_be_network => self.reading.kind = Kind::Similarity,
            Kind::Points => {
                let error = refusal!(Network, "this is a network, not a table of points");
                return Err(error.or(Choice::Kind(Kind::Similarity), "to cluster its vertices"));
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.reading.layout == Some(Layout::Memory)
    }

    /// The names of items that have none. A file counts them from 1, and a program from 0.
    pub(crate) fn numbered(&self, count: usize) -> Names {
        match self.is_in_memory() {
            false => Names::Counted(count),
            true => Names::Numbers((0..count as u32).collect()),
        }
    }

    pub(crate) fn finish(mut self, data: Data, names: Names, columns: Option<Names>) -> Dataset {
        self.reading.layout.get_or_insert(Layout::Fixed);
        Dataset {
            data,
            names,
            column_names: columns,
            omitted: Vec::new(),
            labels: None,
            demands: None,
            categories: Vec::new(),
            reading: self.reading,
            notes: self.notes,
            doubts: self.doubts,
        }
    }
}
