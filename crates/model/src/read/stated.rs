//! Reads the data that a certificate is about, in the form that it states or in another.

use std::io::Read;

use ndarray::Axis;

use super::open::{read, read_with};
use super::prelude::*;
use super::{Object, order, stored};
use crate::{Input, Metric, Problem};

/// The most times that data are read in search of a digest.
const MOST_READINGS: usize = 32;
/// In a wider table, no column is tried as the weights.
const MOST_COLUMNS: usize = 100;

/// Parses `source` by the layout in `reading`, and guesses nothing. A reading without a layout is
/// taken as a certificate of version 1 or 2 most likely meant it.
///
/// A layout may pass over anything, so show [`Dataset::selections`] unless it is your own.
pub fn reread(source: impl Read, name: &str, reading: &Reading) -> Result<Dataset, ReadError> {
    match reading.layout {
        Some(_) => read_with(source, name, Context::again(reading)),
        None => stored::read(source, name, reading),
    }
}

/// What a certificate says about its data.
#[derive(Clone, Copy, Debug)]
pub struct Stated<'a> {
    /// The problem that was posed on them.
    pub problem: &'a Problem,
    /// How they were read, if they were.
    pub reading: Option<&'a Reading>,
    /// Their digest.
    pub digest: &'a str,
}

/// A reading, and whether it is a certificate's own rather than a first one.
type Attempt = (Reading, bool);

impl Stated<'_> {
    /// Whether any demands and categories that `dataset` has of its own are those of the problem. The digest covers neither.
    fn agrees_with(&self, dataset: &Dataset) -> bool {
        let Problem::Cluster { options, .. } = self.problem else {
            return true;
        };
        dataset
            .demands
            .as_ref()
            .is_none_or(|own| *own == options.demands)
            && dataset
                .categories
                .iter()
                .all(|it| options.categories.contains(it))
    }

    /// Reads the file that `open` opens, and lets `amend` add to it. The caller must still compare
    /// the digests.
    ///
    /// The stated layout comes first. Only if that does not give the digest is the file taken for
    /// another form of the data, with these `columns`, and opened again for each reading that suits.
    pub fn read<R: Read, E: From<ReadError>>(
        &self,
        open: impl Fn() -> Result<R, E>,
        name: &str,
        columns: Option<&str>,
        amend: impl Fn(Dataset) -> Result<Dataset, E>,
    ) -> Result<Dataset, E> {
        let mut others = self.choices(columns);
        let own = match self.reading {
            Some(reading) if reading.layout.is_none() => stored::readings(reading),
            Some(reading) if reading.layout != Some(Layout::Memory) => {
                others.insert(0, (reading.clone(), false));
                vec![reading.clone()]
            }
            _ => Vec::new(),
        };
        let attempts = own.into_iter().map(|own| (own, true)).chain(others);
        let dataset = self.search(attempts.collect(), |(reading, is_own)| {
            let read = if *is_own { reread } else { read };
            match read(open()?, name, reading) {
                Ok(dataset) => amend(dataset).map(Ok),
                refused => Ok(refused),
            }
        })?;
        let refusal = || {
            malformed!("its demands or categories are not the certificate's")
                .in_file(name)
                .into()
        };
        self.agrees_with(&dataset)
            .then_some(dataset)
            .ok_or_else(refusal)
    }

    /// As [`Self::read`], for data in memory.
    pub fn read_object(&self, object: &Object) -> Result<Dataset, ReadError> {
        let mut attempts = self.choices(Some("all"));
        attempts
            .iter_mut()
            .for_each(|(reading, _)| reading.vertex_weights = None);
        self.search(attempts, |(reading, is_stored)| {
            Ok(match is_stored {
                true => stored::read_object(object, reading),
                false => object.read_in_place(reading),
            })
        })
    }

    /// The readings that hold for the data in any form.
    fn choices(&self, columns: Option<&str>) -> Vec<Attempt> {
        let stated = self
            .reading
            .map(|reading| std::slice::from_ref(&reading.kind));
        let kinds = stated.unwrap_or(self.problem.description().kinds);
        let stated = self.reading.cloned().unwrap_or_default();
        let of_kind = |&kind| Reading {
            kind,
            columns: columns.map(str::to_owned),
            mixed: matches!(self.problem, Problem::Cluster { options, .. } if options.metric == Metric::Gower),
            directed: stated.directed,
            repeats: stated.repeats,
            matching: stated.matching,
            sides: stated.sides,
            min_weight: stated.min_weight,
            vertex_weights: stated.vertex_weights.clone(),
            ..Reading::default()
        };
        let all = |is_stored| kinds.iter().map(move |kind| (kind, is_stored));
        let attempts = all(false).chain(all(true).filter(|_| stated.layout.is_none()));
        Vec::from_iter(attempts.map(|(kind, is_stored)| (of_kind(kind), is_stored)))
    }

    /// The first of the attempts that has the digest, or else the first that could be read.
    fn search<E: From<ReadError>>(
        &self,
        mut attempts: Vec<Attempt>,
        read: impl Fn(&Attempt) -> Result<Result<Dataset, ReadError>, E>,
    ) -> Result<Dataset, E> {
        let (mut first, mut index) = (None, 0);
        while index < attempts.len().min(MOST_READINGS) {
            let (reading, mut next) = (&attempts[index].0, Vec::new());
            let outcome = match read(&attempts[index]) {
                Ok(Ok(mut dataset)) => {
                    if self.arrange(&mut dataset) {
                        return Ok(dataset);
                    }
                    next.extend(self.variants(reading, &dataset));
                    Ok(dataset)
                }
                // Where the reader would ask, the digest can answer. No option of the caller's could.
                Ok(Err(mut error)) => {
                    let choices = error.remedies.drain(..).map(|remedy| remedy.choice);
                    next.extend(choices.filter_map(|choice| choice.applied(reading)));
                    next.retain(|other| (other.kind, other.mixed) == (reading.kind, reading.mixed));
                    Err(error.into())
                }
                Err(error) => Err(error),
            };
            if first.is_none() || (matches!(first, Some(Err(_))) && outcome.is_ok()) {
                first = Some(outcome);
            }
            let mut next = Vec::from_iter(next.into_iter().map(|other| (other, false)));
            next.retain(|other| !attempts.contains(other));
            index += 1;
            attempts.splice(index..index, next);
        }
        first.expect("every problem has a kind of data")
    }

    /// Whether `dataset` has the digest as it is, in the order of its names, or with sides that
    /// nothing but chance put the other way round.
    fn arrange(&self, dataset: &mut Dataset) -> bool {
        let may_swap = dataset.reading.sides == Some(Sides::Components);
        let mut is_stated_after = |step: fn(&mut Dataset)| {
            step(dataset);
            dataset.data.view().has_digest(self.digest)
        };
        is_stated_after(|_| {})
            || (may_swap && is_stated_after(order::swap_sides))
            || is_stated_after(order::by_name)
            || (may_swap && is_stated_after(order::swap_sides))
    }

    /// `reading` with the weights that the stated data have: none on a graph, or a column of points.
    fn variants(&self, reading: &Reading, dataset: &Dataset) -> Option<Reading> {
        let mut other = reading.clone();
        match &dataset.data {
            Data::Graph(graph) if graph.weights().is_some() => {
                other.vertex_weights = Some(VertexWeights::Ignored)
            }
            Data::Points(table) if table.ncols() <= MOST_COLUMNS => {
                let gives_digest = |&column: &usize| {
                    let others =
                        Vec::from_iter((0..table.ncols()).filter(|&other| other != column));
                    let (points, weights) = (table.select(Axis(1), &others), table.column(column));
                    Input::WeightedPoints(points.view(), &weights.to_vec()).digest() == self.digest
                };
                let column = (0..table.ncols()).rfind(gives_digest)?;
                let columns = Columns::try_from(dataset.reading.columns.clone()?).ok()?;
                other.weight_column = Some((columns[column] + 1).to_string());
            }
            _ => return None,
        }
        Some(other)
    }
}
