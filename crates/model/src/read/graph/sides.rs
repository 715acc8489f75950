//! Whether the two columns of an edge list are the two sides of a bipartite graph.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::dataset::Context;
use crate::read::error::{Choice, Result, ambiguous, shown};
use crate::{Names, Sides};

/// Stops if names stand in both columns, and the list is a bipartite graph as it is.
///
/// NetworkX writes each edge of such a graph in either direction, so its columns are not its sides.
pub(crate) fn question(
    edges: &[[u32; 2]],
    left: &Names,
    right: &Names,
    context: &mut Context,
) -> Result<()> {
    let on_left: FxHashMap<_, _> = (0..left.count()).map(|v| (left.get(v), v)).collect();
    let merged = |v| {
        on_left
            .get(&right.get(v))
            .copied()
            .unwrap_or(left.count() + v)
    };
    let merged: Vec<_> = (0..right.count()).map(merged).collect();
    let Some(&shared) = merged.iter().find(|&&v| v < left.count()) else {
        return Ok(());
    };
    let message = format!(
        "names such as {} stand in both columns",
        shown(&*left.get(shared))
    );
    let pairs = edges.iter().map(|&[u, v]| [u as usize, merged[v as usize]]);
    let is_one_graph = is_bipartite(left.count() + right.count(), pairs.clone()) && {
        let arcs: FxHashSet<_> = pairs.collect();
        arcs.iter().all(|&[u, v]| !arcs.contains(&[v, u]))
    };
    if !is_one_graph {
        context.note(format!("{message}, and count as one vertex on each side"));
        return Ok(());
    }
    let doubt = ambiguous(format!("{message}, and the graph is bipartite as it is"))
        .or(
            Choice::Sides(Sides::Shared),
            "if a name is one vertex wherever it stands",
        )
        .or(
            Choice::Sides(Sides::Columns),
            "if each column is a side with vertices of its own",
        );
    context.doubt(doubt, |reading| reading.sides = Some(Sides::Columns))
}

/// Whether no vertex is forced to have both colours. Set `2v + c` stands for "`v` has colour `c`".
fn is_bipartite(order: usize, mut edges: impl Iterator<Item = [usize; 2]>) -> bool {
    fn root(parents: &mut [usize], mut set: usize) -> usize {
        while parents[set] != set {
            parents[set] = parents[parents[set]];
            set = parents[set];
        }
        set
    }
    let mut parents: Vec<_> = (0..2 * order).collect();
    edges.all(|[u, v]| {
        for colour in 0..2 {
            let [one, other] =
                [2 * u + colour, 2 * v + 1 - colour].map(|set| root(&mut parents, set));
            parents[one] = other;
        }
        root(&mut parents, 2 * u) != root(&mut parents, 2 * u + 1)
    })
}
