//! Vectors of 64-bit words, so that a kernel can work on many bit boards at once.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod operations;
mod portable;
#[cfg(target_arch = "x86_64")]
mod shuffles;

pub use self::operations::{Kernel, MAX_LANES, Words};
use crate::Isa;

/// Runs `kernel` with the vectors of `isa`.
#[inline]
pub fn run<K: Kernel>(isa: Isa, kernel: K) -> K::Output {
    match isa {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512(_) => {
            if const { K::IS_HOT } {
                avx512::run(isa, kernel)
            } else {
                avx2::run(isa, kernel)
            }
        }
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2(_) => avx2::run(isa, kernel),
        _ => portable::run(kernel),
    }
}
