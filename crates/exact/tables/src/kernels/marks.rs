//! The values of the options of one part, and their mex.

use super::bitset::{BLOCK_BITS, Bitset, Block, first_gap};

/// The values marked for the current part.
#[derive(Debug, Default)]
pub struct Marks {
    /// A value is marked if its entry equals `stamp`, so that nothing has to be cleared between parts.
    pub stamps: Vec<u32>,
    pub stamp: u32,
    /// Some of the marked values below 128: bit `value / 16` of entry `value % 16`. Vector code looks them up here.
    pub small: [u8; 16],
    /// More marked values, a bit each.
    merged: Vec<Block>,
    scratch: Vec<u64>,
}

impl Marks {
    /// Unmarks everything, and makes room for the values below `limit`.
    pub fn prepare(&mut self, limit: usize) {
        if self.stamps.len() < limit {
            self.stamps = vec![0; limit];
        }
        self.clear();
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.small = [0; 16];
        self.merged.clear();
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        self.stamps[value as usize] = self.stamp;
    }

    /// Marks `value ^ shift` for each value of a set.
    pub fn merge_shifted(&mut self, set: &Bitset, shift: u32) {
        const LOW_HALVES: [u64; 6] = [!0 / 3, !0 / 5, !0 / 17, !0 / 257, !0 / 65_537, !0 / 4_294_967_297];
        self.scratch.clear();
        self.scratch.extend_from_slice(set.blocks().as_flattened());
        // Flipping one bit of every member swaps neighbouring groups of bits.
        for (level, low) in LOW_HALVES.into_iter().enumerate().filter(|(level, _)| shift >> level & 1 == 1) {
            let group = 1 << level;
            self.scratch.iter_mut().for_each(|word| *word = (*word & low) << group | (*word >> group & low));
        }
        let offset = shift as usize / 64;
        let words = self.scratch.len().max(offset + 1).next_power_of_two();
        self.merged.resize(words.div_ceil(8).max(self.merged.len()), Block::default());
        let merged = self.merged.as_flattened_mut();
        self.scratch.iter().enumerate().for_each(|(index, word)| merged[index ^ offset] |= word);
    }

    /// Marks the values that some bytes have a bit for, the least first.
    pub fn merge_bytes(&mut self, bytes: impl ExactSizeIterator<Item = u8>) {
        self.merged.resize(bytes.len().div_ceil(size_of::<Block>()).max(self.merged.len()), Block::default());
        let merged = self.merged.as_flattened_mut();
        bytes.enumerate().for_each(|(index, byte)| merged[index / 8] |= u64::from(byte) << (index % 8 * 8));
    }

    /// The least value that is neither marked nor in any of the sets.
    #[inline]
    pub fn mex(&self, sets: &[&Bitset]) -> usize {
        if sets.is_empty() && self.merged.is_empty() {
            return self.first_unstamped();
        }
        let mut index = 0;
        loop {
            index = sets.iter().fold(index, |index, set| set.next_open_block(index));
            let mut taken = self.merged.get(index).copied().unwrap_or_default();
            for block in sets.iter().filter_map(|set| set.blocks().get(index)) {
                taken.iter_mut().zip(block).for_each(|(all, word)| *all |= word);
            }
            let mut from = 0;
            while let Some(gap) = first_gap(&taken, from) {
                let value = index * BLOCK_BITS + gap;
                if self.stamps.get(value) != Some(&self.stamp) {
                    return value;
                }
                from = gap + 1;
            }
            index += 1;
        }
    }

    /// Whether a value is marked or in one of the sets.
    pub fn has(&self, value: usize, sets: &[&Bitset]) -> bool {
        let is_in =
            |blocks: &[Block]| blocks.as_flattened().get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1);
        self.stamps.get(value) == Some(&self.stamp) || is_in(&self.merged) || sets.iter().any(|set| is_in(set.blocks()))
    }

    fn first_unstamped(&self) -> usize {
        let is_full = |chunk: &&[u32; 16]| chunk.iter().fold(0, |differing, stamp| differing | stamp ^ self.stamp) == 0;
        let skipped = 16 * self.stamps.as_chunks().0.iter().take_while(is_full).count();
        skipped + self.stamps[skipped..].iter().take_while(|&&stamp| stamp == self.stamp).count()
    }
}
