//! Every message that advises an option, and the data that each option leads to.

use serde_json::Value;

use crate::Folder;

/// What to add to the command or to put in its place, and a plain file with the data that it gives.
type Way<'a> = (&'a str, &'a str);

/// The digest of `file` as `command` reads it.
#[track_caller]
fn digest(folder: &Folder, command: &str, file: &str) -> Value {
    let k = if command.starts_with("cluster") {
        "-k 1"
    } else {
        ""
    };
    folder.text(&format!("{command} {k} {file} --no-proof -c proof.cert"));
    let certificate = std::fs::read(folder.path("proof.cert")).unwrap();
    let header = certificate.split(|&byte| byte == b'\n').next().unwrap();
    serde_json::from_slice::<Value>(header).unwrap()["statement"]["digest"].take()
}

/// Checks that the advice on `file` is just these `ways`. A plain file starts with its kind of data.
#[track_caller]
fn advises(command: &str, file: impl AsRef<[u8]>, ways: &[Way]) {
    let folder = Folder::new();
    folder.write("input", file);
    let k = if command.starts_with("cluster") {
        "-k 1"
    } else {
        ""
    };
    let said = folder
        .command(&format!("{command} {k} input"))
        .output()
        .unwrap()
        .stderr;
    let said = String::from_utf8(said).unwrap();
    let advice = said.lines().find_map(|line| line.split_once("; pass "));
    let advice = Vec::from_iter(advice.expect(&said).1.split(", or "));
    assert_eq!(advice.len(), ways.len(), "{said}");
    for (advice, (way, plain)) in advice.into_iter().zip(ways) {
        // The advice gives an option's value, unless only the file's owner knows it.
        let name = way.split(' ').next().unwrap();
        let is_open = [
            "--min-weight W",
            "--encoding LABEL",
            "--columns FROM",
            "--columns to",
            "--sheet NAME",
        ]
        .iter()
        .any(|open| advice.starts_with(open) && open.starts_with(name));
        assert!(is_open || advice.replace('\'', "").contains(way), "{said}");
        let followed = match *way {
            "--similarity" | "--distances" => format!("cluster {way}"),
            _ if way.starts_with("--") => format!("{command} {way}"),
            other => other.to_owned(),
        };
        let (kind, plain) = plain.split_once(": ").unwrap();
        folder.write("plain", plain.replace('/', "\n"));
        let reader = match kind {
            "points" => "cluster --columns all --header no --totals no",
            "mixed" => "cluster --columns all --header no --metric gower",
            "graph" => "clique --format edges --header no",
            "sides" => "biclique --format matrix --header no",
            "similar" => "cluster --similarity --format matrix --header no",
            "network" => "cluster --format edges --header no",
            _ => "cluster --distances --format matrix --header no",
        };
        let (found, right) = (
            digest(&folder, &followed, "input"),
            digest(&folder, reader, "plain"),
        );
        assert_eq!(found, right, "{followed}, after: {said}");
    }
}

#[test]
fn on_headers() {
    let ways = [
        ("--header yes", "points: 41 57/43 55"),
        ("--header no", "points: 0 1/41 57/43 55"),
    ];
    advises("cluster", "0,1\n41,57\n43,55\n", &ways);
    let ways = [
        ("--header-rows 2", "points: .5 .25/1.5 3.5/2.5 .5"),
        ("--header-rows 1", "points: 7 9/.5 .25/1.5 3.5/2.5 .5"),
    ];
    advises(
        "cluster",
        "dose,dose\n7,9\n.5,.25\n1.5,3.5\n2.5,.5\n",
        &ways,
    );
    let ways = [
        ("--header yes", "graph: a b/b c/c d/d a"),
        ("--header no", "graph: a b/b c/c d/d a/x y"),
    ];
    advises("clique", "who,whom\na,b\nb,c\nc,d\nd,a\n", &ways);
    advises(
        "clique",
        "who whom\na b\nb c\n",
        &[("--header yes", "graph: a b/b c")],
    );
    let ways = [
        ("--header yes", "graph: 2 4/1 3/2 4/1 3"),
        ("--header no", "graph: 4 4/2 4/1 3"),
        ("--format metis", "graph: 1 2/2 3/3 4/4 1"),
    ];
    advises("clique", "4 4\n2 4\n1 3\n2 4\n1 3\n", &ways);
    advises(
        "cluster --columns 2b",
        "7,2b\n1.5,3\n2.5,4\n",
        &[("--header yes", "points: 3/4")],
    );
    advises(
        "cluster",
        "7.5,3.5,b\n1.5,3,4\n2.5,4,1\n",
        &[("--header yes", "points: 1.5 3 4/2.5 4 1")],
    );
}

#[test]
fn on_totals() {
    let ways = [
        ("--totals yes", "points: 5/7/2"),
        ("--totals no", "points: 5/7/2/9"),
    ];
    advises("cluster", "name,x\nBP,5\nShell,7\nEni,2\nTotal,9\n", &ways);
    let ways = [
        ("--totals yes", "points: 1 2/3 4/9 9"),
        ("--totals no", "points: 1 2/3 4/9 9/13 15"),
    ];
    advises("cluster", "x,y\n1,2\n3,4\n9,9\n13,15\n", &ways);
    advises(
        "cluster",
        "name,x,y\na,1,2\nb,3,4\nc,9,9\nd,13,15\n",
        &ways[..1],
    );
}

#[test]
fn on_numbers_and_encodings() {
    let ways = [
        ("--decimal point", "points: 1.02/950"),
        ("--decimal comma", "points: 1020/950"),
    ];
    advises("cluster", "name;x\na;1.020\nb;950\n", &ways);
    let ways = [
        ("--decimal point", "points: 1234 2/5678 4"),
        ("--decimal comma", "points: 1.234 2/5.678 4"),
    ];
    advises("cluster", "x;y\n1,234;2\n5,678;4\n", &ways);
    let ways = [
        ("--decimal point", "points: 1 25/10 5"),
        ("--decimal comma", "points: 1.25/10.05"),
    ];
    advises("cluster", "1,25\n10,05\n", &ways);
    let ways = [
        ("--decimal point", "network: 1 2 1500"),
        ("--decimal comma", "network: 1 2 1.5"),
    ];
    advises("cluster", "*Vertices 2\n*Edges\n1 2 1,500\n", &ways);
    advises(
        "clique",
        b"a b\nb \xfc\n",
        &[("--encoding latin1", "graph: a b/b c")],
    );
    advises(
        "clique",
        b"1\0 \x002\0\n\0",
        &[("--encoding utf-16le", "graph: a b")],
    );
}

#[test]
fn on_columns_and_gaps() {
    let ways = [
        ("--columns 2", "points: .5/.25"),
        ("--columns all", "points: 17 .5/4 .25"),
    ];
    advises("cluster", "id,x\n17,.5\n4,.25\n", &ways);
    advises(
        "cluster",
        "x,y\n1,12 kg\n2,500 g\n",
        &[("--columns x", "points: 1/2")],
    );
    advises(
        "cluster",
        "x,y,z\n1,,5\n2,3,\n",
        &[("--columns x", "points: 1/2")],
    );
    advises(
        "cluster",
        "x,y\n1,2\n3,NA\n5,7\n",
        &[
            ("--drop-missing", "points: 1 2/5 7"),
            ("--metric gower", "mixed: 1 2/3 NA/5 7"),
        ],
    );
    let ways = [
        ("--drop-missing", "graph: a b"),
        ("--keep-na", "graph: A a/a b"),
    ];
    advises("clique", "from,to\na,b\nNA,a\n", &ways);
    let file = "from,to,year,sum\na,b,2020,5\nb,c,2021,1\n";
    advises(
        "cluster --format edges",
        file,
        &[("--columns 1,2,4", "network: a b 5/b c 1")],
    );
    let ways = [
        ("--columns 2,3", "sides: 1 0/0 1"),
        ("--format matrix", "sides: 1 1 1 0/1 1 1 1"),
    ];
    advises("biclique", "9 1 2 0\n8 3 4 5\n", &ways);
    let gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 2 ] edge [ source 1 target 1 weight NAN ] ]";
    advises("cluster", gml, &[("--drop-missing", "network: 1 2 2")]);
    let gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 calls 7 ] ]";
    advises("cluster", gml, &[("--edge-weight calls", "network: 1 2 7")]);
    advises(
        "cluster",
        include_bytes!("../files/formula0.xlsx"),
        &[("--columns 1", "points: 1.5/1.6/9.1/9.3/5.5")],
    );
    advises(
        "cluster",
        include_bytes!("../files/two-sheets.xlsx"),
        &[("--sheet Autumn", "points: 3/4")],
    );
}

#[test]
fn on_what_a_table_holds() {
    let ways = [
        ("--similarity", "similar: 0 .5/.5 0"),
        ("--distances", "distant: 0 .5/.5 0"),
        ("--columns all", "points: 0 .5/.5 0"),
    ];
    advises("cluster", "0,.5\n.5,0\n", &ways);
    advises(
        "cluster",
        "%%MatrixMarket matrix array real symmetric\n2 2\n0\n.5\n0\n",
        &ways[..2],
    );
    let ways = [
        ("--similarity", "similar: 0 1.5 2/1.5 0 4/2 4 0"),
        ("--distances", "distant: 0 1.5 2/1.5 0 4/2 4 0"),
    ];
    advises("cluster", "0\n1.5 0\n2 4 0\n", &ways);
    advises(
        "cluster --distances",
        "1,.5\n.5,1\n",
        &[("--similarity", "similar: 1 .5/.5 1")],
    );
    let tree = include_str!("../files/edges-tree.txt");
    let (network, points) = (format!("network: {tree}"), format!("points: {tree}"));
    advises(
        "cluster",
        tree,
        &[("--format edges", &network), ("--columns all", &points)],
    );
    let ways = [
        ("--format edges", "network: a b 2/b c 3"),
        ("--format matrix", "points: 2 .5/3 .25"),
    ];
    advises(
        "cluster",
        "from,to,weight,cost\na,b,2,.5\nb,c,3,.25\n",
        &ways,
    );
    let ways = [
        ("--format edges", "graph: 0 1/0 0/1 1"),
        ("biclique", "sides: 0 1/1 0/1 1/0 1/0 0"),
    ];
    advises("clique", "0 1\n1 0\n1 1\n0 1\n0 0\n", &ways);
    advises(
        "clique",
        "% bip unweighted\n1 1\n2 2\n",
        &[("biclique", "sides: 1 0/0 1")],
    );
}

#[test]
fn on_edges() {
    let ways = [
        ("--directed either", "graph: 1 2/2 3"),
        ("--directed mutual", "graph: 1 2/3 3"),
    ];
    advises("clique", "# directed\n1 2\n2 1\n2 3\n", &ways);
    advises("clique", "0 1 0\n1 0 1\n0 0 0\n", &ways);
    let ways = [
        ("--directed add", "network: a b 5/b c 4"),
        ("--directed average", "network: a b 2.5/b c 2"),
    ];
    advises("cluster", "from,to,weight\na,b,2\nb,a,3\nb,c,4\n", &ways);
    advises(
        "cluster --format edges",
        "# directed\na b 5\nb c 4\n",
        &ways,
    );
    let ways = [
        ("--directed add", "similar: 1 4 8/4 3 5/8 5 2"),
        ("--directed average", "similar: 1 2 4/2 3 2.5/4 2.5 2"),
        ("--format edges", "network: 1 2 5/2 3 1/3 4 2"),
    ];
    advises("cluster --similarity", "1 2 5\n2 3 1\n3 4 2\n", &ways);
    for file in [
        "from,to,weight\na,b,2\na,b,3\n",
        "from,to,weight\na,b,2.5\na,b,2.5\n",
    ] {
        advises("cluster", file, &[("--repeats add", "network: a b 5")]);
    }
    let gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 2 ] edge [ source 2 target 1 weight 3 ] ]";
    advises("cluster", gml, &[("--repeats add", "network: a b 5")]);
    for file in ["1 2 .9\n2 3 -1\n", "1 .9 .1\n.9 1 .2\n.1 .2 1\n"] {
        advises("clique", file, &[("--min-weight .5", "graph: 1 2/3 3")]);
    }
    let ways = [
        ("--matching names", "graph: 1 2/2 3/3 4"),
        ("--matching position", "graph: 1 1/2 2/3 3"),
    ];
    advises("clique", include_str!("../files/crosstab.csv"), &ways);
    let ways = [
        ("--sides shared", "sides: 0 1 0/1 0 1/0 1 0"),
        ("--sides columns", "sides: 1 0/0 1"),
    ];
    advises("biclique", "a b\nb c\n", &ways);
    advises(
        "clique",
        "p edge 2 1\nn 1 -2\ne 1 2\n",
        &[("--unweighted", "graph: 1 2")],
    );
}
