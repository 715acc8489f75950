//! A run, and all that is known about it.

use std::time::Instant;

use planted_certify::Certificate;
use planted_model::{Groups, Input, Problem, Status};
use planted_solve::{
    Audit, ClusterDetails, ConstraintCost, Margins, Settings, Solution, SolveError, Stability,
};

use crate::relaxation::Figures;
use crate::subject::Subject;
use crate::{groups, margins, reliance, wording};

/// What to do with a problem.
pub enum Task {
    /// [`planted_solve::solve`].
    Solve,
    /// [`planted_solve::clean_up`].
    CleanUp,
    /// [`planted_solve::audit`] of these groups.
    Audit(Groups),
}

/// The verdict on a user's labels, as in an [`Audit`].
pub(crate) struct Judgement {
    pub(crate) value: f64,
    pub(crate) gap: Option<f64>,
    pub(crate) status: Status,
    pub(crate) moved: Vec<usize>,
}

/// A solution in the terms of its data.
pub struct Report<'a> {
    pub(crate) subject: Subject<'a>,
    /// The answer and the bound.
    pub solution: Solution,
    pub(crate) labels: Option<Judgement>,
    pub(crate) silhouette: Option<f64>,
    /// The relaxation, if it was solved too.
    pub relaxation: Option<Figures>,
    /// The thesis's margins, if they were measured.
    pub margins: Option<Margins>,
    /// What the constraints cost, if that was asked.
    pub constraint_cost: Option<ConstraintCost>,
    pub(crate) seconds: f64,
    /// Those on the input, and then the run's own.
    pub notes: Vec<String>,
    /// What a certificate proves, or would have proved if one had been asked for.
    pub(crate) certified_bound: f64,
    pub(crate) is_listing: bool,
}

impl<'a> Report<'a> {
    /// Carries out `task`. The report counts its seconds from `started`.
    pub fn new(
        subject: Subject<'a>,
        (task, problem): (&Task, &Problem),
        settings: &Settings,
        started: Instant,
    ) -> Result<Self, SolveError> {
        let problem = &subject.completed(problem);
        let (solution, labels) = match task {
            Task::Solve => (
                planted_solve::solve(subject.input, problem, settings)?,
                None,
            ),
            Task::CleanUp => (
                planted_solve::clean_up(subject.input, problem, settings)?,
                None,
            ),
            Task::Audit(groups) => {
                let Audit {
                    value,
                    gap,
                    status,
                    moved,
                    solution,
                } = planted_solve::audit(subject.input, problem, groups, settings)?;
                (
                    solution,
                    Some(Judgement {
                        value,
                        gap,
                        status,
                        moved,
                    }),
                )
            }
        };
        Ok(Self {
            subject,
            labels,
            silhouette: None,
            relaxation: None,
            margins: None,
            constraint_cost: None,
            seconds: started.elapsed().as_micros() as f64 / 1e6,
            notes: solution.notes.clone(),
            certified_bound: [solution.bound, solution.certified_bound]
                [usize::from(settings.keep_proof)],
            is_listing: settings.lists(),
            solution,
        })
    }

    /// Measures the silhouette, by which the answers for a range of k compare.
    pub fn add_silhouette(&mut self) {
        let (problem, groups) = (&self.solution.problem, &self.solution.groups);
        self.silhouette = planted_solve::silhouette(self.subject.input, problem, groups);
    }

    /// The proof.
    pub fn certificate(&self) -> Certificate {
        let Subject { input, reading, .. } = self.subject;
        self.solution.certificate(input, reading.cloned())
    }

    /// The status and the answer, in a line.
    pub fn headline(&self) -> String {
        let it = &self.solution;
        wording::headline(&self.subject, &it.problem, it.status, it.value, it.gap)
    }

    /// What the stability, the constraints' cost, the relaxation and the margins add.
    pub fn further_lines(&self) -> impl Iterator<Item = String> {
        let problem = &self.solution.problem;
        let titled = |[proved, rival]: [String; 2]| {
            [format!("stability: {proved}"), format!("rival: {rival}")]
        };
        let stability = self
            .stability()
            .into_iter()
            .flat_map(move |it| titled(reliance::lines(problem, it)));
        stability.chain(self.other_lines())
    }

    pub(crate) fn other_lines(&self) -> impl Iterator<Item = String> {
        let cost = self.constraint_cost.iter().map(|it| {
            format!(
                "cost: {}",
                reliance::cost_line(&self.subject, &self.solution.problem, it)
            )
        });
        cost.chain(self.relaxation.iter().map(Figures::line))
            .chain(self.margins.iter().flat_map(margins::lines))
    }

    /// How far nearly best answers can be from this one, if that was asked.
    pub fn stability(&self) -> Option<&Stability> {
        self.solution.details.stability.as_ref()
    }

    pub(crate) fn clustering(&self) -> Option<&ClusterDetails> {
        self.solution.details.clustering.as_ref()
    }

    pub(crate) fn medoids(&self) -> Option<&[usize]> {
        self.clustering()?.medoids.as_deref()
    }

    /// Why the constraints cannot hold, if they cannot.
    pub(crate) fn conflict(&self) -> Option<String> {
        let conflict = self.clustering()?.conflict.as_ref()?;
        Some(conflict.describe(self.subject.names))
    }

    /// The rows that the relaxation divides between groups. A picture's would be no help by number.
    pub(crate) fn ambiguous(&self) -> &[usize] {
        let details = self
            .clustering()
            .filter(|_| !matches!(self.subject.input, Input::Image(_)));
        details.map_or(&[], |details| &details.ambiguous)
    }

    pub(crate) fn unassigned(&self, members: &[Vec<usize>]) -> Vec<usize> {
        groups::unassigned(&self.subject, &self.solution.problem, members)
    }
}
