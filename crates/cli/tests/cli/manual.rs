//! The commands that the manual shows, run in order as a reader would type them.

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;

use crate::{COURT, Folder, binary};

/// Commands that fetch, build or install, which a test cannot run inside Cargo.
const SET_UP: [&str; 8] = [
    "git ", "cd ", "make", "cargo ", "sudo ", "apt", "brew ", ".ci/",
];

/// The commands in a page's `sh` and `console` blocks, each with the first line shown below it.
fn commands(page: &str) -> Vec<(String, Option<String>)> {
    let mut commands = Vec::new();
    for block in page.replace("\\\n", " ").split("```").skip(1).step_by(2) {
        let lines: Vec<_> = block.lines().collect();
        for (index, &line) in lines.iter().enumerate().skip(1) {
            let shown = lines
                .get(index + 1)
                .filter(|next| !next.starts_with(['$', '{']) && !next.is_empty());
            match (lines[0], line.strip_prefix("$ ")) {
                ("console", Some(command)) => {
                    commands.push((command.to_owned(), shown.map(|&line| line.to_owned())))
                }
                ("sh", _) if !line.is_empty() => commands.push((line.to_owned(), None)),
                _ => {}
            }
        }
    }
    commands.retain(|(command, _)| !SET_UP.iter().any(|start| command.starts_with(start)));
    commands
}

fn run_page(path: &str) {
    let page = fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(path),
    )
    .unwrap();
    let folder = Folder::new();
    fs::create_dir(folder.path("examples")).unwrap();
    folder.write("examples/supreme-court.csv", COURT);
    let pentagon = include_str!("../../../../examples/pentagon.dat-s");
    folder.write("examples/pentagon.dat-s", pentagon);
    let search_path = format!(
        "{}:{}",
        binary().parent().unwrap().display(),
        env::var("PATH").unwrap()
    );
    let commands = commands(&page);
    assert!(!commands.is_empty(), "{path} shows no commands");
    for (command, shown) in commands {
        let mut shell = Command::new("bash");
        shell
            .current_dir(&folder.0)
            .env("PATH", &search_path)
            .args(["-o", "pipefail", "-c", &format!("exec 2>&1; {command}")]);
        let outcome = shell.assert().success();
        let printed = String::from_utf8_lossy(&outcome.get_output().stdout);
        assert!(
            shown.is_none_or(|shown| printed.lines().any(|line| line == shown)),
            "`{command}` printed:\n{printed}"
        );
    }
}

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[test]
        fn $name() {
            run_page($path);
        }
    )*};
}

pages! {
    readme: "README.md",
    crate_readme: "crates/cli/README.md",
    examples: "examples/README.md",
    cli: "docs/cli.md",
    clustering: "docs/clustering.md",
    communities: "docs/communities.md",
    dense: "docs/dense.md",
    graphs: "docs/graphs.md",
    medoids: "docs/medoids.md",
    recovery: "docs/recovery.md",
    sdp: "docs/sdp.md",
}
