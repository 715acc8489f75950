//! Submits a sweep to Slurm. The nodes must see this binary and the folder at the same paths.

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::store::{EXPERIMENT, write_whole};

/// Paths reach the script as arguments, so that none is ever read as shell code.
const SCRIPT: &str = r#"#!/bin/sh
# Usage: job.sh XTASK EXPERIMENT SHARDS|merge, in the sweep's folder.
if [ "$3" = merge ]; then
    exec "$1" sweep "$2" --out . --merge
fi
exec "$1" sweep "$2" --out . --shard "$SLURM_ARRAY_TASK_ID/$3" --threads "${SLURM_CPUS_ON_NODE:-1}"
"#;

/// Submits the shards and their merge, and says so.
pub(super) fn submit(folder: &Path, shards: NonZeroUsize, options: &[String]) -> Result<String> {
    write_whole(&folder.join("job.sh"), SCRIPT)?;
    let sbatch = |own: [&str; 3], task: &str| -> Result<String> {
        let output = Command::new("sbatch")
            .current_dir(folder)
            .arg("--parsable")
            .args(own)
            .args(options)
            .arg("job.sh")
            .arg(std::env::current_exe()?)
            .args([EXPERIMENT, task])
            .output()
            .context("cannot run sbatch; without Slurm, use --shard and --merge")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        // The reply is `job` or `job;cluster`.
        Ok(String::from_utf8_lossy(&output.stdout)
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned())
    };
    let array = sbatch(
        [
            "--job-name=sweep",
            &format!("--array=1-{shards}"),
            "--output=slurm-%A-%a.log",
        ],
        &shards.to_string(),
    )?;
    // After any ending: a merge that names the missing trials is better than one that waits for ever.
    let merge = sbatch(
        [
            "--job-name=sweep-merge",
            &format!("--dependency=afterany:{array}"),
            "--output=slurm-%j-merge.log",
        ],
        "merge",
    )
    .with_context(|| format!("the shards are job {array}, but their merge was not submitted"))?;
    Ok(format!(
        "job {array} runs {shards} shards, and job {merge} will merge them in {}",
        folder.display()
    ))
}
