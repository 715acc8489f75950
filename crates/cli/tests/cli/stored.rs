//! Certificates as earlier releases wrote them. Never rewrite these files: they must keep verifying.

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
