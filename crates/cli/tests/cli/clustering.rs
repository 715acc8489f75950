//! Networks, constraints, columns of weights and labels, and what is said about the groups.

use planted_model::{Data, Image, Input, Kind, Reading, read_path, write};
use serde_json::json;

use crate::{FRIENDS, Folder, assert_near};

const TABLE: &str =
    "name,x,y,people,kind\na,0,0,1,p\nb,0,2,3,p\nc,10,0,1,q\nd,10,2,1,p\ne,10,4,2,q\nf,50,50,0,\n";

#[test]
fn a_network_is_cut_as_it_is_from_any_format_or_a_pipe() {
    let folder = Folder::new();
    let halves = json!([["Al", "Bo", "Cy", "Di"], ["Ed", "Fy", "Gu", "Hy"]]);
    let answer = folder.json("cluster friends.csv -k 2 -c proof");
    assert_eq!(
        (&answer["objective"], &answer["groups"]),
        (&json!("normalized-cut"), &halves)
    );
    assert_near(&answer["value"], 1.0 / 13.0 + 1.0 / 9.0);
    assert_eq!(folder.json("verify friends.csv proof")["status"], "optimal");
    assert_near(
        &folder.json("cluster friends.csv -k 2 --objective ratio-cut")["value"],
        0.5,
    );
    let piped = folder
        .command("cluster - -k 2")
        .write_stdin(FRIENDS)
        .assert()
        .success();
    assert!(String::from_utf8_lossy(&piped.get_output().stdout).contains("Ed, Fy, Gu, Hy"));

    // Two rings of 150 that one edge joins, and a vertex on its own.
    let ring = |v: usize| format!("e {} {}\n", v + 1, v / 150 * 150 + (v + 1) % 150 + 1);
    let edges = String::from_iter((0..300).map(ring));
    folder.write("rings.clq", format!("p edge 301 301\n{edges}e 1 151\n"));
    let answer = folder.json("cluster rings.clq -k 2 --no-proof -c proof --plot rings.svg");
    assert_near(&answer["value"], 2.0 / 301.0);
    assert_eq!(answer["unassigned"], json!(["301"]));
    assert!(
        answer["notes"]
            .to_string()
            .contains("1 isolated vertex is set aside")
    );
    assert_eq!(
        folder.json("verify rings.clq proof")["bound"],
        answer["bound"]
    );
    assert!(folder.read("rings.svg").contains("(150)"));

    let bare = edges.replace("e ", "") + "1 151\n";
    folder.write(
        "rings.txt",
        bare.replace("1 151\n", "")
            .replacen("1 2\n", "1 2\n1 151\n", 1),
    );
    folder.fails(
        "cluster rings.txt -k 2",
        2,
        "look like the ends of edges; pass --format edges",
    );
    assert_near(
        &folder.json("cluster rings.txt -k 2 --format edges --no-proof")["value"],
        2.0 / 301.0,
    );
}

#[test]
fn columns_of_weights_and_labels_are_no_coordinates() {
    let folder = Folder::new();
    folder.write("table.csv", TABLE);
    let answer = folder.json("cluster table.csv -k 2 --weights People -c proof");
    assert_eq!(answer["centres"], json!([[0.0, 1.5], [10.0, 2.5]]));
    assert_eq!(
        (&answer["sizes"], &answer["unassigned"]),
        (&json!([2, 3]), &json!(["f"]))
    );
    assert_near(&answer["value"], 3.0 + 11.0);
    assert_near(&answer["spreads"][0], 0.75_f64.sqrt());
    assert!(
        folder
            .text("verify table.csv proof")
            .contains("weighted by column 4")
    );
    assert!(
        folder
            .text("cluster table.csv -k 2 --weights 4")
            .contains("centre 1: x 0, y 1.5; spread 0.866")
    );

    let audit = folder.json("cluster table.csv --weights people --labels kind");
    assert_eq!(audit["labels"]["moved"], json!(["d"]));

    folder.write("table.csv", TABLE.replace("2,3,p", "2,4,p"));
    folder.fails("verify table.csv proof", 1, "other data");
    folder.write("table.csv", TABLE.replace("2,3,p", "2,-3,p"));
    folder.fails(
        "cluster table.csv -k 2 --weights people",
        2,
        "line 3: a weight cannot be negative",
    );
    folder.fails(
        "cluster table.csv --labels species",
        2,
        "no column is called `species`",
    );
    folder.fails(
        "cluster points.csv -k 2 --metric cosine",
        2,
        "the row `a` is all zeros",
    );
}

#[test]
fn links_are_read_as_people_save_them() {
    let folder = Folder::new();
    for links in [
        "b,c,together,twins\nd,e,apart,rivals\n",
        "My links\r\n\r\nfirst;second;link\r\nB;C;Together\r\n;;\r\nd;e;APART\r\n",
        ",a,b,link\n0,b,c,must-link\n1,d,e,cannot_link\n",
        "# by hand\nML b c\nCL d e",
    ] {
        folder.write("links.csv", links);
        let answer = folder.json("cluster points.csv -k 2 --links links.csv -c proof");
        assert_eq!(
            answer["groups"],
            json!([["a", "b", "c", "d"], ["e"]]),
            "{links}"
        );
        assert!(
            folder
                .text("verify points.csv proof")
                .contains("apart (1): d, e")
        );
    }
    for (links, cause) in [
        ("a,b,together\na,z,apart\n", "line 2: no item is called `z`"),
        ("a,b,together\nc,d,near\n", "line 2: expected two items"),
        ("a,b\nc,d\n", "line 1: expected two items"),
        ("a,a,apart\n", "line 1: `a` cannot be apart from itself"),
    ] {
        folder.write("links.csv", links);
        folder.fails("cluster points.csv -k 2 --links links.csv", 2, cause);
    }
}

#[test]
fn impossible_constraints_are_infeasible_with_a_proof() {
    let folder = Folder::new();
    folder.write(
        "links.csv",
        "a,b,apart\nb,c,apart\nc,a,apart\nd,e,together\n",
    );
    let answer = folder
        .json("cluster points.csv -k 2 --links links.csv -c proof --plot p.svg -o groups.csv");
    assert_eq!(
        (&answer["status"], &answer["value"]),
        (&json!("infeasible"), &json!(null))
    );
    assert!(answer["conflict"].as_str().unwrap().ends_with(": a, b, c"));
    assert_eq!(
        folder.json("verify points.csv proof")["status"],
        "infeasible"
    );
    let table = folder.text("cluster points.csv -k 2..3 --min-size 2 --plot range.svg");
    assert!(
        table.contains("conflict at k = 3: the 5 items are too few"),
        "{table}"
    );
}

#[test]
fn a_range_of_k_has_silhouettes_and_one_plot() {
    let folder = Folder::new();
    let answers = folder.json("cluster points.csv -k 1..3 --plot range.svg");
    assert_eq!(answers[0]["silhouette"], json!(null));
    assert!(answers[1]["silhouette"].as_f64() > answers[2]["silhouette"].as_f64());
    folder.write("wide.csv", "x,y\n1,0\n1,1\n10,0\n10,1\n");
    let notes = folder.json("cluster wide.csv -k 2")["notes"].to_string();
    assert!(notes.contains("`x` holds 98.7% of the variance"), "{notes}");
    assert!(
        folder.read("range.svg").contains("proved bound") && folder.path("range.k2.svg").exists()
    );
}

#[test]
fn spots_are_told_from_an_unevenly_lit_background_in_a_mask() {
    let (folder, side) = (Folder::new(), 120);
    let is_spot = |pixel: usize| {
        [pixel % side, pixel / side]
            .iter()
            .all(|place| (10..30).contains(&(place % 40)))
    };
    let sample = |pixel: usize| (20 + pixel / side + 80 * usize::from(is_spot(pixel))) as u8;
    let image = Image {
        width: side,
        height: side,
        channels: 1,
        samples: (0..side * side).map(sample).collect(),
    };
    write::data(
        Input::Image(&image),
        std::fs::File::create(folder.path("spots.png")).unwrap(),
    )
    .unwrap();
    let wrong = |options: &str| {
        folder.text(&format!(
            "segment spots.png -k 2 --no-proof --mask mask.png {options}"
        ));
        let reading = Reading {
            kind: Kind::Image,
            ..Reading::default()
        };
        let Data::Image(mask) = read_path(folder.path("mask.png"), &reading).unwrap().data else {
            panic!("the mask is no picture");
        };
        let differs = |&pixel: &usize| mask.samples[pixel] != 1 + u8::from(is_spot(pixel));
        (0..side * side).filter(differs).count()
    };
    assert!(wrong("-c proof") < 100);
    assert!(
        folder
            .text("verify spots.png proof")
            .contains("without a shading of 0 levels across")
    );
    assert!(wrong("--keep-shading") > 1000);
}
