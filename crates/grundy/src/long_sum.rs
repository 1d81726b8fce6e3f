//! A position that adds parts over a range too long to write out, such as `sum(bar(i) for i in 1..1e18)`.

use grundy_core::{Budget, Error, Int, Move, Playable, Result, Solution, SolveOptions, Source};
use grundy_count::Prepared;
use grundy_rules::ir::{Clause, Expr, FoldOp, Node};
use grundy_rules::{Question, Value};

use crate::evidence::Evidence;
use crate::legal_move::plain_ply;
use crate::listing::{affordable, describe, describe_all, shortfall};
use crate::solve::is_as_sure;
use crate::solver::Solver;
use crate::{Game, policy};

/// A sum of up to this many parts is written out.
const MAX_WRITTEN: u32 = 200_000;

pub(crate) struct LongSum {
    pub game: Game,
    /// The whole position, in the rules language.
    pub text: String,
    /// What the text rests on.
    pub evidence: Evidence,
}

/// Whether a position has a sum over constant ranges that are too long to write out.
pub(crate) fn is_long_sum(position: &Question) -> bool {
    let length = |clause: &Clause| match clause {
        Clause::For(_, Expr { node: Node::Range(low, high), .. }) => Some(high.as_int()? - low.as_int()? + Int::ONE),
        _ => None,
    };
    let mut pending = vec![&position.expr];
    while let Some(expr) = pending.pop() {
        match &expr.node {
            Node::Plus(..) | Node::Copies(..) => pending.extend(expr.children()),
            Node::Fold(FoldOp::Gather, inner)
                if inner.clauses.iter().filter_map(length).product::<Int>() > MAX_WRITTEN.into() =>
            {
                return true;
            }
            _ => {}
        }
    }
    false
}

impl LongSum {
    fn prepare(&self, text: &str, budget: &Budget) -> Result<Prepared> {
        let rules = &self.game.rules;
        Ok(Prepared::new(rules, rules.question(Source::new("position", text), &[], budget)?))
    }

    fn solve_by_plans(&self, solver: &mut Solver<'_>, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        solver.evidence = self.evidence.clone();
        let value = self.prepare(&format!("value({})", self.text), budget)?.answer(&[], solver, budget)?;
        let Value::Int(value) = value else { unreachable!("a Grundy value is a number") };
        let mut solution = Solution::of_value(value, "");
        solution.status = solver.evidence.status();
        if !options.value_only {
            let mut position = self.prepare(&self.text, budget)?;
            let found = solver.further("The winning moves are not counted", policy::FUEL_AFTER_A_WIN, |solver| {
                let budget = solver.budget.clone();
                position.winning_moves(affordable(options.moves, [].into_iter(), &budget), solver, &budget)
            })?;
            if let Some((found, _)) = found.filter(|(_, status)| is_as_sure(*status, &solution)) {
                let moves = found.moves.into_iter().map(|(part, made)| describe(solver.rules, &part, &plain_ply(made)));
                solution.moves = describe_all(moves, budget);
                let reason = shortfall(solution.moves.len(), options.moves, &found.count);
                reason.into_iter().for_each(|reason| solver.evidence.remark(reason));
                solution.set_winning_moves(Some(found.count));
            }
        }
        solution.reasons = solver.evidence.reasons();
        solution.reasons.extend(options.explain.then(|| "The moves are too many to explain.".to_owned()));
        Ok(solution)
    }

    fn unplayable<T>() -> Result<T> {
        Err(Error::input("this position has too many parts to play").hint(format!("a sum may have {MAX_WRITTEN}")))
    }
}

impl Playable for LongSum {
    fn draw(&self) -> String {
        self.text.clone()
    }

    fn move_help(&self) -> String {
        "This position can be solved, but has too many parts to play.".to_owned()
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        Solution::or_unknown(self.game.with_solver(budget, |solver| self.solve_by_plans(solver, options, budget)))
    }

    fn legal_moves(&self, _: usize, _: &Budget) -> Result<Vec<Move>> {
        LongSum::unplayable()
    }

    fn play(&self, _: &str, _: &Budget) -> Result<Box<dyn Playable>> {
        LongSum::unplayable()
    }
}
