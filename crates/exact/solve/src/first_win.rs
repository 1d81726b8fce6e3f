//! A search for the winner that leaves each part at its first winning move.
//!
//! Moves are listed a batch at a time, the smallest results first, so a part may have far more than could be stored.
//! What it finds is a strategy that wins in finitely many moves, whatever lies down the branches that it skips.

use grundy_core::{Budget, Result};
use grundy_rules::{Part, Position, Rules};
use rustc_hash::FxHashMap;

use crate::key::Key;
use crate::moves::{KeyMoves, present, to_position};

/// The moves in a first batch. Each later one is as long as all before it, since listing starts afresh.
const FIRST_BATCH: usize = 256;

#[derive(Default)]
pub(crate) struct FirstWin {
    mover_wins: FxHashMap<Key, bool>,
}

/// A part on the line of play being searched.
struct Frame {
    key: Key,
    /// The results of the batch that are single parts and not yet shown to be won, the next one last.
    parts: Vec<Key>,
    /// Its other results.
    sums: Vec<Position>,
    listed: usize,
    is_complete: bool,
}

impl FirstWin {
    pub fn nodes(&self) -> u64 {
        self.mover_wins.len() as u64
    }

    /// `sum_wins` decides the results that are not single parts.
    pub fn wins(
        &mut self,
        rules: &Rules,
        moves: &mut KeyMoves,
        part: &Part,
        mut sum_wins: impl FnMut(&mut KeyMoves, &Position) -> Result<bool>,
        budget: &Budget,
    ) -> Result<bool> {
        let frame = |key| Frame { key, parts: Vec::new(), sums: Vec::new(), listed: 0, is_complete: false };
        let (start, mut meter) = (Key::of(part), budget.meter());
        let (mut frames, mut depths) = (vec![frame(start.clone())], FxHashMap::from_iter([(start.clone(), 0)]));
        while let Some(top) = frames.last_mut() {
            meter.add(10)?;
            let mover_wins = if let Some(next) = top.parts.pop() {
                match self.mover_wins.get(&next) {
                    Some(true) => continue,
                    Some(false) => true,
                    None => {
                        top.parts.push(next.clone());
                        if let Some(depth) = depths.insert(next.clone(), frames.len()) {
                            let cycle: Vec<Part> = frames[depth..].iter().map(|it| it.key.part(rules)).collect();
                            return Err(rules.loop_error(&cycle));
                        }
                        frames.push(frame(next));
                        continue;
                    }
                }
            } else if let Some(sum) = top.sums.pop() {
                if sum_wins(moves, &sum)? {
                    continue;
                }
                true
            } else if top.is_complete {
                top.listed == 0 && rules.convention().stuck_mover_wins()
            } else {
                self.list_batch(rules, moves, top, budget)?;
                continue;
            };
            if self.mover_wins.len() == self.mover_wins.capacity() {
                budget.reserve(3 * self.mover_wins.len() * size_of::<(Key, bool)>())?;
                budget.progress("positions", self.nodes(), None);
            }
            let done = frames.pop().expect("there is a top frame").key;
            depths.remove(&done);
            self.mover_wins.insert(done, mover_wins);
        }
        Ok(self.mover_wins[&start])
    }

    fn list_batch(&self, rules: &Rules, moves: &mut KeyMoves, frame: &mut Frame, budget: &Budget) -> Result<()> {
        let Frame { key, parts, sums, listed, is_complete } = frame;
        *is_complete = moves.among(key, *listed..FIRST_BATCH.max(2 * *listed), budget, |terms| {
            let mut left = present(terms);
            match (left.next(), left.next()) {
                (Some((only, copies)), None) if copies.is_one() => parts.push(only.clone()),
                _ => sums.push(to_position(terms, rules)),
            }
            *listed += 1;
        })?;
        let size = |key: &Key| key.small().map_or(u128::MAX, |it| it.fields.iter().map(|&n| u128::from(n)).sum());
        parts.sort_by_cached_key(|key| (self.mover_wins.get(key) == Some(&false), std::cmp::Reverse(size(key))));
        budget.spend(10 * parts.len() as u64)
    }
}
