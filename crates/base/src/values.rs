//! Values stored in the fewest bytes that hold them.

use std::ops::Range;

use crate::{Budget, Error, Result, StopReason};

/// The values of heaps 0, 1, 2, ... in their stored width.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// One byte each.
    U8(&'a [u8]),
    /// Two bytes each.
    U16(&'a [u16]),
    /// Four bytes each.
    U32(&'a [u32]),
}

/// Evaluates `$body` with `$items` bound to the contents of a [`Values`] or a [`ValueList`], whatever their width.
#[macro_export]
macro_rules! each_width {
    ($kind:ident, $values:expr, $items:ident => $body:expr) => {
        match $values {
            $kind::U8($items) => $body,
            $kind::U16($items) => $body,
            $kind::U32($items) => $body,
        }
    };
}

/// A type that values are stored in.
pub trait Width: bytemuck::Pod + Ord + Default + std::ops::BitXor<Output = Self> {
    /// The value in four bytes.
    fn wide(self) -> u32;

    /// Keeps the low bits of `value`.
    fn narrow(value: u32) -> Self;
}

macro_rules! impl_width {
    ($($type:ty),*) => {$(
        impl Width for $type {
            #[inline(always)]
            fn wide(self) -> u32 {
                self.into()
            }

            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as $type
            }
        }
    )*};
}
impl_width!(u8, u16, u32);

/// Totals over a stretch of values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many values there are.
    pub count: u64,
    /// Their sum.
    pub sum: u128,
    /// The largest, or 0 if there is none.
    pub max: u64,
    /// How many are zero.
    pub zeros: u64,
}

impl Summary {
    fn join(self, other: Summary) -> Summary {
        Summary {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            max: self.max.max(other.max),
            zeros: self.zeros + other.zeros,
        }
    }
}

impl<'a> Values<'a> {
    /// How many values there are.
    pub fn len(self) -> usize {
        each_width!(Values, self, items => items.len())
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The value of one heap, if it is known.
    #[inline]
    pub fn get(self, heap: usize) -> Option<u64> {
        each_width!(Values, self, items => items.get(heap).map(|value| value.wide().into()))
    }

    /// The values in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |heap| self.at(heap).into())
    }

    /// The values of some consecutive heaps.
    ///
    /// # Panics
    ///
    /// If the range passes the end.
    #[must_use]
    pub fn slice(self, heaps: Range<usize>) -> Values<'a> {
        match self {
            Values::U8(items) => Values::U8(&items[heaps]),
            Values::U16(items) => Values::U16(&items[heaps]),
            Values::U32(items) => Values::U32(&items[heaps]),
        }
    }

    /// The count, sum, largest value and zeros.
    pub fn summary(self) -> Summary {
        each_width!(Values, self, items => items.chunks(u16::MAX.into()).map(summarise).fold(Summary::default(), Summary::join))
    }

    #[doc(hidden)]
    #[inline]
    pub fn at(self, heap: usize) -> u32 {
        each_width!(Values, self, items => items[heap].wide())
    }

    /// The bytes of each value.
    #[doc(hidden)]
    pub fn width(self) -> usize {
        match self {
            Values::U8(_) => 1,
            Values::U16(_) => 2,
            Values::U32(_) => 4,
        }
    }
}

/// Narrow totals keep these loops in vector registers, so a chunk must have fewer than 2^16 values.
fn summarise<T: Width>(chunk: &[T]) -> Summary {
    let half = |shift: u32| u128::from(chunk.iter().map(|value| value.wide() >> shift & 0xFFFF).sum::<u32>()) << shift;
    Summary {
        count: chunk.len() as u64,
        sum: half(0) + half(16),
        max: chunk.iter().copied().fold(T::default(), T::max).wide().into(),
        zeros: chunk.iter().map(|&value| u16::from(value == T::default())).sum::<u16>().into(),
    }
}

/// A growing list of values. It widens when a value does not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueList {
    /// One byte each.
    U8(Vec<u8>),
    /// Two bytes each.
    U16(Vec<u16>),
    /// Four bytes each.
    U32(Vec<u32>),
}

impl ValueList {
    /// The value of the empty heap alone.
    pub fn of_empty_heap() -> ValueList {
        ValueList::U8(vec![0])
    }

    /// These values, in the fewest bytes that hold them.
    pub fn copy_of(values: Values<'_>) -> ValueList {
        fn narrowed<T: Width>(values: Values<'_>) -> Vec<T> {
            each_width!(Values, values, items => items.iter().map(|value| T::narrow(value.wide())).collect())
        }
        match values.summary().max {
            ..0x100 => ValueList::U8(narrowed(values)),
            0x100..0x1_0000 => ValueList::U16(narrowed(values)),
            _ => ValueList::U32(narrowed(values)),
        }
    }

    /// The values.
    #[inline]
    pub fn values(&self) -> Values<'_> {
        match self {
            ValueList::U8(items) => Values::U8(items),
            ValueList::U16(items) => Values::U16(items),
            ValueList::U32(items) => Values::U32(items),
        }
    }

    /// How many values there are.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "the empty heap is always there")]
    pub fn len(&self) -> usize {
        self.values().len()
    }

    /// Makes room for `count` values in all.
    pub fn make_room(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let more = count.saturating_sub(self.len());
        budget.reserve(more.saturating_mul(self.values().width()))?;
        each_width!(ValueList, self, items => items.try_reserve(more)).map_err(|_| Error::stopped(StopReason::Memory))
    }

    /// Adds a value. It stops only if a wider copy of the table is needed and does not fit the budget.
    #[inline]
    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<()> {
        while u64::from(value) >> (8 * self.values().width()) != 0 {
            self.widen(budget)?;
        }
        each_width!(ValueList, self, items => items.push(Width::narrow(value)));
        Ok(())
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        budget.reserve(2 * self.values().width() * self.len())?;
        *self = match self {
            ValueList::U8(items) => ValueList::U16(items.iter().map(|&value| value.into()).collect()),
            ValueList::U16(items) => ValueList::U32(items.iter().map(|&value| value.into()).collect()),
            ValueList::U32(_) => unreachable!("every value fits four bytes"),
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_widen_and_never_wrap() {
        let mut table = ValueList::of_empty_heap();
        let pushed = [(255, 1), (256, 2), (65_535, 2), (65_536, 4), (u32::MAX, 4), (1, 4)];
        for (value, width) in pushed {
            table.push(value, &Budget::unlimited()).unwrap();
            assert_eq!(table.values().width(), width);
        }
        assert!(table.values().iter().skip(1).eq(pushed.map(|(value, _)| u64::from(value))));
    }

    #[test]
    fn a_summary_of_many_large_values_does_not_overflow() {
        let items = [vec![0; 70_000], vec![u32::MAX; 140_000]].concat();
        let expected =
            Summary { count: 210_000, sum: 140_000 * u128::from(u32::MAX), max: u32::MAX.into(), zeros: 70_000 };
        assert_eq!(Values::U32(&items).summary(), expected);
    }
}
