//! Rows of bits whose width is known only at run time.

/// Sets of numbers below some width, stored one after another.
#[derive(Default)]
pub(super) struct BitRows {
    words_a_row: usize,
    words: Vec<u64>,
}

impl BitRows {
    pub fn empty(rows: usize, width: usize) -> BitRows {
        let words_a_row = width.div_ceil(64);
        BitRows { words_a_row, words: vec![0; rows * words_a_row] }
    }

    pub fn words_a_row(&self) -> usize {
        self.words_a_row
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.words_a_row..][..self.words_a_row]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.words_a_row..][..self.words_a_row]
    }
}

#[inline]
pub(super) fn insert(row: &mut [u64], member: usize) {
    row[member / 64] |= 1 << (member % 64);
}

#[inline]
pub(super) fn contains(row: &[u64], member: usize) -> bool {
    row[member / 64] >> (member % 64) & 1 == 1
}

#[inline]
pub(super) fn unite(row: &mut [u64], more: &[u64]) {
    row.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}

/// Visits the members of a row, and says how many there were.
#[inline]
pub(super) fn each_member(row: impl IntoIterator<Item = u64>, mut visit: impl FnMut(usize)) -> u64 {
    let mut count = 0;
    for (index, mut word) in row.into_iter().enumerate() {
        while word != 0 {
            visit(64 * index + word.trailing_zeros() as usize);
            (word, count) = (word & (word - 1), count + 1);
        }
    }
    count
}
