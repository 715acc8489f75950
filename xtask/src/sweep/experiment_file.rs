//! Reads an experiment from a file or a preset, fills in its defaults, and checks it.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::de::DeTable;

use super::experiment::{Experiment, MAX_METHODS};
use super::grid::{Grid, Parameter, Value, Values};
use super::measure::Measure;
use super::names::name;
use super::presets::{PRESETS, preset_names};
use super::spelling::fold_spelling;

const MAX_BYTES: usize = 1 << 20;
const MAX_TRIALS: usize = 1_000_000;
const QUICK_TRIALS: usize = 3;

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
        let mut experiment = Self::read(file).with_context(|| name.to_string())?;
        if experiment.generator.is_some() || !experiment.methods.is_empty() {
            // The folder's copy of the experiment must find the same scripts.
            let mut directory = std::path::absolute(source)?;
            directory.pop();
            directory.extend(&experiment.directory);
            experiment.directory = Some(directory);
        }
        Ok(experiment)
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
        match &self.generator {
            Some(generator) => generator.check(&self.parameters).context("[generator]")?,
            None => self.problem.complete(&mut self.parameters)?,
        }
        if self.title.is_empty() {
            self.title = format!("Planted {}", name(self.problem));
        }
        ensure!(
            (1e-3..=1e9).contains(&self.seconds()),
            "`time-limit` must be from 0.001 to 1e9 seconds"
        );
        self.complete_measures()?;
        self.check_values()?;
        self.choose_axes()?;
        self.check_size()
    }

    fn complete_measures(&mut self) -> Result<()> {
        if self.measures.is_empty() {
            self.measures = self.problem.usual_measures();
        }
        ensure!(
            self.problem.takes_commands() || (self.methods.is_empty() && self.generator.is_none()),
            "{} takes no outside generator or method",
            name(self.problem)
        );
        ensure!(
            self.methods.len() <= MAX_METHODS,
            "an experiment may have at most {MAX_METHODS} methods"
        );
        let mut offered = self.problem.measures().to_vec();
        // Its μ comes from the α and β of our own generator.
        offered.retain(|&measure| measure != Measure::ClosedFormTable || self.generator.is_none());
        for (&own, method) in &self.methods {
            let table = || format!("[methods.{}]", name(own));
            ensure!(
                serde_json::from_value::<Measure>(name(own).into())?.is_own(),
                "{} has the name of a built-in measure",
                table()
            );
            method.check().with_context(table)?;
            offered.push(Measure::Own(own));
            self.measures.insert(Measure::Own(own));
        }
        if let Some(measure) = (self.measures.iter()).find(|measure| !offered.contains(measure)) {
            let offered: Vec<_> = offered.iter().map(name).collect();
            bail!(
                "{} has no measure `{}`, only {}",
                name(self.problem),
                name(measure),
                offered.join(", ")
            );
        }
        Ok(())
    }

    fn check_values(&self) -> Result<()> {
        for (&parameter, values) in self.parameters.iter().chain(&self.quick) {
            ensure!(
                self.parameters.contains_key(&parameter),
                "`{}` is not under [parameters]",
                name(parameter)
            );
            let objection = |&value: &Value| match self.generator {
                None => Some((value, parameter.objection(value)?)),
                Some(_) => Some((value, value.objection_as_number()?)),
            };
            if let Some((value, kind)) = values.0.iter().find_map(objection) {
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
        Ok(())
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
                self.methods.retain(|&own, _| Measure::Own(own) != measure);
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
    fn a_method_off_the_quick_grid_stays_out_once_saved() {
        let text = format!(
            "{CLEAN}[methods.mine]\ncommand = ['{{instance}}']\n[only]\nmine.k = 4\n[quick]\nk = 2\n"
        );
        let quick = Experiment::read(text.as_bytes())
            .unwrap()
            .resolve(true, None)
            .unwrap();
        let saved = toml::to_string(&quick).unwrap();
        assert_eq!(Experiment::read(saved.as_bytes()).unwrap(), quick);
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
            ("size", "sise", "no parameter `sise`"),
            ("size", "\"s/ze\"", "line 7"),
            (
                "measures",
                "time-limit = nan\nmeasures",
                "`time-limit` must be",
            ),
            ("measures", "seed = -1\nmeasures", "line 3"),
            (
                "0.3]",
                "0.3]\n[methods.\"../up\"]\ncommand = []",
                "letters, digits",
            ),
            (
                "0.3]",
                "0.3]\n[methods.tight]\ncommand = []",
                "built-in measure",
            ),
            (
                "0.3]",
                "0.3]\n[methods.mine]\ncommand = []",
                "lacks {instance}",
            ),
            (
                "0.3]",
                "0.3]\n[generator]\ncommand = [\"{instance}\"]",
                "lacks {truth}",
            ),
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
