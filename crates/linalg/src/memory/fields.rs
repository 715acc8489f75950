//! The kernel's tables of counters.

/// The number on the line that begins with the word `name`.
pub(super) fn field(table: &str, name: &str) -> Option<u64> {
    table.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}
