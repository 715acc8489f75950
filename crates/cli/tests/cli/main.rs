//! The program, run as a user runs it.

mod advice;
mod answers;
mod certificates;
mod clustering;
mod dense;
#[cfg(unix)]
mod faults;
mod files;
mod fuzz;
mod generate;
mod limits;
#[cfg(unix)]
mod manual;
mod medoids;
mod reading;
mod sdp;
mod stored;
mod thesis;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::TempDir;

const COURT: &str = include_str!("../../../../examples/supreme-court.csv");
/// A clique of four, a triangle and a tail.
const FRIENDS: &str =
    "source,target\nAl,Bo\nAl,Cy\nAl,Di\nBo,Cy\nBo,Di\nCy,Di\nDi,Ed\nEd,Fy\nEd,Gu\nFy,Gu\nGu,Hy\n";
const PURCHASES: &str = ",tea,jam,egg,ham,oil\nAl,1,1,1,1,1\nBo,1,1,0,0,0\nCy,0,0,1,0,0\n";
const POINTS: &str = "name,x,y\na,0,0\nb,0,2\nc,10,0\nd,10,2\ne,10,4\n";

/// A scratch folder to run in, with a small input of each kind.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("court.csv", COURT);
        folder.write("friends.csv", FRIENDS);
        folder.write("purchases.csv", PURCHASES);
        folder.write("points.csv", POINTS);
        folder
    }

    /// Also with a copy of each file in this folder of `tests`.
    fn with_fixtures(source: &str) -> Self {
        let (folder, tests) = (Self::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests"));
        for entry in fs::read_dir(Path::new(tests).join(source)).unwrap() {
            let entry = entry.unwrap();
            fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        files.sort();
        files
    }

    /// `planted` with these blank-separated arguments.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binary());
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn text(&self, arguments: &str) -> String {
        String::from_utf8(
            self.command(arguments)
                .assert()
                .success()
                .get_output()
                .stdout
                .clone(),
        )
        .unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that the run ends with `code` and a message that holds `cause`.
    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, cause: &str) {
        let outcome = self.command(arguments).assert().code(code);
        let message = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(message.contains(cause), "`{arguments}` said: {message}");
    }
}

/// The program under test. The check of an installed copy sets `PLANTED_BINARY`.
fn binary() -> PathBuf {
    std::env::var_os("PLANTED_BINARY").map_or_else(
        || Path::new(env!("CARGO_BIN_EXE_planted")).to_owned(),
        PathBuf::from,
    )
}

/// An edge list in which each pair is joined with this probability.
fn random_graph(order: usize, density: f64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let pairs = (0..order).flat_map(|v| (0..v).map(move |u| (u, v)));
    pairs
        .filter(|_| random.random_bool(density))
        .map(|(u, v)| format!("{u} {v}\n"))
        .collect()
}

/// A table of points without any clusters.
fn random_points(count: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..count)
        .map(|_| {
            format!(
                "{},{},{}\n",
                random.random::<f64>(),
                random.random::<f64>(),
                random.random::<f64>()
            )
        })
        .collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!(
        (found.as_f64().unwrap() - expected).abs() <= 1e-6 * expected.abs(),
        "{found} is not {expected}"
    );
}
