//! The data that a report is about, and what is said of them before any answer.

use planted_model::{
    Dataset, Input, Metric, Names, Objective, Parameter, Problem, ProblemError, Reading,
};
use planted_solve::{Method, SolveError};

/// Something that a user can set.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the setting of that name")]
pub enum Setting {
    Parameter(Parameter),
    Objective(Objective),
    Method(Method),
    Standardize,
    TimeLimit,
}

/// How a front end's user writes a setting.
pub type Spelling = fn(Setting) -> String;

/// Data with their names.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The data.
    pub input: Input<'a>,
    /// As [`Dataset::names`].
    pub names: &'a Names,
    /// As [`Dataset::column_names`].
    pub column_names: Option<&'a Names>,
    /// How they were read, if they were.
    pub reading: Option<&'a Reading>,
    /// The words of whoever asks.
    pub spell: Spelling,
}

impl<'a> Subject<'a> {
    /// Data that were read.
    pub fn of(dataset: &'a Dataset, spell: Spelling) -> Self {
        Self {
            input: dataset.data.view(),
            names: &dataset.names,
            column_names: dataset.column_names.as_ref(),
            reading: Some(&dataset.reading),
            spell,
        }
    }

    /// The names that the members of this group go by: a biclique's right side has its own.
    pub(crate) fn names_of(&self, group: usize) -> &'a Names {
        match (self.input, self.column_names) {
            (Input::Bipartite(_), Some(right)) if group == 1 => right,
            _ => self.names,
        }
    }

    /// A warning that one column all but decides the groups of `problem`, if one does.
    pub fn dominant_column(&self, problem: &Problem) -> Option<String> {
        let Problem::Cluster {
            standardize,
            options,
            ..
        } = problem
        else {
            return None;
        };
        let is_raw = !standardize && options.metric == Metric::Euclidean;
        let (column, share) = is_raw.then(|| planted_solve::dominant_column(self.input))??;
        Some(format!(
            "`{}` holds {:.1}% of the variance, so it all but decides the groups; {} gives every column an equal say",
            self.column_names?.get(column),
            (1000.0 * share).floor() / 10.0,
            (self.spell)(Setting::Standardize)
        ))
    }

    /// Why there is no answer, and what to do about it.
    pub fn explain(&self, error: &SolveError) -> String {
        let spell = self.spell;
        let [mean_weight, cut] = [Objective::MeanWeight, Objective::NormalizedCut]
            .map(|it| spell(Setting::Objective(it)));
        match *error {
            SolveError::Problem(ProblemError::Row { row, fault }) => {
                format!("the row `{}` {fault}", self.names.get(row))
            }
            SolveError::Problem(ProblemError::Unsuited(parameter, objective)) => {
                let name = spell(Setting::Parameter(parameter));
                match objective.terms().is_of_squares() {
                    true => format!("k-means uses no {name}; add {mean_weight} or {cut}"),
                    false => format!("{name} is only for k-means"),
                }
            }
            SolveError::Problem(ProblemError::OutOfTime { .. }) => {
                format!("{error}; raise {}", spell(Setting::TimeLimit))
            }
            SolveError::Unlabelled(ref items) => format!(
                "the label is -1 or empty for {} of the items, first for `{}`; only {mean_weight} leaves items out, or k-means with enough {}",
                items.len(),
                self.names.get(items[0]),
                spell(Setting::Parameter(Parameter::Outliers))
            ),
            SolveError::TooLarge { instead, .. } => {
                let method = spell(Setting::Method(instead));
                match instead {
                    Method::Auto => format!("{error}; `{method}` takes any size"),
                    _ => format!("{error}; `{method}` solves the same relaxation"),
                }
            }
            _ => error.to_string(),
        }
    }
}
