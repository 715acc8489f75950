//! The rules for a matrix, whether it comes from a file or from memory.

use ndarray::{Array2, ArrayView2};

use super::graph::edge_set::{THRESHOLD, is_edge};
use super::prelude::*;
use super::symmetric::{self, Listed, Listing, check_order, unfilled};
use super::table::points;
use crate::data::bits;
use crate::{BitMatrix, Graph};

/// The names of the rows and of the columns. Either list may be empty.
pub(crate) type Headings = [Vec<String>; 2];

/// The data of a matrix with all its entries, in which NaN is a missing one.
pub(crate) fn dense(
    values: Array2<f64>,
    headings: Headings,
    mut context: Context,
) -> Result<Dataset> {
    match context.reading.kind {
        Kind::Points => return points::from_array(values, None, context),
        Kind::Graph | Kind::Bipartite => return pattern(values.view(), headings, context),
        _ => {}
    }
    let (names, items) = matched(values.dim().into(), headings, &mut context)?;
    let Some(items) = items else {
        return symmetric::finish(values, names, Listing::Whole, context);
    };
    // Where some names head only a row or only a column, the other entries are those of no pair.
    let listing = match names.count().pow(2) == values.len() {
        true => Listing::Whole,
        false => Listing::Entries,
    };
    let mut matrix = unfilled([check_order(names.count())?; 2])?;
    (values.indexed_iter()).for_each(|((i, j), &entry)| matrix[[i, items[j]]] = entry);
    symmetric::finish(matrix, names, listing, context)
}

/// The graph or bipartite graph of a matrix.
pub(crate) fn pattern(
    values: ArrayView2<f64>,
    headings: Headings,
    context: Context,
) -> Result<Dataset> {
    let mut pattern = Pattern::new(values.ncols(), &context);
    for (row, line) in values.as_standard_layout().rows().into_iter().zip(1..) {
        let entries = row.as_slice().expect("the layout is standard");
        pattern.push(entries).at(line)?;
    }
    pattern.finish(headings, context)
}

/// The `names` if they tell `count` items apart.
pub(crate) fn distinct(names: Vec<String>, count: usize) -> Option<Names> {
    Names::distinct(names).filter(|names| names.count() == count)
}

/// The items of a matrix whose rows and columns stand for the same things, with the rows first,
/// and the item of each column unless that is its own place.
fn matched(
    [height, width]: [usize; 2],
    [rows, columns]: Headings,
    context: &mut Context,
) -> Result<(Names, Option<Vec<usize>>)> {
    let (rows, columns) = (distinct(rows, height), distinct(columns, width));
    if let (Some(Names::Texts(rows)), Some(Names::Texts(columns))) = (&rows, &columns)
        && rows != columns
    {
        let find = |key: fn(&String) -> String| {
            let mut places: FxHashMap<_, _> = rows.iter().map(key).zip(0..).collect();
            Vec::from_iter(columns.iter().map(|name| places.remove(&key(name))))
        };
        let (exact, loose) = (find(String::clone), find(|name| loosely(name.as_bytes())));
        let is_whole = |places: &[Option<usize>]| height == width && !places.contains(&None);
        let is_loose = is_whole(&loose) && !is_whole(&exact);
        let places = if is_loose { loose } else { exact };
        let asked = context.reading.matching;
        if asked.map_or(is_whole(&places), |asked| asked == Matching::Names) {
            let (mut names, mut items) = (rows.clone(), Vec::new());
            for (place, name) in places.iter().zip(columns) {
                items.push(place.unwrap_or(names.len()));
                names.extend(place.is_none().then(|| name.clone()));
            }
            return Ok((Names::Texts(names), Some(items)));
        }
        // Names that agree only where they stand in the same place are other spellings.
        let is_displaced = |column| places[column] != Some(column) || height != width;
        if let (None, Some(column)) = (
            asked,
            (0..width).find(|&c| places[c].is_some() && is_displaced(c)),
        ) {
            let name = shown(&columns[column]);
            let doubt = ambiguous!("rows and columns share only some names, such as {name}");
            let names = Choice::Matching(Matching::Names);
            let doubt = doubt.or(names, "to make an item of every name");
            let why = "if each column stands for the row in its place";
            context.doubt(doubt.or_if(
                height == width,
                Choice::Matching(Matching::Position),
                why,
            ))?;
        }
        context.note("the rows and the columns have different names, and are matched by position");
    }
    match height == width {
        true => Ok((rows.or(columns).unwrap_or(context.numbered(height)), None)),
        false => Err(not_square([height, width], context)),
    }
}

pub(crate) fn not_square([height, width]: [usize; 2], context: &Context) -> ReadError {
    let may_be_list = context.reading.format == Some(Format::Matrix) && (2..=3).contains(&width);
    let (list, sides) = (Choice::Format(Format::Edges), Choice::Kind(Kind::Bipartite));
    let error = malformed!("the matrix is not square: it has {height} rows and {width} columns");
    let error = error.or_if(may_be_list, list, "if the rows are edges");
    let is_graph = context.reading.kind == Kind::Graph;
    error.or_if(is_graph, sides, "if its rows and columns are two sides")
}

/// Stops at a graph that has every edge only because a matrix of varied numbers has no zeros.
struct Spread {
    is_open: bool,
    counts_diagonal: bool,
    first: Option<f64>,
    varies: bool,
}

impl Spread {
    fn new(context: &Context) -> Self {
        Self {
            is_open: context.is_first && context.reading.min_weight.is_none(),
            counts_diagonal: context.reading.kind == Kind::Bipartite,
            first: None,
            varies: false,
        }
    }

    #[inline]
    fn add(&mut self, is_diagonal: bool, entry: f64) {
        self.varies |=
            (self.counts_diagonal || !is_diagonal) && *self.first.get_or_insert(entry) != entry;
    }

    fn check(self, dataset: Dataset) -> Result<Dataset> {
        let is_complete = match &dataset.data {
            Data::Graph(graph) => 2 * graph.edge_count() + graph.order() == graph.order().pow(2),
            Data::Bipartite(graph) => graph.edge_count() == graph.left() * graph.right(),
            _ => false,
        };
        let doubt =
            ambiguous!("the matrix holds measurements and no zeros, so all pairs are edges");
        match self.is_open && self.varies && is_complete {
            true => Err(doubt.or(Choice::MinWeight, THRESHOLD)),
            false => Ok(dataset),
        }
    }
}

/// Which entries of a matrix are edges, as a row of bits for each of its rows.
pub(crate) struct Pattern {
    pub(crate) shape: [usize; 2],
    pub(crate) words: Vec<u64>,
    min_weight: Option<f64>,
    spread: Spread,
}

impl Pattern {
    pub(crate) fn new(width: usize, context: &Context) -> Self {
        Self {
            shape: [0, width],
            words: Vec::new(),
            min_weight: context.reading.min_weight,
            spread: Spread::new(context),
        }
    }

    pub(crate) fn push(&mut self, entries: &[f64]) -> Result<()> {
        let ([row, width], found, start) = (self.shape, entries.len(), self.words.len());
        let gap = entries.iter().position(|entry| entry.is_nan());
        match gap.unwrap_or(found) + 1 {
            _ if found > width => bail!("the row has {found} entries, where the first has {width}"),
            gap if gap <= width => {
                bail!("entry {gap} of {width} is missing; write 0 where there is no edge")
            }
            _ => self.shape[0] = within(row + 1, limits::VERTICES, "rows")?,
        }
        let is_set = |word: u64, &entry: &f64| word << 1 | u64::from(entry != 0.0);
        let set = Vec::from_iter(entries.chunks(64).map(|run| run.iter().rfold(0, is_set)));
        self.words.extend(&set);
        for column in bits::ones(&set) {
            self.spread.add(row == column, entries[column]);
            if !is_edge(entries[column], self.min_weight)? {
                bits::remove(&mut self.words[start..], column);
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self, headings: Headings, mut context: Context) -> Result<Dataset> {
        let ([height, width], mut edges) = (self.shape, EdgeSet::new(&context.reading));
        let rows = || self.words.chunks(width.div_ceil(64).max(1)).zip(0..);
        let entries = || rows().flat_map(|(row, i)| bits::ones(row).map(move |j| [i, j as u32]));
        if context.reading.kind == Kind::Bipartite {
            let named = |names, count| distinct(names, count).unwrap_or(context.numbered(count));
            let [left, right] = headings;
            let sides = [named(left, height), named(right, width)];
            edges.ends.extend(entries());
            return self.spread.check(edges.finish_sides(sides, context)?);
        }
        let (names, items) = matched(self.shape, headings, &mut context)?;
        if items.is_none() {
            let mut matrix = BitMatrix::new(height, width);
            rows().for_each(|(row, i)| matrix.row_mut(i as usize).copy_from_slice(row));
            if matrix == matrix.transpose() {
                let graph = Data::Graph(Graph::from_bits(matrix));
                return self.spread.check(context.finish(graph, names, None));
            }
        }
        let item = |j: u32| items.as_ref().map_or(j, |items| items[j as usize] as u32);
        edges.ends.extend(entries().map(|[i, j]| [i, item(j)]));
        self.spread.check(edges.finish_entries(names, context)?)
    }
}

/// A matrix that comes entry by entry. Repeated entries add up.
pub(crate) struct Entries {
    shape: [usize; 2],
    /// Whether every entry comes, and whether one stands for its mirror too.
    is_whole: bool,
    is_symmetric: bool,
    /// The entries go into the first of these three that there is.
    dense: Option<Array2<f64>>,
    list: Option<Vec<Listed>>,
    edges: EdgeSet,
    spread: Spread,
    has_repeats: bool,
}

impl Entries {
    pub(crate) fn new(
        shape: [usize; 2],
        is_whole: bool,
        is_symmetric: bool,
        context: &Context,
    ) -> Result<Self> {
        within(shape[0].max(shape[1]), limits::VERTICES, "rows or columns")?;
        let is_dense = match context.reading.kind {
            Kind::Points => true,
            Kind::Bipartite => false,
            _ if shape[0] != shape[1] => return Err(not_square(shape, context)),
            Kind::Graph => false,
            _ => is_whole && check_order(shape[0])? > 0,
        };
        let edges = EdgeSet::new(&context.reading);
        let dense = is_dense.then(|| unfilled(shape)).transpose()?;
        let list = edges.weighs().then(Vec::new);
        Ok(Self {
            shape,
            is_whole,
            is_symmetric,
            dense,
            list,
            edges,
            spread: Spread::new(context),
            has_repeats: false,
        })
    }

    #[inline]
    pub(crate) fn add(&mut self, place @ [i, j]: [u32; 2], value: f64) -> Result<()> {
        match (&mut self.dense, &mut self.list) {
            _ if value.is_infinite() => bail!("an entry is infinite"),
            (Some(matrix), _) if self.is_whole || !value.is_nan() => {
                let entry = &mut matrix[[i as usize, j as usize]];
                let earlier = std::mem::replace(entry, value);
                if !earlier.is_nan() {
                    (*entry, self.has_repeats) = (symmetric::sum(earlier, value)?, true);
                }
            }
            _ if value.is_nan() => bail!("an entry is missing (NaN)"),
            (_, list) if value == 0.0 && (self.is_whole || list.is_none()) => {}
            (_, Some(list)) => list.push((place, value)),
            _ => {
                self.edges.push(place, value)?;
                self.spread.add(i == j, value);
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, mut context: Context) -> Result<Dataset> {
        let [left, right] = self.shape.map(|count| context.numbered(count));
        self.has_repeats.then(|| context.note(symmetric::ADDED));
        if let Some(mut matrix) = self.dense {
            matrix.mapv_inplace(|x| if x.is_nan() && !self.is_whole { 0.0 } else { x });
            return dense(matrix, Headings::default(), context);
        }
        let (kind, mut list) = (context.reading.kind, self.list.unwrap_or_default());
        if matches!(kind, Kind::Similarity | Kind::Distances) {
            let listing = match self.is_symmetric {
                true => Listing::Mirrored,
                false => Listing::Entries,
            };
            return symmetric::from_list(list, listing, left, context);
        }
        list.sort_by_key(|&(place, _)| place);
        for repeats in list.chunk_by(|a, b| a.0 == b.0) {
            (self.edges).push(repeats[0].0, repeats.iter().map(|entry| entry.1).sum())?;
        }
        self.spread.check(match (kind, self.is_symmetric) {
            (Kind::Bipartite, false) => self.edges.finish_sides([left, right], context),
            (Kind::Bipartite, true) => self.edges.finish_mirrored(left, context),
            (_, false) => self.edges.finish_entries(left, context),
            (_, true) => self.edges.finish(left, context),
        }?)
    }
}
