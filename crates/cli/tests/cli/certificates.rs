//! `verify`, on sound certificates and on changed ones.

use planted_certify::Certificate;
use serde_json::{Value, json};

use crate::{FRIENDS, Folder, random_points};

impl Folder {
    pub(crate) fn certificate(&self, name: &str) -> Certificate {
        Certificate::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }
}

pub(crate) fn file_of(certificate: &Certificate) -> Vec<u8> {
    let mut file = Vec::new();
    certificate.to_writer(&mut file).unwrap();
    file
}

#[test]
fn the_statement_says_how_to_read_the_input() {
    let folder = Folder::new();
    folder.write("table.csv", "id,x,y\n1,0,0\n2,0,1\n3,NA,1\n4,5,5\n");
    let answer = folder
        .json("cluster table.csv -k 2 --columns x,y --drop-missing --standardize -c proof.json");
    let verdict = folder.json("verify table.csv proof.json");
    assert_eq!(
        (&verdict["valid"], &verdict["bound"]),
        (&json!(true), &answer["certified_bound"])
    );
    assert_eq!(verdict["statement"]["reading"]["dropped_rows"], json!([3]));
    assert!(
        folder
            .text("verify table.csv proof.json")
            .contains("without 1 row with missing values")
    );

    // The library writes no reading where its data came from no file.
    folder.text("cluster court.csv --similarity -k 2 -c proof.json");
    let mut certificate = folder.certificate("proof.json");
    certificate.statement.reading = None;
    folder.write("proof.json", file_of(&certificate));
    assert_eq!(
        folder.json("verify court.csv proof.json")["status"],
        "optimal"
    );
}

#[test]
fn a_rejection_has_exit_status_1() {
    let folder = Folder::new();
    folder.text("clique friends.csv -c proof.json");
    let sound = folder.certificate("proof.json");
    let proof = file_of(&sound);
    folder.write("more.csv", format!("{FRIENDS}Al,Hy\n"));
    folder.fails("verify more.csv proof.json", 1, "other data");
    for (changed, cause) in [
        (
            file_of(&Certificate {
                bound: 3.0,
                ..sound
            }),
            "proves only 4",
        ),
        (
            [br#"{"version":99"#, &proof[br#"{"version":3"#.len()..]].concat(),
            "version 99",
        ),
        (
            proof[..proof.len() / 2].to_owned(),
            "not a readable certificate",
        ),
        (proof[..proof.len() - 1].to_owned(), "cut short"),
        ([&proof[..], b"\n"].concat(), "after its last step"),
        (
            format!("{{\"steps\":{}", "[".repeat(1_000_000)).into(),
            "not a readable certificate",
        ),
    ] {
        folder.write("changed.json", changed);
        folder.fails("verify friends.csv changed.json", 1, cause);
    }
    let output = folder
        .command("verify friends.csv changed.json --json")
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["valid"],
        false
    );
    folder.fails(
        "verify friends.csv absent.json",
        2,
        "cannot read absent.json",
    );
}

#[test]
fn multipliers_whose_sum_overflows_prove_nothing() {
    let folder = Folder::with_fixtures("forged");
    for forgery in ["false_optimal.json", "false_bound.json"] {
        folder.fails(&format!("verify w.csv {forgery}"), 1, "rejected");
    }
}

#[test]
fn the_reader_and_not_the_certificate_says_what_is_optimal() {
    let folder = Folder::with_fixtures("forged");
    assert_eq!(folder.json("verify p.csv gap.json")["status"], "bounded");
    assert!(
        folder
            .text("verify p.csv gap.json --gap 0.99")
            .contains("optimal to within 97.1%: ")
    );

    folder.write("cloud.csv", random_points(60));
    let first_line = folder.text("cluster cloud.csv -k 4 --gap 20% -c proof.json");
    assert!(first_line.starts_with("optimal to within "), "{first_line}");
    assert_eq!(
        folder.json("verify cloud.csv proof.json")["status"],
        "bounded"
    );
}

#[test]
fn scores_that_underflow_prove_no_optimum() {
    let folder = Folder::with_fixtures("forged");
    assert_eq!(
        folder.json("verify u.csv underflow_ncut.json")["status"],
        "bounded"
    );
    folder.fails(
        "cluster u.csv -k 2 --objective normalized-cut --sigma 1",
        2,
        "sigma is so small",
    );
}

#[test]
fn verify_names_the_answer_and_what_narrows_the_claim() {
    let folder = Folder::with_fixtures("forged");
    let text = folder.text("verify triangle.csv header_no.json");
    assert!(
        text.contains("first row") && text.contains("vertices (2): a, source"),
        "{text}"
    );
    assert_eq!(
        folder.json("verify triangle.csv header_no.json")["groups"],
        json!([["a", "source"]])
    );
}

#[test]
fn a_tree_that_cannot_be_written_is_said_to_be_lost() {
    let folder = Folder::new();
    folder.text("generate biclique -N 150 -n 1 --output graph.txt");
    let mut solve = folder.command("biclique graph.txt -c proof.json --json");
    let output = solve.env("TMPDIR", folder.path("absent")).output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["status"], "optimal");
    assert!(
        answer["notes"].to_string().contains("could not be written"),
        "{answer}"
    );
    let verdict = folder.json("verify graph.txt proof.json");
    assert_eq!(
        (&verdict["status"], &verdict["bound"]),
        (&json!("bounded"), &answer["certified_bound"])
    );
}
