//! Moves by the interpreter, for any rules. Parts and sums are numbered as they are met.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard};

use grundy_core::{Budget, Error, Int};
use grundy_rules::{Interpreter, Part, Ply, Position, Rules, State};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::record::*;

/// The numbers of some parts in ascending order, each with its copies.
type Sum = Vec<(usize, u64)>;

/// The gain and tag of a move, and what it leaves.
type PartMove = ([i64; KEY], Sum);

/// A key is twice the number of a sum, plus the mover.
pub struct InternedMoves {
    rules: Rules,
    numbered: Mutex<Numbered>,
}

#[derive(Default)]
struct Numbered {
    parts: Numbers<Part>,
    sums: Numbers<Sum>,
    /// The moves of each part that has stood beside another, for each mover.
    moves: FxHashMap<(usize, usize), Arc<[PartMove]>>,
}

struct Numbers<T> {
    items: Vec<T>,
    index: HashTable<usize>,
}

impl<T> Default for Numbers<T> {
    fn default() -> Numbers<T> {
        Numbers { items: Vec::new(), index: HashTable::new() }
    }
}

impl<T: Hash + Eq + Clone> Numbers<T> {
    fn find(&self, item: &T) -> Option<usize> {
        self.index.find(FxBuildHasher.hash_one(item), |&at| self.items[at] == *item).copied()
    }

    fn number(&mut self, item: &T, budget: &Budget) -> Attempt<usize> {
        if let Some(known) = self.find(item) {
            return Ok(known);
        }
        if self.items.len() == self.items.capacity() {
            budget.reserve(2 * size_of_val(&self.items[..]))?;
        }
        self.items.push(item.clone());
        let Numbers { items, index } = self;
        index.insert_unique(FxBuildHasher.hash_one(item), items.len() - 1, |&at| FxBuildHasher.hash_one(&items[at]));
        Ok(items.len() - 1)
    }
}

fn add(sum: &mut Sum, part: usize, copies: u64) -> Attempt<()> {
    match sum.binary_search_by_key(&part, |term| term.0) {
        Ok(at) => sum[at].1 = sum[at].1.checked_add(copies).ok_or(Failure::TooLarge)?,
        Err(at) => sum.insert(at, (part, copies)),
    }
    Ok(())
}

impl Numbered {
    fn sum_of(&mut self, position: &Position, budget: &Budget) -> Attempt<Sum> {
        let mut sum = Sum::new();
        for (part, copies) in position.present() {
            add(&mut sum, self.parts.number(part, budget)?, copies.try_into().map_err(|_| Failure::TooLarge)?)?;
        }
        Ok(sum)
    }
}

impl InternedMoves {
    pub fn new(rules: &Rules) -> InternedMoves {
        InternedMoves { rules: rules.clone(), numbered: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Numbered> {
        self.numbered.lock().expect("a thread that panics ends the search")
    }

    pub fn key(&self, state: &State, budget: &Budget) -> Attempt<i64> {
        let mut numbered = self.lock();
        let sum = numbered.sum_of(&state.position, budget)?;
        Ok((2 * numbered.sums.number(&sum, budget)? + state.mover) as i64)
    }

    fn state(&self, key: &[i64]) -> State {
        let numbered = self.lock();
        let terms = numbered.sums.items[key[0] as usize / 2]
            .iter()
            .map(|&(part, copies)| (numbered.parts.items[part].clone(), copies.into()));
        State { position: Position { terms: terms.collect() }.normalised(), mover: key[0] as usize % 2 }
    }

    /// The key of a state that has been met.
    pub fn known_key(&self, state: &State) -> Option<i64> {
        let numbered = self.lock();
        let term = |(part, copies): &(Part, Int)| Some((numbered.parts.find(part)?, copies.try_into().ok()?));
        let mut sum: Sum = state.position.terms.iter().map(term).collect::<Option<_>>()?;
        sum.sort_unstable();
        Some((2 * numbered.sums.find(&sum)? + state.mover) as i64)
    }

    /// The interpreter runs without the lock, so that other threads can run theirs.
    fn moves_of(
        &self,
        part: usize,
        mover: usize,
        interpreter: &mut Interpreter<'_>,
        budget: &Budget,
    ) -> Attempt<Arc<[PartMove]>> {
        let own = {
            let numbered = self.lock();
            if let Some(known) = numbered.moves.get(&(part, mover)) {
                return Ok(known.clone());
            }
            numbered.parts.items[part].clone()
        };
        let mut plies = Vec::new();
        interpreter.plies(&own, mover, true, |ply| {
            plies.push(ply);
            Ok(false)
        })?;
        let mut numbered = self.lock();
        let numbered_move = |ply: Ply| {
            let head = match ply.ending {
                Some(ending) => [ending as i64, ENDS],
                None => [small_score(&ply.gain)?, if ply.again { AGAIN } else { PASSES }],
            };
            Ok((head, numbered.sum_of(&ply.result, budget)?))
        };
        plies.into_iter().map(numbered_move).collect()
    }
}

impl Moves for InternedMoves {
    fn words(&self) -> usize {
        1
    }

    fn lister(&self, budget: &Budget) -> Lister<'_> {
        let (mut interpreter, mut meter, mut next) =
            (Interpreter::new(&self.rules, budget), budget.meter(), Sum::new());
        Box::new(move |key, all| {
            let (sum, mover, start) =
                (self.lock().sums.items[key[0] as usize / 2].clone(), key[0] as usize % 2, all.len());
            for (at, &(part, _)) in sum.iter().enumerate() {
                let moves = self.moves_of(part, mover, &mut interpreter, meter.budget())?;
                let mut numbered = self.lock();
                if sum[..] != [(part, 1)] {
                    numbered.moves.entry((part, mover)).or_insert_with(|| moves.clone());
                }
                for (head, left) in moves.iter() {
                    meter.add(15 + sum.len() as u64)?;
                    next.clone_from(&sum);
                    next[at].1 -= 1;
                    next.retain(|term| term.1 > 0);
                    left.iter().try_for_each(|&(part, copies)| add(&mut next, part, copies))?;
                    let key = 2 * numbered.sums.number(&next, meter.budget())?
                        + self.rules.convention().next_mover(mover, head[TAG] == AGAIN);
                    all.extend([head[GAIN], head[TAG], key as i64]);
                }
            }
            if all.len() == start {
                all.extend([small_score(&interpreter.result_when_stuck(&self.state(key))?)?, STUCK, key[0]]);
            }
            Ok(())
        })
    }

    fn loop_error(&self, keys: &[i64]) -> Error {
        self.rules.loop_error_of_states(&Vec::from_iter(keys.chunks(1).map(|key| self.state(key))))
    }
}
