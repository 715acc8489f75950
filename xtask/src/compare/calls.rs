//! Every call and command on inputs from a fresh seed, against what a user would call instead. The races are in `xtask/peers`.

use std::process::Command;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::track::{Entry, Track};
use crate::process::measure;

pub(super) fn entries<'a>(track: &'a Track) -> Result<Vec<Entry<'a>>> {
    let script = || {
        let mut script = Command::new(&track.python);
        script
            .arg("-B")
            .arg(crate::product::root().join("xtask/peers/calls.py"));
        script
    };
    let listed = script().output()?;
    ensure!(
        listed.status.success(),
        "{}",
        String::from_utf8_lossy(&listed.stderr)
    );
    let seed = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() % 1_000_000;
    println!("the seed is {seed}");
    let race = move |name: &str| {
        measure(
            script().arg(&track.binary).args([&seed.to_string(), name]),
            None,
        )?
        .json()
    };
    let entry = |name: &str| -> Entry { (name.into(), Box::new(race)) };
    Ok(String::from_utf8(listed.stdout)?
        .lines()
        .map(entry)
        .collect())
}
