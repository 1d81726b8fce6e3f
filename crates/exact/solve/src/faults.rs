//! A breadth-first look for a loop or a run-time error, which a depth-first search misses down an endless branch.

use grundy_core::{Budget, Error, Result};
use grundy_rules::{Position, Rules};
use rustc_hash::FxHashMap;

use crate::key::Key;
use crate::moves::{KeyMoves, keyed, present};

/// The parts that are explored before the first look for a cycle among them. Each later look has twice as many.
const FIRST_PARTS: usize = 16;

/// A key stands in a list and in a map, whose slots are up to half empty.
const BYTES_PER_KEY: usize = 3 * size_of::<(Key, usize)>();

/// Each look starts afresh, and follows as many moves of each part as it has parts.
pub(crate) fn find_fault(rules: &Rules, moves: &mut KeyMoves, position: &Position, budget: &Budget) -> Result<()> {
    let starts: Vec<_> = keyed(position).collect();
    for most in (0..).map(|doublings| FIRST_PARTS << doublings) {
        let (mut keys, mut indices, mut options) = (Vec::<Key>::new(), FxHashMap::default(), Vec::new());
        let mut index_of = |key: &Key, keys: &mut Vec<Key>| {
            *indices.entry(key.clone()).or_insert_with(|| {
                keys.push(key.clone());
                keys.len() - 1
            })
        };
        present(&starts).for_each(|(key, _)| _ = index_of(key, &mut keys));
        let (mut is_whole, mut room) = (true, 0);
        while let Some(key) = keys.get(options.len()).filter(|_| options.len() < most).cloned() {
            // The list and the map of keys grow by doubling, and hold both their sizes meanwhile.
            if keys.len() + most > room {
                room = 2 * (keys.len() + most);
                budget.reserve(room * BYTES_PER_KEY)?;
            }
            let mut next = Vec::new();
            is_whole &= moves.among(&key, 0..most, budget, |terms| {
                next.extend(present(terms).map(|(key, _)| index_of(key, &mut keys)));
            })?;
            budget.spend(10 * next.len() as u64)?;
            options.push(next);
        }
        if let Some(cycle) = cycle_in(&options) {
            return Err(rules.loop_error(&cycle.into_iter().map(|index| keys[index].part(rules)).collect::<Vec<_>>()));
        }
        if is_whole && options.len() == keys.len() {
            return Ok(());
        }
    }
    Err(Error::out_of_reach("play reaches too many parts"))
}

/// A cycle among the vertices that have a list of options.
fn cycle_in(options: &[Vec<usize>]) -> Option<Vec<usize>> {
    let (mut tried, mut is_on_path) = (vec![0; options.len()], vec![false; options.len()]);
    for start in 0..options.len() {
        let mut path = vec![start];
        while let Some(&vertex) = path.last() {
            is_on_path[vertex] = true;
            match options[vertex].get(tried[vertex]) {
                None => is_on_path[path.pop()?] = false,
                Some(next) if is_on_path.get(*next) == Some(&true) => {
                    return Some(path.split_off(path.iter().position(|it| it == next)?));
                }
                Some(&next) => {
                    tried[vertex] += 1;
                    path.extend((next < options.len()).then_some(next));
                }
            }
        }
    }
    None
}
