//! The search in one connected graph that no reduction applies to.

use planted_model::Graph;

use super::anneal::Annealing;
use super::cover::Cover;
use crate::cliques::Clique;
use crate::engine::graphs::searcher::Searcher;
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::engine::view::FormView;
use crate::tuning::graphs::HEAD_START;

pub(super) const COVER: &str = "a cover by cliques";

/// Annealing finds sets and a cover bounds them. A small graph's complement is searched too.
pub(super) struct Component<'a> {
    graph: &'a Graph,
    /// Built when first needed, since most components are closed before.
    annealing: Option<Annealing>,
    cover: Option<Cover<'a>>,
    complement: Option<Clique<'a>>,
    /// The work of the complement's tree, less that of the cover.
    lead: i64,
}

impl<'a> Component<'a> {
    pub(super) fn new(graph: &'a Graph, complement: Option<Clique<'a>>, run: &Run) -> Self {
        let fits = run.has_memory("the cover by cliques", Cover::bytes(graph));
        Self {
            graph,
            annealing: None,
            cover: fits.then(|| Cover::new(graph)),
            complement,
            lead: 0,
        }
    }

    fn anneal(&mut self, best: &mut Incumbent, work: u64) -> u64 {
        let begin = || Annealing::new(self.graph, &best.groups().concat(), best.run.settings.seed);
        let (annealing, mut spent) = (self.annealing.get_or_insert_with(begin), 0);
        while spent < work && best.is_open() {
            let (done, set) = annealing.run(work - spent);
            set.into_iter().for_each(|set| _ = best.offer(vec![set]));
            spent += done;
        }
        spent
    }

    fn tighten_cover(&mut self, best: &mut Incumbent) -> Option<u64> {
        let (work, step) = self.cover.as_mut()?.advance(best.units())?;
        step.into_iter()
            .for_each(|step| best.prove_surely(vec![step], COVER));
        Some(work)
    }
}

impl Searcher for Component<'_> {
    fn first_guess(&mut self, best: &mut Incumbent) {
        if let Some(complement) = &mut self.complement {
            complement.first_guess(best);
        }
    }

    fn guess(&mut self, best: &mut Incumbent, work: u64) {
        self.anneal(best, work);
        if let Some(complement) = &mut self.complement {
            complement.guess(best, work / 2);
        }
    }

    fn search(&mut self, best: &mut Incumbent) -> Option<u64> {
        if (self.complement.is_none() || self.lead > 0)
            && let Some(work) = self.tighten_cover(best)
        {
            self.lead -= work as i64;
            return Some(work);
        }
        let searched = self
            .complement
            .as_mut()
            .and_then(|complement| complement.search(best));
        let work = searched.unwrap_or_else(|| self.anneal(best, HEAD_START[0]));
        self.lead = self.lead.saturating_add(work as i64);
        Some(work)
    }

    /// Where the cover has no tree beside it, nothing will end, and guesses matter as much.
    fn work_left(&self) -> Option<u64> {
        (self.complement.as_ref()).map_or(Some(u64::MAX), Searcher::work_left)
    }

    fn bound_cheaply(&mut self, best: &mut Incumbent) {
        if let Some(complement) = &mut self.complement {
            complement.bound_cheaply(best);
        }
    }

    fn order(&self) -> usize {
        (self.complement.as_ref()).map_or(self.graph.order(), Searcher::order)
    }

    fn view(&self, best: &Incumbent, most: usize) -> Option<FormView> {
        self.complement.as_ref()?.view(best, most)
    }
}
