//! From the entries that a file gives to an exactly symmetric matrix of similarities or distances.

use ndarray::Array2;
use rayon::prelude::*;

use super::prelude::*;
use crate::{Digraph, Network};

/// Entries this close, relative to their size, differ by rounding (in single precision).
const ROUNDING: f64 = 1e-6;
/// Listed similarities stay sparse from this order on, if at most one entry in so many is given.
const SPARSE: [usize; 2] = [200, 8];

pub(crate) const MIRRORED: &str =
    "one half of the matrix is all zeros, so the other half is mirrored";
pub(crate) const ADDED: &str = "entries that are listed more than once are added up";

const ADD: Choice = Choice::Repeats(Repeats::Add);

/// A matrix in which every entry is still missing (NaN).
pub(crate) fn unfilled(shape @ [rows, columns]: [usize; 2]) -> Result<Array2<f64>> {
    let count = within(rows.saturating_mul(columns), limits::COORDINATES, "numbers")?;
    let mut entries = reserved(count, format_args!("a matrix of {rows} rows"))?;
    entries.resize(count, f64::NAN);
    Ok(Array2::from_shape_vec(shape, entries).expect("there is an entry for each place"))
}

pub(crate) fn check_order(order: usize) -> Result<usize> {
    within(order, limits::MATRIX_ORDER, "items in a matrix")
}

/// A row and a column, each from 0, and the entry there.
pub(crate) type Listed = ([u32; 2], f64);
/// A place on or below the diagonal, with the entry there and its mirror image; NaN if missing.
type Pair = ((usize, usize), [f64; 2]);

/// What the entries of a matrix were given as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    /// A table, in which an entry or its mirror must be given.
    Whole,
    /// A sparse matrix, whose repeats add up and whose other entries are 0.
    Entries,
    /// The same, where an entry stands for its mirror too.
    Mirrored,
    /// Edges, and whether their repeats add up. Otherwise those must agree, and count once.
    Edges(Orientation, bool),
}

/// The similarities or distances of a list of entries.
pub(crate) fn from_list(
    mut entries: Vec<Listed>,
    listing: Listing,
    names: Names,
    mut context: Context,
) -> Result<Dataset> {
    let (order, is_similarity) = (names.count(), context.reading.kind == Kind::Similarity);
    let adds_repeats = !matches!(listing, Listing::Edges(_, false));
    let has_arcs = match listing {
        Listing::Edges(Orientation::Undirected, true) => false,
        Listing::Edges(Orientation::Unstated, true) => context.reading.directed.is_some(),
        _ => true,
    };
    entries.par_sort_by_key(|&([i, j], _)| (i.max(j), i.min(j)));
    let (mut pairs, mut repeated) = (Vec::<Pair>::new(), None);
    for ([i, j], weight) in entries {
        let (i, j) = (i as usize, j as usize);
        let place = (i.max(j), i.min(j));
        if pairs.last().is_none_or(|pair| pair.0 != place) {
            pairs.push((place, [f64::NAN; 2]));
        }
        let given =
            &mut pairs.last_mut().expect("one was pushed").1[usize::from(has_arcs && i < j)];
        let earlier = std::mem::replace(given, weight);
        if earlier.is_nan() {
            continue;
        }
        repeated.get_or_insert((i, j));
        if adds_repeats {
            *given = sum(earlier, weight)?;
        } else if earlier != weight {
            let entry = entry(&names, i, j);
            let doubt = ambiguous!("{entry} is given twice, as {earlier} and as {weight}");
            return Err(doubt.or_if(is_similarity, ADD, "to add them up"));
        }
    }
    if let Some((i, j)) = repeated {
        let once = format!("{} is repeated; repeats count once", entry(&names, i, j));
        let note = context.note(if adds_repeats { ADDED } else { &once });
        note.or_if(is_similarity && !adds_repeats, ADD, "to add them up");
    }
    for (_, sides) in pairs.iter_mut().filter(|_| listing == Listing::Entries) {
        *sides = sides.map(|side| if side.is_nan() { 0.0 } else { side });
    }
    if let Some(arcs) = as_arcs(pairs.iter().copied(), order, listing, &mut context) {
        return Ok(context.finish(arcs, names, None));
    }
    let is_sparse = order >= SPARSE[0] && 2 * SPARSE[1] * pairs.len() <= order * order;
    if !is_similarity || !(is_sparse || order > limits::MATRIX_ORDER || context.is_in_memory()) {
        let mut matrix = unfilled([check_order(order)?; 2])?;
        for ((i, j), [low, high]) in pairs {
            (matrix[[j, i]], matrix[[i, j]]) = (high, low);
        }
        return finish(matrix, names, listing, context);
    }
    let what = format_args!("a network of {order} vertices");
    check_bytes(48 * order + 80 * pairs.len(), what)?;
    let sizes = pairs.iter().flat_map(|pair| pair.1.map(f64::abs));
    let below = pairs.iter().filter(|((i, j), _)| i != j).map(|pair| pair.1);
    let largest = sizes.fold(0.0, f64::max);
    let mirror = Mirror::new(largest, below, &names, listing, &mut context);
    for ((i, j), sides) in pairs.iter_mut().filter(|((i, j), _)| i != j) {
        sides[0] = mirror.value(*i, *j, *sides)?;
    }
    let network = Network::from_edges(order, pairs.iter().map(|&((i, j), sides)| (i, j, sides[0])));
    let network = network.map_err(|error| too_large!("{}", error))?;
    Ok(context.finish(Data::Network(network), names, None))
}

/// The arcs, if the reading keeps them: where it is told to, a graph file declares them, or a matrix or
/// a list of arcs is neither symmetric nor a triangle.
fn as_arcs(
    pairs: impl Iterator<Item = Pair> + Clone,
    order: usize,
    listing: Listing,
    context: &mut Context,
) -> Option<Data> {
    let given = |weight: f64| if weight.is_nan() { 0.0 } else { weight };
    let below = || {
        pairs
            .clone()
            .filter(|((i, j), _)| i != j)
            .map(|pair| pair.1.map(given))
    };
    let differs = || below().any(|[low, high]| !agree(low, high, 0.0));
    let is_directed = match (listing, context.reading.directed) {
        (Listing::Mirrored | Listing::Edges(Orientation::Undirected, _), _) => false,
        (_, Some(directed)) => directed == Directed::Keep,
        _ if !context.reading.keeps_arcs => false,
        (Listing::Edges(Orientation::Directed, _), _) => {
            context.reading.format != Some(Format::Edges) || differs()
        }
        (Listing::Edges(..), _) => false,
        _ => {
            [0, 1]
                .iter()
                .all(|&side| below().any(|sides| sides[side] != 0.0))
                && differs()
        }
    };
    // A table with a hole is refused as any other is.
    if !is_directed
        || (listing == Listing::Whole
            && pairs
                .clone()
                .any(|((i, j), sides)| i != j && sides.iter().any(|it| it.is_nan())))
    {
        return None;
    }
    context.reading.directed = Some(Directed::Keep);
    let arcs = pairs.flat_map(|((i, j), [low, high])| {
        [
            (i, j, given(low)),
            (j, i, if i == j { 0.0 } else { given(high) }),
        ]
    });
    Digraph::from_arcs(order, arcs.filter(|arc| arc.2 != 0.0))
        .ok()
        .map(Data::Digraph)
}

/// The sum of an entry and its repeat.
pub(crate) fn sum(entry: f64, repeat: f64) -> Result<f64> {
    match entry + repeat {
        sum if sum.is_finite() => Ok(sum),
        _ => bail!("the entries add up to more than a number can hold"),
    }
}

/// How an entry and its mirror image become one number.
struct Mirror<'a> {
    names: &'a Names,
    largest: f64,
    is_padded: bool,
    /// Whether an entry that is not given is 0.
    is_sparse: bool,
    /// What the sum of two arcs is multiplied by, if they are to be combined.
    share: Option<f64>,
    /// The ways out if the two differ.
    remedies: Vec<(Choice, &'static str)>,
}

impl<'a> Mirror<'a> {
    fn new(
        largest: f64,
        mut below: impl Iterator<Item = [f64; 2]> + Clone,
        names: &'a Names,
        listing: Listing,
        context: &mut Context,
    ) -> Self {
        let is_similarity = context.reading.kind == Kind::Similarity;
        let undirected = |edges| matches!(edges, Listing::Edges(Orientation::Undirected, _));
        let is_undirected = undirected(listing) || listing == Listing::Mirrored;
        let share = match context.reading.directed.filter(|_| !is_undirected) {
            Some(Directed::Add) => Some(1.0),
            Some(Directed::Average) => Some(0.5),
            _ => None,
        };
        let add = (Choice::Directed(Directed::Add), "to add the two directions");
        let average = (Choice::Directed(Directed::Average), "to take their mean");
        let mut remedies = match (is_undirected, is_similarity) {
            (true, true) if listing != Listing::Mirrored => vec![(ADD, "to add them up")],
            (true, _) => vec![],
            (false, true) if context.reading.keeps_arcs => {
                vec![(Choice::Directed(Directed::Keep), "if they are arcs"), add]
            }
            (false, true) => vec![add, average],
            (false, false) => vec![average],
        };
        if names.count() <= 3 && context.reading.format == Some(Format::Matrix) {
            remedies.push((Choice::Format(Format::Edges), "if the rows are edges"));
        }
        let is_one_way = |[low, high]: [f64; 2]| low.is_nan() != high.is_nan();
        if matches!(listing, Listing::Edges(Orientation::Directed, _))
            && share.is_none()
            && below.clone().any(is_one_way)
        {
            let note = context.note("an arc without a reverse gives its weight to both directions");
            remedies
                .iter()
                .for_each(|(choice, why)| note.or_if(is_similarity, choice.clone(), why));
        }
        // numpy's `triu` and `tril` leave zeros in the other half.
        let pads = |entry: f64, mirror: f64| entry == 0.0 || (entry.is_nan() && mirror.is_nan());
        let is_padded = (names.count() > 2 && share.is_none())
            && below.clone().all(|[low, high]| pads(low, high))
                != below.all(|[low, high]| pads(high, low));
        if is_padded {
            context.note(MIRRORED);
        }
        let is_sparse = is_similarity && listing != Listing::Whole;
        Self {
            names,
            largest,
            is_padded,
            is_sparse,
            share,
            remedies,
        }
    }

    fn value(&self, i: usize, j: usize, [low, high]: [f64; 2]) -> Result<f64> {
        let share = self.share.filter(|_| self.is_sparse).unwrap_or(1.0);
        match (low.is_nan(), high.is_nan()) {
            (true, true) if self.is_sparse => Ok(0.0),
            (true, true) => bail!("{} is missing", entry(self.names, i, j)),
            (true, false) => Ok(share * high),
            (false, true) => Ok(share * low),
            _ if self.is_padded || self.share == Some(1.0) => sum(low, high),
            _ if self.share.is_some() || agree(low, high, self.largest) => Ok(low.midpoint(high)),
            _ => {
                let (one, other) = (entry(self.names, j, i), entry(self.names, i, j));
                let doubt = ambiguous!(
                    "the matrix is not symmetric: {one} is {high}, but {other} is {low}"
                );
                let remedies = self.remedies.iter().cloned();
                let offer = |error: ReadError, (choice, why)| error.or(choice, why);
                Err(remedies.fold(doubt, offer))
            }
        }
    }
}

fn entry(names: &Names, i: usize, j: usize) -> String {
    let [row, column] = [i, j].map(|item| shown(&*names.get(item)));
    format!("the entry ({row}, {column})")
}

/// Whether two mirror entries differ by no more than rounding, in a matrix with this `largest` entry.
pub(crate) fn agree(a: f64, b: f64, largest: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().max(b.abs()).max(ROUNDING * largest)
}

/// Fills in the missing entries (NaN) from their mirrors, and makes the matrix exactly symmetric.
pub(crate) fn finish(
    mut matrix: Array2<f64>,
    names: Names,
    listing: Listing,
    mut context: Context,
) -> Result<Dataset> {
    let order = check_order(matrix.nrows())?;
    let is_distances = context.reading.kind == Kind::Distances;
    let largest = matrix.fold(0.0, |largest, entry| entry.abs().max(largest));
    if largest.is_infinite() {
        bail!("a similarity or a distance cannot be infinite");
    }
    let all = (0..order).flat_map(|i| (0..=i).map(move |j| (i, j)));
    if listing == Listing::Whole
        && let Some(arcs) = as_arcs(
            all.map(|(i, j)| ((i, j), [matrix[[i, j]], matrix[[j, i]]])),
            order,
            listing,
            &mut context,
        )
    {
        return Ok(context.finish(arcs, names, None));
    }
    let below = || (0..order).flat_map(|i| (0..i).map(move |j| (i, j)));
    let sides = below().map(|(i, j)| [matrix[[i, j]], matrix[[j, i]]]);
    let mirror = Mirror::new(largest, sides, &names, listing, &mut context);
    let mut clamped = None;
    for (i, j) in below() {
        let mut value = mirror.value(i, j, [matrix[[i, j]], matrix[[j, i]]])?;
        if is_distances && value < 0.0 {
            if -value > ROUNDING * largest {
                let entry = entry(&names, i, j);
                bail!("{entry} is {value}, but a distance is not negative");
            }
            clamped.get_or_insert_with(|| format!("{} is {value:e}", entry(&names, i, j)));
            value = 0.0;
        }
        (matrix[[i, j]], matrix[[j, i]]) = (value, value);
    }
    clamped.map(|entry| context.note(format!("{entry}; such rounding errors count as 0")));
    if is_distances {
        if let Some(i) = (0..order).find(|&i| matrix[[i, i]].abs() > ROUNDING * largest) {
            let (entry, own) = (entry(&names, i, i), matrix[[i, i]]);
            return Err(
                malformed!("{entry} is {own}, but an item is at distance 0 from itself")
                    .or(Choice::Kind(Kind::Similarity), "for similarities"),
            );
        }
        matrix.diag_mut().fill(0.0);
        return Ok(context.finish(Data::Distances(matrix), names, None));
    }
    let gaps = Vec::from_iter((0..order).filter(|&i| matrix[[i, i]].is_nan()));
    // A network without loops needs no remark.
    let (is_whole, has_loops) = (listing == Listing::Whole, gaps.len() < order);
    match gaps.first().map(|&i| entry(&names, i, i)) {
        Some(entry) if is_whole && has_loops => bail!("{entry} is missing"),
        Some(entry) if is_whole || has_loops => {
            context.note(format!(
                "{entry} is not given; such entries of the diagonal are 0"
            ));
        }
        _ => {}
    }
    gaps.iter().for_each(|&i| matrix[[i, i]] = 0.0);
    Ok(context.finish(Data::Similarity(matrix), names, None))
}
