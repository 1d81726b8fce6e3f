//! A problem's game and outputs for one setting of its params.

use std::collections::VecDeque;

use grundy_core::{Budget, Int, Meter, Result, Status};
use grundy_count::{Column, ROWS};
use grundy_input::{Input, push_line};
use grundy_rules::ir::{Expr, Node, Slot};
use grundy_rules::{Question, Statement, Type, Value};
use smallvec::SmallVec;

use super::Problem;
use crate::evidence::Evidence;
use crate::plans::Plans;
use crate::solver::Solver;
use crate::store::Experience;
use crate::{Game, policy};

/// What the cases that set the params alike have in common.
pub(super) struct Instance {
    game: Game,
    outputs: Vec<Output>,
}

struct Output {
    statement: Statement,
    /// The free names that its plans take for constant moduli.
    moduli: Vec<Slot>,
    /// With the values of those.
    plans: Option<(Vec<(Slot, Int)>, Plans)>,
}

/// Answers cases of one instance, with one solver.
pub(super) struct Answering<'a, 's> {
    outputs: &'a mut [Output],
    solver: &'a mut Solver<'s>,
    meter: Meter,
}

impl Instance {
    pub fn new(problem: &Problem, case: &[Value], budget: &Budget) -> Result<Instance> {
        let setting = problem.stated.setting(case, budget)?;
        let game = if setting.rules.is(&problem.game.rules) { problem.game.clone() } else { Game::of(setting.rules) };
        Ok(Instance::of(game, setting.outputs))
    }

    /// The one instance for all cases, where the outputs have formulas in place of their questions.
    pub fn by_formulas(problem: &Problem, outputs: Vec<Statement>) -> Instance {
        Instance::of(Game::of(problem.stated.general.rules.clone()), outputs)
    }

    fn of(game: Game, outputs: Vec<Statement>) -> Instance {
        let output = |statement: Statement| Output { moduli: statement.question.moduli(), statement, plans: None };
        Instance { game, outputs: outputs.into_iter().map(output).collect() }
    }

    /// Lets `work` answer cases, and returns what the answers rest on. `experience` passes from one instance to the next.
    pub fn answer(
        &mut self,
        experience: &mut Option<Experience>,
        budget: &Budget,
        work: impl FnOnce(&mut Answering<'_, '_>) -> Result<()>,
    ) -> Result<Evidence> {
        self.game.with_solver(budget, |solver| {
            experience.iter().for_each(|&earlier| solver.store.whole.learn_from(earlier));
            work(&mut Answering { outputs: &mut self.outputs, solver, meter: budget.meter() })?;
            *experience = Some(solver.store.whole.experience(policy::SHORTEST_LOOK));
            Ok(std::mem::take(&mut solver.evidence))
        })
    }
}

impl Answering<'_, '_> {
    /// Does some work that accepts no weaker status, and seeks no general law, which its caller does for the whole problem.
    /// In a hurry, conjectures do not wait for exact work.
    pub fn for_a_judge<T>(&mut self, accepts: Status, is_hurried: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        (self.solver.limits.accepts, self.solver.limits.is_hurried) = (accepts, is_hurried);
        let was_in_use = std::mem::take(&mut self.solver.store.general.is_in_use);
        let result = work(self);
        self.solver.store.general.is_in_use = was_in_use;
        result
    }

    /// The outputs of the cases at the first [`ROWS`] indices, if each is one word and they can be had all at once.
    pub fn rows(&mut self, input: &Input, indices: &VecDeque<usize>) -> Result<Option<Column>> {
        let [Output { statement, moduli, plans: Some((_, plans)) }] = self.outputs else { return Ok(None) };
        if indices.len() < ROWS || !moduli.is_empty() || !plans.takes_rows() {
            return Ok(None);
        }
        self.meter.add(policy::STEPS_PER_ROW * ROWS as u64)?;
        let mut free = vec![[0; ROWS]; statement.question.free];
        for (column, name) in free.iter_mut().zip(&statement.reads) {
            for (word, &index) in column.iter_mut().zip(indices) {
                let number =
                    name.map_or(Some(index as u64 + 1), |name| input.case(index)[name].as_int()?.try_into().ok());
                let Some(number) = number else { return Ok(None) };
                *word = number;
            }
        }
        plans.answer_rows(&free, self.solver, self.meter.budget())
    }

    /// Appends the lines of a case, whose number counts from 1.
    pub fn case(&mut self, case: &[Value], number: usize, text: &mut String) -> Result<()> {
        self.meter.add(100)?;
        for Output { statement, moduli, plans } in &mut *self.outputs {
            let free = SmallVec::<[Value; 4]>::from_iter(statement.values(case, number));
            let moduli = moduli.iter().filter_map(|&slot| Some((slot, free[slot].as_int()?.clone())));
            let moduli = Vec::from_iter(moduli);
            plans.take_if(|(own, _)| *own != moduli);
            let (_, plans) = plans.get_or_insert_with(|| {
                let question = for_plans(statement.question.clone()).with_remainders_inside(&moduli);
                (moduli, Plans::new(self.solver.rules, question))
            });
            let value = plans.answer(&free, self.solver, self.meter.budget())?;
            let lines = value.as_list().filter(|_| statement.has_clauses()).unwrap_or(std::slice::from_ref(&value));
            lines.iter().try_for_each(|line| push_line(line, text, &mut self.meter))?;
        }
        Ok(())
    }
}

/// An output that prints the same, in the forms that the planner knows: a lone item is not in a list, and a line of
/// numbers has that type.
fn for_plans(mut question: Question) -> Question {
    let line: &mut Expr = match &mut question.expr.node {
        Node::Collect(inner) => &mut inner.item,
        _ => &mut question.expr,
    };
    match &mut line.node {
        Node::List(items) if items.len() == 1 => *line = items.remove(0),
        Node::List(items) if items.iter().all(|item| item.ty == Type::INT) => line.ty = Type::INT_LIST,
        _ => {}
    }
    question
}
