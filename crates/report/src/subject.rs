//! The data that a report is about, and what is said of them before any answer.

use planted_model::{
    Dataset, Input, Metric, Names, Objective, Parameter, Problem, ProblemError, Reading, Shape,
};
use planted_solve::{Method, SolveError};

/// Something that a user can set.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the setting of that name")]
pub enum Setting {
    Parameter(Parameter),
    Objective(Objective),
    Method(Method),
    Metric(Metric),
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

    /// The names that the members of this group go by: a right side, or a block's columns, have their own.
    pub(crate) fn names_of(&self, problem: &Problem, group: usize) -> &'a Names {
        match self.column_names {
            Some(right) if group % 2 == 1 && problem.description().shape == Shape::Sides => right,
            _ => self.names,
        }
    }

    /// The columns that are called latitude and longitude, if just one of each is.
    fn coordinates(&self) -> Option<[usize; 2]> {
        let names = self.column_names?;
        let only = |words: &[&str]| {
            let is_called = |&column: &usize| {
                names
                    .get(column)
                    .to_lowercase()
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| words.contains(&word))
            };
            let mut found = (0..names.count()).filter(is_called);
            found.next().filter(|_| found.next().is_none())
        };
        Some([
            only(&["lat", "latitude"])?,
            only(&["lon", "lng", "long", "longitude"])?,
        ])
        .filter(|[north, east]| north != east)
    }

    /// `problem`, with the haversine metric on the columns that are named for it.
    pub(crate) fn completed(&self, problem: &Problem) -> Problem {
        let mut problem = problem.clone();
        if let (Problem::Cluster { options, .. }, Some(names)) = (&mut problem, self.column_names)
            && options.metric == Metric::Haversine
        {
            let is_planar = names.count() == 2
                && names.get(0).eq_ignore_ascii_case("x")
                && names.get(1).eq_ignore_ascii_case("y");
            options.coordinates = options
                .coordinates
                .or(self.coordinates())
                .or(is_planar.then_some([1, 0]));
        }
        problem
    }

    /// A warning that the distances of `problem` may not be those that are meant.
    pub fn warning(&self, problem: &Problem) -> Option<String> {
        if let Problem::Dense { .. } = problem {
            let mut loops = 0;
            self.input
                .visit_edges(|i, j, _| loops += usize::from(i == j));
            return (loops > 0).then(|| {
                format!(
                    "passed over: {}",
                    planted_model::words::counted(loops, "loop", "loops")
                )
            });
        }
        let Problem::Cluster {
            standardize,
            options,
            ..
        } = problem
        else {
            return None;
        };
        if let (Some(both), Metric::Euclidean, Some(names)) =
            (self.coordinates(), options.metric, self.column_names)
        {
            let ([north, east], remedy) = (
                both.map(|column| names.get(column)),
                (self.spell)(Setting::Metric(Metric::Haversine)),
            );
            return Some(format!(
                "`{north}` and `{east}` are taken as flat coordinates; {remedy} measures kilometres on the globe"
            ));
        }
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
                match (
                    objective.terms().has_centres(),
                    objective.terms().has_medoids(),
                ) {
                    (true, false) => format!("k-means uses no {name}; add {mean_weight} or {cut}"),
                    (true, true) => format!("k-medoids uses no {name}"),
                    (false, _) => format!("{name} is only for k-means and k-medoids"),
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
