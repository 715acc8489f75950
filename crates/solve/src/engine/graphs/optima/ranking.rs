//! The best few maximal answers. The floor falls until there are enough, and then rises to the last of them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use planted_certify::Step;
use planted_model::Groups;

use super::Listing;
use crate::engine::incumbent::{Incumbent, Optima};
use crate::engine::proof::{Record, after};

/// Has a family `list` until the `count` best are known, if the optimum is proved.
pub(crate) fn rank(
    best: &mut Incumbent,
    count: usize,
    list: impl Fn(&mut Listing) -> Option<Record>,
) {
    if best.value() == 0.0 || best.value() != best.bound() {
        return;
    }
    best.enter("listing");
    let (top, own) = (best.units(), best.groups().clone());
    let value = |answer: &Groups| {
        best.run
            .instance
            .value(answer)
            .map_or(0.0, |it| it.estimate)
    };
    // The run's own answer comes first among its equals.
    let ranked = |answer: Groups| {
        (
            Reverse(best.units_of(value(&answer))),
            answer != own,
            answer,
        )
    };
    let (mut pool, mut finished, mut depth) = (
        BTreeSet::from([ranked(own.clone())]),
        None::<(u64, Record)>,
        1 + top / 50,
    );
    let proof = loop {
        let last = pool.iter().nth(count - 1).map(|it| it.0.0);
        let above = |floor: u64| pool.iter().take_while(|it| it.0.0 > floor).count();
        if let Some((_, proof)) =
            finished.take_if(|it| it.0 <= last.unwrap_or(0) && above(it.0) <= count)
        {
            break Some(after(vec![Step::Ranking], proof));
        }
        let (floor, answers) = (
            last.unwrap_or(top.saturating_sub(depth)),
            BTreeSet::from([own.clone()]),
        );
        let mut listing = Listing {
            best,
            floor,
            answers,
            most: count.saturating_mul(4).saturating_add(100),
            is_cut_off: false,
        };
        let proof = list(&mut listing);
        pool.extend(listing.answers.into_iter().map(ranked));
        match proof {
            Some(proof) => finished = Some((floor, proof)),
            None if listing.is_cut_off => {}
            None => break None,
        }
        depth += depth.div_ceil(2);
    };
    let answers = Vec::from_iter(pool.into_iter().take(count).map(|it| it.2));
    let values = answers.iter().map(value).collect();
    (best.details.ranking, best.optima) = (Some(values), Some(Optima { answers, proof }));
}
