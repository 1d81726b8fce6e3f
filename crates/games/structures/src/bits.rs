//! Sets of small numbers.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set of numbers below `64 * W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bits<const W: usize>(pub(crate) [u64; W]);

impl<const W: usize> Bits<W> {
    pub(crate) const EMPTY: Bits<W> = Bits([0; W]);

    #[inline]
    pub(crate) fn single(cell: usize) -> Bits<W> {
        Bits(std::array::from_fn(|word| u64::from(W == 1 || word == cell / 64) << (cell % 64)))
    }

    #[inline]
    pub(crate) fn contains(self, cell: usize) -> bool {
        self.0[cell / 64 % W] >> (cell % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn meets(self, other: Bits<W>) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(crate) fn is_within(self, other: Bits<W>) -> bool {
        (self - other).is_empty()
    }

    /// The members, in increasing order.
    #[inline]
    pub(crate) fn cells(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(64 * index + bit)
        })
    }

    #[inline]
    fn zip(self, other: Bits<W>, combine: impl Fn(u64, u64) -> u64) -> Bits<W> {
        Bits(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

impl<const W: usize> FromIterator<usize> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Bits<W> {
        cells.into_iter().fold(Bits::EMPTY, |set, cell| set | Bits::single(cell))
    }
}

impl<const W: usize> BitAnd for Bits<W> {
    type Output = Bits<W>;

    #[inline]
    fn bitand(self, other: Bits<W>) -> Bits<W> {
        self.zip(other, |left, right| left & right)
    }
}

impl<const W: usize> BitOr for Bits<W> {
    type Output = Bits<W>;

    #[inline]
    fn bitor(self, other: Bits<W>) -> Bits<W> {
        self.zip(other, |left, right| left | right)
    }
}

impl<const W: usize> BitOrAssign for Bits<W> {
    #[inline]
    fn bitor_assign(&mut self, other: Bits<W>) {
        *self = *self | other;
    }
}

impl<const W: usize> Sub for Bits<W> {
    type Output = Bits<W>;

    #[inline]
    fn sub(self, other: Bits<W>) -> Bits<W> {
        self.zip(other, |left, right| left & !right)
    }
}
