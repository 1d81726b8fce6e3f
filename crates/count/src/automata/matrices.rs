//! How many paths join each pair of states through a few places whose given digits are known.

use std::sync::Arc;

use grundy_automata::Trellis;
use grundy_core::{Budget, Result};
use rustc_hash::FxHashMap;

use super::sweep::Sweep;

/// The paths from one state to another.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub from: u16,
    pub to: u16,
    pub paths: u32,
    /// The xor of their digits on the last track.
    pub xor: u32,
}

/// The entries that have paths, in order of `from`.
pub(super) type Matrix = Arc<[Entry]>;

/// The matrices of one trellis, over its live states.
pub(super) struct Matrices {
    /// The node of each state.
    nodes: Vec<u32>,
    pub starts: Vec<usize>,
    pub ends: Vec<usize>,
    given: usize,
    digit_bits: usize,
    known: FxHashMap<Vec<usize>, Matrix>,
}

impl Matrices {
    pub fn new(trellis: &Trellis, given: usize, digit_bits: usize) -> Matrices {
        let is_live = |&node: &u32| !trellis.edges(node).is_empty() || trellis.is_end(node);
        let nodes: Vec<u32> = (0..trellis.states() as u32).filter(is_live).collect();
        let starts = trellis.starts().iter().filter_map(|start| nodes.binary_search(start).ok()).collect();
        let ends = (0..nodes.len()).filter(|&state| trellis.is_end(nodes[state])).collect();
        Matrices { nodes, starts, ends, given, digit_bits, known: FxHashMap::default() }
    }

    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    /// The matrix of some letters, from the top place down. A letter has the first track's digit in its lowest bits.
    pub fn of(&mut self, letters: &[usize], trellis: &Trellis, budget: &Budget) -> Result<Matrix> {
        if let Some(known) = self.known.get(letters) {
            return Ok(known.clone());
        }
        let matrix = match letters {
            [letter] => self.of_letter(*letter, trellis, budget)?,
            _ => {
                let (high, low) = letters.split_at(letters.len() / 2);
                let (first, second) = (self.of(high, trellis, budget)?, self.of(low, trellis, budget)?);
                budget.spend((first.len() * (1 + second.len() / self.states())) as u64)?;
                self.product(&first, &second, low.len() * self.digit_bits)
            }
        };
        self.known.insert(letters.to_vec(), matrix.clone());
        Ok(matrix)
    }

    fn of_letter(&self, letter: usize, trellis: &Trellis, budget: &Budget) -> Result<Matrix> {
        let (mut sweep, mut entries, arity) = (Sweep::new(trellis, budget), Vec::new(), trellis.tracks().len());
        for (from, &node) in (0..).zip(&self.nodes) {
            let mut front = vec![(node, (1u32, 0u32))];
            for track in 0..arity {
                let digit = || (letter >> (track * self.digit_bits) & ((1 << self.digit_bits) - 1)) as u8;
                let carry = |&(paths, _): &(u32, u32), digit: u8| (paths, u32::from(digit) * (paths % 2));
                let merge = |total: &mut (u32, u32), more: (u32, u32)| *total = (total.0 + more.0, total.1 ^ more.1);
                front = sweep.step(&front, (track < self.given).then(digit), carry, merge)?;
            }
            entries.extend(front.into_iter().filter_map(|(node, (paths, xor))| {
                Some(Entry { from, to: self.nodes.binary_search(&node).ok()? as u16, paths, xor })
            }));
        }
        Ok(entries.into())
    }

    /// The paths through `high` and then through `low`, which reads `shift` bits of each track.
    fn product(&self, high: &[Entry], low: &[Entry], shift: usize) -> Matrix {
        let mut rows: Vec<&[Entry]> = vec![&[]; self.states()];
        low.chunk_by(|a, b| a.from == b.from).for_each(|row| rows[usize::from(row[0].from)] = row);
        let (mut entries, mut places) = (Vec::<Entry>::new(), vec![usize::MAX; self.states()]);
        for first in high {
            for second in rows[usize::from(first.to)] {
                let place = &mut places[usize::from(second.to)];
                if entries.get(*place).is_none_or(|entry| entry.from != first.from) {
                    *place = entries.len();
                    entries.push(Entry { from: first.from, to: second.to, paths: 0, xor: 0 });
                }
                entries[*place].paths += first.paths * second.paths;
                entries[*place].xor ^= ((first.xor << shift) * (second.paths % 2)) ^ (second.xor * (first.paths % 2));
            }
        }
        entries.into()
    }
}
