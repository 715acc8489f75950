//! Shows the libraries' log on standard error.

use std::time::Instant;

use log::{LevelFilter, Log, Metadata, Record};

use super::terminal;

struct Verbose(Instant);

impl Log for Verbose {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("planted")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            terminal::tell(
                &format!("{:8.3} s", self.0.elapsed().as_secs_f64()),
                record.args(),
            );
        }
    }

    fn flush(&self) {}
}

/// From now on, each line of the log is shown with the seconds since `started`.
pub(crate) fn show_log(started: Instant) {
    if log::set_logger(Box::leak(Box::new(Verbose(started)))).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}
