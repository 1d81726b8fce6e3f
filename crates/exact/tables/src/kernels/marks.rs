//! The values of the options of one part, and their mex.

use bytemuck::{bytes_of, bytes_of_mut};
use grundy_core::Bits;
use grundy_lanes::{Isa, Lanes, Task};

use super::bitset::{BLOCK_BITS, Bitset, Block, has_bit, is_full};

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
        let gap = merged.iter().enumerate().find_map(|(index, &word)| self.unstamped_gap(index, word));
        gap.unwrap_or_else(|| self.first_unstamped(64 * merged.len()))
    }

    /// The least value that is neither marked nor in any of the sets.
    #[inline(always)]
    pub fn mex_with<'s>(&self, sets: impl Iterator<Item = &'s Bitset> + Clone) -> usize {
        Isa::chosen_or_portable().run(MexWith { marks: self, sets })
    }

    pub fn has(&self, value: usize) -> bool {
        self.is_stamped(value) || has_bit(&self.merged, value)
    }

    #[inline(always)]
    fn is_stamped(&self, value: usize) -> bool {
        self.stamps.get(value) == Some(&self.stamp)
    }

    /// The least value without a stamp that word `index` of a set lacks.
    #[inline(always)]
    fn unstamped_gap(&self, index: usize, word: u64) -> Option<usize> {
        let mut gaps = Bits([!word]).members().map(|bit| 64 * index + bit as usize);
        gaps.find(|&value| !self.is_stamped(value))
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

/// See [`Marks::mex_with`].
struct MexWith<'m, S> {
    marks: &'m Marks,
    sets: S,
}

impl<'s, S: Iterator<Item = &'s Bitset> + Clone> Task for MexWith<'_, S> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Lanes>(self) -> usize {
        let (MexWith { marks, sets }, mut index) = (self, 0);
        loop {
            index = sets.clone().fold(index, |index, set| set.next_open_block(index));
            let (mut taken, mut open) = (Block::default(), 0);
            for at in (0..size_of::<Block>()).step_by(V::WIDTH) {
                let mut bits = V::load(&bytes_of(marks.merged.get(index).unwrap_or(&[0; 8]))[at..]);
                for block in sets.clone().filter_map(|set| set.blocks().get(index)) {
                    bits = bits.or(V::load(&bytes_of(block)[at..]));
                }
                bits.store(&mut bytes_of_mut(&mut taken)[at..]);
                open |= bits.xor(V::splat(u8::MAX)).nonzero() << at;
            }
            while open != 0 {
                let word = open.trailing_zeros() as usize / 8;
                if let Some(value) = marks.unstamped_gap(8 * index + word, taken[word]) {
                    return value;
                }
                open &= !(0xFF << (8 * word));
            }
            index += 1;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mex_is_the_first_value_that_nothing_holds() {
        let (mut rng, mut marks) = (fastrand::Rng::with_seed(1), Marks::default());
        for _ in 0..400 {
            let (end, rarity) = (rng.usize(..2000), rng.usize(1..3000));
            let (mut sets, mut words) = (vec![Bitset::default(); rng.usize(..4)], vec![0; rng.usize(..32)]);
            let values: Vec<usize> = (0..end).filter(|_| rng.usize(..rarity) > 0).collect();
            marks.prepare(2048);
            for &value in &values {
                match (sets.get_mut(rng.usize(..5)), words.get_mut(value / 64).filter(|_| rng.bool())) {
                    (Some(set), _) => set.insert(value),
                    (None, Some(word)) => *word |= 1 << (value % 64),
                    (None, None) => marks.insert(value as u32),
                }
            }
            marks.merge_words(words.into_iter());
            let mex = grundy_core::mex(values.iter().map(|&value| value as u64)) as usize;
            assert!(!sets.is_empty() || marks.mex() == mex);
            for isa in Isa::usable().into_iter().chain([Isa::Emulated]) {
                assert_eq!(isa.run(MexWith { marks: &marks, sets: sets.iter() }), mex, "{isa:?}");
            }
        }
    }
}
