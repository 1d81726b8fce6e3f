//! Sets of small values, collected without a branch: each lane ors together `1 << value`, in a vector for each byte.

use grundy_lanes::{Lanes, MAX_WIDTH, Task};

/// The values that one pass can collect.
pub const PAGE: usize = 64;

/// Collects `a[i] ^ b[i] ^ shift` for one-byte cells, reading `b` backwards if `opposite`.
#[derive(Clone, Copy)]
pub struct Xors<'c> {
    pub a: &'c [u8],
    pub b: &'c [u8],
    pub opposite: bool,
    pub shift: u8,
    /// Whether all are expected to be below 16, which is quicker.
    pub are_tiny: bool,
}

/// What [`Xors`] found.
#[derive(Debug, PartialEq)]
pub enum Collected {
    /// A bit for each value.
    Set(u64),
    /// Some value is beyond those that were expected.
    TooLarge,
    /// There are too few pairs for a vector, or some cell holds no value.
    Unsuitable,
}

impl Task for Xors<'_> {
    type Output = Collected;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Collected {
        if self.are_tiny { self.collect::<V, 1>() } else { self.collect::<V, 4>() }
    }
}

impl Xors<'_> {
    #[inline(always)]
    fn collect<V: Lanes, const PAIRS: usize>(self) -> Collected {
        let Some(last) = self.a.len().checked_sub(V::WIDTH) else { return Collected::Unsuitable };
        let (zero, flag, shift) = (V::splat(0), V::splat(0x80), V::splat(self.shift));
        let (mut sets, mut common, mut any) = ([[zero; 2]; PAIRS], flag, zero);
        // The last block overlaps the one before it.
        for block in 0..self.a.len().div_ceil(V::WIDTH) {
            let at = last.min(block * V::WIDTH);
            let x = V::load(&self.a[at..]);
            let y = if self.opposite { V::load(&self.b[last - at..]).reversed() } else { V::load(&self.b[at..]) };
            let values = x.xor(y).xor(shift);
            (common, any) = (common.and(x).and(y), any.or(values));
            include(&mut sets, values);
        }
        if common.xor(flag).nonzero() != 0 {
            return Collected::Unsuitable;
        }
        if any.and(V::splat(!(16 * PAIRS as u8 - 1))).nonzero() != 0 {
            return Collected::TooLarge;
        }
        let mut set = 0;
        for (number, [low, high]) in sets.into_iter().enumerate() {
            let ([first, second], mut bytes) = (low.zip(high), [0; MAX_WIDTH]);
            first.or(second).store(&mut bytes);
            let word = bytes.as_chunks().0.iter().fold(0, |all, &word| all | u64::from_le_bytes(word));
            let half = word | word >> 32;
            set |= u64::from((half | half >> 16) as u16) << (16 * number);
        }
        Collected::Set(set)
    }
}

/// Adds each column of `rows` to a set of its own. `sets[i][column]` is byte `i` of that set, and it fills whole pages.
pub struct Columns<'a> {
    pub rows: &'a [[u8; MAX_WIDTH]],
    pub sets: &'a mut [[u8; MAX_WIDTH]],
}

impl Task for Columns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        for (page, bytes) in self.sets.chunks_mut(PAGE / 8).enumerate() {
            for column in (0..MAX_WIDTH).step_by(V::WIDTH) {
                let (mut sets, first) = ([[V::splat(0); 2]; 4], V::splat((page * PAGE) as u8));
                // With two rows at a time, AVX-512 takes three vectors in one `or`.
                for rows in self.rows.chunks(2) {
                    include(&mut sets, V::load(&rows[0][column..]).xor(first));
                    include(&mut sets, V::load(&rows[rows.len() - 1][column..]).xor(first));
                }
                for (byte, set) in bytes.iter_mut().zip(sets.as_flattened()) {
                    set.or(V::load(&byte[column..])).store(&mut byte[column..]);
                }
            }
        }
    }
}

/// Turns the sets that [`Columns`] collects into a word for each page and column.
pub struct Transpose<'a> {
    pub sets: &'a [[u8; MAX_WIDTH]],
    pub words: &'a mut [[[u8; 8]; MAX_WIDTH]],
}

impl Task for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        for (bytes, words) in self.sets.as_chunks::<8>().0.iter().zip(self.words) {
            for column in (0..MAX_WIDTH).step_by(V::WIDTH) {
                let mut vectors = [V::splat(0); 8];
                for row in 0..8 {
                    vectors[row] = V::load(&bytes[row][column..]);
                }
                // Each round moves one bit of a byte's row to the low end of its place.
                for _ in 0..3 {
                    let before = vectors;
                    for row in 0..4 {
                        [vectors[2 * row], vectors[2 * row + 1]] = before[row].zip(before[row + 4]);
                    }
                }
                for (vector, out) in vectors.into_iter().zip(words[column..].as_flattened_mut().chunks_mut(V::WIDTH)) {
                    vector.store(out);
                }
            }
        }
    }
}

#[inline(always)]
fn include<V: Lanes, const PAIRS: usize>(sets: &mut [[V; 2]; PAIRS], values: V) {
    for (set, bits) in sets.as_flattened_mut().iter_mut().zip(values.long_one_hot::<PAIRS>().as_flattened()) {
        *set = set.or(*bits);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use grundy_lanes::Isa;

    use super::*;

    fn instruction_sets() -> impl Iterator<Item = Isa> {
        Isa::usable().into_iter().chain([Isa::Emulated])
    }

    #[test]
    fn xors_are_those_of_each_pair() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..2000 {
            let (count, limit, spread) = (rng.usize(64..300), 1 << rng.u8(2..8), rng.u8(1..40));
            let mut cell = || {
                if rng.u16(..900) == 0 { rng.u8(..3) } else { 0x80 + rng.u8(..limit) * u8::from(rng.u8(..spread) == 0) }
            };
            let [a, b]: [Vec<u8>; 2] = [0, 1].map(|_| (0..count).map(|_| cell()).collect());
            let xors = Xors { a: &a, b: &b, opposite: rng.bool(), shift: rng.u8(..limit), are_tiny: rng.bool() };
            let values = (0..count).map(|at| a[at] ^ b[if xors.opposite { count - 1 - at } else { at }] ^ xors.shift);
            let expected = if a.iter().chain(&b).any(|&cell| cell < 0x80) {
                Collected::Unsuitable
            } else if values.clone().any(|value| value >= if xors.are_tiny { 16 } else { 64 }) {
                Collected::TooLarge
            } else {
                Collected::Set(values.fold(0, |set, value| set | 1 << value))
            };
            instruction_sets().for_each(|isa| assert_eq!(isa.run(xors), expected, "{isa:?}"));
        }
    }

    #[test]
    fn each_column_gets_its_own_values() {
        let mut rng = Rng::with_seed(2);
        for pages in 1..=4 {
            let rows: Vec<[u8; MAX_WIDTH]> =
                (0..48 + pages).map(|_| std::array::from_fn(|_| rng.usize(..pages * PAGE) as u8)).collect();
            let mut expected = vec![[1; MAX_WIDTH]; pages * PAGE / 8];
            for (column, &value) in rows.iter().flat_map(|row| row.iter().enumerate()) {
                expected[usize::from(value / 8)][column] |= 1 << (value % 8);
            }
            for isa in instruction_sets() {
                let mut sets = vec![[1; MAX_WIDTH]; expected.len()];
                isa.run(Columns { rows: &rows, sets: &mut sets });
                assert_eq!(sets, expected, "{isa:?}");
                let mut words = vec![[[0; 8]; MAX_WIDTH]; pages];
                isa.run(Transpose { sets: &sets, words: &mut words });
                for (byte, column) in (0..sets.len()).flat_map(|byte| (0..MAX_WIDTH).map(move |column| (byte, column)))
                {
                    assert_eq!(words[byte / 8][column][byte % 8], sets[byte][column], "{isa:?}");
                }
            }
        }
    }
}
