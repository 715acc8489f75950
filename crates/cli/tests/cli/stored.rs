//! Certificates as earlier releases wrote them. Never rewrite these files: they must keep verifying.

use std::collections::BTreeSet;

use planted_certify::check::format;
use serde_json::Value;

use crate::Folder;

/// Between them they have every problem, objective, step, cut and form of η.
const VERSION_1: [(&str, &str, &str); 11] = [
    ("graph.clq", "clique.json", "optimal"),
    ("path.txt", "independent.json", "optimal"),
    ("graph.clq", "disjoint.json", "optimal"),
    ("matrix.txt", "biclique.json", "optimal"),
    ("matrix.txt", "nuclear.json", "optimal"),
    ("points.csv", "kmeans.json", "optimal"),
    ("points.csv", "cut.json", "optimal"),
    ("points.csv", "parts.json", "bounded"),
    ("weights.csv", "mean-weight.json", "optimal"),
    ("distances.csv", "links.json", "optimal"),
    ("strip.png", "segment.json", "optimal"),
];

#[test]
fn version_1_certificates_prove_what_they_did() {
    let folder = Folder::with_fixtures("stored/v1");
    for (input, certificate, status) in VERSION_1 {
        let claim: Value = serde_json::from_str(&folder.read(certificate)).unwrap();
        let verdict = folder.json(&format!("verify {input} {certificate}"));
        assert_eq!(verdict["status"], status, "{certificate}");
        assert_eq!(
            verdict["bound"].as_f64(),
            claim["bound"].as_f64(),
            "{certificate}"
        );
    }
}

/// Between them they have every step, reduction, cut and form of η.
const VERSION_2: [(&str, &str, &str); 22] = [
    ("graph.clq", "independent.cert", "optimal"),
    ("sparse.clq", "reduced.cert", "optimal"),
    ("pentagon.clq", "clique-cover.cert", "optimal"),
    ("weighted.clq", "unique.cert", "optimal"),
    ("cone.g6", "take.cert", "optimal"),
    ("johnson.g6", "orbit.cert", "optimal"),
    ("graph.clq", "disjoint.cert", "optimal"),
    ("random.g6", "pack.cert", "optimal"),
    ("covered.clq", "cover.cert", "optimal"),
    ("matrix.txt", "bicliques.cert", "optimal"),
    ("points.csv", "prices.cert", "optimal"),
    ("points.csv", "outliers.cert", "optimal"),
    ("points.csv", "axes.cert", "bounded"),
    ("points.csv", "infeasible.cert", "infeasible"),
    ("points.csv", "cut.cert", "optimal"),
    ("points.csv", "components.cert", "bounded"),
    ("more-points.csv", "eigenvalues.cert", "bounded"),
    ("sixteen.csv", "sizes.cert", "optimal"),
    ("few.csv", "blocks.cert", "bounded"),
    ("stripes.csv", "link.cert", "bounded"),
    ("distances.csv", "cuts.cert", "optimal"),
    ("strip.png", "segment.cert", "optimal"),
];

#[test]
fn version_2_certificates_prove_what_they_did() {
    let (folder, mut tags) = (Folder::with_fixtures("stored/v2"), BTreeSet::new());
    for (input, certificate, status) in VERSION_2 {
        let file = std::fs::read(folder.path(certificate)).unwrap();
        let (claim, steps) = format::open(&file[..]).unwrap();
        for step in steps {
            let mut bytes = Vec::new();
            format::encode(&step.unwrap(), &mut bytes);
            tags.insert(bytes[0]);
        }
        let verdict = folder.json(&format!("verify {input} {certificate}"));
        assert_eq!(verdict["status"], status, "{certificate}");
        let bound = (status != "infeasible").then_some(claim.bound);
        assert_eq!(verdict["bound"].as_f64(), bound, "{certificate}");
    }
    assert_eq!(tags, BTreeSet::from_iter(0..27));
}

#[test]
fn a_semidefinite_certificate_of_version_1_proves_what_it_did() {
    let verdict = Folder::with_fixtures("stored/v2").json("verify pentagon.dat-s pentagon.cert");
    assert_eq!(verdict["status"], "optimal");
    for (key, stored) in [
        ("proved_lower", 2.2360678575926),
        ("proved_upper", 2.2360683627866593),
    ] {
        assert!((verdict[key].as_f64().unwrap() - stored).abs() < 1e-12);
    }
}
