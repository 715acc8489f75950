//! Experiment files: what they hold, and what makes one valid.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::grid::{Grid, Parameter, Point, Values, name};
use super::instance::Family;
use super::measure::{Measure, Quantity, Record};

const MAX_BYTES: usize = 1 << 20;
const MAX_TRIALS: usize = 1_000_000;
const QUICK_TRIALS: usize = 3;

macro_rules! presets {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),*]
    };
}

pub(super) const PRESETS: [(&str, &str); 13] = presets![
    "clique-200",
    "clique-500",
    "clique-1000",
    "kdc",
    "kdc-50",
    "kdc-100",
    "wkdc",
    "wkdc-uniform",
    "wkdc-50",
    "wkdc-100",
    "biclique",
    "adversary",
    "size-density"
];

pub(super) fn preset_names() -> String {
    PRESETS.map(|(name, _)| name).join(", ")
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Experiment {
    #[serde(default)]
    pub(super) title: String,
    pub(super) problem: Family,
    #[serde(default = "thesis_trials")]
    pub(super) trials: usize,
    /// Empty in a file means the problem's usual ones.
    #[serde(default)]
    pub(super) measures: BTreeSet<Measure>,
    /// The plots' axes. With `y` they are heat maps.
    pub(super) x: Option<Parameter>,
    pub(super) y: Option<Parameter>,
    pub(super) parameters: Grid,
    /// Confines a dear measure to part of the grid.
    #[serde(default)]
    only: BTreeMap<Measure, Grid>,
    /// Replaces parameters' values under `--quick`.
    #[serde(default, skip_serializing)]
    quick: Grid,
    #[serde(default)]
    pub(super) limits: Limits,
    #[serde(default)]
    pub(super) published: Vec<Published>,
}

fn thesis_trials() -> usize {
    15
}

/// The work after which a trial is undecided. Counts, not seconds, keep a sweep reproducible.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Limits {
    pub(super) search_steps: usize,
    pub(super) iterations: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            search_steps: 150,
            iterations: 2000,
        }
    }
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
    /// Reads a preset, or else a file.
    pub(super) fn load(source: &Path) -> Result<Self> {
        let preset = PRESETS
            .iter()
            .find(|(name, _)| source.as_os_str().eq_ignore_ascii_case(name));
        if let Some((_, text)) = preset {
            return Self::read(text.as_bytes());
        }
        let name = source.display();
        let file = File::open(source).with_context(|| {
            format!(
                "{name} is neither a readable file nor a preset ({})",
                preset_names()
            )
        })?;
        Self::read(file).with_context(|| name.to_string())
    }

    fn read(file: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        planted_model::content(file)?
            .take(MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() <= MAX_BYTES,
            "an experiment file may have at most 1 MiB"
        );
        let text = String::from_utf8_lossy(&bytes)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let mut table = DeTable::parse(&text)?;
        fold_spelling(table.get_mut())?;
        let mut experiment =
            Self::deserialize(toml::Deserializer::from(table)).map_err(|mut error| {
                error.set_input(Some(&text));
                error
            })?;
        experiment.complete()?;
        Ok(experiment)
    }

    /// Fills in the defaults, and checks the whole.
    fn complete(&mut self) -> Result<()> {
        self.problem.complete(&mut self.parameters)?;
        if self.title.is_empty() {
            self.title = format!("Planted {}", name(self.problem));
        }
        if self.measures.is_empty() {
            self.measures = self.problem.usual_measures();
        }
        let offered = self.problem.measures();
        if let Some(measure) = self
            .measures
            .iter()
            .find(|measure| !offered.contains(measure))
        {
            let offered: Vec<_> = offered.iter().map(name).collect();
            bail!(
                "{} has no measure `{}`, only {}",
                name(self.problem),
                name(measure),
                offered.join(", ")
            );
        }
        for (&parameter, values) in self.parameters.iter().chain(&self.quick) {
            ensure!(
                self.parameters.contains_key(&parameter),
                "`{}` is not under [parameters]",
                name(parameter)
            );
            if let Some((value, kind)) = values
                .0
                .iter()
                .find_map(|&value| Some((value, parameter.objection(value)?)))
            {
                bail!("`{}` must be {kind}, not {value}", name(parameter));
            }
        }
        for (measure, part) in &self.only {
            ensure!(
                self.measures.contains(measure),
                "[only] names `{}`, which is not measured",
                name(measure)
            );
            for (parameter, values) in part {
                let known = self
                    .parameters
                    .get(parameter)
                    .map_or(&[][..], |known| &known.0);
                if let Some(value) = values.0.iter().find(|value| !known.contains(value)) {
                    bail!(
                        "[only] names {} = {value}, which is not under [parameters]",
                        name(parameter)
                    );
                }
            }
        }
        self.choose_axes()?;
        self.check_size()
    }

    /// Without `x`, the numeric parameter with the most values is x, and a second one that varies is y.
    fn choose_axes(&mut self) -> Result<()> {
        let count = |parameter: &Parameter| {
            self.parameters
                .get(parameter)
                .map_or(0, |values| values.numbers().len())
        };
        if self.x.is_none() {
            let longest_but = |taken| {
                self.parameters
                    .keys()
                    .copied()
                    .filter(|&p| Some(p) != taken)
                    .max_by_key(count)
            };
            self.x = longest_but(self.y);
            self.y = self
                .y
                .or(longest_but(self.x).filter(|parameter| count(parameter) > 1));
        }
        if let Some(axis) = self.x.iter().chain(&self.y).find(|axis| count(axis) == 0) {
            bail!(
                "an axis must be a numeric parameter of this experiment, and `{}` is not",
                name(axis)
            );
        }
        ensure!(self.x != self.y, "x and y must differ");
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let total = self.parameters.values().fold(self.trials, |total, values| {
            total.saturating_mul(values.0.len())
        });
        ensure!(
            (1..=MAX_TRIALS).contains(&total),
            "an experiment must have from 1 to {MAX_TRIALS} trials, not {total}"
        );
        Ok(())
    }

    /// Applies `--quick` and `--trials`.
    pub(super) fn resolve(mut self, quick: bool, trials: Option<NonZeroUsize>) -> Result<Self> {
        let mut coarse = std::mem::take(&mut self.quick);
        if quick {
            self.parameters.append(&mut coarse);
            self.trials = self.trials.min(QUICK_TRIALS);
            for (parameter, Values(values)) in self.only.values_mut().flatten() {
                values.retain(|value| self.parameters[parameter].0.contains(value));
            }
            let nowhere =
                |_: &Measure, part: &mut Grid| part.values().any(|values| values.0.is_empty());
            for (measure, _) in self.only.extract_if(.., nowhere) {
                self.measures.remove(&measure);
            }
            ensure!(
                !self.measures.is_empty(),
                "[only] leaves nothing to measure on the [quick] grid"
            );
        }
        self.trials = trials.map_or(self.trials, usize::from);
        self.check_size()?;
        Ok(self)
    }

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

    /// Whether this experiment would have made `record`.
    pub(super) fn owns(&self, record: &Record) -> bool {
        (record.problem, record.limits) == (self.problem, self.limits)
            && record.parameters.0.len() == self.parameters.len()
            && record.parameters.lies_on(&self.parameters)
            && self
                .measures_at(&record.parameters)
                .eq(record.measures.keys().copied())
    }

    /// The first setting that would make a trial of `other` differ from ours. Titles, plots and the number of trials
    /// are free to change.
    pub(super) fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.problem != other.problem, "problem"),
            (self.parameters != other.parameters, "parameters"),
            (
                self.measures != other.measures || self.only != other.only,
                "measures",
            ),
            (self.limits != other.limits, "limits"),
        ];
        differences
            .into_iter()
            .find_map(|(differs, setting)| differs.then_some(setting))
    }
}

fn folded(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-")
}

/// Lets keys and names be typed in any case, with `_` or a space for `-`. Titles and labels stay as they are.
fn fold_spelling(table: &mut DeTable) -> Result<()> {
    for (key, mut value) in std::mem::take(table) {
        let word = folded(key.get_ref());
        if word != "title" && word != "label" {
            fold_value(value.get_mut())?;
        }
        if table
            .insert(Spanned::new(key.span(), word.into()), value)
            .is_some()
        {
            return Err(anyhow!("`{}` is given twice", key.get_ref()));
        }
    }
    Ok(())
}

fn fold_value(value: &mut DeValue) -> Result<()> {
    match value {
        DeValue::String(word) => *word = folded(word).into(),
        DeValue::Array(items) => items
            .iter_mut()
            .try_for_each(|item| fold_value(item.get_mut()))?,
        DeValue::Table(table) => fold_spelling(table)?,
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "title = \"My run\"\nproblem = \"disjoint-cliques\"\nmeasures = [\"closed-form\"]\n\n\
                         [parameters]\nk = [2, 3, 4]\nsize = 9\ndensity = [0.1, 0.2, 0.3]\n";

    #[test]
    fn every_preset_survives_being_saved() {
        for ((name, _), quick) in PRESETS
            .into_iter()
            .flat_map(|preset| [(preset, false), (preset, true)])
        {
            let experiment = Experiment::load(Path::new(name))
                .unwrap()
                .resolve(quick, None)
                .unwrap();
            let saved = toml::to_string(&experiment).unwrap();
            assert_eq!(Experiment::read(saved.as_bytes()).unwrap(), experiment);
        }
    }

    #[test]
    fn ordinary_variants_read_alike() {
        let clean = Experiment::read(CLEAN.as_bytes()).unwrap();
        let wide = format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let variants = [
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace('\n', "\r"),
            format!("\u{feff}{}", CLEAN.trim_end()),
            CLEAN.to_uppercase().replace("MY RUN", "My run"),
            CLEAN.replace('-', "_"),
            CLEAN.replace("[2, 3, 4]", "[4, 2.0, 3, 3]"),
            CLEAN.replace("[0.1, 0.2, 0.3]", "{ from = 0.1, to = 0.3, step = 0.1 }"),
            format!("{CLEAN}outliers = 0\n"),
        ];
        for variant in variants.map(String::into_bytes).into_iter().chain([wide]) {
            assert_eq!(Experiment::read(&variant[..]).unwrap(), clean);
        }
    }

    #[test]
    fn faults_are_named() {
        let deep = "[".repeat(100_000);
        for (from, to, message) in [
            ("size", "sise", "line 7"),
            ("size = 9", "", "needs `size`"),
            ("size = 9", "size = 9\nSize = 8", "given twice"),
            ("size = 9", "size = 9.5", "whole number"),
            ("size = 9", "size = nan", "whole number"),
            ("size = 9", "size = \"9\"", "without quotes"),
            ("size = 9", "size = 9\nalpha = 0.5", "no parameter `alpha`"),
            ("size = 9", "size = 9\nedges = 5", "not both"),
            ("0.1, 0.2, 0.3", "0,5", "from 0 to 1"),
            ("[2, 3, 4]", "{ from = 1, to = 1e15 }", "at most 10,000"),
            (
                "[2, 3, 4]",
                "{ from = 1, to = 5, step = 0 }",
                "at most 10,000",
            ),
            ("[2, 3, 4]", &deep, "recurs"),
            ("measures", "trials = 999999999999\nmeasures", "trials"),
            ("measures", "x = \"order\"\nmeasures", "axis"),
            ("closed-form", "spectral", "no measure `spectral`"),
            ("0.3]", "0.3]\n[only]\nclosed-form = { k = 7 }", "k = 7"),
        ] {
            let error = format!(
                "{:#}",
                Experiment::read(CLEAN.replace(from, to).as_bytes()).unwrap_err()
            );
            assert!(error.contains(message), "{message}: {error:.300}");
        }
    }
}
