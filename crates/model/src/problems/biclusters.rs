//! Disjoint blocks of a table's rows and columns, in which the entries are high.

use ndarray::{Array2, ArrayView2};

use super::Instance;
use super::answer::{AnswerError, count_members};
use super::clusterings::entries::{MAX_ENTRY, check_range};
use super::family::{Description, Family, Nouns, OTHER_DATA, Posed, Sense, Shape, Values};
use super::value::Value;
use crate::data::MatrixView;
use crate::words::{counted, real};
use crate::{Input, Interval, Kind, Patience, ProblemError};

/// With k and the threshold.
pub(super) struct FindBiclusters(pub(super) usize, pub(super) Option<f64>);

/// Maximise the score Σ W(R, C)/√(|R||C|) over k blocks that share no row and no column, where W is the table
/// less the threshold. An answer's groups are the rows and then the columns of each block in turn.
#[derive(Debug)]
pub struct Biclusters<'a> {
    /// The number of blocks, none of them empty.
    pub k: usize,
    table: MatrixView<'a>,
    threshold: f64,
}

impl Family for FindBiclusters {
    fn description(&self) -> Description {
        Description {
            name: "bicluster",
            sense: Sense::Maximise,
            values: Values::Reals,
            shape: Shape::Sides,
            kinds: &[Kind::Points],
            k: Some(self.0),
            is_always_feasible: true,
            lists_optima: false,
        }
    }

    fn nouns(&self) -> Nouns {
        Nouns {
            answer: format!("{} with weight", counted(self.0, "bicluster", "biclusters")),
            unit: None,
            measure: "weight",
            sought: "biclusters".into(),
            conditions: Vec::from_iter(self.1.map(|it| format!("the threshold {}", real(it)))),
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        let (Input::Points(table), &Self(k, threshold)) = (input, self) else {
            return Err(OTHER_DATA);
        };
        check_range(table)?;
        let threshold = threshold.filter(|it| it.abs() <= MAX_ENTRY);
        let threshold = threshold.ok_or(ProblemError::Mismatch(
            "biclusters need a threshold from -1e100 to 1e100",
        ))?;
        match (1..=table.nrows().min(table.ncols())).contains(&k) {
            true => Ok(Instance::Biclusters(Biclusters {
                k,
                table,
                threshold,
            })),
            false => Err(ProblemError::Mismatch(
                "k must be from 1 to the number of rows, and to that of columns",
            )),
        }
    }
}

impl Biclusters<'_> {
    /// The threshold that a solver fills in: the mean entry, summed in the same order for any layout.
    pub fn default_threshold(table: ArrayView2<f64>) -> f64 {
        table.iter().sum::<f64>() / table.len().max(1) as f64
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.table.dim().into()
    }

    /// An entry of W.
    #[inline]
    pub fn weight(&self, row: usize, column: usize) -> Interval {
        Interval::of(self.table[[row, column]]) - Interval::of(self.threshold)
    }

    /// W, rounded.
    pub fn weights(&self) -> Array2<f64> {
        Array2::from_shape_fn(self.table.dim(), |place| self.table[place] - self.threshold)
    }
}

impl Posed for Biclusters<'_> {
    fn items(&self) -> usize {
        self.shape().iter().sum()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        for (side, items) in self.shape().into_iter().enumerate() {
            count_members(
                &Vec::from_iter(groups.iter().skip(side).step_by(2).cloned()),
                self.k,
                items,
            )?;
        }
        let of_block = |[rows, columns]: &[Vec<usize>; 2]| {
            let entries = rows
                .iter()
                .flat_map(|&i| columns.iter().map(move |&j| self.weight(i, j)));
            entries.sum::<Interval>() / Interval::count(rows.len() * columns.len()).sqrt()
        };
        Ok(groups
            .as_chunks()
            .0
            .iter()
            .map(of_block)
            .sum::<Interval>()
            .into())
    }

    fn bound_from_score(&self, score: f64) -> f64 {
        score
    }
}
