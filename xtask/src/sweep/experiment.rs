//! An experiment: its grid, the seeds of its trials, and which saved trials it can keep.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::family::Family;
use super::grid::{Grid, Parameter, Point};
use super::measure::{Measure, Quantity};
use super::names::{OwnName, name};
use super::outside::{self, Generator, Launcher, Method};
use super::record::{Limits, Record};

/// As many as a plot has markers for.
pub(super) const MAX_METHODS: usize = 6;
const DEFAULT_SECONDS: f64 = 60.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Experiment {
    #[serde(default)]
    pub(super) title: String,
    pub(super) problem: Family,
    #[serde(default = "thesis_trials")]
    pub(super) trials: usize,
    /// Another seed gives other instances. None is the same as 0.
    seed: Option<u64>,
    /// The seconds that `auto` and each outside command may take.
    time_limit: Option<f64>,
    /// Where outside commands run.
    pub(super) directory: Option<PathBuf>,
    /// Empty in a file means the problem's usual ones.
    #[serde(default)]
    pub(super) measures: BTreeSet<Measure>,
    /// The plots' axes. With `y` they are heat maps.
    pub(super) x: Option<Parameter>,
    pub(super) y: Option<Parameter>,
    pub(super) parameters: Grid,
    /// Makes the instances, in place of the problem's own generator.
    pub(super) generator: Option<Generator>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) methods: BTreeMap<OwnName, Method>,
    /// Confines a dear measure to part of the grid.
    #[serde(default)]
    pub(super) only: BTreeMap<Measure, Grid>,
    /// Replaces parameters' values under `--quick`.
    #[serde(default, skip_serializing)]
    pub(super) quick: Grid,
    #[serde(default)]
    pub(super) limits: Limits,
    #[serde(default)]
    pub(super) published: Vec<Published>,
}

fn thesis_trials() -> usize {
    15
}

/// Numbers from elsewhere, drawn beside a measure's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Published {
    pub(super) label: String,
    pub(super) measure: Measure,
    /// What `points` give; by default the share of successes.
    pub(super) quantity: Option<Quantity>,
    #[serde(default)]
    pub(super) points: Vec<(f64, f64)>,
    /// Where on the x axis the measure turns.
    pub(super) transition: Option<f64>,
}

impl Experiment {
    pub(super) fn points(&self) -> Vec<Point> {
        Point::all(&self.parameters)
    }

    pub(super) fn measures_at(&self, point: &Point) -> impl Iterator<Item = Measure> {
        self.measures.iter().copied().filter(|measure| {
            self.only
                .get(measure)
                .is_none_or(|part| point.lies_on(part))
        })
    }

    pub(super) fn seconds(&self) -> f64 {
        self.time_limit.unwrap_or(DEFAULT_SECONDS)
    }

    pub(super) fn launcher(&self) -> Launcher<'_> {
        Launcher {
            directory: self.directory.as_deref().unwrap_or(Path::new(".")),
            seconds: self.seconds(),
        }
    }

    pub(super) fn label(&self, measure: Measure) -> String {
        let given = match measure {
            Measure::Own(own) => self.methods[&own].label.clone(),
            _ => None,
        };
        given.unwrap_or_else(|| measure.label())
    }

    /// An outside generator may mean anything by a parameter, so its own name is shown.
    pub(super) fn axis_label(&self, parameter: Parameter) -> String {
        match self.generator {
            None => parameter.label(),
            Some(_) => name(parameter),
        }
    }

    /// The seed of a trial's instance. It has at most 53 bits, which every JSON reader keeps.
    pub(super) fn instance_seed(&self, point: &Point, index: usize) -> u64 {
        let seed = self.hash(point, index)[0];
        match self.generator {
            None => seed >> 11,
            Some(_) => outside::short_seed(seed),
        }
    }

    /// The seed for a trial's outside methods, from which they cannot rebuild the planted answer.
    pub(super) fn method_seed(&self, point: &Point, index: usize) -> u64 {
        outside::short_seed(self.hash(point, index)[1])
    }

    fn hash(&self, point: &Point, index: usize) -> [u64; 2] {
        let mut text = format!("{}; {point}; {index}", name(self.problem));
        if let Some(seed @ 1..) = self.seed {
            text += &format!("; {seed}");
        }
        let digest = Sha256::digest(text);
        [0, 1].map(|word| u64::from_be_bytes(digest.as_chunks().0[word]))
    }

    /// Whether this experiment would have made `record`, or a record that holds it.
    pub(super) fn owns(&self, record: &Record) -> bool {
        let point = &record.parameters;
        (record.problem, record.limits) == (self.problem, self.limits)
            && point.0.len() == self.parameters.len()
            && point.lies_on(&self.parameters)
            && record.seed == self.instance_seed(point, record.index)
            && (record.measures.keys())
                .all(|kept| self.measures_at(point).any(|ours| ours == *kept))
    }

    /// Why this experiment cannot keep the trials of `saved`, which has `results` of some measures. It may add values
    /// and measures, and change its titles, plots and number of trials.
    pub(super) fn conflict(&self, saved: &Self, results: &BTreeSet<Measure>) -> Option<String> {
        let command = |experiment: &Self, own: &OwnName| {
            experiment
                .methods
                .get(own)
                .map(|method| method.command.clone())
        };
        let is_timed = results.iter().any(|measure| measure.is_timed());
        let differences = [
            (self.problem != saved.problem, "problem"),
            (self.generator != saved.generator, "generator"),
            (self.seed.unwrap_or(0) != saved.seed.unwrap_or(0), "seed"),
            (
                self.parameters.keys().ne(saved.parameters.keys()),
                "parameters",
            ),
            (self.limits != saved.limits, "limits"),
            (is_timed && self.seconds() != saved.seconds(), "time limit"),
        ];
        if let Some((_, setting)) = differences.iter().find(|(differs, _)| *differs) {
            return Some(format!("differs in its {setting}"));
        }
        for point in saved.points() {
            if !point.lies_on(&self.parameters) {
                return Some(format!("also has {point}"));
            }
            let is_dropped = |&old: &Measure| self.measures_at(&point).all(|new| new != old);
            if let Some(measure) = saved.measures_at(&point).find(is_dropped) {
                return Some(format!("also measures `{}` at {point}", name(measure)));
            }
        }
        let is_changed = |own: &OwnName| {
            results.contains(&Measure::Own(*own)) && command(self, own) != command(saved, own)
        };
        let changed = saved.methods.keys().find(|&own| is_changed(own))?;
        Some(format!(
            "has results of another command for `{}`",
            name(changed)
        ))
    }
}
