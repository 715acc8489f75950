//! The multiplier W of the nuclear-norm relaxations: (ω₁)–(ω₆) of §4.4.1 and (ψ₁)–(ψ₅) of §4.4.3.

use ndarray::Array2;
use planted_linalg::Svd;
use planted_model::{Bipartite, Graph};

use super::candidate::{TOLERANCE, ThesisError, counterweight, membership};
use super::extremes::Extremes;

/// The margin of Theorem 4.3.1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NuclearMargins {
    /// The spectral norm ‖W‖.
    pub norm: f64,
}

impl NuclearMargins {
    /// Whether ‖W‖ ≤ 1: the candidate is a maximum, and its matrix solves the relaxation.
    pub fn optimal(&self) -> bool {
        self.norm <= 1.0 + TOLERANCE
    }

    /// Whether ‖W‖ < 1: it is the only maximum, and the relaxation has no other solution.
    pub fn unique(&self) -> bool {
        self.norm < 1.0 - TOLERANCE
    }
}

/// The γ that centres the multipliers under random noise of `density` p: p/(1 − p).
///
/// §4.4.2, §4.4.4 and §6.1 print its negative. The adversarial guarantees take γ = 0.
pub fn gamma(density: f64) -> f64 {
    density / (1.0 - density)
}

/// Tests the multiplier of §4.4.1 at the clique `members`. W is −`gamma`/n on the non-edges outside it.
pub fn clique(graph: &Graph, members: &[usize], gamma: f64) -> Result<NuclearMargins, ThesisError> {
    let w = Block::of_clique(graph, members)?
        .multiplier(|i, j| i == j || graph.has_edge(i, j), gamma)?;
    Ok(NuclearMargins {
        norm: Extremes::of(w.view())?.norm(),
    })
}

/// Tests the multiplier of §4.4.3 at the biclique `left` × `right`. W is −`gamma`/√(mn) on the non-edges outside it.
pub fn biclique(
    graph: &Bipartite,
    left: &[usize],
    right: &[usize],
    gamma: f64,
) -> Result<NuclearMargins, ThesisError> {
    let w =
        Block::of_biclique(graph, left, right)?.multiplier(|l, r| graph.has_edge(l, r), gamma)?;
    Ok(NuclearMargins {
        norm: Svd::default().values(w.view())?[0],
    })
}

/// An all-ones block of an adjacency matrix.
pub(super) struct Block {
    pub(super) rows: Side,
    pub(super) columns: Side,
}

#[derive(Clone)]
pub(super) struct Side {
    /// How many vertices of this side the block has.
    pub(super) size: usize,
    /// For each vertex outside the block, its edges to the block's other side: the p and q of the thesis.
    pub(super) links: Vec<Option<usize>>,
}

impl Side {
    fn new(group_of: &[Option<usize>], links: impl Fn(usize) -> usize) -> Self {
        Self {
            size: group_of.iter().flatten().count(),
            links: group_of
                .iter()
                .enumerate()
                .map(|(v, group)| group.is_none().then(|| links(v)))
                .collect(),
        }
    }

    fn counterweights(&self, other: &Self) -> Result<Vec<Option<f64>>, ThesisError> {
        self.links
            .iter()
            .map(|links| {
                links
                    .map(|links| counterweight(links, other.size))
                    .transpose()
            })
            .collect()
    }
}

impl Block {
    pub(super) fn of_clique(graph: &Graph, members: &[usize]) -> Result<Self, ThesisError> {
        let group_of = membership(graph.order(), &[members])?;
        if !graph.is_clique(members) {
            return Err(ThesisError::Invalid("the candidate is not a clique"));
        }
        let side = Side::new(&group_of, |v| {
            members.iter().filter(|&&u| graph.has_edge(v, u)).count()
        });
        Ok(Self {
            rows: side.clone(),
            columns: side,
        })
    }

    pub(super) fn of_biclique(
        graph: &Bipartite,
        left: &[usize],
        right: &[usize],
    ) -> Result<Self, ThesisError> {
        let (in_left, in_right) = (
            membership(graph.left(), &[left])?,
            membership(graph.right(), &[right])?,
        );
        let left_links = |l| right.iter().filter(|&&r| graph.has_edge(l, r)).count();
        let right_links = |r| left.iter().filter(|&&l| graph.has_edge(l, r)).count();
        if left.iter().any(|&l| left_links(l) < right.len()) {
            return Err(ThesisError::Invalid("the candidate is not a biclique"));
        }
        Ok(Self {
            rows: Side::new(&in_left, left_links),
            columns: Side::new(&in_right, right_links),
        })
    }

    fn multiplier(
        &self,
        edge: impl Fn(usize, usize) -> bool,
        gamma: f64,
    ) -> Result<Array2<f64>, ThesisError> {
        let (rows, columns) = (
            self.rows.counterweights(&self.columns)?,
            self.columns.counterweights(&self.rows)?,
        );
        let mu = 1.0 / ((self.rows.size * self.columns.size) as f64).sqrt();
        Ok(Array2::from_shape_fn(
            (rows.len(), columns.len()),
            |(i, j)| match (rows[i], columns[j]) {
                (None, None) => 0.0,
                _ if edge(i, j) => mu,
                (Some(_), Some(_)) => -gamma * mu,
                (Some(weight), None) | (None, Some(weight)) => -weight * mu,
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Axis;
    use planted_synth::{Noise, Planted};

    use super::*;

    #[test]
    fn w_annihilates_the_biclique() {
        let Planted { instance, groups } =
            planted_synth::biclique([50, 40], [16, 25], Noise::HALF, 1).unwrap();
        let block = Block::of_biclique(&instance, &groups[0], &groups[1]).unwrap();
        let w = block
            .multiplier(|l, r| instance.has_edge(l, r), 1.0)
            .unwrap();
        for (side, members) in groups.iter().enumerate() {
            assert!(
                w.select(Axis(side), members)
                    .sum_axis(Axis(side))
                    .iter()
                    .all(|x| x.abs() < 1e-14)
            );
        }
    }

    #[test]
    fn gamma_is_positive() {
        let Planted { instance, groups } = planted_synth::clique(200, 40, Noise::HALF, 1).unwrap();
        let norm = |gamma| clique(&instance, &groups[0], gamma).unwrap().norm;
        assert!((norm(gamma(0.5)) - 200f64.sqrt() / 20.0).abs() < 0.04);
        assert!((norm(-1.0) - 4.0).abs() < 0.05);
    }

    #[test]
    fn bad_candidates_have_no_margins() {
        let graph = Graph::try_from_edges(4, [(0, 1), (1, 2), (0, 2)]).unwrap();
        assert_eq!(clique(&graph, &[0, 1], 0.0), Err(ThesisError::Undefined));
        for members in [&[][..], &[0, 0], &[0, 3], &[7]] {
            assert!(matches!(
                clique(&graph, members, 0.0),
                Err(ThesisError::Invalid(_))
            ));
        }
    }
}
