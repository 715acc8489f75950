//! The weights of a graph's vertices.

use crate::Weights;
use crate::read::prelude::*;

/// Gathers a file's own weights if they count, and else only that there are some.
#[derive(Default)]
pub(crate) struct OwnWeights {
    counts: bool,
    order: usize,
    is_weighted: bool,
    reals: Vec<Option<f64>>,
}

impl OwnWeights {
    pub(crate) fn new(order: usize, context: &Context) -> Self {
        let asked = &context.reading.vertex_weights;
        let is_asked = matches!(asked, None | Some(VertexWeights::Own));
        let counts = is_asked && context.reading.kind == Kind::Graph;
        Self {
            counts,
            order,
            ..Self::default()
        }
    }

    /// Takes the vertex and the weight that `parse` finds, if weights count.
    pub(crate) fn add(&mut self, parse: impl FnOnce() -> Result<(u32, f64)>) -> Result<()> {
        self.is_weighted = true;
        let add = || {
            let (v, weight) = parse()?;
            self.reals.resize(self.order, None);
            match self.reals[v as usize].replace(weight) {
                Some(other) if other != weight => {
                    bail!("vertex {} has the weight {other} already", v + 1)
                }
                _ => Ok(()),
            }
        };
        let added = self.counts.then(add);
        added.unwrap_or(Ok(())).map_err(or_unweighted)
    }

    /// Puts them on the graph that `finish` makes.
    pub(crate) fn finish(
        self,
        mut context: Context,
        finish: impl FnOnce(Context) -> Result<Dataset>,
    ) -> Result<Dataset> {
        if self.reals.is_empty() {
            let note = "the vertex weights in the graph's file were passed over";
            self.is_weighted.then(|| context.pass(note));
            return finish(context);
        }
        let missing = self.reals.iter().filter(|real| real.is_none()).count();
        let note = format!("the vertices that are given no weight ({missing}) weigh 1");
        (missing > 0).then(|| context.note(note));
        context.reading.vertex_weights = Some(VertexWeights::Own);
        let reals = Vec::from_iter(self.reals.iter().map(|real| real.unwrap_or(1.0)));
        attach_reals(&reals, finish(context)?).map_err(or_unweighted)
    }
}

fn or_unweighted(error: ReadError) -> ReadError {
    error.or(Choice::Unweighted, "to pass over the vertex weights")
}

pub(crate) fn weight(cell: &[u8], notation: Notation) -> Result<f64> {
    amount(cell, notation, "the vertex's weight")
}

/// A number that is not negative, and is called `what`.
pub(crate) fn amount(cell: &[u8], notation: Notation, what: &str) -> Result<f64> {
    match notation.required(cell, what)? {
        ..0.0 => bail!("{what} {} is negative", shown(cell)),
        amount => Ok(amount),
    }
}

pub(crate) fn exact(reals: &[f64]) -> Result<(Weights, Option<String>)> {
    if !reals.is_empty() && reals.iter().all(|&weight| weight == 0.0) {
        bail!("every vertex weighs 0");
    }
    Weights::at_least(reals).map_err(|error| malformed!("{}", error))
}

/// As [`attach`], with a note if the weights have to be rounded.
pub(crate) fn attach_reals(reals: &[f64], mut dataset: Dataset) -> Result<Dataset> {
    let (weights, rounding) = exact(reals)?;
    dataset.notes.extend(rounding.map(Note::assumed));
    attach(weights, dataset)
}

/// `dataset`, with these weights on its graph.
pub(crate) fn attach(weights: Weights, mut dataset: Dataset) -> Result<Dataset> {
    dataset.data = match dataset.data {
        Data::Graph(graph) if graph.order() == weights.units().len() => {
            Data::Graph(graph.with_weights(Some(weights)))
        }
        _ => bail!("the weights are not one for each vertex of a graph"),
    };
    Ok(dataset)
}
