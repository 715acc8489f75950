//! The nuclear-norm relaxations of the clique (4.1.7) and the biclique (4.2.5).

use std::ops::ControlFlow;

use ndarray::{Array1, Axis};
use planted_certify::check::{Form, Spectral, Support};
use planted_certify::multipliers::{complete, pack_eta, shorten};
use planted_linalg::SymmetricEigen;
use planted_model::{Bipartite, BitMatrix, Graph, Groups, bits};
use planted_sdp::nuclear::{Constraints, Iterate, NuclearError, Settings, Status, minimize};

/// The relaxation (4.3.1) of a largest all-ones block in an adjacency matrix.
///
/// ```text
/// minimise ‖X‖*  subject to  Σᵢⱼ Xᵢⱼ = 1,  Xᵢⱼ = 0 on non-edges
/// ```
///
/// An m × n block with indicators u and v gives the feasible X = uvᵀ/mn. A clique is a block of the adjacency matrix
/// with loops. The thesis asks for a sum of at least mn, which only scales X.
///
/// # Certificate
/// A matrix M that is 1 on edges. A block has mn = uᵀMv ≤ ‖M‖₂√(mn), so it has at most ‖M‖₂² entries. A clique has
/// u = v, so at most λmax(M) vertices. The solver's multiplier is a multiple of such an M at every iteration.
///
/// # Example
/// ```
/// use std::ops::ControlFlow;
///
/// use planted_relax::NuclearNorm;
/// use planted_synth::{Noise, clique};
///
/// let planted = clique(100, 25, Noise::HALF, 1)?;
/// let relaxation = NuclearNorm::clique(&planted.instance)?;
/// let (_, last) = relaxation.solve(&Default::default(), |_| ControlFlow::Continue(()))?;
/// assert_eq!(relaxation.round(&last), planted.groups);
/// let multipliers = relaxation.multipliers(&last).expect("the solver has converged");
/// assert_eq!(relaxation.form().prove(&multipliers)?, 25.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NuclearNorm {
    /// The entries of X that may be nonzero.
    support: BitMatrix,
    form: Form,
    /// The least sides of a biclique to round to; `None` for a clique.
    min_sides: Option<[usize; 2]>,
}

impl NuclearNorm {
    /// The relaxation of the maximum clique, for up to 4,000 vertices.
    pub fn clique(graph: &Graph) -> Result<Self, NuclearError> {
        Constraints::check_shape(graph.order(), graph.order())?;
        let mut support = graph.induced(&Vec::from_iter(0..graph.order()));
        let form = Form::cliques(&support, 1);
        (0..graph.order()).for_each(|v| support.set(v, v));
        Ok(Self {
            support,
            form,
            min_sides: None,
        })
    }

    /// The relaxation of the biclique with the most edges, for up to 4,000 vertices in all. Only the rounding heeds
    /// `min_sides`.
    pub fn biclique(graph: &Bipartite, min_sides: [usize; 2]) -> Result<Self, NuclearError> {
        // The certificate's matrix has both sides as its rows and as its columns.
        let order = graph.left() + graph.right();
        Constraints::check_shape(order, order)?;
        let support = graph.induced(
            &Vec::from_iter(0..graph.left()),
            &Vec::from_iter(0..graph.right()),
        );
        Ok(Self {
            form: Form::biclique(&support),
            support,
            min_sides: Some(min_sides),
        })
    }

    /// What [`Self::multipliers`] are about.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// Solves from a cold start, as [`minimize`] does. With no vertex, or no edge across, it is infeasible.
    pub fn solve(
        &self,
        settings: &Settings,
        watch: impl FnMut(&Iterate) -> ControlFlow<()>,
    ) -> Result<(Status, Iterate), NuclearError> {
        let (rows, columns) = (self.support.rows(), self.support.cols());
        let entries = (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j)));
        let free = |&(i, j): &(usize, usize)| self.support.get(i, j);
        let mut constraints = Constraints::new(rows, columns);
        entries
            .clone()
            .filter(|entry| !free(entry))
            .for_each(|(i, j)| constraints.fix(i, j, 0.0));
        constraints.equate(entries.filter(free).map(|(i, j)| (i, j, 1.0)), 1.0);
        minimize(&constraints, settings, watch)
    }

    /// Multipliers from any iterate, ready for [`Form::prove`], for one partial eigendecomposition. `None` if the
    /// iterate's multiplier is not yet positive on the edges.
    pub fn multipliers(&self, Iterate { x, z, .. }: &Iterate) -> Option<Spectral> {
        // Z is constant on the support of X, whose entries sum to 1.
        let on_edges = Some((x * z).sum()).filter(|&value| value > 0.0)?;
        let eta = pack_eta(&self.form, Support::Forbidden, |i, j| {
            let entry = match self.min_sides {
                None => (z[[i, j]] + z[[j, i]]) / 2.0,
                Some(_) => z[[j, i - z.nrows()]],
            };
            shorten(entry / on_edges - 1.0)
        });
        complete(
            &self.form,
            Spectral {
                eta,
                ..Spectral::default()
            },
            &mut SymmetricEigen::default(),
        )
    }

    /// An answer from any iterate, taking vertices by their share of X: one clique, or a biclique's two sides. It has
    /// no groups if no biclique on the way has the least sides.
    pub fn round(&self, iterate: &Iterate) -> Groups {
        let [by_row, by_column] = [1, 0].map(|axis| descending(&iterate.x.sum_axis(Axis(axis))));
        let Some([min_left, min_right]) = self.min_sides else {
            let mut clique = Vec::new();
            for v in by_row {
                if clique.iter().all(|&u| self.support.get(v, u)) {
                    clique.push(v);
                }
            }
            clique.sort_unstable();
            return vec![clique];
        };
        let from_rows = best_prefix(&self.support, &by_row, [min_left, min_right]);
        let from_columns =
            best_prefix(&self.support.transpose(), &by_column, [min_right, min_left]);
        let both = from_rows
            .into_iter()
            .chain(from_columns.map(|[right, left]| [left, right]));
        both.max_by_key(|[left, right]| left.len() * right.len())
            .map_or_else(Vec::new, Vec::from)
    }
}

fn descending(shares: &Array1<f64>) -> Vec<usize> {
    let mut order = Vec::from_iter(0..shares.len());
    order.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    order
}

/// The largest biclique whose columns are the common neighbours of the first rows in `order`.
fn best_prefix(
    edges: &BitMatrix,
    order: &[usize],
    min_sides: [usize; 2],
) -> Option<[Vec<usize>; 2]> {
    let mut common = edges.row(*order.first()?).to_vec();
    let bicliques = order.iter().map(|&row| {
        common
            .iter_mut()
            .zip(edges.row(row))
            .for_each(|(common, word)| *common &= word);
        let covers = |&row: &usize| {
            common
                .iter()
                .zip(edges.row(row))
                .all(|(common, word)| common & !word == 0)
        };
        [
            (0..edges.rows()).filter(covers).collect(),
            Vec::from_iter(bits::ones(&common)),
        ]
    });
    bicliques
        .take_while(|[_, columns]| columns.len() >= min_sides[1].max(1))
        .filter(|[rows, _]| rows.len() >= min_sides[0])
        .max_by_key(|[rows, columns]| rows.len() * columns.len())
}
