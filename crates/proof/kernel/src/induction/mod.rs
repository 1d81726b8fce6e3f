//! Proves laws by strong induction over play.
//!
//! Where play ends, the Grundy values are the only function that gives each part the least value that no move leads to,
//! and the losing positions are the only set that is closed in the same way. So it is enough to show that no position
//! breaks that rule, which is a statement about digit automata and can be decided.

pub(crate) mod family;
mod termination;

use family::Induction;
use grundy_automata::Algebra;
use grundy_core::{Budget, Int, Result, StepBudget};
use grundy_logic::{Decider, Formula, Laws, Linear, Translator, Var};
use grundy_rules::{Convention, Impartial};
pub use termination::Fault;

use crate::any_position::{General, constant, some_move};
use crate::orders::in_either_order;
use crate::statement::{accepts, numeration_of};
use crate::{Law, Proved};

/// The least position at which a law breaks the rule that defines values or outcomes.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The law.
    pub law: Law,
    /// The fields of the position.
    pub fields: Vec<Int>,
    /// How it breaks the rule.
    pub reason: &'static str,
    /// The true value, if all moves lead to smaller parts of the same one-field kind. The law is then right at every
    /// smaller size. Otherwise it is only known that one of the laws is wrong somewhere.
    pub truth: Option<Int>,
}

/// What the rules ask of a law at any position, given that law's word on the positions that its moves lead to.
struct Obligations {
    /// The ways in which the law can fail, each as a formula in the fields.
    breaches: Vec<(Formula, &'static str)>,
    /// The value due is the least `candidate` for which this holds.
    allows: Formula,
    candidate: Var,
}

impl Induction {
    /// Proves or refutes a law for each subject of the family, given in its order.
    pub fn induct(&self, laws: &[Law], steps: StepBudget<'_>) -> Result<Result<Vec<Proved>, Failure>> {
        assert!(laws.iter().map(Law::subject).eq(self.family()), "each subject needs a law");
        let numeration = numeration_of(laws);
        if let Some(failure) =
            in_either_order(numeration, steps, |algebra, budget| self.first_failure(laws, algebra, budget))?
        {
            return Ok(Err(failure));
        }
        let proved = |own: usize| {
            let mut premises = laws.to_vec();
            premises[..=own].rotate_right(1);
            let method = format!("induction over digit automata in {numeration}");
            Proved::new(&self.rules, laws[own].clone(), method, premises)
        };
        Ok(Ok((0..laws.len()).map(proved).collect()))
    }

    fn first_failure(&self, guesses: &[Law], algebra: Algebra, budget: &Budget) -> Result<Option<Failure>> {
        let graphs = guesses.iter().map(|law| law.graph(&self.rules, &algebra, budget)).collect::<Result<Vec<_>>>()?;
        let mut laws = Laws::default();
        for (law, graph) in guesses.iter().zip(&graphs) {
            law.enter(graph, &mut laws, &algebra)?;
        }
        let mut translator = Translator::new(&self.rules, algebra.numeration(), &laws, budget);
        let mut decider = Decider::new(algebra);
        for (law, graph) in guesses.iter().zip(&graphs) {
            let position = General::new(&self.rules, &mut translator, law.subject())?;
            let gives = |value| accepts(graph, position.with(value));
            let Obligations { mut breaches, allows, candidate } = match law.subject().values() {
                Some(impartial) => obligations_of_values(impartial, &mut translator, &position, gives)?,
                None => obligations_of_outcomes(self.rules.convention(), &mut translator, &position, gives)?,
            };
            let value = translator.fresh();
            breaches.insert(0, (!Formula::exists(&[value], gives(value)), "the law gives it no value"));
            let mut failures = Vec::new();
            for (breach, reason) in breaches {
                let fields = decider.witness(&position.exists.clone().and(breach), &position.fields)?;
                failures.extend(fields.map(|fields| (fields, reason)));
            }
            let least = failures.into_iter().min_by_key(|(fields, _)| (fields.iter().max().cloned(), fields.clone()));
            if let Some((fields, reason)) = least {
                let mut truth = None;
                if guesses.len() == 1 && only_shrinks(&mut translator, &position, &mut decider)? {
                    let here = translator.equal(&Linear::var(position.fields[0]), &constant(fields[0].clone()))?;
                    let allowed =
                        decider.witness(&Formula::exists(&position.fields, here.and(allows)), &[candidate])?;
                    truth = allowed.and_then(|mut least| least.pop());
                }
                return Ok(Some(Failure { law: law.clone(), fields, reason, truth }));
            }
        }
        Ok(None)
    }
}

fn obligations_of_values(
    impartial: Impartial,
    translator: &mut Translator<'_>,
    position: &General,
    gives: impl Fn(Var) -> Formula,
) -> Result<Obligations> {
    let (option, value) = (translator.fresh(), translator.fresh());
    let is_reached = some_move(translator, position, |translator, result| {
        let value = translator.value(impartial, result)?;
        translator.equal(&value, &Linear::var(option))
    })?;
    let is_smaller =
        Formula::exists(&[value], gives(value).and(translator.less(&Linear::var(option), &Linear::var(value))?));
    let breaches = vec![
        (Formula::exists(&[option], gives(option).and(is_reached.clone())), "by the law, a move keeps its value"),
        (
            Formula::exists(&[option], is_smaller.and(!is_reached.clone())),
            "by the law, there is a smaller value that no move leads to",
        ),
    ];
    Ok(Obligations { breaches, allows: !is_reached, candidate: option })
}

fn obligations_of_outcomes(
    convention: Convention,
    translator: &mut Translator<'_>,
    position: &General,
    gives: impl Fn(Var) -> Formula,
) -> Result<Obligations> {
    let mut wins = some_move(translator, position, |translator, result| translator.loses(result))?;
    if convention.stuck_mover_wins() {
        wins = wins.or(!some_move(translator, position, |_, _| Ok(Formula::truth(true)))?);
    }
    let outcome = translator.fresh();
    let is_zero = translator.equal(&Linear::var(outcome), &constant(0))?;
    let says_loses = Formula::exists(&[outcome], gives(outcome).and(is_zero.clone()));
    let breaches = vec![
        (says_loses.clone().and(wins.clone()), "the law calls it lost, yet by the law the mover has a way to win"),
        ((!says_loses).and(!wins.clone()), "the law calls it won, yet by the law no move wins"),
    ];
    Ok(Obligations { breaches, allows: is_zero.iff(!wins), candidate: outcome })
}

/// Whether the position is one part with one field, which every move lowers.
fn only_shrinks(translator: &mut Translator<'_>, position: &General, decider: &mut Decider) -> Result<bool> {
    let (&[size], [_]) = (&position.fields[..], &position.parts[..]) else { return Ok(false) };
    let keeps_size = some_move(translator, position, |translator, result| {
        let mut ways = Vec::new();
        for case in &result.cases {
            for field in case.parts.iter().flat_map(|part| &part.fields) {
                ways.push(case.when.clone().and(translator.at_most(&Linear::var(size), field)?));
            }
        }
        Ok(Formula::any(ways))
    })?;
    Ok(!decider.is_satisfiable(&position.exists.clone().and(keeps_size))?)
}
