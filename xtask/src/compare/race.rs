//! The times of one race, and what they prove about the ratio.

use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::process::{Run, measure};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Suite {
    /// Every call and command, against what a user would call instead
    Calls,
    /// Planted instances, against Cliquer and SCS
    Planted,
    /// Planted instances, beside bare kernels
    Yardsticks,
    /// The DIMACS graphs, against Cliquer
    Dimacs,
    /// Sparse networks, against HiGHS
    Networks,
    /// SDPLIB, against CSDP, SDPA, DSDP and Clarabel
    Sdplib,
    /// k-means answers without proof, against scikit-learn
    Kmeans,
    /// Modularity, against igraph
    Communities,
}

impl Suite {
    /// A child's peak memory starts from its parent's, so the suites that make this process large come last.
    pub(super) const ALL: [Self; 8] = [
        Self::Calls,
        Self::Sdplib,
        Self::Dimacs,
        Self::Planted,
        Self::Networks,
        Self::Yardsticks,
        Self::Kmeans,
        Self::Communities,
    ];

    /// What is raced, and against what.
    pub(super) fn title(self) -> [&'static str; 2] {
        match self {
            Self::Calls => ["Every call", "what a user would call instead"],
            Self::Planted => ["Planted instances", "Cliquer or SCS"],
            Self::Yardsticks => ["Yardsticks", "a bare kernel"],
            Self::Dimacs => ["DIMACS graphs", "Cliquer"],
            Self::Networks => ["Sparse networks", "HiGHS"],
            Self::Sdplib => ["SDPLIB", "the fastest of four"],
            Self::Kmeans => ["k-means answers", "scikit-learn"],
            Self::Communities => ["Communities", "igraph"],
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Planted => "planted",
            Self::Yardsticks => "yardsticks",
            Self::Dimacs => "dimacs",
            Self::Networks => "networks",
            Self::Sdplib => "sdplib",
            Self::Kmeans => "kmeans",
            Self::Communities => "communities",
        }
    }
}

/// One runner's result.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Time {
    pub runner: String,
    pub seconds: f64,
    /// False if it was stopped, so that `seconds` is only a lower bound.
    pub finished: bool,
    pub megabytes: u64,
    /// For an SDP, whether all six DIMACS errors were within 1e-7.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accurate: bool,
    /// What the answer is worth, where the table shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
}

impl Time {
    pub(super) fn of(runner: &str, run: &Run) -> Self {
        Self {
            runner: runner.into(),
            seconds: run.seconds,
            finished: !run.timed_out,
            megabytes: run.peak_bytes.div_ceil(1_000_000),
            accurate: false,
            value: None,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Race {
    pub name: String,
    pub ours: Time,
    pub peers: Vec<Time>,
    /// What `planted verify` took on the answer's certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify_seconds: Option<f64>,
    /// What the command took from a file, where `ours` is a Python call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shell_seconds: Option<f64>,
}

/// Runs shorter than this mostly measure the start of a process.
const MEASURABLE: f64 = 0.1;

impl Race {
    pub(super) fn fastest_peer(&self) -> &Time {
        self.peers
            .iter()
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
            .expect("a race has a peer")
    }

    /// The fastest peer's time over ours.
    pub(super) fn ratio(&self) -> f64 {
        self.fastest_peer().seconds / self.ours.seconds
    }

    /// The share by which the first peer's value exceeds ours, or zero if only rounding parts them.
    pub(super) fn peer_excess(&self) -> Option<f64> {
        let excess = self.peers[0].value? / self.ours.value? - 1.0;
        Some(if excess.abs() < 1e-10 { 0.0 } else { excess })
    }

    /// Whether the row enters its suite's mean and the plot.
    pub(super) fn counts(&self, suite: Suite) -> bool {
        let peer = self.fastest_peer().seconds;
        match suite {
            Suite::Calls | Suite::Planted | Suite::Kmeans | Suite::Communities => true,
            Suite::Yardsticks => false,
            Suite::Dimacs | Suite::Networks => {
                peer.max(self.ours.seconds) > MEASURABLE
                    && (self.ours.finished || self.fastest_peer().finished)
            }
            Suite::Sdplib => peer > MEASURABLE,
        }
    }

    /// The ratio, as a bound if a runner was stopped.
    pub(super) fn ratio_text(&self) -> String {
        let relation = match (self.ours.finished, self.fastest_peer().finished) {
            (true, true) => "",
            (true, false) => "> ",
            (false, true) => "< ",
            (false, false) => return "unknown".into(),
        };
        format!("{relation}{}", figure(self.ratio()))
    }
}

/// Three significant digits, without an exponent.
pub(super) fn figure(value: f64) -> String {
    format!(
        "{value:.*}",
        (2.0 - value.log10().floor()).clamp(0.0, if value < 1e-3 { 5.0 } else { 4.0 }) as usize
    )
}

/// The fastest of up to five runs; no further run starts after a second in all.
pub(super) fn fastest(command: &mut Command, cap: Option<f64>) -> Result<Run> {
    let mut best = measure(command, cap)?;
    let mut spent = best.seconds;
    for _ in 1..5 {
        if spent > 1.0 {
            break;
        }
        let run = measure(command, cap)?;
        spent += run.seconds;
        if run.seconds < best.seconds {
            best = run;
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stopped_runner_gives_only_a_bound() {
        let time = |seconds, finished| Time {
            seconds,
            finished,
            ..Time::default()
        };
        let cases = [
            (true, true, "4.00"),
            (true, false, "> 4.00"),
            (false, true, "< 4.00"),
            (false, false, "unknown"),
        ];
        for (ours, peer, text) in cases {
            let race = Race {
                ours: time(0.5, ours),
                peers: vec![time(9.0, true), time(2.0, peer)],
                ..Race::default()
            };
            assert_eq!(race.ratio_text(), text);
        }
    }

    #[test]
    fn a_process_is_stopped_at_its_cap() {
        let run = fastest(Command::new("sleep").arg("1000"), Some(0.05)).unwrap();
        assert!(!Time::of("sleep", &run).finished);
    }
}
