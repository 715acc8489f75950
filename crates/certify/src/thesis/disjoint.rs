//! The multiplier S = S̃ + r̂(I − X) of the disjoint-clique relaxation (§5.3.1).

use ndarray::{Array1, Array2, Axis, concatenate};
use planted_model::Graph;

use super::candidate::{TOLERANCE, ThesisError, counterweight, membership, outliers};
use super::extremes::Extremes;

/// The margins of Theorems 5.3.1 and 5.3.2. Their λ is never negative, and their η is free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DisjointMargins {
    /// The least eigenvalue of S besides the zero of each clique: r̂ + λmin(S̃).
    pub slack: f64,
    /// The spectral norm ‖S̃‖.
    pub noise_norm: f64,
    /// The size r̂ of the smallest clique, which is also μ.
    pub smallest: usize,
}

impl DisjointMargins {
    /// λmin(S), as Table 6.2.1 prints it.
    pub fn min_eigenvalue(&self) -> f64 {
        self.slack.min(0.0)
    }

    /// Whether S ⪰ 0: the cliques are a maximum, and their matrix solves (5.2.13).
    pub fn optimal(&self) -> bool {
        self.slack > -TOLERANCE
    }

    /// Whether ‖S̃‖ < r̂ − 1, under which Theorem 5.3.2 makes that solution the only one. Its other condition,
    /// (5.3.13), holds whenever the multipliers exist.
    pub fn unique(&self) -> bool {
        self.noise_norm < self.smallest as f64 - 1.0 - TOLERANCE
    }
}

/// Tests the multipliers of §5.3.1 at the disjoint `cliques`. S̃ is `gamma` on the non-edges between outliers.
///
/// With one clique this is the test of (6.1.2).
pub fn disjoint_cliques(
    graph: &Graph,
    cliques: &[Vec<usize>],
    gamma: f64,
) -> Result<DisjointMargins, ThesisError> {
    let outliers = outliers(&membership(graph.order(), cliques)?);
    if !cliques.iter().all(|clique| graph.is_clique(clique)) {
        return Err(ThesisError::Invalid(
            "a group of the candidate is not a clique",
        ));
    }
    let smallest = cliques.iter().map(Vec::len).fold(usize::MAX, usize::min);
    let ends = Extremes::of(s_tilde(graph, cliques, &outliers, smallest, gamma)?.view())?;
    Ok(DisjointMargins {
        slack: smallest as f64 + ends.min,
        noise_norm: ends.norm(),
        smallest,
    })
}

/// (σ̃₁)–(σ̃₄).
fn s_tilde(
    graph: &Graph,
    cliques: &[Vec<usize>],
    outliers: &[usize],
    smallest: usize,
    gamma: f64,
) -> Result<Array2<f64>, ThesisError> {
    let mut s = Array2::zeros((graph.order(), graph.order()));
    let mut put = |i: usize, j: usize, on_edge: f64, off_edge: f64| {
        let entry = if i == j || graph.has_edge(i, j) {
            on_edge
        } else {
            off_edge
        };
        s[[i, j]] = entry;
        s[[j, i]] = entry;
    };
    // c = 1 − λᵢ − λⱼ splits into one term for each end; an outlier's is 1/2.
    let half_c = |clique: &[usize]| smallest as f64 / (2 * clique.len()) as f64;
    for (q, rows) in cliques.iter().enumerate() {
        for columns in &cliques[..q] {
            let c = half_c(rows) + half_c(columns);
            let yz = balance(graph, rows, columns)? * c;
            let (y, z) = yz.view().split_at(Axis(0), rows.len());
            for (&i, y) in rows.iter().zip(y) {
                columns
                    .iter()
                    .zip(z)
                    .for_each(|(&j, z)| put(i, j, -c, y + z));
            }
        }
        let c = half_c(rows) + 0.5;
        for &j in outliers {
            let weight = counterweight(
                rows.iter().filter(|&&i| graph.has_edge(j, i)).count(),
                rows.len(),
            )?;
            rows.iter().for_each(|&i| put(j, i, -c, c * weight));
        }
    }
    for (rank, &i) in outliers.iter().enumerate() {
        outliers[..=rank]
            .iter()
            .for_each(|&j| put(i, j, -1.0, gamma));
    }
    Ok(s)
}

/// Solves (5.3.4) at c = 1 for (y; z), by conjugate gradients.
///
/// They need no θ term: the system is semidefinite, and every solution gives the same yᵢ + zⱼ on the non-edges.
fn balance(graph: &Graph, rows: &[usize], columns: &[usize]) -> Result<Array1<f64>, ThesisError> {
    let h = Array2::from_shape_fn((rows.len(), columns.len()), |(i, j)| {
        f64::from(!graph.has_edge(rows[i], columns[j]))
    });
    let (d, f) = (h.sum_axis(Axis(1)), h.sum_axis(Axis(0)));
    let apply = |yz: &Array1<f64>| {
        let (y, z) = yz.view().split_at(Axis(0), rows.len());
        concatenate![Axis(0), &d * &y + h.dot(&z), &f * &z + h.t().dot(&y)]
    };
    let b = concatenate![Axis(0), columns.len() as f64 - &d, rows.len() as f64 - &f];
    let small =
        |residual: &Array1<f64>, share: f64| residual.dot(residual) <= share * share * b.dot(&b);
    let (mut yz, mut residual, mut direction) = (Array1::zeros(b.len()), b.clone(), b.clone());
    for _ in 0..4 * b.len() {
        if small(&residual, 1e-13) {
            break;
        }
        let (image, before) = (apply(&direction), residual.dot(&residual));
        let step = before / direction.dot(&image);
        yz.scaled_add(step, &direction);
        residual.scaled_add(-step, &image);
        direction = direction * (residual.dot(&residual) / before) + &residual;
    }
    if small(&(apply(&yz) - &b), 1e-10) {
        Ok(yz)
    } else {
        Err(ThesisError::Undefined)
    }
}

#[cfg(test)]
mod tests {
    use planted_synth::{Noise, Planted};

    use super::*;

    #[test]
    fn s_meets_the_optimality_conditions_with_unequal_sizes_and_outliers() {
        let Planted { instance, groups } =
            planted_synth::disjoint_cliques(&[30, 20, 24], 15, Noise::HALF, 1).unwrap();
        let group_of = membership(89, &groups).unwrap();
        let s = s_tilde(&instance, &groups, &outliers(&group_of), 20, 1.0).unwrap();
        let lambda =
            |i: usize| group_of[i].map_or(0.0, |q| (1.0 - 20.0 / groups[q].len() as f64) / 2.0);
        for (i, j) in instance
            .edges()
            .filter(|&(i, j)| group_of[i].is_none() || group_of[i] != group_of[j])
        {
            assert!((s[[i, j]] - (lambda(i) + lambda(j) - 1.0)).abs() < 1e-14);
        }
        for group in &groups {
            assert!(
                s.select(Axis(0), group)
                    .sum_axis(Axis(0))
                    .iter()
                    .all(|x| x.abs() < 1e-9)
            );
        }
    }

    #[test]
    fn least_eigenvalues_are_those_of_table_6_2_1() {
        for (k, printed) in [(4, 0.0), (8, -4.3379), (14, -14.989)] {
            let margins = |seed| {
                let planted =
                    planted_synth::disjoint_cliques(&vec![25; k], 0, Noise::HALF, seed).unwrap();
                disjoint_cliques(&planted.instance, &planted.groups, 1.0).unwrap()
            };
            let mean = (0..8)
                .map(|seed| margins(seed).min_eigenvalue())
                .sum::<f64>()
                / 8.0;
            assert!((mean - printed).abs() < 0.6, "{k}: {mean}");
            assert_eq!(
                (margins(0).optimal(), margins(0).unique()),
                (k == 4, k == 4)
            );
        }
    }

    #[test]
    fn disconnected_non_edges_need_balanced_components() {
        let cliques = [vec![0, 1], vec![2, 3]];
        let square = Graph::try_from_edges(4, [(0, 1), (2, 3), (0, 2), (1, 3)]).unwrap();
        let margins = disjoint_cliques(&square, &cliques, 0.0).unwrap();
        assert!(margins.optimal() && !margins.unique());
        let joined = Graph::try_from_edges(4, [(0, 1), (2, 3), (0, 2), (0, 3)]).unwrap();
        assert_eq!(
            disjoint_cliques(&joined, &cliques, 0.0),
            Err(ThesisError::Undefined)
        );
    }
}
