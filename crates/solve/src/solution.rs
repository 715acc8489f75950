//! What a run returns.

use std::borrow::Cow;

use planted_certify::{Certificate, Proof, Statement};
use planted_model::{Groups, Input, Problem, Reading, Status};

use crate::clusterings::details::ClusterDetails;
use crate::engine::study::Stability;

/// An answer, and what is proved about it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Whether `bound` shows the answer to be optimal.
    pub status: Status,
    /// The answer's objective.
    pub value: f64,
    /// No answer is better than this.
    pub bound: f64,
    /// The bound that the certificate proves. It is weaker than `bound` only where a search tree
    /// was not kept: the settings said so, or the disk failed and a note says so.
    pub certified_bound: f64,
    /// |bound − value| / |value|, or `None` when only the value is 0.
    pub gap: Option<f64>,
    /// The answer: sorted groups of items. A biclique's are its left and right sides. A picture's
    /// items are the superpixels in `problem` or, without those, its pixels.
    pub groups: Groups,
    /// If the settings ask for them and the optimum is proved, optimal answers in ascending order,
    /// with `groups` among them. No vertex of weight 0 is in any. The top few come from the best down.
    pub answers: Vec<Groups>,
    /// Whether `answers` were asked for, and are proved to be all, or to be the best.
    pub complete: bool,
    /// What gave the bound.
    pub method: &'static str,
    /// The problem that was solved, with its defaults filled in.
    pub problem: Problem,
    /// Why the run ended.
    pub stopped_by: StoppedBy,
    /// What belongs to the problem's family.
    pub details: Details,
    /// What the user should know about the run, such as a stage that did not fit in memory.
    pub notes: Vec<String>,
    pub(crate) tolerance: f64,
    pub(crate) proof: Proof,
}

/// The parts of a solution that only one family has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Details {
    /// Those of a clustering or a segmentation. Communities have at most its `conflict`.
    pub clustering: Option<ClusterDetails>,
    /// If the settings ask for the top few, and the optimum is proved: the value of each of the `answers`.
    pub ranking: Option<Vec<f64>>,
    /// A caller may put the answer's [`stability`](crate::stability()) here, and the certificate then has it.
    pub stability: Option<Stability>,
}

impl Solution {
    /// The certificate of `certified_bound`, for the `input` that was solved and, if it came from a
    /// file, the way in which that was read.
    pub fn certificate(&self, input: Input, reading: Option<Reading>) -> Certificate {
        let statement = Statement {
            problem: self.problem.clone(),
            reading,
            digest: input.digest(),
            gap: self.tolerance,
        };
        // A ranking without its proof would be no valid list.
        let is_unproved = self.details.ranking.is_some()
            && !matches!(self.proof.steps().next(), Some(Ok(step)) if *step == planted_certify::Step::Ranking);
        Certificate {
            statement,
            groups: self.groups.clone(),
            bound: self.certified_bound,
            answers: if is_unproved {
                Vec::new()
            } else {
                self.answers.clone()
            },
            proof: (self.details.stability.iter()).fold(self.proof.clone(), |proof, stability| {
                stability.after(proof)
            }),
        }
    }

    /// The groups as the input's own rows, vertices or pixels.
    pub fn members(&self) -> Cow<'_, [Vec<usize>]> {
        self.problem.members(&self.groups)
    }

    /// The group of each of the input's `count` rows, vertices or pixels. Not for a biclique, whose
    /// sides are numbered apart.
    pub fn labels(&self, count: usize) -> Vec<Option<usize>> {
        planted_model::labels(&self.members(), count)
    }

    /// How the bound is about less than the input, if it is, in a sentence.
    pub fn scope(&self) -> Option<String> {
        self.problem.scope()
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoppedBy {
    /// The answer is proved optimal, and any list is whole or full; or the problem is infeasible.
    Proof,
    /// The time was up, or too short for the next stage.
    TimeLimit,
    /// The cancel flag was set.
    Interrupt,
    /// The stages that were left did not fit in memory.
    Memory,
    /// The method had nothing left to try.
    Method,
    /// More work had stopped paying, and the settings asked for an end then.
    Stalled,
}

impl StoppedBy {
    /// Its name in snake case, as front ends show it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proof => "proof",
            Self::TimeLimit => "time_limit",
            Self::Interrupt => "interrupt",
            Self::Memory => "memory",
            Self::Method => "method",
            Self::Stalled => "stalled",
        }
    }
}
