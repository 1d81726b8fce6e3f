//! A set of values from one aligned range.

pub(super) const PAGE_BYTES: usize = 64;

/// The values of one page.
pub(super) const PAGE: usize = 8 * PAGE_BYTES;

/// The values in one page that are known to be options, one bit each.
#[derive(Clone, Copy)]
pub(super) struct Page(pub [u8; PAGE_BYTES]);

impl Page {
    pub const EMPTY: Page = Page([0; PAGE_BYTES]);

    /// The page that starts with these words of a bit set.
    pub fn of_words(words: &[u64]) -> Page {
        let mut page = Page::EMPTY;
        page.0.as_chunks_mut().0.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        page
    }

    #[inline]
    pub fn insert(&mut self, value: usize) {
        self.0[value % PAGE / 8] |= 1 << (value % 8);
    }

    #[inline(always)]
    pub fn union(mut self, other: &Page) -> Page {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, other)| *mine |= other);
        self
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0 == [u8::MAX; PAGE_BYTES]
    }

    pub fn first_missing(&self) -> Option<usize> {
        let words = self.0.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        words.enumerate().find(|&(_, word)| word != u64::MAX).map(|(at, word)| 64 * at + word.trailing_ones() as usize)
    }
}
