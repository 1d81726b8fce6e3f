//! AVX-512 lanes.
//!
//! The vector type is private and reaches a task only through [`Detected::run`], so its instructions exist wherever it does.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::operations::{Lanes, Task};

/// Proof that the processor has AVX-512 with byte permutes, byte compression and bit matrices, and the bit instructions that came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Detected> {
        let bits =
            is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt");
        let bytes = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2");
        (bits && bytes && is_x86_feature_detected!("gfni")).then_some(Detected(()))
    }

    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,gfni,bmi1,bmi2,popcnt")]
        fn run<T: Task>(task: T) -> T::Output {
            task.run::<Avx512>()
        }
        // SAFETY: `self` exists only if these features were detected.
        unsafe { run(task) }
    }
}

/// Row i, looked up by a number below 64, gives byte i of the word that has only that bit.
static BYTES_OF_BITS: [[u8; 64]; 8] = {
    let (mut rows, mut bit) = ([[0; 64]; 8], 0);
    while bit < 64 {
        rows[bit / 8][bit] = 1 << (bit % 8);
        bit += 1;
    }
    rows
};

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Lanes for Avx512 {
    const WIDTH: usize = 64;

    #[inline(always)]
    fn repeat(bytes: u32) -> Self {
        // SAFETY: the instructions exist; see the module's note.
        Avx512(unsafe { _mm512_set1_epi32(bytes.cast_signed()) })
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        // SAFETY: the instructions exist, and the slice holds the bytes that are read.
        Avx512(unsafe { _mm512_loadu_si512(bytes[..Self::WIDTH].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the instructions exist, and the slice holds the bytes that are written.
        unsafe { _mm512_storeu_si512(bytes[..Self::WIDTH].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn table(entries: &[u8; 16]) -> Self {
        // SAFETY: the instructions exist, and the array holds the bytes that are read.
        Avx512(unsafe { _mm512_broadcast_i32x4(_mm_loadu_si128(entries.as_ptr().cast())) })
    }

    binary_operations! {
        look_up = _mm512_shuffle_epi8,
        and = _mm512_and_si512,
        or = _mm512_or_si512,
        xor = _mm512_xor_si512,
        wrapping_add = _mm512_add_epi8,
        saturating_add = _mm512_adds_epu8,
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        // SAFETY: the instructions exist.
        unsafe { _mm512_test_epi8_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        let backwards: [u8; 64] = std::array::from_fn(|lane| 63 - lane as u8);
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_permutexvar_epi8(Self::load(&backwards).0, self.0) })
    }

    #[inline(always)]
    fn even_lanes(self, other: Self) -> Self {
        let even: [u8; 64] = std::array::from_fn(|lane| 2 * lane as u8);
        Self::load(&even).look_up_in([self, other])
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: the instructions exist.
        unsafe {
            // Unpacking works within each 16 bytes, so the pieces are put in order afterwards.
            let (low, high) = (_mm512_unpacklo_epi8(self.0, other.0), _mm512_unpackhi_epi8(self.0, other.0));
            let first = _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high);
            let second = _mm512_permutex2var_epi64(low, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high);
            [Avx512(first), Avx512(second)]
        }
    }

    #[inline(always)]
    fn long_one_hot<const PAIRS: usize>(self) -> [[Self; 2]; PAIRS] {
        let mut pairs = [[self; 2]; PAIRS];
        for (byte, row) in pairs.as_flattened_mut().iter_mut().zip(&BYTES_OF_BITS) {
            // SAFETY: the instructions exist.
            *byte = Avx512(unsafe {
                let below_64 = _mm512_cmplt_epu8_mask(self.0, Self::splat(64).0);
                _mm512_maskz_permutexvar_epi8(below_64, self.0, Self::load(row).0)
            });
        }
        pairs
    }

    #[inline(always)]
    fn look_up_in(self, [first, second]: [Self; 2]) -> Self {
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_permutex2var_epi8(first.0, self.0, second.0) })
    }

    #[inline(always)]
    fn compress(self, chosen: u64) -> Self {
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_maskz_compress_epi8(chosen, self.0) })
    }

    #[inline(always)]
    fn bit_product(self, other: Self) -> Self {
        // SAFETY: the instructions exist.
        Avx512(unsafe { _mm512_gf2p8affine_epi64_epi8::<0>(self.0, other.0) })
    }

    #[inline(always)]
    fn merge_words(self, other: Self) -> Self {
        // SAFETY: the instructions exist.
        unsafe {
            let even = _mm512_permutex2var_epi64(self.0, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), other.0);
            let odd = _mm512_permutex2var_epi64(self.0, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), other.0);
            Avx512(_mm512_or_si512(even, odd))
        }
    }
}
