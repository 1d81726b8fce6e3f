//! Splits of one-byte cells, a vector of pairs at a time.
//!
//! The least values are collected without a branch. Greater ones repeat so much that nearly every xor is marked already.
//! Two byte shuffles look 32 of them up in the set of marked values, and only the rare new one is handled on its own.

use grundy_lanes::Isa;

use super::marks::Marks;
use super::one_hot::{Collected, PAGE, Xors};

/// Beyond this many pairs, looking up values of 16 or more is quicker than collecting them.
const MOST_COLLECTED: usize = 1024;

/// Chooses between the two ways by the values that it has met.
#[derive(Debug)]
pub struct ByteSplits {
    /// A power of two above the xors so far.
    bound: usize,
}

impl Default for ByteSplits {
    fn default() -> ByteSplits {
        ByteSplits { bound: 16 }
    }
}

impl ByteSplits {
    /// Marks `a[i] ^ b[i] ^ shift` for each pair, reading `b` backwards if `opposite`. It returns false, perhaps after
    /// marking some, if this processor cannot, if there are too few pairs, or if some cell holds no value.
    #[inline(always)]
    pub fn mark(&mut self, a: &[u8], b: &[u8], opposite: bool, shift: u8, marks: &mut Marks) -> bool {
        let (isa, are_tiny) = (Isa::chosen_or_portable(), self.bound == 16);
        if are_tiny || self.bound == PAGE && a.len() <= MOST_COLLECTED {
            match isa.run(Xors { a, b, opposite, shift, are_tiny }) {
                Collected::Set(values) => {
                    marks.merge_words([values].into_iter());
                    return true;
                }
                Collected::TooLarge => self.bound *= 4,
                Collected::Unsuitable => {}
            }
        }
        isa != Isa::Portable && mark_new(a, b, opposite, shift, marks)
    }
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn mark_new(a: &[u8], b: &[u8], opposite: bool, shift: u8, marks: &mut Marks) -> bool {
    #[cfg(target_arch = "x86_64")]
    if a.len() >= avx2::LANES && is_x86_feature_detected!("avx2") {
        #[allow(unsafe_code)]
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { avx2::mark(a, b, opposite, shift, marks) };
    }
    false
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    use super::Marks;

    pub const LANES: usize = 32;

    #[target_feature(enable = "avx2")]
    pub fn mark(a: &[u8], b: &[u8], opposite: bool, shift: u8, marks: &mut Marks) -> bool {
        let load = |cells: &[u8], at: usize| pod_read_unaligned::<__m256i>(&cells[at..at + LANES]);
        let in_both_halves = |bytes: [u8; 16]| _mm256_broadcastsi128_si256(cast(bytes));
        let backwards = in_both_halves(std::array::from_fn(|lane| 15 - lane as u8));
        let bit_of_row = in_both_halves(std::array::from_fn(|row| 1 << (row % 8)));
        let (shift, last) = (_mm256_set1_epi8(shift as i8), a.len() - LANES);
        let mut known = in_both_halves(marks.small);
        // The last block overlaps the one before it.
        for at in (0..a.len().div_ceil(LANES)).map(|block| last.min(block * LANES)) {
            let x = load(a, at);
            let y = if opposite {
                _mm256_permute4x64_epi64::<0b0100_1110>(_mm256_shuffle_epi8(load(b, last - at), backwards))
            } else {
                load(b, at)
            };
            if _mm256_movemask_epi8(_mm256_and_si256(x, y)) != -1 {
                return false;
            }
            let values = _mm256_xor_si256(_mm256_xor_si256(x, y), shift);
            let bits =
                _mm256_shuffle_epi8(bit_of_row, _mm256_and_si256(_mm256_srli_epi16::<4>(values), _mm256_set1_epi8(7)));
            let found = _mm256_and_si256(_mm256_shuffle_epi8(known, values), bits);
            let mut new = _mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256())) as u32;
            if new != 0 {
                let lanes: [u8; LANES] = cast(values);
                while new != 0 {
                    let value = lanes[new.trailing_zeros() as usize];
                    marks.small[usize::from(value % 16)] |= 1 << (value / 16);
                    marks.insert(value.into());
                    new &= !(_mm256_movemask_epi8(_mm256_cmpeq_epi8(values, _mm256_set1_epi8(value as i8))) as u32);
                }
                known = in_both_halves(marks.small);
            }
        }
        true
    }
}
