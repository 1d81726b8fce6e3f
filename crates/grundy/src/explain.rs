//! Every move of a position, with what it leads to.

use grundy_core::{Error, ExplainedMove, Int, Result, Solution, Status, Winner, decimal_time};
use grundy_rules::{Oracle, RuleMove};

use crate::legal_move::{LegalMove, each_move};
use crate::listing::{describe_in, steps_of};
use crate::policy;
use crate::solver::{Solver, keeping_back};
use crate::turn::{Turn, winner_by};

/// The most moves that are explained.
const MAX_EXPLAINED: usize = 1_000_000;

impl Solver<'_> {
    pub fn add_explanation(&mut self, turn: &Turn, solution: &mut Solution) -> Result<()> {
        let explain = |solver: &mut Solver<'_>| solver.explain(turn);
        solution.explained = self.beside(solution, "The moves are not explained", policy::FUEL_AFTER_A_WIN, explain)?;
        Ok(())
    }

    fn explain(&mut self, turn: &Turn) -> Result<Vec<ExplainedMove>> {
        let (rules, budget, position) = (self.rules, self.budget.clone(), &turn.state.position);
        if turn.ending.is_some() {
            return Ok(Vec::new());
        }
        if rules.convention().is_plain() {
            self.wins(position)?;
        }
        let total = self.total_for_moves(position)?;
        let (valued, for_forms) = (self.valued(position)?, budget.attempt().with_steps(policy::FORM_FUEL));
        let too_many = || Error::out_of_reach(format!("there are over {MAX_EXPLAINED} of them"));
        let (mut by_term, mut count) = (vec![Vec::new(); position.terms.len()], Int::ZERO);
        let mut meter = keeping_back(&budget, policy::KEPT_BACK).meter();
        each_move(rules, &turn.state, true, &budget, |legal @ LegalMove { term, .. }| {
            let (part, copies) = &position.terms[term];
            let played = describe_in(rules, position, &legal);
            meter.add(steps_of(&played))?;
            by_term[term].push(if rules.convention().is_plain() {
                let (rest, made) =
                    (self.value_beside(part, &total)?, RuleMove { rule: legal.ply.rule, result: legal.ply.result });
                let (wins, value) = self.judge_move(position, term, &rest, &made)?;
                ExplainedMove::new(played, Winner::first_if(wins), value)
            } else if let (Some(valued), Some(partizan)) = (&valued, rules.convention().partizan()) {
                let wins = self.wins_by_forms(valued, &turn.state, term, &legal.ply)?;
                let mut explained = ExplainedMove::new(played, Winner::first_if(wins), None);
                let mut solver = self.aside(&for_forms);
                solver.limits.accepts = Status::Proved;
                let form = for_forms
                    .check()
                    .and_then(|()| solver.canonical_form(partizan, &position.after_move(term, &legal.ply.result)));
                explained.canonical_form = form.ok().and_then(|form| form.notation());
                explained
            } else {
                let result = self.result_of_move(&turn.state, term, &legal.ply)? + turn.lead();
                let mut explained = ExplainedMove::new(played, winner_by(&result), None);
                explained.score = rules.convention().is_scoring.then_some(result);
                explained
            });
            count += copies;
            if count > MAX_EXPLAINED.into() { Err(too_many()) } else { Ok(false) }
        })?;
        let mut all = Vec::new();
        for (own, (_, copies)) in by_term.into_iter().zip(&position.terms) {
            let repeats = usize::try_from((copies - Int::ONE) * Int::from(own.len())).map_err(|_| too_many())?;
            let start = all.len();
            all.extend(own);
            for index in start..start + repeats {
                meter.add(steps_of(&all[index].played))?;
                all.push(all[index].clone());
            }
        }
        let values = all.iter().filter_map(|explained| explained.value.as_ref().or(explained.score.as_ref()));
        budget.reserve_time(values.map(decimal_time).sum(), "writing their values")?;
        Ok(all)
    }
}
