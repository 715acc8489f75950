//! From a measure on many centres to k of them.

use super::points::squared_distance;

/// A centre, with the weight of the points that it serves.
pub(super) struct Atom {
    pub(super) weight: f64,
    pub(super) centre: Vec<f64>,
}

/// Merges the pair that adds least to the sum of squares (Ward's rule), until `k` are left.
pub(super) fn merge(mut atoms: Vec<Atom>, k: usize) -> Vec<Vec<f64>> {
    let cost = |a: &Atom, b: &Atom| {
        a.weight * b.weight / (a.weight + b.weight) * squared_distance(&a.centre, &b.centre)
    };
    let nearest = |atoms: &[Atom], i: usize| {
        let others = (0..atoms.len())
            .filter(|&j| j != i)
            .map(|j| (cost(&atoms[i], &atoms[j]), j));
        others
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f64::INFINITY, i))
    };
    let mut partners = Vec::from_iter((0..atoms.len()).map(|i| nearest(&atoms, i)));
    while atoms.len() > k {
        let i = (0..atoms.len())
            .min_by(|&a, &b| partners[a].0.total_cmp(&partners[b].0))
            .expect("k is at least 1");
        let (kept, gone, last) = (i.min(partners[i].1), i.max(partners[i].1), atoms.len() - 1);
        partners.swap_remove(gone);
        let (other, atom) = (atoms.swap_remove(gone), &mut atoms[kept]);
        atom.weight += other.weight;
        let share = other.weight / atom.weight;
        atom.centre
            .iter_mut()
            .zip(other.centre)
            .for_each(|(y, x)| *y += share * (x - *y));
        // A merged pair is no nearer to a third atom than the nearer of the two was.
        for (a, partner) in partners.iter_mut().enumerate() {
            if a == kept || partner.1 == kept || partner.1 == gone {
                *partner = nearest(&atoms, a);
            } else if partner.1 == last {
                partner.1 = gone;
            }
        }
    }
    atoms.into_iter().map(|atom| atom.centre).collect()
}
