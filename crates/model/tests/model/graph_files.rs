use planted_model::{
    Bipartite, Data, Directed, Format, Graph, Kind, ReadErrorKind, Reading, VertexWeights,
    read_weights, reread, write,
};

use crate::{accepted, as_saved, names, reading, refused};

/// A triangle with a tail, in every format.
pub(crate) const KITES: &[&str] = &[
    "c a kite\np edge 5 5\ne 1 2\ne 1 3\ne 2 3\ne 3 4\ne 4 5\n",
    "A title\n\np  col\t5 10\t\ne 2 1\nc aside\ne 1 3\ne  2\t3\ne 3 4\ne 4 5\n",
    "p edge 5 5\nn 1 7\ne 1 2 0.5\ne 1 3\ne 2 3\ne 3 4\ne 4 5\ne 5 4\ne 2 2\n",
    "%%MatrixMarket matrix coordinate pattern symmetric\n% note\n5 5 5\n2 1\n3 1\n3 2\n4 3\n5 4\n",
    "%MatrixMarket matrix coordinate pattern symmetric\n% 5 5 5\n2 1\n3 1\n3 2\n4 3\n5 4\n",
    "%%MatrixMarket matrix array real symmetric\n5 5\n0\n1\n1\n0\n0\n0\n1\n0\n0\n0\n1\n0\n0\n1\n0\n",
    "5 5\n2 3\n1 3\n1 2 4\n3 5\n4\n",
    "% weights\n5 5 11\n9 2 1 3 1\n9 1 1 3 1\n9 1 1 2 1 4 1\n9 3 1 5 1\n9 4 1\n",
    "Creator \"x [y]\"\ngraph\n[\nnode [ id 1 ] node [id 2] node [ id 3 graphics [ id 9 ] ]\nnode [ id 4 ] node [ id 5 ]\n\
     edge [ source 1 target 2 ] edge [ source 1 target 3 value 2 ] edge [ source 2 target 3 ]\n\
     edge [ source 3 target 4 ] edge [ source 4 target 5 ] ]\n",
    "<graphml><key id=\"w\" for=\"edge\" attr.name=\"weight\"><default>2</default></key>\n\
     <graph edgedefault=\"directed\"><node id=\"1\"/><node id=\"2\"/><node id=\"3\"/><node id=\"4\"/><node id=\"5\"/>\n\
     <edge source=\"1\" target=\"2\"/><edge source=\"2\" target=\"1\"><data key=\"w\">INF</data></edge>\n\
     <edge source=\"1\" target=\"3\" directed=\"false\"/><edge source=\"2\" target=\"3\" directed=\"false\"/>\n\
     <edge source=\"3\" target=\"4\" directed=\"false\"/><edge source=\"4\" target=\"5\" directed=\"false\"/></graph></graphml>\n",
    "*Network kite\n*Vertices 5\n*Edgeslist\n1 2 3\n3 2 4\n*Arcs\n4 5 2\n5 4 2\n",
    "source,target\n1,2\n1,3\n#1,4\nsource,target\n2,3\n3,4\n4,5\nTotal,\nSource: a survey\n",
    "4 5\n1 2\n1 3\n2 3\n3 4\n2 1\n3 3\n",
    "# Undirected graph\n# FromNodeId\tToNodeId\n1\t2\n1\t3\n2 3\n3\t4\n4\t5\n",
    "% sym weighted\n% 5 5 5\n1 2 3 1000\n1 3 1 1001\n2 3 1 1002\n3 4 2 1003\n4 5 1 1004\n",
    "Friends\n\nperson,friend\n1,2\n1,3\n\n2,3\n3, 4\n\"4\",\"5\"\n,\n",
    "Target;Source;Weight\n1;2;0,5\n1;3;1,5\n2;3;2\n3;4;1\n4;5;1\n",
    ",source,target\n0,1,2\n1,1,3\n2,2,3\n3,3,4\n4,4,5\n",
    "1 2 {}\n1 3 {'weight': 2.5}\n2 3 {}\n3 4 {}\n4 5 {}\n",
    "1.000e+00 2.000e+00\n1E+00 3.0\n2.0 3.0\n3.0 4.0\n4.0 5.0\n",
    "5 5 5\n2 1\n3 1\n3 2\n4 3\n5 4\n",
    "0 1 1 0 0\n1 0 1 0 0\n1 1 0 1 0\n0 0 1 0 1\n0 0 0 1 0\n",
    "0,1,1,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,0,0,0,1\n0,0,0,0,0\n",
    ",1,2,3,4,5\n1,0,.5,2,0,0\n2,.5,0,1,0,0\n3,2,1,0,1,0\n4,0,0,1,0,1\n5,0,0,0,1,0\n",
    "1,2,3,4,5\n0,1,1,0,0\n1,0,1,0,0\n1,1,0,1,0\n0,0,1,0,1\n0,0,0,1,0\n",
];

/// The kite's lower triangle as bits, the most significant first.
pub(crate) const BINARY_KITE: &[u8] = b"11\np edge 5 5\n\x00\x80\xc0\x20\x10";

fn graph(order: usize, edges: &[(usize, usize)]) -> Data {
    Data::Graph(Graph::try_from_edges(order, edges.iter().copied()).unwrap())
}

#[test]
fn an_edge_that_is_spelled_like_a_header_loses_no_edge_above_it() {
    let file = b"a b\nb c\na c\nv1 v2\nc d\n";
    let dataset = planted_model::read(&file[..], "edges", &Reading::default()).unwrap();
    let edges = [(0, 1), (1, 2), (0, 2), (4, 5), (2, 3)];
    assert_eq!(dataset.data, graph(6, &edges));
}

fn unweighted() -> Reading {
    Reading {
        vertex_weights: Some(VertexWeights::Ignored),
        ..Reading::default()
    }
}

fn weights(data: &Data) -> Option<Vec<f64>> {
    let Data::Graph(graph) = data else {
        panic!("this is no graph")
    };
    graph.weights().cloned().map(Vec::from)
}

#[test]
fn a_file_s_vertex_weights_count_but_not_for_an_older_certificate() {
    let files: [&[u8]; 4] = [
        b"p edge 3 1\nn 1 2.5\nn 3 0\ne 1 2\nn 1 2.5\n",
        b"n 3 0\nn 1 2.5\np edge 3 1\ne 1 2\n",
        b"25\np edge 3 1\nn 1 2.5\nn 3 0\n\x00\x80\x00",
        b"3 1 110\n7 2.5 2\n7 1 1\n7 0\n",
    ];
    let metis = |file: &[u8]| Reading {
        format: file.starts_with(b"3").then_some(Format::Metis),
        ..Reading::default()
    };
    for file in files {
        let dataset = accepted(file, &metis(file));
        assert_eq!(weights(&dataset.data), Some(vec![2.5, 1.0, 0.0]));
        assert_eq!(
            reread(file, "", &dataset.reading).unwrap().data,
            dataset.data
        );
        let older = reread(file, "", &metis(file)).unwrap().data;
        assert_eq!(older, graph(3, &[(0, 1)]));
        assert_ne!(older.view().digest(), dataset.data.view().digest());
        let mut written = Vec::new();
        write::data(dataset.data.view(), &mut written).unwrap();
        assert_eq!(accepted(written, &Reading::default()).data, dataset.data);
    }
    for (lines, cause) in [
        ("n 1 -2", "negative"),
        ("n 1 2\nn 1 3", "already"),
        ("n 1", "n VERTEX WEIGHT"),
        ("n 3 1", "not a vertex"),
        ("n 1 0\nn 2 0", "weighs 0"),
        ("n 1 1e15", "15 digits"),
    ] {
        let file = format!("p edge 2 1\n{lines}\ne 1 2\n");
        refused(&file, &Reading::default(), cause);
        assert_eq!(accepted(&file, &unweighted()).data, graph(2, &[(0, 1)]));
    }
    refused("2 1 10 2\n1 1 2\n1 1 1\n", &metis(b"3"), "2 weights");
}

#[test]
fn a_table_of_weights_goes_by_name() {
    let weighed =
        |table: &[u8]| read_weights(table, "w.csv", accepted("1 2\n2 30\n", &Reading::default()));
    for table in [
        "30,7\n1,0.5\n2,4\n",
        "Prices\n\nvertex;weight\n1;0,5\n;\n2;4\n30;7\nTotal;11,5\n",
        ",weight,node\n0,0.5,1\n1,4,2\n2,7,30\n",
        "1.0e+00 5.0e-01\n2.0e+00 4.0e+00\n3.0e+01 7.0e+00\n",
    ] {
        for file in as_saved(table) {
            let dataset = weighed(&file).unwrap();
            assert_eq!(weights(&dataset.data), Some(vec![0.5, 4.0, 7.0]), "{table}");
            assert_eq!(
                reread(&b"1 2\n2 30\n"[..], "", &dataset.reading)
                    .unwrap()
                    .data,
                dataset.data
            );
        }
    }
    for (table, line, cause) in [
        ("1,1\n2,1\n", None, "`30` has no weight"),
        ("1,1\n2,1\n3,1\n", Some(3), "no vertex is called `3`"),
        ("1,1\n2,1\n1,1\n", Some(3), "already"),
        ("1,1\n2,-1\n30,1\n", Some(2), "negative"),
        ("5\n6\n7\n", None, "each vertex and its weight"),
    ] {
        let error = weighed(table.as_bytes()).unwrap_err();
        assert!(
            error.line == line && error.message.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn every_format_gives_the_same_graph() {
    let kite = graph(5, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]);
    for file in KITES
        .iter()
        .flat_map(|text| as_saved(text))
        .chain([BINARY_KITE.to_vec()])
    {
        let dataset = accepted(&file, &unweighted());
        assert_eq!(dataset.data, kite, "{}", String::from_utf8_lossy(&file));
        assert_eq!(names(&dataset), ["1", "2", "3", "4", "5"]);
    }
}

/// The kite as graph6 and sparse6, whose vertices count from 0.
pub(crate) const CODED_KITES: &[&str] = &[
    ">>graph6<<DxC\n",
    "DxC",
    ">>sparse6<<:Da@i~\n",
    ":Da@i~\r\n",
];

#[test]
fn graph6_and_sparse6_are_read_with_or_without_their_headers() {
    for file in CODED_KITES {
        let dataset = accepted(file, &Reading::default());
        assert_eq!(
            dataset.data,
            accepted(KITES[0], &Reading::default()).data,
            "{file}"
        );
        assert_eq!(names(&dataset), ["0", "1", "2", "3", "4"]);
    }
    refused(">>graph6<<Dx\n", &Reading::default(), "cut short");
    refused("DxC\nDxC\n", &Reading::default(), "a second graph");
}

#[test]
fn a_graph_file_gives_similarities_without_being_named() {
    let expected = accepted(KITES[0], &reading(Kind::Similarity)).data;
    for file in [
        "5 5\n2 3\n1 3\n1 2 4\n3 5\n4\n",
        "1 2\n1 3\n2 3\n3 4\n4 5\n",
        "DxC",
    ] {
        assert_eq!(
            accepted(file, &reading(Kind::Similarity)).data,
            expected,
            "{file}"
        );
    }
    let weighted = accepted("p edge 2 1\ne 1 2 -0.5\n", &reading(Kind::Similarity));
    assert_eq!(crate::numbers(&weighted), [[0.0, -0.5], [-0.5, 0.0]]);
}

#[test]
fn names_and_isolated_vertices_are_kept() {
    let cases: [(&str, &[&str]); 9] = [
        (
            "900 13\n13 4000000000\n7 7\n",
            &["7", "13", "900", "4000000000"],
        ),
        (
            "2000000000 5\n007 5\n5.0 5.000\n",
            &["5", "2000000000", "007", "5.000"],
        ),
        (
            "from,to\n\"Lee, Al\", \"Bo\"\nZo\u{eb},Zoe\u{308}\n",
            &["Bo", "Lee, Al", "Zo\u{eb}"],
        ),
        (
            "New York,Rome\nRome,#1\n#1,New\u{a0}York\n",
            &["#1", "New York", "Rome"],
        ),
        ("a\tb\n\t# aside\nb\tc\n", &["a", "b", "c"]),
        ("c p\np e\ne c\nv10 v9\n", &["c", "e", "p", "v9", "v10"]),
        ("% sym unweighted\n% 1 3 3\n1 3\n", &["1", "2", "3"]),
        ("4 2 0\n\n3\n2 4\n3\n", &["1", "2", "3", "4"]),
        (
            "graph [ node [ id 0 label \"A &#38; B\" ] node [ id 1 label \"C\" ] ]",
            &["A & B", "C"],
        ),
    ];
    for (file, expected) in cases {
        assert_eq!(names(&accepted(file, &Reading::default())), expected);
    }
}

#[test]
fn one_way_arcs_ask_how_to_count_them() {
    let files = [
        "# Directed graph\n1 2\n2 1\n2 3\n",
        "% asym unweighted\n1 2\n2 1\n2 3\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 1\n2 3\n",
        "0 1 0\n1 0 1\n0 0 0\n",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ]\n\
         edge [ source 1 target 2 ] edge [ source 2 target 1 ] edge [ source 2 target 3 ] ]",
    ];
    let with = |choice| Reading {
        directed: Some(choice),
        ..Reading::default()
    };
    for file in files {
        assert_eq!(
            refused(file, &Reading::default(), "`2` to `3`").kind,
            ReadErrorKind::Ambiguous
        );
        assert_eq!(
            accepted(file, &with(Directed::Either)).data,
            graph(3, &[(0, 1), (1, 2)])
        );
        assert_eq!(
            accepted(file, &with(Directed::Mutual)).data,
            graph(3, &[(0, 1)])
        );
    }
}

#[test]
fn weights_that_are_not_positive_ask_for_a_threshold() {
    let files = [
        "1 2 0.9\n2 3 -1\n",
        "source,target,weight\n1,2,0.5\n2,3,0\n",
        "p edge 3 2\ne 1 2 1\ne 2 3 0\n",
        "1 2 {}\n2 3 {'weight': -2}\n",
        "0 1 0\n1 0 -1\n0 -1 0\n",
    ];
    for file in files {
        assert!(
            refused(file, &Reading::default(), "`MinWeight`")
                .line
                .is_some()
        );
        let reading = Reading {
            min_weight: Some(0.5),
            ..Reading::default()
        };
        assert_eq!(accepted(file, &reading).data, graph(3, &[(0, 1)]));
    }
}

#[test]
fn options_settle_what_the_file_leaves_open() {
    let wide = "year,buyer,seller,sum\n2020,a,b,5\n2021,b,c,1\n";
    refused(wide, &Reading::default(), "`EdgeColumns`");
    for columns in ["2-3", "Buyer,seller"] {
        let reading = Reading {
            columns: Some(columns.into()),
            ..Reading::default()
        };
        assert_eq!(accepted(wide, &reading).data, graph(3, &[(0, 1), (1, 2)]));
    }
    for file in [
        "who,whom\na,b\nb,c\nc,d\nd,a\n",
        "4 4\n1 2\n2 3\n3 4\n4 1\n",
    ] {
        refused(file, &Reading::default(), "`Header(true)`");
        let reading = Reading {
            header: Some(true),
            ..Reading::default()
        };
        assert_eq!(
            accepted(file, &reading).data,
            graph(4, &[(0, 1), (1, 2), (2, 3), (0, 3)])
        );
    }
    let metis = Reading {
        format: Some(Format::Metis),
        ..Reading::default()
    };
    assert_eq!(
        accepted("3 3\n2 3\n1 3\n1 2\n", &metis).data,
        graph(3, &[(0, 1), (1, 2), (0, 2)])
    );
    assert_eq!(
        accepted(KITES[0], &metis).reading.format,
        Some(Format::Dimacs)
    );
}

#[test]
fn faults_are_named_with_their_line() {
    let cases = [
        ("", "empty"),
        ("p edge 3 1\ne 1 4\n", "line 2: `4` is not a vertex"),
        ("p edge 3 1\ne 0 1\n", "line 2: `0` is not a vertex"),
        ("p edge 3 1\ne 1\n", "line 2: an edge needs two ends"),
        ("p edge 3\ne 1 2\ne 2 3\n", "line 1: a line `p edge"),
        ("1: 2 3\n2: 1 3\n", "one edge to a line"),
        ("time,a,b\n100,1,2\n101,2,3\n", "`EdgeColumns`"),
        ("p edge 3 3\ne 1 2\n", "cut short"),
        ("New York b {}\nb c {}\n", "line 1: the names hold blanks"),
        ("0,1\n5,7\n7,9\n5,9\n9,11\n", "may be column names"),
        (
            "a b\nb c\n#x c\nc a\n",
            "line 3: `#x` may be a name or start a comment",
        ),
        ("p edge 3 1\np edge 4 1\n", "line 2"),
        ("c no sizes\ne 1 2\ne 2 3\n", "line 2: a line `p edge"),
        (
            "1,2\n2,3\n3,NA\n4,1\n",
            "line 3: an edge needs two ends, not `NA`",
        ),
        ("1 2\n2 3\n3\n", "line 3: an edge needs two ends"),
        ("1 2\n2 3\n3 4 5 6\n", "line 3: the row has 4 cells"),
        ("a,b\n\"b,c\nc,a\n", "line 2: a quote"),
        ("source,target\n", "no edges"),
        ("% bip unweighted\n1 1\n", "bipartite"),
        (
            "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 1\n",
            "not square",
        ),
        (
            "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]",
            "`2`, which is the id of no node",
        ),
        ("graph [ node [ id 1 ]", "cut short"),
        ("0 1 1\n1 0 1\n1 1 0\n0 0 1\n", "4 rows and 3 columns"),
        ("<?xml version=\"1.0\"?>\n<graphml>", "cut short"),
        ("digraph {\na -> b\n}", "DOT"),
    ];
    for (file, cause) in cases {
        refused(file, &Reading::default(), cause);
    }
    refused(
        &BINARY_KITE[..BINARY_KITE.len() - 1],
        &Reading::default(),
        "vertex 5 of 5",
    );
}

pub(crate) const BIPARTITE: &[&str] = &[
    "1 1\n1 2\n2 2\n2 3\n3 3\n4 1\n",
    "% bip unweighted\n% 6 4 3\n1 1 \n1 2 \n2 2 \n2 3 \n3 3 \n4 1 \n",
    "u,v\n0,0\n0,1\n1,1\n1,2\n2,2\n3,0\n",
    "user,item\na,x\na,y\nb,y\nb,z\nc,z\nd,x\n",
    "1 1 0\n0 1 1\n0 0 1\n1 0 0\n",
    ",x,y,z\na,1,1,0\nb,0,1,1\nc,0,0,1\nd,1,0,0\n",
    "Guests\n\nwho;x;y;z;\na;1;1;0;\nb;0;1;1;\nc;0;0;1;\nd;1;0;0;\n",
    "\"x\" \"y\" \"z\"\n\"a b\" 1 1 0\n\"b\" 0 1 1\n\"c\" 0 0 1\n\"d\" 1 0 0\n",
    ",0,1,2\n0,1,1,0\n1,0,1,1\n2,0,0,1\n3,1,0,0\n",
    "x,y,z,\n1,1,0,a\n0,1,1,b\n0,0,1,c\n1,0,0,d\n",
    "11 1 1 0\n12 0 1 1\n13 0 0 1\n14 1 0 0\n",
    "1 1 1\n1 2 1\n2 2 1\n2 3 1\n3 3 1\n4 1 1\n",
    ",left,right,mid\na,1,1,0\nb,0,1,1\nc,0,0,1\nd,1,0,0\n",
    "id,x,y,z\n11,1,1,0\n12,0,1,1\n13,0,0,1\n14,1,0,0\n",
    "who,x,y,z\na,True,True,False\nb,False,True,True\nc,False,False,True\nd,True,False,False\n",
    "%%MatrixMarket matrix coordinate pattern general\n4 3 6\n1 1\n1 2\n2 2\n2 3\n3 3\n4 1\n",
];

#[test]
fn the_sides_of_a_bipartite_graph_are_numbered_separately() {
    let edges = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 0)];
    let expected = Data::Bipartite(Bipartite::try_from_edges(4, 3, edges).unwrap());
    for file in BIPARTITE.iter().flat_map(|text| as_saved(text)) {
        let dataset = accepted(&file, &reading(Kind::Bipartite));
        assert_eq!(dataset.data, expected, "{}", String::from_utf8_lossy(&file));
    }
    let named = accepted(BIPARTITE[5], &reading(Kind::Bipartite));
    assert_eq!(names(&named), ["a", "b", "c", "d"]);
    assert_eq!(named.column_names.unwrap().get(2), "z");
    refused(
        ",x,y,z\na,1,,0\nb,0,1,1\n",
        &reading(Kind::Bipartite),
        "line 2: entry 2 of 3 is missing",
    );
}
