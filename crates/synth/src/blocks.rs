//! The stochastic block model, with one density within groups and one between them.

use planted_model::{Graph, limits};

use crate::parameters::{BadParameter, MAX_EDGES, at_most, item_count, probability};
use crate::planted::Planted;
use crate::random::Random;

/// A graph in which two vertices are joined with the probability `inside` if they are in the same one
/// of the groups of these `sizes`, and `between` if not. It takes time in proportion to its edges.
pub fn block_model(
    sizes: &[usize],
    inside: f64,
    between: f64,
    seed: u64,
) -> Result<Planted<Graph>, BadParameter> {
    let order = item_count(sizes, 0)?;
    at_most(order, limits::VERTICES, "vertices")?;
    probability(inside, "the density within groups")?;
    probability(between, "the density between groups")?;
    let pairs = |count: usize| count as f64 * count as f64 / 2.0;
    let expected =
        between * pairs(order) + inside * sizes.iter().map(|&size| pairs(size)).sum::<f64>();
    at_most(expected as usize, MAX_EDGES, "edges")?;
    let (mut random, mut edges) = (Random::new(seed), Vec::new());
    let deal = random.deal(sizes, order);
    for group in &deal.groups {
        scatter(&mut random, group.len(), inside, |i, j| {
            edges.push((group[i], group[j]))
        });
    }
    scatter(&mut random, order, between, |i, j| {
        edges.extend((!deal.together(i, j)).then_some((i, j)))
    });
    let graph = Graph::try_from_edges(order, edges).expect("every end is a vertex");
    Ok(Planted::new(graph, deal.groups))
}

/// Visits each pair of `count` items with this `chance`, by skipping those between (Batagelj and Brandes, 2005).
fn scatter(random: &mut Random, count: usize, chance: f64, mut visit: impl FnMut(usize, usize)) {
    let (mut row, mut column) = (1, 0_usize);
    while chance > 0.0 && row < count {
        column = column
            .saturating_add((libm::log(1.0 - random.uniform()) / libm::log1p(-chance)) as usize);
        while column >= row && row < count {
            (column, row) = (column - row, row + 1);
        }
        if row < count {
            visit(row, column);
            column += 1;
        }
    }
}
