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
    let short = folder.json("sdp pentagon.dat-s --max-iterations 2");
    assert!(short["status"] == "stopped" && short["stopped_by"] == "iteration_limit");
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
    folder.fails(
        "sdp huge.dat-s --method interior-point",
        2,
        "--method low-rank",
    );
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
fn small_dimacs_errors_do_not_make_a_program_optimal() {
    let folder = Folder::with_fixtures("programs");
    assert_eq!(
        folder.json("sdp infeasible-lp.dat-s")["status"],
        "primal_infeasible"
    );
    for file in ["gap", "gap-at-corner", "weak"] {
        let report = folder.json(&format!("sdp {file}.dat-s"));
        assert_eq!(report["status"], "stopped", "{report}");
        assert!(report["notes"].to_string().contains("optima may differ"));
    }
    for file in ["infeasible-lp", "gap", "gap-at-corner", "weak"] {
        let report = folder.json(&format!("sdp {file}.dat-s --method low-rank"));
        assert_eq!(report["status"], "stopped", "{report}");
    }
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

#[test]
fn both_methods_give_a_certificate_that_encloses_the_optimum() {
    let folder = folder();
    for method in ["interior-point", "low-rank"] {
        let report = folder.json(&format!(
            "sdp pentagon.dat-s --method {method} --certificate proof.cert"
        ));
        assert!(
            report["method"] == method && report["stopped_by"] == "proof",
            "{report}"
        );
        let verdict = folder.json("verify pentagon.dat-s proof.cert");
        assert_eq!(verdict["status"], "optimal");
        let [lower, upper] = ["proved_lower", "proved_upper"].map(|key| {
            assert_eq!(verdict[key], report[key]);
            verdict[key].as_f64().unwrap()
        });
        assert!(lower * lower < 5.0 && 5.0 < upper * upper, "{verdict}");
        assert_eq!(
            folder.json("verify pentagon.dat-s proof.cert --gap 1e-14")["status"],
            "bounded"
        );
    }
    assert!(folder.json("sdp pentagon.dat-s")["proved_upper"].is_null());
}

#[test]
fn a_certificate_holds_only_for_its_own_program() {
    let folder = folder();
    folder.write("other.txt", "1\n1\n1\n-1\n1 1 1 1 1\n");
    let report = folder.json("sdp other.txt --certificate ray.cert");
    assert_eq!(report["proved_infeasible"], true);
    assert_eq!(
        folder.json("verify other.txt ray.cert")["status"],
        "dual_infeasible"
    );
    folder.fails("verify pentagon.dat-s ray.cert", 1, "another program");
    folder.fails(
        "verify pentagon.dat-s other.txt",
        1,
        "not a readable certificate",
    );
}

#[test]
fn no_bound_falls_into_a_gap_between_the_optima() {
    // The primal's optimum is 0, and the dual's is −1.
    let folder = Folder::with_fixtures("programs");
    let report = folder.json("sdp gap.dat-s --certificate proof.cert");
    assert!(
        report["proved_upper"]
            .as_f64()
            .is_none_or(|upper| upper >= 0.0)
    );
    assert!(report["proved_lower"].is_null());
    assert!(
        report["notes"]
            .to_string()
            .contains("no lower bound is proved")
    );
    assert_ne!(
        folder.json("verify gap.dat-s proof.cert")["status"],
        "optimal"
    );
}
