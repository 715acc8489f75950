//! Average linkage, and the best k groups among the nodes of its tree.

use planted_model::Groups;

use super::ledger::{Gain, Pairs, Table};
use crate::engine::clock::Clock;

/// A node of the tree. The first nodes are the items.
struct Node {
    children: Option<[usize; 2]>,
    /// For each number of groups below the node, their best score, and how many of them are below
    /// the first child; `None` if the node itself is the one group.
    best: Vec<(f64, Option<usize>)>,
}

/// The k disjoint nodes of the average-linkage tree with the best objective, unless the time or the
/// memory for a copy of the scores is lacking.
pub(crate) fn best_pruning(table: Table<impl Gain>, clock: Clock) -> Option<Groups> {
    let (n, k) = (table.masses.len(), table.k);
    let Pairs::Dense(scores) = table.pairs else {
        return None;
    };
    if !planted_linalg::memory::fits(8 * (n * n) as u64) {
        return None;
    }
    let none = (
        if table.leaves_out && table.rules.is_none() {
            0.0
        } else {
            f64::NEG_INFINITY
        },
        Some(0),
    );
    let worth = |sum, mass| table.gain.change(0.0, 0.0, sum, mass);
    let (mut sums, mut masses) = (scores.clone(), table.masses.to_vec());
    let mut nodes = Vec::from_iter((0..n).map(|i| Node {
        children: None,
        best: vec![none, (worth(sums[[i, i]], masses[i]), None)],
    }));
    let (mut node_of, mut live) = (Vec::from_iter(0..n), Vec::from_iter(0..n));
    // Follows nearest neighbours until two are each other's, which takes O(n²) in all.
    let mut chain: Vec<usize> = Vec::new();
    while live.len() > 1 {
        let (tip, previous) = match chain[..] {
            [.., previous, tip] => (tip, Some(previous)),
            _ => {
                chain = vec![live[0]];
                (live[0], None)
            }
        };
        let tie = |other: usize| sums[[tip, other]] / masses[other];
        let others = live.iter().copied().filter(|&other| other != tip);
        let nearest = others
            .max_by(|&a, &b| tie(a).total_cmp(&tie(b)))
            .expect("two clusters are live");
        // Rounding could otherwise lead the chain in a circle.
        let Some(partner) =
            previous.filter(|&previous| tie(previous) >= tie(nearest) || chain.contains(&nearest))
        else {
            chain.push(nearest);
            continue;
        };
        if clock.stopped() {
            return None;
        }
        chain.truncate(chain.len() - 2);
        live.retain(|&cluster| cluster != partner);
        let inner = sums[[tip, tip]] + sums[[partner, partner]] + 2.0 * sums[[tip, partner]];
        for &other in &live {
            sums[[tip, other]] += sums[[partner, other]];
            sums[[other, tip]] = sums[[tip, other]];
        }
        (sums[[tip, tip]], masses[tip]) = (inner, masses[tip] + masses[partner]);
        let children = [node_of[tip], node_of[partner]];
        let best = combine(
            &nodes[children[0]],
            &nodes[children[1]],
            worth(inner, masses[tip]),
            k,
        );
        node_of[tip] = nodes.len();
        nodes.push(Node {
            children: Some(children),
            best,
        });
    }
    let (mut groups, mut wanted) = (Vec::new(), vec![(nodes.len() - 1, k)]);
    while let Some((node, count)) = wanted.pop() {
        match (nodes[node].best[count].1, nodes[node].children) {
            _ if count == 0 => {}
            (Some(first), Some([a, b])) => wanted.extend([(a, first), (b, count - first)]),
            _ => groups.push(items_below(&nodes, node)),
        }
    }
    Some(groups)
}

fn combine(first: &Node, second: &Node, whole: f64, k: usize) -> Vec<(f64, Option<usize>)> {
    let mut best =
        vec![(f64::NEG_INFINITY, None); (first.best.len() + second.best.len() - 1).min(k + 1)];
    best[1].0 = whole;
    for (a, (from_first, _)) in first.best.iter().enumerate() {
        for (slot, (from_second, _)) in best[a..].iter_mut().zip(&second.best) {
            if from_first + from_second > slot.0 {
                *slot = (from_first + from_second, Some(a));
            }
        }
    }
    best
}

fn items_below(nodes: &[Node], node: usize) -> Vec<usize> {
    let (mut items, mut open) = (Vec::new(), vec![node]);
    while let Some(node) = open.pop() {
        match nodes[node].children {
            Some(children) => open.extend(children),
            None => items.push(node),
        }
    }
    items
}
