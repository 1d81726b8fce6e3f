//! A set of values that finds its first gap quickly.

/// The members among 512 consecutive numbers: a cache line, and a few vector operations.
pub type Block = [u64; 8];

pub const BLOCK_BITS: usize = 512;

/// A set of natural numbers. Each operation takes time logarithmic, to base 512, in the greatest.
#[derive(Clone, Debug, Default)]
pub struct Bitset {
    blocks: Vec<Block>,
    /// The indices of the blocks that have no gap.
    full: Option<Box<Bitset>>,
}

/// The first bit from `from` on that is not set.
#[inline]
fn first_gap(block: &Block, from: usize) -> Option<usize> {
    let taken = block.get(from / 64)? | ((1 << (from % 64)) - 1);
    if taken != u64::MAX {
        return Some(from / 64 * 64 + taken.trailing_ones() as usize);
    }
    // Where the gap is cannot be foreseen, so it is found without branches.
    let open = block.iter().enumerate().fold(0u32, |open, (index, &word)| open | u32::from(word != u64::MAX) << index);
    let index = (open & (!1 << (from / 64))).trailing_zeros() as usize;
    Some(index * 64 + block.get(index)?.trailing_ones() as usize)
}

#[inline]
pub fn is_full(block: &Block) -> bool {
    block.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
}

pub fn has_bit(blocks: &[Block], bit: usize) -> bool {
    blocks.as_flattened().get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

impl Bitset {
    pub fn contains(&self, value: usize) -> bool {
        has_bit(&self.blocks, value)
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline(always)]
    pub fn insert(&mut self, value: usize) {
        let index = value / BLOCK_BITS;
        if index >= self.blocks.len() {
            self.grow(index + 1);
        }
        let word = &mut self.blocks[index][value / 64 % 8];
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            self.note_if_full(index);
        }
    }

    #[cold]
    fn grow(&mut self, blocks: usize) {
        // Most sets stay small, and there may be one for every line of a grid.
        self.blocks.reserve_exact(blocks.next_power_of_two() - self.blocks.len());
        self.blocks.resize(blocks, Block::default());
    }

    #[inline(never)]
    fn note_if_full(&mut self, index: usize) {
        if is_full(&self.blocks[index]) {
            self.full.get_or_insert_default().insert(index);
        }
    }

    /// Removes a member.
    #[inline]
    pub fn remove(&mut self, value: usize) {
        let block = &mut self.blocks[value / BLOCK_BITS];
        if let Some(full) = self.full.as_mut().filter(|_| block[value / 64 % 8] == u64::MAX && is_full(block)) {
            full.remove(value / BLOCK_BITS);
        }
        block[value / 64 % 8] &= !(1 << (value % 64));
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.full.iter_mut().for_each(|full| full.clear());
    }

    /// The first block from `index` on that has a gap.
    #[inline]
    pub fn next_open_block(&self, index: usize) -> usize {
        self.full.as_ref().map_or(index, |full| full.next_gap(index))
    }

    /// The least number from `from` on that is not a member.
    fn next_gap(&self, from: usize) -> usize {
        let Some(block) = self.blocks.get(from / BLOCK_BITS) else { return from };
        match first_gap(block, from % BLOCK_BITS) {
            Some(gap) => from / BLOCK_BITS * BLOCK_BITS + gap,
            None => self.next_gap(self.next_open_block(from / BLOCK_BITS + 1) * BLOCK_BITS),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_gap_through_three_levels() {
        let mut set = Bitset::default();
        (0..600_000).for_each(|value| set.insert(value));
        assert_eq!(set.next_gap(0), 600_000);
        for gap in [0, 63, 64, 511, 512, 262_143, 262_144, 599_999] {
            set.remove(gap);
            assert_eq!([0, gap, gap + 1].map(|from| set.next_gap(from)), [gap, gap, 600_000]);
            set.insert(gap);
        }
        set.clear();
        assert_eq!(set.next_gap(0), 0);
    }
}
