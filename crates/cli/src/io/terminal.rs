//! Results on standard output; progress, notes and errors on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use planted_report::wording::{printable, spell_hidden};
use serde::Serialize;

/// Prints a result and ends its line.
pub(crate) fn print(result: impl Display) -> Result<()> {
    let mut out = io::stdout().lock();
    unless_closed(writeln!(out, "{result}").and_then(|()| out.flush()))
        .context("cannot write to standard output")
}

/// Prints a result as one line of JSON.
pub(crate) fn print_json(result: &impl Serialize) -> Result<()> {
    // Such characters occur only inside strings, where an escape means the same to any parser.
    let escape = |c: char| {
        let mut units = [0; 2];
        let units = c.encode_utf16(&mut units).iter();
        units.map(|unit| format!("\\u{unit:04x}")).collect()
    };
    print(spell_hidden(&serde_json::to_string(result)?, escape))
}

/// A reader such as `head` closes its pipe when it has seen enough, which is no failure.
pub(crate) fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes `kind: message` to standard error.
pub(crate) fn tell(kind: &str, message: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string()));
}

/// A line that shows the time and the latest `set_message`, and is cleared when dropped.
///
/// It is hidden when `quiet` or when standard error is not a terminal.
pub(crate) fn progress_line(quiet: bool) -> ProgressBar {
    if quiet || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3}  {wide_msg}")
        .expect("the template is valid");
    let line = ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    line.enable_steady_tick(Duration::from_millis(100));
    line
}
