//! The rules, each under its proof.

use std::iter::zip;

use planted_model::{Interval, float_mode};

use super::data::{Matrix, Program, both_triangles};
use super::gram::gram_matrix;
use super::near::{Checked, NearMatrix};
use super::rejection::{Rejection, require};
use super::semidefinite::{Patience, Terms, make_room, prove_semidefinite};

/// A number that neither optimum exceeds.
///
/// If Σ xᵢFᵢ − F₀ ⪰ 0, then x is feasible, so the primal's optimum is at most cᵀx.
///
/// # Errors
/// If that matrix is not provably semidefinite.
pub fn upper_bound(program: &Program, x: &[f64], patience: Patience) -> Result<f64, Rejection> {
    finite(value_of_feasible_x(program, &program.f0, x, patience)?.high())
}

/// Proves that no Y is feasible.
///
/// If Σ xᵢFᵢ ⪰ 0, then any feasible Y has cᵀx = ⟨Σ xᵢFᵢ, Y⟩ ≥ 0. So with cᵀx < 0 there is none.
///
/// # Errors
/// If `x` is not provably such a ray.
pub fn refute_dual(program: &Program, x: &[f64], patience: Patience) -> Result<(), Rejection> {
    let value = value_of_feasible_x(program, &Matrix::new(), x, patience)?;
    require(value.high() < 0.0, "the ray x does not lower the objective")
}

/// A number that neither optimum is below.
///
/// Some feasible Y lies close to `near`, so the dual's optimum is at least ⟨F₀, Y⟩.
///
/// # Errors
/// If such a Y is not proved to exist.
pub fn lower_bound(
    program: &Program,
    near: &NearMatrix,
    patience: Patience,
) -> Result<f64, Rejection> {
    finite(value_of_feasible_y(program, &program.c, near, patience)?.low())
}

/// Proves that no x is feasible.
///
/// If Y ⪰ 0 and every ⟨Fᵢ, Y⟩ = 0, then any feasible x has 0 ≤ ⟨Σ xᵢFᵢ − F₀, Y⟩ = −⟨F₀, Y⟩. So with
/// ⟨F₀, Y⟩ > 0 there is none.
///
/// # Errors
/// If no such ray is proved to lie close to `near`.
pub fn refute_primal(
    program: &Program,
    near: &NearMatrix,
    patience: Patience,
) -> Result<(), Rejection> {
    let value = value_of_feasible_y(
        program,
        &vec![Interval::ZERO; program.c.len()],
        near,
        patience,
    )?;
    require(value.low() > 0.0, "the ray Y does not raise the objective")
}

fn finite(bound: f64) -> Result<f64, Rejection> {
    require(bound.is_finite(), "the bound overflows").map(|()| bound)
}

/// cᵀx, if Σ xᵢFᵢ − `f0` ⪰ 0.
fn value_of_feasible_x(
    program: &Program,
    f0: &Matrix,
    x: &[f64],
    patience: Patience,
) -> Result<Interval, Rejection> {
    float_mode::is_ieee()
        .then_some(())
        .ok_or(Rejection::FloatMode)?;
    require(x.len() == program.c.len(), "x has the wrong length")?;
    require(
        x.iter().all(|x| x.is_finite()),
        "a number of x is not finite",
    )?;
    make_room(
        f0.len() + program.f.iter().map(Vec::len).sum::<usize>(),
        patience,
    )?;
    let mut slack: Terms = vec![Vec::new(); program.order];
    f0.iter()
        .for_each(|&(i, j, value)| slack[i].push((j, -value)));
    for (f, &x) in zip(&program.f, x) {
        f.iter()
            .for_each(|&(i, j, value)| slack[i].push((j, Interval::of(x) * value)));
    }
    prove_semidefinite(slack, "the slack of x", patience)?;
    Ok(zip(&program.c, x).map(|(&c, &x)| c * Interval::of(x)).sum())
}

/// Encloses ⟨F₀, Y⟩ for some Y ⪰ 0 with every ⟨Fᵢ, Y⟩ = `c[i]`.
///
/// Y = RRᵀ + S + Δ meets the equations for a combination Δ of the Fᵢ with ‖Δ‖ ≤ δ, in Frobenius's
/// norm. With P the identity on the rows that some Fᵢ touches, Δ ⪰ −δP. So Y ⪰ 0 if S − δP ⪰ 0. And
/// by Cauchy and Schwarz, Δ changes the objective by at most δ‖F₀‖.
fn value_of_feasible_y(
    program: &Program,
    c: &[Interval],
    near: &NearMatrix,
    patience: Patience,
) -> Result<Interval, Rejection> {
    float_mode::is_ieee()
        .then_some(())
        .ok_or(Rejection::FloatMode)?;
    let y = near.checked(program.order)?;
    let distance = distance_to_equations(program, c, &y, near.independence, patience)?;
    make_room(near.entries.len(), patience)?;
    let row_of_s = |row: &&[(u32, u32, f64)]| {
        Vec::from_iter(
            row.iter()
                .map(|&(_, j, value)| (j as usize, Interval::of(value))),
        )
    };
    let mut rest: Terms = y.rows.iter().map(row_of_s).collect();
    let mut touched = vec![false; program.order];
    program
        .f
        .iter()
        .flatten()
        .for_each(|&(i, j, _)| (touched[i], touched[j]) = (true, true));
    (0..program.order)
        .filter(|&i| touched[i])
        .for_each(|i| rest[i].push((i, -distance)));
    prove_semidefinite(rest, "Y", patience)?;
    let change = distance * root_from_above(squared_norm(&program.f0));
    Ok(y.inner(&program.f0) + change.hull(-change))
}

/// A δ such that some combination Δ of the Fᵢ has ‖Δ‖ ≤ δ and ⟨Fᵢ, Δ⟩ = rᵢ = cᵢ − ⟨Fᵢ, RRᵀ + S⟩.
///
/// Let Gᵢⱼ = ⟨Fᵢ, Fⱼ⟩, over the Fᵢ that are not zero. If G ⪰ τ·diag(G) with τ > 0, then Δ = Σ wᵢFᵢ
/// with w = G⁻¹r serves, and ‖Δ‖² = rᵀG⁻¹r ≤ Σ rᵢ²/(τGᵢᵢ). If r is exactly zero, so is Δ.
fn distance_to_equations(
    program: &Program,
    c: &[Interval],
    y: &Checked,
    tau: f64,
    patience: Patience,
) -> Result<Interval, Rejection> {
    let residuals = Vec::from_iter(zip(&program.f, c).map(|(f, &c)| c - y.inner(f)));
    if residuals.iter().all(|&residual| residual == Interval::ZERO) {
        return Ok(Interval::ZERO);
    }
    require(
        tau > 0.0,
        "the independence of the constraints is not positive",
    )?;
    let mut gram = gram_matrix(program, patience)?;
    let mut squared_distance = Interval::ZERO;
    for (i, (f, residual)) in zip(&program.f, residuals).enumerate() {
        if f.is_empty() {
            require(residual == Interval::ZERO, "an empty constraint is not met")?;
            continue;
        }
        let floor = Interval::of(tau) * squared_norm(f);
        gram[i].push((i, -floor));
        squared_distance += residual.square() / floor;
    }
    prove_semidefinite(
        gram,
        "the Gram matrix of the constraints, less its floor,",
        patience,
    )?;
    Ok(root_from_above(squared_distance))
}

fn squared_norm(f: &Matrix) -> Interval {
    f.iter()
        .map(|&(i, j, value)| both_triangles(i, j, value.square()))
        .sum()
}

/// One number that is at least √a. For any s > 0, the mean of s and a/s is.
fn root_from_above(a: Interval) -> Interval {
    if a == Interval::ZERO {
        return a;
    }
    let s = Interval::of(a.high().sqrt());
    Interval::of(((s + a / s) * Interval::of(0.5)).high())
}
