//! The two ways to ask for a clustering: of items, and of a picture's pixels.

use super::objective::{Objective, PairScores};
use super::options::{ClusterOptions, Metric};
use super::picture::{PixelKernel, Superpixels};
use super::scores::Scores;
use super::{Clustering, pixels};
use crate::problems::Instance;
use crate::problems::family::{Description, Family, Nouns, OTHER_DATA, Sense, Shape, Values};
use crate::problems::links;
use crate::words::{counted, real};
use crate::{Columns, Input, Kind, Patience, ProblemError, limits};

/// With k, the objective, whether to standardize, σ, and the options.
pub(crate) struct Cluster<'a>(
    pub usize,
    pub Objective,
    pub (bool, Option<f64>),
    pub &'a ClusterOptions,
);

/// With k, the objective, the similarity, and the sets of pixels that are kept whole.
pub(crate) struct Segment<'a>(
    pub usize,
    pub Objective,
    pub &'a PixelKernel,
    pub Option<&'a Superpixels>,
);

fn description(
    name: &'static str,
    kinds: &'static [Kind],
    k: usize,
    objective: Objective,
) -> Description {
    Description {
        name,
        sense: (objective.terms().ceiling).map_or(Sense::Maximise, |_| Sense::Minimise),
        values: Values::Reals,
        shape: Shape::Partition,
        kinds,
        k: Some(k),
        is_always_feasible: false,
        lists_optima: false,
    }
}

fn nouns(groups: String, objective: Objective, conditions: &[Option<String>]) -> Nouns {
    Nouns {
        answer: format!("{groups} with {}", objective.terms().noun),
        unit: None,
        measure: objective.terms().noun,
        sought: "clustering".into(),
        conditions: conditions.iter().flatten().cloned().collect(),
    }
}

fn between(limits: [Option<String>; 2]) -> Option<String> {
    match limits {
        [Some(least), Some(most)] if least == most => Some(format!("exactly {least}")),
        [Some(least), Some(most)] => Some(format!("{least} to {most}")),
        [Some(least), None] => Some(format!("at least {least}")),
        [None, most] => most.map(|most| format!("at most {most}")),
    }
}

impl Family for Cluster<'_> {
    fn description(&self) -> Description {
        let kinds = &[Kind::Points, Kind::Similarity, Kind::Distances, Kind::Graph];
        description("cluster", kinds, self.0, self.1)
    }

    fn nouns(&self) -> Nouns {
        let &Self(k, objective, (standardize, sigma), options) = self;
        // Without `..`, a new field cannot be forgotten here. Isolated items show as unassigned.
        let ClusterOptions {
            metric,
            categories,
            coordinates,
            neighbours,
            set_aside_isolated: _,
            largest_component,
            keep_components: _,
            no_loops,
            min_size,
            max_size,
            together,
            apart,
            outliers,
            weights,
            demands,
            min_load,
            capacity,
        } = options;
        let some = |count: usize, one, many| (count > 0).then(|| counted(count, one, many));
        let [together, apart] = links::phrases(together, apart);
        let sizes = between([min_size, max_size].map(|limit| limit.map(|it| it.to_string())));
        let loads = between([min_load, capacity].map(|limit| limit.map(real)));
        let columns =
            |all: &[usize]| Columns::from_iter(all.iter().map(|&it| it.min(limits::COLUMNS)));
        let in_all = |what, all: &[f64]| {
            (!all.is_empty()).then(|| format!("{what} of {} in all", real(all.iter().sum())))
        };
        let conditions = [
            standardize.then(|| "standardized columns".to_owned()),
            sigma.map(|sigma| format!("Gaussian similarity with sigma {}", real(sigma))),
            no_loops.then(|| "no loops".to_owned()),
            largest_component.then(|| "only the largest component".to_owned()),
            match metric {
                Metric::Euclidean => None,
                Metric::Cosine => Some("the cosine metric".to_owned()),
                Metric::Manhattan => Some("the Manhattan metric".to_owned()),
                Metric::Haversine => Some("kilometres along great circles".to_owned()),
                Metric::Gower => Some("Gower's metric".to_owned()),
            },
            (!categories.is_empty()).then(|| {
                format!(
                    "categories at {} among the columns used",
                    columns(categories)
                )
            }),
            coordinates.map(|[lat, lon]| {
                format!(
                    "latitude at {} and longitude at {} among the columns used",
                    columns(&[lat]),
                    columns(&[lon])
                )
            }),
            neighbours.map(|count| counted(count, "nearest neighbour", "nearest neighbours")),
            sizes.map(|sizes| format!("groups of {sizes}")),
            in_all("weights", weights),
            in_all("demands", demands),
            loads.map(|loads| format!("loads of {loads}")),
            together,
            apart,
            some(*outliers, "outlier", "outliers").map(|outliers| format!("at most {outliers}")),
        ];
        nouns(counted(k, "group", "groups"), objective, &conditions)
    }

    fn pose<'a>(&self, input: Input<'a>, patience: Patience) -> Result<Instance<'a>, ProblemError> {
        let &Self(k, objective, scaling, options) = self;
        let scores = Scores::new(input, objective, scaling, options, patience)?;
        Clustering::new(k, objective, scores, None, options).map(Instance::Clustering)
    }
}

impl Family for Segment<'_> {
    fn description(&self) -> Description {
        description("segment", &[Kind::Image], self.0, self.1)
    }

    fn nouns(&self) -> Nouns {
        let &Self(k, objective, kernel, _) = self;
        let [across, down] = kernel.shading;
        let shading = format!("without a shading of {across} levels across and {down} down");
        let conditions = [
            Some(format!("sigma-intensity {}", real(kernel.sigma_intensity))),
            Some(format!("sigma-distance {}", real(kernel.sigma_distance))),
            Some(format!("radius {}", real(kernel.radius))),
            (kernel.shading != [0, 0]).then_some(shading),
        ];
        nouns(counted(k, "segment", "segments"), objective, &conditions)
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        let (&Self(k, objective, kernel, superpixels), Input::Image(image)) = (self, input) else {
            return Err(OTHER_DATA);
        };
        if objective.terms().scores != PairScores::Similarities || objective.terms().is_harmonic {
            let refusal = "a picture is segmented by mean weight or normalized cut";
            return Err(ProblemError::Mismatch(refusal));
        }
        let sums = pixels::block_sums(image, kernel, superpixels)?;
        let (scores, options) = (Scores::Sums(sums.scores), ClusterOptions::default());
        Clustering::new(k, objective, scores, Some(sums.sizes), &options).map(Instance::Clustering)
    }
}
