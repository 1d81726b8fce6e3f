//! Entries stored in as few bytes as the largest needs.

use grundy_core::{Budget, Result};

/// Each entry is stored as its value plus one, and 0 stands for a part that does not exist. Once an entry is
/// negative, the values 0, -1, 1, -2, ... are first numbered 0, 1, 2, 3, ...
#[derive(Clone, Debug)]
pub(super) struct Cells {
    bytes: Vec<u8>,
    width: usize,
    is_signed: bool,
}

impl Cells {
    /// The largest value that an entry can hold.
    pub const MAX: u64 = u64::MAX - 1;

    /// Room for `count` entries of at most `max`.
    pub fn with_room(count: u64, max: u64, budget: &Budget) -> Result<Cells> {
        let width = width_for(max + 1);
        let size = usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(width);
        budget.reserve(size)?;
        Ok(Cells { bytes: Vec::with_capacity(size), width, is_signed: false })
    }

    /// The `count` entries of at most `max` that `values` yields.
    pub fn of(values: impl Iterator<Item = u64>, count: u64, max: u64, budget: &Budget) -> Result<Cells> {
        let (mut cells, mut meter) = (Cells::with_room(count, max, budget)?, budget.meter());
        for value in values {
            meter.tick()?;
            cells.push(Some(value), budget)?;
        }
        Ok(cells)
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    pub fn get(&self, index: usize) -> Option<i128> {
        let number = i128::from(self.number(index)?);
        Some(if self.is_signed { (number >> 1) ^ -(number & 1) } else { number })
    }

    fn number(&self, index: usize) -> Option<u64> {
        let bytes = &self.bytes[index * self.width..][..self.width];
        bytes.iter().rev().fold(0, |stored, &byte| stored << 8 | u64::from(byte)).checked_sub(1)
    }

    /// Whether entries from `min` to `max` can be stored together.
    pub fn can_hold(min: i128, max: i128) -> bool {
        if min < 0 { max.max(-min) <= i64::MAX.into() } else { max <= Cells::MAX.into() }
    }

    /// Like [`Cells::push`], for an entry of either sign that it [can hold](Cells::can_hold) with the others.
    pub fn push_signed(&mut self, value: Option<i128>, budget: &Budget) -> Result<()> {
        if !self.is_signed && value.is_some_and(|value| value < 0) {
            let mut signed = Cells { is_signed: true, ..Cells::with_room(self.room(), 0, budget)? };
            (0..self.len()).try_for_each(|index| signed.push(signed.number_for(self.get(index)), budget))?;
            *self = signed;
        }
        self.push(self.number_for(value), budget)
    }

    fn number_for(&self, value: Option<i128>) -> Option<u64> {
        value.map(|value| if self.is_signed { (value << 1) ^ (value >> 127) } else { value } as u64)
    }

    fn room(&self) -> u64 {
        (self.bytes.capacity() / self.width) as u64
    }

    /// Appends an entry, where none is negative.
    #[inline]
    pub fn push(&mut self, value: Option<u64>, budget: &Budget) -> Result<()> {
        let stored = value.map_or(0, |value| value + 1);
        if width_for(stored) > self.width {
            self.widen(stored - 1, budget)?;
        }
        self.bytes.extend(stored.to_le_bytes().into_iter().take(self.width));
        Ok(())
    }

    #[cold]
    fn widen(&mut self, max: u64, budget: &Budget) -> Result<()> {
        let mut wider = Cells { is_signed: self.is_signed, ..Cells::with_room(self.room(), max, budget)? };
        (0..self.len()).try_for_each(|index| wider.push(self.number(index), budget))?;
        *self = wider;
        Ok(())
    }
}

fn width_for(stored: u64) -> usize {
    (stored | 1).ilog2() as usize / 8 + 1
}
