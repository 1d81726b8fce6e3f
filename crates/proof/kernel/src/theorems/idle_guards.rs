//! Guards that change no move, and so no law.
//!
//! Without a guard, a rule has the moves that it had and those that it would have under the opposite guard. If the
//! latter are none, and none fails, the guard is idle.

use grundy_automata::{Numeration, Order};
use grundy_core::{Result, StepBudget};
use grundy_logic::{Decider, Formula, Laws, Translator};
use grundy_rules::ir::{Clause, KindId};
use grundy_rules::{Rules, conjunction, conjuncts};

use super::conditions::negated;
use crate::Proved;
use crate::orders::algebra;

/// The statement that some rules have the same parts and moves as the rules that it is proved of.
#[derive(Clone, Debug)]
pub struct SameMoves(pub Rules);

impl Proved<SameMoves> {
    /// The rules without the guards and conditions of a numeric kind that are shown to be idle, if there are any.
    pub fn without_idle_guards(rules: &Rules, kind: KindId, steps: StepBudget<'_>) -> Result<Option<Self>> {
        let mut plain = rules.edited(|_, all| all.iter_mut().for_each(|rule| rule.clauses = split(&rule.clauses)));
        let (mut kept, mut is_changed) = (conjuncts(rules.kinds()[kind].condition.as_ref()), false);
        let budget = &steps.attempt();
        let steps = StepBudget { steps: steps.steps / 4, budget };
        for index in (0..kept.len()).rev() {
            let denial = conjunction(kept[..index].iter().copied().chain([&negated(kept[index].clone())]));
            let denied = plain.edited(|kinds, _| (kinds[kind].condition, kinds[kind].rules) = (denial, Vec::new()));
            if is_never(&denied, kind, true, steps)? {
                kept.remove(index);
                (plain, is_changed) =
                    (plain.edited(|kinds, _| kinds[kind].condition = conjunction(kept.clone())), true);
            }
        }
        for &rule in &rules.kinds()[kind].rules {
            for index in (0..plain.rules()[rule].clauses.len()).rev() {
                let Clause::If(guard) = &plain.rules()[rule].clauses[index] else { continue };
                let denial = Clause::If(negated(guard.clone()));
                let denied =
                    plain.edited(|kinds, all| (kinds[kind].rules, all[rule].clauses[index]) = (vec![rule], denial));
                if is_never(&denied, kind, false, steps)? {
                    (plain, is_changed) = (plain.edited(|_, all| drop(all[rule].clauses.remove(index))), true);
                }
            }
        }
        Ok(is_changed.then(|| Proved::new(rules, SameMoves(plain), "deciding each guard".to_owned(), Vec::new())))
    }

    /// A law of the rules without the guards, as a law of those with them.
    pub fn carry_over(&self, law: &Proved) -> Option<Proved> {
        law.rules().is(&self.0).then(|| law.about_rules(self.rules()))?
    }
}

/// One guard for each operand of an `and`.
fn split(clauses: &[Clause]) -> Vec<Clause> {
    let pieces = |clause: &Clause| match clause {
        Clause::If(guard) => conjuncts(Some(guard)).into_iter().cloned().map(Clause::If).collect(),
        other => vec![other.clone()],
    };
    clauses.iter().flat_map(pieces).collect()
}

/// Whether it is shown that nothing fails, and that the kind has no move or, with `not_even_a_part`, no part.
fn is_never(rules: &Rules, kind: KindId, not_even_a_part: bool, steps: StepBudget<'_>) -> Result<bool> {
    let (budget, no_laws, base) = (&steps.attempt(), Laws::default(), Numeration::Base(2));
    let happens = Translator::new(rules, base, &no_laws, budget).moves(kind).and_then(|moves| {
        let ways = moves.rules.iter().map(|rule| Formula::exists(&rule.choices, rule.legal.clone()));
        let found = moves.exists.and(Formula::any(ways.chain([Formula::truth(not_even_a_part)])));
        Decider::new(algebra(base, Order::Msd, budget)).is_satisfiable(&found.or(moves.error))
    });
    Ok(steps.survive(happens)? == Ok(false))
}
