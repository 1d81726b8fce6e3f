//! Values and outcomes by the bare definition: the slow twin of every solver.

mod forms;
mod search;
mod states;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Int, Result, mex};
use grundy_values::CanonicalForm;
use grundy_values::misere::Genus;
use rustc_hash::FxHashMap;

use self::forms::FormsByDefinition;
use self::search::depth_first;
pub use self::states::Verdicts;
use crate::ir::Measure;
use crate::{Impartial, Interpreter, Oracle, Part, Partizan, Position, Rules, State};

/// Memoised search that follows the definition and nothing else.
pub struct Reference<'r> {
    rules: &'r Rules,
    interpreter: Interpreter<'r>,
    values: FxHashMap<Part, u64>,
    verdicts: Verdicts,
    forms: FormsByDefinition,
    genera: FxHashMap<Position, Genus>,
}

impl<'r> Reference<'r> {
    /// A search that spends `budget`.
    pub fn new(rules: &'r Rules, budget: &Budget) -> Reference<'r> {
        let interpreter = Interpreter::new(rules, budget);
        let (values, verdicts, forms, genera) = Default::default();
        Reference { rules, interpreter, values, verdicts, forms, genera }
    }

    /// Goes on with another budget, and keeps what it has settled.
    pub fn spend_from(&mut self, budget: &Budget) {
        self.interpreter = Interpreter::new(self.rules, budget);
    }

    /// The value of a part under normal play.
    pub fn part_value(&mut self, part: &Part) -> Result<u64> {
        let Reference { rules, interpreter, values, .. } = self;
        let options = |part: &Part| {
            let mut results = Vec::new();
            interpreter.moves(part, |found| {
                results.push(found.result);
                Ok(())
            })?;
            let parts = results.iter().flat_map(Position::present).map(|(part, _)| part.clone()).collect();
            Ok((parts, results))
        };
        let settle = |results: &Vec<Position>, known: &FxHashMap<Part, u64>| {
            let odd = |(part, copies): &(Part, Int)| copies.bit(0).then(|| known[part]);
            mex(results.iter().map(|result| result.terms.iter().filter_map(odd).fold(0, |all, value| all ^ value)))
        };
        depth_first(part, values, options, settle, |cycle| rules.loop_error(cycle))
    }
}

impl Oracle for Reference<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        impartial.total(position, |part| self.part_value(part).map(Int::from))
    }

    fn canonical_form(&mut self, _: Partizan, position: &Position) -> Result<CanonicalForm> {
        self.forms.of(self.rules, &mut self.interpreter, position)
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        // The search for a value finds any loop.
        position.present().try_for_each(|(part, _)| self.part_value(part).map(drop))?;
        let Reference { rules, interpreter, genera, .. } = self;
        let options = |sum: &Position| {
            let steps = states::steps(rules, interpreter, &State { position: sum.clone(), mover: 0 })?;
            let sums = Vec::from_iter(steps.into_iter().map(|step| step.next.position));
            Ok((sums.clone(), sums))
        };
        let settle =
            |sums: &Vec<Position>, known: &FxHashMap<_, _>| Genus::of_options(sums.iter().map(|it| &known[it]));
        let looped = |_: &[Position]| unreachable!("play in each part ends");
        Ok(depth_first(&position.clone().normalised(), genera, options, settle, looped)?.to_string())
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        match self.rules.impartial() {
            Some(impartial) => Ok(!self.value(impartial, position)?.is_zero()),
            None => Ok(self.measure(Measure::Wins, &self.rules.start_at(position))?.is_one()),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        let state = self.rules.start_at(position);
        if self.rules.impartial().is_none() {
            return self.measure(Measure::WinningMoves, &state);
        }
        self.wins(position)?;
        let mut count = Int::ZERO;
        for step in states::steps(self.rules, &mut self.interpreter, &state)? {
            if !self.wins(&step.next.position)? {
                count += step.copies;
            }
        }
        Ok(count)
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        if self.rules.convention().is_plain() {
            // Play in a sum ends exactly when play in each part does, and the search for a value finds any loop.
            state.position.present().try_for_each(|(part, _)| self.part_value(part).map(drop))?;
        }
        self.verdicts.measure(self.rules, &mut self.interpreter, measure, state)
    }
}
