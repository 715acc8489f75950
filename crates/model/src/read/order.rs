//! The order of the items, which a file's format or a program may leave to chance.

use ndarray::Axis;

use super::graph::ids::{as_number, natural_key};
use super::prelude::*;
use crate::{Bipartite, Digraph, Network};

/// The items in the order that an edge list gives its vertices: numbers ascending, and then words.
pub fn name_order(names: &Names) -> Vec<usize> {
    let texts = Vec::from_iter((0..names.count()).map(|item| names.get(item)));
    let key = |name| as_number(name).ok_or_else(|| natural_key(name));
    let mut order = Vec::from_iter(0..texts.len());
    order.sort_by_cached_key(|&item| key(texts[item].as_bytes()));
    order
}

/// Sorts `names`, and gives the old number of each new item and the new number of each old one.
fn sort(names: &mut Names) -> [Vec<usize>; 2] {
    let (order, mut numbers) = (name_order(names), vec![0; names.count()]);
    (0..order.len()).for_each(|new| numbers[order[new]] = new);
    *names = Names::Texts(order.iter().map(|&old| names.get(old).into()).collect());
    [order, numbers]
}

/// Puts the vertices of a graph or a network in the order of their names.
pub(super) fn by_name(dataset: &mut Dataset) {
    let (data, names) = (&mut dataset.data, &mut dataset.names);
    let column_names = &mut dataset.column_names;
    if !matches!(names, Names::Texts(_))
        || matches!(data, Data::Points(_) | Data::WeightedPoints(..))
    {
        return;
    }
    let [order, new] = sort(names);
    match (data, column_names) {
        (Data::Bipartite(graph), Some(right)) => {
            let [_, new_right] = sort(right);
            let edges = graph.edges().map(|(l, r)| (new[l], new_right[r]));
            *graph = Bipartite::try_from_edges(graph.left(), graph.right(), edges)
                .expect("every end is a vertex");
        }
        _ if order.is_sorted() => {}
        (Data::Graph(graph), _) => {
            *graph = graph.subgraph(&Vec::from_iter(order.iter().map(|&v| v as u32)))
        }
        (Data::Network(network), _) => {
            let edges = network.edges().map(|(i, j, x)| (new[i], new[j], x));
            *network = Network::from_edges(order.len(), edges).expect("the items are the same");
        }
        (Data::Digraph(network), _) => {
            let arcs = network.arcs().map(|(i, j, x)| (new[i], new[j], x));
            *network = Digraph::from_arcs(order.len(), arcs).expect("the items are the same");
        }
        (Data::Similarity(all) | Data::Distances(all), _) => {
            *all = all.select(Axis(0), &order).select(Axis(1), &order)
        }
        _ => {}
    }
}

/// Exchanges the sides of a bipartite graph.
pub(super) fn swap_sides(dataset: &mut Dataset) {
    if let (Data::Bipartite(graph), Some(right)) = (&mut dataset.data, &mut dataset.column_names) {
        let edges = graph.edges().map(|(l, r)| (r, l));
        *graph = Bipartite::try_from_edges(graph.right(), graph.left(), edges)
            .expect("every end is a vertex");
        std::mem::swap(&mut dataset.names, right);
    }
}
