//! Sliding windows and rays: the set of values on a stretch of a line, kept up to date as its ends move.

use super::bitset::Bitset;
use super::latest::Latest;
use super::segment::{Missing, Segment, value_at};
use crate::store::{Cell, Lane};

/// A window whose lower end has gone back by this many cells, this often, is not sliding.
const LONG_JUMP: usize = if cfg!(test) { 1 } else { 256 };
const MOST_JUMPS: u8 = if cfg!(test) { 2 } else { 16 };

/// The values of the cells `first`, `first + step`, ... before `end`.
///
/// Any stretch may be asked for at any time, and costs as much as its ends have moved. So no proof is needed that they
/// move steadily; where they do, a part takes constant time.
#[derive(Clone, Debug, Default)]
pub struct Window {
    first: usize,
    end: usize,
    pub values: Bitset,
    /// How often each value occurs. A ray only ever grows, and does without.
    counts: Option<Vec<usize>>,
    jumps: u8,
    /// What takes its place once it has jumped too often.
    pub latest: Option<Box<Latest>>,
}

impl Window {
    /// Moves a ray to an ascending segment that adds at most one cell to it. `None` if it is another segment.
    #[inline(always)]
    pub fn grow_by_one<L: Lane>(&mut self, cells: &[L], segment: Segment) -> Option<Result<(), Missing>> {
        let (first, last, step) = (segment.start, segment.reversed().start, segment.step as usize);
        if self.counts.is_some() || self.latest.is_some() {
            return None;
        }
        let new = match (self.first.wrapping_sub(first), (last + step).wrapping_sub(self.end)) {
            (0, 0) => return Some(Ok(())),
            (0, above) if above == step => last,
            (below, 0) if below == step => first,
            _ => return None,
        };
        Some(self.add(cells, new).map(|()| (self.first, self.end) = (first, last + step)))
    }

    /// Moves to an ascending segment on the same line, and says how far the ends have moved.
    #[inline(always)]
    pub fn cover<L: Lane>(&mut self, cells: &[L], segment: Segment) -> Result<usize, Missing> {
        let (first, step) = (segment.start, segment.step as usize);
        let end = first + segment.count * step;
        let mut moved = 0;
        if first > self.first || end < self.end || self.first == self.end {
            moved = self.shrink(cells, first, end, step);
        }
        while self.end < end {
            self.add(cells, self.end)?;
            (self.end, moved) = (self.end + step, moved + 1);
        }
        if self.first > first + LONG_JUMP * step && moved > 0 && self.jumps < MOST_JUMPS {
            self.jumps += 1;
            self.latest = (self.jumps == MOST_JUMPS).then(Box::default);
        }
        while self.first > first {
            self.add(cells, self.first - step)?;
            (self.first, moved) = (self.first - step, moved + 1);
        }
        Ok(moved)
    }

    /// Drops the cells outside `first..end`, or more, and says how many.
    #[inline]
    fn shrink<L: Lane>(&mut self, cells: &[L], first: usize, end: usize, step: usize) -> usize {
        let mut dropped = 0;
        if let Some(counts) = &mut self.counts {
            while self.first < self.end && (self.first < first || self.end > end) {
                let index = if self.first < first { self.first } else { self.end - step };
                if index == self.first {
                    self.first += step
                } else {
                    self.end -= step
                }
                if let Cell::Value(value) = Cell::decode(cells[index]) {
                    counts[value as usize] -= 1;
                    if counts[value as usize] == 0 {
                        self.values.remove(value as usize);
                    }
                }
                dropped += 1;
            }
        } else {
            // A stretch that overlaps the last one is sliding. One that does not is a new ray.
            self.counts = (self.first.max(first) < self.end.min(end)).then(Vec::new);
            self.values.clear();
            self.end = self.first;
        }
        if self.first == self.end {
            (self.first, self.end) = (first, first);
        }
        dropped
    }

    #[inline(always)]
    fn add<L: Lane>(&mut self, cells: &[L], index: usize) -> Result<(), Missing> {
        let Some(value) = value_at(cells, index)?.map(|value| value as usize) else { return Ok(()) };
        self.values.insert(value);
        if let Some(counts) = &mut self.counts {
            if value >= counts.len() {
                counts.resize(value + 1, 0);
            }
            counts[value] += 1;
        }
        Ok(())
    }
}
