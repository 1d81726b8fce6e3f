//! A bit board in each lane of a vector, laid out as in [`Grid`].

#![allow(clippy::needless_range_loop, reason = "an index serves several boards, and iterators may not be inlined")]

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use grundy_core::Bits;
use grundy_lanes::words::Words;

use crate::parts::Grid;

/// Sets of cells. `a - b` is the cells of `a` that are not in `b`.
#[derive(Clone, Copy)]
pub(super) struct Boards<W, const N: usize, const STRIDE: u32>(pub [W; N]);

/// Boards whose word at each index is given. A closure would not inherit the kernel's instructions.
macro_rules! each_word {
    ($index:ident => $word:expr) => {{
        let mut words = [W::splat(0); N];
        for $index in 0..N {
            words[$index] = $word;
        }
        Boards::<W, N, STRIDE>(words)
    }};
}

macro_rules! set_operations {
    ($($operator:ident, $method:ident = $operation:ident;)*) => {$(
        impl<W: Words, const N: usize, const STRIDE: u32> $operator for Boards<W, N, STRIDE> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_word!(index => self.0[index].$operation(other.0[index]))
            }
        }
    )*};
}

set_operations! {
    BitAnd, bitand = and;
    BitOr, bitor = or;
    BitXor, bitxor = xor;
    Sub, sub = without;
}

impl<W: Words, const N: usize, const STRIDE: u32> Boards<W, N, STRIDE> {
    const FIRST_ROW: u64 = Grid::<N, STRIDE>::FIRST_ROW;
    const FIRST_COLUMN: u64 = Grid::<N, STRIDE>::FIRST_COLUMN;

    #[inline(always)]
    pub fn splat(cells: Bits<N>) -> Self {
        each_word!(index => W::splat(cells.words()[index]))
    }

    /// Reads the boards from `at` on, from a list for each word.
    #[inline(always)]
    pub fn load(lists: &[impl AsRef<[u64]>; N], at: usize) -> Self {
        each_word!(index => W::load(&lists[index].as_ref()[at..]))
    }

    #[inline(always)]
    pub fn store(self, lists: &mut [&mut [u64]; N], at: usize) {
        for index in 0..N {
            self.0[index].store(&mut lists[index][at..]);
        }
    }

    #[inline(always)]
    pub fn select(mask: W, if_set: Self, if_clear: Self) -> Self {
        each_word!(index => mask.select(if_set.0[index], if_clear.0[index]))
    }

    /// All the words laid over one another, which is 0 only for an empty board.
    #[inline(always)]
    pub fn overlay(self) -> W {
        let mut all = self.0[0];
        for index in 1..N {
            all = all.or(self.0[index]);
        }
        all
    }

    #[inline(always)]
    pub fn count(self) -> W {
        let mut count = self.0[0].count_ones();
        for index in 1..N {
            count = count.add(self.0[index].count_ones());
        }
        count
    }

    /// The number of the last row that holds a cell, plus 1.
    #[inline(always)]
    pub fn bottom(self) -> W {
        W::splat((Bits::<N>::CAPACITY / STRIDE).into()).sub(self.flipped().first_bit().shr_by(STRIDE.ilog2()))
    }

    /// The number of the last column that holds a cell, plus 1.
    #[inline(always)]
    pub fn right_end(self) -> W {
        W::splat(64).sub(self.columns().swap_bytes().mirror_bytes().trailing_zeros())
    }

    /// 1 if the number of cells is odd, and otherwise 0.
    #[inline(always)]
    pub fn parity(self) -> W {
        let mut all = self.0[0];
        for index in 1..N {
            all = all.xor(self.0[index]);
        }
        all.count_ones().and(W::splat(1))
    }

    /// Only the first cell.
    #[inline(always)]
    fn first(self) -> Self {
        let (zero, mut none_yet) = (W::splat(0), W::splat(u64::MAX));
        each_word!(index => {
            let word = self.0[index].and(none_yet);
            none_yet = none_yet.and(word.equals(zero));
            word.and(zero.sub(word))
        })
    }

    /// The number of the first cell.
    #[inline(always)]
    pub fn first_bit(self) -> W {
        let mut bit = self.0[N - 1].trailing_zeros();
        for index in (0..N - 1).rev() {
            bit = self.0[index].trailing_zeros().add(bit.and(self.0[index].equals(W::splat(0))));
        }
        bit
    }

    /// The columns that hold a cell, as one row.
    #[inline(always)]
    pub fn columns(self) -> W {
        let mut columns = self.overlay();
        for level in STRIDE.ilog2()..6 {
            columns = columns.or(columns.shr_by(1 << level));
        }
        columns.and(W::splat(Self::FIRST_ROW))
    }

    /// Moves each cell to a later bit, by less than a word.
    #[inline(always)]
    pub fn forward(self, distance: u32) -> Self {
        each_word!(index => {
            let word = self.0[index].shl_by(distance);
            if index == 0 { word } else { word.or(self.0[index - 1].shr_by(64 - distance)) }
        })
    }

    /// Moves each cell to an earlier bit, by less than a word.
    #[inline(always)]
    pub fn back(self, distance: u32) -> Self {
        each_word!(index => {
            let word = self.0[index].shr_by(distance);
            if index + 1 == N { word } else { word.or(self.0[index + 1].shl_by(64 - distance)) }
        })
    }

    /// Moves each cell to an earlier bit, by each lane's own distance.
    #[inline(always)]
    pub fn back_by(self, distance: W) -> Self {
        each_word!(index => {
            let mut word = self.0[index].shr(distance);
            for later in index + 1..N {
                // Of these two distances, one that is negative wraps around and leaves nothing.
                let gap = W::splat(64 * (later - index) as u64);
                word = word.or(self.0[later].shr(distance.sub(gap))).or(self.0[later].shl(gap.sub(distance)));
            }
            word
        })
    }

    /// Each cell moved one step right. A row never crosses a word, so steps along it need no carry.
    #[inline(always)]
    pub fn right(self) -> Self {
        each_word!(index => self.0[index].shl_by(1).and(W::splat(!Self::FIRST_COLUMN)))
    }

    #[inline(always)]
    pub fn left(self) -> Self {
        each_word!(index => self.0[index].and(W::splat(!Self::FIRST_COLUMN)).shr_by(1))
    }

    /// The cells, each moved one step right, left, down and up.
    #[inline(always)]
    pub fn steps(self) -> [Self; 4] {
        [self.right(), self.left(), self.forward(STRIDE), self.back(STRIDE)]
    }

    /// The cells next to any of these.
    #[inline(always)]
    pub fn around(self) -> Self {
        let [right, left, down, up] = self.steps();
        right | left | down | up
    }

    /// The connected part that holds the first cell.
    #[inline(always)]
    pub fn first_part(self) -> Self {
        let (has_right, has_above) = (self & self.left(), self & self.forward(STRIDE));
        let mut part = self.first();
        loop {
            // Several steps to each test, since the test is hard to predict. Most of the way is down and to the right.
            for _ in 0..4 {
                let level = part.spread_right(has_right) | (part.back(1) & has_right);
                let upright = (part.forward(STRIDE) | part.back(STRIDE)) & self;
                part = level | upright | (part.forward(2 * STRIDE) & has_above);
            }
            if ((part.around() & self) - part).overlay().nonzero() == 0 {
                return part;
            }
        }
    }

    /// Adds the cells that can be reached by steps to the right, each from one of `open`, which holds no last column.
    #[inline(always)]
    fn spread_right(self, open: Self) -> Self {
        // A carry runs along the open cells.
        self | (each_word!(index => self.0[index].and(open.0[index]).add(open.0[index])) ^ open)
    }

    /// Swaps the top and bottom of the whole grid.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        each_word!(index => {
            let word = self.0[N - 1 - index].swap_bytes();
            if STRIDE == 8 { word } else { swap_runs(word, STRIDE.min(8)) }
        })
    }

    /// Turns the whole grid by half a turn.
    #[inline(always)]
    pub fn turned(self) -> Self {
        each_word!(index => self.0[N - 1 - index].swap_bytes().mirror_bytes())
    }

    /// Swaps the rows and columns of a shape that is no higher than the stride.
    #[inline(always)]
    pub fn transposed(mut self) -> Self {
        for level in 0..STRIDE.ilog2() {
            let distance = (STRIDE - 1) << level;
            let swaps = Self::splat(Grid::<N, STRIDE>::DIAGONAL_SWAPS[level as usize]);
            let differences = (self ^ self.back_by(W::splat(distance.into()))) & swaps;
            // The distance may be more than a word.
            let moved = differences.forward(distance.min(60)).forward(distance.saturating_sub(60));
            self = self ^ differences ^ moved;
        }
        self
    }
}

/// Swaps each run of `length` bits with its neighbour.
#[inline(always)]
fn swap_runs<W: Words>(word: W, length: u32) -> W {
    let low = W::splat(u64::MAX / ((1 << length) + 1));
    word.and(low).shl_by(length).or(word.shr_by(length).and(low))
}
