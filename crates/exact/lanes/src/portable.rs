//! Lanes in plain Rust. They define what the operations mean, and the compiler vectorises most of them.

use std::array::from_fn;

use super::operations::{Lanes, Task};

#[derive(Clone, Copy)]
pub(super) struct Portable<const N: usize>([u8; N]);

impl<const N: usize> Portable<N> {
    #[inline(never)]
    pub fn run<T: Task>(task: T) -> T::Output {
        task.run::<Self>()
    }

    #[inline(always)]
    fn combine(mut self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..N {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl<const N: usize> Lanes for Portable<N> {
    const WIDTH: usize = N;

    #[inline(always)]
    fn repeat(bytes: u32) -> Self {
        Portable(from_fn(|lane| bytes.to_le_bytes()[lane % 4]))
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Portable(*bytes.first_chunk().expect("a whole vector is in range"))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn table(entries: &[u8; 16]) -> Self {
        Portable(from_fn(|lane| entries[lane % 16]))
    }

    #[inline(always)]
    fn look_up(self, index: Self) -> Self {
        Portable(index.0.map(|index| if index < 128 { self.0[usize::from(index % 16)] } else { 0 }))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.combine(other, |a, b| a ^ b)
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.combine(other, u8::wrapping_add)
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        self.combine(other, u8::saturating_add)
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        (0..N).fold(0, |mask, lane| mask | u64::from(self.0[lane] != 0) << lane)
    }

    #[inline(always)]
    fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        from_fn(|half| Portable(from_fn(|lane| [self, other][lane % 2].0[(half * N + lane) / 2])))
    }

    #[inline(always)]
    fn even_lanes(self, other: Self) -> Self {
        Portable(from_fn(|lane| [self, other][2 * lane / N].0[2 * lane % N]))
    }

    /// Look-ups do not vectorise, but compares and masks do.
    #[inline(always)]
    fn one_hot(self) -> [Self; 2] {
        let pick = |bit: u8, clear: u8| self.combine(self, |lane, _| if lane & bit == 0 { clear } else { !clear });
        let bit = pick(1, 0x55).and(pick(2, 0x33)).and(pick(4, 0x0F));
        [0, 8].map(|first| self.combine(bit, |lane, bit| if lane & !7 == first { bit } else { 0 }))
    }
}
