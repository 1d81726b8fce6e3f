//! Finding where the end of a sequence occurred before.

use grundy_core::{Values, each_width};
use memchr::memmem;

/// The search starts with this many values, since most sequences do not repeat even these.
const FIRST_NEEDLE: usize = 64;

/// The least p > 0 such that the last `window` values equal those p places earlier.
///
/// # Complexity
///
/// Linear time and constant space, by the two-way string search of Crochemore and Perrin. The needle at least doubles
/// after each near miss, and the search goes on from where it stopped.
pub(super) fn nearest(values: Values<'_>, window: usize) -> Option<usize> {
    let (bytes, width) = (each_width!(Values, values, items => bytemuck::cast_slice::<_, u8>(items)), values.width());
    let window = window.checked_mul(width).filter(|&window| window < bytes.len())?;
    let mut needle = window.min(FIRST_NEEDLE * width);
    let mut shift = 0;
    loop {
        let haystack = &bytes[window - needle..bytes.len() - shift - 1];
        let found = memmem::rfind(haystack, &bytes[bytes.len() - needle..])?;
        shift = bytes.len() - window - found;
        let pairs = bytes.iter().rev().zip(bytes[..bytes.len() - shift].iter().rev());
        let matched = pairs.take(window).take_while(|(a, b)| a == b).count();
        if matched == window && shift % width == 0 {
            return Some(shift / width);
        }
        needle = window.min(2 * matched);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trying_every_shift() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            // These values share bytes, so the bytes also repeat at shifts that split a value.
            let mut pick = || [0u16, 1, 256, 257][random.usize(..4)];
            let motif = [pick(), pick(), pick(), pick(), pick()];
            let mut items = motif[..random.usize(1..=5)].repeat(random.usize(1..150));
            for _ in 0..random.usize(..4) {
                let at = random.usize(..items.len());
                items[at] ^= 1;
            }
            let (count, window) = (items.len(), random.usize(1..=items.len()));
            let expected =
                (1..=count - window).find(|&shift| items[..count - shift].ends_with(&items[count - window..]));
            assert_eq!(nearest(Values::U16(&items), window), expected, "{items:?} {window}");
        }
    }
}
