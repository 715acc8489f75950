//! The constants that share work between methods, each with how it was chosen.
//!
//! *Work* is counted in units of about a nanosecond, and never timed, so that a run can be repeated.

/// The most items of a relaxation. An iteration then takes about a second, and the run 2 GB.
pub(crate) const MAX_RELAXED_ORDER: usize = 4000;
/// Below this order a second BLAS thread gains little, and stalls badly beside a busy process.
pub(crate) const THREADED_ORDER: usize = 950;
/// The interior-point solver is the faster one up to this many constraints for each item: its
/// twenty or so iterations each factor a matrix with a row for each constraint.
pub(crate) const INTERIOR_CONSTRAINTS_PER_ITEM: usize = 8;

/// The bytes that each spectral stage holds at its peak for each ordered pair of items, beyond the
/// form: its matrices of doubles, counted in the code and rounded up.
pub(crate) mod bytes_per_pair {
    pub(crate) const CLOSED_FORM: usize = 10;
    pub(crate) const COMPLETION: usize = 28;
    pub(crate) const SEARCH: usize = 84;
    pub(crate) const FIRST_ORDER: usize = 150;
}

pub(crate) mod graphs {
    /// A tree gets this many times the work of the spectral stage that follows, so that a graph
    /// which only the tree can close loses at most a third of its time,
    pub(crate) const AHEAD: u64 = 2;
    /// or this many times less where the answer looks planted, and one Cholesky is likely to do.
    pub(crate) const BEHIND: u64 = 16;
    /// In a random graph ϑ is about the noise level, so multipliers cannot prove a clique that is
    /// much smaller. An answer looks planted from this share of it.
    pub(crate) const PROMINENT: f64 = 0.9;
    /// From this order on, the first bound of the relaxation takes seconds, and one Cholesky at the
    /// noise level comes before it.
    pub(crate) const SLOW_ORDER: usize = 1500;
    /// The tree's head start, whatever a factorisation costs: 2 ms closes most small graphs, and
    /// 2 s most networks.
    pub(crate) const HEAD_START: [u64; 2] = [2_000_000, 2_000_000_000];
    /// Guesses get a quarter of the tree's work up to here, when they usually have the optimum,
    /// and then a sixteenth.
    pub(crate) const EARLY_WORK: u64 = 2_000_000_000;
    /// With half an hour's work left a tree will not end, and guesses get as much work as it does.
    pub(crate) const ENDLESS_WORK: u64 = 2_000_000_000_000;

    /// For independent sets, a graph is dense if over one pair in this many is an edge. Its
    /// complement is then searched, and with over `DENSE_DEGREE` neighbours to a vertex, where
    /// reductions hardly ever apply, nothing else is tried.
    pub(crate) const DENSE_ONE_IN: usize = 20;
    pub(crate) const DENSE_DEGREE: usize = 64;
    /// The complement of a sparse component is searched up to this order. Beyond it no tree ends,
    /// and the relaxation would take over 600 MB.
    pub(crate) const COMPLEMENTED_ORDER: usize = 2000;
    /// Before the tree that proves a biclique optimal, another proves this multiple of it, for a run
    /// that is cut short. It costs from a tenth to a quarter as much.
    pub(crate) const FIRST_FLOOR: usize = 2;
    /// If such a tree has not ended after this work, one for this multiple of its floor goes first.
    pub(crate) const HIGHER_FLOOR_WORK: u64 = 500_000_000;
    pub(crate) const HIGHER_FLOOR: usize = 2;
    /// Dives for disjoint cliques get this many times less work than the tree.
    pub(crate) const DIVE_ONE_IN: u64 = 2;

    /// Structure is sought in graphs of up to this many vertices, where that takes under a second.
    pub(crate) const MAX_EXAMINED_ORDER: usize = 2048;
    /// Blocks that are worth summing are small, and all of them take far less than this.
    pub(crate) const BLOCKS_WORK: u64 = 100_000_000;
    /// The search for a clique that meets every class of a partition gets this many times the work
    /// of the tree. On constraint problems it ends a thousand times sooner.
    pub(crate) const TRANSVERSAL_SHARE: u64 = 8;

    /// About twice what it costs to seek a partition and blocks. A tree has this much first, so
    /// that a graph with no such structure loses little.
    pub(crate) fn partition_work(order: usize) -> u64 {
        (500_000 + order * order * (20 + order / 8)) as u64
    }

    /// Likewise for an orbit, where there is one; finding that there is none costs far less.
    pub(crate) fn symmetry_work(order: usize) -> u64 {
        (500_000 + 12 * order * order) as u64
    }

    /// Fitted to timings of a slack matrix and its Cholesky, on two cores.
    pub(crate) fn cholesky_work(order: usize) -> u64 {
        let order = order as f64;
        (order * order * (12.0 + order / 130.0)) as u64
    }

    /// Fitted likewise to a step of the multiplier search or of the first-order solver.
    pub(crate) fn eigen_work(order: usize) -> u64 {
        let order = order as f64;
        (order * order * (60.0 + order / 12.0)) as u64
    }
}

pub(crate) mod clusters {
    /// Up to this many points, the relaxation takes about a second, and branching can close a gap
    /// that prices leave. Beyond it, parts come first.
    pub(crate) const SMALL_TABLE: usize = 400;
    /// Up to this many points, trying every clustering is apt to end within half a second.
    pub(crate) const ENUMERATED_POINTS: usize = 48;
    /// The partial placements of a first try, in a few milliseconds, and of a last.
    pub(crate) const PLACEMENTS: [usize; 2] = [100_000, 10_000_000];
    /// From this many columns on, a distance costs more than reading it from memory, and a run
    /// needs each several times.
    pub(crate) const STORED_FROM_COLUMNS: u64 = 64;
    /// A multiplier search that succeeds on planted groups takes at most five steps, and few
    /// others succeed after this many.
    pub(crate) const SEARCH_STEPS: usize = 40;
    /// Iterations between two bounds. Cuts that come often beat a solver that converges between them.
    pub(crate) const ROUND: usize = 40;
    /// Points in a part. Parts of m points lose about k/m, and cost m³.
    pub(crate) const PART_SIZE: usize = 200;
    /// Parts grow by this factor, so that all the earlier sizes cost less than the last.
    pub(crate) const PART_GROWTH: f64 = 3.0;
    /// A part is relaxed while each round takes this share off its gap, or the second if no larger parts will follow.
    pub(crate) const PART_GAIN: [f64; 2] = [0.08, 0.01];
}

pub(crate) mod networks {
    /// The multiplications of all the factorisations that close in on the eigenvalues: ten seconds.
    pub(crate) const FACTORING_WORK: f64 = 1.5e10;
    /// With fewer than this many of them, no eigenvalue would be found to within a half.
    pub(crate) const FEWEST_FACTORS: f64 = 6.0;
    /// A network of fewer entries than this is ordered for elimination within a second. A larger one
    /// is tried only if no more than so many busy vertices are at one distance from another.
    pub(crate) const QUICKLY_ORDERED: usize = 200_000;
    pub(crate) const WIDEST_FRONT: usize = 8000;
    /// Searches of a network end when this many in a row take less than this share off its value.
    pub(crate) const IDLE_SEARCHES: usize = 3;
    pub(crate) const LEAST_GAIN: f64 = 2e-3;
    /// The searches of a network look at about this many entries in all, after the first.
    pub(crate) const SEARCHED_ENTRIES: usize = 1_500_000;
}

pub(crate) mod prices {
    /// Past this many columns, the axes that matter are hardly ever few enough to search.
    pub(crate) const MOST_COLUMNS: usize = 128;
    /// The shares of the sum of squares that dropping axes may lose, tried in turn. Parts of a large
    /// table lose more than the last.
    pub(crate) const LOSSES: [f64; 4] = [1e-9, 0.009, 0.03, 0.09];
    /// Prices are given up if they cannot be proved within this gap of their estimate.
    pub(crate) const WIDEST_GAP: f64 = 0.03;
    /// Searches of all centres, which find what climbing misses, get this share of the rounds' work.
    pub(crate) const PRICING_SHARE: f64 = 0.4;
    /// Only a search of less work than this is made between rounds, and checked for a small gain.
    pub(crate) const CHEAP_PRICING: u64 = 3_000_000_000;
    /// The rounds have stalled if doubling their number takes less than this share off the gap.
    pub(crate) const LEAST_GAIN: f64 = 0.15;
    /// The rounds before that is first asked. The public tables that prices close need 1 to 300.
    pub(crate) const FIRST_ROUNDS: usize = 48;
    /// The checker's search may be forecast to take this share of the time left.
    pub(crate) const LONG_PRICING_SHARE: f64 = 0.85;
    /// The solver searches first only if this many searches would fit, since forecasts can be off by half.
    pub(crate) const PRICINGS_PER_ALLOWANCE: u64 = 4;
    /// Without its own search, it asks for this much less than its estimate. A peak that
    /// climbing missed seldom costs over 0.1% after the first rounds.
    pub(crate) const UNSEARCHED_ROOM: f64 = 0.0025;

    /// Prices that ignore sizes and links may fall short by this share of what those cost.
    pub(crate) const LOOSE_SLACK: f64 = 0.02;
    /// Under constraints, making an answer of the measure takes a second from this many points on.
    pub(crate) const POLISHED_POINTS: usize = 20_000;
    /// Prices are branched on only where a search of all centres is at most this work,
    pub(crate) const BRANCHED_PRICING: u64 = 500_000_000;
    /// and the gap is at most what so many groups cost. A branch gains a tenth of one at best.
    pub(crate) const BRANCHED_GROUPS: f64 = 1.0;
    /// A tree that has taken less than the least gain off the gap ends after so many times the work before it.
    pub(crate) const TREE_TRIAL: u64 = 4;

    /// A subproblem's prices are proved after so many rounds. It is then divided if more rounds would leave
    pub(crate) const BRANCH_REVIEW: usize = 12;
    /// this share of its gap, or if they would leave any and it has taken the second share off its parent's.
    pub(crate) const SETTLED: f64 = 0.7;
    pub(crate) const CLEAR_GAIN: f64 = 0.15;
    /// One that more rounds would close gets at least so many, since its bound swings at first.
    pub(crate) const CLOSING_ROUNDS: usize = 96;

    /// About the work of the relaxation on a whole table, which no search should exceed.
    pub(crate) fn relaxation_work(points: usize) -> u64 {
        (4000.0 * (points as f64).powi(2) * (1.0 + points as f64 / 1000.0)) as u64
    }
}
