//! The output of a problem's cases, with the work shared among them.

use grundy_core::{Budget, Result};
use grundy_rules::{Interpreter, Setting, Value};

use super::Problem;
use crate::Game;
use crate::evidence::Evidence;

/// Answers cases one by one, and keeps the tables and laws that it finds.
pub(super) struct Answers<'p> {
    problem: &'p Problem,
    last: Option<(Vec<Value>, Setting, Game)>,
}

impl<'p> Answers<'p> {
    pub fn new(problem: &'p Problem) -> Answers<'p> {
        Answers { problem, last: None }
    }

    /// The lines of output for a case, whose number counts from 1, and what they rest on.
    pub fn of_case(&mut self, case: &[Value], number: usize, budget: &Budget) -> Result<(String, Evidence)> {
        let stated = &self.problem.stated;
        let params = stated.format.names.iter().zip(case).filter(|(name, _)| name.param.is_some());
        let params = Vec::from_iter(params.map(|(_, value)| value.clone()));
        if self.last.as_ref().is_none_or(|(last, ..)| *last != params) {
            let setting = stated.setting(case, budget)?;
            let game = if params.is_empty() { self.problem.game.clone() } else { Game::of(setting.rules.clone()) };
            self.last = Some((params, setting, game));
        }
        let (_, setting, game) = self.last.as_ref().expect("it has just been made");
        game.with_solver(budget, |solver| {
            let mut text = String::new();
            for output in &setting.outputs {
                let arguments = output.arguments(case, number);
                let value =
                    Interpreter::new(&setting.rules, budget).answer_for(&output.question, &arguments, solver)?;
                let lines = value.as_list().filter(|_| output.has_clauses()).unwrap_or(std::slice::from_ref(&value));
                text.extend(lines.iter().map(|line| words(line) + "\n"));
            }
            Ok((text, std::mem::take(&mut solver.evidence)))
        })
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Int(number) => number.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::Text(letters) => letters.iter().collect(),
        _ => Vec::from_iter(value.as_list().unwrap_or_default().iter().map(words)).join(" "),
    }
}
