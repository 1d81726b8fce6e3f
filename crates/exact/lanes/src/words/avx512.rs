//! AVX-512 vectors of words.
//!
//! The vector type is private and reaches a kernel only through [`run`], so its instructions exist wherever it does.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::operations::{Kernel, Words};
use super::shuffles::{self, Shuffles};
use crate::Isa;

#[inline]
pub(super) fn run<K: Kernel>(isa: Isa, kernel: K) -> K::Output {
    #[target_feature(enable = "avx512bw,bmi1,bmi2,popcnt")]
    fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }
    assert!(matches!(isa, Isa::Avx512(_)));
    // SAFETY: that variant exists only if these features were detected.
    unsafe { run(kernel) }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Shuffles for Avx512 {
    binary_operations! {
        shuffle = _mm512_shuffle_epi8,
        sum_differences = _mm512_sad_epu8,
    }
}

impl Words for Avx512 {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: the instructions exist; see the module's note.
        Avx512(unsafe { _mm512_set1_epi64(word.cast_signed()) })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: the instructions exist, and the slice holds the words that are read.
        Avx512(unsafe { _mm512_loadu_si512(words[..Self::LANES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: the instructions exist, and the slice holds the words that are written.
        unsafe { _mm512_storeu_si512(words[..Self::LANES].as_mut_ptr().cast(), self.0) }
    }

    binary_operations! {
        and = _mm512_and_si512,
        or = _mm512_or_si512,
        xor = _mm512_xor_si512,
        add = _mm512_add_epi64,
        sub = _mm512_sub_epi64,
        mul = _mm512_mul_epi32,
        shl = _mm512_sllv_epi64,
        shr = _mm512_srlv_epi64,
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_maskz_set1_epi64(_mm512_cmpeq_epi64_mask(self.0, other.0), -1) })
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_maskz_set1_epi64(_mm512_cmpgt_epi64_mask(self.0, other.0), -1) })
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_mask_blend_epi64(self.nonzero() as u8, if_clear.0, if_set.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        // SAFETY: the instructions exist.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }.into()
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        shuffles::count_ones(self)
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        shuffles::swap_bytes(self)
    }

    #[inline(always)]
    fn mirror_bytes(self) -> Self {
        shuffles::mirror_bytes(self)
    }
}
