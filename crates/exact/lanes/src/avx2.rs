//! AVX2 lanes.
//!
//! The vector type is private and reaches a task only through [`Detected::run`], so its instructions exist wherever it does.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::operations::{Lanes, Task};

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Detected> {
        let bits =
            is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt");
        (bits && is_x86_feature_detected!("avx2")).then_some(Detected(()))
    }

    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run<T: Task>(task: T) -> T::Output {
            task.run::<Avx2>()
        }
        // SAFETY: `self` exists only if these features were detected.
        unsafe { run(task) }
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Lanes for Avx2 {
    const WIDTH: usize = 32;

    #[inline(always)]
    fn repeat(bytes: u32) -> Self {
        // SAFETY: the instructions exist; see the module's note.
        Avx2(unsafe { _mm256_set1_epi32(bytes.cast_signed()) })
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        // SAFETY: the instructions exist, and the slice holds the bytes that are read.
        Avx2(unsafe { _mm256_loadu_si256(bytes[..Self::WIDTH].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the instructions exist, and the slice holds the bytes that are written.
        unsafe { _mm256_storeu_si256(bytes[..Self::WIDTH].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn table(entries: &[u8; 16]) -> Self {
        // SAFETY: the instructions exist, and the array holds the bytes that are read.
        Avx2(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(entries.as_ptr().cast())) })
    }

    binary_operations! {
        look_up = _mm256_shuffle_epi8,
        and = _mm256_and_si256,
        or = _mm256_or_si256,
        xor = _mm256_xor_si256,
        wrapping_add = _mm256_add_epi8,
        saturating_add = _mm256_adds_epu8,
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        // SAFETY: the instructions exist.
        let zeros = unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, _mm256_setzero_si256())) };
        (!zeros).cast_unsigned().into()
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        let halves = self.look_up(Self::table(&std::array::from_fn(|lane| 15 - lane as u8)));
        // SAFETY: the instructions exist.
        Avx2(unsafe { _mm256_permute4x64_epi64::<0b0100_1110>(halves.0) })
    }

    #[inline(always)]
    fn even_lanes(self, other: Self) -> Self {
        let even = Self::repeat(0x00FF_00FF);
        // SAFETY: the instructions exist.
        Avx2(unsafe {
            _mm256_permute4x64_epi64::<0b1101_1000>(_mm256_packus_epi16(self.and(even).0, other.and(even).0))
        })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: the instructions exist.
        unsafe {
            // Unpacking works within each 16 bytes, so the pieces are put in order afterwards.
            let (low, high) = (_mm256_unpacklo_epi8(self.0, other.0), _mm256_unpackhi_epi8(self.0, other.0));
            [Avx2(_mm256_permute2x128_si256::<0x20>(low, high)), Avx2(_mm256_permute2x128_si256::<0x31>(low, high))]
        }
    }
}
