//! The steps of a proof.

use serde::{Deserialize, Serialize};

use crate::packed::Packed;

/// Declares an enum with the tag that files have for each variant. Serde writes a variant's place
/// in the list, so a variant that is not at the place of its tag does not compile.
macro_rules! tagged {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident $(($($item:ty),*))? $({$($field:tt)*})? = $tag:literal,)*
    }) => {
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $variant $(($($item),*))? $({$($field)*})?,)*
        }
        const _: () = {
            enum Place { $($variant,)* }
            $(assert!(Place::$variant as u32 == $tag, "a variant has left its tag's place");)*
        };
    };
}

tagged! {
    /// One node of a proof tree. It applies to the next open subproblem, and closes it or replaces it
    /// by children, whose proofs follow in order.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case", deny_unknown_fields)]
    pub enum Step {
        /// Closes the subproblem with a bound that needs no data.
        Trivial = 0,
        /// Closes the subproblem with multipliers.
        Spectral(Box<Spectral>) = 1,
        /// A clustering's two items share a group (first child) or do not (second child).
        Link(u32, u32) = 2,
        /// The part, from 0, of each point of a k-means problem. The parts with more than k points are
        /// the children, and their sums of squares add up. Or likewise the part of each vertex, for a
        /// single clique or an independent set.
        Split(Box<[u32]>) = 3,
        /// Closes a subproblem of cliques with the greedy colouring of its candidates.
        Colouring = 4,
        /// Sets aside the cliques of at most this weight, or the bicliques of at most this many
        /// edges, and drops the vertices that no larger one can have.
        Reduce(u64) = 5,
        /// Numbers the candidates of a subproblem of cliques anew, from 0, as they are listed.
        Order(Box<[u32]>) = 6,
        /// The vertex joins a clique (a child for each that it can join) or none (the last child).
        Branch(u32) = 7,
        /// A single clique takes these vertices in turn, each of which some largest clique has.
        Take(Box<[u32]>) = 8,
        /// Disjoint cliques cover at most these vertices, and each a largest clique of the others.
        Cover(Box<[u32]>) = 9,
        /// A biclique has this left vertex (first child) or does not (second child).
        Left(u32) = 10,
        /// A biclique has this right vertex (first child) or does not (second child).
        Right(u32) = 11,
        /// No clique of candidates weighs more than this: colour classes of that weight hold
        /// them all, but for vertices that are in conflict with some of the classes.
        Conflicts(u64) = 12,
        /// No clique of candidates weighs more than the first number, which the checker's own
        /// search shows in at most as many branchings as the second.
        Search(u64, u32) = 13,
        /// Closes a subproblem of k-means on points with a price for each of its items.
        Prices(Box<Prices>) = 14,
        /// Closes a subproblem of k-means on points with multipliers for the points' scatter matrix.
        Axes(Box<Spectral>) = 15,
        /// A subproblem of a clustering has no answer, since these items fit its groups in no way.
        Unplaceable(Box<[u32]>) = 16,
        /// Closes a subproblem of a cut with the least that dividing its components costs.
        Components = 17,
        /// Closes a subproblem of a sparse clustering with the largest eigenvalues of its scores.
        Eigenvalues(Box<Eigenvalues>) = 18,
        /// A single clique has a vertex (first child), or none that is symmetric to it (second child).
        Orbit(Box<Orbit>) = 19,
        /// Closes a subproblem whose answers all lie within a listed one.
        Listed = 20,
        /// Closes a subproblem with multipliers that bound all answers but the first listed one.
        Unique(Box<Spectral>) = 21,
        /// Leads from disjoint cliques to a single one, in which a vertex weighs 1 less its price.
        VertexPrices(Box<VertexPrices>) = 22,
        /// This is one of the disjoint cliques (first child), or none lies within it (second child).
        Pack(Box<[u32]>) = 23,
        /// A biclique has at least so many left vertices (first child), or right ones (second child).
        Sides(u32, u32) = 24,
        /// Reduces the graph of an independent set.
        Shrink(Box<[Reduction]>) = 25,
        /// Closes a subproblem of an independent set with a fractional cover by cliques.
        CliqueCover(Box<CliqueCover>) = 26,
        /// Closes a subproblem of k-means on points: however these items are placed, their sum of
        /// squares is at least the number.
        Enumerate(Box<[u32]>, f64) = 27,
        /// As the first step of k-means on points: one of these points shares its group, or the
        /// child is the problem without them.
        Alone(Box<[u32]>) = 28,
        /// A step that only communities have.
        Communities(Box<CommunityStep>) = 29,
        /// Follows a whole proof, and begins a second one about the answers that are nearly as good.
        Stability(Box<StabilityClaim>) = 30,
        /// A step that only k-medoids has.
        Medoids(Box<MedoidStep>) = 31,
        /// A step about dense sets of vertices.
        Dense(Box<DenseStep>) = 32,
        /// As the first step: the listed answers are maximal, and no other maximal one beats the last.
        Ranking = 33,
        /// A step about where the means of a k-means problem's groups lie.
        Centres(Box<CentreStep>) = 34,
    }
}

tagged! {
    /// The steps that count the means of the groups in a region.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum CentreStep {
        /// The ball holds at most so many (first child), or more (second child).
        Count(Ball, u32) = 0,
        /// Closes the subproblem with prices, and a toll for each count that leads to it.
        Prices(Prices, Packed) = 1,
    }
}

impl From<CentreStep> for Step {
    fn from(step: CentreStep) -> Self {
        Self::Centres(step.into())
    }
}

/// The x with ‖Q(x − anchor) − offset‖ ≤ radius.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ball {
    /// Q, as in [`Prices`].
    pub turn: Packed,
    /// One of the instance's points.
    pub anchor: u32,
    /// A coordinate for each row of Q.
    pub offset: Packed,
    /// At least 0.
    pub radius: f64,
}

/// No answer whose value is within a share of the certificate's own departs far from that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StabilityClaim {
    /// That share.
    pub slack: f64,
    /// The most items that move or, for communities, the most pairs on which two answers differ.
    pub at_most: u64,
    /// θ, the reward for each of those in the problem that the second proof is about.
    pub theta: f64,
}

tagged! {
    /// The steps for communities, besides `Trivial`, `Link` and `Split`.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum CommunityStep {
        /// Closes the subproblem with multipliers.
        Stars(Stars) = 0,
        /// Merges the first item of each pair into the second, which outweighs all its other pairs.
        Absorb(Vec<[u32; 2]>) = 1,
    }
}

impl From<CommunityStep> for Step {
    fn from(step: CommunityStep) -> Self {
        Self::Communities(step.into())
    }
}

tagged! {
    /// The steps for k-medoids, besides `Trivial` and `Unplaceable`.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum MedoidStep {
        /// Closes the subproblem with a price for each block.
        Prices(Packed) = 0,
        /// Divides it by what such prices show.
        Divide(Packed, Division) = 1,
    }
}

impl From<MedoidStep> for Step {
    fn from(step: MedoidStep) -> Self {
        Self::Medoids(step.into())
    }
}

tagged! {
    /// The steps that bound the ratio of a set of vertices. The steps of a clustering with one group do so too.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum DenseStep {
        /// Closes the problem with each vertex's heaviest edges.
        Degrees = 0,
        /// Closes it with what the later end takes of each edge of a core, by that end and then by the other.
        Loads(Core, Packed) = 1,
        /// Leads to one group by mean weight in a core.
        Core(Core) = 2,
        /// For a density: the steps that follow are about the sets of this size.
        Size(u32) = 3,
    }
}

impl From<DenseStep> for Step {
    fn from(step: DenseStep) -> Self {
        Self::Dense(step.into())
    }
}

/// What is left of a network when vertices are taken out, each while its degree is at most a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Core {
    /// That level.
    pub level: f64,
    /// The vertices that are left, ascending.
    pub kept: Vec<u32>,
}

/// How a subproblem of k-medoids is divided. The first child has the answers that the two lists rule out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Division {
    /// The candidates that are no medoids in the other children.
    pub closed: Vec<u32>,
    /// Those that are.
    pub opened: Vec<u32>,
    /// A block and a candidate, which is its medoid (second child) or is not (third child).
    pub pair: Option<[u32; 2]>,
}

/// Multipliers for star inequalities, and for the semidefiniteness of an answer's matrix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stars {
    /// What the stars' multipliers are whole multiples of.
    pub unit: f64,
    /// The stars, by their shapes.
    pub batches: Vec<StarBatch>,
    /// The items of the semidefinite term, ascending.
    pub hubs: Vec<u32>,
    /// Its factor B, with a row for each hub.
    pub factor: Packed,
}

/// Stars with so many centres and points.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StarBatch {
    /// The size of S.
    pub centres: u8,
    /// The size of T.
    pub points: u8,
    /// For each star its multiplier, its centres and its points.
    pub rows: Vec<u32>,
}

impl StarBatch {
    /// The numbers of a star.
    pub fn width(&self) -> usize {
        1 + usize::from(self.centres) + usize::from(self.points)
    }
}

/// A vertex to branch on, and symmetries that generate its orbit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orbit {
    /// The vertex.
    pub vertex: u32,
    /// Each lists the images of the ascending candidates.
    pub symmetries: Vec<Vec<u32>>,
}

/// A price from 0 to under 1 for each of the ascending candidates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VertexPrices {
    /// What stands for 1.
    pub denominator: u32,
    /// The numerators.
    pub prices: Vec<u32>,
}

tagged! {
    /// A change to a graph that lowers its heaviest independent set by a known weight.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Reduction {
        /// Counts this vertex, and takes its weight off itself and its neighbours.
        Take(u32) = 0,
        /// Counts this vertex, and merges its two neighbours.
        Fold(u32) = 1,
        /// Removes the first vertex, which can be traded for the second.
        Drop(u32, u32) = 2,
    }
}

/// Cliques that each pay a share of the weight of their vertices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CliqueCover {
    /// What stands for one unit of weight.
    pub denominator: u32,
    /// Each clique, with the numerator of its share.
    pub cliques: Vec<(Vec<u32>, u64)>,
}

/// Multipliers that bound ⟨S, Y⟩ over a [`Form`](crate::Form); see [`Form::prove`](crate::Form::prove).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spectral {
    /// μ, the multiplier of the number of groups.
    pub mu: f64,
    /// λ, one for each item, or none for all zeros.
    pub lambda: Packed,
    /// η, one for each pair.
    pub eta: Eta,
    /// The thin matrix B, one row for each item.
    pub factor: Packed,
    /// Valid inequalities, each with its multiplier, which is at least 0.
    pub cuts: Vec<(Cut, f64)>,
}

/// Prices at which no single group gains more than μ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    /// μ, which is at least 0 unless sizes are limited.
    pub mu: f64,
    /// λ, one for each item.
    pub lambda: Packed,
    /// Q, which turns the points: a row for each new axis, and a column for each coordinate.
    pub turn: Packed,
    /// The most boxes that the checker need look at.
    pub boxes: u32,
}

/// Numbers that the k largest eigenvalues of S against diag(w) do not exceed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Eigenvalues {
    /// One for each eigenvalue, from the largest on.
    pub ceilings: Packed,
    /// The items, in an order of elimination that keeps the factors sparse.
    pub order: Box<[u32]>,
    /// How far below each ceiling to factor, so that there is room for the rounding errors.
    pub room: f64,
}

tagged! {
    /// The pairs on which η may be other than 0.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Support {
        /// The forbidden pairs.
        Forbidden = 0,
        /// Every pair of different items. Where the pair is not forbidden, a negative entry counts as 0.
        All = 1,
    }
}

tagged! {
    /// The symmetric multiplier η, whose diagonal is 0.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case", deny_unknown_fields)]
    pub enum Eta {
        /// All zeros.
        #[default]
        Zero = 0,
        /// Entry by entry.
        Entries {
            /// The pairs that are listed.
            support: Support,
            /// ηᵢⱼ for those pairs with j < i, by i and then by j.
            values: Packed,
        } = 1,
        /// The parameters of a closed form: ηᵢⱼ = wᵢwⱼ(T[i, block of j] + T[j, block of i]).
        Blocks {
            /// The pairs that the formula applies to.
            support: Support,
            /// The block of each item, from 0.
            labels: Vec<u32>,
            /// T, with a row for each item and a column for each block.
            table: Packed,
        } = 2,
    }
}

tagged! {
    /// An inequality that the matrix Y of every answer satisfies.
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Cut {
        /// For items i, j: Yᵢⱼ ≤ Yᵢᵢ.
        Pair([u32; 2]) = 0,
        /// For items i, j, h: Yᵢⱼ + Yᵢₕ ≤ Yᵢᵢ + Yⱼₕ.
        Triangle([u32; 3]) = 1,
        /// Where nothing is left out, two of any k + 1 items share a group, so Σ Yᵢⱼ over their pairs
        /// is at least one over the largest mass that a group can have.
        Clique(Box<[u32]>) = 2,
        /// The item's group has at least the least size a. With c the counts: a·Yᵢᵢ ≤ (Yc)ᵢ.
        LeastSize(u32) = 3,
        /// The item's group has at most the greatest size b: (Yc)ᵢ ≤ b·Yᵢᵢ.
        GreatestSize(u32) = 4,
        /// For biclusters: the item's row of Y sums to at most ½ within its own side.
        Side(u32) = 5,
    }
}

impl Cut {
    /// Its right side, given that of a [`Self::Clique`].
    pub fn limit(&self, of_clique: f64) -> f64 {
        match self {
            Self::Clique(_) => of_clique,
            Self::Side(_) => 0.5,
            Self::Pair(_) | Self::Triangle(_) | Self::LeastSize(_) | Self::GreatestSize(_) => 0.0,
        }
    }

    /// The items that it names.
    pub fn items(&self) -> &[u32] {
        match self {
            Self::Pair(items) => items,
            Self::Triangle(items) => items,
            Self::Clique(items) => items,
            Self::LeastSize(item) | Self::GreatestSize(item) | Self::Side(item) => {
                std::slice::from_ref(item)
            }
        }
    }
}
