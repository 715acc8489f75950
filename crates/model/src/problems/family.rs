//! What every family of problems must say of itself. Nothing that a proof depends on has a default.

use super::Instance;
use super::answer::AnswerError;
use super::value::Value;
use crate::{Input, Kind, Patience, ProblemError, Weights};

pub(super) const OTHER_DATA: ProblemError =
    ProblemError::Mismatch("the problem is for another kind of data");

/// A family's parameters.
pub(super) trait Family {
    fn description(&self) -> Description;
    fn nouns(&self) -> Nouns;
    fn pose<'a>(&self, input: Input<'a>, patience: Patience) -> Result<Instance<'a>, ProblemError>;
}

/// A problem on data that suit it.
pub trait Posed {
    /// The number of vertices, of both sides together, or of a clustering's items.
    fn items(&self) -> usize;
    /// The objective of `groups`, if they are an answer.
    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError>;
    /// Turns an upper bound on the *score*, which a proof is about, into a bound on the objective.
    fn bound_from_score(&self, score: f64) -> f64;
    /// Where optimal answers can be listed: a group of the answer `groups`, which ascend, and vertices that can all join it. A *maximal* answer has none.
    fn extension(&self, _groups: &[Vec<usize>]) -> Option<(usize, Vec<usize>)> {
        None
    }

    /// The vertex weights that count, if any do.
    fn weights(&self) -> Option<&Weights> {
        None
    }
    /// The items that are no part of the problem, ascending.
    fn set_aside(&self) -> &[usize] {
        &[]
    }
}

/// What kind of problem it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    /// Its name in a certificate.
    pub name: &'static str,
    /// Which values are better.
    pub sense: Sense,
    /// What its values are.
    pub values: Values,
    /// What its groups are.
    pub shape: Shape,
    /// The kinds of data that it takes.
    pub kinds: &'static [Kind],
    /// The number of groups, if that is a parameter.
    pub k: Option<usize>,
    /// Whether any data have an answer.
    pub is_always_feasible: bool,
    /// Whether a certificate may list every optimal answer.
    pub lists_optima: bool,
}

/// Which values are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Larger ones, so bounds are from above.
    Maximise,
    /// Smaller ones.
    Minimise,
}

/// What a problem's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// Exact sums of vertices, edges or weights. No groups stand for "none found", and are worth 0.
    Counts,
    /// Numbers that are optimal within a gap.
    Reals,
}

/// What an answer's groups are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Some of the items.
    Subsets,
    /// Some items of the left side, and then some of the right one; once, or for each block in turn.
    Sides,
    /// All the items, but for any that are listed as unassigned.
    Partition,
}

/// The words for a problem and for its answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nouns {
    /// What comes before an answer's value: `a clique of`.
    pub answer: String,
    /// What the value counts, in the singular and the plural, if it counts.
    pub unit: Option<[&'static str; 2]>,
    /// What the value is, for the axis of a plot.
    pub measure: &'static str,
    /// What there is none of, if there is no answer.
    pub sought: String,
    /// A phrase for each parameter that `answer` leaves out.
    pub conditions: Vec<String>,
}
