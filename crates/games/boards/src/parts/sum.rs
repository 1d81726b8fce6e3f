//! Solves a sum of connected parts, and its moves.

use std::collections::HashMap;

use grundy_core::{Budget, Error, Move, Result, Solution, SolveOptions, Winner};

use super::{Part, PartSearch};
use crate::report::{After, MoveTally, without_value};

/// A search of fewer nodes is dropped and done again if need be, so that a graph of many parts stays small in memory.
const NODES_WORTH_KEEPING: u64 = 1000;

/// A position whose value depends only on the graph of each part.
pub(crate) trait Rules {
    fn parts(&self) -> Vec<Part>;

    fn search(&self, part: &Part) -> Box<dyn PartSearch>;

    /// The vertices that each move in `part` takes.
    fn moves(&self, part: &Part) -> Vec<Vec<u32>>;

    fn describe(&self, part: &Part, taken: &[u32]) -> Move;
}

/// The Grundy value of a position.
pub(crate) fn value(rules: &dyn Rules, budget: &Budget) -> Result<u32> {
    Sum::new(rules, &rules.parts()).value(budget)
}

/// The value and the moves, as far as the options ask and the budget allows.
pub(crate) fn solve(rules: &dyn Rules, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
    let parts = rules.parts();
    let mut sum = Sum::new(rules, &parts);
    let mut solution = match sum.value(budget) {
        Err(stop) => without_value(stop, sum.ruled_out().contains(&0), options)?,
        Ok(value) => {
            let solution = Solution::of_value(value.into(), "found by a pruned search over the connected parts");
            match MoveTally::wanted(options) {
                None => solution,
                Some(mut tally) => {
                    let listing = sum.list_moves(value, options.explain, &mut tally, budget);
                    tally.finish(listing, solution)?
                }
            }
        }
    };
    solution.nodes = Some(sum.nodes());
    Ok(solution)
}

/// The parts that have one and the same graph.
struct Kind<'a> {
    copies: Vec<&'a Part>,
    value: Option<u32>,
    search: Option<Box<dyn PartSearch>>,
}

struct Sum<'a> {
    rules: &'a dyn Rules,
    /// The largest comes last.
    kinds: Vec<Kind<'a>>,
    dropped_nodes: u64,
}

impl<'a> Sum<'a> {
    fn new(rules: &'a dyn Rules, parts: &'a [Part]) -> Sum<'a> {
        let (mut kinds, mut known) = (Vec::new(), HashMap::new());
        for part in parts {
            let kind = *known.entry(&part.edges).or_insert(kinds.len());
            if kind == kinds.len() {
                kinds.push(Kind { copies: Vec::new(), value: None, search: None });
            }
            kinds[kind].copies.push(part);
        }
        kinds.sort_by_key(|kind| kind.copies[0].vertices.len());
        Sum { rules, kinds, dropped_nodes: 0 }
    }

    fn nodes(&self) -> u64 {
        self.dropped_nodes + self.kinds.iter().flat_map(|kind| &kind.search).map(|search| search.nodes()).sum::<u64>()
    }

    /// Runs `work` with the search of one kind.
    fn search<T>(&mut self, kind: usize, work: impl FnOnce(&mut dyn PartSearch) -> Result<T>) -> Result<T> {
        let kind = &mut self.kinds[kind];
        let search = kind.search.get_or_insert_with(|| self.rules.search(kind.copies[0]));
        let result = work(search.as_mut())?;
        if search.nodes() < NODES_WORTH_KEEPING {
            self.dropped_nodes += search.nodes();
            kind.search = None;
        }
        Ok(result)
    }

    /// The kinds that count towards the value, since two equal parts cancel.
    fn unpaired(&self) -> Vec<usize> {
        (0..self.kinds.len()).filter(|&kind| self.kinds[kind].copies.len() % 2 == 1).collect()
    }

    fn kind_value(&mut self, kind: usize, budget: &Budget) -> Result<u32> {
        if let Some(value) = self.kinds[kind].value {
            return Ok(value);
        }
        let value = self.search(kind, |search| search.value(&[], budget))?;
        Ok(*self.kinds[kind].value.insert(value))
    }

    fn value(&mut self, budget: &Budget) -> Result<u32> {
        let value = self.unpaired().into_iter().try_fold(0, |total, kind| Ok(total ^ self.kind_value(kind, budget)?));
        value.map_err(|stop| self.with_progress(stop))
    }

    /// The values that the sum is known not to have, while it is unsolved.
    fn ruled_out(&self) -> Vec<u32> {
        let (solved, unsolved): (Vec<_>, Vec<_>) =
            self.unpaired().into_iter().map(|kind| &self.kinds[kind]).partition(|kind| kind.value.is_some());
        let [Kind { search: Some(search), .. }] = unsolved[..] else { return Vec::new() };
        let others = solved.iter().flat_map(|kind| kind.value).fold(0, |total, value| total ^ value);
        let mut values: Vec<_> = search.ruled_out().iter().map(|value| value ^ others).collect();
        values.sort_unstable();
        values
    }

    /// Makes a stop say what the search has ruled out.
    fn with_progress(&self, mut stop: Error) -> Error {
        let values: Vec<_> = self.ruled_out().iter().map(u32::to_string).collect();
        let found = match &values[..] {
            [] => "no value is ruled out".to_owned(),
            _ => format!("the value is not {}", values.join(" or ")),
        };
        if let Error::Stopped(stopped) = &mut stop {
            stopped.detail = Some(format!("after {} positions, {found}", self.nodes()));
        }
        stop
    }

    fn list_moves(&mut self, total: u32, explain: bool, tally: &mut MoveTally, budget: &Budget) -> Result<()> {
        if total == 0 && !explain {
            return Ok(());
        }
        let (rules, mut meter) = (self.rules, budget.meter());
        for kind in 0..self.kinds.len() {
            let others = total ^ self.kind_value(kind, budget)?;
            let moves = rules.moves(self.kinds[kind].copies[0]);
            let mut results = Vec::new();
            let checked =
                self.search(kind, |search| check_moves(search, &moves, others, explain, &mut results, budget));
            for part in &self.kinds[kind].copies {
                for &(taken, after) in &results {
                    tally.add(after, || rules.describe(part, taken));
                }
                checked.clone()?;
                meter.add(16 * results.len() as u64)?;
            }
        }
        Ok(())
    }
}

/// Finds what each move leads to beside parts worth `others`. After a stop, it adds what the table knows already, which
/// often includes a winning move.
fn check_moves<'m>(
    search: &mut dyn PartSearch,
    moves: &'m [Vec<u32>],
    others: u32,
    explain: bool,
    results: &mut Vec<(&'m [u32], After)>,
    budget: &Budget,
) -> Result<()> {
    let (budget, mut outcome) = (budget.attempt(), Ok(()));
    for taken in moves {
        let after = if explain {
            search.value(taken, &budget).map(|value| After::Value(value ^ others))
        } else {
            search.has_value(taken, others, &budget).map(|wins| After::Outcome(Winner::first_if(wins)))
        };
        match after {
            Ok(after) => results.push((taken, after)),
            Err(stop) => {
                outcome = outcome.and(Err(stop));
                budget.cancel();
            }
        }
    }
    outcome
}
