//! Vectors of 64-bit words, so that a kernel can work on many bit boards at once.

/// Implements methods of [`Words`] that are one instruction on two vectors.
#[cfg(target_arch = "x86_64")]
macro_rules! binary_operations {
    ($($method:ident = $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: a vector of this type exists only where its instructions do.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod operations;
mod portable;

use grundy_lanes::Isa;

pub(crate) use self::operations::{Kernel, MAX_LANES, Words};

/// Runs `kernel` with the vectors of `isa`.
#[inline]
pub(crate) fn run<K: Kernel>(isa: Isa, kernel: K) -> K::Output {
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
