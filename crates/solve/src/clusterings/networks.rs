//! The bounds on a sparse clustering that need no table of all pairs.

use std::time::Duration;

use planted_certify::Step;
use planted_certify::check::kernel::Pencil;
use planted_certify::check::{Eigenvalues, Packed};
use planted_linalg::fill_reducing_order;
use planted_model::{Clustering, Network};

use crate::engine::incumbent::Incumbent;
use crate::tuning::networks::{FACTORING_WORK, FEWEST_FACTORS, QUICKLY_ORDERED, WIDEST_FRONT};

const COMPONENTS: &str = "counting components";
const EIGENVALUES: &str = "eigenvalues";
/// The ceilings leave room for rounding errors: from this share of the largest row sum, to this of the gap.
const ROOM: [f64; 2] = [1e-8, 1e-4];
/// Bisection ends when it could gain only this share of the gap.
const PRECISION: f64 = 2e-3;

pub(super) fn bound_by_components(
    clustering: &Clustering,
    network: &Network,
    best: &mut Incumbent,
) {
    if !clustering.terms().is_cut {
        return;
    }
    best.prove_surely(vec![Step::Components], COMPONENTS);
    let count = clustering.constraints().count_components(network);
    if count > clustering.k() && best.value() == 0.0 {
        best.run.note(format!(
            "the similarities fall into {count} unconnected parts, so every grouping that keeps \
             those whole has no cut, and many are equally good"
        ));
    }
}

/// Closes in on the k largest eigenvalues by bisection, counting those above each level by a sparse
/// factorisation. Does nothing if the factors would be too dense.
pub(super) fn bound_by_eigenvalues(
    clustering: &Clustering,
    network: &Network,
    best: &mut Incumbent,
) {
    let Some((order, pencil)) = pencil(clustering, network, best) else {
        return best
            .run
            .note("the network is too richly connected for a bound by eigenvalues".into());
    };
    let (k, work) = (
        clustering.k(),
        pencil.pattern().multiplications() + 50.0 * pencil.pattern().filled() as f64,
    );
    let row_sum = |&item: &u32| {
        let sum: f64 = network.row(item as usize).map(|entry| entry.1.abs()).sum();
        sum / clustering.mass(item as usize).estimate()
    };
    let scale = order.iter().map(row_sum).fold(f64::MIN_POSITIVE, f64::max);
    let (least_room, mut room) = (ROOM[0] * scale, ROOM[0] * scale);
    let most_room = least_room.max(ROOM[1] * (best.value() - best.bound()).abs() / k as f64);
    // No eigenvalue that matters lies further below a cut's first than twice an answer's cut.
    let (top, depth) = match clustering.terms().ceiling {
        Some(top) => (top as f64, 2.0 * best.value()),
        None => (scale, 2.0 * scale),
    };
    let mut count_above = |mu: f64| {
        let (count, level) = pencil.count_above(mu)?;
        let needed = 4.0 * (level - mu);
        room = room.max((needed <= most_room).then_some(needed)?);
        Some((mu, count.min(k)))
    };
    // Levels from the highest down, each with the eigenvalues above it. The last is only assumed.
    let Some(first) = count_above(top + least_room).filter(|first| first.1 == 0) else {
        return;
    };
    let mut levels = vec![first, (top - depth, k)];
    let ceilings = |levels: &[(f64, usize)]| {
        let lowest = |rank| {
            levels
                .iter()
                .rfind(|level| level.1 <= rank)
                .map_or(first.0, |level| level.0)
        };
        Vec::from_iter((0..k).map(lowest))
    };
    let (answer, mut share) = (best.score() - (best.bound() - best.value()).abs(), 0.5);
    for done in 1..(FACTORING_WORK / work).min(30.0 * k as f64) as usize {
        let open = |place: usize| {
            let [(high, above), (low, reached)] = [levels[place], levels[place + 1]];
            (high - low) * reached.saturating_sub(above) as f64
        };
        let gap = ceilings(&levels).iter().sum::<f64>() - answer;
        let places = 0..levels.len() - 1;
        let is_close = places.clone().map(open).sum::<f64>() < (PRECISION * gap).max(least_room);
        // The checker repeats up to k of the factorisations.
        let reserve = Duration::from_nanos((2.0 * work * (2 + done.min(k)) as f64) as u64);
        if is_close || !best.run.has_time(EIGENVALUES, reserve) {
            break;
        }
        let place = places
            .max_by(|&a, &b| open(a).total_cmp(&open(b)))
            .unwrap_or(0);
        // A pivot near 0 spoils a level, and then one a little further off is tried.
        match count_above(levels[place].0 + share * (levels[place + 1].0 - levels[place].0)) {
            Some(level) => {
                levels.insert(place + 1, level);
                share = 0.5;
            }
            None => share = 0.2 + (share + 0.17) % 0.6,
        }
    }
    let step = Eigenvalues {
        ceilings: Packed(ceilings(&levels).iter().map(|level| level + room).collect()),
        order,
        room,
    };
    if step.ceilings.0.iter().sum::<f64>() < best.score() {
        best.prove_surely(vec![Step::Eigenvalues(step.into())], EIGENVALUES);
    }
}

/// The most vertices of some degree at one distance from the busiest vertex. Many of those would
/// make a dense block of the factors, and it would take long even to find that out.
fn widest_front(network: &Network) -> usize {
    const DEGREE: usize = 8;
    let (degree, mut is_seen) = (
        |v: usize| network.row(v).len(),
        vec![false; network.order()],
    );
    let (mut front, mut widest) = (
        Vec::from_iter((0..network.order()).max_by_key(|&v| degree(v))),
        0,
    );
    while !front.is_empty() {
        widest = widest.max(front.iter().filter(|&&v| degree(v) >= DEGREE).count());
        let next = front
            .iter()
            .flat_map(|&v| network.row(v))
            .map(|entry| entry.0);
        front = next
            .filter(|&v| !std::mem::replace(&mut is_seen[v], true))
            .collect();
    }
    widest
}

fn pencil(
    clustering: &Clustering,
    network: &Network,
    best: &Incumbent,
) -> Option<(Box<[u32]>, Pencil)> {
    let (n, constraints) = (network.order(), clustering.constraints());
    (network.entries() < QUICKLY_ORDERED || widest_front(network) <= WIDEST_FRONT).then_some(())?;
    let ordering = Duration::from_nanos(1000 * network.entries() as u64);
    (best.run.has_time(EIGENVALUES, ordering)
        && best
            .run
            .has_memory("the eigenvalues", 60 * network.entries() + 200 * n))
    .then_some(())?;
    let (mut ends, mut columns) = (Vec::new(), Vec::new());
    for i in 0..n {
        columns.extend(network.row(i).map(|entry| entry.0).take_while(|&j| j < i));
        ends.push(columns.len());
    }
    let order = fill_reducing_order(ends.into_iter(), columns)?.into_iter();
    let order = Box::from_iter(
        order
            .filter(|item| constraints.set_aside.binary_search(item).is_err())
            .map(|item| item as u32),
    );
    let most = FACTORING_WORK / FEWEST_FACTORS;
    let pencil = Pencil::new(clustering, &order, most).ok()?;
    Some((order, pencil))
}
