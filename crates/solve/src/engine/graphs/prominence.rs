//! Whether an answer stands out from a graph's noise, as a planted one does.

use planted_certify::check::Scores;
use planted_model::{Groups, bits};

use crate::engine::view::FormView;
use crate::tuning::graphs::PROMINENT;

/// `groups` are of the form's items.
pub(crate) fn is_prominent(view: &FormView, groups: &Groups) -> bool {
    let sizes = groups.iter().map(|group| group.len() as f64);
    let smallest = sizes.clone().fold(f64::INFINITY, f64::min);
    let size = match view.form.scores() {
        // A long, thin biclique is what a random graph has of itself.
        Scores::Across { .. } => sizes.product::<f64>().sqrt().min(3.0 * smallest),
        _ => smallest,
    };
    size >= PROMINENT * noise(view)
}

/// Half the norm of a random matrix that is 1 on edges and averages 0, or what uneven degrees
/// alone give such a matrix, if that is more.
pub(crate) fn noise(view: &FormView) -> f64 {
    let sides = view.sides();
    let missing = |i: usize| bits::count(view.form.forbidden().row(i)) as f64;
    let sizes = sides.clone().map(|side| side.len() as f64);
    let total: f64 = sides[0].clone().map(missing).sum();
    let absent = total.max(1.0) / (sizes[0] * sizes[1]);
    let random = ((1.0 - absent) / absent).sqrt() * (sizes[0].sqrt() + sizes[1].sqrt()) / 2.0;
    let uneven = [0, 1].map(|side| {
        let squares = sides[side]
            .clone()
            .map(|i| (missing(i) - total / sizes[side]).powi(2));
        (squares.sum::<f64>() / sizes[1 - side]).sqrt() / absent
    });
    random.max(uneven[0]).max(uneven[1])
}
