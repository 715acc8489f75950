//! Arrays, frames and graphs that a program holds. They pass the same rules as files.

use ndarray::{ArrayView2, ArrayView3};

use super::graph::{sides, vertex_weights};
use super::matrix::{self, Entries, Pattern};
use super::order;
use super::prelude::*;

/// Data in memory, as a program describes them.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// The numbers or the edges.
    pub content: Content<'a>,
    /// The numbers of rows and of columns. For a graph, both are the number of vertices.
    pub shape: [usize; 2],
    /// The names of the rows or the vertices, and those of the columns. Either list may be empty.
    pub names: [&'a [String]; 2],
    /// For a graph, an attribute with one value for each side. It is empty where it is not set.
    pub sides: &'a [String],
    /// The weights of points or of vertices, by their [places](Self::places).
    pub weights: Option<&'a [f64]>,
}

/// What an [`Object`] holds.
#[derive(Clone, Copy, Debug)]
pub enum Content<'a> {
    /// A matrix, with NaN for a missing entry.
    Dense(ArrayView2<'a, f64>),
    /// An adjacency matrix, with eight entries to a byte and the first in the lowest bit.
    Bits(ArrayView2<'a, u8>),
    /// A picture by rows, columns and channels.
    Pixels(ArrayView3<'a, u8>),
    /// The entries of a sparse matrix.
    Sparse(Edges<'a>),
    /// The edges of a graph, and whether they are arcs.
    Graph(Edges<'a>, bool),
}

/// The first end, the second end and the weight of each edge.
pub type Edges<'a> = (&'a [usize], &'a [usize], &'a [f64]);

impl Object<'_> {
    /// The data that `reading` asks for. A graph's vertices come in the order of their names, so
    /// that it does not matter how the graph was built.
    pub fn read(&self, reading: &Reading) -> Result<Dataset> {
        let mut dataset = self.read_in_place(reading)?;
        if matches!(self.content, Content::Graph(..)) {
            order::by_name(&mut dataset);
        }
        Ok(dataset)
    }

    /// Where the object has each of the items with these `names`. The columns count on from the rows.
    pub fn places(&self, names: &Names) -> Vec<usize> {
        let [rows, columns] =
            (self.names).map(|all| if Names::are_distinct(all) { all } else { &[] });
        let columns = columns.iter().zip(self.shape[0]..);
        let all = columns.chain(rows.iter().zip(0..));
        match names {
            Names::Texts(names) => {
                let places = FxHashMap::from_iter(all);
                let place = |name: &String| places.get(name).copied().or_else(|| name.parse().ok());
                names.iter().filter_map(place).collect()
            }
            _ => (0..names.count()).collect(),
        }
    }

    pub(super) fn read_in_place(&self, reading: &Reading) -> Result<Dataset> {
        let mut context = Context::first(reading);
        (context.reading.format, context.reading.layout) = (None, Some(Layout::Memory));
        let mut dataset = self.parse(context)?;
        let Some(weights) = self.weights else {
            return Ok(dataset);
        };
        // The rows are the first items.
        let places =
            (0..self.shape[0]).chain(self.places(&dataset.names).into_iter().skip(self.shape[0]));
        let weights = Vec::from_iter(places.map(|place| *weights.get(place).unwrap_or(&f64::NAN)));
        if let Data::Points(points) = dataset.data {
            dataset.data = Data::WeightedPoints(points, weights);
            return Ok(dataset);
        }
        vertex_weights::attach_reals(&weights, dataset)
    }

    fn parse(&self, mut context: Context) -> Result<Dataset> {
        let (headings, kind) = (|| self.names.map(<[String]>::to_vec), context.reading.kind);
        let is_graph = matches!(kind, Kind::Graph | Kind::Bipartite);
        let longer = self.shape[0].max(self.shape[1]);
        within(longer, limits::VERTICES, "rows or columns")?;
        match self.content {
            Content::Dense(values) if is_graph => matrix::pattern(values, headings(), context),
            Content::Dense(values) => matrix::dense(values.to_owned(), headings(), context),
            Content::Bits(bytes)
                if is_graph
                    && context.reading.min_weight.is_none()
                    && bytes.dim() == (self.shape[0], self.shape[1].div_ceil(8)) =>
            {
                let mut pattern = Pattern::new(self.shape[1], &context);
                let append = |word, &byte: &u8| word << 8 | u64::from(byte);
                let word = |run: &[u8]| run.iter().rfold(0, append);
                (bytes.rows().into_iter())
                    .for_each(|row| pattern.words.extend(row.to_vec().chunks(8).map(word)));
                pattern.shape = self.shape;
                pattern.finish(headings(), context)
            }
            Content::Bits(_) => {
                bail!("bits are for a graph of their own shape, without a least weight")
            }
            Content::Pixels(pixels) => {
                let (height, width, channels) = pixels.dim();
                let names = Names::Counted(within(height * width, limits::PIXELS, "pixels")?);
                let samples = pixels.iter().copied().collect();
                let image = crate::Image {
                    width,
                    height,
                    channels,
                    samples,
                };
                Ok(context.finish(Data::Image(image), names, None))
            }
            Content::Sparse(edges) => {
                let mut entries = Entries::new(self.shape, false, false, &context)?;
                self.for_each(edges, |place, value| entries.add(place, value))?;
                entries.finish(context)
            }
            Content::Graph(listed, is_directed) => {
                context.expect_network()?;
                let mut edges = EdgeSet::new(&context.reading);
                (edges.has_parallels, edges.marks) = (true, sides::marked(self.sides));
                self.for_each(listed, |ends, weight| {
                    edges.link(ends, weight, is_directed, &mut context)
                })?;
                if kind == Kind::Bipartite && context.reading.sides != Some(Sides::Shared) {
                    context.reading.sides = Some(Sides::Components);
                }
                let names = matrix::distinct(self.names[0].to_vec(), self.shape[0]);
                edges.finish(names.unwrap_or(context.numbered(self.shape[0])), context)
            }
        }
    }

    fn for_each(
        &self,
        (first, second, weights): Edges,
        mut add: impl FnMut([u32; 2], f64) -> Result<()>,
    ) -> Result<()> {
        for ((&i, &j), &weight) in first.iter().zip(second).zip(weights) {
            match i < self.shape[0] && j < self.shape[1] {
                true => add([i as u32, j as u32], weight)?,
                false => bail!("the edge ({i}, {j}) has an end that is no vertex"),
            }
        }
        Ok(())
    }
}
