//! Names the missing package, since a failed search in `openblas-src` only shows as a linker error.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let enabled = |name: &str| env::var_os(name).is_some();
    if !enabled("CARGO_FEATURE_OPENBLAS_SYSTEM") || enabled("DOCS_RS") {
        return;
    }
    // Elsewhere `openblas-src` asks Homebrew or vcpkg, and reports their failures itself.
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    let probe = pkg_config::Config::new()
        .cargo_metadata(false)
        .probe("openblas");
    // Without `openblas.pc`, which Fedora lacks, `openblas-src` leaves the search to the linker.
    if probe.is_err() && linker_lacks_openblas() {
        println!(
            "cargo::error=OpenBLAS was not found. Install it: \
             `apt-get install libopenblas-dev` on Debian and Ubuntu, \
             `dnf install openblas-devel` on Fedora."
        );
    }
}

/// True only where that is certain: a cross build or the user's own flags may search elsewhere.
fn linker_lacks_openblas() -> bool {
    let variable = |name| env::var(name).unwrap_or_default();
    if variable("HOST") != variable("TARGET") || !variable("CARGO_ENCODED_RUSTFLAGS").is_empty() {
        return false;
    }
    Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()))
        .args(["-shared", "-lopenblas", "-o"])
        .arg(Path::new(&variable("OUT_DIR")).join("probe.so"))
        .output()
        .is_ok_and(|link| !link.status.success())
}
