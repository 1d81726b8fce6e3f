//! Evenly spaced cells of a table.

use crate::store::{Cell, Lane};

/// The cells `start`, `start + step`, ...
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub(super) start: usize,
    pub(super) step: isize,
    pub(super) count: usize,
}

/// The index of a cell that is not worked out.
pub struct Missing(pub(super) usize);

impl Segment {
    pub(super) fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |at| self.start.wrapping_add_signed(at as isize * self.step))
    }

    pub(super) fn reversed(self) -> Segment {
        let start = self.start.wrapping_add_signed((self.count - 1) as isize * self.step);
        Segment { start, step: self.step.wrapping_neg(), count: self.count }
    }

    #[inline]
    pub(super) fn ascending(self) -> Segment {
        if self.step < 0 { self.reversed() } else { self }
    }

    /// How many steps lead from an earlier cell of its line to the start of an ascending segment.
    #[inline]
    pub(super) fn steps_from(self, index: usize) -> usize {
        let distance = self.start - index;
        if distance == 0 || self.step <= 1 { distance } else { distance / self.step as usize }
    }

    /// Which of the lines with its step it lies on.
    #[inline]
    pub(super) fn line(self) -> usize {
        if self.step.unsigned_abs() <= 1 { 0 } else { self.start % self.step.unsigned_abs() }
    }
}

/// The value in a cell, or `None` if its part does not exist.
#[inline]
pub(super) fn value_at<L: Lane>(cells: &[L], index: usize) -> Result<Option<u32>, Missing> {
    match cells[index].into() {
        bits if bits >= L::FLAG => Ok(Some(bits ^ L::FLAG)),
        _ if Cell::decode(cells[index]) == Cell::Absent => Ok(None),
        _ => Err(Missing(index)),
    }
}
