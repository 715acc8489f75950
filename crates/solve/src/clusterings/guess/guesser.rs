//! The searches that suit one clustering. They take and give groups of the instance's items.

use planted_certify::check::kernel::{ClusterNode, MedoidNode};
use planted_certify::check::{Form, Scores};
use planted_model::ndarray::Array2;
use planted_model::{Clustering, Distances, Groups, Network};

use super::kmeans::KMeans;
use crate::engine::blocks::Blocks;
use crate::engine::clock::Clock;
use crate::engine::local::chains::{self, FIRST, THOROUGH};
use crate::engine::local::ledger::{Ledger, Pairs, PerMass, Table};
use crate::engine::local::levels::{Level, contracted};
use crate::engine::local::linkage;
use crate::engine::local::partition::Partition;
use crate::engine::local::rules::Rules;

enum Data<'a> {
    Points(KMeans<'a>),
    /// Points with weights or constraints. k-means without either gives a start.
    Blocks {
        plain: KMeans<'a>,
        means: Array2<f64>,
        masses: Vec<f64>,
        clustering: &'a Clustering<'a>,
    },
    Scores(&'a Form, PerMass),
    Network(Level<PerMass>),
    /// What each block costs with each of some medoids, the blocks' masses of 1, and whether any may be left out.
    Costs(Array2<f64>, Vec<f64>, bool),
}

pub(crate) struct Guesser<'a> {
    data: Data<'a>,
    blocks: Blocks,
    rules: Option<Rules>,
    clock: Clock<'a>,
}

impl<'a> Guesser<'a> {
    /// For k-means on coordinates, with no weights and no constraints.
    pub(crate) fn on_plain_points(points: &Distances, k: usize, clock: Clock<'a>) -> Self {
        let centred = points.scaled(&Vec::from_iter(0..points.items()));
        Self {
            data: Data::Points(KMeans::new(centred, k, clock)),
            blocks: Blocks::default(),
            rules: None,
            clock,
        }
    }

    /// For k-means on the `points` of a clustering.
    pub(crate) fn on_points(
        clustering: &'a Clustering,
        points: &Distances,
        clock: Clock<'a>,
    ) -> Self {
        if !points.is_weighted() && !clustering.constraints().bind() {
            return Self::on_plain_points(points, clustering.k(), clock);
        }
        Self::on_blocks(clustering, &ClusterNode::root(clustering), points, clock)
    }

    /// For the `whole` table as one part of a split, which has neither sizes nor links.
    pub(crate) fn on_part(
        clustering: &'a Clustering,
        whole: &ClusterNode,
        points: &Distances,
        clock: Clock<'a>,
    ) -> Self {
        match points.is_weighted() || clustering.leaves_out() {
            true => Self::on_blocks(clustering, whole, points, clock),
            false => Self::on_plain_points(points, clustering.k(), clock),
        }
    }

    /// For the items of `root`, by their means, with or without constraints.
    pub(crate) fn on_blocks(
        clustering: &'a Clustering,
        root: &ClusterNode,
        points: &Distances,
        clock: Clock<'a>,
    ) -> Self {
        let centred = points.scaled(&Vec::from_iter(
            root.members().iter().map(|member| member.0),
        ));
        let (mut means, mut masses) = (
            Array2::zeros((root.order(), centred.ncols())),
            vec![0.0; root.order()],
        );
        for (&(point, item), x) in root.members().iter().zip(centred.rows()) {
            masses[item] += points.weight(point);
            let share = points.weight(point) / masses[item];
            means
                .row_mut(item)
                .zip_mut_with(&x, |mean: &mut f64, x| *mean += share * (x - *mean));
        }
        let plain = KMeans::new(means.clone(), clustering.k(), clock);
        Self::on_root(
            Data::Blocks {
                plain,
                means,
                masses,
                clustering,
            },
            clustering,
            root,
            clock,
        )
    }

    /// For any clustering, given its whole form.
    pub(crate) fn on_form(clustering: &Clustering, form: &'a Form, clock: Clock<'a>) -> Self {
        Self::on_root(
            Data::Scores(form, PerMass::of(clustering)),
            clustering,
            &ClusterNode::root(clustering),
            clock,
        )
    }

    /// For a clustering of this sparse `network`.
    pub(crate) fn on_network(clustering: &Clustering, network: &Network, clock: Clock<'a>) -> Self {
        let root = ClusterNode::root(clustering);
        Self {
            data: Data::Network(finest_level(clustering, network, &root)),
            blocks: Blocks::of(&root),
            rules: None,
            clock,
        }
    }

    /// For k-medoids with given medoids, at whose `costs` the blocks of `root` are placed.
    pub(crate) fn on_costs(root: &MedoidNode, costs: Array2<f64>, clock: Clock<'a>) -> Self {
        let (limits, masses) = (root.limits(), vec![1.0; costs.nrows()]);
        Self {
            data: Data::Costs(costs, masses, limits.most_left_out > 0),
            blocks: Blocks::new(&root.posed().members),
            rules: (root.posed().constraints.bind() || limits.most_left_out > 0)
                .then(|| Rules::new(limits.clone())),
            clock,
        }
    }

    fn on_root(
        data: Data<'a>,
        clustering: &Clustering,
        root: &ClusterNode,
        clock: Clock<'a>,
    ) -> Self {
        Self {
            data,
            blocks: Blocks::of(root),
            rules: clustering
                .constraints()
                .bind()
                .then(|| Rules::new(root.limits())),
            clock,
        }
    }

    /// The table that the local search works on, or else the k-means that needs none.
    fn table(&self) -> Result<Table<'_>, &KMeans<'a>> {
        let (pairs, masses, k, leaves_out) = match &self.data {
            Data::Points(points) => return Err(points),
            Data::Network(level) => return Ok(level.table()),
            Data::Blocks {
                means,
                masses,
                clustering,
                ..
            } => (
                Pairs::Points(means),
                &masses[..],
                clustering.k(),
                clustering.leaves_out(),
            ),
            Data::Costs(costs, masses, leaves_out) => {
                (Pairs::Costs(costs), &masses[..], costs.ncols(), *leaves_out)
            }
            Data::Scores(form, _) => {
                let Scores::Dense(scores) = form.scores() else {
                    unreachable!("a clustering's form has dense scores");
                };
                (
                    Pairs::Dense(scores),
                    form.masses(),
                    form.k(),
                    form.leaves_out(),
                )
            }
        };
        let rules = self.rules.as_ref();
        Ok(Table {
            gain: if let Data::Scores(_, gain) = self.data {
                gain
            } else {
                PerMass::default()
            },
            pairs,
            masses,
            k,
            leaves_out,
            rules,
        })
    }

    /// The best of a few short searches from fresh starts. It may break a constraint.
    pub(crate) fn first(&self, seed: u64) -> Groups {
        let search = |table, start: Option<Groups>| {
            chains::best(table, start.as_ref(), seed, FIRST, self.clock)
        };
        self.blocks.spelled_out(match (&self.data, self.table()) {
            (_, Err(points)) => points.first(seed),
            (Data::Network(level), _) => level.search(None, seed, self.clock),
            (Data::Blocks { plain, .. }, Ok(table)) => search(table, Some(plain.first(seed))),
            (_, Ok(table)) => search(table, linkage::best_pruning(table, self.clock)),
        })
    }

    /// The best of longer searches, some from `groups`, and so no worse than they are. The work of
    /// a call is bounded, and each new seed searches elsewhere.
    pub(crate) fn thorough(&self, groups: &Groups, seed: u64) -> Groups {
        let start = || self.blocks.gathered(groups);
        self.blocks.spelled_out(match (&self.data, self.table()) {
            (_, Err(points)) => points.combine(groups, &points.thorough(groups, seed)),
            (Data::Network(level), _) => level.search(Some(&start()), !seed, self.clock),
            (_, Ok(table)) => chains::best(table, Some(&start()), !seed, THOROUGH, self.clock),
        })
    }

    /// Places the items that k non-empty `groups` miss, then moves items while that mends a
    /// constraint or gains.
    pub(crate) fn polish(&self, groups: &Groups) -> Groups {
        match self.table() {
            Err(points) => points.polish(groups),
            Ok(table) => {
                let start = self.blocks.gathered(groups);
                let partition = Partition::from_groups(Ledger::new(table), &start, self.clock);
                self.blocks.spelled_out(partition.groups())
            }
        }
    }

    /// Answers that lose at most so much `allowance` of the score of `groups`, and are far from those.
    pub(crate) fn veer(&self, groups: &Groups, allowance: f64) -> impl Iterator<Item = Groups> {
        let far = self.table().ok().map(|table| {
            let start = self.blocks.gathered(groups);
            Partition::new(Ledger::new(table), &start, self.clock).veer(allowance)
        });
        (far.into_iter().flatten()).map(|groups| self.blocks.spelled_out(groups))
    }

    /// Answers ever further from the answer `groups`, each of which loses at most one of `losses` of its score.
    /// The `moved` items stay where they are. Plain k-means has no table to do this on.
    pub(crate) fn drift(
        &self,
        groups: &Groups,
        moved: Vec<usize>,
        losses: impl Iterator<Item = f64>,
    ) -> impl Iterator<Item = Groups> {
        let mut partition = self.table().ok().map(|table| {
            Partition::new(
                Ledger::new(table),
                &self.blocks.gathered(groups),
                self.clock,
            )
        });
        let (mut is_moved, score) = partition.as_ref().map_or((Vec::new(), 0.0), |it| {
            (vec![false; it.labels.len()], it.ledger.score())
        });
        self.blocks.gathered(&vec![moved])[0]
            .iter()
            .for_each(|&item| is_moved[item] = true);
        losses.map_while(move |loss| {
            let partition = partition.as_mut().filter(|_| !self.clock.stopped())?;
            partition.drift(&mut is_moved, score - loss);
            Some(self.blocks.spelled_out(partition.groups()))
        })
    }

    /// Takes the better of two answers in each region that both cover with as many groups, and
    /// polishes the result. Only plain k-means has such a crossover.
    pub(crate) fn combine(&self, a: &Groups, b: &Groups) -> Option<Groups> {
        self.table().err().map(|points| points.combine(a, b))
    }
}

/// The root's items, with the scores of `network`, which is the clustering's.
fn finest_level(clustering: &Clustering, network: &Network, root: &ClusterNode) -> Level<PerMass> {
    let (mut item_of, mut masses) = (vec![0; network.order()], vec![0.0; root.order()]);
    for &(member, item) in root.members() {
        item_of[member] = item;
        masses[item] += clustering.mass(member).estimate();
    }
    let own = |&(member, _): &(usize, usize)| {
        (member, member, clustering.score(member, member).estimate())
    };
    let edges = network
        .edges()
        .filter(|(i, j, _)| i != j)
        .chain(root.members().iter().map(own));
    Level {
        gain: PerMass::of(clustering),
        scores: contracted(edges, &item_of, root.order()),
        masses,
        rules: clustering
            .constraints()
            .bind()
            .then(|| Rules::new(root.limits())),
        k: clustering.k(),
        leaves_out: clustering.leaves_out(),
    }
}
