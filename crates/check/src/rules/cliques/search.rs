//! The small search that a step may leave to the checker, with its rule of conflicts.

use planted_model::BitMatrix;
use planted_model::bits::{self, both, without};

use super::colouring::keep_greedy_class;
use crate::budget::Meter;
use crate::rejection::{Rejection, require};

/// The most candidates of a search.
pub const MAX_SEARCH_ORDER: usize = 4096;
/// The most branchings that a step may ask for.
pub const MAX_BRANCHINGS: u32 = 65_536;

/// Confirms that no clique weighs more than the claim's size, in at most its branchings.
pub(super) fn no_heavier_clique(
    adjacency: &BitMatrix,
    weights: &[u64],
    claim: (u64, u32),
    meter: &Meter,
) -> Result<(), Rejection> {
    // Sets of a fixed width stay in registers.
    let search = match adjacency.words_per_row() {
        ..=1 => search::<1>,
        2 => search::<2>,
        3..=4 => search::<4>,
        5..=8 => search::<8>,
        9..=16 => search::<16>,
        _ => search::<{ MAX_SEARCH_ORDER / 64 }>,
    };
    search(adjacency, weights, claim, meter)
}

/// An independent set, which pays its share of the weight of each of its vertices.
struct Class<const W: usize> {
    members: [u64; W],
    share: u64,
}

/// A clique has at most one vertex of each class, so the vertices that classes pay for in full give
/// it at most the sum of the shares, `size`. That still holds with those that conflicts pay for.
/// So a heavier clique has some other vertex, and if v is the highest of those, it is v and a
/// clique among the neighbours of v that are left.
fn search<const W: usize>(
    adjacency: &BitMatrix,
    weights: &[u64],
    (size, mut branchings): (u64, u32),
    meter: &Meter,
) -> Result<(), Rejection> {
    let order = adjacency.rows();
    let rows: Vec<[u64; W]> = (0..order)
        .map(|v| bits::widened(adjacency.row(v)))
        .collect();
    let mut open = vec![(bits::widened::<W>(&bits::set_of(order, 0..order)), size)];
    let (mut classes, mut forced, mut unpaid) = (Vec::new(), Vec::new(), weights.to_vec());
    let all_one = weights.iter().all(|&weight| weight == 1);
    // The operations on whole sets so far.
    let mut work = 0;
    bits::accelerated(
        #[inline(always)]
        || {
            while let Some((candidates, size)) = open.pop() {
                let (mut others, mut room) = (candidates, size);
                if !all_one {
                    bits::ones(&candidates).for_each(|v| unpaid[v] = weights[v]);
                }
                classes.clear();
                while room > 0 && !bits::is_empty(&others) {
                    let (mut members, mut share) = (others, 1);
                    keep_greedy_class(&mut members, |v| &rows[v]);
                    others = without(others, &members);
                    work += 1 + bits::count(&members);
                    if !all_one {
                        share = bits::ones(&members).fold(room, |least, v| least.min(unpaid[v]));
                        for v in bits::ones(&members) {
                            unpaid[v] -= share;
                            others[v / 64] |= u64::from(unpaid[v] > 0) << (v % 64);
                        }
                    }
                    room -= share;
                    classes.push(Class { members, share });
                }
                for v in bits::ones(&{ others }) {
                    if !spare(&rows, v, unpaid[v], &mut classes, &mut forced, &mut work) {
                        break;
                    }
                    bits::remove(&mut others, v);
                }
                meter.allow((W * work) as f64)?;
                let mut left = without(candidates, &others);
                for v in bits::ones(&others) {
                    require(size >= weights[v], "a search finds a larger clique")?;
                    require(branchings > 0, "a search passes its budget")?;
                    branchings -= 1;
                    open.push((both(left, &rows[v]), size - weights[v]));
                    bits::insert(&mut left, v);
                }
            }
            Ok(())
        },
    )
}

/// If no clique has `v` and a vertex from each of some classes, then a like share of each and of
/// `v` counts for no more than that of the classes alone. The share is then used up, so that such
/// savings add. Returns whether they pay all that is `unpaid` of `v`.
#[inline(always)]
fn spare<const W: usize>(
    rows: &[[u64; W]],
    v: usize,
    mut unpaid: u64,
    classes: &mut Vec<Class<W>>,
    forced: &mut Vec<(usize, [u64; W])>,
    work: &mut usize,
) -> bool {
    while unpaid > 0 && conflict(rows, v, classes, forced, work) {
        let shares = forced.iter().map(|&(class, _)| classes[class].share);
        let share = shares.fold(unpaid, u64::min);
        forced
            .iter()
            .for_each(|&(class, _)| classes[class].share -= share);
        classes.retain(|class| class.share > 0);
        unpaid -= share;
    }
    unpaid == 0
}

/// Suppose that a clique has `v` and a vertex of every class. Where a class has one choice left,
/// that choice is forced, and rules out its non-neighbours. A class with none is a conflict, and
/// `forced` then keeps it and the classes that it rests on.
#[inline(always)]
fn conflict<const W: usize>(
    rows: &[[u64; W]],
    v: usize,
    classes: &[Class<W>],
    forced: &mut Vec<(usize, [u64; W])>,
    work: &mut usize,
) -> bool {
    let with_neighbours = |v: usize| {
        let mut set = rows[v];
        bits::insert(&mut set, v);
        set
    };
    let (mut possible, mut narrowed) = (with_neighbours(v), true);
    forced.clear();
    while std::mem::take(&mut narrowed) {
        *work += classes.len();
        for class in (0..classes.len()).rev() {
            let choices = both(possible, &classes[class].members);
            if bits::count(&choices) > 1 {
                continue;
            }
            let Some(choice) = bits::last(&choices) else {
                let mut needed = classes[class].members;
                for place in (0..forced.len()).rev() {
                    let (class, ruled_out) = forced[place];
                    match bits::common(&ruled_out, &needed) {
                        0 => _ = forced.swap_remove(place),
                        _ => bits::unite(&mut needed, &classes[class].members),
                    }
                }
                forced.push((class, [0; W]));
                return true;
            };
            let ruled_out = without(possible, &with_neighbours(choice));
            if !bits::is_empty(&ruled_out) {
                forced.push((class, ruled_out));
                (possible, narrowed) = (without(possible, &ruled_out), true);
            }
        }
    }
    false
}
