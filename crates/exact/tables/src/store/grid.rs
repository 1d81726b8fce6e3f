//! The cells of one kind, laid out in the order in which they are filled.

use grundy_core::{Budget, Result};

use super::{Cell, Cells, Fields, Lane, Order, Region, Width, with_lane};

/// A cell for each part whose fields are all below their extents.
#[derive(Debug)]
pub struct Grid {
    extents: Vec<u64>,
    strides: Vec<usize>,
    order: Order,
    pub cells: Cells,
}

/// How many cells a grid of these extents has, or `u64::MAX` if that is less.
pub fn volume(extents: &[u64]) -> u64 {
    extents.iter().copied().fold(1, u64::saturating_mul)
}

impl Grid {
    /// A grid with no room.
    pub fn empty(fields: usize) -> Grid {
        Grid::new(vec![0; fields], Order::natural(fields), Width::One)
    }

    fn new(extents: Vec<u64>, order: Order, width: Width) -> Grid {
        let (mut strides, mut len) = (vec![0; extents.len()], 1);
        for axis in order.0.iter().rev() {
            strides[axis.field] = len;
            len *= extents[axis.field] as usize;
        }
        Grid { extents, strides, order, cells: Cells::new(len, width) }
    }

    pub fn extents(&self) -> &[u64] {
        &self.extents
    }

    /// How far apart the cells are whose parts differ by one in a field. The innermost loop's is 1.
    pub fn strides(&self) -> &[usize] {
        &self.strides
    }

    pub fn order(&self) -> &Order {
        &self.order
    }

    /// Where a part's cell is, if it has one.
    #[inline]
    pub fn index(&self, fields: &[u64]) -> Option<usize> {
        let mut index = 0;
        for ((&field, &extent), stride) in fields.iter().zip(&self.extents).zip(&self.strides) {
            if field >= extent {
                return None;
            }
            index += field as usize * stride;
        }
        Some(index)
    }

    #[inline]
    pub fn get(&self, fields: &[u64]) -> Option<Cell> {
        self.index(fields).map(|index| self.cells.get(index))
    }

    /// The values of many parts, with a column for each field, and `unknown` for a part that has none here.
    pub fn read(&self, fields: &[&[i64]], values: &mut [i64], unknown: i64) {
        values.fill(0);
        for ((column, &extent), &stride) in fields.iter().zip(&self.extents).zip(&self.strides) {
            for (index, &field) in values.iter_mut().zip(*column) {
                *index = if (field as u64) < extent { *index + field * stride as i64 } else { i64::MIN };
            }
        }
        with_lane!(self.cells.width(), L => {
            let cells = self.cells.lanes::<L>();
            for value in values {
                let bits = cells.get(*value as usize).map_or(0, |&cell| Into::<u32>::into(cell));
                *value = bits.checked_sub(L::FLAG).map_or(unknown, i64::from);
            }
        });
    }

    /// Gives `fields`, which is empty, those of the part whose cell is at `index`.
    #[inline]
    pub fn write_fields(&self, index: usize, fields: &mut Fields) {
        for (&stride, &extent) in self.strides.iter().zip(&self.extents) {
            let outer = if stride == 1 { index } else { index / stride } as u64;
            fields.push(if outer < extent { outer } else { outer % extent });
        }
    }

    /// Extents that make room for a part. Each that has to grow grows by at least `percent`, which keeps the cost of
    /// many small steps linear.
    pub fn extents_for(&self, fields: &[u64], percent: u64) -> Vec<u64> {
        let grown = |(&field, &extent): (&u64, &u64)| {
            if field < extent { extent } else { field.saturating_add(1).max(extent + extent * percent / 100) }
        };
        fields.iter().zip(&self.extents).map(grown).collect()
    }

    /// Grows to `extents` and changes the order, keeping every cell. If only the outermost field grows, nothing moves.
    pub fn reshape(&mut self, extents: Vec<u64>, order: Order, budget: &Budget) -> Result<()> {
        let (len, width) = (usize::try_from(volume(&extents)).unwrap_or(usize::MAX), self.cells.width());
        let is_unchanged = |field: usize| extents[field] == self.extents[field];
        if self.cells.len() > 0 && order == self.order && order.0.iter().skip(1).all(|axis| is_unchanged(axis.field)) {
            budget.reserve((len - self.cells.len()).saturating_mul(width.bytes()))?;
            self.cells.extend_to(len);
            self.extents = extents;
            return Ok(());
        }
        budget.reserve(len.saturating_mul(width.bytes()))?;
        let mut reshaped = Grid::new(extents, order, width);
        self.copy_to(&mut reshaped, budget)?;
        *self = reshaped;
        Ok(())
    }

    fn copy_to(&self, larger: &mut Grid, budget: &Budget) -> Result<()> {
        if self.cells.len() == 0 {
            return Ok(());
        }
        let region = Region::up_to(&self.extents.iter().map(|extent| extent - 1).collect::<Vec<_>>());
        let (axes, row) = match self.order.inner().zip(larger.order.inner()) {
            Some((old, new)) if old.field == new.field => (self.order.outer(), self.extents[old.field] as usize),
            _ => (&self.order.0[..], 1),
        };
        let (mut fields, mut meter) = (region.first(&Order(axes.to_vec())), budget.meter());
        loop {
            let [from, to] = [self, larger].map(|grid| grid.index(&fields).expect("no extent shrinks"));
            larger.cells.copy_from(to, &self.cells, from, row);
            meter.add(1 + row as u64 / 16)?;
            if !region.advance(axes, &mut fields) {
                return Ok(());
            }
        }
    }
}
