//! What each equation's error is measured against, so that no other equation can hide it.
//!
//! An equation is as large as its constant and its terms together. Terms may be large and cancel,
//! so they count only up to a multiple of the constant, or else for little more than their rounding.
//! An equation with no constant borrows one from the smallest equation that has one, through the
//! [`Units`]. Every size changes with the units of the program exactly as its error does.

use crate::point::Point;
use crate::standard::{Entry, StandardForm};
use crate::units::Units;
use crate::{BlockValue, Cone};

/// Terms count in full up to this many times the constant, and in any case by the share below.
const TRUSTED_TERMS: f64 = 1e3;
const LEAST_SHARE: f64 = 1e-5;

pub(super) struct Sizes {
    /// For each ⟨Aᵢ, X⟩ = bᵢ.
    pub rows: Vec<f64>,
    /// For each column, the root of the size of Xⱼⱼ. An entry's size is the product of two roots.
    pub x_roots: Vec<f64>,
    /// The same for Z, and for its equation.
    pub z_roots: Vec<f64>,
    /// What is added to the size of an objective, which may be zero.
    pub objective: f64,
}

impl Sizes {
    pub(super) fn new(form: &StandardForm, units: &Units, Point { x, y, z }: &Point) -> Self {
        // From here on, all is in the equilibrated units.
        let squares = Vec::from_iter(units.roots.iter().map(|root| root * root));
        let x = diagonal(form, units, x, |j| 1.0 / squares[j]);
        let x_roots = Vec::from_iter(x.iter().map(|x| x.sqrt()));
        let rows = form.a.iter().zip(&form.b).zip(&units.rows);
        let (rows, least_row) = equation_sizes(rows.map(|((entries, b), unit)| {
            let term = |entry: &Entry| {
                let [j, k] = units.place(entry);
                let value = entry.multiplicity() * entry.value.abs() * units.of_x(entry);
                value * x_roots[j] * x_roots[k]
            };
            (b.abs() / unit, entries.iter().map(term).sum::<f64>() / unit)
        }));

        let mut terms = diagonal(form, units, z, |j| squares[j] / units.objective);
        let mut constants = vec![0.0; terms.len()];
        let size = |entry: &Entry| entry.value.abs() * units.of_x(entry) / units.objective;
        for entry in &form.c {
            for j in units.place(entry) {
                constants[j] = size(entry).max(constants[j]);
            }
        }
        for (entries, y) in form.a.iter().zip(y) {
            for entry in entries.iter().filter(|entry| entry.row == entry.column) {
                terms[units.place(entry)[0]] += y.abs() * size(entry);
            }
        }
        let (columns, least_column) = equation_sizes(constants.into_iter().zip(terms));

        let x_root = |(x, square): (&f64, &f64)| ((x + least_row) * square).sqrt();
        let z_root = |(z, square): (&f64, &f64)| (z * units.objective / square).sqrt();
        Self {
            rows: Vec::from_iter(rows.iter().zip(&units.rows).map(|(row, unit)| row * unit)),
            x_roots: x.iter().zip(&squares).map(x_root).collect(),
            z_roots: columns.iter().zip(&squares).map(z_root).collect(),
            objective: least_row * least_column * units.objective,
        }
    }
}

/// The sizes of equations with these constants and terms, and the constant that is borrowed.
fn equation_sizes(equations: impl Iterator<Item = (f64, f64)>) -> (Vec<f64>, f64) {
    let size = |constant: f64, terms: f64| {
        constant + terms.min(TRUSTED_TERMS * constant + LEAST_SHARE * terms)
    };
    let equations = Vec::from_iter(equations);
    let with_constant = equations.iter().filter(|(constant, _)| *constant > 0.0);
    let least = with_constant.fold(1.0, |least, &(constant, terms)| {
        size(constant, terms).min(least)
    });
    let sizes = equations
        .iter()
        .map(|&(constant, terms)| size(if constant > 0.0 { constant } else { least }, terms));
    (sizes.collect(), least)
}

/// The size of each column's diagonal entry, times the column's factor.
fn diagonal(
    form: &StandardForm,
    units: &Units,
    blocks: &[BlockValue],
    factor: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let mut sizes = vec![0.0; units.roots.len()];
    for (number, (block, cone)) in blocks.iter().zip(&form.cones).enumerate() {
        let is_whole = matches!(cone, Cone::SecondOrder(1..));
        for index in 0..if is_whole { 1 } else { cone.order() } {
            let j = units.column(number, index);
            sizes[j] = block.get(index, index).abs() * factor(j);
        }
    }
    sizes
}
