//! Seeded programs whose verdicts are known by construction.
//!
//! The data are small integers and every change of them is exact, so a program on the edge between
//! two verdicts stays on it.

use ndarray::{Array2, s};
use planted_sdp::{Cone, Program, Relation, Term};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Linear,
    SecondOrder,
    Semidefinite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Solvable,
    /// Solvable, though neither side has an interior.
    Degenerate,
    /// The optima agree, and one is not attained.
    Unattained,
    Infeasible,
    Unbounded,
    /// One side has no point, and no ray shows it.
    WeaklyInfeasible,
    /// The optima differ.
    Gap,
}

/// A matrix for each block. A block of numbers is a diagonal one.
type Blocks = Vec<Array2<f64>>;

/// A row, a column and a value.
type Entry = (usize, usize, f64);

/// Maximise ⟨C, X⟩ subject to ⟨Aᵢ, X⟩ = bᵢ.
pub(crate) struct Known {
    cones: Vec<Cone>,
    c: Blocks,
    rows: Vec<(Blocks, f64)>,
    /// The optimum, if the kind has one.
    pub value: f64,
    rng: ChaCha8Rng,
}

fn inner(a: &Blocks, b: &Blocks) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a * b).sum()).sum()
}

fn add(sum: &mut Blocks, factor: f64, term: &Blocks) {
    for (sum, term) in sum.iter_mut().zip(term) {
        sum.scaled_add(factor, term);
    }
}

impl Known {
    /// A linear program can be of none of the kinds that need a curved cone.
    pub(crate) fn new(family: Family, kind: Kind, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut cones = vec![Cone::Nonnegative(rng.random_range(2..9))];
        cones.extend(
            rng.random_bool(0.4)
                .then(|| Cone::Free(rng.random_range(1..4))),
        );
        for _ in 0..rng.random_range(1..3) {
            cones.push(match family {
                Family::Linear => Cone::Nonnegative(rng.random_range(1..9)),
                Family::SecondOrder => Cone::SecondOrder(rng.random_range(3..7)),
                Family::Semidefinite => Cone::Semidefinite(rng.random_range(2..6)),
            });
        }
        let mut known = Self {
            cones,
            c: Vec::new(),
            rows: Vec::new(),
            value: 0.0,
            rng,
        };
        known.plant(kind);
        match (kind, family) {
            (Kind::Solvable | Kind::Infeasible | Kind::Unbounded, _) => {}
            (_, Family::Linear) => known.append(
                Cone::Nonnegative(3),
                &[],
                &[(&[(0, 0, 1.0)], 0.0), (&[(1, 1, 1.0), (2, 2, -1.0)], 0.0)],
            ),
            (_, Family::SecondOrder) => known.append_second_order(kind),
            (_, Family::Semidefinite) => known.append_semidefinite(kind),
        }
        known.mix();
        known
    }

    fn integer(&mut self, largest: i32) -> f64 {
        self.rng.random_range(-largest..=largest).into()
    }

    fn zeros(&self) -> Blocks {
        let zeros = |cone: &Cone| Array2::zeros([cone.order(); 2]);
        self.cones.iter().map(zeros).collect()
    }

    fn random(&mut self) -> Blocks {
        let mut blocks = self.zeros();
        for (block, cone) in blocks.iter_mut().zip(self.cones.clone()) {
            for (j, k) in (0..cone.order()).flat_map(|k| (0..=k).map(move |j| (j, k))) {
                if j == k || matches!(cone, Cone::Semidefinite(_)) {
                    block[[j, k]] = self.integer(3);
                    block[[k, j]] = block[[j, k]];
                }
            }
        }
        blocks
    }

    /// An X and a Z in the cones, with ⟨X, Z⟩ = 0. The first number of X is 1, and the second of Z.
    fn complementary(&mut self) -> [Blocks; 2] {
        let mut pair = [self.zeros(), self.zeros()];
        for (block, cone) in self.cones.clone().into_iter().enumerate() {
            for j in 0..cone.order() {
                let (side, size) = (self.rng.random_range(0..2), 1.0 + self.integer(3).abs());
                match cone {
                    _ if block == 0 && j < 2 => pair[j][0][[j, j]] = 1.0,
                    Cone::Free(_) => pair[0][block][[j, j]] = self.integer(3),
                    Cone::SecondOrder(_) if j > 0 => {}
                    Cone::SecondOrder(_) if self.rng.random() => {
                        for (j, x, z) in [(0, 5.0, 5.0), (1, 3.0, -3.0), (2, -4.0, 4.0)] {
                            (pair[0][block][[j, j]], pair[1][block][[j, j]]) = (x, z);
                        }
                    }
                    _ => pair[side][block][[j, j]] = size,
                }
            }
        }
        pair
    }

    /// Builds constraints and an objective around an optimal pair, and then spoils them by a ray.
    fn plant(&mut self, kind: Kind) {
        let ([x, z], [x_ray, z_ray]) = (self.complementary(), self.complementary());
        let order: usize = self.cones.iter().map(|cone| cone.order()).sum();
        let (mut sum, mut total) = (self.zeros(), 0.0);
        self.c = self.zeros();
        add(&mut self.c, -1.0, &z);
        for _ in 0..self.rng.random_range(1..order) {
            let (mut a, y, y_ray) = (self.random(), self.integer(2), self.integer(2));
            if kind == Kind::Unbounded {
                a[0][[0, 0]] -= inner(&a, &x_ray);
            }
            let b = inner(&a, &x);
            add(&mut self.c, y, &a);
            add(&mut sum, y_ray, &a);
            (self.value, total) = (self.value + y * b, total + y_ray * b);
            self.rows.push((a, b));
        }
        if kind == Kind::Unbounded {
            self.c[0][[0, 0]] += 1.0 - inner(&self.c, &x_ray);
        } else if kind == Kind::Infeasible {
            add(&mut sum, -1.0, &z_ray);
            self.rows.push((sum, total + 1.0));
        }
    }

    /// Adds a block with an objective and constraints of its own, given by their upper triangles.
    fn append(&mut self, cone: Cone, c: &[Entry], rows: &[(&[Entry], f64)]) {
        let block = |entries: &[Entry]| {
            let mut block = Array2::zeros([cone.order(); 2]);
            for &(j, k, value) in entries {
                (block[[j, k]], block[[k, j]]) = (value, value);
            }
            block
        };
        self.c.push(block(c));
        self.rows.iter_mut().for_each(|(a, _)| a.push(block(&[])));
        for &(entries, b) in rows {
            self.rows
                .push(([self.zeros(), vec![block(entries)]].concat(), b));
        }
        self.cones.push(cone);
    }

    /// In the cone u₀ ≥ ‖(u₁, u₂)‖, the equation u₀ = u₁ leaves only u₂ = 0.
    fn append_second_order(&mut self, kind: Kind) {
        let (cone, edge, last) = (
            Cone::SecondOrder(3),
            [(0, 0, 1.0), (1, 1, -1.0)],
            [(2, 2, 1.0)],
        );
        match kind {
            Kind::Degenerate => self.append(cone, &[], &[(&edge, 0.0)]),
            Kind::Unattained => self.append(cone, &[(0, 0, -1.0), (1, 1, 1.0)], &[(&last, 1.0)]),
            Kind::Gap => {
                self.append(cone, &last, &[(&edge, 0.0), (&last, 1.0)]);
                self.loosen_last_row();
            }
            _ if self.rng.random() => self.append(cone, &[], &[(&edge, 0.0), (&last, 1.0)]),
            _ => self.append(cone, &last, &[(&edge, 1.0)]),
        }
    }

    /// X₀₀ = 0 clears row 0 of X. A second step, X₁₁ = 2X₀₂, then clears row 1 too.
    fn append_semidefinite(&mut self, kind: Kind) {
        let (cone, corner) = (Cone::Semidefinite(3), [(0, 0, 1.0)]);
        let (steps, step) = (self.rng.random_range(1..=2), [(1, 1, 1.0), (0, 2, -1.0)]);
        let mut rows = vec![(&corner[..], 0.0), (&step[..], 0.0)];
        rows.truncate(steps);
        let cleared = [(steps - 1, 2, 1.0)];
        match kind {
            Kind::Degenerate => self.append(cone, &[], &rows),
            Kind::Unattained => self.append(cone, &[(0, 0, -1.0)], &[(&[(0, 1, 1.0)], 2.0)]),
            Kind::Gap => {
                rows.push((&cleared, 2.0));
                self.append(cone, &cleared, &rows);
                self.loosen_last_row();
            }
            _ if self.rng.random() => {
                rows.push((&cleared, 2.0));
                self.append(cone, &[], &rows);
            }
            _ => {
                let b = self.integer(1).abs();
                self.append(cone, &[(0, 1, 1.0)], &[(&corner, b)]);
            }
        }
    }

    /// Turns its = into ≤.
    fn loosen_last_row(&mut self) {
        self.append(Cone::Nonnegative(1), &[], &[]);
        let (a, _) = self.rows.last_mut().unwrap();
        a.last_mut().unwrap().fill(1.0);
    }

    fn matrices(&mut self) -> impl Iterator<Item = &mut Blocks> {
        self.rows.iter_mut().map(|(a, _)| a).chain([&mut self.c])
    }

    /// Hides the structure: adds rows to each other and to the objective, and maps each cone onto itself.
    fn mix(&mut self) {
        let count = self.rows.len();
        for _ in 0..2 * count {
            let [from, to] = [count, count + 1].map(|end| self.rng.random_range(0..end));
            let ((a, b), factor) = (self.rows[from].clone(), self.integer(1));
            if to == count {
                add(&mut self.c, factor, &a);
                self.value += factor * b;
            } else if to != from {
                add(&mut self.rows[to].0, factor, &a);
                self.rows[to].1 += factor * b;
            }
        }
        for (block, cone) in self.cones.clone().into_iter().enumerate() {
            for _ in 0..cone.order() {
                let [j, k] = [0; 2].map(|_| self.rng.random_range(0..cone.order()));
                let mut map = Array2::eye(cone.order());
                map[[j, k]] += f64::from(j != k) * self.integer(1);
                for a in self.matrices().map(|blocks| &mut blocks[block]) {
                    match cone {
                        Cone::Semidefinite(_) => *a = map.t().dot(a).dot(&map),
                        // A hyperbolic rotation.
                        Cone::SecondOrder(_) if j > 0 && k < 2 => {
                            let (t, u) = (a[[0, 0]], a[[j, j]]);
                            (a[[0, 0]], a[[j, j]]) = (1.25 * t + 0.75 * u, 0.75 * t + 1.25 * u);
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    /// Multiplies each row, each variable, b and C by a power of two, of up to so many `bits`.
    /// Returns the factor on the optimum.
    pub(crate) fn rescale(&mut self, bits: i32) -> f64 {
        let [of_b, of_c] = [0; 2].map(|_| self.integer(bits).exp2());
        self.c.iter_mut().for_each(|c| *c *= of_c);
        for row in 0..self.rows.len() {
            let factor = self.integer(bits).exp2();
            self.rows[row].0.iter_mut().for_each(|a| *a *= factor);
            self.rows[row].1 *= factor * of_b;
        }
        for (block, cone) in self.cones.clone().into_iter().enumerate() {
            let mut root = 1.0;
            for j in 0..cone.order() {
                if j == 0 || !matches!(cone, Cone::SecondOrder(_)) {
                    root = self.integer(bits / 2).exp2();
                }
                for a in self.matrices().map(|blocks| &mut blocks[block]) {
                    a.slice_mut(s![j, ..]).mapv_inplace(|value| root * value);
                    a.slice_mut(s![.., j]).mapv_inplace(|value| root * value);
                }
            }
        }
        of_b * of_c
    }

    pub(crate) fn program(&self) -> Program {
        let terms = |blocks: &Blocks| {
            let terms = blocks.iter().enumerate().flat_map(|(block, matrix)| {
                matrix
                    .indexed_iter()
                    .map(move |((row, column), &coefficient)| Term {
                        block,
                        row,
                        column,
                        coefficient,
                    })
            });
            Vec::from_iter(terms.filter(|term| term.coefficient != 0.0))
        };
        let mut program = Program {
            cones: self.cones.clone(),
            ..Program::new()
        };
        program.maximize(terms(&self.c));
        for (a, b) in &self.rows {
            program.constrain(terms(a), Relation::Equal, *b);
        }
        program
    }
}
