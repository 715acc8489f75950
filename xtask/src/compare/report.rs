//! The tables of the races, and their summaries.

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
    let counted: Vec<_> = races.iter().filter(|race| race.counts(suite)).collect();
    let mean = (counted.iter().map(|race| race.ratio().ln()).sum::<f64>()
        / counted.len().max(1) as f64)
        .exp();
    let relation = if counted.iter().all(|race| race.fastest_peer().finished) {
        ""
    } else {
        "at least "
    };
    let mean = format!(
        "Over the {} of {} that count, the geometric mean of the ratio is {relation}**{}**.",
        counted.len(),
        races.len(),
        figure(mean)
    );
    let behind = names(&|race| race.counts(suite) && race.ratio() < 1.0);
    let slow_checks = names(&|race| race.verify_seconds > Some(race.ours.seconds));
    match suite {
        Suite::Planted | Suite::Yardsticks => {
            format!("`verify` slower than the solve: {slow_checks}.")
        }
        Suite::Dimacs | Suite::Networks => format!(
            "{mean}\nSlower than the peer: {behind}.\nNot proved within the limit: {}.",
            names(&|race| !race.ours.finished),
        ),
        Suite::Sdplib => format!(
            "{mean}\nSlower than the fastest peer: {behind}.\nAll six errors are within 1e-7 on {} problems, and with CSDP on {}.",
            races.iter().filter(|race| race.ours.accurate).count(),
            races.iter().filter(|race| race.peers[0].accurate).count(),
        ),
        Suite::Communities => format!(
            "Slower than the peer: {behind}.\nA worse value than the peer's: {}.",
            names(&|race| race.peer_excess().is_some_and(|excess| excess > 0.0))
        ),
        Suite::Kmeans => format!(
            "{mean}\nA worse value than scikit-learn's: {}.",
            names(&|race| race.peer_excess().is_some_and(|excess| excess < 0.0)),
        ),
    }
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
