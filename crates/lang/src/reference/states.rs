//! Results of whole positions under any convention, by the definition.

use std::collections::hash_map::Entry;

use grundy_core::{Int, Result};
use rustc_hash::FxHashMap;

use super::search::depth_first;
use crate::ir::Measure;
use crate::{Interpreter, Ply, Rules, State};

/// The mover's score, or 1, 0 or -1 for a win, a draw or a loss; and how many moves are made.
type Verdict = (Int, u64);

/// The states of one game that have been settled by the definition.
#[derive(Default)]
pub struct Verdicts(FxHashMap<State, Verdict>);

/// A move of a state.
pub(super) struct Step {
    ply: Ply,
    pub next: State,
    /// How many equal parts offer it.
    pub copies: Int,
}

pub(super) fn steps(rules: &Rules, interpreter: &mut Interpreter<'_>, state: &State) -> Result<Vec<Step>> {
    let mut all = Vec::new();
    for (term, (part, copies)) in state.position.terms.iter().enumerate() {
        interpreter.plies(part, state.mover, true, |ply| {
            all.push(Step { next: state.after(term, &ply, rules.convention()), ply, copies: copies.clone() });
            Ok(false)
        })?;
    }
    Ok(all)
}

/// The moves of a state, and its result if there are none.
type Options = (Vec<Step>, Int);

fn options(rules: &Rules, interpreter: &mut Interpreter<'_>, state: &State) -> Result<(Vec<State>, Options)> {
    let all = steps(rules, interpreter, state)?;
    let stuck = if all.is_empty() { interpreter.result_when_stuck(state)? } else { Int::ZERO };
    Ok((all.iter().filter(|step| step.ply.ending.is_none()).map(|step| step.next.clone()).collect(), (all, stuck)))
}

/// The verdict of a move for its maker.
fn after(step: &Step, known: &FxHashMap<State, Verdict>) -> Verdict {
    match step.ply.ending {
        Some(ending) => ((ending as i8).into(), 1),
        None => (step.ply.result_from(known[&step.next].0.clone()), known[&step.next].1 + 1),
    }
}

/// The winner hurries, and the loser delays.
fn best((all, stuck): &Options, known: &FxHashMap<State, Verdict>) -> Verdict {
    let rank = |(result, length): &Verdict| (result.clone(), if *result > Int::ZERO { !*length } else { *length });
    all.iter().map(|step| after(step, known)).max_by_key(rank).unwrap_or((stuck.clone(), 0))
}

impl Verdicts {
    /// See [`Oracle::measure`](crate::Oracle::measure).
    pub fn measure(
        &mut self,
        rules: &Rules,
        interpreter: &mut Interpreter<'_>,
        measure: Measure,
        state: &State,
    ) -> Result<Int> {
        if rules.convention().is_loopy && !self.0.contains_key(state) {
            self.settle_backwards(rules, interpreter, state)?;
        }
        let options = |state: &State| options(rules, interpreter, state);
        let (result, length) =
            depth_first(state, &mut self.0, options, best, |cycle| rules.loop_error_of_states(cycle))?;
        let mut count = |is_wanted: &dyn Fn(&Int) -> bool| {
            let all = steps(rules, interpreter, state)?.into_iter();
            Ok(all.filter(|step| is_wanted(&after(step, &self.0).0)).map(|step| step.copies).sum())
        };
        match measure {
            Measure::Wins => Ok((result > Int::ZERO).into()),
            Measure::Loses => Ok((result < Int::ZERO).into()),
            Measure::Draws => Ok(result.is_zero().into()),
            Measure::Result => Ok(result),
            Measure::WinningMoves => count(&|own| *own > Int::ZERO),
            Measure::BestMoves => count(&|own| *own == result),
            Measure::Remoteness => Ok(if result.is_zero() { Int::NEG_ONE } else { length.into() }),
        }
    }

    /// Every state starts as a draw, and round d settles those of remoteness d.
    fn settle_backwards(&mut self, rules: &Rules, interpreter: &mut Interpreter<'_>, start: &State) -> Result<()> {
        let (mut reached, mut pending) = (FxHashMap::default(), vec![start.clone()]);
        while let Some(state) = pending.pop() {
            if let Entry::Vacant(entry) = reached.entry(state) {
                let (next, own) = options(rules, interpreter, entry.key())?;
                pending.extend(next);
                entry.insert(own);
            }
        }
        let mut known: FxHashMap<_, _> =
            reached.iter().map(|(state, own)| (state.clone(), (own.1.clone(), 0))).collect();
        loop {
            interpreter.spend(reached.values().map(|own| 10 * own.0.len() as u64).sum())?;
            let open = reached.iter().filter(|(state, _)| known[*state].0.is_zero());
            let settled = open.map(|(state, own)| (state.clone(), best(own, &known)));
            let settled = Vec::from_iter(settled.filter(|(_, verdict)| !verdict.0.is_zero()));
            if settled.is_empty() {
                self.0.extend(known);
                return Ok(());
            }
            known.extend(settled);
        }
    }
}
