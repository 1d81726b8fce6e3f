//! The positions that a claim speaks of at a counterexample.

use grundy_core::{Budget, Error, Int, Result, Source};
use grundy_rules::ir::Measure;
use grundy_rules::{Impartial, Interpreter, Oracle, Partizan, Position, State, Value};
use grundy_values::CanonicalForm;

use crate::solver::Solver;
use crate::{Datum, Game};

/// How many positions are kept. The last that a claim asks about are those that decide it.
const KEPT: usize = 4;

/// Answers by a solver, and notes what it is asked about.
struct Recorder<'s, 'g> {
    solver: &'s mut Solver<'g>,
    asked: Vec<State>,
}

impl Game {
    /// The positions that `claim` asks about where its free names have these `values`, each with the name of the player
    /// to move if there are `players`. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn positions_in_claim(
        &self,
        claim: &str,
        values: &[(String, Datum)],
        budget: &Budget,
    ) -> Result<Vec<(String, Option<String>)>> {
        self.with_solver(budget, |solver| {
            let rules = solver.rules;
            let claim = rules.claim(Source::new("claim", claim), budget)?;
            let value = |name: &String| {
                let given = values.iter().find(|it| it.0 == *name).and_then(|it| value_of(&it.1));
                given.ok_or_else(|| Error::input(format!("`{name}` has no value")))
            };
            let free = claim.question.free_names().iter().map(value).collect::<Result<Vec<_>>>()?;
            let mut recorder = Recorder { solver, asked: Vec::new() };
            match Interpreter::new(rules, budget).claim_holds_for(&claim, &free, &mut recorder) {
                // A law may have refuted the claim at a position that is too large to solve in the time given.
                Ok(_) | Err(Error::Stopped(_)) => {}
                Err(fault) => return Err(fault),
            }
            let mover = |state: &State| rules.players().map(|names| names[state.mover].clone());
            Ok(recorder.asked.iter().map(|state| (rules.show(&state.position).to_string(), mover(state))).collect())
        })
    }
}

/// The type of a free name bounds the depth.
fn value_of(datum: &Datum) -> Option<Value> {
    match datum {
        Datum::Int(number) => Some(Value::Int(number.clone())),
        Datum::Text(text) => Some(Value::text(text.chars())),
        Datum::List(items) => items.iter().map(value_of).collect::<Option<Vec<_>>>().map(Value::list),
        Datum::Bool(_) | Datum::Position(_) | Datum::CanonicalForm(_) => None,
    }
}

impl<'g> Recorder<'_, 'g> {
    fn at_state(&mut self, state: State) -> &mut Solver<'g> {
        self.asked.retain(|earlier| *earlier != state);
        self.asked.push(state);
        self.asked.drain(..self.asked.len().saturating_sub(KEPT));
        self.solver
    }

    fn at(&mut self, position: &Position) -> &mut Solver<'g> {
        self.at_state(self.solver.rules.start_at(position))
    }
}

impl Oracle for Recorder<'_, '_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        self.at(position).value(impartial, position)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        self.at(position).wins(position)
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        self.at(position).winning_moves(position)
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        self.at_state(state.clone()).measure(measure, state)
    }

    fn canonical_form(&mut self, partizan: Partizan, position: &Position) -> Result<CanonicalForm> {
        self.at(position).canonical_form(partizan, position)
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        self.at(position).genus(position)
    }
}
