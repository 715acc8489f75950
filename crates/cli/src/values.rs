//! Parsers for the values of options.

use std::time::Duration;

/// A limit this long is as good as none, and a deadline after it still fits the clock.
const LONGEST_SECONDS: f64 = 1e9;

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
