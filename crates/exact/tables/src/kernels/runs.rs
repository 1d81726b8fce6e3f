//! The xor of a run of cells on a line, from running totals.

use super::segment::{Missing, Segment, value_at};
use crate::store::{Cell, Lane};

/// For a stretch of cells that all have values, the xor of each prefix.
#[derive(Clone, Debug, Default)]
pub struct Prefixes {
    first: usize,
    /// Entry `i` is for the first `i` cells.
    totals: Vec<u32>,
}

impl Prefixes {
    /// The xor of an ascending segment, or `None` if some part of it does not exist.
    pub fn xor<L: Lane>(&mut self, cells: &[L], segment: Segment) -> Result<Option<u32>, Missing> {
        let step = segment.step as usize;
        if self.totals.is_empty() || segment.start < self.first {
            self.restart(segment.start);
        }
        let mut from = segment.steps_from(self.first);
        while self.totals.len() <= from + segment.count {
            let index = self.first + (self.totals.len() - 1) * step;
            match Cell::decode(cells[index]) {
                Cell::Value(value) => self.totals.push(self.totals[self.totals.len() - 1] ^ value),
                _ if index >= segment.start => return value_at(cells, index),
                _ => {
                    self.restart(segment.start);
                    from = 0;
                }
            }
        }
        Ok(Some(self.totals[from] ^ self.totals[from + segment.count]))
    }

    fn restart(&mut self, first: usize) {
        self.first = first;
        self.totals.clear();
        self.totals.push(0);
    }
}
