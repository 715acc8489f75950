//! The tables of the races, and their summaries.

use std::collections::BTreeMap;

use super::race::{Race, Suite, Time, figure};

fn seconds(time: &Time) -> String {
    format!(
        "{}{}",
        if time.finished { "" } else { "> " },
        figure(time.seconds)
    )
}

pub(super) fn table(suite: Suite, races: &[Race]) -> String {
    let header = match suite {
        Suite::Calls => {
            "| call | Python (s) | MB | `verify` (s) | shell (s) | peer | peer (s) | MB | ratio | our value | the peer's |"
        }
        Suite::Planted => {
            "| instance | `planted` (s) | MB | `verify` (s) | peer | peer (s) | ratio |"
        }
        Suite::Yardsticks => {
            "| instance | `planted` (s) | MB | `verify` (s) | yardstick | its time (s) | ours, in yardsticks |"
        }
        Suite::Networks => {
            "| problem | `planted` (s) | HiGHS (s) | ratio | `planted`'s answer | HiGHS's answer |"
        }
        Suite::Communities => {
            "| network | `planted` (s) | peer | peer (s) | ratio | `planted`'s modularity | the peer's |"
        }
        Suite::Dimacs => "| graph | `planted` (s) | Cliquer (s) | ratio |",
        Suite::Sdplib => {
            "| problem | `planted` (s) | CSDP (s) | SDPA (s) | DSDP (s) | Clarabel (s) | ratio | `planted` (MB) | CSDP (MB) | errors within 1e-7 |"
        }
        Suite::Kmeans => {
            "| table | `planted` (s) | scikit-learn (s) | ratio | `planted`'s value | scikit-learn's value | higher by |"
        }
    };
    let rule = format!("|---|{}", "--:|".repeat(header.matches('|').count() - 2));
    let lines: Vec<_> = [header.into(), rule]
        .into_iter()
        .chain(races.iter().map(|race| row(suite, race)))
        .collect();
    lines.join("\n")
}

pub(super) fn row(suite: Suite, race: &Race) -> String {
    let (ours, peer) = (&race.ours, &race.peers[0]);
    let cells = match suite {
        Suite::Calls => {
            let value = |time: &Time| {
                time.value.map_or("".into(), |value| {
                    if value.abs() < 1e-3 {
                        format!("{value:.0e}")
                    } else {
                        planted_model::words::real(value)
                    }
                })
            };
            let [verify, shell] =
                [race.verify_seconds, race.shell_seconds].map(|it| it.map_or("".into(), figure));
            let megabytes = if peer.finished {
                peer.megabytes.to_string()
            } else {
                "".into()
            };
            vec![
                ours.megabytes.to_string(),
                verify,
                shell,
                peer.runner.clone(),
                seconds(peer),
                megabytes,
                race.ratio_text(),
                value(ours),
                value(peer),
            ]
        }
        Suite::Planted | Suite::Yardsticks => vec![
            ours.megabytes.to_string(),
            race.verify_seconds.map_or("".into(), figure),
            peer.runner.clone(),
            seconds(peer),
            match suite {
                Suite::Planted => race.ratio_text(),
                _ => figure(1.0 / race.ratio()),
            },
        ],
        Suite::Networks => {
            let value = |time: &Time| time.value.map_or("".into(), |value| value.to_string());
            vec![seconds(peer), race.ratio_text(), value(ours), value(peer)]
        }
        Suite::Communities => {
            let value = |time: &Time| time.value.map_or("".into(), |value| format!("{value:.6}"));
            vec![
                peer.runner.clone(),
                seconds(peer),
                race.ratio_text(),
                value(ours),
                value(peer),
            ]
        }
        Suite::Dimacs => vec![seconds(peer), race.ratio_text()],
        Suite::Sdplib => {
            let accurate = match (ours.accurate, peer.accurate) {
                (true, true) => "both",
                (true, false) => "`planted`",
                (false, true) => "CSDP",
                (false, false) => "neither",
            };
            let of = |runner: &str| {
                let time = race.peers.iter().find(|time| time.runner == runner);
                time.map_or("no answer".into(), seconds)
            };
            vec![
                seconds(peer),
                of("SDPA"),
                of("DSDP"),
                of("Clarabel"),
                race.ratio_text(),
                ours.megabytes.to_string(),
                peer.megabytes.to_string(),
                accurate.into(),
            ]
        }
        Suite::Kmeans => {
            let value = |time: &Time| time.value.map_or("".into(), |value| format!("{value:.6e}"));
            vec![
                seconds(peer),
                race.ratio_text(),
                value(ours),
                value(peer),
                race.peer_excess()
                    .map_or("".into(), |excess| format!("{:.4}%", 100.0 * excess)),
            ]
        }
    };
    format!(
        "| {} | {} | {} |",
        race.name,
        seconds(ours),
        cells.join(" | ")
    )
}

/// A suite's result in a few sentences, with its losses.
pub(super) fn summary(suite: Suite, races: &[Race]) -> String {
    let names = |chosen: &dyn Fn(&Race) -> bool| {
        let names: Vec<_> = races
            .iter()
            .filter(|race| chosen(race))
            .map(|race| race.name.as_str())
            .collect();
        if names.is_empty() {
            "none".into()
        } else {
            names.join("; ")
        }
    };
    let behind = format!("Slower than the peer: {}.", names(&is_behind));
    let slow_checks = names(&|race| race.verify_seconds > Some(race.ours.seconds));
    let rest = match suite {
        Suite::Yardsticks => return format!("`verify` slower than the solve: {slow_checks}."),
        Suite::Calls | Suite::Planted => format!("`verify` slower than the solve: {slow_checks}."),
        Suite::Dimacs | Suite::Networks => format!(
            "Not proved within the limit: {}.",
            names(&|race| !race.ours.finished)
        ),
        Suite::Sdplib => format!(
            "All six errors are within 1e-7 on {} problems, and with CSDP on {}.",
            races.iter().filter(|race| race.ours.accurate).count(),
            races.iter().filter(|race| race.peers[0].accurate).count(),
        ),
        Suite::Communities => format!(
            "A worse value than the peer's: {}.",
            names(&|race| race.peer_excess().is_some_and(|excess| excess > 0.0))
        ),
        Suite::Kmeans => format!(
            "A worse value than scikit-learn's: {}.",
            names(&|race| race.peer_excess().is_some_and(|excess| excess < 0.0))
        ),
    };
    format!("{behind}\n{rest}")
}

fn is_behind(race: &Race) -> bool {
    race.ratio() < 1.0 && race.fastest_peer().finished
}

/// One line for each suite that has rivals.
pub(super) fn overview(results: &BTreeMap<Suite, Vec<Race>>) -> String {
    let line = |(&suite, races): (&Suite, &Vec<Race>)| {
        let counted = Vec::from_iter(races.iter().filter(|race| race.counts(suite)));
        let mean = (counted.iter().map(|race| race.ratio().ln()).sum::<f64>()
            / counted.len() as f64)
            .exp();
        let relation = if counted.iter().all(|race| race.fastest_peer().finished) {
            ""
        } else {
            "> "
        };
        let behind = Vec::from_iter(races.iter().filter(|race| is_behind(race)));
        let longest = behind
            .iter()
            .map(|race| race.ours.seconds)
            .reduce(f64::max)
            .map_or("".into(), figure);
        let [title, peer] = suite.title();
        (!counted.is_empty()).then(|| format!(
            "\n| [{title}](performance/races.md#{}) | {peer} | {relation}{} | {} of {} | {} | {longest} |",
            title.to_lowercase().replace(' ', "-"), figure(mean), counted.len(), races.len(), behind.len(),
        ))
    };
    let header = "| race | against | ratio | rows in the mean | rows lost | the longest of those (s) |\n|---|---|--:|--:|--:|--:|";
    header.to_owned() + &String::from_iter(results.iter().filter_map(line))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(crate) fn race(name: &str, ours: f64, peer: f64) -> Race {
        let time = |seconds| Time {
            seconds,
            finished: true,
            ..Time::default()
        };
        Race {
            name: name.into(),
            ours: time(ours),
            peers: vec![time(peer)],
            ..Race::default()
        }
    }

    #[test]
    fn a_worse_value_is_named_unless_it_is_rounding() {
        let races =
            [("better", 0.9), ("tied", 1.0 + 1e-13), ("worse", 1.001)].map(|(name, value)| {
                let mut race = race(name, 1.0, 2.0);
                (race.ours.value, race.peers[0].value) = (Some(value), Some(1.0));
                race
            });
        assert!(summary(Suite::Kmeans, &races).ends_with("scikit-learn's: worse."));
    }
}
