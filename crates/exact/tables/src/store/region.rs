//! Boxes of parts, and orders in which to go through them.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// The fields of a part.
pub type Fields = SmallVec<[u64; 2]>;

/// The parts of a kind with each field between two bounds, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub min: Fields,
    pub max: Fields,
}

/// One of the nested loops over a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub field: usize,
    pub descending: bool,
}

/// A loop for each field, the outermost first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order(pub Vec<Axis>);

impl Region {
    /// The box from zero to `max`.
    pub fn up_to(max: &[u64]) -> Region {
        Region { min: max.iter().map(|_| 0).collect(), max: max.into() }
    }

    /// How many parts it has, or `u64::MAX` if that is less.
    pub fn size(&self) -> u64 {
        let lengths = self.min.iter().zip(&self.max).map(|(min, max)| (max - min).saturating_add(1));
        lengths.fold(1, u64::saturating_mul)
    }

    /// The part that `order` visits first.
    pub fn first(&self, order: &Order) -> Fields {
        let mut fields = self.min.clone();
        order.0.iter().for_each(|&axis| fields[axis.field] = self.ends(axis).0);
        fields
    }

    /// Where a loop starts, and its last value.
    pub fn ends(&self, axis: Axis) -> (u64, u64) {
        let (min, max) = (self.min[axis.field], self.max[axis.field]);
        if axis.descending { (max, min) } else { (min, max) }
    }

    /// Moves `fields` one step on in the loops `axes`. After the last step it returns false.
    #[inline]
    pub fn advance(&self, axes: &[Axis], fields: &mut [u64]) -> bool {
        for &axis in axes.iter().rev() {
            let (first, last) = self.ends(axis);
            if fields[axis.field] != last {
                fields[axis.field] = axis.after(fields[axis.field], 1);
                return true;
            }
            fields[axis.field] = first;
        }
        false
    }
}

impl Axis {
    /// The value that comes `steps` after `value`.
    pub fn after(self, value: u64, steps: u64) -> u64 {
        if self.descending { value - steps } else { value + steps }
    }

    /// Which of two parts this loop reaches first.
    pub fn compare(self, a: &[u64], b: &[u64]) -> Ordering {
        let ascending = a[self.field].cmp(&b[self.field]);
        if self.descending { ascending.reverse() } else { ascending }
    }
}

impl Order {
    /// Every field ascending, the last fastest.
    pub fn natural(fields: usize) -> Order {
        Order((0..fields).map(|field| Axis { field, descending: false }).collect())
    }

    /// The innermost loop, unless the kind has no fields.
    pub fn inner(&self) -> Option<Axis> {
        self.0.last().copied()
    }

    /// All loops but the innermost.
    pub fn outer(&self) -> &[Axis] {
        self.0.split_last().map_or(&[], |(_, outer)| outer)
    }

    /// Which of two parts comes first.
    pub fn compare(&self, a: &[u64], b: &[u64]) -> Ordering {
        self.0.iter().map(|axis| axis.compare(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}
