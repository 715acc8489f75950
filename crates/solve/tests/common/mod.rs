//! What the graph and clustering tests share.

use planted_certify::Step;
use planted_solve::model::labels;
use planted_solve::{Certificate, Groups, Input, Solution, Verdict, verify_within};

/// The checker's verdict on the solution's certificate, after a trip through its file.
pub(crate) fn verdict_from_file(input: Input, solution: &Solution, gap: f64) -> Verdict {
    let mut file = Vec::new();
    solution
        .certificate(input, None)
        .to_writer(&mut file)
        .unwrap();
    verify_within(input, &Certificate::from_slice(&file).unwrap(), gap).unwrap()
}

pub(crate) fn steps_of(certificate: &Certificate) -> Vec<Step> {
    certificate
        .proof
        .steps()
        .map(|step| step.unwrap().into_owned())
        .collect()
}

/// The fewest items that change their group, over every pairing of two answers' groups.
#[allow(dead_code, reason = "only partitions have a use for it")]
pub(crate) fn moved(first: &Groups, second: &Groups) -> u64 {
    let (k, [old, new]) = (
        first.len(),
        [first, second].map(|groups| labels(groups, 12)),
    );
    let pairing = |code: usize| Vec::from_iter((0..k).map(|group| code / k.pow(group as u32) % k));
    let pairings = (0..k.pow(k as u32)).map(pairing);
    let moved = |pairing: Vec<usize>| {
        (0..12)
            .filter(|&i| old[i].map(|it| pairing[it]) != new[i])
            .count() as u64
    };
    let is_whole = |pairing: &Vec<usize>| (0..k).all(|group| pairing.contains(&group));
    pairings.filter(is_whole).map(moved).min().unwrap()
}

/// The claims of stability that still verify, each with its slack, when that of `certificate` is altered.
#[allow(dead_code, reason = "only partitions have a use for it")]
pub(crate) fn forged_claims(input: Input, certificate: &Certificate) -> Vec<(f64, u64)> {
    let steps = steps_of(certificate);
    let changes = [0.5, 1.0, 3.0]
        .into_iter()
        .flat_map(|slack| [0.7, 1.0, 1.5].map(|theta| (slack, theta)));
    let least_accepted = |(slack, theta): (f64, f64)| {
        (0..8).find_map(|at_most| {
            let mut forged = steps.clone();
            for step in &mut forged {
                if let Step::Stability(claim) = step {
                    (claim.slack, claim.theta, claim.at_most) =
                        (claim.slack * slack, claim.theta * theta, at_most);
                }
            }
            let forged = Certificate {
                proof: forged.into(),
                ..certificate.clone()
            };
            let (claim, _) = verify_within(input, &forged, 0.0).ok()?.stability?;
            Some((claim.slack, claim.at_most))
        })
    };
    changes.filter_map(least_accepted).collect()
}
