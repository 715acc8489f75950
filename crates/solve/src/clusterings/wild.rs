//! Takes wild rows out of a table, since beside them the rest is lost in the rounding.

use planted_certify::{Proof, Step};
use planted_model::{Clustering, Distances, Instance, left_out};

use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::settings::Settings;

/// A row is wild if its square from the middle of the table is this many times those of all tame rows.
const WILD: f64 = 100.0;

/// Solves the table without its wild rows. Returns whether it had any.
pub(super) fn solve_apart(
    clustering: &Clustering,
    points: &Distances,
    best: &mut Incumbent,
) -> bool {
    let rows = wild_rows(clustering, points);
    let Some(rest) = rows.first().and_then(|_| clustering.without(&rows)) else {
        return false;
    };
    let opening = Step::Alone(rows.iter().map(|&row| row as u32).collect());
    let (groups, instance) = (clustering.k() - rest.k(), Instance::Clustering(rest));
    let settings = Settings {
        start: None,
        ..best.run.settings.clone()
    };
    let run = Run::new(&instance, best.run.problem, &settings, best.run.clock);
    let (Instance::Clustering(rest), Ok(mut inner)) = (&instance, Incumbent::new(&run, None))
    else {
        return false;
    };
    super::kmeans::solve(rest, rest.points().expect("they are points"), &mut inner);
    best.run.take_over(&run);

    let kept = left_out(std::slice::from_ref(&rows), clustering.items());
    let lifted = |group: &Vec<usize>| group.iter().map(|&item| kept[item]).collect();
    let own = rows[..groups].iter().map(|&row| vec![row]);
    best.offer(inner.groups().iter().map(lifted).chain(own).collect());
    // No wild row is near any other, so sharing a group costs more than all the rest.
    let (score, proof) = inner.certified().clone();
    best.accept(
        score,
        Ok(Proof::from(vec![opening]).then(proof)),
        inner.method(),
    );
    true
}

/// The most rows, ascending, that can be by themselves and lie far from the rest and from each other.
fn wild_rows(clustering: &Clustering, points: &Distances) -> Vec<usize> {
    let most = clustering.k() - 1 + clustering.constraints().most_left_out;
    let most = most.min(points.items() / 4).min(100);
    let mut squares = Vec::from_iter((0..points.items()).map(|row| (points.remoteness(row), row)));
    let (far, middle, near) = squares.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0));
    far.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut tame = middle.0 + near.iter().map(|row| row.0).sum::<f64>();
    for count in (1..=most).rev() {
        let rows = || far[..count].iter().map(|row| row.1);
        let is_alone = |i| rows().all(|j| i == j || points.squared(i, j).low() > WILD * tame);
        if far[count - 1].0 > WILD * tame && tame > 0.0 && rows().all(is_alone) {
            let mut rows = Vec::from_iter(rows());
            rows.sort_unstable();
            return rows;
        }
        tame += far[count - 1].0;
    }
    Vec::new()
}
