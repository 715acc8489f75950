//! Large sparse graphs with heavy-tailed degrees.

use planted_model::{Graph, limits};

use crate::parameters::{BadParameter, MAX_EDGES, at_most, item_count, require};
use crate::planted::Planted;
use crate::random::Random;

/// A Chung–Lu graph with `order` vertices and `edges` distinct edges, and then a clique on `size` random vertices.
///
/// The share of vertices of degree d falls as d to the power −`exponent`; networks have exponents between 2 and 3.
/// Expected degrees stop at √(2·`edges`), which keeps the hubs from forming a large clique of their own.
pub fn power_law(
    order: usize,
    edges: usize,
    exponent: f64,
    size: usize,
    seed: u64,
) -> Result<Planted<Graph>, BadParameter> {
    item_count(&[size], 0)?;
    require(size <= order, "the clique cannot be larger than the graph")?;
    at_most(order, limits::VERTICES, "vertices")?;
    at_most(
        edges.saturating_add(size.saturating_mul(size) / 2),
        MAX_EDGES,
        "edges",
    )?;
    require(
        edges <= order.saturating_mul(order - 1) / 8,
        "a power-law graph joins at most a quarter of its pairs",
    )?;
    require(
        (2.01..=100.0).contains(&exponent),
        "the exponent must lie between 2.01 and 100",
    )?;
    let mut random = Random::new(seed);
    let labels = random.permutation(order);
    let ranks = Ranks::new(order, edges, exponent);
    let mut pairs: Vec<(u32, u32)> = Vec::with_capacity(edges);
    while pairs.len() < edges {
        for _ in pairs.len()..edges {
            let [i, j] = [(); 2].map(|()| labels[ranks.draw(&mut random)] as u32);
            if i != j {
                pairs.push((i.min(j), i.max(j)));
            }
        }
        // The stable sort merges the few new pairs into the sorted run.
        pairs.sort();
        pairs.dedup();
    }
    let groups = random.deal(&[size], order).groups;
    let members = &groups[0];
    let clique = (0..size).flat_map(|i| (0..i).map(move |j| (members[i], members[j])));
    let noise = pairs.into_iter().map(|(i, j)| (i as usize, j as usize));
    Ok(Planted::new(
        Graph::try_from_edges(order, noise.chain(clique)).expect("every end is a vertex"),
        groups,
    ))
}

/// Ranks below `order` with density proportional to (rank + `offset`) to the power `power` − 1.
struct Ranks {
    order: usize,
    offset: f64,
    power: f64,
    low: f64,
    span: f64,
}

impl Ranks {
    fn new(order: usize, edges: usize, exponent: f64) -> Self {
        let power = (exponent - 2.0) / (exponent - 1.0);
        let mut offset = 1.0;
        loop {
            let low = libm::pow(offset, power);
            let span = libm::pow(offset + order as f64, power) - low;
            let top_share = power * low / (offset * span);
            if top_share * top_share * 2.0 * edges as f64 <= 1.0 {
                return Self {
                    order,
                    offset,
                    power,
                    low,
                    span,
                };
            }
            offset *= 1.1;
        }
    }

    fn draw(&self, random: &mut Random) -> usize {
        let rank =
            libm::pow(self.low + self.span * random.uniform(), 1.0 / self.power) - self.offset;
        (rank as usize).min(self.order - 1)
    }
}
