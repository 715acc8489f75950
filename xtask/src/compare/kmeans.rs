//! k-means answers without proof, against scikit-learn on the same numbers.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use ndarray::Array2;
use planted_model::{Data, Distances, Input, Kind, Objective, Problem, Reading};
use planted_solve::Settings;
use serde::Deserialize;

use super::race::{Race, Time};
use super::track::{Entry, Track};
use crate::process::measure;

const SEEDS: u64 = 5;

/// The columns of `values.tsv` that state an instance.
#[derive(Deserialize)]
struct Instance {
    file: String,
    parameters: String,
}

impl Instance {
    /// The parameters as names and values; a flag has an empty value.
    fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        let words = self.parameters.split(' ');
        words.map(|word| word.split_once('=').unwrap_or((word, "")))
    }

    fn parameter(&self, wanted: &str) -> Option<&str> {
        self.parameters()
            .find_map(|(name, value)| (name == wanted).then_some(value))
    }

    fn is_unconstrained(&self) -> bool {
        self.parameters()
            .all(|(name, _)| ["k", "columns", "standardize"].contains(&name))
    }

    fn name(&self) -> String {
        let stem = Path::new(&self.file).file_prefix().unwrap_or_default();
        format!(
            "{}, k = {}",
            stem.display(),
            self.parameter("k").unwrap_or("?")
        )
    }

    fn points(&self, folder: &Path) -> Result<Array2<f64>> {
        let reading = Reading {
            kind: Kind::Points,
            columns: self.parameter("columns").map(String::from),
            ..Reading::default()
        };
        let Data::Points(points) =
            planted_model::read_path(folder.join(&self.file), &reading)?.data
        else {
            bail!("not a table of points")
        };
        if self.parameter("standardize").is_none() {
            return Ok(points);
        }
        let all = Vec::from_iter(0..points.nrows());
        Ok(Distances::new(Input::Points(points.view()), true)?.centred(&all))
    }
}

/// One runner's result on one seed.
#[derive(Deserialize)]
pub(super) struct Fit {
    pub(super) seconds: f64,
    pub(super) value: f64,
}

pub(super) fn entries<'a>(track: &'a Track) -> Result<Vec<Entry<'a>>> {
    let folder = track.data("hard/points")?;
    let path = folder.join("values.tsv");
    let instances: Vec<Instance> = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_path(&path)
        .and_then(|mut reader| reader.deserialize().collect())
        .with_context(|| format!("cannot read {}", path.display()))?;
    let entry = |instance: Instance| -> Entry {
        let folder = folder.clone();
        (
            instance.name(),
            Box::new(move |name| race(track, name, &folder, &instance)),
        )
    };
    Ok(instances
        .into_iter()
        .filter(Instance::is_unconstrained)
        .map(entry)
        .collect())
}

fn race(track: &Track, name: &str, folder: &Path, instance: &Instance) -> Result<Race> {
    let k = instance.parameter("k").context("k is not given")?.parse()?;
    let points = instance.points(folder)?;
    let ours: Result<_> = (0..SEEDS).map(|seed| guess(&points, k, seed)).collect();
    Ok(Race {
        name: name.into(),
        ours: typical("planted", ours?),
        peers: vec![typical("scikit-learn", scikit_learn(track, &points, k)?)],
        ..Race::default()
    })
}

fn guess(points: &Array2<f64>, k: usize, seed: u64) -> Result<Fit> {
    let problem = Problem::Cluster {
        k,
        objective: Objective::KMeans,
        standardize: false,
        sigma: None,
        options: Default::default(),
    };
    let settings = Settings {
        guess_only: true,
        seed,
        ..Settings::default()
    };
    let started = Instant::now();
    let solution = planted_solve::solve(Input::Points(points.view()), &problem, &settings)?;
    Ok(Fit {
        seconds: started.elapsed().as_secs_f64(),
        value: solution.value,
    })
}

fn scikit_learn(track: &Track, points: &Array2<f64>, k: usize) -> Result<Vec<Fit>> {
    let path = track.scratch.path().join("points.f64");
    std::fs::write(
        &path,
        Vec::from_iter(points.iter().flat_map(|x| x.to_le_bytes())),
    )?;
    let mut command = Command::new(&track.python);
    command
        .arg(crate::product::root().join("xtask/peers/sklearn_kmeans.py"))
        .arg(path)
        .args([points.ncols().to_string(), k.to_string(), SEEDS.to_string()]);
    measure(&mut command, None)?.json()
}

/// The median time, which leaves out a first call's warming up, and the mean value.
pub(super) fn typical(runner: &str, mut fits: Vec<Fit>) -> Time {
    fits.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Time {
        runner: runner.into(),
        seconds: fits[fits.len() / 2].seconds,
        finished: true,
        value: Some(fits.iter().map(|fit| fit.value).sum::<f64>() / fits.len() as f64),
        ..Time::default()
    }
}
