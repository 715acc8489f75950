//! `planted sdp`.

use crate::{Folder, assert_near};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write(
        "pentagon.dat-s",
        include_str!("../../../../examples/pentagon.dat-s"),
    );
    folder
}

#[test]
fn a_program_is_solved_and_its_solution_written() {
    let folder = folder();
    let report = folder.json("sdp pentagon.dat-s --output pentagon.sol");
    assert_eq!(report["status"], "optimal");
    assert_near(&report["dual_objective"], 5f64.sqrt());
    // c is the first unit vector, so SDPA's primal objective is the first number of the solution.
    let first: f64 = folder
        .read("pentagon.sol")
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(report["primal_objective"], first);
    assert_eq!(
        folder.json("sdp pentagon.dat-s --max-iterations 2")["status"],
        "stopped"
    );
}

#[test]
fn infeasibility_has_sdpas_names() {
    let folder = folder();
    folder.write("no-y.dat-s", "1\n1\n1\n-1\n1 1 1 1 1\n");
    folder.write("no-x.dat-s", "1\n1\n2\n1\n0 1 2 2 1\n1 1 1 1 1\n");
    assert_eq!(folder.json("sdp no-y.dat-s")["status"], "dual_infeasible");
    assert_eq!(folder.json("sdp no-x.dat-s")["status"], "primal_infeasible");
}

#[test]
fn bad_and_oversized_programs_are_refused() {
    let folder = folder();
    folder.write("twice.dat-s", "1\n1\n2\n1\n1 1 1 2 1\n1 1 2 1 1\n");
    folder.fails("sdp twice.dat-s", 2, "twice.dat-s: line 6");
    folder.write("huge.dat-s", "1\n1\n9000000\n1\n1 1 1 1 1\n");
    folder.fails("sdp huge.dat-s", 2, "first-order");
    folder.fails("sdp pentagon.dat-s --tolerance 0", 2, "tolerance");
}

#[test]
fn a_large_solution_is_not_taken_for_none() {
    let folder = Folder::with_fixtures("programs");
    let lyapunov = folder.json("sdp lyap_chain6.dat-s");
    assert!((lyapunov["primal_objective"].as_f64().unwrap() / 1.2583e9 - 1.0).abs() < 1e-4);
    let moments = folder.json("sdp box100_3.dat-s");
    let value = moments["primal_objective"].as_f64().unwrap();
    assert!(
        moments["status"] == "stopped" || (value - 100.0).abs() < 1e-2,
        "{moments}"
    );
}

#[test]
fn a_file_is_read_as_the_program_that_it_states_or_not_at_all() {
    let folder = Folder::with_fixtures("programs");
    folder.fails("sdp integer.dat-s", 2, "line 8: *INTEGER");
    folder.write("latin.dat-s", b"1\n1 \xa02\n2\n1\n1 1 1 1 1\n");
    folder.fails("sdp latin.dat-s", 2, "line 2: some bytes");
    let free = folder.json("sdp no-constraints.dat-s");
    assert!(free["status"] == "optimal" && free["dual_objective"].as_f64().unwrap().abs() < 1e-6);
}
