//! Finds the inequalities that a fractional Y breaks most.

use std::collections::HashSet;
use std::iter::zip;

use ndarray::{Array1, Array2};
use planted_certify::check::{Cut, Form};
use planted_sdp::first_order::Row;
use rayon::prelude::*;

/// The most terms that a round of clique cuts adds, for each item.
const CLIQUE_TERMS_PER_ITEM: usize = 200;
/// The items most tied to an apex, among which its cuts are sought. The worst ones lie there.
const NEIGHBOURS: usize = 256;
/// Separate running maxima, which let the compiler use vector instructions.
const LANES: usize = 16;

/// The cut as an inequality on X.
pub(crate) fn row(form: &Form, cut: &Cut, roots: &Array1<f64>, clique_limit: f64) -> Row {
    let mut terms = Vec::new();
    form.for_each_term(cut, |i, j, a| terms.push((i, j, a / (roots[i] * roots[j]))));
    Row {
        terms,
        limit: cut.limit(clique_limit),
    }
}

/// The one spelling of a cut on these items, or `None` if they are not distinct.
pub(crate) fn renamed(cut: &Cut, name: impl Fn(u32) -> u32) -> Option<Cut> {
    let mut items: Vec<u32> = cut.items().iter().map(|&item| name(item)).collect();
    let apex = usize::from(!matches!(cut, Cut::Clique(_)));
    items[apex..].sort_unstable();
    if (1..items.len()).any(|place| items[..place].contains(&items[place])) {
        return None;
    }
    Some(match cut {
        Cut::Pair(_) => Cut::Pair([items[0], items[1]]),
        Cut::Triangle(_) => Cut::Triangle([items[0], items[1], items[2]]),
        Cut::Clique(_) => Cut::Clique(items.into()),
        Cut::LeastSize(_) => Cut::LeastSize(items[0]),
        Cut::GreatestSize(_) => Cut::GreatestSize(items[0]),
        Cut::Side(_) => Cut::Side(items[0]),
    })
}

/// Up to `limit` cuts that `y` breaks and that are not `present`, the most broken first.
pub(crate) fn separate(form: &Form, y: &Array2<f64>, present: &[Cut], limit: usize) -> Vec<Cut> {
    // An entry of an answer's Y is about k over the total mass.
    let least = 1e-3 * form.k() as f64 / form.masses().iter().sum::<f64>();
    let mut found = pairs_and_triangles(y, least);
    if !form.leaves_out() && form.order() > form.k() {
        found.extend(cliques(form, y, least));
    }
    // A triangle is found from two sides at most, and may be present.
    let enough = 2 * (limit + present.len());
    if found.len() > enough {
        found.select_nth_unstable_by(enough, |a, b| b.0.total_cmp(&a.0));
        found.truncate(enough);
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen: HashSet<Cut> = present.iter().cloned().collect();
    found
        .into_iter()
        .map(|(_, cut)| cut)
        .filter(|cut| seen.insert(cut.clone()))
        .take(limit)
        .collect()
}

/// For each i and each neighbour j, their pair cut and their most broken triangle, which spreads
/// cuts over Y.
fn pairs_and_triangles(y: &Array2<f64>, least: f64) -> Vec<(f64, Cut)> {
    // In units of `least`, single precision has the range and the digits to rank cuts.
    let n = y.nrows();
    let width = n.next_multiple_of(LANES);
    let mut ties = vec![0.0; n * width];
    for (to, from) in zip(ties.chunks_mut(width), y.rows()) {
        zip(to, from).for_each(|(to, from)| *to = (from.max(0.0) / least) as f32);
    }
    let row = |i: usize| &ties[i * width..][..width];
    let at_apex = |i: usize| {
        let mut near = Vec::from_iter((0..n).filter(|&j| j != i && row(i)[j] > 1.0));
        let mut apex = vec![f32::NEG_INFINITY; width];
        near.iter().for_each(|&h| apex[h] = row(i)[h]);
        let nearest = f64::from(apex.iter().copied().fold(0.0, f32::max)) * least;
        if near.len() > NEIGHBOURS {
            near.select_nth_unstable_by(NEIGHBOURS, |&a, &b| apex[b].total_cmp(&apex[a]));
            near.truncate(NEIGHBOURS);
        }
        let mut found = Vec::new();
        for j in near {
            let excess = y[[i, j]] - y[[i, i]];
            if excess > least {
                found.push((excess, Cut::Pair([i as u32, j as u32])));
            }
            // Yⱼₕ is not negative, so no third item can add more than the nearest.
            if excess + nearest <= least {
                continue;
            }
            let (h, difference) = largest_difference(&apex, row(j));
            let broken = excess + f64::from(difference) * least;
            if broken > least && h != j {
                let items = [i, j.min(h), j.max(h)].map(|item| item as u32);
                found.push((broken, Cut::Triangle(items)));
            }
        }
        found
    };
    (0..y.nrows())
        .into_par_iter()
        .with_min_len(100)
        .flat_map_iter(at_apex)
        .collect()
}

/// Where a − b is largest, and its value there. The length of both is a multiple of [`LANES`].
fn largest_difference(a: &[f32], b: &[f32]) -> (usize, f32) {
    let mut tops = [f32::NEG_INFINITY; LANES];
    for (a, b) in zip(a.as_chunks::<LANES>().0, b.as_chunks::<LANES>().0) {
        tops = std::array::from_fn(|lane| {
            let difference = a[lane] - b[lane];
            if tops[lane] > difference {
                tops[lane]
            } else {
                difference
            }
        });
    }
    let lane = (0..LANES).fold(
        0,
        |best, lane| if tops[lane] > tops[best] { lane } else { best },
    );
    let mut places = (lane..a.len()).step_by(LANES);
    let place = places.find(|&h| a[h] - b[h] == tops[lane]);
    (place.unwrap_or(lane), tops[lane])
}

/// Grows k + 1 items from each one, always adding the item least tied to those chosen.
fn cliques(form: &Form, y: &Array2<f64>, least: f64) -> Vec<(f64, Cut)> {
    let needed = -form.clique_cut_limit();
    let grow = |first: usize| {
        let (mut items, mut ties, mut total) = (vec![first as u32], y.row(first).to_owned(), 0.0);
        ties[first] = f64::INFINITY;
        for _ in 0..form.k() {
            let (next, &tie) = ties.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1))?;
            total += tie;
            items.push(next as u32);
            ties += &y.row(next);
            ties[next] = f64::INFINITY;
        }
        items.sort_unstable();
        (needed - total > least).then(|| (needed - total, Cut::Clique(items.into())))
    };
    // A cut has a term for each of its pairs, so a large k affords fewer of them.
    let stride = (form.k() * (form.k() + 1) / 2).div_ceil(CLIQUE_TERMS_PER_ITEM);
    (stride - 1..form.order())
        .into_par_iter()
        .step_by(stride)
        .with_min_len(100)
        .filter_map(grow)
        .collect()
}

#[cfg(test)]
mod tests {
    use planted_certify::check::kernel::ClusterNode;
    use planted_model::{Input, Instance, Objective, Problem};

    use super::*;
    use crate::answer_matrix;

    #[test]
    fn each_kind_of_cut_is_found_where_it_is_broken_and_none_in_an_answer() {
        let points = Array2::zeros((4, 1));
        let problem = Problem::Cluster {
            k: 2,
            objective: Objective::KMeans,
            standardize: false,
            sigma: None,
            options: Default::default(),
        };
        let Ok(Instance::Clustering(clustering)) =
            Instance::new(Input::Points(points.view()), &problem)
        else {
            unreachable!()
        };
        let form = ClusterNode::root(&clustering).form().unwrap();
        assert_eq!(
            separate(
                &form,
                &answer_matrix(&form, &[vec![0, 2, 3], vec![1]]),
                &[],
                99
            ),
            []
        );

        // Item 0 is tied to the three others, which are not tied to each other.
        let star = Array2::from_shape_fn((4, 4), |(i, j)| match (i.min(j), i.max(j)) {
            (0, 0) => 0.1,
            (0, _) => 0.3,
            _ if i == j => 0.7,
            _ => 0.0,
        });
        let found = separate(&form, &star, &[Cut::Pair([0, 1])], 99);
        assert!(!found.contains(&Cut::Pair([0, 1])));
        for cut in [
            Cut::Pair([0, 2]),
            Cut::Triangle([0, 1, 2]),
            Cut::Clique([1, 2, 3].into()),
        ] {
            assert!(found.contains(&cut), "{cut:?} is not in {found:?}");
        }
    }
}
