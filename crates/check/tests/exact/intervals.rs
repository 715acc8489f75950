//! Every operation encloses its exact result.

use num_traits::{Signed, Zero};
use planted_check::model::Interval;
use rand::RngExt;

use crate::numbers::{Exact, exact, exp, rng, wild};

#[track_caller]
fn assert_encloses(interval: Interval, number: &Exact) {
    let (low, high) = (interval.low(), interval.high());
    assert!(
        low == f64::NEG_INFINITY || exact(low) <= *number,
        "{interval:?}"
    );
    assert!(
        high == f64::INFINITY || exact(high) >= *number,
        "{interval:?}"
    );
}

#[test]
fn chains_of_operations_on_numbers_of_every_size() {
    let (rng, mut finite) = (&mut rng(1), 0);
    for _ in 0..1500 {
        let start = wild(rng, 1.0);
        let mut known = vec![(Interval::of(start), exact(start))];
        for _ in 0..4 {
            let fresh = wild(
                rng,
                known[known.len() - 1]
                    .0
                    .estimate()
                    .clamp(-1e300, 1e300)
                    .max(0.0),
            );
            known.push((Interval::of(fresh), exact(fresh)));
            let [(a, x), (b, y)] =
                [(); 2].map(|()| known[rng.random_range(0..known.len())].clone());
            let (interval, number) = match rng.random_range(0..8) {
                0 => (a + b, x + y),
                1 => (a - b, x - y),
                2 | 3 => (a * b, x * y),
                4 if y.is_positive() => (a / b, x / y),
                5 => (a.square(), &x * &x),
                6 => (a.positive_part(), x.max(Exact::zero())),
                _ => (a.abs(), x.abs()),
            };
            assert_encloses(interval, &number);
            finite += usize::from((interval.high() - interval.low()).is_finite());
            known.push((interval, number));
        }
    }
    assert!(
        (3000..6000).contains(&finite),
        "{finite} results were finite"
    );
}

#[test]
fn a_sum_is_rounded_only_if_it_must_be() {
    let rng = &mut rng(2);
    for _ in 0..5000 {
        let a = wild(rng, 1.0);
        let b = wild(rng, a);
        let sum = Interval::of(a) + Interval::of(b);
        let is_exact = (a + b).is_finite() && exact(a + b) == exact(a) + exact(b);
        assert_eq!(
            sum.high(),
            if is_exact {
                sum.low()
            } else {
                sum.low().next_up()
            }
        );
    }
}

#[test]
fn what_is_no_number_proves_nothing() {
    let zero_or_one = Interval::ZERO.hull(Interval::ONE);
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(Interval::of);
    for unknown in odd.into_iter().chain([Interval::ONE / zero_or_one]) {
        for result in [
            unknown + Interval::ONE,
            unknown * zero_or_one,
            unknown - unknown,
        ] {
            assert_eq!(
                (result.low(), result.high()),
                (f64::NEG_INFINITY, f64::INFINITY)
            );
        }
    }
}

#[test]
fn exponentials_down_to_underflow() {
    let rng = &mut rng(3);
    for _ in 0..300 {
        let x = -[760.0, 30.0, 1e-3][rng.random_range(0..3)] * rng.random::<f64>();
        let y = x * (1.0 + [0.0, 1e-15, 0.1][rng.random_range(0..3)]);
        for end in [x, y] {
            assert_encloses(
                Interval::of(x).hull(Interval::of(y)).exp(),
                &exp(&exact(end)),
            );
        }
    }
}

#[test]
fn sums_in_plain_doubles() {
    let rng = &mut rng(4);
    for length in 0..70 {
        let scale = 10_f64.powi([-170, -160, -100, 0, 100][length % 5]);
        let [a, b, scales] = [scale, scale, 3.0]
            .map(|size| Vec::from_iter((0..length).map(|_| size * rng.random::<f64>())));
        let squares = (0..length).map(|i| ((exact(a[i]) - exact(b[i])) * exact(scales[i])).pow(2));
        assert_encloses(Interval::squared_distance(&a, &b, &scales), &squares.sum());
        let pairs = (0..length).map(|i| (Interval::of(a[i]), Interval::of(b[i])));
        let signed = Vec::from_iter(b.iter().map(|b| b - scale / 2.0));
        let terms = (0..length).map(|i| exact(a[i]) * (exact(signed[i]) - exact(scale / 3.0)));
        assert_encloses(
            Interval::sum_over(&a, &signed, |a, b| a * (b - scale / 3.0)),
            &terms.sum(),
        );
        let products = (0..length).map(|i| exact(a[i]) * exact(b[i]));
        assert_encloses(Interval::sum_of_products(pairs), &products.sum());
    }
}
