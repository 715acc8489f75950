//! The solver of each family of problems.

use planted_model::Instance;

use crate::engine::family::Family;

pub(crate) fn family<'a>(instance: &'a Instance) -> &'a dyn Family {
    match instance {
        Instance::Clique(posed) => posed,
        Instance::IndependentSet(posed) => posed,
        Instance::Biclique(posed) => posed,
        Instance::DisjointCliques(posed) => posed,
        Instance::Clustering(posed) => posed,
        Instance::Communities(posed) => posed,
        Instance::Medoids(posed) => posed,
        Instance::Dense(posed) => posed,
        Instance::Biclusters(posed) => posed,
    }
}
