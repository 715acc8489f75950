//! For the wheel, links with the OpenBLAS of `scipy-openblas32`. It leaves a copy of that for maturin
//! to pack, and the licences of all that the wheel bundles.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Importing the package would load its library, which a cross build cannot do.
const FIND: &str = "import importlib.metadata as m
d = m.distribution('scipy-openblas32')
print(*(d.locate_file(f) for f in d.files if '.so' in f.suffixes or f.suffix == '.dylib' or 'LICENSE' in f.name), sep='\\n')";

fn main() -> Outcome<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_mac = env::var("CARGO_CFG_TARGET_OS")? == "macos";
    if is_mac {
        // Python's own symbols come from the interpreter that loads the module.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    }
    if env::var_os("CARGO_FEATURE_OPENBLAS_BUNDLED").is_none() {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let python = env::var_os("PYO3_PYTHON").unwrap_or("python3".into());
    for file in output(Command::new(python).args(["-c", FIND]))?
        .lines()
        .map(Path::new)
    {
        // The library finds its own dependencies by the name of their folder.
        let folder = file
            .parent()
            .and_then(Path::file_name)
            .ok_or("a file has no folder")?;
        match is_licence(file) {
            true => copy_into(&out.join("licenses/OpenBLAS"), file)?,
            false => copy_into(&out.join("openblas").join(folder), file)?,
        }
    }
    copy_licences_of_crates(&out.join("licenses"))?;
    let here = if is_mac { "@loader_path" } else { "$ORIGIN" };
    println!("cargo::rustc-link-search={}/openblas/lib", out.display());
    println!("cargo::rustc-link-lib=scipy_openblas");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-rpath,{here}/openblas/lib");
    Ok(())
}

/// `crates.txt` names the licence of each crate that is linked, and a folder has its own notices.
fn copy_licences_of_crates(folder: &Path) -> Outcome<()> {
    println!("cargo::rerun-if-changed=../../Cargo.lock");
    let (program, target) = (env::var("CARGO")?, env::var("TARGET")?);
    let cargo = |arguments: &str| {
        output(
            Command::new(&program)
                .args(arguments.split(' '))
                .arg(&target),
        )
    };
    let linked =
        cargo("tree --no-default-features --edges normal,no-proc-macro --prefix none --target")?;
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --format-version 1 --filter-platform")?)?;
    let mut list = String::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let [name, version, licence, manifest] = ["name", "version", "license", "manifest_path"]
            .map(|field| package[field].as_str().unwrap_or_default());
        let is_this = |line: &str| line.starts_with(&format!("{name} v{version}"));
        if !package["source"].is_null() && linked.lines().any(is_this) {
            list += &format!("{name} {version}: {licence}\n");
            for file in fs::read_dir(Path::new(manifest).with_file_name(""))? {
                let file = file?.path();
                if is_licence(&file) {
                    copy_into(&folder.join(format!("{name}-{version}")), &file)?;
                }
            }
        }
    }
    Ok(fs::write(folder.join("crates.txt"), list)?)
}

fn is_licence(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_uppercase();
    file.is_file()
        && ["LICEN", "COPY", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start))
}

fn copy_into(folder: &Path, file: &Path) -> Outcome<()> {
    fs::create_dir_all(folder)?;
    fs::copy(
        file,
        folder.join(file.file_name().ok_or("a file has no name")?),
    )?;
    Ok(())
}

fn output(command: &mut Command) -> Outcome<String> {
    let done = command.output()?;
    match done.status.success() {
        true => Ok(String::from_utf8(done.stdout)?),
        false => Err(String::from_utf8_lossy(&done.stderr).into()),
    }
}
