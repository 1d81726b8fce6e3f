//! AVX2 vectors of words.
//!
//! The vector type is private and reaches a kernel only through [`run`], so its instructions exist wherever it does.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::operations::{Kernel, Words};
use super::shuffles::{self, Shuffles};
use crate::Isa;

#[inline]
pub(super) fn run<K: Kernel>(isa: Isa, kernel: K) -> K::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }
    assert!(matches!(isa, Isa::Avx2(_) | Isa::Avx512(_)));
    // SAFETY: those variants exist only if these features were detected, or AVX-512, which implies AVX2.
    unsafe { run(kernel) }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Shuffles for Avx2 {
    binary_operations! {
        shuffle = _mm256_shuffle_epi8,
        sum_differences = _mm256_sad_epu8,
    }
}

impl Words for Avx2 {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: the instructions exist; see the module's note.
        Avx2(unsafe { _mm256_set1_epi64x(word.cast_signed()) })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: the instructions exist, and the slice holds the words that are read.
        Avx2(unsafe { _mm256_loadu_si256(words[..Self::LANES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: the instructions exist, and the slice holds the words that are written.
        unsafe { _mm256_storeu_si256(words[..Self::LANES].as_mut_ptr().cast(), self.0) }
    }

    binary_operations! {
        and = _mm256_and_si256,
        or = _mm256_or_si256,
        xor = _mm256_xor_si256,
        add = _mm256_add_epi64,
        sub = _mm256_sub_epi64,
        mul = _mm256_mul_epi32,
        shl = _mm256_sllv_epi64,
        shr = _mm256_srlv_epi64,
        equals = _mm256_cmpeq_epi64,
        exceeds = _mm256_cmpgt_epi64,
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        // SAFETY: the instructions exist.
        Avx2(unsafe { _mm256_blendv_epi8(if_clear.0, if_set.0, self.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        // SAFETY: the instructions exist.
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(self.equals(Self::splat(0)).0)) }.cast_unsigned() ^ 0xF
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
