//! The plans for a question's loops, in the game itself and in the related games where they may do better.

use grundy_core::{Budget, Error, Result, Status};
use grundy_count::Column;
use grundy_kernel::{Proved, SafePlay};
use grundy_rules::ir::{Expr, Node};
use grundy_rules::{FixedFields, Question, Rules, Value};

use crate::goal::Relation;
use crate::policy;
use crate::solver::Solver;

/// The plans for a question.
#[derive(Debug)]
pub(crate) struct Plans {
    whole: grundy_count::Prepared,
    /// Those in the game of a setting, if all the parts of the question have one.
    narrowed: Option<(grundy_count::Prepared, FixedFields)>,
    /// Those in the safe game, if the question has a long loop that only the laws of that can count.
    safe: Option<(grundy_count::Prepared, Proved<SafePlay>)>,
    /// Whether the totals that they keep may rest on a law.
    has_used_laws: bool,
}

impl Plans {
    pub fn new(rules: &Rules, question: Question) -> Plans {
        let narrowed = rules.fixed_fields_of_question(&question).and_then(|(fixed, question)| {
            Some((grundy_count::Prepared::new(&rules.with_fixed_fields(&fixed)?, question), fixed))
        });
        let proof = (!rules.convention().is_plain() && may_loop_long(&question)).then(|| Proved::safe_play(rules));
        let safe = proof
            .flatten()
            .and_then(|proof| Some((grundy_count::Prepared::new(&proof.safe, proof.restate(&question)?), proof)));
        Plans { whole: grundy_count::Prepared::new(rules, question), narrowed, safe, has_used_laws: false }
    }

    /// The answer for these values of the free names.
    pub fn answer(&mut self, free: &[Value], solver: &mut Solver<'_>, budget: &Budget) -> Result<Value> {
        // An answer that starts afresh would not name those laws.
        if self.has_used_laws && solver.evidence.status() == Status::Computed {
            self.whole.forget_totals();
            self.narrowed.iter_mut().for_each(|(plans, _)| plans.forget_totals());
            self.safe.iter_mut().for_each(|(plans, _)| plans.forget_totals());
        }
        let answer = match self.narrowed_or_whole(free, solver, budget) {
            Err(stop @ Error::Stopped(_)) if budget.check().is_ok() => {
                self.by_general_law(free, solver, budget)?.ok_or(stop)
            }
            answer => answer,
        };
        self.has_used_laws = solver.evidence.status() != Status::Computed;
        answer
    }

    /// Whether [`Plans::answer_rows`] is worth a try.
    pub fn takes_rows(&self) -> bool {
        self.narrowed.is_none() && self.safe.is_none() && self.whole.takes_rows()
    }

    /// The answers for a column of values of each free name, if they can be had all at once.
    pub fn answer_rows(&mut self, free: &[Column], solver: &mut Solver<'_>, budget: &Budget) -> Result<Option<Column>> {
        self.whole.answer_rows(free, solver, budget)
    }

    /// The answer with a law's formula in place of each question, which the plans can then count with.
    fn by_general_law(&self, free: &[Value], solver: &mut Solver<'_>, budget: &Budget) -> Result<Option<Value>> {
        let (rules, question, accepts) = (solver.rules, self.whole.question(), solver.limits.accepts);
        let kind =
            question.expr.walk().find_map(|it| if let Node::Part(kind, _) = it.node { Some(kind) } else { None });
        let Some(kind) = kind.filter(|_| solver.store.general.is_in_use && may_loop_long(question)) else {
            return Ok(None);
        };
        solver.seek_general_laws(kind, None)?;
        for (found, evidence) in solver.store.general.laws.clone().into_iter().filter(|it| it.0.status() <= accepts) {
            let plans = grundy_generalise::by_law(rules, question, found.law())
                .map(|it| grundy_count::Prepared::new(rules, it));
            if let Some(Ok(answer)) = plans.map(|mut plans| plans.answer_for(free, solver, budget)) {
                solver.evidence.merge(evidence);
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    fn narrowed_or_whole(&mut self, free: &[Value], solver: &mut Solver<'_>, budget: &Budget) -> Result<Value> {
        if let Some((plans, fixed)) = &mut self.narrowed {
            match solver.in_setting(fixed, |solver| plans.answer_for(free, solver, budget)) {
                Err(Error::Stopped(_)) if solver.store.is_better_solved_whole(fixed) => self.narrowed = None,
                answered => return answered,
            }
        }
        if let Some((plans, proof)) = &mut self.safe
            && solver.store.safe_play().is_some()
        {
            match solver.within(&Relation::SafePlay, |safe| plans.answer_for(free, safe, budget)) {
                (Ok(answer), evidence) => {
                    solver.evidence.merge(evidence.of_safe_play(proof));
                    return Ok(answer);
                }
                (Err(stop @ Error::Stopped(_)), _) if budget.check().is_err() => return Err(stop),
                // The game itself has to show a fault in its own terms, and may have a better way.
                (Err(_), _) => self.safe = None,
            }
        }
        self.whole.answer_for(free, solver, budget)
    }
}

/// Whether a question about positions has a range that is long, or ends where its free names say.
fn may_loop_long(question: &Question) -> bool {
    let is_far = |end: &Expr| match end.as_int() {
        Some(end) => *end > policy::WORTH_COUNTING.into(),
        None => (0..question.free).any(|slot| end.uses(slot)),
    };
    question.expr.walk().any(Expr::is_query)
        && question.expr.walk().any(|expr| matches!(&expr.node, Node::Range(_, end) if is_far(end)))
}
