//! However a sweep is run, it gives the same summary.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const EXPERIMENT: &str = include_str!("../scripts/small.toml");
const TRIALS: usize = 60;

struct Bench(tempfile::TempDir);

impl Bench {
    fn new(experiment: &str) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("e.toml", experiment);
        bench
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command
            .current_dir(&self.0)
            .arg("sweep")
            .args(arguments.split(' '))
            .stdout(Stdio::null());
        command
    }

    fn run(&self, arguments: &str) {
        assert!(
            self.command(arguments).status().unwrap().success(),
            "{arguments}"
        );
    }

    fn refuses(&self, arguments: &str, reason: &str) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(reason),
            "{arguments}: {message}"
        );
    }

    /// The summary without its last column, the times.
    fn summary(&self, folder: &str) -> Vec<String> {
        assert_eq!(
            self.read(format!("{folder}/trials.jsonl")).lines().count(),
            TRIALS
        );
        let summary = self.read(format!("{folder}/summary.csv"));
        summary
            .lines()
            .map(|line| line.rsplit_once(',').unwrap().0.to_owned())
            .collect()
    }
}

#[test]
fn threads_shards_and_a_kill_change_nothing() {
    let bench = Bench::new(EXPERIMENT);
    bench.run("e.toml --out one --threads 1");
    let expected = bench.summary("one");
    for row in [
        "60,4,0.5,tight,15,0,15,0,",
        "60,24,0.5,tight,15,15,0,0,",
        "60,24,0.5,blind,15,15,0,0,",
    ] {
        assert!(
            expected.iter().any(|line| line.starts_with(row)),
            "{row} is not in {expected:#?}"
        );
    }

    bench.run("e.toml --out two --threads 2 --trials 4");
    bench.run("e.toml --out two --threads 2");
    assert_eq!(bench.summary("two"), expected);

    let shards = [1, 3].map(|shard| {
        bench
            .command(&format!("e.toml --out shards --shard {shard}/3"))
            .spawn()
            .unwrap()
    });
    assert!(
        shards
            .into_iter()
            .all(|mut shard| shard.wait().unwrap().success())
    );
    bench.refuses("--out shards --merge", "lacks 20 trials");
    bench.run("e.toml --out shards --shard 2/3");
    bench.run("--out shards --merge");
    assert_eq!(bench.summary("shards"), expected);

    let mut victim = bench
        .command("e.toml --out killed --threads 1")
        .spawn()
        .unwrap();
    while bench.read("killed/trials.jsonl").lines().count() < 5
        && victim.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_millis(1));
    }
    victim.kill().unwrap();
    victim.wait().unwrap();
    let before = bench.read("killed/trials.jsonl");
    let mut log = fs::File::options()
        .append(true)
        .open(bench.0.path().join("killed/trials.jsonl"))
        .unwrap();
    log.write_all(&before.as_bytes()[..90]).unwrap();
    bench.run("e.toml --out killed");
    assert_eq!(bench.summary("killed"), expected);
    // A trial that ran again would have other times.
    let after = bench.read("killed/trials.jsonl");
    assert!(before.lines().all(|line| after.contains(line)));
}

#[test]
fn a_folder_keeps_to_its_experiment() {
    let bench = Bench::new(EXPERIMENT);
    bench.run("e.toml --out out --trials 1");
    let trials = bench.read("out/trials.jsonl");
    bench.write(
        "other.toml",
        &EXPERIMENT.replace("order = 60", "order = 61"),
    );
    bench.refuses("other.toml --out out", "another experiment");
    bench.refuses("--out out", "another experiment");
    assert_eq!(bench.read("out/trials.jsonl"), trials);

    let lock = fs::File::open(bench.0.path().join("out/.lock")).unwrap();
    lock.lock().unwrap();
    bench.refuses("e.toml --out out", "another sweep is running");
    lock.unlock().unwrap();

    bench.write(
        "out/trials.jsonl",
        &trials.replacen("\"version\":1", "\"version\":2", 1),
    );
    bench.refuses("e.toml --out out", "format version 2");
    bench.write("out/trials.jsonl", &format!("{trials}{{\n"));
    bench.refuses("e.toml --out out", "line 5");

    bench.write(
        "out/trials.jsonl",
        &trials.replacen("\"order\":60", "\"order\":61", 1),
    );
    bench.refuses("--out out --merge", "belongs to another experiment");

    bench.write("summary.csv", "someone's own");
    bench.refuses("e.toml --out .", "summary.csv");
    bench.write(
        "other.toml",
        &EXPERIMENT.replace("order = 60", "order = 20"),
    );
    bench.refuses("other.toml --out new", "cannot be larger than the graph");
    bench.run("e.toml --out new --trials 1");
}

#[test]
fn a_title_stays_text_in_curves_and_heat_maps() {
    let titled = format!("title = \"<b>A & B</b>\"\n{EXPERIMENT}");
    let bench = Bench::new(&titled);
    bench.write("grid.toml", &format!("{titled}density = [0.2, 0.5]\n"));
    bench.run("e.toml --out curves --trials 1");
    bench.run("grid.toml --out maps --trials 1");
    for name in [
        "curves/index.html",
        "curves/success.svg",
        "curves/norm-w.svg",
        "maps/index.html",
        "maps/tight.svg",
    ] {
        let text = bench.read(name);
        assert!(
            text.contains("&lt;b&gt;A &amp; B") && !text.contains("<b>"),
            "{name}"
        );
    }
}
