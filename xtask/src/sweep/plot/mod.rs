//! The figures of a sweep, as SVG.

mod curves;
mod frame;
mod heat;

use std::collections::BTreeMap;

use anyhow::Result;

use super::experiment::Experiment;
use super::grid::{Parameter, Point, name};
use super::measure::{Measure, Quantity};
use super::summary::{Row, Summary};
use curves::Curves;

pub(super) struct Figure {
    /// The file's name, without its extension.
    pub(super) name: String,
    pub(super) svg: String,
}

/// The rows that differ only along the plots' axes.
struct Facet<'a> {
    experiment: &'a Experiment,
    x: Parameter,
    /// Its values of the other parameters that vary.
    setting: Point,
    rows: Vec<&'a Row>,
}

impl Facet<'_> {
    fn title(&self) -> String {
        if self.setting.0.is_empty() {
            self.experiment.title.clone()
        } else {
            format!("{} ({})", self.experiment.title, self.setting)
        }
    }

    fn figure(&self, stem: &str, svg: String) -> Figure {
        let setting = self
            .setting
            .0
            .iter()
            .map(|(parameter, value)| format!("-{}-{value}", name(parameter)));
        Figure {
            name: stem.to_owned() + &setting.collect::<String>(),
            svg,
        }
    }

    fn rows_of(&self, measure: Measure) -> impl Iterator<Item = &Row> {
        self.rows
            .iter()
            .copied()
            .filter(move |row| row.measure == measure)
    }

    fn heat_maps(&self, y: Parameter) -> Result<Vec<Figure>> {
        let measured = self
            .experiment
            .measures
            .iter()
            .filter(|&&measure| self.rows_of(measure).next().is_some());
        measured
            .map(|&measure| Ok(self.figure(&name(measure), heat::draw(self, y, measure)?)))
            .collect()
    }

    fn curves(&self) -> Result<Vec<Figure>> {
        let success = |keep: fn(Measure) -> bool| Curves::new(self, None, keep);
        let mut plots = vec![(
            "success".to_owned(),
            success(|measure| !measure.is_baseline()),
        )];
        if self
            .experiment
            .measures
            .iter()
            .any(|measure| measure.is_baseline())
        {
            plots.push(("baselines".to_owned(), success(Measure::recovers)));
        }
        plots.extend(
            Quantity::ALL
                .map(|quantity| (name(quantity), Curves::new(self, Some(quantity), |_| true))),
        );
        plots.retain(|(_, curves)| !curves.is_empty());
        plots
            .iter()
            .map(|(stem, curves)| Ok(self.figure(stem, curves.draw()?)))
            .collect()
    }
}

pub(super) fn figures(experiment: &Experiment, summary: &Summary) -> Result<Vec<Figure>> {
    let x = experiment.x.expect("the experiment was checked");
    let mut facets = BTreeMap::new();
    for row in &summary.rows {
        let mut setting = row.point.clone();
        setting.0.retain(|&other, _| {
            other != x && Some(other) != experiment.y && experiment.parameters[&other].0.len() > 1
        });
        facets
            .entry(setting.to_string())
            .or_insert(Facet {
                experiment,
                x,
                setting,
                rows: Vec::new(),
            })
            .rows
            .push(row);
    }
    let mut figures = Vec::new();
    for facet in facets.values() {
        figures.extend(
            experiment
                .y
                .map_or_else(|| facet.curves(), |y| facet.heat_maps(y))?,
        );
    }
    Ok(figures)
}
