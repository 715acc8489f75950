//! The checked standard form: maximise ⟨C, X⟩ subject to ⟨Aᵢ, X⟩ = bᵢ and X ⪰ 0.

use crate::{BlockValue, Cone, Program, Relation, Sense, Term};

/// What is wrong with a [`Program`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{} {fault}", constraint.map_or("the objective".into(), |index| format!("constraint {index}")))]
pub struct InvalidProgram {
    constraint: Option<usize>,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error("names entry ({}, {}) of block {}, which is not a variable", .0.row, .0.column, .0.block)]
    NoSuchVariable(Term),
    #[error("holds a number that is not finite or exceeds {LARGEST_NUMBER:e} in size")]
    OutOfRange,
}

/// Squares of the data are summed, and must not overflow.
pub(crate) const LARGEST_NUMBER: f64 = 1e100;

/// An entry of a symmetric matrix, with `row` ≤ `column`; its mirror image is implied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub block: usize,
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

impl Entry {
    /// How often the entry occurs in its matrix.
    pub(crate) fn multiplicity(&self) -> f64 {
        if self.row == self.column { 1.0 } else { 2.0 }
    }
}

/// Entries are nonzero, distinct and sorted. The slacks of inequalities form a last block.
#[derive(Clone)]
pub(crate) struct StandardForm {
    pub cones: Vec<Cone>,
    pub c: Vec<Entry>,
    pub a: Vec<Vec<Entry>>,
    pub b: Vec<f64>,
    /// −1 if the program minimises, so that C is its objective negated; else 1.
    pub sign: f64,
}

impl StandardForm {
    pub(crate) fn new(program: &Program) -> Result<Self, InvalidProgram> {
        let sign = if program.sense == Sense::Minimize {
            -1.0
        } else {
            1.0
        };
        let c =
            matrix(&program.objective, sign, &program.cones).map_err(|fault| InvalidProgram {
                constraint: None,
                fault,
            })?;
        let mut slacks = 0;
        let mut a = Vec::with_capacity(program.constraints.len());
        for (index, constraint) in program.constraints.iter().enumerate() {
            let invalid = |fault| InvalidProgram {
                constraint: Some(index),
                fault,
            };
            in_range(constraint.rhs).map_err(invalid)?;
            let mut entries = matrix(&constraint.terms, 1.0, &program.cones).map_err(invalid)?;
            if constraint.relation != Relation::Equal {
                let value = if constraint.relation == Relation::AtMost {
                    1.0
                } else {
                    -1.0
                };
                entries.push(Entry {
                    block: program.cones.len(),
                    row: slacks,
                    column: slacks,
                    value,
                });
                slacks += 1;
            }
            a.push(entries);
        }
        let mut cones = program.cones.clone();
        cones.extend((slacks > 0).then_some(Cone::Nonnegative(slacks)));
        let b = program
            .constraints
            .iter()
            .map(|constraint| constraint.rhs)
            .collect();
        Ok(Self {
            cones,
            c,
            a,
            b,
            sign,
        })
    }

    /// Each matrix of Σ yᵢAᵢ − C, with its factor.
    pub(crate) fn weighted<'a>(&'a self, y: &'a [f64]) -> impl Iterator<Item = (&'a [Entry], f64)> {
        let constraints = self.a.iter().map(Vec::as_slice).zip(y.iter().copied());
        constraints.chain([(&self.c[..], -1.0)])
    }

    /// 1 + ‖b‖∞ and 1 + max |Cᵢⱼ|, by which the DIMACS errors are divided.
    pub(crate) fn error_scales(&self) -> (f64, f64) {
        let b = self
            .b
            .iter()
            .fold(0.0, |largest, value| value.abs().max(largest));
        let c = self
            .c
            .iter()
            .fold(0.0, |largest, entry| entry.value.abs().max(largest));
        (1.0 + b, 1.0 + c)
    }
}

/// ⟨M, X⟩ for the matrix with these entries.
pub(crate) fn inner(entries: &[Entry], x: &[BlockValue]) -> f64 {
    let term = |entry: &Entry| {
        entry.multiplicity() * entry.value * x[entry.block].get(entry.row, entry.column)
    };
    entries.iter().map(term).sum()
}

/// The Frobenius norm of a symmetric matrix.
pub(crate) fn frobenius(entries: &[Entry]) -> f64 {
    entries
        .iter()
        .map(|entry| entry.multiplicity() * entry.value * entry.value)
        .sum::<f64>()
        .sqrt()
}

fn in_range(number: f64) -> Result<(), Fault> {
    if number.abs() <= LARGEST_NUMBER {
        Ok(())
    } else {
        Err(Fault::OutOfRange)
    }
}

/// The symmetric M for which ⟨M, X⟩ is `sign` times the sum of `terms`.
fn matrix(terms: &[Term], sign: f64, cones: &[Cone]) -> Result<Vec<Entry>, Fault> {
    let mut entries = Vec::with_capacity(terms.len());
    for term in terms {
        let (row, column) = (term.row.min(term.column), term.row.max(term.column));
        match cones.get(term.block) {
            Some(&Cone::Semidefinite(order)) if column < order => {}
            Some(cone) if column < cone.order() && row == column => {}
            _ => return Err(Fault::NoSuchVariable(*term)),
        }
        let mut entry = Entry {
            block: term.block,
            row,
            column,
            value: sign * term.coefficient,
        };
        entry.value /= entry.multiplicity();
        in_range(entry.value)?;
        entries.push(entry);
    }
    merge(&mut entries);
    Ok(entries)
}

/// Sorts entries, adds up those in the same place, and drops the sums that cancel to within rounding.
pub(crate) fn merge(entries: &mut Vec<Entry>) {
    let place = |entry: &Entry| (entry.block, entry.row, entry.column);
    entries.sort_by_key(place);
    let sums = entries
        .chunk_by(|a, b| place(a) == place(b))
        .filter_map(|same| {
            let value: f64 = same.iter().map(|entry| entry.value).sum();
            let rounding = f64::EPSILON * same.iter().map(|entry| entry.value.abs()).sum::<f64>();
            (value.abs() > rounding).then_some(Entry { value, ..same[0] })
        });
    *entries = sums.collect();
}
