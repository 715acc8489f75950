//! What the graph and clustering tests share.

use planted_solve::{Certificate, Input, Solution, Verdict, verify};

/// The checker's verdict on the solution's certificate, after a trip through its file.
pub(crate) fn verdict_from_file(input: Input, solution: &Solution) -> Verdict {
    let mut file = Vec::new();
    solution
        .certificate(input, None)
        .to_writer(&mut file)
        .unwrap();
    verify(input, &Certificate::from_slice(&file).unwrap()).unwrap()
}
