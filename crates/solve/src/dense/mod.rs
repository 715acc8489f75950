//! Dense sets: peeling and swaps give answers, and flows a bound. What is left of the gap goes to the clustering of a core.

mod loads;
mod search;

use planted_certify::check::DenseStep;
use planted_certify::check::kernel::Sets;
use planted_certify::{Proof, Step};
use planted_linalg::pace;
use planted_model::{Clustering, Dense, DenseGoal, Input, Instance, Network, Posed};

use crate::clusterings;
use crate::engine::clock::Clock;
use crate::engine::family::{Family, only_by_default};
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::error::SolveError;
use crate::settings::Settings;
use crate::tuning::MAX_RELAXED_ORDER;
use search::{Peeling, Set};

const DEGREES: &str = "degrees";
const FLOW: &str = "a flow";
/// The vertices that a first search for a size may look at, and a later one.
const WORK: [usize; 2] = [10_000_000, 300_000_000];
/// A relaxation needs the time of so many eigendecompositions to gain anything.
const LEAST_EIGENS: f64 = 8.0;
/// For a clustering, a core that keeps more than this share of the vertices is not worth a run of its own.
const WIDEST_CORE: f64 = 0.8;

impl Family for Dense<'_> {
    fn bytes(&self) -> usize {
        20 * self.network.entries() + 100 * self.items()
    }

    fn prepare(&self, run: &Run) -> Result<Option<f64>, SolveError> {
        only_by_default(run).map(|()| None)
    }

    fn solve(&self, best: &mut Incumbent) {
        let mut solver = Solver::new(&self.network, best);
        match self.goal {
            DenseGoal::Densest => _ = solver.densest(),
            DenseGoal::Size(size) => solver.of_size(self, size),
            DenseGoal::Density(density) => solver.of_density(self, density),
        }
    }
}

/// The same answers and bounds for one group by mean weight, if that has given similarities.
pub(crate) fn begin(clustering: &Clustering, best: &mut Incumbent) -> Option<()> {
    let (sizes @ [least, most], order) = (clustering.constraints().sizes, clustering.items());
    (least <= most && (clustering.network().is_some() || order <= MAX_RELAXED_ORDER))
        .then_some(())?;
    let network = &clustering.as_dense()?;
    let mut solver = Solver::new(network, best);
    solver
        .best
        .prove_surely(vec![DenseStep::Degrees.into()], DEGREES);
    let densest = solver.densest().0;
    let size = densest.vertices.len().clamp(least, most);
    if size != densest.vertices.len() {
        solver.search(&densest, size, WORK[0], f64::MAX);
    }
    let level = solver.best.value() / 2.0 * (1.0 + 0.9 * solver.best.run.settings.gap);
    if level > 0.0 && most < densest.vertices.len() && solver.is_narrow(level) {
        let (score, proof, method) = solver.relax(sizes, level, 1.0)?;
        solver.best.accept(2.0 * score, Ok(proof), method);
    }
    Some(())
}

struct Solver<'s, 'a> {
    network: &'s Network,
    peeling: Peeling<'s>,
    best: &'s mut Incumbent<'a>,
    /// Whether a core has held a set that is too small, and better.
    has_met_rival: bool,
    /// The size and the ratio of the last set from a core that beat the answer's ratio, but not the level.
    smaller: Option<(usize, f64)>,
}

impl<'s, 'a> Solver<'s, 'a> {
    fn new(network: &'s Network, best: &'s mut Incumbent<'a>) -> Self {
        best.enter("peeling");
        Self {
            network,
            peeling: Peeling::new(network, best.run.settings.seed),
            best,
            has_met_rival: false,
            smaller: None,
        }
    }

    fn offer(&mut self, set: &Set) -> bool {
        self.best.offer(vec![set.vertices.clone()])
    }

    fn search(&mut self, start: &Set, size: usize, work: usize, enough: f64) -> Set {
        let found = self
            .peeling
            .search(start, size, (work, enough), self.best.run);
        self.offer(&found);
        found
    }

    fn incumbent(&self) -> Set {
        Set::new(self.network, self.best.groups().concat())
    }

    fn balance(&self, level: f64) -> Option<(DenseStep, Set)> {
        loads::balance(self.network, self.peeling.core(level), self.best.run)
    }

    /// The set with the greatest ratio, by Dinkelbach's method, and the step that proves it.
    fn densest(&mut self) -> (Set, Option<DenseStep>) {
        let ratio = |count: usize| self.peeling.weights[count] / count as f64;
        let count = (1..=self.network.order()).max_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
        let mut set = self.peeling.first(count.unwrap_or(0));
        self.offer(&set);
        while self.best.goes_on_to("balancing loads")
            && let Some((step, above)) = self.balance(set.ratio())
        {
            if above.ratio() <= set.ratio() * (1.0 + 1e-13) {
                self.best.prove_surely(vec![step.clone().into()], FLOW);
                return (set, Some(step));
            }
            set = above;
            self.offer(&set);
        }
        (set, None)
    }

    fn of_size(&mut self, posed: &Dense, size: usize) {
        let enough = self.best.bound();
        self.search(&self.peeling.first(size), size, WORK[0], enough);
        let densest = self.densest().0;
        self.bracket(size, densest, &[]);
        let mut tried = None;
        while tried.replace(self.best.value()) != Some(self.best.value())
            && self.best.goes_on_to("improving")
        {
            self.search(
                &self.incumbent(),
                size,
                WORK[1].min(3000 * self.network.entries()),
                self.best.bound(),
            );
            let allowed = self.best.value() * 0.9 * self.best.run.settings.gap;
            let weight = self.best.value() + allowed.max(0.99 * posed.grid.step());
            tried = Some(self.best.value());
            if let Some((ratio, proof, method)) = self.relax([size; 2], weight / size as f64, 1.0) {
                self.best
                    .accept(posed.score(size, ratio), Ok(proof), method);
            }
        }
    }

    /// Where the `size` is above that of the densest set, finds the level at which loads bound it best.
    fn bracket(&mut self, size: usize, mut inner: Set, opening: &[Step]) {
        let mut outer = self.peeling.first(self.network.order());
        while (inner.vertices.len() + 1..outer.vertices.len()).contains(&size)
            && self.best.goes_on_to("balancing loads")
        {
            let level = (outer.weight - inner.weight).max(0.0)
                / (outer.vertices.len() - inner.vertices.len()) as f64;
            let Some((step, above)) = self.balance(level) else {
                return;
            };
            self.best
                .prove_surely([opening, &[step.into()]].concat(), FLOW);
            match above.vertices.len() {
                count if !(inner.vertices.len() + 1..outer.vertices.len()).contains(&count) => {
                    break;
                }
                count if count <= size => inner = above,
                _ => outer = above,
            }
        }
        for start in [inner, outer]
            .iter()
            .filter(|set| set.vertices.len().abs_diff(size) <= size / 2)
        {
            if self.best.is_open() {
                self.search(start, size, 0, f64::MAX);
            }
        }
    }

    fn of_density(&mut self, posed: &Dense, density: f64) {
        let (order, needed) = (posed.items(), |size: usize| {
            Dense::needed(density, size).high()
        });
        let count = (1..=order)
            .rfind(|&count| self.peeling.weights[count] >= needed(count) * (1.0 + 1e-13));
        self.offer(&self.peeling.first(1));
        self.offer(&self.peeling.first(count.unwrap_or(1)));
        self.grow(density, WORK[0]);
        let opening = |size: usize| Step::from(DenseStep::Size(size as u32));
        let (densest, step) = self.densest();
        let least = self.best.value() as usize + 1;
        let mut cheap = vec![(DenseStep::Degrees, DEGREES)];
        cheap.extend(step.map(|step| (step, FLOW)));
        for (step, method) in cheap.into_iter().rev() {
            let (mut open, mut refuted) = (least - 1, self.best.bound() as usize + 1);
            while refuted - open > 1 {
                let size = open.midpoint(refuted);
                self.best
                    .prove_surely(vec![opening(size), step.clone().into()], method);
                *(if self.best.bound() < size as f64 {
                    &mut refuted
                } else {
                    &mut open
                }) = size;
            }
        }
        if self.best.is_open() {
            self.bracket(least, densest, &[opening(least)]);
        }
        if self.best.goes_on_to("improving") {
            self.grow(density, WORK[1].min(3000 * self.network.entries()));
        }
        // The next size would close the gap. Failing that, a larger one narrows it.
        let mut undecided = 0;
        while self.best.is_open() {
            let (value, bound) = (self.best.value() as usize, self.best.bound() as usize);
            let size = if undecided <= value {
                value + 1
            } else {
                undecided + 1 + (bound - undecided.min(bound)) / 4
            };
            if size > bound || self.best.run.settings.guess_only {
                return;
            }
            let weight = posed.grid.round_down(Dense::needed(density, size).low())
                + 0.99 * posed.grid.step();
            let weight = if posed.grid.step() > 1e-6 * weight {
                weight
            } else {
                needed(size) * (1.0 - 1e-6)
            };
            if let Some((ratio, proof, method)) = self.relax([size; 2], weight / size as f64, 0.4) {
                self.best.accept(
                    posed.score(size, ratio),
                    Ok(Proof::from(vec![opening(size)]).then(proof)),
                    method,
                );
            }
            undecided = if self.best.bound() < size as f64 {
                undecided
            } else {
                size
            };
        }
    }

    /// Looks for ever larger sets of this `density`, with so much `work` for each size.
    fn grow(&mut self, density: f64, work: usize) {
        let mut step = 1;
        while self.best.is_open() {
            let (start, before) = (self.incumbent(), self.best.value());
            let size = (start.vertices.len() + step).min(self.network.order());
            self.search(
                &start,
                size,
                if step == 1 { work } else { 0 },
                Dense::needed(density, size).high(),
            );
            step = match self.best.value() > before {
                true => 2 * step,
                false if step > 1 => 1,
                false => return,
            };
        }
    }

    fn is_narrow(&self, level: f64) -> bool {
        self.peeling.core(level).kept.len() as f64 <= WIDEST_CORE * self.network.order() as f64
    }

    /// Tries to bound the ratio by `level`, with a clustering that has this `share` of the time. Gives its bound, steps and method.
    fn relax(
        &mut self,
        sizes: [usize; 2],
        level: f64,
        share: f64,
    ) -> Option<(f64, Proof, &'static str)> {
        let (outer, known) = (self.best.run, self.incumbent());
        self.best.goes_on_to("relaxing").then_some(())?;
        let start = self.peeling.search(&known, sizes[1], (0, 0.0), outer);
        // In a core a smaller set with a greater ratio would stand in the way.
        let has_rival =
            (1..sizes[0]).any(|count| self.peeling.weights[count] > level * count as f64);
        let core = Some(self.peeling.core(level)).filter(|_| !has_rival && !self.has_met_rival);
        let names = core.as_ref().map_or_else(
            || (0..self.network.order() as u32).collect(),
            |core| core.kept.clone(),
        );
        if names.len() > MAX_RELAXED_ORDER
            || !outer.has_time(
                "the relaxation",
                pace::eigen(names.len()).mul_f64(LEAST_EIGENS / share),
            )
        {
            return None;
        } else if let Some(core) = core.clone().filter(|_| names.is_empty()) {
            return Some((
                level,
                vec![DenseStep::Loads(core, Default::default()).into()].into(),
                DEGREES,
            ));
        }
        let network = &self.network.among(&names);
        let problem = Sets {
            network,
            sizes: if core.is_some() { [1, sizes[1]] } else { sizes },
        }
        .problem();
        let instance = &Instance::new(Input::Network(network), &problem).ok()?;
        let place = |&v: &usize| names.binary_search(&(v as u32)).ok();
        let first = Set::new(network, start.vertices.iter().filter_map(place).collect());
        // The clustering's gap is from its own best answer, which in a core may be a smaller set.
        let smaller = self
            .smaller
            .filter(|it| core.is_some() && it.0 <= sizes[1] && it.1 < level);
        let assumed = first
            .ratio()
            .max(start.ratio())
            .max(smaller.map_or(0.0, |it| it.1));
        let settings = Settings {
            gap: (level / assumed - 1.0).clamp(1e-9, 0.9),
            time_limit: outer.clock.time_left().map(|left| left.mul_f64(share)),
            progress: None,
            ..outer.settings.clone()
        };
        let run = Run::new(instance, &problem, &settings, Clock::start(&settings));
        let (Instance::Clustering(clustering), Ok(mut inner)) =
            (instance, Incumbent::new(&run, None))
        else {
            return None;
        };
        inner.offer(vec![first.vertices]);
        clusterings::solve(clustering, &mut inner);
        outer.take_over(&run);
        let found = Set::new(
            self.network,
            inner
                .groups()
                .iter()
                .flatten()
                .map(|&v| names[v] as usize)
                .collect(),
        );
        self.search(&found, sizes[1], 0, 0.0);
        self.offer(&found);
        if core.is_some() && found.vertices.len() < sizes[0] && found.ratio() > level {
            self.has_met_rival = true;
            return self.relax(sizes, level, share);
        }
        let is_short = Sets::ratio_of(inner.score()) > level
            && (assumed * (1.0 + 1e-9)..level).contains(&found.ratio());
        if core.is_some() && is_short && !outer.clock.stopped() {
            self.smaller = Some((found.vertices.len(), found.ratio()));
            return self.relax(sizes, level, share);
        }
        let ((score, proof), floor) = (
            inner.certified().clone(),
            core.as_ref().map_or(0.0, |_| level),
        );
        let opening = Vec::from_iter(core.map(|core| Step::from(DenseStep::Core(core))));
        Some((
            Sets::ratio_of(score).max(floor),
            Proof::from(opening).then(proof),
            inner.method(),
        ))
    }
}
