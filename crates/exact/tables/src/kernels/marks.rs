//! The values of the options of one part, and their mex.

use super::bitset::{BLOCK_BITS, Bitset, Block, first_gap, is_full};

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
        let (shift, blocks) = (shift as usize, set.blocks());
        let needed = blocks.len().max(shift / BLOCK_BITS + 1).next_power_of_two();
        if self.merged.len() < needed {
            self.merged.resize(needed, Block::default());
        }
        for (index, block) in blocks.iter().enumerate() {
            let merged = &mut self.merged[index ^ (shift / BLOCK_BITS)];
            // After a few sets, most of what follows adds nothing.
            if merged[7] == u64::MAX && is_full(merged) {
                continue;
            }
            for (index, &word) in block.iter().enumerate() {
                let merged = &mut merged[index ^ (shift / 64 % 8)];
                if word != 0 && *merged != u64::MAX {
                    *merged |= with_members_xored(word, shift % 64);
                }
            }
        }
    }

    /// Marks the values that some words have a bit for, the least first.
    #[inline]
    pub fn merge_words(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        while self.merged.len() < words.len().div_ceil(8) {
            self.merged.push(Block::default());
        }
        self.merged.as_flattened_mut().iter_mut().zip(words).for_each(|(merged, word)| *merged |= word);
    }

    /// The least value that is not marked.
    #[inline(always)]
    pub fn mex(&self) -> usize {
        let merged = self.merged.as_flattened();
        for (index, &word) in merged.iter().enumerate() {
            let mut gaps = !word;
            while gaps != 0 {
                let value = 64 * index + gaps.trailing_zeros() as usize;
                if self.stamps.get(value) != Some(&self.stamp) {
                    return value;
                }
                gaps &= gaps - 1;
            }
        }
        self.first_unstamped(64 * merged.len())
    }

    /// The least value that is neither marked nor in any of the sets.
    #[inline]
    pub fn mex_with(&self, sets: &[&Bitset]) -> usize {
        let mut index = 0;
        loop {
            index = sets.iter().fold(index, |index, set| set.next_open_block(index));
            let mut taken = self.merged.get(index).copied().unwrap_or_default();
            for block in sets.iter().filter_map(|set| set.blocks().get(index)) {
                taken.iter_mut().zip(block).for_each(|(all, word)| *all |= word);
            }
            let mut from = if is_full(&taken) { BLOCK_BITS } else { 0 };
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

    #[inline(always)]
    fn first_unstamped(&self, from: usize) -> usize {
        let (chunks, rest) = self.stamps.get(from..).unwrap_or_default().as_chunks::<16>();
        for (index, chunk) in chunks.iter().enumerate() {
            // Where the gap is cannot be foreseen, so it is found without branches.
            let gaps = (0..16).fold(0, |gaps, at| gaps | u16::from(chunk[at] != self.stamp) << at);
            if gaps != 0 {
                return from + 16 * index + gaps.trailing_zeros() as usize;
            }
        }
        from + 16 * chunks.len() + rest.iter().take_while(|&&stamp| stamp == self.stamp).count()
    }
}

/// The set of `member ^ shift`, for a set of numbers below 64.
#[inline]
fn with_members_xored(mut set: u64, shift: usize) -> u64 {
    const LOW_HALVES: [u64; 6] = [!0 / 3, !0 / 5, !0 / 17, !0 / 257, !0 / 65_537, !0 / 4_294_967_297];
    // Flipping one bit of every member swaps neighbouring groups of bits. A group of none changes nothing.
    for (level, low) in LOW_HALVES.into_iter().enumerate() {
        let group = shift & 1 << level;
        set = (set & low) << group | (set & !low) >> group;
    }
    set
}
