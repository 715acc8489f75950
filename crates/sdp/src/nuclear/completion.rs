//! Matrix completion, (3.4.6) in Ames (2011), with or without noise.
//!
//! Off the known entries V is the last shrunk matrix. So a large one is never stored: it is of low rank, plus those entries.

use std::iter::zip;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ndarray::{Array2, ArrayView2};
use planted_linalg::{BlasThreads, LinalgError};

use super::error::{NuclearError, radius};
use super::known::Known;
use super::shrink::{Factors, Nuclear, Operator, product};
use super::solver::{Figures, Progress, Settings, Splitting, run};
use super::whole::{Whole, length};

/// Up to this many entries are all stored, which allows extrapolation.
const MOST_STORED: usize = 1_000_000;

/// A completed matrix.
#[derive(Clone, Debug)]
pub struct Completion {
    /// X.
    pub factors: Factors,
    /// Y, at the known entries in their order.
    pub dual: Vec<f64>,
}

/// Minimises ‖X‖* subject to ‖X − M‖ ≤ ε on the N known entries, where ε = `noise`·√N. `watch` may end the run.
///
/// # The bound
/// Any Y on the known entries has ‖Y‖₂‖X‖* ≥ ⟨X, Y⟩ ≥ ⟨M, Y⟩ − ε‖Y‖ for every feasible X.
pub fn complete(
    known: &Known,
    noise: f64,
    settings: &Settings,
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Figures, Completion), NuclearError> {
    let (clock, [rows, columns]) = ((Instant::now(), Duration::ZERO), known.shape);
    let ball = Ball {
        centre: known.values(),
        radius: radius(noise, known.values().len())?,
    };
    let mut least = vec![0.0; ball.centre.len()];
    ball.project(&mut least);
    let (ending, mut factors, threshold, dual) = if rows * columns <= MOST_STORED {
        let gathered = |x: &Array2<f64>| Vec::from_iter(known.places().map(|place| x[place]));
        let fit = |x: &mut Array2<f64>, _| {
            let mut entries = gathered(x);
            ball.project(&mut entries);
            zip(known.places(), entries).for_each(|(place, entry)| x[place] = entry);
        };
        let mut x = Array2::zeros(known.shape);
        fit(&mut x, 0.0);
        let mut whole = Whole::new(x, 0.25, fit, Nuclear::new(known.shape, true));
        let ending = run(&mut whole, settings, clock, |whole| watch(whole.progress()))?;
        (
            ending,
            whole.norm.factors,
            whole.threshold,
            gathered(&whole.now.z),
        )
    } else {
        // The products on the known entries take the cores.
        let (_threads, mut factored) = (BlasThreads::limit(1), Factored::new(known, &ball, &least));
        // The bound's spectral norm takes about a microsecond for each entry.
        let time_limit = settings
            .time_limit
            .map(|limit| limit.saturating_sub(Duration::from_micros(least.len() as u64)));
        let ending = run(
            &mut factored,
            &Settings {
                time_limit,
                ..settings.clone()
            },
            clock,
            |factored| watch(factored.now),
        )?;
        (
            ending,
            factored.norm.factors,
            factored.threshold,
            factored.z,
        )
    };
    factors.values *= threshold;
    // The nuclear norm of what would make X feasible is at most its length times the root of its rank.
    let misfit = Vec::from_iter(zip(known.sample(&factors), ball.centre).map(|(x, m)| x - m));
    let value = factors.values.sum()
        + (rows.min(columns) as f64).sqrt() * (length(&misfit) - ball.radius).max(0.0);
    let pairing =
        zip(&dual, ball.centre).map(|(y, m)| y * m).sum::<f64>() - ball.radius * length(&dual);
    let norm = Sum {
        known,
        entries: &dual,
        factors: &Factors::zero(known.shape),
    }
    .norm();
    Ok((
        Figures::new(ending, value, pairing, norm),
        Completion { factors, dual },
    ))
}

/// What the known entries of X may be.
struct Ball<'a> {
    centre: &'a [f64],
    radius: f64,
}

impl Ball<'_> {
    fn project(&self, entries: &mut [f64]) {
        if self.radius == 0.0 {
            return entries.copy_from_slice(self.centre);
        }
        let errors = Vec::from_iter(zip(&*entries, self.centre).map(|(x, m)| x - m));
        let kept = self.radius / length(&errors);
        if kept < 1.0 {
            zip(entries, zip(errors, self.centre))
                .for_each(|(x, (error, m))| *x = m + kept * error);
        }
    }
}

/// A matrix of low rank, plus some numbers at the known entries.
struct Sum<'a> {
    known: &'a Known,
    entries: &'a [f64],
    factors: &'a Factors,
}

impl Operator for Sum<'_> {
    fn shape(&self) -> [usize; 2] {
        self.known.shape
    }

    fn times(&self, rows: ArrayView2<f64>, side: usize) -> Array2<f64> {
        let sides = [self.factors.weighted(), self.factors.right.clone()];
        let low = product(
            product(rows, sides[side].t()).view(),
            sides[1 - side].view(),
        );
        low + self.known.times(self.entries, rows, side)
    }
}

/// The splitting on the known entries and the factors. All but the `ball` is in units of the threshold.
struct Factored<'a> {
    known: &'a Known,
    ball: &'a Ball<'a>,
    norm: Nuclear,
    now: Progress,
    threshold: f64,
    travel: f64,
    /// The shrunk matrix at the known entries, and Z.
    shrunk: Vec<f64>,
    z: Vec<f64>,
}

impl<'a> Factored<'a> {
    fn new(known: &'a Known, ball: &'a Ball, least: &[f64]) -> Self {
        let (zeros, threshold) = (vec![0.0; least.len()], 0.25 * length(least));
        Self {
            known,
            ball,
            norm: Nuclear::new(known.shape, true),
            now: Progress::first(threshold == 0.0),
            threshold,
            travel: 1.0,
            shrunk: zeros.clone(),
            z: zeros,
        }
    }
}

impl Splitting for Factored<'_> {
    /// A threshold that fell too far would let the rank soar.
    const HASTE: i32 = 1;

    fn progress(&self) -> Progress {
        self.now
    }

    fn evaluate(&mut self) -> Result<(), LinalgError> {
        let (tau, before) = (self.threshold, self.norm.factors.clone());
        let mut x =
            Vec::from_iter(zip(&self.shrunk, &self.z).map(|(shrunk, z)| tau * (shrunk - z)));
        self.ball.project(&mut x);
        let (mut entries, mut turned) = (Vec::with_capacity(x.len()), 0.0);
        for ((x, z), shrunk) in zip(zip(&mut x, &mut self.z), &self.shrunk) {
            *x /= tau;
            *z += *x - shrunk;
            turned += (*x - shrunk).powi(2);
            entries.push(*x + *z - shrunk);
        }
        // A rank that may only grow a little stays low while Z is still far off.
        self.norm.follow(
            &Sum {
                known: self.known,
                entries: &entries,
                factors: &before,
            },
            5 * before.values.len() / 4 + 8,
        )?;
        let (after, shrunk) = (&self.norm.factors, self.known.sample(&self.norm.factors));
        let squares = |a: &[f64], b: &[f64]| zip(a, b).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        // Off the known entries the step is the change of the shrunk matrix.
        let moved = squared_distance(&before, after);
        self.travel = ((moved + 1e-60) / (turned + 1e-60)).sqrt();
        let step = (moved - squares(&shrunk, &self.shrunk)).max(0.0) + squares(&shrunk, &x);
        // Until the shrunk matrix has grown, the known entries tell its size.
        let share = x.len() as f64 / self.known.shape.iter().product::<usize>() as f64;
        let sizes = [
            length(&after.values).max(length(&x) / share.sqrt()),
            length(&self.z),
        ];
        (self.now, self.shrunk) = (
            self.now.next(after.values.len(), step.sqrt(), sizes),
            shrunk,
        );
        Ok(())
    }

    fn travel(&self) -> Option<f64> {
        Some(self.travel)
    }

    /// V is the shrunk matrix less Z, and so has moved already.
    fn advance(&mut self) {}

    fn rescale(&mut self, factor: f64) {
        self.shrunk.iter_mut().for_each(|entry| *entry /= factor);
        self.norm.factors.values /= factor;
        self.threshold *= factor;
    }
}

/// ‖A − B‖², as the sum of its parts within B's rows and beside them, so that nothing cancels.
fn squared_distance(a: &Factors, b: &Factors) -> f64 {
    let overlap = product(b.right.view(), a.right.t());
    let within = product(overlap.view(), a.weighted().view()) - b.weighted();
    let beside = &a.right - product(overlap.t(), b.right.view());
    within.pow2().sum()
        + zip(beside.rows(), &a.values)
            .map(|(row, value)| row.dot(&row) * value * value)
            .sum::<f64>()
}
