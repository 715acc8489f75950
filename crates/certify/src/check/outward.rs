//! Arithmetic whose result is never below the exact one.

pub(super) fn add(a: f64, b: f64) -> f64 {
    let sum = a + b;
    if sum == 0.0 || a == 0.0 || b == 0.0 {
        sum
    } else {
        sum.next_up()
    }
}

pub(super) fn sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    terms.into_iter().fold(0.0, add)
}

pub(super) fn mul(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 1.0 {
        a * b
    } else {
        (a * b).next_up()
    }
}

/// At least a/w for every w within the relative `error`, at most ½, of the positive `mass`.
pub(super) fn per_mass(a: f64, mass: f64, error: f64) -> f64 {
    let quotient = if a == 0.0 || mass == 1.0 {
        a
    } else {
        (a / mass).next_up()
    };
    add(quotient, mul(2.0 * error, quotient.abs()))
}
