//! One word at a time, on any processor.

use std::hint::select_unpredictable;

use super::operations::{Kernel, Words};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Word>()
}

#[derive(Clone, Copy)]
struct Word(u64);

/// Implements methods of [`Words`] by expressions in the words of their arguments.
macro_rules! operations {
    ($($method:ident($own:ident $(, $other:ident)*) = $result:expr;)*) => {$(
        #[inline(always)]
        fn $method(self $(, Word($other): Self)*) -> Self {
            let Word($own) = self;
            Word($result)
        }
    )*};
}

impl Words for Word {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Word(word)
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Word(words[0])
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self.0;
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        (self.0 != 0).into()
    }

    operations! {
        and(a, b) = a & b;
        or(a, b) = a | b;
        xor(a, b) = a ^ b;
        add(a, b) = a.wrapping_add(b);
        sub(a, b) = a.wrapping_sub(b);
        mul(a, b) = (i64::from(a as i32) * i64::from(b as i32)).cast_unsigned();
        shl(a, distance) = select_unpredictable(distance < 64, a << (distance % 64), 0);
        shr(a, distance) = select_unpredictable(distance < 64, a >> (distance % 64), 0);
        equals(a, b) = u64::from(a == b).wrapping_neg();
        exceeds(a, b) = u64::from(a.cast_signed() > b.cast_signed()).wrapping_neg();
        select(mask, a, b) = select_unpredictable(mask != 0, a, b);
        count_ones(a) = a.count_ones().into();
        trailing_zeros(a) = a.trailing_zeros().into();
        swap_bytes(a) = a.swap_bytes();
        mirror_bytes(a) = a.reverse_bits().swap_bytes();
    }
}
