//! The edges of what the checker accepts and of what the solver proves, and runs with no time.

use crate::{Folder, assert_near, random_points};

fn verify(name: &str) -> String {
    format!("verify {name}.input {name}.cert")
}

#[test]
fn the_checker_does_as_its_specification_says() {
    let folder = Folder::with_fixtures("limits");
    for (name, bound) in [
        ("slow-pack", 5.0),
        ("decimal-bound", 0.3),
        ("identity-turn", 0.0),
    ] {
        assert_eq!(folder.json(&verify(name))["bound"], bound, "{name}");
    }
    for (name, cause) in [
        ("disjoint-answers", "cannot be listed"),
        ("components-aside", "proves only 0.9999"),
        ("prices-apart", "one π for each pair"),
        ("memory-nested-split", "513 MiB; --max-memory"),
    ] {
        folder.fails(&verify(name), 1, cause);
    }
    let boxes = verify("slow-boxes") + " --max-work 1e8";
    folder.fails(&boxes, 1, "1.0e8 operations; --max-work");
}

#[test]
fn the_reader_sets_the_limit_on_work() {
    let folder = Folder::with_fixtures("limits");
    folder.text("cluster wild-first.csv -k 4 --certificate proof");
    folder.fails(
        "verify wild-first.csv proof --max-work 1e4",
        1,
        "--max-work",
    );
    let verdict = folder.json("verify wild-first.csv proof --max-work 1e9");
    assert_eq!(verdict["status"], "optimal");
}

#[test]
fn wild_rows_and_unequal_weights_are_proved() {
    let folder = Folder::with_fixtures("limits");
    for (table, options, optimum) in [
        ("wild-first.csv", "-k 4", 302.3224),
        ("wild-last.csv", "-k 3 --outliers 1", 302.3224),
        ("ten.csv", "-k 2 --weights w --min-size 2 --outliers 2", 1.0),
        (
            "five.csv",
            "-k 2 --weights w --outliers 2 --links five-links.csv --standardize",
            378.5094,
        ),
    ] {
        folder.text(&format!("cluster {table} {options} --certificate proof"));
        let verdict = folder.json(&format!("verify {table} proof"));
        assert_eq!(verdict["status"], "optimal", "{table}");
        assert_near(&verdict["value"], optimum);
    }
}

#[test]
fn an_empty_list_of_answers_is_complete() {
    let folder = Folder::with_fixtures("limits");
    let solved =
        folder.json("biclique two.csv --format matrix --min-left 2 --all --certificate proof");
    assert_eq!(solved["complete"], true);
    assert_eq!(folder.json("verify two.csv proof")["complete"], true);
}

#[test]
fn standardized_spreads_do_not_depend_on_units() {
    let folder = Folder::new();
    folder.write("scaled.csv", "x,y\n0,0\n0,2000\n10,0\n10,2000\n10,4000\n");
    let spreads =
        |table| folder.json(&format!("cluster {table} -k 2 --standardize"))["spreads"].clone();
    let (plain, scaled) = (spreads("points.csv"), spreads("scaled.csv"));
    (0..2).for_each(|group| assert_near(&scaled[group], plain[group].as_f64().unwrap()));
}

#[test]
fn a_run_with_no_time_meets_its_sizes_or_says_why_it_has_no_answer() {
    let folder = Folder::new();
    folder.write("many.csv", random_points(20_000));
    for sizes in [
        "--min-size 13",
        "--max-size 14",
        "--min-size 13 --max-size 14",
    ] {
        let arguments =
            format!("cluster many.csv -k 1500 {sizes} --time-limit 1e-6 --certificate proof");
        assert_eq!(folder.json(&arguments)["stopped_by"], "time_limit");
        folder.text("verify many.csv proof");
    }
    let wide = random_points(400_000).replace('\n', ",");
    let numbers = Vec::from_iter(wide.split_terminator(','));
    let rows = numbers.chunks(20).map(|row| row.join(",") + "\n");
    folder.write("wide.csv", String::from_iter(rows));
    let cut = "cluster wide.csv -k 2 --objective normalized-cut --time-limit 1e-6";
    folder.fails(cut, 2, "raise --time-limit");
}
