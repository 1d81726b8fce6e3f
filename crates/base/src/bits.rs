//! Sets of small numbers in a few machine words.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not, Shl, Shr, Sub};

/// A set of numbers below `64 * N`. It is packed so that a table slot that holds it needs no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    /// Every member is below this.
    pub const CAPACITY: u32 = 64 * N as u32;
    /// The set with no member.
    pub const EMPTY: Bits<N> = Bits([0; N]);

    /// The set with one member.
    #[inline(always)]
    pub fn single(bit: u32) -> Bits<N> {
        Bits(std::array::from_fn(|word| u64::from(N == 1 || word == bit as usize / 64) << (bit % 64)))
    }

    /// The numbers below `end`, which is less than 64.
    pub const fn below(end: u32) -> Bits<N> {
        let mut words = [0; N];
        words[0] = (1 << end) - 1;
        Bits(words)
    }

    /// The members of `bits` whose indices are not `taken`.
    pub fn left_of(bits: &[u32], taken: &[u32]) -> Bits<N> {
        (0..).zip(bits).filter(|(index, _)| !taken.contains(index)).map(|(_, &bit)| bit).collect()
    }

    /// The set with one more member.
    #[must_use]
    pub const fn with(self, bit: u32) -> Bits<N> {
        let mut words = self.0;
        words[bit as usize / 64] |= 1 << (bit % 64);
        Bits(words)
    }

    /// Whether it has no member.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    /// Whether `bit`, which is below the capacity, is a member.
    #[inline(always)]
    pub fn contains(self, bit: u32) -> bool {
        self.words()[bit as usize / 64] >> (bit % 64) & 1 == 1
    }

    /// How many members it has.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// Whether the sets share a member.
    #[inline(always)]
    pub fn meets(self, other: Bits<N>) -> bool {
        !(self & other).is_empty()
    }

    /// Whether every member is in `other`.
    #[inline(always)]
    pub fn is_within(self, other: Bits<N>) -> bool {
        (self - other).is_empty()
    }

    /// The least member of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> u32 {
        let words = self.words();
        let word = (0..N - 1).find(|&word| words[word] != 0).unwrap_or(N - 1);
        64 * word as u32 + words[word].trailing_zeros()
    }

    /// The greatest member of a set that is not empty.
    #[inline(always)]
    pub fn last(self) -> u32 {
        let words = self.words();
        let word = (1..N).rfind(|&word| words[word] != 0).unwrap_or(0);
        64 * word as u32 + (words[word] | 1).ilog2()
    }

    /// The members, from the least.
    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = u32> {
        let mut words = self.words();
        std::iter::from_fn(move || {
            let (index, word) = words.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros();
            *word &= *word - 1;
            Some(64 * index as u32 + bit)
        })
    }

    /// Reverses the order of all the bytes.
    #[inline(always)]
    pub fn swap_bytes(self) -> Bits<N> {
        let words = self.words();
        Bits(std::array::from_fn(|word| words[N - 1 - word].swap_bytes()))
    }

    /// A copy of the words, which unlike the packed field may be borrowed.
    #[inline(always)]
    pub fn words(self) -> [u64; N] {
        self.0
    }

    /// Changes each word.
    #[inline(always)]
    pub fn map_words(self, change: impl Fn(u64) -> u64) -> Bits<N> {
        self.zip_words(self, |word, _| change(word))
    }

    /// Combines the sets word by word.
    #[inline(always)]
    pub fn zip_words(self, other: Bits<N>, combine: impl Fn(u64, u64) -> u64) -> Bits<N> {
        let mut words = self.words();
        for (word, other) in words.iter_mut().zip(&other.words()) {
            *word = combine(*word, *other);
        }
        Bits(words)
    }

    /// Word `high` and the one below it as one number. Words out of range are zero.
    #[inline(always)]
    fn double_word(self, high: usize) -> u128 {
        let word = |index: usize| u128::from(self.words().get(index).copied().unwrap_or(0));
        word(high) << 64 | word(high.wrapping_sub(1))
    }
}

impl<const N: usize> Hash for Bits<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words().into_iter().for_each(|word| state.write_u64(word));
    }
}

impl<const N: usize> FromIterator<u32> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = u32>>(members: I) -> Bits<N> {
        members.into_iter().fold(Bits::EMPTY, Bits::with)
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn bitand(self, other: Bits<N>) -> Bits<N> {
        self.zip_words(other, u64::bitand)
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn bitor(self, other: Bits<N>) -> Bits<N> {
        self.zip_words(other, u64::bitor)
    }
}

impl<const N: usize> BitOrAssign for Bits<N> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Bits<N>) {
        *self = *self | other;
    }
}

impl<const N: usize> Sub for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn sub(self, other: Bits<N>) -> Bits<N> {
        self.zip_words(other, |word, other| word & !other)
    }
}

impl<const N: usize> BitXor for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn bitxor(self, other: Bits<N>) -> Bits<N> {
        self.zip_words(other, u64::bitxor)
    }
}

impl<const N: usize> Not for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn not(self) -> Bits<N> {
        self.map_words(u64::not)
    }
}

/// The distance must be below the capacity.
impl<const N: usize> Shl<u32> for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn shl(self, distance: u32) -> Bits<N> {
        if N == 1 {
            return self.map_words(|word| word << distance);
        }
        let (words, bits) = (distance as usize / 64, distance % 64);
        if N == 2 {
            let moved = self.double_word(1) << distance;
            return Bits(std::array::from_fn(|word| (moved >> (64 * word)) as u64));
        }
        Bits(std::array::from_fn(|word| (self.double_word(word.wrapping_sub(words)) << bits >> 64) as u64))
    }
}

/// The distance must be below the capacity.
impl<const N: usize> Shr<u32> for Bits<N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn shr(self, distance: u32) -> Bits<N> {
        if N == 1 {
            return self.map_words(|word| word >> distance);
        }
        let (words, bits) = (distance as usize / 64, distance % 64);
        if N == 2 {
            let moved = self.double_word(1) >> distance;
            return Bits(std::array::from_fn(|word| (moved >> (64 * word)) as u64));
        }
        Bits(std::array::from_fn(|word| (self.double_word(word + words + 1) >> bits) as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare_with_a_list<const N: usize>(random: &mut fastrand::Rng) {
        let (capacity, rarity) = (Bits::<N>::CAPACITY, random.u32(1..40));
        let list: Vec<u32> = (0..capacity).filter(|_| random.u32(..rarity) == 0).collect();
        let (set, distance) = (list.iter().copied().collect::<Bits<N>>(), random.u32(..capacity));
        assert_eq!(set.members().collect::<Vec<_>>(), list);
        assert_eq!((set.count() as usize, set.contains(distance)), (list.len(), list.contains(&distance)));
        assert!(list.is_empty() == set.is_empty());
        assert!(list.is_empty() || (set.first(), set.last()) == (list[0], list[list.len() - 1]));
        assert_eq!(set.swap_bytes(), list.iter().map(|bit| (capacity - 1 - bit) ^ 7).collect());
        assert_eq!(set << distance, list.iter().map(|bit| bit + distance).filter(|&bit| bit < capacity).collect());
        assert_eq!(set >> distance, list.iter().filter_map(|bit| bit.checked_sub(distance)).collect());
    }

    #[test]
    fn behaves_like_a_list_of_members() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            compare_with_a_list::<1>(&mut random);
            compare_with_a_list::<2>(&mut random);
            compare_with_a_list::<4>(&mut random);
        }
    }
}
