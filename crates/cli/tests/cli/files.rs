//! Ordinary files that are easy to misread.

use serde_json::json;

use crate::{Folder, assert_near};

#[test]
fn ordinary_files_give_the_right_value() {
    let folder = Folder::with_fixtures("files");
    // The complete graph on five vertices with a pendant vertex, as NetworkX writes sparse6.
    folder.write("five.s6", ">>sparse6<<:Ea@_Q_QNN\n");
    let cases = [
        ("clique hashtags.txt", 4.0),
        ("clique five.s6", 5.0),
        ("clique five.graphml", 5.0),
        ("clique five.gexf", 5.0),
        ("clique numpy-weights.txt", 4.0),
        ("clique tuples.txt", 4.0),
        ("clique inf-weight.gml", 4.0),
        ("clique comment.gml", 2.0),
        ("clique ncon-zero.graph", 2.0),
        ("clique na-edge.csv --drop-missing", 2.0),
        ("clique na-edge.csv --keep-na", 3.0),
        ("biclique two-bits.csv", 6.0),
        ("biclique total-column.csv", 4.0),
        ("biclique symmetric-ones.mtx", 9.0),
        ("biclique k44.edgelist --sides shared", 16.0),
        ("cluster pandas-index.csv -k 2", 75.44619),
        ("cluster pandas-series.csv -k 2", 38.94257),
        ("cluster customerid.csv -k 2 --columns 2-4", 75.44619),
        ("cluster numpy-id.csv -k 2 --columns a,b,c", 75.44619),
        ("cluster corr.csv --similarity -k 2", 1.8),
        ("cluster cosine-distances.csv --distances -k 2", 0.124_227_2),
        ("cluster fractional.graph --similarity -k 1", 1.0),
        ("cluster repeated.mtx --similarity -k 1", 2.4),
    ];
    for (arguments, value) in cases {
        let answer = folder.json(&format!("{arguments} --certificate proof.json"));
        assert_near(&answer["value"], value);
        let file = arguments.split(' ').nth(1).unwrap();
        assert_near(
            &folder.json(&format!("verify {file} proof.json"))["value"],
            value,
        );
    }
}

#[test]
fn ordinary_files_give_the_right_groups() {
    let folder = Folder::with_fixtures("files");
    let cases = [
        ("clique r-table.txt", json!([["Ann", "Bob", "Cy"]])),
        ("cluster years.csv -k 2", json!([["A", "B"], ["C", "D"]])),
        (
            "cluster two-totals.csv -k 2",
            json!([["A", "B"], ["C", "D"]]),
        ),
        (
            "cluster hash-row.csv -k 2",
            json!([["A", "# 1 seed", "E"], ["% fat", "D"]]),
        ),
        (
            "cluster de-thousands.csv -k 2 --decimal comma",
            json!([["A", "B", "C"], ["D", "E"]]),
        ),
        (
            "cluster one-column-comma.csv -k 2 --decimal comma",
            json!([["1", "2", "3"], ["4", "5", "6"]]),
        ),
        (
            "cluster network.csv -k 2",
            json!([["A", "B", "C"], ["D", "E", "F"]]),
        ),
        (
            "cluster cp1252.csv -k 2 --encoding cp1252 --columns age",
            json!([["A", "C", "Müller"], ["B", "D"]]),
        ),
    ];
    for (arguments, groups) in cases {
        assert_eq!(folder.json(arguments)["groups"], groups, "{arguments}");
    }
}

#[test]
fn a_stop_names_the_cause_and_the_option_to_paste() {
    let folder = Folder::with_fixtures("files");
    let cases = [
        ("clique half.clq", "cut short"),
        ("segment cut-short.jpg -k 2 --output out.png", "cut short"),
        (
            "cluster customerid.csv -k 2",
            "pass --columns 2-4 to do without",
        ),
        (
            "cluster numpy-id.csv -k 2",
            "pass --columns 2-4 to do without",
        ),
        (
            "clique na-edge.csv",
            "line 2: an edge needs two ends, not `NA`; pass --drop-missing",
        ),
        (
            "cluster cp1252.csv -k 2",
            "line 2: the text is not valid UTF-8; pass --encoding",
        ),
        (
            "cluster cp1252.csv -k 2 --encoding cp1252",
            "line 2: column 3 (`price`) is `£10`",
        ),
        (
            "cluster de-thousands.csv -k 2",
            "line 4: the point in `1.020` may be a thousands separator",
        ),
        (
            "cluster one-column-comma.csv -k 2",
            "two columns, or be the decimal mark of one; pass --decimal point",
        ),
        ("cluster percent.csv --similarity -k 2", "percent sign"),
        (
            "biclique k44.edgelist",
            "bipartite as it is; pass --sides shared",
        ),
        (
            "cluster ncon-zero.graph -k 2 --objective kmeans",
            "k-means needs points or distances",
        ),
        (
            "clique konect-dynamic.txt --min-weight 1",
            "line 6: in KONECT's dynamic networks",
        ),
        (
            "cluster one-way.mtx --similarity -k 2",
            "the entry (`3`, `2`) is 1",
        ),
        (
            "cluster court.csv --similarity --labels labels-case.txt",
            "`left` and `Left`",
        ),
    ];
    for (arguments, cause) in cases {
        folder.fails(arguments, 2, cause);
    }
}

#[test]
fn vertex_weights_count_or_are_passed_over_with_a_note() {
    let folder = Folder::with_fixtures("files");
    let heavy = folder.json("clique weighted.clq -c heavy.cert");
    assert_eq!(
        (&heavy["value"], &heavy["groups"]),
        (&json!(200), &json!([["4", "5"]]))
    );
    assert!(
        folder
            .text("verify weighted.clq heavy.cert")
            .contains("optimal: a clique of weight 200")
    );
    assert_eq!(
        folder.json("clique weighted.clq --unweighted -c plain.cert")["value"],
        3
    );
    assert_eq!(folder.json("verify weighted.clq plain.cert")["value"], 3);
    for arguments in [
        "clique weighted.clq --unweighted",
        "disjoint-cliques weighted.clq -k 2",
    ] {
        folder.fails(arguments, 0, "the vertex weights");
    }

    folder.write("w.csv", "vertex,weight\n1,1.5\n2,2\n3,0.25\n4,3\n5,0.5\n");
    assert_eq!(
        folder.json("clique weighted.clq --weights w.csv --complement -c w.cert")["value"],
        5
    );
    assert!(
        folder
            .text("verify weighted.clq w.cert")
            .contains("weights from outside the file")
    );
    assert_eq!(
        folder.json("verify weighted.clq w.cert --weights w.csv")["status"],
        "optimal"
    );
    folder.write("w.csv", "vertex,weight\n1,1.5\n2,2\n3,0.25\n4,3\n5,9\n");
    folder.fails(
        "verify weighted.clq w.cert --weights w.csv",
        1,
        "other data",
    );
    folder.fails("clique weighted.clq --weights w.csv -o w.csv", 2, "w.csv");
}

#[test]
fn every_optimum_is_listed_and_verified() {
    let folder = Folder::new();
    folder.write("bow.txt", "a b\nb c\na c\nc d\nd e\nc e\n");
    let both = json!([[["a", "b", "c"]], [["c", "d", "e"]]]);
    for result in [
        folder.json("clique bow.txt --all -c all.cert"),
        folder.json("verify bow.txt all.cert"),
    ] {
        assert_eq!(
            (&result["answers"], &result["complete"]),
            (&both, &json!(true))
        );
    }
    assert_eq!(
        folder.json("clique bow.txt --all --max-answers 1")["complete"],
        false
    );
    assert!(
        folder
            .text("biclique purchases.csv --all")
            .contains("the only one")
    );
}

#[test]
fn labels_are_read_as_pandas_and_r_write_them() {
    let folder = Folder::with_fixtures("files");
    for file in ["labels-none.txt", "labels-pandas.csv", "labels-r.txt"] {
        let text = folder.text(&format!("cluster court.csv --similarity --labels {file}"));
        assert!(
            text.contains("your labels: 2 groups with mean weight 6.443"),
            "{file}: {text}"
        );
    }
}

#[test]
fn the_output_has_every_row_and_reads_back_as_labels() {
    let folder = Folder::with_fixtures("files");
    let cases = [
        ("empty-row.csv", "1,1\n2,1\n3,\n4,2\n5,2\n"),
        ("two-totals.csv", "A,1\nB,1\nC,2\nD,2\nTotal,\nAverage,\n"),
        (
            "hash-row.csv",
            "A,1\n\"# 1 seed\",1\n\"% fat\",2\nD,2\nE,1\n",
        ),
    ];
    for (file, rows) in cases {
        let answer = folder.json(&format!("cluster {file} -k 2 --output groups.csv"));
        assert_eq!(folder.read("groups.csv"), format!("item,group\n{rows}"));
        let again = folder.json(&format!("cluster {file} --labels groups.csv"));
        assert_eq!(again["groups"], answer["groups"]);
    }
}

#[test]
fn a_dark_16_bit_picture_keeps_its_contrast() {
    let folder = Folder::with_fixtures("files");
    let text = folder.text("segment dark16.png -k 2 --output out.png --certificate proof.json");
    assert!(
        text.contains("55 pixels") && text.contains(" 9 pixels"),
        "{text}"
    );
    let verdict = folder.text("verify dark16.png proof.json");
    assert!(
        verdict.contains("with 0 as black and 100 as white"),
        "{verdict}"
    );
}

#[test]
fn verify_says_how_the_certificate_had_the_file_read() {
    let verdict = Folder::with_fixtures("forged").text("verify triangle.csv header_no.json");
    assert!(
        verdict.contains("the first row read as an edge"),
        "{verdict}"
    );
}
