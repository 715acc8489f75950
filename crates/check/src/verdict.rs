//! From a claim and its steps to a verdict.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use planted_model::{Groups, Input, Instance, Interval, Status, float_mode};

use crate::budget::Budget;
use crate::claim::Claim;
use crate::rejection::{Rejection, require};
use crate::rules::{UNLISTABLE, replayed};
use crate::stability;
use crate::steps::{StabilityClaim, Step};

/// The relative gap up to which a real objective is optimal, unless the reader chooses another.
pub const DEFAULT_GAP: f64 = 1e-4;
/// Two checkers' scores differ by less than this share.
const ROUNDING: Interval = Interval::of(1e-9);

/// What a valid certificate proves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The objective of the certificate's groups.
    pub value: f64,
    /// No answer is better than this.
    pub bound: f64,
    /// |bound − value| / |value|, or `None` when only the value is 0.
    pub gap: Option<f64>,
    /// The verdict at the gap that the caller chose.
    pub status: Status,
    /// Whether the certificate lists every optimal answer, as it does where there is none to list.
    pub complete: bool,
    /// Whether it lists maximal answers from the best down, and no other maximal one beats the last.
    pub ranked: bool,
    /// Any claim of stability, which holds, and the number of items or pairs that its count is out of.
    pub stability: Option<(StabilityClaim, u64)>,
}

/// Checks that `steps` prove `claim` about `input`. A real objective is optimal within the
/// relative `gap`, which the certificate has no say in.
pub fn verify(
    input: Input,
    claim: &Claim,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    gap: f64,
) -> Result<Verdict, Rejection> {
    verify_with(input, claim, steps, gap, Budget::default())
}

/// [`verify`], with other limits on work and memory.
pub fn verify_with(
    input: Input,
    claim: &Claim,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    gap: f64,
    budget: Budget,
) -> Result<Verdict, Rejection> {
    if !float_mode::is_ieee() {
        return Err(Rejection::FloatMode);
    }
    let (problem, claimed) = (&claim.statement.problem, claim.bound);
    require((0.0..1.0).contains(&gap), "the gap is not in [0, 1)")?;
    if !input.has_digest(&claim.statement.digest) {
        return Err(Rejection::OtherInput);
    }
    let instance = Instance::new(input, problem)?;
    let is_listable = problem.description().lists_optima;
    require(is_listable || claim.answers.is_empty(), UNLISTABLE)?;
    if claim.groups.is_empty() && !problem.counts() {
        let is_impossible = replayed(&instance, &[], steps, budget)? == f64::NEG_INFINITY;
        require(
            is_impossible,
            "there is no answer, and no proof that none exists",
        )?;
        return Ok(Verdict {
            value: 0.0,
            bound: 0.0,
            gap: None,
            status: Status::Infeasible,
            complete: false,
            ranked: false,
            stability: None,
        });
    }
    let value = instance.value(&claim.groups)?;
    let (mut steps, mut second) = (steps.into_iter().peekable(), None);
    let ranked = steps
        .next_if(|step| {
            step.as_ref()
                .is_ok_and(|step| *step.borrow() == Step::Ranking)
        })
        .is_some();
    let last = check_list(&instance, claim, ranked)?;
    let first = steps.by_ref().take_while(|step| {
        if let Ok(Step::Stability(claim)) = step.as_ref().map(Borrow::borrow) {
            second = Some(**claim);
        }
        second.is_none()
    });
    let score = replayed(&instance, &claim.answers, first, budget)?;
    let check = |second| {
        stability::check(&instance, (&claim.groups, value), second, steps, budget)
            .map(|total| (second, total))
    };
    let stability = second.map(check).transpose()?;
    let others = instance.bound_from_score(score);
    require(
        !ranked || others <= last,
        "an answer that is not listed may beat the last",
    )?;
    let complete = !claim.answers.is_empty() && others < value.estimate;
    let proved = if complete { value.estimate } else { others };

    // Whatever the rules say, an answer is a counterexample to any bound that it beats.
    let (as_claimed, beaten) = match problem.maximises() {
        true => (proved <= claimed, value.enclosure().low() > proved),
        false => (proved >= claimed, value.enclosure().high() < proved),
    };
    if beaten {
        return Err(Rejection::Beaten {
            value: value.estimate,
            bound: proved,
        });
    }
    if !as_claimed {
        return Err(Rejection::Overclaimed { claimed, proved });
    }
    // Both bounds hold. The claim reads the same under every checker, so it is kept if it is as good.
    let lost = (Interval::of(proved) - Interval::of(claimed)).abs();
    let as_good = !problem.counts() && lost.high() <= (ROUNDING * Interval::of(score).abs()).low();
    let bound = if as_good { claimed } else { proved };
    let status = Status::of(problem, value, bound, gap);
    Ok(Verdict {
        value: value.estimate,
        bound,
        gap: value.gap(bound),
        status,
        complete: complete || (is_listable && status == Status::Infeasible),
        ranked,
        stability,
    })
}

/// The listed answers are distinct, and include the claim's own, which none beats. They are worth the same or, if they
/// are `ranked`, are maximal and descend. Gives the last one's value.
fn check_list(instance: &Instance, claim: &Claim, ranked: bool) -> Result<f64, Rejection> {
    let (mut last, mut seen) = (instance.value(&claim.groups)?.estimate, BTreeSet::new());
    for answer in &claim.answers {
        let is_new = answer.iter().all(|group| group.is_sorted()) && seen.insert(answer);
        require(is_new, "a listed answer is repeated, or does not ascend")?;
        let value = instance.value(answer)?.estimate;
        require(
            !answer.is_empty() && (value == last || (ranked && value < last)),
            "a listed answer has another value",
        )?;
        require(
            !ranked || instance.extension(answer).is_none(),
            "a ranked answer is not maximal",
        )?;
        last = value;
    }
    let is_listed = (seen.is_empty() && !ranked) || seen.contains(&claim.groups);
    require(is_listed, "the list lacks the certificate's own answer").map(|()| last)
}

/// The bound that `steps` prove on the score of `instance`: its vertices, its edges, or a
/// clustering's Σ S(C, C)/w(C). [`planted_model::Posed::bound_from_score`] turns it into one on the objective.
pub fn proved_score(
    instance: &Instance,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
) -> Result<f64, Rejection> {
    proved_score_of_others(instance, &[], steps)
}

/// [`proved_score`], for the answers that do not lie within one of the `listed`, whose groups ascend.
pub fn proved_score_of_others(
    instance: &Instance,
    listed: &[Groups],
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
) -> Result<f64, Rejection> {
    replayed(instance, listed, steps, Budget::default())
}
