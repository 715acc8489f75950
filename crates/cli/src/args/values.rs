//! Parsers for the values of options.

use std::time::Duration;

/// A limit this long is as good as none, and a deadline after it still fits the clock.
const LONGEST_SECONDS: f64 = 1e9;
/// Values of k in one run.
const LONGEST_RANGE: usize = 1000;

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::from_secs_f64(seconds.min(LONGEST_SECONDS))),
        _ => Err("expected a number of seconds, such as 30 or 0.5, or `inf`".to_owned()),
    }
}

pub(crate) fn threads(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=1024).contains(count));
    count.ok_or_else(|| "expected a whole number from 1 to 1024".to_owned())
}

pub(crate) fn finite(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| "expected a number, such as 0.5".to_owned())
}

pub(crate) fn positive(text: &str) -> Result<f64, String> {
    let number = finite(text).ok().filter(|&number| number > 0.0);
    number.ok_or_else(|| "expected a number above 0".to_owned())
}

fn fraction(text: &str) -> Result<f64, String> {
    match text.strip_suffix('%') {
        Some(percentage) => finite(percentage).map(|percentage| percentage / 100.0),
        None => finite(text),
    }
}

pub(crate) fn share(text: &str) -> Result<f64, String> {
    let share = fraction(text).ok().filter(|&share| share > 0.0);
    share.ok_or_else(|| "expected a number above 0, such as 0.9 or 90%".to_owned())
}

pub(crate) fn gap(text: &str) -> Result<f64, String> {
    let gap = fraction(text).ok().filter(|gap| (0.0..1.0).contains(gap));
    gap.ok_or_else(|| "expected a fraction from 0 to below 1, such as 1e-6, 0.05 or 5%".to_owned())
}

pub(crate) fn count(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| "expected a whole number of at least 1".to_owned())
}

/// One number of groups, or a range of them with both ends included.
#[derive(Clone, Copy)]
pub(crate) enum GroupCounts {
    One(usize),
    Range(usize, usize),
}

pub(crate) fn group_counts(text: &str) -> Result<GroupCounts, String> {
    let ends = ["..=", "..", "-", ":"]
        .into_iter()
        .find_map(|mark| text.split_once(mark));
    let Some((first, last)) = ends else {
        return count(text)
            .map(GroupCounts::One)
            .map_err(|error| error + ", or a range such as 2..8");
    };
    let (first, last) = (count(first)?, count(last)?);
    if first > last || last - first >= LONGEST_RANGE {
        return Err(format!(
            "expected a rising range of at most {LONGEST_RANGE} values"
        ));
    }
    Ok(GroupCounts::Range(first, last))
}

impl GroupCounts {
    pub(crate) fn first(self) -> usize {
        let (Self::One(first) | Self::Range(first, _)) = self;
        first
    }
}
