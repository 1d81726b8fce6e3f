//! Bringing the operands of a huge `gcd` down in steps, since the library's one call cannot be interrupted.

use dashu_int::ops::{Abs, BitTest};
use grundy_core::{Int, Meter, Result, arithmetic_steps};

/// Up to this size the library's call takes some milliseconds.
const QUICK_BITS: usize = if cfg!(test) { 256 } else { 1 << 17 };

/// How many leading bits guide one step.
const GUIDE_BITS: usize = QUICK_BITS / 8;

/// Two numbers with the same greatest common divisor, of which one is of a moderate size.
///
/// This is Lehmer's method: Euclid's steps on the leading bits are applied to the whole numbers at once. Each step can be
/// undone in integers, so it keeps the common divisors even where the leading bits mislead it.
pub(super) fn shrunk(mut large: Int, mut small: Int, meter: &mut Meter) -> Result<(Int, Int)> {
    loop {
        (large, small) = (large.abs(), small.abs());
        if large < small {
            std::mem::swap(&mut large, &mut small);
        }
        if small.bit_len() <= QUICK_BITS {
            return Ok((large, small));
        }
        meter.add(arithmetic_steps(&large))?;
        let shift = large.bit_len() - GUIDE_BITS;
        // Each row is a leading part, and the multiples of the two numbers that make it.
        let mut rows = [[&large >> shift, Int::ONE, Int::ZERO], [&small >> shift, Int::ZERO, Int::ONE]];
        while rows[1][0].bit_len() > GUIDE_BITS / 2 + 8 {
            let [upper, lower] = &mut rows;
            let quotient = &upper[0] / &lower[0];
            upper.iter_mut().zip(&*lower).for_each(|(upper, lower)| *upper -= &quotient * lower);
            rows.swap(0, 1);
        }
        let [first, second] = rows.map(|[_, of_large, of_small]| of_large * &large + of_small * &small);
        // A division makes progress where the leading bits could not.
        (large, small) = if second.is_zero() { (first, second) } else { (first % &second, second) };
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::ops::Gcd;
    use grundy_core::Budget;

    use super::*;

    #[test]
    fn the_common_divisor_is_kept() {
        for seed in 0..300 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut number =
                || (0..random.u8(..12)).fold(Int::from(random.i8(..) | 1), |all, _| (all << 64) + random.u64(..));
            let (common, a) = (number(), number());
            let b = if seed % 5 == 0 { &a + seed % 2 } else { number() };
            let (a, b) = (a * &common, b * &common);
            let (large, small) = shrunk(a.clone(), b.clone(), &mut Budget::unlimited().meter()).unwrap();
            assert!(small.bit_len() <= QUICK_BITS);
            assert_eq!(large.gcd(small), a.gcd(b), "seed {seed}");
        }
    }
}
