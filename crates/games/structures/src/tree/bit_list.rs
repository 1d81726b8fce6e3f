//! A long list of bits.

use grundy_core::Bits;
use prefetch_index::prefetch_index;

pub(super) struct BitList {
    words: Vec<u32>,
}

/// Each word of a [`BitList`] beside the number of ones before it, so that a count reads one cache line.
pub(super) struct Counts {
    words: Vec<(u32, u32)>,
}

#[inline]
fn word_of(index: u32) -> usize {
    (index / u32::BITS) as usize
}

impl BitList {
    /// Zeros at the indices up to and including `last`.
    pub(super) fn new(last: usize) -> BitList {
        BitList { words: vec![0; word_of(last as u32) + 1] }
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> bool {
        self.words[word_of(index)] >> (index % u32::BITS) & 1 == 1
    }

    #[inline]
    pub(super) fn toggle(&mut self, index: u32) {
        self.words[word_of(index)] ^= 1 << (index % u32::BITS);
    }

    #[inline]
    pub(super) fn prefetch(&self, index: u32) {
        prefetch_index(&self.words, word_of(index));
    }

    /// The indices of the ones, in increasing order.
    pub(super) fn ones(&self) -> impl Iterator<Item = u32> {
        let in_word =
            |(&word, index): (&u32, u32)| Bits([word.into()]).members().map(move |bit| u32::BITS * index + bit);
        self.words.iter().zip(0..).flat_map(in_word)
    }

    pub(super) fn counts(&self) -> Counts {
        let mut ones = 0;
        let counted = |&word: &u32| {
            ones += word.count_ones();
            (word, ones - word.count_ones())
        };
        Counts { words: self.words.iter().map(counted).collect() }
    }
}

impl Counts {
    /// How many ones come before an index.
    #[inline]
    pub(super) fn before(&self, index: u32) -> u32 {
        let (word, earlier) = self.words[word_of(index)];
        earlier + (word & !(u32::MAX << (index % u32::BITS))).count_ones()
    }

    #[inline]
    pub(super) fn prefetch(&self, index: u32) {
        prefetch_index(&self.words, word_of(index));
    }
}
