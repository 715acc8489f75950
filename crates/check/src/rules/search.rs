//! The small search that a step may leave to the checker, with its rule of conflicts.

use planted_model::BitMatrix;
use planted_model::bits::{self, both, without};

use super::colouring::keep_greedy_class;
use crate::rejection::{Rejection, require};

/// The most candidates of a search.
pub const MAX_SEARCH_ORDER: usize = 4096;
/// The most branchings that a step may ask for.
pub const MAX_BRANCHINGS: u32 = 65_536;

/// Confirms, in at most `branchings` branchings, that no clique has more than `size` vertices.
pub(super) fn no_larger_clique(
    adjacency: &BitMatrix,
    size: u32,
    branchings: u32,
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
    search(adjacency, size, branchings)
}

/// A clique has at most one vertex from each of `size` colour classes. It is no larger with the
/// vertices that [`conflict`] spares. So a larger one has some other vertex, and if v is the
/// highest of those, it is v and a clique among the neighbours of v that are left.
fn search<const W: usize>(
    adjacency: &BitMatrix,
    size: u32,
    mut branchings: u32,
) -> Result<(), Rejection> {
    let order = adjacency.rows();
    let rows: Vec<[u64; W]> = (0..order)
        .map(|v| bits::widened(adjacency.row(v)))
        .collect();
    let mut open = vec![(bits::widened::<W>(&bits::set_of(order, 0..order)), size)];
    let (mut classes, mut forced) = (Vec::new(), Vec::new());
    bits::accelerated(
        #[inline(always)]
        || {
            while let Some((candidates, size)) = open.pop() {
                let mut others = candidates;
                classes.clear();
                while classes.len() < size as usize && !bits::is_empty(&others) {
                    let mut class = others;
                    keep_greedy_class(&mut class, |v| &rows[v]);
                    others = without(others, &class);
                    classes.push(class);
                }
                for v in bits::ones(&{ others }) {
                    if !conflict(&rows, v, &mut classes, &mut forced) {
                        break;
                    }
                    bits::remove(&mut others, v);
                }
                let mut left = without(candidates, &others);
                for v in bits::ones(&others) {
                    require(size > 0, "a search finds a larger clique")?;
                    require(branchings > 0, "a search passes its budget")?;
                    branchings -= 1;
                    open.push((both(left, &rows[v]), size - 1));
                    bits::insert(&mut left, v);
                }
            }
            Ok(())
        },
    )
}

/// Suppose that a clique has `v` and a vertex of every class. Where a class has one choice left,
/// that choice is forced. If a class has none, then no clique has `v` and a vertex from it and from
/// each forced class, so those classes together with `v` count for no more than they do alone.
///
/// They are then used up, so that the savings of several vertices add.
#[inline(always)]
fn conflict<const W: usize>(
    rows: &[[u64; W]],
    v: usize,
    classes: &mut Vec<[u64; W]>,
    forced: &mut Vec<usize>,
) -> bool {
    let mut possible = rows[v];
    forced.clear();
    loop {
        let before = forced.len();
        for class in (0..classes.len()).rev() {
            let choices = both(possible, &classes[class]);
            if bits::count(&choices) > 1 || forced.contains(&class) {
                continue;
            }
            forced.push(class);
            let Some(choice) = bits::last(&choices) else {
                forced.sort_unstable();
                forced
                    .iter()
                    .rev()
                    .for_each(|&class| _ = classes.remove(class));
                return true;
            };
            possible = both(possible, &rows[choice]);
        }
        if forced.len() == before {
            return false;
        }
    }
}
