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

/// Square matrices, each under a code.
pub(super) struct Lanes {
    side: usize,
    /// The matrices row by row, in the order of their coming.
    numbers: Vec<f64>,
    /// By code: the index of a matrix, and the bits by which it can raise the largest count.
    matrices: Vec<(u32, u32)>,
    most_growth: u32,
}

impl Lanes {
    /// `None` if the states are too many.
    pub fn new(states: usize) -> Option<Lanes> {
        let side = states.max(1).next_multiple_of(4);
        (side <= MAX_STATES).then(|| Lanes { side, numbers: Vec::new(), matrices: Vec::new(), most_growth: 0 })
    }

    pub fn insert(&mut self, code: usize, entries: &[Entry], growth: u32) {
        let (first, size) = (self.numbers.len(), self.side * self.side);
        self.numbers.resize(first + size, 0.0);
        for entry in entries {
            self.numbers[first + usize::from(entry.from) * self.side + usize::from(entry.to)] = entry.paths.into();
        }
        self.matrices.resize(self.matrices.len().max(code + 1), (0, 0));
        self.matrices[code] = ((first / size) as u32, growth);
        self.most_growth = self.most_growth.max(growth);
    }

    /// A number congruent to that of the paths from `starts` to `ends` through each matrix in turn, unless the modulus
    /// is too large or is 1.
    pub fn count(&self, starts: &[usize], codes: &[u16], ends: &[usize], modulus: u64) -> Option<i64> {
        if modulus < 2 || modulus.ilog2() + 1 + self.most_growth > EXACT_BITS {
            return None;
        }
        let mut vector = [0.0; MAX_STATES];
        starts.iter().for_each(|&start| vector[start] = 1.0);
        self.multiply_fast(&mut vector, codes, modulus);
        Some(ends.iter().map(|&end| vector[end] as i64).sum())
    }

    #[allow(unsafe_code)]
    fn multiply_fast(&self, vector: &mut [f64; MAX_STATES], codes: &[u16], modulus: u64) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            #[target_feature(enable = "avx2,fma")]
            fn fused(lanes: &Lanes, vector: &mut [f64; MAX_STATES], codes: &[u16], modulus: u64) {
                lanes.multiply::<true>(vector, codes, modulus);
            }
            // SAFETY: the processor has both features.
            return unsafe { fused(self, vector, codes, modulus) };
        }
        self.multiply::<false>(vector, codes, modulus);
    }

    #[inline(always)]
    fn multiply<const FUSED: bool>(&self, vector: &mut [f64; MAX_STATES], codes: &[u16], modulus: u64) {
        match self.side {
            4 => self.of_side::<4, FUSED>(vector, codes, modulus),
            8 => self.of_side::<8, FUSED>(vector, codes, modulus),
            12 => self.of_side::<12, FUSED>(vector, codes, modulus),
            16 => self.of_side::<16, FUSED>(vector, codes, modulus),
            20 => self.of_side::<20, FUSED>(vector, codes, modulus),
            _ => self.of_side::<MAX_STATES, FUSED>(vector, codes, modulus),
        }
    }

    // Plain loops, since a closure would not be compiled with the caller's features.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    fn of_side<const SIDE: usize, const FUSED: bool>(&self, vector: &mut [f64], codes: &[u16], modulus: u64) {
        let mut current: [f64; SIDE] = vector[..SIDE].try_into().expect("the slice has that length");
        let (reduced_bits, modulus) = (modulus.ilog2() + 1, modulus as f64);
        let (inverse, mut bits) = (modulus.recip(), 0);
        let matrices = self.numbers.as_chunks::<SIDE>().0.as_chunks::<SIDE>().0;
        for &code in codes {
            let (index, growth) = self.matrices[usize::from(code)];
            if bits + growth > EXACT_BITS {
                for count in &mut current {
                    *count = multiply_add::<FUSED>(*count * inverse + ROUNDER - ROUNDER, -modulus, *count);
                }
                bits = reduced_bits;
            }
            bits += growth;
            // Even and odd rows add up apart, which halves the chain of additions that wait for one another.
            let (matrix, mut halves) = (&matrices[index as usize], [[0.0; SIDE]; 2]);
            for from in 0..SIDE {
                for to in 0..SIDE {
                    halves[from % 2][to] = multiply_add::<FUSED>(current[from], matrix[from][to], halves[from % 2][to]);
                }
            }
            for to in 0..SIDE {
                current[to] = halves[0][to] + halves[1][to];
            }
        }
        vector[..SIDE].copy_from_slice(&current);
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
                let mut vector = [1.0; MAX_STATES];
                kernel(&lanes, &mut vector, &[3; 30], modulus);
                let found = vector.map(|count| (count as i64).rem_euclid(modulus as i64) as u64);
                assert_eq!(found[..states.into()], expected[..states.into()]);
            }
        }
    }
}
