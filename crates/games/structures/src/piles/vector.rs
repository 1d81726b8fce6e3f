//! Compiling a piece of safe code twice, so that it uses wide vectors where the processor has them.

/// Evaluates a block with AVX2 if it is there. The block benefits as far as what it calls is inlined.
macro_rules! vectorised {
    ($work:block) => {
        $crate::piles::vector::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use vectorised;

#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { with_avx2(work) };
    }
    portably(work)
}

/// Kept apart, so that the choice between the two copies costs no stack frame.
#[inline(never)]
fn portably<T>(work: impl FnOnce() -> T) -> T {
    work()
}
