//! The families of planted instances, and the parameters and measures of each.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use planted_model::{ClusterOptions, CommunityObjective, Data, Groups, Kind, Objective, Problem};
use planted_synth::{Noise, Planted, Weights};
use serde::{Deserialize, Serialize};

use super::grid::{Grid, Parameter, Point, Value, Values};
use super::measure::Measure;
use super::names::name;

const MAX_GROUPS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Family {
    Clique,
    Biclique,
    #[serde(alias = "kdc")]
    DisjointCliques,
    #[serde(alias = "wkdc", alias = "cluster")]
    MeanWeight,
    /// A clique with edges missing, sought as the densest subgraph of its size.
    DenseSubgraph,
    #[serde(alias = "k-means")]
    Kmeans,
    /// The stochastic block model, sought by modularity.
    #[serde(alias = "sbm")]
    Communities,
    /// Blocks of ones in a table with Gaussian noise.
    Bicluster,
    /// These three hide numbers, and not groups.
    #[serde(alias = "l1")]
    SparseRecovery,
    RobustPca,
    Completion,
}

impl Family {
    /// Checks that `grid` has this family's parameters and no others, and adds the defaults.
    pub(super) fn complete(self, grid: &mut Grid) -> Result<()> {
        use Parameter::*;
        let number = |parameter, default| (parameter, Value::Number(default));
        let (needed, optional, mut defaults) = match self {
            Self::Clique => (vec![Order, Size], vec![], vec![]),
            Self::DenseSubgraph => (vec![Order, Size, Missing], vec![], vec![]),
            Self::Biclique => (vec![Order, Size], vec![LeftOrder, LeftSize], vec![]),
            Self::DisjointCliques | Self::MeanWeight => {
                (vec![K, Size], vec![], vec![number(Outliers, 0.0)])
            }
            Self::Kmeans => (
                vec![K, Size, Separation],
                vec![],
                vec![number(Dimension, 2.0)],
            ),
            Self::Communities => (vec![K, Size, Alpha, Beta], vec![], vec![]),
            Self::SparseRecovery => (vec![Unknowns, Equations, Nonzeros], vec![], vec![]),
            Self::RobustPca => (
                vec![Side, Rank, Corrupted],
                vec![],
                vec![number(Observed, 1.0)],
            ),
            Self::Completion => (vec![Side, Rank, Observed], vec![], vec![]),
            Self::Bicluster => (
                vec![Order, K, Size, Deviation],
                vec![LeftOrder, LeftSize],
                vec![],
            ),
        };
        if matches!(self, Self::Kmeans | Self::Communities) || !self.takes_commands() {
            // These have no noise of their own.
        } else if self == Self::MeanWeight {
            let Weights { alpha, beta, law } = Weights::thesis(planted_synth::Law::Averaged);
            defaults.extend([
                number(Alpha, alpha),
                number(Beta, beta),
                (Law, Value::Law(law)),
            ]);
        } else if grid.contains_key(&Edges) {
            ensure!(
                !grid.contains_key(&Density),
                "noise has a `density` or an adversary's `edges`, not both"
            );
            let attack = Value::Attack(planted_synth::Attack::Rival);
            defaults.extend([number(Edges, 0.0), number(Overlap, 0.5), (Attack, attack)]);
        } else if grid.contains_key(&Attack) || grid.contains_key(&Overlap) {
            bail!("an adversary needs `edges` under [parameters]");
        } else {
            defaults.push(number(Density, 0.5));
        }
        let known = [
            needed.clone(),
            optional,
            defaults.iter().map(|default| default.0).collect(),
        ]
        .concat();
        if let Some(stray) = grid.keys().find(|parameter| !known.contains(parameter)) {
            let known: Vec<_> = known.iter().map(name).collect();
            bail!(
                "{} has no parameter `{}`, only {}",
                name(self),
                name(stray),
                known.join(", ")
            );
        }
        if let Some(missing) = needed
            .iter()
            .find(|parameter| !grid.contains_key(parameter))
        {
            bail!(
                "{} needs `{}` under [parameters]",
                name(self),
                name(missing)
            );
        }
        for (parameter, value) in defaults {
            grid.entry(parameter).or_insert(Values(vec![value]));
        }
        Ok(())
    }

    pub(super) fn measures(self) -> &'static [Measure] {
        use Measure::*;
        match self {
            Self::Clique => &[
                Blind,
                ClosedForm,
                Tight,
                NuclearNorm,
                ClosedFormSdp,
                FirstOrder,
                Spectral,
                TopDegrees,
                Auto,
            ],
            Self::Biclique => &[Blind, ClosedForm, Tight, NuclearNorm, Auto],
            Self::DisjointCliques | Self::Kmeans => &[Blind, ClosedForm, Tight, FirstOrder, Auto],
            Self::MeanWeight => &[Blind, ClosedForm, Tight, FirstOrder, ClosedFormTable, Auto],
            Self::DenseSubgraph => &[Blind, FirstOrder, Auto],
            Self::Communities | Self::Bicluster => &[Blind, Auto],
            Self::SparseRecovery | Self::RobustPca | Self::Completion => &[Recovered],
        }
    }

    /// The guess, the two tests of the multipliers where there are any, and one cold solve.
    pub(super) fn usual_measures(self) -> BTreeSet<Measure> {
        let first = self.measures().iter().copied().take(4);
        first.filter(|measure| !measure.is_timed()).collect()
    }

    pub(super) fn has_groups(self) -> bool {
        self.measures() != [Measure::Recovered]
    }

    /// Whether its answers are files of `item,group`, as outside commands write them.
    pub(super) fn takes_commands(self) -> bool {
        self != Self::Bicluster && self.has_groups()
    }

    /// What its instances are.
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Clique | Self::DisjointCliques | Self::DenseSubgraph | Self::Communities => {
                Kind::Graph
            }
            Self::Biclique => Kind::Bipartite,
            Self::MeanWeight => Kind::Similarity,
            Self::Kmeans
            | Self::Bicluster
            | Self::SparseRecovery
            | Self::RobustPca
            | Self::Completion => Kind::Points,
        }
    }

    /// The problem that the `planted` groups answer. It takes their number from them, and a dense
    /// subgraph its size, but never their members.
    pub(super) fn problem(self, planted: &Groups) -> Problem {
        let cluster = |k, objective, size| Problem::Cluster {
            k,
            objective,
            standardize: false,
            sigma: None,
            options: ClusterOptions {
                min_size: size,
                max_size: size,
                ..ClusterOptions::default()
            },
        };
        match self {
            Self::Clique => Problem::Clique { complement: false },
            Self::Biclique => Problem::Biclique {
                min_left: 1,
                min_right: 1,
            },
            Self::DisjointCliques => Problem::DisjointCliques { k: planted.len() },
            Self::MeanWeight => cluster(planted.len(), Objective::MeanWeight, None),
            Self::DenseSubgraph => cluster(1, Objective::MeanWeight, planted.first().map(Vec::len)),
            Self::Bicluster => Problem::Bicluster {
                k: planted.len() / 2,
                threshold: None,
            },
            Self::SparseRecovery | Self::RobustPca | Self::Completion => {
                unreachable!("it has no groups")
            }
            Self::Kmeans => cluster(planted.len(), Objective::KMeans, None),
            Self::Communities => Problem::Communities {
                objective: CommunityObjective::Modularity,
                options: Default::default(),
            },
        }
    }

    /// Whether two answers are the same, in whatever order their groups and items come.
    pub(super) fn agree(self, first: &Groups, second: &Groups) -> bool {
        let [first, second] = [first, second].map(|groups| {
            let mut groups = groups.clone();
            groups.iter_mut().for_each(|group| group.sort_unstable());
            match self {
                Self::Biclique => {}
                Self::Bicluster => groups.as_chunks_mut::<2>().0.sort(),
                _ => groups.sort(),
            }
            groups
        });
        first == second
    }

    pub(super) fn generate(self, point: &Point, seed: u64) -> Result<Planted<Data>> {
        use Parameter::*;
        let count = |parameter| point.count(parameter);
        let sizes = || {
            ensure!(
                count(K) <= MAX_GROUPS,
                "too many groups: the limit is {MAX_GROUPS}"
            );
            Ok(vec![count(Size); count(K)])
        };
        Ok(match self {
            Self::Clique => planted_synth::clique(count(Order), count(Size), noise(point), seed)?
                .map(Data::Graph),
            Self::Biclique => {
                let [order, size] = sides(point).map(|pair| pair.map(|side| side as usize));
                planted_synth::biclique(order, size, noise(point), seed)?.map(Data::Bipartite)
            }
            Self::DisjointCliques => {
                planted_synth::disjoint_cliques(&sizes()?, count(Outliers), noise(point), seed)?
                    .map(Data::Graph)
            }
            Self::MeanWeight => {
                planted_synth::weighted(&sizes()?, count(Outliers), weights(point), seed)?
                    .map(Data::Similarity)
            }
            Self::DenseSubgraph => {
                let missing = point.number(Missing);
                planted_synth::dense_subgraph(
                    count(Order),
                    count(Size),
                    missing,
                    noise(point),
                    seed,
                )?
                .map(Data::Graph)
            }
            Self::Communities => planted_synth::block_model(
                &sizes()?,
                point.number(Alpha),
                point.number(Beta),
                seed,
            )?
            .map(Data::Graph),
            Self::Bicluster => {
                let [shape, size] = sides(point).map(|pair| pair.map(|side| side as usize));
                planted_synth::biclusters(shape, count(K), size, point.number(Deviation), seed)?
                    .map(Data::Points)
            }
            Self::SparseRecovery | Self::RobustPca | Self::Completion => {
                unreachable!("it has no groups")
            }
            Self::Kmeans => {
                planted_synth::balls(&sizes()?, count(Dimension), point.number(Separation), seed)?
                    .map(Data::Points)
            }
        })
    }
}

/// The sides of the graph, then of the biclique. The left ones follow the right unless they are given.
pub(super) fn sides(point: &Point) -> [[f64; 2]; 2] {
    [
        (Parameter::LeftOrder, Parameter::Order),
        (Parameter::LeftSize, Parameter::Size),
    ]
    .map(|(left, right)| {
        [
            point
                .get(left)
                .and_then(Value::number)
                .unwrap_or(point.number(right)),
            point.number(right),
        ]
    })
}

pub(super) fn noise(point: &Point) -> Noise {
    match point.get(Parameter::Attack) {
        Some(Value::Attack(attack)) => Noise::Adversarial {
            edges: point.count(Parameter::Edges),
            attack,
            overlap: point.number(Parameter::Overlap),
        },
        _ => Noise::Random {
            density: point.number(Parameter::Density),
        },
    }
}

pub(super) fn weights(point: &Point) -> Weights {
    let Some(Value::Law(law)) = point.get(Parameter::Law) else {
        unreachable!("the experiment was checked")
    };
    Weights {
        alpha: point.number(Parameter::Alpha),
        beta: point.number(Parameter::Beta),
        law,
    }
}
