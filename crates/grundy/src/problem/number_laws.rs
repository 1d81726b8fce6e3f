//! The search for a law of numbers that a submission can hold.

use std::cell::OnceCell;

use grundy_core::{Budget, Int, Result, Span};
use grundy_discover::{Effort, Finding, text_of};
use grundy_export::Language;
use grundy_kernel::{Need, Proved};
use grundy_rules::ir::{CompareOp, Expr, Node};
use grundy_rules::{Kind, Rules, Type, conjunction};
use grundy_submission::{LawNeed, Plan, Theorem};

use super::Problem;
use crate::export::{as_code, standing};
use crate::goal::Goal;
use crate::solver::keeping_back;
use crate::{Game, policy};

/// It keeps its games, so more fuel goes on from where the last ran out.
pub(super) struct NumberLaws<'a> {
    problem: &'a Problem,
    exact: &'a Plan<'a>,
    need: LawNeed,
    /// The game of all parts, and that of the parts from the least fields that play reaches.
    whole: OnceCell<Option<Game>>,
    reached: OnceCell<Option<Game>>,
}

impl<'a> NumberLaws<'a> {
    /// `None` if no such law would answer the problem.
    pub fn new(problem: &'a Problem, exact: &'a Plan<'a>, budget: &Budget) -> Result<Option<Self>> {
        let search = |need| NumberLaws { problem, exact, need, whole: OnceCell::new(), reached: OnceCell::new() };
        Ok(Plan::law_need(&problem.stated, budget)?.map(search))
    }

    /// The plan by the best law after so many more steps, if that is better than the exact one.
    pub fn plan(&self, language: Language, fuel: u64, budget: &Budget) -> Result<Option<Plan<'a>>> {
        let NumberLaws { problem, exact, need, .. } = self;
        let is_affordable = exact.is_affordable(language);
        let fuel = if is_affordable { policy::LAW_FUEL_BESIDE_A_PROGRAM } else { fuel };
        let attempt = keeping_back(budget, policy::KEPT_BACK).attempt().with_steps(fuel);
        let wanted = if need.needs_values { Need::Value(need.kind) } else { Need::Outcome(vec![need.kind]) };
        let laws = |game: &OnceCell<Option<Game>>, least_fields: &[Int]| {
            let game = game.get_or_init(|| self.rules_of_law(least_fields, budget).map(Game::of));
            game.as_ref()?.with_solver(&attempt, |solver| {
                solver.pursue(vec![Goal::Readable(wanted.clone(), Effort::Quick)], u64::MAX).ok()?;
                let all = solver.store.laws.all().into_iter().map(|stored| stored.finding.clone());
                Some(Vec::from_iter(all.filter(|finding| finding.law().subject().meets(&wanted))))
            })
        };
        // A fault rules out a law of all parts, but may lie below those that play reaches.
        let findings = laws(&self.whole, &[])
            .or_else(|| laws(&self.reached, &exact.least_fields().filter(|_| need.theorem.is_none())?));
        budget.check()?;
        let findings = findings.unwrap_or_default();
        let is_usable = |finding: &&Finding| finding.status().is_certain() || exact.is_hopeless();
        let Some(finding) = findings.first().filter(is_usable).map(|first| as_code(first, &findings)) else {
            return Ok(None);
        };
        let law = (finding.law().clone(), standing(finding), text_of(finding.law()));
        let plan = Plan::by_law(&problem.stated, law, language, budget)?;
        let is_slow = grundy_export::functions(finding.law(), language).is_ok_and(|functions| functions.is_slow);
        Ok(plan.filter(|plan| !is_affordable || !is_slow && plan.is_affordable(language)))
    }

    /// The game in which the params that the input sets are fields. Those, and the first fields, have least values.
    fn rules_of_law(&self, least_fields: &[Int], budget: &Budget) -> Option<Rules> {
        let need = &self.need;
        let (names, own) =
            (Vec::from_iter(need.params.iter().map(|(name, _)| name.as_str())), &self.problem.game.rules);
        let rules = if names.is_empty() { own.clone() } else { own.with_params_as_fields(&names, budget).ok()? };
        let restrict = |kind: &mut Kind| {
            let of_params = (kind.fields.len() - names.len()..).zip(need.params.iter().map(|(_, least)| least));
            let all = least_fields.iter().enumerate().chain(of_params).filter(|(_, least)| **least > Int::ZERO);
            let bounds = Vec::from_iter(all.map(|(slot, least)| at_least(slot, least)));
            kind.condition = conjunction(bounds.iter().chain(&kind.condition));
            kind.condition_slots = kind.condition_slots.max(kind.fields.len());
        };
        let is_whole = names.is_empty() && least_fields.is_empty();
        let rules = if is_whole { rules } else { rules.edited(|kinds, _| kinds.iter_mut().for_each(restrict)) };
        match need.theorem {
            Some(Theorem::SafePlay) => Proved::safe_play(&rules).map(|proof| proof.safe.clone()),
            Some(Theorem::Pieces) => {
                Proved::pieces(&rules, 0).filter(|_| names.is_empty()).map(|proof| proof.game.clone())
            }
            None => Some(rules),
        }
    }
}

fn at_least(slot: usize, least: &Int) -> Expr {
    let [field, least] = [Expr::local(slot, Type::INT, Span::default()), Expr::int(least.clone(), Span::default())];
    Expr::new(Node::Compare(CompareOp::Ge, field.into(), least.into()), Type::BOOL, Span::default())
}
