//! Decides claims from proved laws.

use grundy_automata::{Algebra, Numeration};
use grundy_core::{Budget, Int, Result, StepBudget};
use grundy_logic::{Decider, Formula, Laws, Linear, Need, Translator};
use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Claim, Question, Rules, Type};

use crate::any_position::fresh;
use crate::induction::Failure;
use crate::orders::in_either_order;
use crate::statement::numeration_of;
use crate::{Body, Proved};

/// What automata make of a claim.
#[expect(clippy::large_enum_variant, reason = "few are made, and none is stored in bulk")]
pub enum Decision {
    /// It is true.
    Holds(Proved<Claim>),
    /// The least counterexample.
    FailsAt(Vec<Int>),
    /// The least values of its free names at which evaluating it is an error. No counterexample is less.
    Undefined(Vec<Int>),
    /// It asks about positions that none of the laws covers.
    Needs(Need),
}

/// Decides a claim from proved laws.
pub fn decide(rules: &Rules, claim: &Claim, known: &[&Proved], steps: StepBudget<'_>) -> Result<Decision> {
    assert!(known.iter().all(|law| law.rules().is(rules)), "the laws are of these rules");
    // That settles it even where no automaton can follow the formula.
    let is_restated = |law: &&Proved| matches!(law.body(), Body::Formula(own) if crate::Formula::stated_by(claim, law.subject()).as_ref() == Some(own));
    if let Some(law) = known.iter().copied().find(is_restated) {
        return Ok(Decision::Holds(Proved::new(rules, claim.clone(), law.method().to_owned(), Vec::new())));
    }
    in_either_order(numeration_of(known.iter().map(|proved| proved.premise())), steps, |algebra, budget| {
        let mut laws = Laws::default();
        for law in known.iter().map(|proved| proved.premise()) {
            law.enter(&law.graph(rules, &algebra, budget)?, &mut laws, &algebra)?;
        }
        decide_with(rules, claim, &laws, algebra, budget)
    })
}

/// The least counterexample to a claim, if it lies where a refuted guess is known to be right or its error is known.
///
/// Only a claim whose parts all have a bare free name as their field keeps within those sizes.
pub fn counterexample_up_to(
    rules: &Rules,
    claim: &Claim,
    failure: &Failure,
    steps: StepBudget<'_>,
) -> Result<Option<Vec<Int>>> {
    let keeps_within = |expr: &Expr| match &expr.node {
        Node::Part(_, fields) => {
            fields.iter().all(|field| matches!(field.node, Node::Local(slot) if slot < claim.question.free))
        }
        Node::Call(..) => expr.ty == Type::INT || expr.ty == Type::BOOL,
        _ => true,
    };
    let (Some(truth), true) = (&failure.truth, claim.question.expr.walk().all(keeps_within)) else { return Ok(None) };
    let (law, size) = (&failure.law, &failure.fields[0]);
    let decision = in_either_order(numeration_of([law]), steps, |algebra, budget| {
        let elsewhere =
            algebra.and_not(&law.graph(rules, &algebra, budget)?, &algebra.among(&[0], &[vec![size.clone()]])?)?;
        let graph = algebra.or(&elsewhere, &algebra.among(&[0, 1], &[vec![size.clone(), truth.clone()]])?)?;
        let mut laws = Laws::default();
        law.enter(&graph, &mut laws, &algebra)?;
        decide_with(rules, claim, &laws, algebra, budget)
    })?;
    let Decision::FailsAt(values) = decision else { return Ok(None) };
    Ok(values.iter().all(|value| value <= size).then_some(values))
}

fn decide_with(rules: &Rules, claim: &Claim, laws: &Laws, algebra: Algebra, budget: &Budget) -> Result<Decision> {
    let mut translator = Translator::new(rules, algebra.numeration(), laws, budget);
    let names = fresh(&mut translator, claim.question.free);
    let holds = match translator.condition(&claim.question, &names.iter().copied().map(Linear::var).collect::<Vec<_>>())
    {
        Ok(holds) => holds,
        Err(stop) => return translator.unmet_need().cloned().map(Decision::Needs).ok_or(stop),
    };
    let mut decider = Decider::new(algebra);
    let fails = holds.error.clone().or((!holds.missing).and(!holds.value));
    let Some(values) = decider.witness(&fails, &names)? else {
        return Ok(Decision::Holds(Proved::new(rules, claim.clone(), "digit automata".to_owned(), Vec::new())));
    };
    let is_error = decider.relation(&holds.error, &names)?.contains(&values);
    Ok(if is_error { Decision::Undefined(values) } else { Decision::FailsAt(values) })
}

/// A bound on every free name that a claim's guard lets through, if there is one. Checking that far proves the claim.
pub(crate) fn guarded_size(rules: &Rules, claim: &Claim, steps: StepBudget<'_>) -> Result<Option<Int>> {
    if claim.question.free == 0 {
        return Ok(Some(Int::ZERO));
    }
    let Node::Or(excused, _) = &claim.question.expr.node else { return Ok(None) };
    let excused = Question { expr: (**excused).clone(), ..claim.question.clone() };
    in_either_order(Numeration::Base(2), steps, |algebra, budget| {
        let mut translator = Translator::new(rules, algebra.numeration(), &Laws::default(), budget);
        let names = fresh(&mut translator, excused.free);
        let excused = translator.condition(&excused, &names.iter().copied().map(Linear::var).collect::<Vec<_>>())?;
        let open = Decider::new(algebra).relation(&Formula::any([excused.error, !excused.value]), &names)?;
        let mut size = Int::ZERO;
        for &track in open.tracks().iter().filter(|_| !open.is_empty()) {
            let Some(greatest) = open.greatest(track, budget)? else { return Ok(None) };
            size = size.max(greatest);
        }
        Ok(Some(size))
    })
}
