//! A set of values from one aligned range.

pub(super) const PAGE_BYTES: usize = 64;

/// The values of one page.
pub(super) const PAGE: usize = 8 * PAGE_BYTES;

/// The values in one page that are known to be options, one bit each, in little-endian words.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Page([u64; PAGE / 64]);

impl Page {
    pub const EMPTY: Page = Page([0; _]);

    /// The page that starts with these words of a bit set.
    pub fn of_words(words: &[u64]) -> Page {
        let mut page = Page::EMPTY;
        page.0.iter_mut().zip(words).for_each(|(mine, word)| *mine = word.to_le());
        page
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::bytes_of_mut(&mut self.0)
    }

    #[inline]
    pub fn insert(&mut self, value: usize) {
        self.0[value % PAGE / 64] |= (1u64 << (value % 64)).to_le();
    }

    #[inline(always)]
    pub fn union(mut self, other: &Page) -> Page {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, other)| *mine |= other);
        self
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
    }

    #[inline]
    pub fn first_missing(&self) -> Option<usize> {
        // Which word has the gap is hard to predict, so nothing branches on it.
        let gaps = self.0.iter().rev().fold(0u32, |gaps, &word| 2 * gaps + u32::from(word != u64::MAX));
        let at = gaps.trailing_zeros() as usize;
        Some(64 * at + u64::from_le(*self.0.get(at)?).trailing_ones() as usize)
    }
}
