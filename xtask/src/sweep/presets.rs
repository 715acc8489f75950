//! The experiments that come with the program.

macro_rules! presets {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),*]
    };
}

pub(super) const PRESETS: [(&str, &str); 19] = presets![
    "clique-200",
    "clique-500",
    "clique-1000",
    "kdc",
    "kdc-50",
    "kdc-100",
    "wkdc",
    "wkdc-uniform",
    "wkdc-50",
    "wkdc-100",
    "biclique",
    "adversary",
    "size-density",
    "missing-edges",
    "balls",
    "biclusters",
    "sparse-recovery",
    "robust-pca",
    "completion"
];

pub(super) fn preset_names() -> String {
    PRESETS.map(|(name, _)| name).join(", ")
}
