//! The constraints of a clustering, once they are known to be about its items.

use std::collections::HashSet;

use super::loads::Loads;
use super::options::ClusterOptions;
use crate::data::network::components;
use crate::problems::answer::{AnswerError, labels};
use crate::problems::links;
use crate::{Network, Objective, Parameter, ProblemError};

/// Which sets of k groups are answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraints {
    /// The fewest and the most items of a group.
    pub sizes: [usize; 2],
    /// Whether those limits rule out any group.
    pub limits_sizes: bool,
    /// The demands, if the groups' loads are limited.
    pub loads: Option<Loads>,
    /// The most items that an answer may leave out, beyond those set aside.
    pub most_left_out: usize,
    /// The pairs that share a group.
    pub together: Vec<[usize; 2]>,
    /// The pairs that do not.
    pub apart: Vec<[usize; 2]>,
    /// The items that are no part of the problem, ascending: isolated vertices, and rows of no weight.
    pub set_aside: Vec<usize>,
    items: usize,
}

impl Constraints {
    pub(crate) fn new(
        options: &ClusterOptions,
        objective: Objective,
        items: usize,
        set_aside: Vec<usize>,
    ) -> Result<Self, ProblemError> {
        let refuse = |reason| Err(ProblemError::Mismatch(reason));
        let loads = Loads::new(options, items)?;
        let has_demands = loads.is_some() || !options.demands.is_empty();
        match (
            objective.terms().has_centres(),
            options.outliers,
            has_demands,
        ) {
            (false, 1.., _) => return Err(ProblemError::Unsuited(Parameter::Outliers, objective)),
            (false, _, true) => return Err(ProblemError::Unsuited(Parameter::Demand, objective)),
            _ => {}
        }
        if let Some(&row) = set_aside
            .iter()
            .find(|&&row| options.demands.get(row) > Some(&0.0))
        {
            let fault = "has a demand, but its weight of 0 keeps it out of every group";
            return Err(ProblemError::Row { row, fault });
        }
        links::check(&options.together, &options.apart, items)?;
        let is_aside = |item: &usize| set_aside.binary_search(item).is_ok();
        if options.together.iter().flatten().any(is_aside) {
            return refuse("an isolated item, or one of no weight, is linked to share a group");
        }
        let count = items - set_aside.len();
        // One more than all is as impossible as any larger minimum, and cannot overflow.
        let least = options.min_size.unwrap_or(1).clamp(1, count + 1);
        let most = options.max_size.unwrap_or(count).min(count);
        let apart = options.apart.iter().copied();
        Ok(Self {
            sizes: [least, most],
            limits_sizes: least > 1 || most < count,
            loads,
            most_left_out: match objective.terms().ceiling {
                None => count,
                Some(_) => options.outliers.min(count),
            },
            together: options.together.clone(),
            apart: apart.filter(|pair| !pair.iter().any(is_aside)).collect(),
            set_aside,
            items,
        })
    }

    /// The number of items that are not set aside.
    pub fn count(&self) -> usize {
        self.items - self.set_aside.len()
    }

    /// The components of `network` that hold an item which is not set aside.
    pub fn count_components(&self, network: &Network) -> usize {
        let counted = network.components().into_iter().enumerate();
        let counted = counted.filter(|(item, _)| self.set_aside.binary_search(item).is_err());
        HashSet::<usize>::from_iter(counted.map(|(_, component)| component)).len()
    }

    /// Whether sizes or loads are limited.
    pub fn limits_amounts(&self) -> bool {
        self.limits_sizes || self.loads.is_some()
    }

    /// Whether those or links rule out some groups.
    pub fn bind_groups(&self) -> bool {
        self.limits_amounts() || !(self.together.is_empty() && self.apart.is_empty())
    }

    /// Whether those do, or the number of outliers is limited.
    pub fn bind(&self) -> bool {
        self.bind_groups() || ![0, self.count()].contains(&self.most_left_out)
    }

    /// Each item that is not set aside, with its *block*: the items that links keep together with
    /// it. Blocks are numbered in the order of their first items.
    pub fn blocks(&self) -> Vec<(usize, usize)> {
        let is_member = |item: &usize| self.set_aside.binary_search(item).is_err();
        let place = |item: usize| item - self.set_aside.partition_point(|&other| other < item);
        let pairs = self.together.iter().map(|pair| pair.map(place));
        (0..self.items)
            .filter(is_member)
            .zip(components(self.count(), pairs))
            .collect()
    }

    /// Passes disjoint `groups` of items that meet the constraints.
    pub(crate) fn admit(&self, groups: &[Vec<usize>]) -> Result<(), AnswerError> {
        let require = |holds: bool, fault| holds.then_some(()).ok_or(AnswerError(fault));
        let sizes = groups.iter().map(Vec::len);
        if self.bind() || !self.set_aside.is_empty() {
            let labels = labels(groups, self.items);
            let share = |&[a, b]: &[usize; 2]| labels[a].is_some() && labels[a] == labels[b];
            require(
                self.set_aside.iter().all(|&item| labels[item].is_none()),
                "an isolated item, or one of no weight, is in a group",
            )?;
            require(
                self.together.iter().all(share),
                "two items that must share a group do not",
            )?;
            require(
                !self.apart.iter().any(share),
                "two items that must be apart share a group",
            )?;
            require(
                sizes.clone().min() >= Some(self.sizes[0]),
                "a group is smaller than the least size",
            )?;
            require(
                sizes.clone().max() <= Some(self.sizes[1]),
                "a group is larger than the greatest size",
            )?;
        }
        if let Some(
            loads @ Loads {
                range: [least, most],
                ..
            },
        ) = &self.loads
        {
            let all = || groups.iter().map(|group| loads.of(group));
            require(
                all().min() >= Some(*least),
                "a group has less than the least load",
            )?;
            require(
                all().max() <= Some(*most),
                "a group's load is above the capacity",
            )?;
        }
        let covers = sizes.sum::<usize>() + self.most_left_out >= self.count();
        require(covers, AnswerError::LEFT_OUT.0)
    }
}
