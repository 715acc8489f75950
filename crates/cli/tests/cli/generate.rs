//! Generated files, solved blind, give back their truth.

use std::collections::{BTreeMap, BTreeSet};

use crate::Folder;

/// The sets of items that share a label, whatever the labels are.
fn partition(labels: &str) -> BTreeSet<BTreeSet<&str>> {
    let mut groups: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (item, group) in labels.lines().filter_map(|line| line.split_once(',')) {
        groups.entry(group).or_default().insert(item);
    }
    groups.into_values().collect()
}

#[test]
fn each_kind_is_solved_to_its_truth() {
    let folder = Folder::new();
    for (kind, command) in [
        ("clique --vertices 120 --size 24", "clique"),
        ("clique -N 60 -n 15 --adversary decoys --edges 90", "clique"),
        (
            "power-law --vertices 3000 --edges 12000 --size 15",
            "clique",
        ),
        ("biclique --vertices 80x50 --size 24x16 -p 0.3", "biclique"),
        (
            "disjoint-cliques --sizes 24,20 --outliers 20",
            "disjoint-cliques -k 2",
        ),
        (
            "cluster -k 3 --size 15 --outliers 2 --alpha 0.9 --beta 0.1",
            "cluster --similarity -k 3",
        ),
        ("balls -k 3 --size 12", "cluster -k 3"),
        ("blobs --sizes 20,9 --dimension 4", "cluster -k 2"),
    ] {
        folder.text(&format!(
            "generate {kind} --seed 3 --output instance --truth truth.csv"
        ));
        let solution = folder.json(&format!("{command} instance --output found.csv"));
        assert_eq!(solution["status"], "optimal", "{kind}");
        assert_eq!(
            partition(&folder.read("found.csv")),
            partition(&folder.read("truth.csv")),
            "{kind}"
        );
    }
}

#[test]
fn the_ring_and_the_image_label_every_item() {
    let folder = Folder::new();
    let sizes = || {
        BTreeSet::from_iter(
            partition(&folder.read("truth.csv"))
                .iter()
                .map(BTreeSet::len),
        )
    };
    let points = folder.text("generate ring --inner 7 --outer 11 --truth truth.csv");
    assert_eq!(
        (points.lines().count(), sizes()),
        (19, BTreeSet::from([1, 7, 11]))
    );
    folder.text("generate image --width 12 --height 9 --output regions.png --truth truth.csv");
    assert_eq!(
        image::image_dimensions(folder.path("regions.png")).unwrap(),
        (12, 9)
    );
    assert_eq!(folder.read("truth.csv").lines().count(), 1 + 12 * 9);
}

#[test]
fn impossible_requests_leave_no_file() {
    let folder = Folder::new();
    let before = folder.files();
    for (arguments, cause) in [
        ("clique -N 5 -n 6", "larger than the graph"),
        ("clique -N 5000000000 -n 6", "the limit is 50000"),
        ("clique -N 50 -n 6 -p 1.5", "between 0 and 1"),
        ("cluster --size 15", "-k"),
        ("cluster -k 3 --sizes 4,5", "2 sizes"),
        ("ring --truth out", "two outputs"),
    ] {
        folder.fails(&format!("generate {arguments} --output out"), 2, cause);
    }
    assert_eq!(folder.files(), before);
}
