use planted_model::{Dataset, Groups, Kind, Reading, read_labels, write};

use crate::{accepted, as_saved, reading};

pub(crate) const LABELS: &[&str] = &[
    "0\n1\n0\n2\n",
    "7.000000000000000000e+00\n1.0\n7\n2\n",
    "0\n1\n0\n1\n2\n",
    "x\n1\n2\n1\n3\n",
    "kind\nred\nblue\nred\ngreen\n",
    "Cluster 1\nCluster 2\nCluster 1\nCluster 3\n",
    "0,1,0,2\n",
    "[0 1\n 0 2]\n",
    ",0\n0,5\n1,6\n2,5\n3,7\n",
    "\"\",\"x\"\n\"1\",5\n\"2\",6\n\"3\",5\n\"4\",7\n",
    "d;z\nc;x\nb;y\na;x\n",
    "item,group\nb,2\na,1\nd,3\nc,1\n",
    "Cluster,Name\n2,b\n1,a\n3,d\n1,c\n",
    "name,x,label,y\na,0.5,1,3\nb,0.5,2,3\nc,0.5,1,3\nd,0.5,3,3\n",
    "x,y,label\n0.5,1,1\n0.25,1,2\n0.5,2,1\n0.75,3,3\n",
];

pub(crate) fn items() -> Dataset {
    accepted("a,1.5\nb,2\nc,3\nd,4\n", &reading(Kind::Points))
}

fn groups(file: impl AsRef<[u8]>, items: &Dataset) -> Result<Groups, String> {
    let labels = read_labels(file.as_ref(), "labels", items);
    labels
        .map(|labels| labels.groups)
        .map_err(|error| error.to_string())
}

#[test]
fn every_layout_gives_the_same_groups() {
    for text in LABELS {
        for file in as_saved(text) {
            assert_eq!(
                groups(file, &items()),
                Ok(vec![vec![0, 2], vec![1], vec![3]]),
                "{text}"
            );
        }
    }
}

#[test]
fn minus_one_and_no_label_leave_an_item_out() {
    for file in ["0\n-1\n0\n1\n", "item,group\na,1\nb,\nc,1\nd,2\n"] {
        assert_eq!(groups(file, &items()), Ok(vec![vec![0, 2], vec![3]]));
    }
}

#[test]
fn dropped_rows_may_have_labels_or_not() {
    let dropping = Reading {
        drop_missing: true,
        ..reading(Kind::Points)
    };
    let items = accepted("a,1.5\nb,NA\nc,3\nd,4\n", &dropping);
    for file in ["1\n1\n2\n", "1\n2\n1\n2\n", "a,1\nb,2\nc,1\nd,2\n"] {
        assert_eq!(
            groups(file, &items),
            Ok(vec![vec![0, 1], vec![2]]),
            "{file}"
        );
    }
}

#[test]
fn labels_that_do_not_fit_are_refused() {
    let cases = [
        ("1\n2\n1\n", "3 labels for 4 items"),
        ("1\n2\n1\n2\n1\n", "5 labels for 4 items"),
        ("a,1\nb,1\nc,2\ne,2\n", "line 4: no item is called `e`"),
        ("a,1\nb,1\nc,2\na,2\n", "line 4: `a` has a label already"),
        ("a,1\nb,1\nc,2\n", "`d` has none"),
    ];
    for (file, cause) in cases {
        let error = groups(file, &items()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_formula_is_written_as_text_and_read_back() {
    let items = accepted("name,x\n=1+1,1.5\n@b,2\nc,3\n", &reading(Kind::Points));
    let mut file = Vec::new();
    write::labels([("=1+1", "1"), ("@b", "2"), ("c", "1")], &mut file).unwrap();
    assert_eq!(file, b"item,group\n'=1+1,1\n'@b,2\nc,1\n");
    assert_eq!(groups(file, &items), Ok(vec![vec![0, 2], vec![1]]));
}
