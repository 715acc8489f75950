//! Names the missing package, since a failed probe in `openblas-src` only shows as a linker error.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let enabled = |name: &str| std::env::var_os(name).is_some();
    if !enabled("CARGO_FEATURE_OPENBLAS_SYSTEM") || enabled("DOCS_RS") {
        return;
    }
    // Elsewhere `openblas-src` asks Homebrew or vcpkg, and reports their failures itself.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    let probe = pkg_config::Config::new()
        .cargo_metadata(false)
        .probe("openblas");
    if probe.is_err() {
        println!(
            "cargo::error=OpenBLAS was not found. Install it and pkg-config: \
             `apt-get install libopenblas-dev pkg-config` on Debian and Ubuntu, \
             `dnf install openblas-devel pkgconf` on Fedora."
        );
    }
}
