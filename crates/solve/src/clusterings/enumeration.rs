//! Tries every clustering of a few points, which needs no relaxation to be tight.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::{Rejection, Step};
use planted_model::{Clustering, Distances};

use crate::engine::blocks::Blocks;
use crate::engine::incumbent::Incumbent;
use crate::tuning::clusters::ENUMERATED_POINTS;

const METHOD: &str = "enumeration";

/// Improves the answer until no placement is cheaper, and then proves that. It gives up on a search
/// of more than `most` partial placements.
pub(super) fn prove(
    clustering: &Clustering,
    points: &Distances,
    most: usize,
    best: &mut Incumbent,
) {
    if clustering.constraints().count() > ENUMERATED_POINTS || !best.goes_on_to("enumerating") {
        return;
    }
    let (root, clock) = (ClusterNode::root(clustering), best.run.clock);
    let items = far_apart_first(&root, points);
    let watch = |tries: usize| match tries <= most && !clock.stopped() {
        true => Ok(()),
        false => Err(Rejection::Invalid("the search was given up")),
    };
    while best.is_open() {
        let least = best.value() * (1.0 - 1e-10);
        let places = match root.cheaper_placement(&items, least, &watch) {
            Ok(Some(places)) => places,
            Ok(None) => {
                let proof = vec![Step::Enumerate(items.into(), least)].into();
                return best.accept(-least, Ok(proof), METHOD);
            }
            Err(_) => return,
        };
        let mut groups = vec![Vec::new(); clustering.k() + 1];
        (places.into_iter().zip(&items))
            .for_each(|(group, &item)| groups[group].push(item as usize));
        groups.truncate(clustering.k());
        if !best.offer(Blocks::of(&root).spelled_out(groups)) {
            return;
        }
    }
}

/// Each item is the one that costs most to pair with any before it, so that a placement shows
/// early that it is too dear.
fn far_apart_first(root: &ClusterNode, points: &Distances) -> Vec<u32> {
    let mut left = Vec::from_iter(root.members().iter().map(|&(p, item)| (p, item, f64::MAX)));
    let mut items = Vec::new();
    while let Some(&(p, item, _)) = left.iter().max_by(|a, b| a.2.total_cmp(&b.2)) {
        items.push(item as u32);
        left.retain(|member| member.1 != item);
        for (q, _, cost) in &mut left {
            let weight = points.weight(p).min(points.weight(*q));
            *cost = cost.min(weight * points.squared(p, *q).estimate());
        }
    }
    items
}
