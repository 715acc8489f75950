//! One trial: an instance, and each measure's verdict on it.
//!
//! The planted answer is given to the multipliers' tests, which are about it. The solvers never see it: their
//! results are compared with it afterwards.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use planted_certify::multipliers::Search;
use planted_certify::thesis::{self, Mu};
use planted_model::{Biclique, Clique, Data, DisjointCliques, Groups, Instance, Problem, Status};
use planted_relax::{ClusterNode, Form};
use planted_solve::{Accuracy, MarginParameters, Method, Settings};
use planted_synth::{Noise, Planted};

use super::experiment::Experiment;
use super::family::{Family, noise, weights};
use super::grid::{Parameter, Point};
use super::measure::{Measure, Observation, Outcome, Quantity};
use super::names::name;
use super::record::{RECORD_VERSION, Record};
use super::recovery;

/// The residual at which a cold solve has converged.
const SOLVED: f64 = 1e-5;
/// The relative errors under which the thesis counts a matrix as recovered (§6.1 to §6.3).
const SDP_RECOVERED: f64 = 1e-3;
const NUCLEAR_RECOVERED: f64 = 1e-2;
/// The relative gain over the planted value that refutes tightness: for a solved relaxation, far above its error.
const REFUTING: f64 = 1e-3;
/// The same for a point that is exactly feasible.
const ROUNDING: f64 = 1e-9;

/// The measures at `point` that an `earlier` run of the trial leaves to do.
pub(super) fn remaining(
    experiment: &Experiment,
    point: &Point,
    earlier: Option<&Record>,
) -> Vec<Measure> {
    let is_new = |&measure: &Measure| {
        earlier.is_none_or(|record| record.results().all(|done| done != measure))
    };
    let mut measures = Vec::from_iter(experiment.measures_at(point));
    // What one untimed measure finds can settle another, so they run together.
    let repeats = measures
        .iter()
        .any(|measure| !measure.is_timed() && is_new(measure));
    measures.retain(|measure| is_new(measure) || (repeats && !measure.is_timed()));
    measures
}

/// Refuses parameters that describe no instance.
pub(super) fn admit(experiment: &Experiment, point: &Point) -> Result<()> {
    match experiment.problem.has_groups() {
        true => generate(experiment, point, 0).map(drop),
        false => recovery::observe(experiment.problem, point, 0, 0).map(drop),
    }
}

/// The instance of a trial, with the value of its planted answer.
fn generate(experiment: &Experiment, point: &Point, index: usize) -> Result<(Planted<Data>, f64)> {
    let (family, seed) = (experiment.problem, experiment.instance_seed(point, index));
    let planted = match &experiment.generator {
        Some(generator) => generator.generate(&experiment.launcher(), family, point, seed)?,
        None => family.generate(point, seed)?,
    };
    let mut problem = family.problem(&planted.groups);
    if let (Problem::Bicluster { threshold, .. }, Data::Points(table)) =
        (&mut problem, &planted.instance)
    {
        *threshold = Some(planted_model::Biclusters::default_threshold(table.view()));
    }
    let value = Instance::new(planted.instance.view(), &problem)?
        .value(&planted.groups)
        .with_context(|| format!("the planted groups of the seed {seed} are no answer"))?;
    Ok((planted, value.estimate))
}

pub(super) fn run(
    experiment: &Experiment,
    point: &Point,
    index: usize,
    measures: &[Measure],
) -> Result<Record> {
    let generated = experiment
        .problem
        .has_groups()
        .then(|| generate(experiment, point, index))
        .transpose()?;
    let mut trial = generated.map(|(planted, value)| Trial {
        experiment,
        point,
        index,
        problem: experiment.problem.problem(&planted.groups),
        planted,
        value,
        beaten: false,
    });
    let mut record = Record {
        version: RECORD_VERSION,
        problem: experiment.problem,
        limits: experiment.limits,
        parameters: point.clone(),
        index,
        seed: experiment.instance_seed(point, index),
        measures: Default::default(),
    };
    for &measure in measures {
        let start = Instant::now();
        let recovered =
            || recovery::observe(record.problem, point, record.seed, record.limits.iterations);
        let mut observation = trial
            .as_mut()
            .map_or_else(recovered, |trial| trial.observe(measure))
            .with_context(|| format!("cannot measure `{}`", name(measure)))?;
        (observation.quantities.entry(Quantity::Seconds)).or_insert(start.elapsed().as_secs_f64());
        record.measures.insert(measure, observation);
    }
    Ok(record)
}

struct Trial<'a> {
    experiment: &'a Experiment,
    point: &'a Point,
    index: usize,
    planted: Planted<Data>,
    problem: Problem,
    value: f64,
    /// Whether a point of the relaxation is known that is better than the planted one.
    beaten: bool,
}

impl Trial<'_> {
    fn observe(&mut self, measure: Measure) -> Result<Observation> {
        let experiment = self.experiment;
        match measure {
            Measure::Blind => self.find(Method::Auto),
            Measure::Spectral => self.find(Method::Spectral),
            Measure::TopDegrees => self.find(Method::TopDegrees),
            Measure::ClosedForm | Measure::ClosedFormSdp | Measure::ClosedFormTable => {
                self.closed_form(measure)
            }
            Measure::Tight => self.tight(),
            Measure::NuclearNorm => self.cold_solve(Method::NuclearNorm),
            Measure::FirstOrder => self.cold_solve(Method::FirstOrder),
            Measure::Auto => self.solve(),
            Measure::Recovered => unreachable!("it is for no groups"),
            Measure::Own(own) => experiment.methods[&own].observe(
                &experiment.launcher(),
                experiment.problem,
                (self.point, experiment.method_seed(self.point, self.index)),
                &self.planted,
            ),
        }
    }

    fn is_planted(&self, groups: &Groups) -> bool {
        self.experiment.problem.agree(groups, &self.planted.groups)
    }

    /// Whether `value` is better than the planted one by more than this `share` of it.
    fn gains(&self, value: f64, share: f64) -> bool {
        let sign = if self.problem.maximises() { 1.0 } else { -1.0 };
        sign * (value - self.value) > share * self.value.abs()
    }

    /// The problem whose semidefinite relaxation chapter 6 solves. For a clique that is (6.1.2), and not ϑ.
    fn semidefinite_problem(&self) -> Problem {
        match self.problem {
            Problem::Clique { .. } => Problem::DisjointCliques { k: 1 },
            ref other => other.clone(),
        }
    }

    fn find(&mut self, method: Method) -> Result<Observation> {
        let settings = Settings {
            method,
            // The baselines are stated for a known size.
            size: (method != Method::Auto).then(|| self.planted.groups[0].len()),
            guess_only: true,
            time_limit: None,
            ..Settings::default()
        };
        let found = planted_solve::solve(self.planted.instance.view(), &self.problem, &settings)?;
        self.beaten |= self.gains(found.value, ROUNDING);
        Ok(Observation::new(self.is_planted(&found.groups)))
    }

    /// The whole solve. Short of a proof, only a better answer decides it.
    fn solve(&self) -> Result<Observation> {
        let settings = Settings {
            time_limit: Some(Duration::from_secs_f64(self.experiment.seconds())),
            threads: Some(1),
            keep_proof: false,
            ..Settings::default()
        };
        let found = planted_solve::solve(self.planted.instance.view(), &self.problem, &settings)?;
        Ok(
            match found.status == Status::Optimal || self.gains(found.value, ROUNDING) {
                true => Observation::new(self.is_planted(&found.groups)),
                false => Observation::new(Outcome::Undecided),
            },
        )
    }

    fn closed_form(&self, measure: Measure) -> Result<Observation> {
        let problem = match measure {
            Measure::ClosedFormSdp => &self.semidefinite_problem(),
            _ => &self.problem,
        };
        let Planted { instance, groups } = &self.planted;
        let margins =
            planted_solve::margins(instance.view(), problem, groups, self.model(measure))?;
        // Theorem 4.3.1 asks for ‖W‖ < 1, and the tables of §6.2 and §6.3 only for feasible multipliers.
        let holds = if margins.norm_w.is_some() {
            margins.unique
        } else {
            margins.optimal
        };
        Ok(Observation::new(holds)
            .with(Quantity::NormW, margins.norm_w)
            .with(Quantity::MinEigenvalue, margins.min_eigenvalue)
            .with(Quantity::MinLambda, margins.min_lambda)
            .with(Quantity::MinEta, margins.min_eta))
    }

    /// γ or μ as the thesis sets it for its own generators. For others they are estimated.
    fn model(&self, measure: Measure) -> MarginParameters {
        let mut model = MarginParameters::default();
        match self.experiment.problem {
            _ if self.experiment.generator.is_some() => {}
            Family::Kmeans | Family::Communities => {}
            Family::MeanWeight => {
                let (means, size) = (weights(self.point), self.point.count(Parameter::Size));
                let mu = if measure == Measure::ClosedForm {
                    Mu::Theorem
                } else {
                    Mu::Table
                };
                model.mu = Some(mu.value(means.alpha, means.beta, size));
            }
            _ => {
                model.gamma = Some(match noise(self.point) {
                    Noise::Random { density } if density < 1.0 => thesis::gamma(density),
                    _ => 0.0,
                });
            }
        }
        model
    }

    /// The instance as a form, and the planted groups as that form's items.
    fn form(&self) -> Result<(Form, Groups)> {
        let all = |count| Vec::from_iter(0..count);
        let mut groups = self.planted.groups.clone();
        let form = match &Instance::new(self.planted.instance.view(), &self.problem)? {
            Instance::Clique(Clique(graph)) => {
                Form::cliques(&graph.induced(&all(graph.order())), 1)
            }
            Instance::DisjointCliques(DisjointCliques { graph, k }) => {
                Form::cliques(&graph.induced(&all(graph.order())), *k)
            }
            Instance::Biclique(Biclique { graph, .. }) => {
                groups[1]
                    .iter_mut()
                    .for_each(|right| *right += graph.left());
                Form::biclique(&graph.induced(&all(graph.left()), &all(graph.right())))
            }
            Instance::Clustering(clustering) => ClusterNode::root(clustering).form()?,
            _ => unreachable!("no other family has this measure"),
        };
        Ok((form, groups))
    }

    /// Yes takes a verified proof, and no a refutation. A search that merely stalls decides nothing.
    fn tight(&self) -> Result<Observation> {
        if self.beaten {
            return Ok(Observation::new(false));
        }
        let (form, groups) = self.form()?;
        let Some(mut search) =
            Search::new(&form, &groups, 1e-6 * self.value.abs()).map(Search::tight)
        else {
            return Ok(Observation::new(false));
        };
        let mut proposal = Some(search.closed_form());
        for steps in 0..=self.experiment.limits.search_steps {
            match proposal {
                Some(multipliers) if form.prove(&multipliers).is_ok() => {
                    return Ok(Observation::new(true).with(Quantity::Steps, steps as f64));
                }
                Some(_) => proposal = search.step(),
                // A search does not start where a group's own block leaves no room for μ.
                None if steps == 1 => return Ok(Observation::new(false)),
                None => break,
            }
        }
        Ok(Observation::new(Outcome::Undecided))
    }

    fn cold_solve(&mut self, method: Method) -> Result<Observation> {
        let settings = Settings {
            method,
            time_limit: None,
            ..Settings::default()
        };
        let accuracy = Accuracy {
            residual: SOLVED,
            iterations: self.experiment.limits.iterations,
        };
        let (input, problem) = (self.planted.instance.view(), self.semidefinite_problem());
        let solved = planted_solve::relax(input, &problem, &settings, accuracy)?;
        let recovered = if method == Method::NuclearNorm {
            // A clique's search is about ϑ, which can be tight where the nuclear norm is not.
            self.beaten |=
                self.experiment.problem == Family::Biclique && self.gains(solved.value, ROUNDING);
            NUCLEAR_RECOVERED
        } else {
            self.beaten |= solved.converged && self.gains(solved.value, REFUTING);
            SDP_RECOVERED
        };
        let error = solved.distance_to(&self.planted.groups);
        let landed = error.is_some_and(|error| error < recovered);
        // A solve that is elsewhere when its iterations run out might still have landed.
        let outcome = if landed || solved.converged {
            landed.into()
        } else {
            Outcome::Undecided
        };
        Ok(Observation::new(outcome)
            .with(Quantity::Error, error)
            .with(Quantity::Steps, solved.iterations as f64))
    }
}
