//! Windows whose lower end jumps about: where each value last occurs on a line tells whether a window has it.

use super::segment::{Missing, Segment, value_at};
use crate::store::Lane;

/// Of the cells `first`, `first + step`, ... before `end`.
#[derive(Clone, Debug, Default)]
pub struct Latest {
    first: usize,
    end: usize,
    /// A binary tree in an array. A leaf has 1 more than the last index of its value, or 0, and a node the least below.
    tree: Vec<usize>,
}

impl Latest {
    /// Whether an ascending segment ends no earlier than those before it.
    pub fn suits(&self, segment: Segment) -> bool {
        segment.start + segment.count * segment.step as usize >= self.end
    }

    /// Takes in the cells of a segment that it suits, and says how many were new.
    pub fn cover<L: Lane>(&mut self, cells: &[L], segment: Segment) -> Result<usize, Missing> {
        let (first, step, mut added) = (segment.start, segment.step as usize, 0);
        if first > self.end {
            // The cells between may not be worked out. What it holds lies before them, and is met again if need be.
            (self.first, self.end) = (first, first);
        }
        while self.end < first + segment.count * step {
            self.add(cells, self.end)?;
            (self.end, added) = (self.end + step, added + 1);
        }
        while self.first > first {
            self.add(cells, self.first - step)?;
            (self.first, added) = (self.first - step, added + 1);
        }
        Ok(added)
    }

    fn add<L: Lane>(&mut self, cells: &[L], index: usize) -> Result<(), Missing> {
        let Some(value) = value_at(cells, index)?.map(|value| value as usize) else { return Ok(()) };
        if value >= self.tree.len() / 2 {
            let (leaves, old) = ((value + 1).next_power_of_two(), std::mem::take(&mut self.tree));
            self.tree = vec![0; 2 * leaves];
            self.tree[leaves..][..old.len() / 2].copy_from_slice(&old[old.len() / 2..]);
            (1..leaves).rev().for_each(|node| self.update(node));
        }
        let leaf = self.tree.len() / 2 + value;
        self.tree[leaf] = self.tree[leaf].max(index + 1);
        (1..=leaf.ilog2()).for_each(|level| self.update(leaf >> level));
        Ok(())
    }

    fn update(&mut self, node: usize) {
        self.tree[node] = self.tree[2 * node].min(self.tree[2 * node + 1]);
    }

    /// The least value from `least` on that no cell from the index `start` on has.
    pub fn next_absent(&self, least: usize, start: usize) -> usize {
        let leaves = self.tree.len() / 2;
        if least >= leaves {
            return least;
        }
        let mut node = leaves + least;
        while self.tree[node] > start {
            node >>= node.trailing_ones();
            if node == 0 {
                return leaves;
            }
            node += 1;
        }
        while node < leaves {
            node = 2 * node + usize::from(self.tree[2 * node] > start);
        }
        node - leaves
    }
}
