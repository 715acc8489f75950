//! The thesis's margins in words.

use planted_solve::Margins;

use crate::wording::measured;

pub(crate) fn lines(margins: &Margins) -> [String; 2] {
    let list = |figures: &[(&str, Option<f64>)]| {
        let shown = |&(name, figure): &(&str, Option<f64>)| {
            figure.map(|figure| format!("{name} = {}", measured(figure)))
        };
        Vec::from_iter(figures.iter().filter_map(shown)).join(", ")
    };
    let figures = match margins.exist {
        true => format!(
            "{}, at {}",
            list(&[
                ("‖W‖", margins.norm_w),
                ("λmin(S)", margins.min_eigenvalue),
                ("‖S̃‖", margins.norm_s_tilde),
                ("least λ", margins.min_lambda),
                ("least η", margins.min_eta),
            ]),
            list(&[("γ", margins.gamma), ("μ", margins.mu)])
        ),
        false => "none, since the closed-form multipliers do not exist for this answer".to_owned(),
    };
    let verdict = match (margins.optimal, margins.unique) {
        (_, true) => "hold, so the answer is the relaxation's only solution",
        (true, _) => "hold for optimality, but not for uniqueness",
        _ => "do not hold; they are sufficient, and the answer may be optimal without them",
    };
    [
        format!("margins: {figures}"),
        format!("conditions of {}: {verdict}", margins.theorems),
    ]
}
