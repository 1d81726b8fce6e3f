//! Splits: marking the xor of two lines of cells, pair by pair.

use super::marks::Marks;
use super::segment::{Missing, Segment, value_at};
use crate::store::{Cell, Lane};

/// One of the two lines of a split.
#[derive(Clone, Copy)]
pub struct Side<'c, L> {
    pub cells: &'c [L],
    pub segment: Segment,
}

/// A copy of a stretch of a line whose cells are not adjacent, such as a column, for vector code to read.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    first: usize,
    cells: Vec<u8>,
}

/// Marks `a ^ b ^ shift` for each pair of parts that both exist. A failure says which side has the missing cell.
pub fn mark<L: Lane>(a: Side<'_, L>, b: Side<'_, L>, shift: u32, marks: &mut Marks) -> Result<(), (usize, Missing)> {
    let (stamps, stamp) = (&mut marks.stamps[..], marks.stamp);
    for (i, j) in a.segment.indices().zip(b.segment.indices()) {
        let (x, y) = (a.cells[i].into(), b.cells[j].into());
        if x & y >= L::FLAG {
            stamps[(x ^ y ^ shift) as usize] = stamp;
        } else if ![a.cells[i], b.cells[j]].map(Cell::decode).contains(&Cell::Absent) {
            return Err(if x < L::FLAG { (0, Missing(i)) } else { (1, Missing(j)) });
        }
    }
    Ok(())
}

/// [`mark`] for sides whose cells are adjacent and run in opposite directions, if all of them hold values.
pub fn mark_opposite<L: Lane>(rising: &[L], falling: &[L], shift: u32, marks: &mut Marks) -> bool {
    let have_values = |cells: &[L]| cells.iter().copied().min().is_some_and(|least| least.into() >= L::FLAG);
    if !have_values(rising) || !have_values(falling) {
        return false;
    }
    // The length is a power of two above every value, so the mask only spares the check of the index.
    let (stamp, mask) = (marks.stamp, marks.stamps.len() - 1);
    let stamps = &mut marks.stamps[..=mask];
    for (&x, &y) in rising.iter().zip(falling.iter().rev()) {
        stamps[(x.into() ^ y.into() ^ shift) as usize & mask] = stamp;
    }
    true
}

impl Mirror {
    /// The cells of `side` in ascending order, unless some are not worked out.
    #[inline(always)]
    pub fn adjacent(&mut self, side: Side<'_, u8>) -> Option<&[u8]> {
        let ascending = side.segment.ascending();
        let step = ascending.step as usize;
        if ascending.start < self.first || ascending.start > self.first + self.cells.len() * step {
            self.first = ascending.start;
            self.cells.clear();
        }
        let from = ascending.steps_from(self.first);
        while self.cells.len() < from + ascending.count {
            let index = self.first + self.cells.len() * step;
            value_at(side.cells, index).ok()?;
            self.cells.push(side.cells[index]);
        }
        Some(&self.cells[from..from + ascending.count])
    }
}

impl<'c, L> Side<'c, L> {
    /// Its cells in ascending order, if they are adjacent.
    pub fn slice(self) -> Option<&'c [L]> {
        let Segment { start, step, count } = self.segment.ascending();
        (step == 1).then(|| &self.cells[start..start + count])
    }
}
