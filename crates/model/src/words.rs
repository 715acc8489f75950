//! Numbers in sentences.

/// `1 vertex`, `2 vertices`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// `value` to so many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

/// A number to seven significant digits.
pub fn real(value: f64) -> String {
    // Adding zero turns −0 into 0.
    match rounded(value, 7) + 0.0 {
        value if value == 0.0 || (1e-4..1e9).contains(&value.abs()) => value.to_string(),
        value => format!("{value:e}"),
    }
}
