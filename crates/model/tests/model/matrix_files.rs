use planted_model::Kind;

use crate::{accepted, as_saved, names, numbers, reading, refused};

pub(crate) const DISTANCES: &[&str] = &[
    "0,1,2,3\n1,0,4,5\n2,4,0,6.5\n3,5,6.5,0\n",
    "city,a,b,c,d\na,0,1,2,3\nb,1,0,4,5\nc,2,4,0,6.5\nd,3,5,6.5,0\n",
    "Road distances\n\n;d;c;b;a\na;3;2;1;0\nb;5;4;0;1\nc;6,5;0;4;2\nd;0;6,5;5;3\n",
    "d,c,b,a,city\n3,2,1,0,a\n5,4,0,1,b\n6.5,0,4,2,c\n0,6.5,5,3,d\n",
    "a b c d\na 0 1 2 3\nb 1 0 4 5\nc 2 4 0 6.5\nd 3 5 6.5 0\n",
    "a,b,c,d\n0,1,2,3\n1,0,4,5\n2,4,0,6.5\n3,5,6.5,0\n",
    ",0,1,2,3\n0,0,1,2,3\n1,1,0,4,5\n2,2,4,0,6.5\n3,3,5,6.5,0\n",
    "0,1,2,3\n0,1,2,3\n1,0,4,5\n2,4,0,6.5\n3,5,6.5,0\n",
    "0\n1 0\n2 4 0\n3 5 6.5 0\n",
    "1\n2 4\n3 5 6.5\n",
    "0 1 2 3\n0 4 5\n0 6.5\n0\n",
    "1 2 3\n4 5\n6.5\n",
    "0,1,2,3\n,0,4,5\n,,0,6.5\n,,,0\n",
    "0 1 2 3\n0 0 4 5\n0 0 0 6.5\n0 0 0 0\n",
    ",a,b,c,d\na,0,,,\nb,1,0,,\nc,2,4,0,\nd,3,5,6.5,0\n",
    ",a,b,c,d\na,-,1,2,3\nb,,-,4,5\nc,,,-,6.5\nd,,,,-\n",
    "4\na\nb 1\nc 2 4\nd 3 5 6.5\n",
    "  a b c\nb 1\nc 2 4\nd 3 5 6.5\n",
    "a,b,1\na,c,2\na,d,3\nb,c,4\nd,b,5\nc,d,6.5\nb,a,1\n",
    "i j distance\n1 2 1\n1 3 2\n1 4 3\n2 3 4\n2 4 5\n3 4 6.5\n",
];

#[test]
fn every_layout_gives_the_same_matrix() {
    let expected = [
        [0.0, 1.0, 2.0, 3.0],
        [1.0, 0.0, 4.0, 5.0],
        [2.0, 4.0, 0.0, 6.5],
        [3.0, 5.0, 6.5, 0.0],
    ];
    for text in DISTANCES {
        for file in as_saved(text) {
            let dataset = accepted(&file, &reading(Kind::Distances));
            assert_eq!(numbers(&dataset), expected, "{text}");
            if text.contains('b') {
                assert_eq!(names(&dataset), ["a", "b", "c", "d"], "{text}");
            }
        }
    }
}

#[test]
fn an_unlisted_pair_has_no_similarity_but_needs_a_distance() {
    let file = "a b 0.5\nb c -2\n";
    let expected = [[0.0, 0.5, 0.0], [0.5, 0.0, -2.0], [0.0, -2.0, 0.0]];
    assert_eq!(
        numbers(&accepted(file, &reading(Kind::Similarity))),
        expected
    );
    refused(file, &reading(Kind::Distances), "(`c`, `a`) is missing");
}

#[test]
fn rounding_is_forgiven_and_asymmetry_is_not() {
    let matrix = numbers(&accepted(
        "1,0.3\n0.30000000000000004,1\n",
        &reading(Kind::Similarity),
    ));
    assert_eq!(matrix[0][1], matrix[1][0]);
    refused(
        ",a,b\na,1,0.3\nb,0.31,1\n",
        &reading(Kind::Similarity),
        "(`a`, `b`) is 0.3, but the entry (`b`, `a`) is 0.31",
    );
}

#[test]
fn faults_are_named() {
    let cases = [
        (Kind::Similarity, "1,2.5,3,4\n2,1,4,4\n", "not square"),
        (Kind::Similarity, "1,2,3\n2,x1,4\n3,4,5\n0,0,0\n", "line 2"),
        (Kind::Similarity, "a b 1\nb c 1\na b 2\n", "given twice"),
        (Kind::Distances, "1,0.5\n0.5,1\n", "`Kind(Similarity)`"),
        (
            Kind::Similarity,
            "1,2,3\n2,,4\n3,4,1\n",
            "(`2`, `2`) is missing",
        ),
        (Kind::Distances, "0,-1\n-1,0\n", "not negative"),
    ];
    for (kind, file, cause) in cases {
        refused(file, &reading(kind), cause);
    }
}
