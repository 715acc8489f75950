//! Adversaries. Each lists pairs in the order in which it wants them, and spends its edges on the first.

use serde::{Deserialize, Serialize};

use crate::parameters::BadParameter;
use crate::random::Deal;

/// How an adversary spends its edges.
///
/// Both attacks start from a *core*, the share `overlap` of a planted group, whose edges come free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attack {
    /// Grows a rival clique or biclique around the core, one vertex at a time: the way to displace the planted
    /// answer.
    Rival,
    /// Joins one outsider after another to the core alone. No large rival appears, but all the noise falls into one
    /// singular vector of the multiplier W: the way to break the closed-form proof.
    Decoys,
}

fn core(group: &[usize], overlap: f64, size: usize) -> &[usize] {
    &group[..(overlap * size as f64) as usize]
}

/// The first `edges` pairs of an attack on disjoint cliques, aimed at the smallest.
pub(crate) fn against_cliques(
    deal: &Deal,
    attack: Attack,
    overlap: f64,
    edges: usize,
) -> Result<Vec<(usize, usize)>, BadParameter> {
    let mut groups: Vec<&Vec<usize>> = deal.groups.iter().collect();
    groups.sort_by_key(|group| group.len());
    let cores: Vec<&[usize]> = groups
        .iter()
        .map(|group| core(group, overlap, groups[0].len()))
        .collect();
    let members = [cores[0], &deal.outliers, &cores[1..].concat()].concat();
    let wanted = members
        .iter()
        .enumerate()
        .skip(cores[0].len())
        .flat_map(|(rank, &recruit)| {
            let partners = match attack {
                Attack::Rival => &members[..rank],
                Attack::Decoys => cores[0],
            };
            partners.iter().map(move |&partner| (partner, recruit))
        });
    spend(wanted.filter(|&(i, j)| !deal.together(i, j)), edges)
}

/// The first `edges` pairs of an attack on a biclique, recruiting on the two sides in turn.
pub(crate) fn against_biclique(
    sides: [&Deal; 2],
    attack: Attack,
    overlap: f64,
    edges: usize,
) -> Result<Vec<(usize, usize)>, BadParameter> {
    let cores = sides.map(|side| core(&side.groups[0], overlap, side.groups[0].len()));
    let members = [0, 1].map(|side| [cores[side], &sides[side].outliers].concat());
    let partners = |side: usize, recruited: usize| {
        let reach = cores[side].len()
            + if attack == Attack::Rival {
                recruited
            } else {
                0
            };
        members[side].iter().copied().take(reach)
    };
    let turns = sides[0].outliers.len().max(sides[1].outliers.len());
    let wanted = (0..turns).flat_map(|turn| {
        let [left, right] = sides.map(|side| side.outliers.get(turn).copied().into_iter());
        let from_left = left.flat_map(move |l| partners(1, turn).map(move |r| (l, r)));
        let from_right = right.flat_map(move |r| partners(0, turn + 1).map(move |l| (l, r)));
        from_left.chain(from_right)
    });
    spend(wanted, edges)
}

fn spend(
    wanted: impl Iterator<Item = (usize, usize)>,
    edges: usize,
) -> Result<Vec<(usize, usize)>, BadParameter> {
    let pairs: Vec<_> = wanted.take(edges).collect();
    if pairs.len() < edges {
        return Err(BadParameter(format!(
            "this attack has room for {} edges, not {edges}: add vertices or raise the overlap",
            pairs.len()
        )));
    }
    Ok(pairs)
}
