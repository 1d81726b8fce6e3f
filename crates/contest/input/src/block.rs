//! Finding the numbers in 64 bytes of text at once, so that none waits for the length of the one before it.

/// The bytes of a block.
pub(crate) const WIDTH: usize = 64;

/// The most digits of a number. So many bytes before a block are looked at too.
pub(crate) const DIGITS: usize = 16;

/// The most digits of each number of a pair.
pub(crate) const PAIR_DIGITS: usize = 8;

/// A block that starts outside a token or with one, and the bytes before it.
pub(crate) type Window = [u8; DIGITS + WIDTH];

/// The tokens at the start of a block that are plain digits, as bits at their places in the block.
pub(crate) struct Tokens {
    pub starts: u64,
    /// The space after each. There may be one start more than ends.
    pub ends: u64,
    /// The starts that follow a line break. No other line break comes before the last end.
    pub new_lines: u64,
}

/// A bit for each byte of a block that is of a kind.
#[derive(Debug, Default, PartialEq)]
struct Kinds {
    digits: u64,
    line_feeds: u64,
    /// Spaces and carriage returns.
    blanks: u64,
}

#[inline(always)]
pub(crate) fn tokens(window: &Window) -> Tokens {
    let Kinds { digits, line_feeds, blanks } = fast::kinds(window);
    let (starts, ends) = (digits & !(digits << 1), !digits & digits << 1);
    let unusual = !(digits | blanks | line_feeds & digits >> 1);
    let usual = unusual.wrapping_sub(1) & !unusual;
    // A line break that no digit follows may still end a token.
    Tokens { starts, ends: ends & (usual | line_feeds & (usual << 1)), new_lines: line_feeds << 1 }
}

pub(crate) use fast::{number, pair};
#[cfg(not(target_arch = "x86_64"))]
use plain as fast;

#[cfg(any(test, not(target_arch = "x86_64")))]
mod plain {
    use super::{DIGITS, Kinds, Window};

    #[inline]
    pub(super) fn kinds(window: &Window) -> Kinds {
        let bits =
            |is_it: fn(&u8) -> bool| window[DIGITS..].iter().rfold(0, |bits, it| bits << 1 | u64::from(is_it(it)));
        Kinds {
            digits: bits(u8::is_ascii_digit),
            line_feeds: bits(|&byte| byte == b'\n'),
            blanks: bits(|byte| matches!(byte, b' ' | b'\r')),
        }
    }

    /// The number of `length` digits that ends before the byte `end` of the block.
    #[inline]
    pub(crate) fn number(window: &Window, end: usize, length: usize) -> u64 {
        window[DIGITS + end - length..DIGITS + end]
            .iter()
            .fold(0, |number, digit| 10 * number + u64::from(digit - b'0'))
    }

    #[inline]
    pub(crate) fn pair(window: &Window, ends: [usize; 2], lengths: [usize; 2]) -> [u32; 2] {
        [0, 1].map(|index| number(window, ends[index], lengths[index]) as u32)
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod fast {
    use std::arch::x86_64::*;

    use super::{DIGITS, Kinds, PAIR_DIGITS, WIDTH, Window};

    /// From the right place on, it is the mask that keeps the values of a number's digits.
    static STEP: [[u8; DIGITS]; 2] = [[0; DIGITS], [0x0F; DIGITS]];

    #[inline(always)]
    fn load(bytes: &[u8]) -> __m128i {
        // SAFETY: the slice has the 16 bytes that are read, and they need no alignment.
        unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    pub(super) fn kinds(window: &Window) -> Kinds {
        let mut kinds = Kinds::default();
        for first in (0..WIDTH).step_by(16) {
            let bytes = load(&window[DIGITS + first..]);
            // SAFETY: every x86-64 processor has SSE2.
            unsafe {
                let bits = |lanes| u64::from(_mm_movemask_epi8(lanes) as u16) << first;
                let equal = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
                // The sum takes the digits to the ten greatest signed bytes.
                kinds.digits |= bits(_mm_cmpgt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(127 - 57)), _mm_set1_epi8(117)));
                kinds.line_feeds |= bits(equal(b'\n'));
                kinds.blanks |= bits(_mm_or_si128(equal(b' '), equal(b'\r')));
            }
        }
        kinds
    }

    /// The number of `length` digits that ends before the byte `end` of the block.
    #[inline(always)]
    pub(crate) fn number(window: &Window, end: usize, length: usize) -> u64 {
        let (text, mask) = (load(&window[end..]), load(&STEP.as_flattened()[length..]));
        // SAFETY: every x86-64 processor has SSE2.
        let [high, low] = eights(unsafe { _mm_and_si128(text, mask) });
        u64::from(high) * 100_000_000 + u64::from(low)
    }

    /// Two numbers at the price of one.
    #[inline(always)]
    pub(crate) fn pair(window: &Window, ends: [usize; 2], lengths: [usize; 2]) -> [u32; 2] {
        let word = |bytes: &[u8]| i64::from_le_bytes(*bytes.first_chunk().expect("there are eight more bytes"));
        let text = |index: usize| word(&window[DIGITS - PAIR_DIGITS + ends[index]..]);
        let mask = |index: usize| word(&STEP.as_flattened()[DIGITS - PAIR_DIGITS + lengths[index]..]);
        // SAFETY: every x86-64 processor has SSE2.
        eights(unsafe { _mm_and_si128(_mm_set_epi64x(text(1), text(0)), _mm_set_epi64x(mask(1), mask(0))) })
    }

    /// The numbers whose digits are the two halves of a vector. It joins neighbouring digits, pairs and fours.
    #[inline(always)]
    fn eights(digits: __m128i) -> [u32; 2] {
        // SAFETY: every x86-64 processor has SSE2.
        let both = unsafe {
            let pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
            let fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
            _mm_cvtsi128_si64(_mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000)))
        };
        [both as u32, (both >> 32) as u32]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_agree_with_plain_loops() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut window: Window = std::array::from_fn(|_| random.u8(..));
            assert_eq!(fast::kinds(&window), plain::kinds(&window));
            let (end, length) = (random.usize(..WIDTH), random.usize(1..=DIGITS));
            window[DIGITS + end - length..DIGITS + end].fill_with(|| random.u8(b'0'..=b'9'));
            assert_eq!(fast::number(&window, end, length), plain::number(&window, end, length));
            let lengths = [length.min(PAIR_DIGITS), 1];
            assert_eq!(fast::pair(&window, [end; 2], lengths), plain::pair(&window, [end; 2], lengths));
        }
    }
}
