//! Products of small dense matrices under a small modulus, in the lanes of floating-point vectors.
//!
//! Every number is an integer of at most 2^51 in size, so the arithmetic is exact. Residues are reduced only when the next
//! matrix could take them past that.

use super::matrices::Entry;

const MAX_STATES: usize = 24;

/// The most bits of a modulus, together with the bits by which one matrix can raise a count.
const EXACT_BITS: u32 = 51;

/// Adding this rounds a number of at most 2^50 in size to an integer.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// A count for each state.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Vector([f64; MAX_STATES]);

/// Aligned, so that loading it touches one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Four([f64; 4]);

/// Square matrices, each under a code.
pub(super) struct Lanes {
    side: usize,
    /// The matrices row by row, in the order of their coming.
    numbers: Vec<Four>,
    /// By code, where a matrix starts.
    firsts: Vec<u32>,
    /// The most bits by which a matrix can raise the largest count.
    most_growth: u32,
}

impl Lanes {
    /// `None` if the states are too many.
    pub fn new(states: usize) -> Option<Lanes> {
        let side = states.max(1).next_multiple_of(4);
        (side <= MAX_STATES).then(|| Lanes { side, numbers: Vec::new(), firsts: Vec::new(), most_growth: 0 })
    }

    pub fn insert(&mut self, code: usize, entries: &[Entry], growth: u32) {
        let (first, size) = (self.numbers.len(), self.side * self.side / 4);
        self.numbers.resize(first + size, Four::default());
        for entry in entries {
            let place = usize::from(entry.from) * self.side + usize::from(entry.to);
            self.numbers[first + place / 4].0[place % 4] = entry.paths.into();
        }
        self.firsts.resize(self.firsts.len().max(code + 1), 0);
        self.firsts[code] = first as u32;
        self.most_growth = self.most_growth.max(growth);
    }

    /// For each row, a number congruent to that of the paths from `starts` to `ends` through its matrices in turn, unless
    /// the modulus is too large or is 1. `codes` has the first code of every row, then the second, and so on.
    pub fn count<const ROWS: usize>(
        &self,
        starts: &[usize],
        codes: &[u16],
        ends: &[usize],
        modulus: u64,
    ) -> Option<[i64; ROWS]> {
        if modulus < 2 || modulus.ilog2() + 1 + self.most_growth > EXACT_BITS {
            return None;
        }
        let mut vectors = [Vector([0.0; MAX_STATES]); ROWS];
        starts.iter().for_each(|&start| vectors.iter_mut().for_each(|vector| vector.0[start] = 1.0));
        self.multiply_fast(&mut vectors, codes, modulus);
        Some(std::array::from_fn(|row| ends.iter().map(|&end| vectors[row].0[end] as i64).sum()))
    }

    #[allow(unsafe_code)]
    fn multiply_fast(&self, vectors: &mut [Vector], codes: &[u16], modulus: u64) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            #[target_feature(enable = "avx2,fma")]
            fn fused(lanes: &Lanes, vectors: &mut [Vector], codes: &[u16], modulus: u64) {
                lanes.multiply::<true>(vectors, codes, modulus);
            }
            // SAFETY: the processor has both features.
            return unsafe { fused(self, vectors, codes, modulus) };
        }
        self.multiply::<false>(vectors, codes, modulus);
    }

    #[inline(always)]
    fn multiply<const FUSED: bool>(&self, vectors: &mut [Vector], codes: &[u16], modulus: u64) {
        match self.side {
            4 => self.of_side::<4, FUSED>(vectors, codes, modulus),
            8 => self.of_side::<8, FUSED>(vectors, codes, modulus),
            12 => self.of_side::<12, FUSED>(vectors, codes, modulus),
            16 => self.of_side::<16, FUSED>(vectors, codes, modulus),
            20 => self.of_side::<20, FUSED>(vectors, codes, modulus),
            _ => self.of_side::<MAX_STATES, FUSED>(vectors, codes, modulus),
        }
    }

    /// The rows step in turns, since each product of one row waits for the one before it.
    // Plain loops, since a closure would not be compiled with the caller's features.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    fn of_side<const SIDE: usize, const FUSED: bool>(&self, vectors: &mut [Vector], codes: &[u16], modulus: u64) {
        let (reduced_bits, modulus) = (modulus.ilog2() + 1, modulus as f64);
        let (inverse, mut bits) = (modulus.recip(), 0);
        for codes in codes.chunks_exact(vectors.len()) {
            let must_reduce = bits + self.most_growth > EXACT_BITS;
            bits = if must_reduce { reduced_bits } else { bits } + self.most_growth;
            for (Vector(vector), &code) in vectors.iter_mut().zip(codes) {
                if must_reduce {
                    for count in &mut vector[..SIDE] {
                        *count = multiply_add::<FUSED>(*count * inverse + ROUNDER - ROUNDER, -modulus, *count);
                    }
                }
                let first = self.firsts[usize::from(code)] as usize;
                // Even and odd states add up apart, which halves the chain of additions that wait for one another.
                let (matrix, mut halves) = (&self.numbers[first..first + SIDE * SIDE / 4], [[0.0; SIDE]; 2]);
                for from in 0..SIDE {
                    let half = &mut halves[from % 2];
                    for to in 0..SIDE {
                        let paths = matrix[(from * SIDE + to) / 4].0[to % 4];
                        half[to] = multiply_add::<FUSED>(vector[from], paths, half[to]);
                    }
                }
                for to in 0..SIDE {
                    vector[to] = halves[0][to] + halves[1][to];
                }
            }
        }
    }
}

#[inline(always)]
fn multiply_add<const FUSED: bool>(left: f64, right: f64, more: f64) -> f64 {
    if FUSED { left.mul_add(right, more) } else { left * right + more }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kernels_agree_with_integers() {
        let mut rng = fastrand::Rng::with_seed(1);
        for states in 1..=MAX_STATES as u16 {
            let pairs = (0..states).flat_map(|from| (0..states).map(move |to| (from, to)));
            let entries: Vec<Entry> =
                pairs.map(|(from, to)| Entry { from, to, paths: rng.u32(..32), xor: 0 }).collect();
            let (mut lanes, modulus) = (Lanes::new(states.into()).unwrap(), rng.u64(2..1 << 41));
            lanes.insert(3, &entries, 10);
            let mut expected = [1; MAX_STATES];
            for _ in 0..30 {
                let before = std::mem::take(&mut expected);
                for entry in &entries {
                    let total = &mut expected[usize::from(entry.to)];
                    *total = (*total + before[usize::from(entry.from)] * u64::from(entry.paths)) % modulus;
                }
            }
            for kernel in [Lanes::multiply_fast, Lanes::multiply::<false>] {
                let mut vectors = [Vector([1.0; MAX_STATES]); 2];
                kernel(&lanes, &mut vectors, &[3; 2 * 30], modulus);
                let found = vectors[1].0.map(|count| (count as i64).rem_euclid(modulus as i64) as u64);
                assert_eq!(found[..states.into()], expected[..states.into()]);
            }
        }
    }
}
