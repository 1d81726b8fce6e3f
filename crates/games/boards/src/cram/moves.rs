//! The moves from a shape, with those first that are likeliest to leave parts that are already solved.

use std::hint::select_unpredictable;

use grundy_core::Bits;

use crate::parts::Grid;

/// The cells, and which of them are marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Board<const N: usize> {
    pub cells: Bits<N>,
    pub marked: Bits<N>,
}

/// More than the sets that are ever filled, and a power of two, which makes indices cheap to check.
const SETS: usize = 16;

/// The moves that are still to be made. Those that may cut the shape come first, and of those, the ones in the middle.
pub(super) struct Moves<const N: usize, const STRIDE: u32> {
    /// Sets of moves, by their first cells and the step to the second. Those in `next..end` are left, and none is empty.
    sets: [(Bits<N>, u32); SETS],
    next: usize,
    end: usize,
}

impl<const N: usize, const STRIDE: u32> Moves<N, STRIDE> {
    #[inline(always)]
    pub fn new(Board { cells, marked }: Board<N>) -> Self {
        let [_, left, _, up] = Grid::<N, STRIDE>::steps(cells);
        let (all, cuts) = ([cells & up, cells & left, marked], Self::cuts(cells));
        let middle = Grid::<N, STRIDE>::middle_rows(cells);
        let mut moves = Moves { sets: [(Bits::EMPTY, 0); SETS], next: 0, end: 0 };
        for rank in 0..3 {
            for (kind, step) in [STRIDE, 1, 0].into_iter().enumerate() {
                let set = all[kind] & [cuts[kind] & middle, cuts[kind] - middle, !cuts[kind]][rank];
                moves.sets[moves.end] = (set, step);
                moves.end += usize::from(!set.is_empty());
            }
        }
        moves
    }

    /// Where an upright domino, a level one and a single cell would have neighbours that are not joined close around it.
    #[inline(always)]
    fn cuts(cells: Bits<N>) -> [Bits<N>; 3] {
        let [has_left, has_right, has_above, has_below] = Grid::<N, STRIDE>::steps(cells);
        // Going clockwise, the neighbours that are not joined to the one before by the cell in the corner.
        let above = has_above - (has_left & has_left << STRIDE);
        let right = has_right - (has_above & has_right << STRIDE);
        let below = has_below - (has_right & has_right >> STRIDE);
        let left = has_left - (has_below & has_left >> STRIDE);
        // A domino has two neighbours on each long side, and the later one may touch the earlier.
        let (lower_right, upper_left) = ((has_right >> STRIDE) - has_right, has_left - (has_left >> STRIDE));
        let (second_above, first_below) = ((has_above >> 1) - has_above, has_below - (has_below >> 1));
        [
            two_of(&[above, right, lower_right, below >> STRIDE, left >> STRIDE, upper_left]),
            two_of(&[above, second_above, right >> 1, below >> 1, first_below, left]),
            two_of(&[above, right, below, left]),
        ]
    }

    pub fn is_empty(&self) -> bool {
        self.next == self.end
    }

    /// Writes the cells that the next moves cover, up to `limit` of them, to a list for each word. Returns how many.
    #[inline(always)]
    pub fn take(&mut self, limit: usize, lists: &mut [&mut [u64]; N]) -> usize {
        let (mut next, mut count) = (self.next, 0);
        let mut set = self.sets[next].0;
        while count < limit && next < self.end {
            let (cell, step) = (set.first(), self.sets[next % SETS].1);
            let covered = Bits::<N>::single(cell) | Bits::single(cell + step);
            for (list, word) in lists.iter_mut().zip(covered.words()) {
                list[count] = word;
            }
            // The end of a set cannot be predicted, so it is passed without a branch.
            let rest = if N == 1 { set.map_words(|word| word & (word - 1)) } else { set ^ Bits::single(cell) };
            let following = self.sets[(next + 1) % SETS].0;
            set = following.zip_words(rest, |new, old| select_unpredictable(rest.is_empty(), new, old));
            next += usize::from(rest.is_empty());
            count += 1;
        }
        (self.sets[next].0, self.next) = (set, next);
        count
    }
}

/// The members of at least two of `sets`.
#[inline(always)]
fn two_of<const N: usize>(sets: &[Bits<N>]) -> Bits<N> {
    sets.iter().fold((Bits::EMPTY, Bits::EMPTY), |(one, two), &set| (one | set, two | (one & set))).1
}
