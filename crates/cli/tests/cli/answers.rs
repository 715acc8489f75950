//! What each solving command prints and writes.

use serde_json::json;

use crate::{FRIENDS, Folder, assert_near};

#[test]
fn a_clique_comes_by_name_with_counts_as_integers() {
    let folder = Folder::new();
    let answer = folder.json("clique friends.csv --output groups.csv");
    for (key, expected) in [
        ("problem", json!("clique")),
        ("status", json!("optimal")),
        ("value", json!(4)),
        ("bound", json!(4)),
        ("certified_bound", json!(4)),
        ("gap", json!(0.0)),
        ("groups", json!([["Al", "Bo", "Cy", "Di"]])),
        ("unassigned", json!([])),
    ] {
        assert_eq!(answer[key], expected, "{key}");
    }
    assert!(answer["method"].is_string() && answer["seconds"].is_f64());
    assert_eq!(
        folder.read("groups.csv"),
        "item,group\nAl,1\nBo,1\nCy,1\nDi,1\n"
    );
    assert_eq!(folder.json("clique friends.csv --complement")["value"], 3);
    assert_eq!(folder.json("disjoint-cliques friends.csv -k 2")["value"], 7);
}

#[test]
fn standard_streams_stand_in_for_files() {
    let run = Folder::new()
        .command("clique - --output - --quiet")
        .write_stdin(FRIENDS)
        .assert();
    run.success()
        .stdout("item,group\nAl,1\nBo,1\nCy,1\nDi,1\n")
        .stderr("");
}

#[test]
fn a_biclique_has_two_sides_or_does_not_exist() {
    let folder = Folder::new();
    assert_eq!(folder.json("biclique purchases.csv")["value"], 5);
    assert_eq!(
        folder.json("biclique purchases.csv --min-left 2")["groups"],
        json!([["Al", "Bo"], ["tea", "jam"]])
    );
    let none = "biclique purchases.csv --min-left 3 --min-right 2 --certificate proof.json --plot none.svg";
    assert_eq!(folder.json(none)["status"], "infeasible");
    assert!(
        folder
            .text("verify purchases.csv proof.json")
            .contains("no biclique with at least 3 left and 2 right")
    );
}

#[test]
fn the_supreme_court_splits_as_in_the_thesis() {
    let folder = Folder::new();
    let answers =
        folder.json("cluster court.csv --similarity -k 2..4 --gap 1e-8 --certificate proof.json");
    for (index, value) in [6.672, 7.283_333, 7.696_667].into_iter().enumerate() {
        let verdict = folder.json(&format!("verify court.csv proof.k{}.json", index + 2));
        for result in [&answers[index], &verdict] {
            assert_eq!(result["status"], "optimal");
            assert_near(&result["value"], value);
        }
    }
    assert_eq!(
        answers[0]["groups"][0],
        json!(["Stevens", "Breyer", "Ginsburg", "Souter"])
    );
    assert_eq!(
        folder
            .text("cluster court.csv --similarity -k 2..4")
            .lines()
            .count(),
        4
    );
}

#[test]
fn a_run_says_which_rows_and_columns_it_used() {
    let outcome = Folder::new()
        .command("cluster points.csv -k 2")
        .assert()
        .success();
    let [result, notes] = [&outcome.get_output().stdout, &outcome.get_output().stderr]
        .map(|text| String::from_utf8_lossy(text));
    assert!(notes.contains("5 rows, columns 2-3 (x, y)"), "{notes}");
    assert!(
        result.starts_with("optimal: 2 groups with sum of squares 10\n")
            && result.contains("(gap "),
        "{result}"
    );
}

#[test]
fn labels_are_judged_and_bettered() {
    let folder = Folder::new();
    folder.write("labels.txt", "0\n0\n0\n1\n1\n");
    let answer = folder.json("cluster points.csv --labels labels.txt --output better.csv");
    assert_near(&answer["labels"]["value"], 214.0 / 3.0);
    assert_near(&answer["value"], 10.0);
    assert_eq!(
        (&answer["labels"]["status"], &answer["labels"]["moved"]),
        (&json!("bounded"), &json!(["c"]))
    );
    assert_eq!(
        folder.json("cluster points.csv --labels better.csv")["labels"]["status"],
        "optimal"
    );

    folder.fails(
        "cluster points.csv --labels labels.txt -k 3",
        2,
        "make 2 groups",
    );
    folder.write("labels.txt", "0\n0\n-1\n1\n1\n");
    folder.fails("cluster points.csv --labels labels.txt", 2, "first for `c`");
}

#[test]
fn segments_are_flat_colours_in_a_picture_of_the_same_size() {
    let folder = Folder::new();
    let halves =
        image::GrayImage::from_fn(8, 5, |x, _| image::Luma([if x < 3 { 20 } else { 230 }]));
    halves.save(folder.path("halves.png")).unwrap();
    let answer = folder
        .json("segment halves.png -k 2 --output out.png --certificate proof.json --plot items.svg");
    assert_eq!(
        folder.json("verify halves.png proof.json")["value"],
        answer["value"]
    );
    let segments = image::open(folder.path("out.png")).unwrap().into_rgb8();
    assert_eq!(segments.dimensions(), (8, 5));
    assert_ne!(segments[(0, 0)], segments[(7, 0)]);
    assert!(
        segments
            .enumerate_pixels()
            .all(|(x, _, &colour)| colour == segments[(if x < 3 { 0 } else { 7 }, 0)])
    );
}

#[test]
fn an_exported_relaxation_has_the_optimum_that_theory_gives() {
    let folder = Folder::new();
    folder.write("pentagon.txt", "1 2\n2 3\n3 4\n4 5\n1 5\n");
    assert_eq!(
        folder.text("clique pentagon.txt --export-sdpa theta.dat-s"),
        ""
    );
    assert_near(
        &folder.json("sdp theta.dat-s")["primal_objective"],
        5f64.sqrt(),
    );
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    folder.write(
        "odd.csv",
        "from,to\n=1+1,<b>\n<b>,\u{1b}[2J&\n\u{1b}[2J&,=1+1\n",
    );
    let printed = folder.text("clique odd.csv --output groups.csv --plot graph.svg");
    assert!(
        printed.contains("=1+1") && !printed.contains('\u{1b}'),
        "{printed}"
    );
    assert!(folder.read("groups.csv").contains("\n'=1+1,1\n"));
    let svg = folder.read("graph.svg");
    assert!(
        svg.contains("&lt;b&gt;")
            && svg.contains("&amp;")
            && !svg.contains("<b>")
            && !svg.contains('\u{1b}')
    );
}

#[test]
fn points_of_any_dimension_are_plotted() {
    let folder = Folder::new();
    for (table, axis) in [
        ("1\n2\n9\n", "row"),
        ("1,1\n1,1\n1,1\n", "column 2"),
        ("1,2,3.5\n1,2,4\n9,9,9\n", "principal component 2"),
    ] {
        folder.write("table.csv", table);
        folder.text("cluster table.csv -k 2 --plot points.svg");
        let svg = folder.read("points.svg");
        // Three points, two in the legend, and two rings for each centre.
        assert!(
            svg.contains(axis) && svg.matches("<circle").count() == 9,
            "{svg}"
        );
    }
}

#[test]
fn wrong_usage_is_named() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("clique absent.clq", "cannot read absent.clq"),
        ("clique .", "is a folder"),
        ("cluster court.csv -k 2", "pass --similarity if"),
        ("cluster points.csv", "-k"),
        ("cluster points.csv -k 0", "at least 1"),
        ("cluster points.csv -k 2..9", "k is 9"),
        ("cluster points.csv -k 2 --sigma 1", "--objective"),
        ("cluster points.csv -k 2 --gap -1", "fraction"),
        ("cluster points.csv -k 2 --time-limit nan", "seconds"),
        ("cluster points.csv -k 2 --plot points.png", "SVG"),
        (
            "cluster points.csv -k 2 --output - --json",
            "standard output",
        ),
        ("segment points.csv -k 2", "PNG and JPEG"),
    ] {
        folder.fails(arguments, 2, cause);
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let folder = Folder::new();
    let script = folder.text("completions bash");
    for command in [
        "clique",
        "biclique",
        "disjoint-cliques",
        "cluster",
        "segment",
        "sdp",
        "verify",
        "generate",
    ] {
        assert!(
            folder
                .text(&format!("{command} --help"))
                .contains(&format!("\n  planted {command} ")),
            "{command}"
        );
        assert!(script.contains(command));
    }
}

#[test]
fn the_clean_up_leaves_out_none_of_equal_points() {
    let folder = Folder::new();
    folder.write("equal.txt", "0.1 0.1\n".repeat(20));
    let answer = folder.json("cluster equal.txt -k 2 --clean-up --columns all");
    assert_near(&answer["value"], 20.0);
    assert_eq!(answer["unassigned"], json!([]));
}

#[test]
fn a_run_says_what_it_tried_and_why_it_stopped() {
    let folder = Folder::new();
    folder.write("cloud.csv", crate::random_points(500));
    let quick = folder.json("cluster cloud.csv -k 2 --no-proof --quiet");
    assert_eq!(
        (&quick["method"], &quick["stopped_by"]),
        (&json!("principal axes"), &json!("method"))
    );
    assert!(
        quick["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("read 500 rows")
    );
    assert_eq!(quick["centres"][1].as_array().unwrap().len(), 3);
    assert_eq!(
        folder.json("cluster cloud.csv -k 2 --time-limit 0")["stopped_by"],
        "time_limit"
    );

    let output = folder
        .command("cluster cloud.csv -k 2 --verbose")
        .output()
        .unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(
        log.contains("by prices") && log.contains("stopped by proof"),
        "{log}"
    );
}
