//! Turns an iterate that is nearly a ray into one that is a ray but for rounding, if one is near.
//!
//! The iterates cannot reach a ray that lies in the boundary of the cones. Here X or Z is written as a
//! square R∘R, which is in the cones whatever R is, and Levenberg and Marquardt's method solves the
//! ray's equations for R. They are forgiven as much as in [`rays`](super::rays).

use std::cell::Cell;
use std::convert::identity;
use std::ops::Range;

use ndarray::{Array2, ArrayView1, ArrayView2};
use planted_linalg::SymmetricEigen;
use planted_linalg::vector::{axpy, dot, norm};

use super::rays::{BEYOND_REACH, ROUNDING};
use crate::point::Point;
use crate::standard::{Entry, StandardForm};
use crate::watch::Watch;
use crate::{BlockValue, Cone};

/// The multiplications that one ray is worth, and the fewest products that are of any use.
const BUDGET: f64 = 2e10;
const FEWEST_PRODUCTS: f64 = 2e3;
/// The work ends after this many steps in which the residual has not halved.
const PATIENCE: usize = 12;
const MOST_CONJUGATE_STEPS: usize = 1000;
/// Where rounding ends the progress, a ray stands if any solution is this many times the size of the data.
const FAR_ENOUGH: f64 = 1e14;

/// The least share of its terms that a ray gains. Below it, rounding could explain the gain.
const LEAST_GAIN: f64 = 1e-10;

/// A program whose blocks lie in one vector, each matrix row by row.
pub(super) struct Polish<'a> {
    form: &'a StandardForm,
    watch: &'a Watch<'a>,
    blocks: Vec<(Cone, Range<usize>)>,
    length: usize,
    /// The place and the value of each entry of each Aᵢ, and then of C.
    rows: Vec<Vec<(usize, f64)>>,
    products: usize,
}

/// Nothing if the program is too large to be polished.
pub(super) fn affordable_products(form: &StandardForm) -> Option<usize> {
    /// The multiplications of a dense product that take as long as one entry of a sparse one.
    const PER_ENTRY: f64 = 20.0;
    let entries: usize = form.a.iter().map(Vec::len).sum();
    let blocks = form.cones.iter().map(|&cone| {
        let width = width(cone) as f64;
        cone.order() as f64 * width * (width + PER_ENTRY)
    });
    let products = BUDGET / (PER_ENTRY * entries as f64 + blocks.sum::<f64>());
    (products >= FEWEST_PRODUCTS).then_some(products as usize)
}

impl<'a> Polish<'a> {
    pub(super) fn new(form: &'a StandardForm, watch: &'a Watch) -> Option<Self> {
        let products = affordable_products(form)?;
        let mut length = 0;
        let blocks = Vec::from_iter(form.cones.iter().map(|&cone| {
            let start = length;
            length += cone.order() * width(cone);
            (cone, start..length)
        }));
        let places = |entry: &Entry| {
            let (cone, range) = &blocks[entry.block];
            let place = |j, k| {
                (
                    range.start + j * width(*cone) + k % width(*cone),
                    entry.value,
                )
            };
            let both = [
                place(entry.row, entry.column),
                place(entry.column, entry.row),
            ];
            both.into_iter().take(entry.multiplicity() as usize)
        };
        let matrices = form.a.iter().chain([&form.c]);
        let rows = Vec::from_iter(matrices.map(|a| a.iter().flat_map(places).collect()));
        Some(Self {
            form,
            watch,
            blocks,
            length,
            rows,
            products,
        })
    }

    /// An X near `start` with 𝒜(X) = 0 and ⟨C, X⟩ = `gain`.
    pub(super) fn primal_ray(&self, start: &[BlockValue], gain: f64) -> Option<Point> {
        let last = self.form.b.len();
        let start = Vec::from_iter(start.iter().flat_map(BlockValue::numbers).copied());
        let start = times(1.0 / self.image(&start, identity)[last], &start);
        let square = |r: &[f64]| self.product(r, r, 0.5, 1.0);
        let terms = |r: &[f64]| self.image(&square(&sizes(r)), f64::abs);
        let r = self.solve(
            self.root(&start),
            |r| {
                let mut image = self.image(&square(r), identity);
                image[last] -= 1.0;
                beyond_rounding(image, &terms(r))
            },
            |r, step| self.image(&self.product(r, step, 1.0, 1.0), identity),
            |r, y| self.product(r, &self.adjoint(y, identity), 1.0, 1.0),
        )?;
        (LEAST_GAIN * terms(&r)[last] < 1.0).then(|| Point {
            x: self.declared(&times(gain, &square(&r))),
            ..Point::origin(self.form)
        })
    }

    /// A y near `start` with 𝒜ᵀy = Z and bᵀy = −`gain`. The unknowns are R and then y.
    pub(super) fn dual_ray(&self, start: &[f64], gain: f64) -> Option<Point> {
        let (n, b) = (self.length, &self.form.b);
        let start = times(-1.0 / dot(b, start), start);
        let square = |r: &[f64]| self.product(r, r, 0.5, 0.0);
        // The equations' left side at this y and −Z.
        let left = |y: &[f64], less_z: &[f64], of: fn(f64) -> f64| {
            let mut left = plus(self.adjoint(y, of), 1.0, less_z);
            left.push(b.iter().zip(y).map(|(&b, y)| of(b) * y).sum());
            left
        };
        let terms = |u: &[f64]| left(&sizes(&u[n..]), &square(&sizes(u)), f64::abs);
        let u = self.solve(
            [self.root(&self.adjoint(&start, identity)), start].concat(),
            |u| {
                let mut left = left(&u[n..], &times(-1.0, &square(u)), identity);
                left[n] += 1.0;
                beyond_rounding(left, &terms(u))
            },
            |u, step| left(&step[n..], &self.product(u, step, -1.0, 0.0), identity),
            |u, x| {
                let of_y = plus(self.image(x, identity)[..b.len()].to_vec(), x[n], b);
                [self.product(u, x, -1.0, 0.0), of_y].concat()
            },
        )?;
        (LEAST_GAIN * terms(&u)[n] < 1.0).then(|| Point {
            y: times(gain, &u[n..]),
            z: self.declared(&times(gain, &square(&u))),
            ..Point::origin(self.form)
        })
    }

    /// Unknowns near these at which the `residual` vanishes.
    fn solve(
        &self,
        mut unknowns: Vec<f64>,
        residual: impl Fn(&[f64]) -> Vec<f64>,
        jacobian: impl Fn(&[f64], &[f64]) -> Vec<f64>,
        transposed: impl Fn(&[f64], &[f64]) -> Vec<f64>,
    ) -> Option<Vec<f64>> {
        let left = Cell::new(self.products);
        let goes_on =
            || left.replace(left.get().saturating_sub(2)) > 0 && self.watch.check().is_ok();
        let mut now = residual(&unknowns);
        let (mut caution, mut record, mut idle_steps) = (1e-2, norm(&now), 0);
        while idle_steps < PATIENCE && goes_on() {
            if BEYOND_REACH * norm(&now) < 1.0 {
                return Some(unknowns);
            }
            // The step minimises ‖now − J·step‖² + damping·‖step‖², by conjugate gradients.
            let damping = caution * norm(&now);
            let enough = 1e-3 * damping * dot(&now, &now);
            let (mut step, mut rest) = (vec![0.0; unknowns.len()], now.clone());
            let (mut direction, mut last) = (step.clone(), f64::INFINITY);
            for _ in (0..MOST_CONJUGATE_STEPS).take_while(|_| goes_on()) {
                let gradient = plus(transposed(&unknowns, &rest), -damping, &step);
                let squared = dot(&gradient, &gradient);
                if squared <= enough || norm(&rest) <= 1e-2 * norm(&now) {
                    break;
                }
                direction = plus(gradient, squared / last, &direction);
                let image = jacobian(&unknowns, &direction);
                let length =
                    squared / (dot(&image, &image) + damping * dot(&direction, &direction));
                axpy(length, &direction, &mut step);
                axpy(-length, &image, &mut rest);
                last = squared;
            }
            let moved = plus(unknowns.clone(), -1.0, &step);
            let next = residual(&moved);
            let is_foreseen = norm(&now) - norm(&next) > 0.5 * (norm(&now) - norm(&rest));
            caution *= if is_foreseen { 0.3 } else { 5.0 };
            if norm(&next) < norm(&now) {
                (unknowns, now) = (moved, next);
            }
            idle_steps += 1;
            if norm(&now) < record / 2.0 {
                (record, idle_steps) = (norm(&now), 0);
            }
        }
        (FAR_ENOUGH * norm(&now) < 1.0).then_some(unknowns)
    }

    /// 𝒜(X) and then ⟨C, X⟩, with a function `of` each coefficient in its place.
    fn image(&self, x: &[f64], of: impl Fn(f64) -> f64) -> Vec<f64> {
        let product =
            |row: &Vec<(usize, f64)>| row.iter().map(|&(place, a)| of(a) * x[place]).sum();
        self.rows.iter().map(product).collect()
    }

    /// The adjoint of that. Without a last number for C, it is 𝒜ᵀy.
    fn adjoint(&self, y: &[f64], of: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut sum = vec![0.0; self.length];
        for (row, y) in self.rows.iter().zip(y) {
            row.iter().for_each(|&(place, a)| sum[place] += of(a) * y);
        }
        sum
    }

    fn declared(&self, x: &[f64]) -> Vec<BlockValue> {
        let block = |(cone, range): &(Cone, Range<usize>)| match cone {
            Cone::Semidefinite(_) => {
                BlockValue::Matrix(matrix(*cone, &x[range.clone()]).to_owned())
            }
            _ => BlockValue::Vector(x[range.clone()].to_vec().into()),
        };
        self.blocks.iter().map(block).collect()
    }

    /// `scale`·(R∘S + S∘R) in the cones' own product. Free numbers are not squared, and give `free`·S.
    fn product(&self, r: &[f64], s: &[f64], scale: f64, free: f64) -> Vec<f64> {
        let (mut all, factor) = (Vec::with_capacity(self.length), 2.0 * scale);
        for (cone, range) in &self.blocks {
            let (r, s) = (&r[range.clone()], &s[range.clone()]);
            let pairs = r.iter().zip(s);
            match cone {
                Cone::Free(_) => all.extend(s.iter().map(|s| free * s)),
                Cone::Semidefinite(_) => {
                    let half = matrix(*cone, r).dot(&matrix(*cone, s)) * scale;
                    all.extend(&(&half + &half.t()));
                }
                Cone::SecondOrder(1..) => {
                    all.push(factor * dot(r, s));
                    all.extend(pairs.skip(1).map(|(p, q)| factor * (r[0] * q + s[0] * p)));
                }
                _ => all.extend(pairs.map(|(r, s)| factor * r * s)),
            }
        }
        all
    }

    /// The R whose square has the eigenvectors of X, and the sizes of its eigenvalues.
    fn root(&self, x: &[f64]) -> Vec<f64> {
        let (mut all, root) = (Vec::with_capacity(self.length), |x: f64| x.abs().sqrt());
        for (cone, range) in &self.blocks {
            let x = &x[range.clone()];
            match cone {
                Cone::Free(_) => all.extend(x),
                Cone::Semidefinite(1..) => {
                    match SymmetricEigen::default().decompose(matrix(*cone, x)) {
                        Ok(spectrum) => {
                            let roots = ArrayView1::from(spectrum.values).mapv(root);
                            let r: Array2<f64> =
                                (&spectrum.vectors.t() * &roots).dot(&spectrum.vectors);
                            all.extend(&((&r + &r.t()) / 2.0));
                        }
                        Err(_) => all.resize(range.end, 0.0),
                    }
                }
                Cone::SecondOrder(1..) => {
                    let rest = norm(&x[1..]).max(f64::MIN_POSITIVE);
                    let [high, low] = [x[0] + rest, x[0] - rest].map(root);
                    all.push((high + low) / 2.0);
                    all.extend(x[1..].iter().map(|x| x / rest * (high - low) / 2.0));
                }
                _ => all.extend(x.iter().copied().map(root)),
            }
        }
        all
    }
}

/// The numbers in each row of a block.
fn width(cone: Cone) -> usize {
    match cone {
        Cone::Semidefinite(order) => order,
        _ => 1,
    }
}

fn matrix(cone: Cone, numbers: &[f64]) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape([cone.order(); 2], numbers).expect("a block is square")
}

/// Clears each sum that the rounding of its terms explains.
fn beyond_rounding(mut sums: Vec<f64>, terms: &[f64]) -> Vec<f64> {
    for (sum, terms) in sums.iter_mut().zip(terms) {
        *sum *= f64::from(sum.abs() > ROUNDING * terms);
    }
    sums
}

fn sizes(numbers: &[f64]) -> Vec<f64> {
    numbers.iter().map(|number| number.abs()).collect()
}

fn times(factor: f64, numbers: &[f64]) -> Vec<f64> {
    numbers.iter().map(|number| factor * number).collect()
}

fn plus(mut sum: Vec<f64>, factor: f64, term: &[f64]) -> Vec<f64> {
    axpy(factor, term, &mut sum);
    sum
}
