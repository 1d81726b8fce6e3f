//! Values and outcomes by the bare definition: the slow twin of every solver.

use std::hash::Hash;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Result, mex};
use rustc_hash::FxHashMap;

use crate::{Impartial, Interpreter, Oracle, Part, Position, Rules};

/// Memoised search that follows the definition and nothing else.
pub struct Reference<'r> {
    rules: &'r Rules,
    interpreter: Interpreter<'r>,
    values: FxHashMap<Part, u64>,
    sums: FxHashMap<Position, bool>,
}

impl<'r> Reference<'r> {
    /// A search that spends `budget`.
    pub fn new(rules: &'r Rules, budget: &Budget) -> Reference<'r> {
        let interpreter = Interpreter::new(rules, budget);
        Reference { rules, interpreter, values: FxHashMap::default(), sums: FxHashMap::default() }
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
        search(part, values, options, settle, |cycle| rules.loop_error(cycle))
    }

    fn wins_as_a_whole(&mut self, position: &Position) -> Result<bool> {
        // Play in a sum ends exactly when play in each part does, and the search for a value finds any loop.
        position.present().try_for_each(|(part, _)| self.part_value(part).map(drop))?;
        let Reference { rules, interpreter, sums, .. } = self;
        let options = |position: &Position| {
            let next: Vec<Position> = successors(interpreter, position)?.into_iter().map(|(next, _)| next).collect();
            Ok((next.clone(), next))
        };
        let settle = |next: &Vec<Position>, known: &FxHashMap<Position, bool>| {
            if next.is_empty() {
                rules.convention().stuck_mover_wins()
            } else {
                next.iter().any(|option| !known[option])
            }
        };
        let start = position.clone().normalised();
        search(&start, sums, options, settle, |_| unreachable!("no part of the sum loops"))
    }
}

/// The position after each move, and how many equal parts offer that move.
fn successors(interpreter: &mut Interpreter<'_>, position: &Position) -> Result<Vec<(Position, Int)>> {
    let mut all = Vec::new();
    for (index, (part, copies)) in position.terms.iter().enumerate().filter(|(_, term)| !term.1.is_zero()) {
        interpreter.moves(part, |found| {
            all.push((position.after_move(index, &found.result), copies.clone()));
            Ok(())
        })?;
    }
    Ok(all)
}

/// Depth-first search with an explicit stack. `options` gives the keys that one depends on, and what `settle` needs.
fn search<Key: Clone + Eq + Hash, Options, Answer: Copy>(
    start: &Key,
    known: &mut FxHashMap<Key, Answer>,
    mut options: impl FnMut(&Key) -> Result<(Vec<Key>, Options)>,
    settle: impl Fn(&Options, &FxHashMap<Key, Answer>) -> Answer,
    looped: impl Fn(&[Key]) -> Error,
) -> Result<Answer> {
    let (mut path, mut frames) = (Vec::new(), Vec::<(Vec<Key>, Options)>::new());
    let mut depth_of = FxHashMap::default();
    let mut wanted = Some(start.clone());
    loop {
        if let Some(key) = wanted.filter(|key| !known.contains_key(key)) {
            if let Some(depth) = depth_of.insert(key.clone(), path.len()) {
                return Err(looped(&path[depth..]));
            }
            frames.push(options(&key)?);
            path.push(key);
        }
        let Some((waiting, listed)) = frames.last_mut() else { return Ok(known[start]) };
        wanted = waiting.pop();
        if wanted.is_none() {
            let (answer, key) = (settle(listed, known), path.pop().expect("each frame has a key"));
            frames.pop();
            depth_of.remove(&key);
            known.insert(key, answer);
        }
    }
}

impl Oracle for Reference<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        impartial.total(position, |part| self.part_value(part).map(Int::from))
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        match self.rules.impartial() {
            Some(impartial) => Ok(!self.value(impartial, position)?.is_zero()),
            None => self.wins_as_a_whole(position),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        self.wins(position)?;
        let mut count = Int::ZERO;
        for (next, copies) in successors(&mut self.interpreter, position)? {
            if !self.wins(&next)? {
                count += copies;
            }
        }
        Ok(count)
    }
}
