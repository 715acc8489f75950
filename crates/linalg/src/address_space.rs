//! The caps of `ulimit -v` and `ulimit -d`, which count memory that is mapped but never touched.

/// The bytes that `ulimit -v` and `ulimit -d` leave beyond what is mapped now, or `None` without a cap.
#[cfg(target_os = "linux")]
pub fn room() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    // Each cap with the column of `statm` that counts its pages.
    let caps = [(Resource::As, 0), (Resource::Data, 5)]
        .map(|(resource, column)| Some((getrlimit(resource).current?, column)));
    if caps == [None, None] {
        return None;
    }
    let statm = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let left = |(cap, column): (u64, usize)| {
        let pages = statm.split(' ').nth(column).and_then(|n| n.parse().ok());
        cap.saturating_sub(pages.unwrap_or(0u64) * rustix::param::page_size() as u64)
    };
    caps.into_iter().flatten().map(left).min()
}

/// Only Linux is asked: macOS and Windows do not enforce these caps.
#[cfg(not(target_os = "linux"))]
pub fn room() -> Option<u64> {
    None
}
