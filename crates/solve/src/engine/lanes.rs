//! The scheduler of parallel branches.
//!
//! Jobs are dealt in turn to a fixed number of lanes. In a round every lane does the same amount of
//! work, and only between rounds do the lanes hear of each other's answers. So neither the tree nor
//! the answer depends on the number of threads.

use planted_certify::Proof;
use rayon::prelude::*;

use super::proof::{Record, Transcript};

/// A lane's work in the first round. It doubles from there.
const FIRST_QUANTUM: u64 = 20_000;

/// What a lane's worker spends, and writes to.
pub(crate) struct Lane {
    pub(crate) allowance: i64,
    /// The proofs of its jobs, one after another, and the steps before each.
    pub(crate) transcript: Transcript,
    starts: Vec<u64>,
}

impl Lane {
    pub(crate) fn begin_job(&mut self) {
        self.starts.push(self.transcript.count());
    }
}

pub(crate) struct Lanes<W> {
    lanes: Vec<(W, Lane)>,
    pub(crate) quantum: u64,
    most: u64,
}

impl<W: Send> Lanes<W> {
    /// Each worker comes with the work that it must save up first. None gets over `most` in a round.
    pub(crate) fn new(
        workers: impl Iterator<Item = (W, i64)>,
        most: u64,
        keep_proof: bool,
    ) -> Self {
        let lane = |debt: i64| Lane {
            allowance: -debt,
            transcript: Transcript::new(keep_proof),
            starts: Vec::new(),
        };
        let lanes = workers.map(|(worker, debt)| (worker, lane(debt))).collect();
        Self {
            lanes,
            quantum: FIRST_QUANTUM,
            most,
        }
    }

    pub(crate) fn workers(&self) -> impl Iterator<Item = &W> {
        self.lanes.iter().map(|lane| &lane.0)
    }

    /// Has each worker that is not finished `run` on a new allowance.
    pub(crate) fn round<T: Send>(
        &mut self,
        is_finished: impl Fn(&W) -> bool,
        run: impl Fn(&mut W, &mut Lane) -> T + Sync,
    ) -> Vec<T> {
        let quantum = self.quantum as i64;
        self.quantum = (2 * self.quantum).min(self.most);
        let active = Vec::from_iter(self.lanes.iter_mut().filter(|lane| !is_finished(&lane.0)));
        let turn = |(worker, lane): &mut (W, Lane)| {
            lane.allowance += quantum;
            run(worker, lane)
        };
        active.into_par_iter().with_max_len(1).map(turn).collect()
    }

    /// The proofs of the jobs, back in the order in which they were dealt.
    pub(crate) fn into_proof(self) -> Record {
        let mut lanes = Vec::from_iter(self.lanes.into_iter().map(|lane| lane.1));
        let proofs = lanes.iter_mut().map(|lane| lane.transcript.finish());
        let proofs: Vec<_> = proofs.collect::<Result<_, _>>()?;
        let mut steps = Vec::from_iter(proofs.iter().map(Proof::steps));
        let mut whole = Transcript::new(true);
        for job in 0..lanes.iter().map(|lane| lane.starts.len()).sum() {
            let (lane, turn) = (job % lanes.len(), job / lanes.len());
            let starts = &lanes[lane].starts;
            let length = (starts.get(turn + 1)).map_or(u64::MAX, |next| next - starts[turn]);
            whole.extend(steps[lane].by_ref().take(length as usize));
        }
        whole.finish()
    }
}
