//! A vector of cells, each one, two or four bytes wide.
//!
//! A cell with its top bit set holds a value in its other bits. The others are marks, and zero means "not worked out
//! yet", so that fresh memory from the system needs no writing.

use bytemuck::{cast_slice, cast_slice_mut};
use grundy_core::zeroed_on_huge_pages;

/// The mark of a part that has not been worked out.
pub const UNKNOWN: u32 = 0;
/// The mark of a part that its kind's condition excludes.
pub const ABSENT: u32 = 1;
/// The mark of a part that waits for its options. To meet one again is to find a loop.
pub const OPEN: u32 = 2;

/// What is known about one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Unknown,
    Absent,
    Open,
    Value(u32),
}

/// The bytes in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    One = 1,
    Two = 2,
    Four = 4,
}

/// The integer type of a cell.
pub trait Lane: grundy_core::Width + std::ops::BitAnd<Output = Self> + Into<u32> {
    /// The bit that says that the cell holds a value. Every value is below it.
    const FLAG: u32 = 1 << (8 * size_of::<Self>() - 1);
}

impl Lane for u8 {}
impl Lane for u16 {}
impl Lane for u32 {}

/// Evaluates `$body` with `$lane` as the [`Lane`] of a width.
macro_rules! with_lane {
    ($width:expr, $lane:ident => $body:expr) => {
        match $width {
            $crate::store::Width::One => {
                type $lane = u8;
                $body
            }
            $crate::store::Width::Two => {
                type $lane = u16;
                $body
            }
            $crate::store::Width::Four => {
                type $lane = u32;
                $body
            }
        }
    };
}
pub(crate) use with_lane;

/// Cells of one width.
#[derive(Debug)]
pub struct Cells {
    /// Words, so that cells of every width are aligned.
    words: Vec<u32>,
    width: Width,
    len: usize,
    /// Memory with huge pages cannot grow where it is.
    may_have_huge_pages: bool,
}

impl Cell {
    #[inline]
    pub fn decode<L: Lane>(lane: L) -> Cell {
        match lane.into() {
            UNKNOWN => Cell::Unknown,
            ABSENT => Cell::Absent,
            OPEN => Cell::Open,
            bits => Cell::Value(bits ^ L::FLAG),
        }
    }

    pub fn value(self) -> Option<u64> {
        if let Cell::Value(value) = self { Some(value.into()) } else { None }
    }

    pub fn is_settled(self) -> bool {
        matches!(self, Cell::Absent | Cell::Value(_))
    }
}

impl Width {
    /// The narrowest width that holds a value.
    pub fn holding(value: u64) -> Option<Width> {
        [Width::One, Width::Two, Width::Four].into_iter().find(|width| value < width.flag().into())
    }

    /// See [`Lane::FLAG`].
    pub fn flag(self) -> u32 {
        with_lane!(self, L => L::FLAG)
    }

    pub fn bytes(self) -> usize {
        self as usize
    }
}

impl Cells {
    /// `len` unknown cells.
    pub fn new(len: usize, width: Width) -> Cells {
        Cells { words: zeroed_on_huge_pages(Cells::words_for(len, width)), width, len, may_have_huge_pages: true }
    }

    fn words_for(len: usize, width: Width) -> usize {
        (len * width.bytes()).div_ceil(size_of::<u32>())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn width(&self) -> Width {
        self.width
    }

    pub fn address(&mut self) -> *mut u32 {
        self.words.as_mut_ptr()
    }

    #[inline]
    pub fn lanes<L: Lane>(&self) -> &[L] {
        debug_assert_eq!(size_of::<L>(), self.width.bytes());
        &cast_slice(&self.words)[..self.len]
    }

    #[inline]
    pub fn get(&self, index: usize) -> Cell {
        with_lane!(self.width, L => Cell::decode(self.lanes::<L>()[index]))
    }

    /// Stores a cell, whose value must fit the width.
    #[inline]
    pub fn set(&mut self, index: usize, cell: Cell) {
        let bits = match cell {
            Cell::Unknown => UNKNOWN,
            Cell::Absent => ABSENT,
            Cell::Open => OPEN,
            Cell::Value(value) => {
                assert!(value < self.width.flag(), "the cells are widened before a value is stored");
                value | self.width.flag()
            }
        };
        match self.width {
            Width::One => cast_slice_mut(&mut self.words)[index] = bits as u8,
            Width::Two => cast_slice_mut(&mut self.words)[index] = bits as u16,
            Width::Four => self.words[index] = bits,
        }
    }

    /// Copies `count` adjacent cells of the same width.
    pub fn copy_from(&mut self, to: usize, source: &Cells, from: usize, count: usize) {
        let [to, from, count] = [to, from, count].map(|cells| cells * self.width.bytes());
        let bytes: &[u8] = &cast_slice(&source.words)[from..][..count];
        // Fresh memory costs nothing until it is written.
        if bytes.iter().fold(0, |all, byte| all | byte) != 0 {
            cast_slice_mut(&mut self.words)[to..][..count].copy_from_slice(bytes);
        }
    }

    /// Appends unknown cells up to `len`.
    pub fn extend_to(&mut self, len: usize) {
        let (words, width) = (Cells::words_for(len, self.width), self.width);
        if words > self.words.len() + self.words.len() / 4 {
            // Growth by such steps copies each cell only a few times.
            self.move_to(Cells::new(len, width));
        } else if self.may_have_huge_pages {
            self.move_to(Cells { words: vec![0; words], width, len, may_have_huge_pages: false });
        } else {
            self.words.reserve_exact(words - self.words.len());
            self.words.resize(words, 0);
            self.len = len;
        }
    }

    /// Changes to a greater width.
    pub fn widen(&mut self, width: Width) {
        self.move_to(Cells::new(self.len, width));
    }

    /// The old cells are freed as they are copied, so both never take room at once.
    fn move_to(&mut self, fresh: Cells) {
        const CHUNK: usize = 1 << 18;
        let mut old = std::mem::replace(self, fresh);
        for start in (0..old.len).step_by(CHUNK).rev() {
            let kept = Cells::words_for(start, old.width);
            if old.width == self.width {
                self.copy_from(start, &old, start, old.len - start);
            } else if old.words[kept..].iter().fold(UNKNOWN, |all, word| all | word) != UNKNOWN {
                (start..old.len).for_each(|index| self.set(index, old.get(index)));
            }
            old.len = start;
            old.words.truncate(kept);
            old.words.shrink_to_fit();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_and_growing_keep_every_cell() {
        let stored = [(0, Cell::Value(127)), (5, Cell::Absent), (1 << 18, Cell::Open), (900_000, Cell::Value(0))];
        let mut cells = Cells::new(900_001, Width::One);
        stored.iter().for_each(|&(index, cell)| cells.set(index, cell));
        for (width, len) in [(Width::Two, 900_003), (Width::Four, 9_000_000)] {
            cells.widen(width);
            cells.extend_to(len - 1);
            cells.extend_to(len);
            let known = (0..len).map(|index| (index, cells.get(index))).filter(|&(_, cell)| cell != Cell::Unknown);
            assert_eq!(known.collect::<Vec<_>>(), stored);
        }
    }

    #[test]
    fn a_value_gets_the_narrowest_width() {
        let widths =
            [127, 128, 32_767, 32_768, (1 << 31) - 1, 1 << 31].map(|value| Width::holding(value).map(Width::bytes));
        assert_eq!(widths, [Some(1), Some(2), Some(2), Some(4), Some(4), None]);
    }
}
