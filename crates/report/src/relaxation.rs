//! A relaxation's figures, and its file.

use std::io::{self, Write};

use planted_model::Groups;
use planted_model::write::cell;
use planted_solve::Relaxation;
use serde::Serialize;

use crate::subject::Subject;
use crate::wording::measured;

/// A relaxation without its matrix, which is too large to keep for each k of a range.
#[derive(Serialize)]
pub struct Figures {
    program: &'static str,
    value: f64,
    converged: bool,
    iterations: usize,
    distance: Option<f64>,
}

impl Figures {
    /// Those of `relaxation`, with its distance from an `answer`.
    pub fn new(relaxation: &Relaxation, answer: &Groups) -> Self {
        Self {
            program: relaxation.program,
            value: relaxation.value,
            converged: relaxation.converged,
            iterations: relaxation.iterations,
            distance: relaxation.distance_to(answer),
        }
    }

    pub(crate) fn line(&self) -> String {
        let mut line = format!("relaxation: {}, by {}", measured(self.value), self.program);
        if !self.converged {
            line += &format!(", unfinished after {} iterations", self.iterations);
        }
        match self.distance {
            Some(distance) if distance < 5e-4 => line + "; X is the answer's matrix",
            Some(distance) => {
                line + &format!(
                    "; X is {:.1}% away from the answer's matrix",
                    100.0 * distance
                )
            }
            None => line,
        }
    }
}

/// Writes X as CSV, with the items' names above and beside it.
pub fn write(
    relaxation: &Relaxation,
    subject: &Subject,
    problem: &planted_model::Problem,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (matrix, mut out) = (relaxation.matrix(), io::BufWriter::new(out));
    let [rows, columns] = [0, 1].map(|side| subject.names_of(problem, side));
    (0..matrix.ncols()).try_for_each(|j| write!(out, ",{}", cell(&columns.get(j))))?;
    for (i, row) in matrix.rows().into_iter().enumerate() {
        write!(out, "\n{}", cell(&rows.get(i)))?;
        // Single precision holds more digits than the solver gives.
        (row.iter()).try_for_each(|&entry| write!(out, ",{:?}", entry as f32 + 0.0))?;
    }
    writeln!(out)?;
    out.flush()
}
