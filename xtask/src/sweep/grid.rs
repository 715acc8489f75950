//! Parameters, the values that an experiment gives them, and the points of its grid.

use std::collections::BTreeMap;
use std::fmt;

use planted_synth::{Attack, Law};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::names::{OwnName, name};

const MAX_VALUES: f64 = 10_000.0;
const MAX_COUNT: f64 = 1e9;

/// Seeds depend on the order of the variants, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(
    rename_all = "kebab-case",
    expecting = "expected a parameter's name, of at most 32 ASCII letters, digits and hyphens"
)]
pub(super) enum Parameter {
    Order,
    LeftOrder,
    K,
    Size,
    LeftSize,
    Outliers,
    Density,
    Edges,
    Attack,
    Overlap,
    Alpha,
    Beta,
    Law,
    Missing,
    Dimension,
    Separation,
    Deviation,
    Unknowns,
    Equations,
    Nonzeros,
    Side,
    Rank,
    Observed,
    Corrupted,
    /// One of an outside generator.
    #[serde(untagged)]
    Own(OwnName),
}

impl Parameter {
    pub(super) fn label(self) -> String {
        let label = match self {
            Self::Order => "vertices N",
            Self::LeftOrder => "left vertices M",
            Self::K => "number of groups k",
            Self::Size => "planted size",
            Self::LeftSize => "planted size on the left",
            Self::Outliers => "outliers",
            Self::Density => "edge density p",
            Self::Edges => "adversary's edges r",
            Self::Overlap => "overlap δ",
            Self::Alpha => "mean weight inside α",
            Self::Beta => "mean weight between β",
            Self::Missing => "share of the clique's edges missing",
            Self::Deviation => "deviation of the noise",
            Self::Separation => "distance between centres",
            Self::Nonzeros => "nonzero entries",
            Self::Observed => "share of the entries observed",
            Self::Corrupted => "share of the entries corrupted",
            Self::Attack
            | Self::Law
            | Self::Dimension
            | Self::Unknowns
            | Self::Equations
            | Self::Side
            | Self::Rank
            | Self::Own(_) => return name(self),
        };
        label.to_owned()
    }

    /// What it must be, if `value` is not that.
    pub(super) fn objection(self, value: Value) -> Option<&'static str> {
        let (fits, kind) = match self {
            Self::Attack => (matches!(value, Value::Attack(_)), r#""rival" or "decoys""#),
            Self::Law => (
                matches!(value, Value::Law(_)),
                r#""uniform", "averaged" or "bernoulli""#,
            ),
            Self::Density
            | Self::Overlap
            | Self::Alpha
            | Self::Beta
            | Self::Missing
            | Self::Observed
            | Self::Corrupted => (
                value.number().is_some_and(|x| (0.0..=1.0).contains(&x)),
                "a number from 0 to 1",
            ),
            Self::Separation | Self::Deviation | Self::Own(_) => {
                return value.objection_as_number();
            }
            _ => (
                value
                    .number()
                    .is_some_and(|x| x.fract() == 0.0 && (0.0..=MAX_COUNT).contains(&x)),
                "a whole number from 0 to 1e9",
            ),
        };
        (!fits).then_some(kind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number without quotes, or one of \"rival\", \"decoys\", \"uniform\", \"averaged\" and \"bernoulli\""
)]
pub(super) enum Value {
    #[serde(serialize_with = "whole_if_possible")]
    Number(f64),
    Attack(Attack),
    Law(Law),
}

fn whole_if_possible<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

impl Value {
    /// What it must be, if it is no number that a record keeps exactly.
    pub(super) fn objection_as_number(self) -> Option<&'static str> {
        let fits = self.number().is_some_and(|x| x.abs() <= 1e15);
        (!fits).then_some("a number from -1e15 to 1e15")
    }

    pub(super) fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{}", number + 0.0),
            word => f.write_str(&name(word)),
        }
    }
}

/// The values of one parameter, in order and without repeats. A file gives one, a list, or a range.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Values(pub(super) Vec<Value>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    step: Option<f64>,
}

impl Values {
    fn new<E: Error>(mut values: Vec<Value>) -> Result<Self, E> {
        if !(1.0..=MAX_VALUES).contains(&(values.len() as f64)) {
            return Err(E::custom("a list must have from 1 to 10,000 values"));
        }
        values.sort_by(|a, b| match (a.number(), b.number()) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (Some(_), None) => std::cmp::Ordering::Less,
            (None, Some(_)) => std::cmp::Ordering::Greater,
            (None, None) => name(a).cmp(&name(b)),
        });
        values.dedup();
        Ok(Self(values))
    }

    pub(super) fn numbers(&self) -> Vec<f64> {
        self.0.iter().filter_map(|value| value.number()).collect()
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValuesVisitor)
    }
}

struct ValuesVisitor;

impl<'de> Visitor<'de> for ValuesVisitor {
    type Value = Values;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, a list, or a range such as { from = 10, to = 40, step = 2 }")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Values, E> {
        Values::new(vec![Value::Number(number)])
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Values, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Values, E> {
        Values::new(vec![Value::deserialize(
            serde::de::value::StrDeserializer::new(word),
        )?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Values, A::Error> {
        Values::new(Vec::deserialize(SeqAccessDeserializer::new(list))?)
    }

    fn visit_map<A: MapAccess<'de>>(self, range: A) -> Result<Values, A::Error> {
        let Range { from, to, step } = Range::deserialize(MapAccessDeserializer::new(range))?;
        let step = step.unwrap_or(1.0);
        let steps = (to - from) / step + 1e-9;
        if !(0.0..MAX_VALUES).contains(&steps) {
            return Err(Error::custom(
                "the step must lead from `from` to `to` in at most 10,000 values",
            ));
        }
        // Rounded, so that 0.1 + 2 × 0.1 is the 0.3 of a list and has its seeds.
        let value = |i| {
            format!("{:.12}", from + i as f64 * step)
                .parse()
                .map(Value::Number)
                .map_err(Error::custom)
        };
        Values::new((0..=steps as usize).map(value).collect::<Result<_, _>>()?)
    }
}

pub(super) type Grid = BTreeMap<Parameter, Values>;

/// One value for each parameter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Point(pub(super) BTreeMap<Parameter, Value>);

impl Point {
    /// Every point of `grid`, the last parameter changing fastest.
    pub(super) fn all(grid: &Grid) -> Vec<Self> {
        grid.iter()
            .fold(vec![Self::default()], |points, (&parameter, values)| {
                points
                    .iter()
                    .flat_map(|point| {
                        values
                            .0
                            .iter()
                            .map(move |&value| point.with(parameter, value))
                    })
                    .collect()
            })
    }

    pub(super) fn with(&self, parameter: Parameter, value: Value) -> Self {
        let mut point = self.clone();
        point.0.insert(parameter, value);
        point
    }

    pub(super) fn get(&self, parameter: Parameter) -> Option<Value> {
        self.0.get(&parameter).copied()
    }

    /// The value of a numeric parameter that the problem has.
    pub(super) fn number(&self, parameter: Parameter) -> f64 {
        self.get(parameter)
            .and_then(Value::number)
            .expect("the experiment was checked")
    }

    pub(super) fn count(&self, parameter: Parameter) -> usize {
        self.number(parameter) as usize
    }

    pub(super) fn lies_on(&self, grid: &Grid) -> bool {
        grid.iter().all(|(&parameter, values)| {
            self.get(parameter)
                .is_some_and(|value| values.0.contains(&value))
        })
    }
}

/// Seeds are derived from this text, so it must not change.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs: Vec<_> = self
            .0
            .iter()
            .map(|(parameter, value)| format!("{} = {value}", name(parameter)))
            .collect();
        f.write_str(&pairs.join(", "))
    }
}
