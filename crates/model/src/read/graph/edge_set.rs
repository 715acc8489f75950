//! Listed edges, with their weights and directions, on their way to becoming data.

use super::sides;
use crate::data::lists::Lists;
use crate::read::prelude::*;
use crate::read::symmetric::{self, Listing};
use crate::{Bipartite, Graph};

/// What a file says of the order of an edge's ends.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Orientation {
    #[default]
    Undirected,
    Unstated,
    Directed,
}

#[derive(Default)]
pub(crate) struct EdgeSet {
    pub(crate) ends: Vec<[u32; 2]>,
    /// Kept only for a similarity or distance matrix.
    weights: Option<Vec<f64>>,
    min_weight: Option<f64>,
    pub(crate) orientation: Orientation,
    /// Whether the format can say that edges are parallel, so that they add up.
    pub(crate) has_parallels: bool,
    is_matrix: bool,
    /// For the first vertices, whether the graph puts each on the right.
    pub(crate) marks: Vec<Option<bool>>,
}

impl EdgeSet {
    pub(crate) fn new(reading: &Reading) -> Self {
        Self {
            weights: matches!(reading.kind, Kind::Similarity | Kind::Distances).then(Vec::new),
            min_weight: reading.min_weight,
            ..Self::default()
        }
    }

    /// Whether the data depend on more than the sign of a weight.
    #[inline]
    pub(crate) fn weighs(&self) -> bool {
        self.weights.is_some() || self.min_weight.is_some()
    }

    /// Adds an edge unless it is too light, and says whether it did.
    #[inline]
    pub(crate) fn push(&mut self, ends: [u32; 2], weight: f64) -> Result<bool> {
        match &mut self.weights {
            Some(_) if weight.is_infinite() => {
                bail!("a similarity or a distance cannot be infinite")
            }
            Some(weights) => weights.push(weight),
            None if !is_edge(weight, self.min_weight)? => return Ok(false),
            None => {}
        }
        self.ends.push(ends);
        within(self.ends.len(), limits::EDGES, "edges").map(|_| true)
    }

    /// For the formats that may mix the two. Among arcs, an edge is an arc in each direction.
    pub(crate) fn link(
        &mut self,
        ends: [u32; 2],
        mut weight: f64,
        is_arc: bool,
        context: &mut Context,
    ) -> Result<()> {
        if weight.is_nan() {
            if context.reading.drop_missing {
                context.pass("left out for missing values: the edges whose weight is NaN");
                return Ok(());
            } else if self.weighs() {
                let doubt = malformed!("the weight of an edge is NaN");
                context.doubt(doubt.or(Choice::DropMissing, "to leave out such edges"))?;
            }
            weight = 1.0;
        }
        let mut edges = 0..self.ends.len();
        let was_directed = self.orientation == Orientation::Directed;
        self.push(ends, weight)?;
        match (was_directed, is_arc) {
            (false, true) => self.orientation = Orientation::Directed,
            (true, false) => edges = edges.end..self.ends.len(),
            _ => return Ok(()),
        }
        for index in edges {
            let [u, v] = self.ends[index];
            self.ends.extend((u != v).then_some([v, u]));
            if let Some(weights) = self.weights.as_mut().filter(|_| u != v) {
                weights.push(weights[index]);
            }
        }
        Ok(())
    }

    /// As [`Self::finish`], for the entries of a matrix, which is symmetric or a triangle.
    pub(crate) fn finish_entries(mut self, names: Names, mut context: Context) -> Result<Dataset> {
        let halves = [u32::lt, u32::gt].map(|half| self.ends.iter().any(|[i, j]| half(i, j)));
        self.orientation = Orientation::Directed;
        if halves[0] != halves[1] && context.reading.directed.is_none() {
            context.note(symmetric::MIRRORED);
            self.orientation = Orientation::Unstated;
        }
        self.is_matrix = true;
        self.finish(names, context)
    }

    /// The data of a file whose edges join one set of vertices.
    pub(crate) fn finish(mut self, names: Names, mut context: Context) -> Result<Dataset> {
        let Reading { kind, sides, .. } = context.reading;
        let (directed, repeats) = (context.reading.directed, context.reading.repeats);
        if let Some(weights) = self.weights {
            let may_add = self.has_parallels && kind == Kind::Similarity;
            let adds_repeats = repeats.map_or(may_add, |repeats| repeats == Repeats::Add);
            let listing = Listing::Edges(self.orientation, adds_repeats);
            let entries = self.ends.into_iter().zip(weights).collect();
            return symmetric::from_list(entries, listing, names, context);
        }
        check_room(names.count(), self.ends.len())?;
        let is_directed = self.orientation != Orientation::Undirected;
        let arcs = |ends: &[[u32; 2]]| Lists::from_pairs(names.count(), ends.iter().copied());
        if is_directed && directed == Some(Directed::Mutual) {
            let arcs = arcs(&self.ends);
            self.ends
                .retain(|&[u, v]| arcs.contains(v as usize, u as usize));
        }
        let is_marked = sides.is_none() && self.marks.iter().any(Option::is_some);
        let quoted = |ends: [u32; 2]| ends.map(|end| shown(&*names.get(end as usize)));
        if kind == Kind::Bipartite && (is_marked || sides == Some(Sides::Components)) {
            self.marks.resize(names.count(), None);
            match sides::colours(&self.marks, self.ends.iter().copied()).map_err(quoted) {
                Ok(colours) => return self.split(&colours, &names, context),
                Err([u, v]) if is_marked => _ = context.pass(format!("the marks of the sides were passed over, since {u} and {v} are joined on one side")),
                Err([u, v]) => bail!("the graph is not bipartite: {u} and {v} are joined, but are on the same side"),
            }
        }
        if self.orientation == Orientation::Directed && directed.is_none() {
            let arcs = arcs(&self.ends);
            let is_one_way = |&&[u, v]: &&[u32; 2]| !arcs.contains(v as usize, u as usize);
            if let Some([u, v]) = self.ends.iter().find(is_one_way).copied().map(quoted) {
                let fault = match self.is_matrix {
                    true => "the matrix is not symmetric",
                    false => "the graph is directed",
                };
                return Err(
                    ambiguous!("{fault}, and the arc from {u} to {v} has no reverse")
                        .or(Choice::Directed(Directed::Either), "to make each an edge")
                        .or(Choice::Directed(Directed::Mutual), "to need both"),
                );
            }
        }
        if kind == Kind::Graph {
            let graph = Graph::from_pairs(names.count(), &self.ends);
            return Ok(context.finish(Data::Graph(graph), names, None));
        }
        self.ends.retain(|[u, v]| u != v);
        self.finish_mirrored(names, context)
    }

    /// The bipartite graph whose right side is the vertices that have the colour `true`.
    fn split(mut self, colours: &[bool], names: &Names, mut context: Context) -> Result<Dataset> {
        let (mut sides, mut places) = ([Vec::new(), Vec::new()], Vec::new());
        for (v, &is_right) in colours.iter().enumerate() {
            places.push(sides[usize::from(is_right)].len() as u32);
            sides[usize::from(is_right)].push(names.get(v).into_owned());
        }
        for ends in &mut self.ends {
            let [u, v] = ends.map(|end| places[end as usize]);
            let is_reversed = colours[ends[0] as usize];
            *ends = if is_reversed { [v, u] } else { [u, v] };
        }
        context.reading.sides = Some(Sides::Components);
        self.finish_sides(sides.map(Names::Texts), context)
    }

    /// The bipartite graph that has every vertex on both sides, and every edge in both directions.
    pub(crate) fn finish_mirrored(mut self, names: Names, mut context: Context) -> Result<Dataset> {
        context
            .note("the graph has no sides, so every vertex may stand on the left or on the right");
        let count = self.ends.len();
        self.ends.extend_from_within(..);
        self.ends[count..].iter_mut().for_each(|e| e.reverse());
        self.finish_sides([names.clone(), names], context)
    }

    /// The data of a file whose edges go from the left side to the right one.
    pub(crate) fn finish_sides(
        self,
        [left, right]: [Names; 2],
        context: Context,
    ) -> Result<Dataset> {
        check_room(left.count() + right.count(), self.ends.len())?;
        let graph = Bipartite::from_pairs(left.count(), right.count(), &self.ends);
        Ok(context.finish(Data::Bipartite(graph), left, Some(right)))
    }
}

/// Whether a listed pair with this weight is an edge.
#[inline]
pub(crate) fn is_edge(weight: f64, min_weight: Option<f64>) -> Result<bool> {
    let doubt = || format!("an edge has the weight {weight}, which may mean that it is no edge");
    match min_weight {
        Some(least) => Ok(weight >= least),
        None if weight > 0.0 => Ok(true),
        None => Err(ambiguous!("{}", doubt()).or(Choice::MinWeight, THRESHOLD)),
    }
}

pub(crate) const THRESHOLD: &str = "to keep only the edges that weigh at least that";

/// Refuses a graph whose adjacency lists could not be built.
pub(crate) fn check_room(vertices: usize, edges: usize) -> Result<()> {
    match 24 * vertices + 12 * edges {
        // A small graph is spared the probe, which would change how glibc allocates the lists.
        ..=0x200_0000 => Ok(()),
        bytes => check_bytes(bytes, format_args!("a graph of {vertices} vertices")),
    }
}

/// Refuses a file with fewer edges than it declares, as a broken download has.
pub(crate) fn check_count(found: usize, declared: usize, context: &mut Context) -> Result<()> {
    let refusal = malformed!(
        "the header declares {declared} edges, but the file ends after {found}; is it cut short?"
    );
    match found {
        _ if found >= declared => Ok(()),
        // Some files count each edge once for each direction.
        _ if 2 * found == declared => context.doubt(refusal),
        _ => Err(refusal),
    }
}
