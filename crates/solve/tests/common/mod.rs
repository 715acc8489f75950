//! What the graph and clustering tests share.

use planted_certify::Step;
use planted_solve::{Certificate, Input, Solution, Verdict, verify_within};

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
