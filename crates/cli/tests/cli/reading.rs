//! Files as pandas, Gephi, yEd, Pajek and spreadsheets write them, and the layout in a certificate.

use planted_certify::Certificate;
use serde_json::{Value, json};

use crate::{Folder, assert_near};

/// The answer, once its certificate has verified with the same value and groups.
#[track_caller]
fn proved(folder: &Folder, arguments: &str) -> Value {
    let answer = folder.json(&format!("{arguments} --certificate proof.cert"));
    let file = arguments.split(' ').nth(1).unwrap();
    let verdict = folder.json(&format!("verify {file} proof.cert"));
    for key in ["status", "groups"] {
        assert_eq!(answer[key], verdict[key], "{arguments}");
    }
    answer
}

#[test]
fn each_file_gives_its_right_value() {
    let folder = Folder::with_fixtures("files");
    for (arguments, value) in [
        ("clique crosstab.csv --complement --matching names", 2.0),
        ("biclique expr.csv --min-weight 5", 15.0),
        ("cluster two-sides.csv -k 2", 2.0 / 9.0),
        ("cluster pandas-integers.csv -k 2 --header yes", 32.0 / 3.0),
        ("cluster chance-total.csv -k 2", 3.25),
        ("cluster parallel-plain.graphml -k 2", 0.5),
        ("cluster parallel.graphml -k 2", 0.2),
        ("cluster attvalue-weight.gexf -k 2", 0.2),
        ("cluster comma.net -k 2", 2.0 / 21.0),
        ("cluster text-decimal-comma.xlsx -k 2", 418.7075),
        ("clique nested.gexf", 2.0),
        ("clique cdamp.graphml", 2.0),
        ("clique lat.graphml", 2.0),
        ("clique merged-edges.xlsx", 4.0),
        ("biclique bip.net", 6.0),
    ] {
        assert_near(&proved(&folder, arguments)["value"], value);
    }
    let wide = proved(&folder, "biclique bip.net --min-left 3");
    assert_eq!(wide["status"], "infeasible");
}

#[test]
fn a_table_of_trees_is_the_same_in_every_form() {
    let folder = Folder::with_fixtures("files");
    for file in [
        "multi-year-plain.csv",
        "multi-year.csv",
        "multi-head.xlsx",
        "trees-snappy.parquet",
        "trees-zstd.parquet",
    ] {
        let answer = proved(&folder, &format!("cluster {file} -k 2"));
        assert_near(&answer["value"], 13.0 / 15.0);
        let groups = json!([["Ash", "Birch", "Cedar"], ["Elm", "Fir", "Oak"]]);
        assert_eq!(answer["groups"], groups, "{file}");
    }
}

#[test]
fn each_file_gives_its_own_names() {
    let folder = Folder::with_fixtures("files");
    let triangle = json!([["Ann", "Bo", "Cy"]]);
    for arguments in [
        "clique yed-labels.graphml",
        "clique yed-group.graphml",
        "clique matrix.net",
        "clique partition.paj",
        "clique relation-prefix.net",
        "clique edges.parquet --drop-missing",
    ] {
        assert_eq!(
            proved(&folder, arguments)["groups"],
            triangle,
            "{arguments}"
        );
    }
    let groups = |arguments| proved(&folder, arguments)["groups"].take();
    let friends = json!([["Ann", "Bo", "Cy"], ["Di", "Ed", "Flo"]]);
    assert_eq!(groups("cluster gephi-edges.csv -k 2"), friends);
    assert_eq!(
        groups("cluster half.npy -k 2"),
        json!([["1", "2", "3"], ["4", "5", "6"]])
    );
}

#[test]
fn what_could_be_misread_stops_the_run() {
    let folder = Folder::with_fixtures("files");
    let parquet = std::fs::read(folder.path("trees-zstd.parquet")).unwrap();
    folder.write("cut.parquet", &parquet[..parquet.len() / 2]);
    folder.write("heavy.net", "*Vertices 2\n*Edges\n1 2 heavy\n");
    folder.write("short.net", "*Vertices 2\n*Matrix\n0 1\n");
    for (arguments, cause) in [
        ("clique crosstab.csv --complement", "--matching names"),
        ("biclique expr.csv", "--min-weight"),
        ("cluster edges-user.csv -k 2", "--format edges"),
        ("cluster edges-tree.txt -k 2", "--format edges"),
        ("cluster pandas-integers.csv -k 2", "--header yes"),
        (
            "cluster first-row-error.csv -k 2",
            "line 2: column 2 (`height`) is `#DIV/0!`",
        ),
        ("cluster two-way.gexf -k 2", "--directed add"),
        ("cluster formula0.xlsx -k 2", "never calculated"),
        (
            "cluster formula-unsaved.xlsx -k 2",
            "(`ratio`) was never calculated",
        ),
        ("clique edges.parquet", "line 6: an edge needs two ends"),
        ("cluster cut.parquet -k 2", "Parquet file is damaged"),
        ("cluster heavy.net -k 2", "line 3: the weight is `heavy`"),
        ("clique short.net", "2 entries, and not 2 × 2"),
        (
            "cluster points.csv -k 2 --objective normalized-cut --neighbours 5",
            "must be below",
        ),
    ] {
        folder.fails(arguments, 2, cause);
    }
}

#[test]
fn what_is_not_read_gets_a_note() {
    let folder = Folder::with_fixtures("files");
    for (arguments, note) in [
        ("clique time.gexf", "passed over as times"),
        ("clique nested.gexf", "read 4 vertices"),
        ("clique partition.paj", "passed over: `*Partition team`"),
        (
            "clique relation-prefix.net",
            "the relations were passed over",
        ),
        (
            "cluster dur.xlsx -k 2",
            "durations are read as numbers of days",
        ),
        ("cluster dur.xlsx -k 2", "columns 1-3 (x, y, dur)"),
        ("cluster hidden-row.xlsx -k 2", "hidden rows"),
        ("cluster parallel.graphml -k 2", "added up"),
    ] {
        folder.fails(arguments, 0, note);
    }
}

#[test]
fn labels_come_from_an_attribute_of_the_vertices() {
    let folder = Folder::new();
    let edges = [(1, 2), (2, 3), (3, 4)];
    let nodes = [(1, "red"), (2, "blue"), (3, "blue"), (4, "blue")];
    let gml = [
        nodes
            .map(|(v, team)| format!("node [ id {v} Team \"{team}\" ]"))
            .concat(),
        edges
            .map(|(u, v)| format!("edge [ source {u} target {v} ]"))
            .concat(),
    ];
    let gexf = [
        nodes.map(|(v, team)| format!("<node id='{v}'><attvalues><attvalue for='0' value='{team}'/></attvalues></node>")).concat(),
        edges.map(|(u, v)| format!("<edge source='{u}' target='{v}'/>")).concat(),
    ];
    let teams = "<attributes class='node'><attribute id='0' title='team'/></attributes>";
    for file in [
        format!("graph [ {} ]", gml.concat()),
        format!("<gexf><graph>{teams}{}</graph></gexf>", gexf.concat()),
        "*Vertices 4\n*Edgeslist\n2 1 3\n3 4\n*Partition team\n*Vertices 4\n1\n2\n2\n2\n".into(),
    ] {
        folder.write("teams", file);
        // One edge leaves a volume of 1, and one of 5.
        let text = folder.text("cluster teams --labels team");
        assert!(
            text.contains("your labels: 2 groups with normalized cut 1.2"),
            "{text}"
        );
        folder.fails("cluster teams --labels club", 2, "`club`");
    }
}

fn certificate(folder: &Folder) -> Certificate {
    Certificate::from_slice(&std::fs::read(folder.path("proof.cert")).unwrap()).unwrap()
}

#[test]
fn verify_follows_the_stored_layout_and_shows_it() {
    let folder = Folder::new();
    folder.write("path.csv", "source,target\na,b\nb,c\n");
    folder.write("triangle.csv", "source,target\na,b\nb,c\nc,a\n");
    folder.text("clique path.csv -c proof.cert");
    folder.fails("verify triangle.csv proof.cert", 1, "other data");

    // No rule would take the last edge for a comment, so only the layout can.
    let mut forged = certificate(&folder);
    let mut statement = json!(forged.statement);
    statement["reading"]["layout"]["table"]["lines"]["4"] = "comment".into();
    forged.statement = serde_json::from_value(statement).unwrap();
    forged
        .to_writer(std::fs::File::create(folder.path("proof.cert")).unwrap())
        .unwrap();
    let verdict = folder.text("verify triangle.csv proof.cert");
    for told in [
        "from 2 columns split at commas, with the ends in columns 1-2, below a header on line 1",
        "passed over as comments: line 4",
    ] {
        assert!(verdict.contains(told), "{verdict}");
    }
}

#[test]
fn a_certificate_verifies_against_another_form_of_its_data() {
    let folder = Folder::with_fixtures("files");
    folder.write("edges.txt", "# friends\nCy Di\nBo Cy\nAnn Cy\nAnn Bo\n");
    for (command, files) in [
        (
            "cluster -k 2",
            ["multi-year.csv", "multi-head.xlsx", "trees-snappy.parquet"],
        ),
        ("clique", ["edges.txt", "matrix.net", "yed-labels.graphml"]),
    ] {
        for solved in files {
            folder.text(&format!("{command} {solved} -c proof.cert"));
            for other in files {
                let verdict = folder.json(&format!("verify {other} proof.cert"));
                assert_eq!(verdict["status"], "optimal");
            }
        }
    }
}
