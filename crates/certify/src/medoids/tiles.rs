//! The costs that prices can reach, laid out for vector instructions.

use std::array::from_fn;
use std::iter::zip;

use planted_check::kernel::MedoidNode;

/// Blocks are handled in runs of this many.
pub const LANES: usize = 16;
/// A number for each block of a run.
pub type Lanes = [f32; LANES];

/// The sum of some lanes.
#[inline(always)]
pub fn total(lanes: Lanes) -> f32 {
    // Otherwise the compiler shuffles the lanes of the loop before, to suit this sum.
    let lanes = std::hint::black_box(lanes);
    let eight: [f32; 8] = from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    ((eight[0] + eight[4]) + (eight[2] + eight[6]))
        + ((eight[1] + eight[5]) + (eight[3] + eight[7]))
}

/// The blocks in an order that keeps neighbours together. Numbers about them are in this order, in whole runs.
#[derive(Clone)]
pub struct Layout {
    /// The block at each place.
    pub blocks: Vec<u32>,
    /// The place of each block.
    pub places: Vec<u32>,
    /// A cost that the block is not expected to have in a good answer, nor its price to pass.
    pub reach: Vec<Lanes>,
    /// About what it costs with a neighbouring group's medoid.
    pub scales: Vec<Lanes>,
    /// Whether every cost is kept. The order is then the blocks' own.
    pub is_dense: bool,
}

impl Layout {
    /// Numbers for the blocks, in their places. The last run is filled up with `filler`.
    pub fn arranged(&self, numbers: &[f32], filler: f32) -> Vec<Lanes> {
        let run = |blocks: &[u32]| {
            from_fn(|lane| {
                blocks
                    .get(lane)
                    .map_or(filler, |&block| numbers[block as usize])
            })
        };
        self.blocks.chunks(LANES).map(run).collect()
    }

    /// The runs of `costs` that have any within reach.
    pub fn row(&self, medoid: usize, costs: &[f32]) -> Row {
        let (mut costs, mut runs) = (self.arranged(costs, 1e30), Vec::new());
        for (run, reach) in self.reach.iter().enumerate() {
            if zip(&costs[run], reach)
                .fold(self.is_dense, |any, (cost, reach)| any | (cost <= reach))
            {
                costs[runs.len()] = costs[run];
                runs.push(run as u32);
            }
        }
        costs.truncate(runs.len());
        costs.shrink_to_fit();
        Row {
            medoid: medoid as u32,
            runs,
            costs,
        }
    }
}

/// The costs with one candidate.
pub struct Row {
    /// That item.
    pub medoid: u32,
    runs: Vec<u32>,
    costs: Vec<Lanes>,
}

impl Row {
    /// Each run that is kept, with its costs.
    #[inline(always)]
    pub fn runs(&self) -> impl ExactSizeIterator<Item = (usize, &Lanes)> {
        zip(self.runs.iter().map(|&run| run as usize), &self.costs)
    }

    /// All its costs, if the layout is dense.
    pub(super) fn costs(&self) -> &[f32] {
        self.costs.as_flattened()
    }

    /// Σ max(0, λ − c), where `prices` gives the λ of a run.
    #[inline(always)]
    pub(super) fn gain(&self, prices: impl Fn(usize) -> Lanes) -> f32 {
        let mut sums = [0.0; LANES];
        for (run, costs) in self.runs() {
            let prices = prices(run);
            for lane in 0..LANES {
                let gain = prices[lane] - costs[lane];
                sums[lane] += if gain > 0.0 { gain } else { 0.0 };
            }
        }
        total(sums)
    }
}

/// The rows of some candidates.
pub struct Tiles {
    /// The places of the blocks.
    pub layout: Layout,
    /// By ascending candidate.
    pub rows: Vec<Row>,
}

impl Tiles {
    /// For the ascending `candidates` of `node`. It gives up if `stop` says so.
    pub fn new(
        node: &MedoidNode,
        layout: Layout,
        candidates: &[u32],
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Option<Self> {
        let rows = node.with_costs(candidates, stop, |medoid, costs| layout.row(medoid, costs))?;
        Some(Self { layout, rows })
    }

    /// The number of the row of a candidate, if it has one.
    pub fn find(&self, medoid: u32) -> Option<usize> {
        self.rows
            .binary_search_by_key(&medoid, |row| row.medoid)
            .ok()
    }
}
