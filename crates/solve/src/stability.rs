//! Whether the groups of an answer can be relied on.

use planted_certify::Certificate;
use planted_model::{Input, Instance};

use crate::driver::on_threads;
use crate::engine::clock::Clock;
use crate::engine::run::Run;
use crate::engine::study::{Stability, Study};
use crate::error::SolveError;
use crate::families::family;
use crate::settings::Settings;

/// Bounds how far any answer within the share `slack` of the one in `certificate` can be from it, and looks
/// for the furthest. [`Stability::after`] adds the claim to the certificate's proof.
///
/// ```
/// use planted_solve::model::ndarray::array;
/// use planted_solve::{Input, Objective, cluster, stability, verify};
///
/// let (points, settings) = (array![[0.0], [1.0], [10.0], [11.0]], Default::default());
/// let input = Input::Points(points.view());
/// let mut certificate = cluster(input, 2, Objective::KMeans, &settings).unwrap().certificate(input, None);
/// certificate.proof = stability(input, &certificate, 0.05, &settings).unwrap().after(certificate.proof);
/// assert_eq!(verify(input, &certificate).unwrap().stability.unwrap().0.at_most, 0);
/// ```
pub fn stability(
    input: Input,
    certificate: &Certificate,
    slack: f64,
    settings: &Settings,
) -> Result<Stability, SolveError> {
    let (clock, problem, groups) = (
        Clock::start(settings),
        &certificate.statement.problem,
        &certificate.groups,
    );
    if !(0.0..1.0).contains(&slack) {
        return Err(SolveError::Settings(format!(
            "the slack is {slack}, but must be at least 0 and below 1"
        )));
    }
    on_threads(settings, || {
        let instance = Instance::with_patience(input, problem, &|work| clock.waits_for(work))?;
        let run = Run::new(&instance, problem, settings, clock);
        let study = Study::new(&run, (groups, instance.value(groups)?), slack);
        let mut study = study.ok_or(SolveError::Settings(
            "only clusterings and communities have a stability".into(),
        ))?;
        family(&instance).study(&mut study, &certificate.proof);
        Ok(study.finish())
    })
}
