//! A clustering's sizes, links and outliers as inequalities that its relaxation always has.

use ndarray::Array1;
use planted_certify::check::{Cut, Form};
use planted_sdp::first_order::Row;

use crate::cuts;

/// One such inequality. (Yw)ᵢ is 1 for an item in a group, and 0 for one that is left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Demand {
    /// A cut on the size of an item's group.
    Size(Cut),
    /// The item is in a group.
    Placed(usize),
    /// No more is left out than may be.
    FewLeftOut,
}

/// The demands of `form`, in the order of its relaxation's standing rows.
pub(crate) fn of(form: &Form) -> Vec<Demand> {
    let Some(limits) = form.limits() else {
        return sides(form).map(Demand::Size).collect();
    };
    let (items, total) = (0..form.order() as u32, limits.counts.iter().sum());
    let [least, most] = limits.sizes.unwrap_or([1, total]);
    let least = items.clone().map(Cut::LeastSize).filter(|_| least > 1);
    let most = items.map(Cut::GreatestSize).filter(|_| most < total);
    let placed = (0..form.order()).filter(|&i| form.leaves_out() && limits.required[i]);
    let few = (1..total).contains(&limits.most_left_out);
    (least.chain(most).map(Demand::Size))
        .chain(placed.map(Demand::Placed))
        .chain(few.then_some(Demand::FewLeftOut))
        .collect()
}

fn sides(form: &Form) -> impl Iterator<Item = Cut> {
    (0..form.order() as u32)
        .filter(|_| form.has_sides())
        .map(Cut::Side)
}

/// Whether every (Yc)ᵢ is 1, so that a cut on a size needs only the diagonal.
fn has_short_size_cuts(form: &Form) -> bool {
    let counts = form.limits().into_iter().flat_map(|limits| &limits.counts);
    !form.leaves_out()
        && counts
            .zip(form.masses())
            .all(|(&count, &mass)| count as f64 == mass)
}

/// About how many terms the standing rows of `form`'s relaxation have.
pub fn standing_terms(form: &Form) -> usize {
    let (n, are_short) = (form.order(), has_short_size_cuts(form));
    let terms = |demand: &Demand| match demand {
        Demand::Size(_) if are_short => 1,
        Demand::FewLeftOut => n * n / 2,
        _ => n,
    };
    of(form).iter().map(terms).sum()
}

/// The demands of `form` as inequalities on X.
pub(crate) fn rows(form: &Form, roots: &Array1<f64>) -> Vec<Row> {
    let (Some(limits), n, are_short) = (form.limits(), form.order(), has_short_size_cuts(form))
    else {
        return sides(form)
            .map(|cut| cuts::row(form, &cut, roots, 0.0))
            .collect();
    };
    let ([least, most], w) = (limits.sizes.unwrap_or_default(), form.masses());
    let diagonal = |i: usize, size: f64| Row {
        terms: vec![(i, i, size / w[i])],
        limit: size.signum(),
    };
    let share = |i: usize, j: usize| limits.counts[i] as f64 * roots[j] / roots[i];
    let row = |demand: Demand| match demand {
        Demand::Size(Cut::LeastSize(i)) if are_short => diagonal(i as usize, least as f64),
        Demand::Size(Cut::GreatestSize(i)) if are_short => diagonal(i as usize, -(most as f64)),
        Demand::Size(cut) => cuts::row(form, &cut, roots, 0.0),
        Demand::Placed(i) => Row {
            terms: (0..n).map(|j| (i, j, -roots[j] / roots[i])).collect(),
            limit: -1.0,
        },
        Demand::FewLeftOut => {
            let pairs = (0..n).flat_map(|i| (0..=i).map(move |j| (i, j)));
            let term = |(i, j)| (i, j, -share(i, j) - if i == j { 0.0 } else { share(j, i) });
            Row {
                terms: pairs.map(term).collect(),
                limit: limits.most_left_out as f64 - limits.counts.iter().sum::<usize>() as f64,
            }
        }
    };
    of(form).into_iter().map(row).collect()
}

impl Demand {
    /// The same demand on the item that `merge` makes this one's a part of.
    pub(crate) fn renamed(&self, merge: impl Fn(usize) -> usize) -> Option<Self> {
        Some(match self {
            Self::Size(cut) => Self::Size(cuts::renamed(cut, |i| merge(i as usize) as u32)?),
            Self::Placed(i) => Self::Placed(merge(*i)),
            Self::FewLeftOut => Self::FewLeftOut,
        })
    }

    /// Hands its multiplier `y` to the checker's terms: to a cut, or else to λ, which it lowers. A
    /// short cut on a size differs from the checker's only by a free λ.
    pub(crate) fn credit(
        self,
        form: &Form,
        y: f64,
        lambda: &mut Array1<f64>,
        cuts: &mut Vec<(Cut, f64)>,
    ) {
        match self {
            Self::Size(cut) => cuts.push((cut, y)),
            Self::Placed(i) => lambda[i] -= y / 2.0,
            Self::FewLeftOut => {
                let counts = form.limits().into_iter().flat_map(|limits| &limits.counts);
                (lambda.iter_mut().zip(counts))
                    .for_each(|(lambda, &count)| *lambda -= y * count as f64 / 2.0);
            }
        }
    }
}
