//! The names of plans, for `--verbose`.

use grundy_rules::ir::ArithOp;

use super::{Kernel, Method, Mover, Plan, Shape};
use crate::program::{Facts, LinearInVar, List, Step, Term};

/// What a plan is called. `facts` are those about any part of its kind.
pub fn describe(plan: &Plan, facts: &Facts) -> &'static str {
    let steps = &plan.nest.steps;
    let has = |test: fn(&List) -> bool| steps.iter().any(|step| matches!(step, Step::Each(_, list) if test(list)));
    match (&plan.method, steps.last()) {
        (Method::Kernel(kernel), Some(Step::For(_, low, high))) => describe_kernel(kernel, low, high),
        (Method::Subtraction(_), _) => "subtraction set",
        _ if has(|list| matches!(list, List::Divisors { .. })) => "divisor walk",
        _ if has(|list| matches!(list, List::Congruent { .. })) => "sieve of residues",
        _ if has(|list| matches!(list, List::Filtered(..))) => "kept list",
        _ if Mover::of_run(&plan.nest.target, &facts.inside(steps)).is_some() => "prefix sums over runs",
        _ if steps.iter().any(Step::is_loop) => "compiled loop",
        _ => "compiled move",
    }
}

fn describe_kernel(kernel: &Kernel, low: &Term, high: &Term) -> &'static str {
    let mover = &kernel.movers[0];
    match kernel.shape {
        Shape::Pair if are_mirrored(mover, &kernel.movers[1]) => "symmetric split",
        Shape::Pair => "split along two lines",
        Shape::ShiftedLine => "shifted window",
        _ if mover.fields.len() > 1 && reaches_an_edge(mover, low, high) => "ray",
        _ => "sliding window",
    }
}

fn are_mirrored(first: &Mover, second: &Mover) -> bool {
    first.kind == second.kind && first.fields.iter().zip(&second.fields).all(|(a, b)| a.slope == -b.slope)
}

/// Whether every bound at one end of the loop brings some field to a constant.
fn reaches_an_edge(mover: &Mover, low: &Term, high: &Term) -> bool {
    let is_edge = |bound: &Term| {
        let ends_there =
            |field: &LinearInVar| field.slope.abs() > 1 || field.slope != 0 && field.at(bound).as_const().is_some();
        mover.fields.iter().any(ends_there)
    };
    low.extremes(ArithOp::Max).into_iter().all(is_edge) || high.extremes(ArithOp::Min).into_iter().all(is_edge)
}
