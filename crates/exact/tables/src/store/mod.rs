//! Where values are kept: a grid for each kind, all of one width.

mod cells;
mod grid;
mod region;

pub(crate) use cells::with_lane;
#[cfg(feature = "jit")]
pub use cells::{ABSENT, OPEN};
pub use cells::{Cell, Cells, Lane, Width};
pub use grid::{Grid, volume};
use grundy_core::{Budget, Error, Result};
use grundy_rules::Rules;
use grundy_rules::ir::KindId;
pub use region::{Axis, Fields, Order, Region};

/// The cells of every kind.
#[derive(Debug)]
pub struct Store {
    grids: Vec<Grid>,
    width: Width,
    /// A power of two above every stored value, and so above every xor of them.
    value_limit: u32,
    /// Counts the changes that move cells or change their encoding.
    epoch: u64,
}

impl Store {
    pub fn new(rules: &Rules) -> Store {
        let grids = rules.kinds().iter().map(|kind| Grid::empty(kind.fields.len())).collect();
        Store { grids, width: Width::One, value_limit: Width::One.flag(), epoch: 0 }
    }

    pub fn grid(&self, kind: KindId) -> &Grid {
        &self.grids[kind]
    }

    pub fn width(&self) -> Width {
        self.width
    }

    pub fn value_limit(&self) -> u32 {
        self.value_limit
    }

    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Where the cells of a kind start, for compiled code.
    pub fn address(&mut self, kind: KindId) -> *mut u32 {
        self.grids[kind].cells.address()
    }

    /// Stores what is known about a part that has a cell.
    pub fn set(&mut self, kind: KindId, fields: &[u64], cell: Cell) {
        debug_assert!(cell.value().is_none_or(|value| value < self.value_limit.into()));
        let grid = &mut self.grids[kind];
        grid.cells.set(grid.index(fields).expect("the part has a cell"), cell);
    }

    /// The cell for a value, once the store is wide enough for it.
    pub fn admit(&mut self, value: u64, budget: &Budget) -> Result<Cell> {
        if value >= self.value_limit.into() {
            let width = Width::holding(value).ok_or_else(|| Error::out_of_reach("a table holds values below 2^31"))?;
            if width > self.width {
                let cells: usize = self.grids.iter().map(|grid| grid.cells.len()).sum();
                // Cells that are not written yet take no memory so far, so the whole has to fit as well as the growth.
                let (whole, growth) = (cells * width.bytes(), cells * (width.bytes() - self.width.bytes()));
                budget.reserve(if whole > budget.memory_allowed() { whole } else { growth })?;
                self.grids.iter_mut().for_each(|grid| grid.cells.widen(width));
                (self.width, self.epoch) = (width, self.epoch + 1);
            }
            self.value_limit = (value as u32 + 1).next_power_of_two();
        }
        Ok(Cell::Value(value as u32))
    }

    /// Gives a kind a cell for `fields` and all below, laid out for `order`, with room to spare if the budget allows.
    pub fn cover(&mut self, kind: KindId, fields: &[u64], order: Order, budget: &Budget) -> Result<()> {
        let grid = &mut self.grids[kind];
        if grid.index(fields).is_some() && *grid.order() == order {
            return Ok(());
        }
        self.epoch += 1;
        grid.reshape(grid.extents_for(fields, 50), order.clone(), budget)
            .or_else(|_| grid.reshape(grid.extents_for(fields, 3), order.clone(), budget))
            .or_else(|_| grid.reshape(grid.extents_for(fields, 0), order, budget))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::StopReason;

    use super::*;

    #[test]
    fn unwritten_cells_are_not_widened_past_the_limit() {
        let budget = &Budget::unlimited().with_memory_limit(3 << 29);
        let mut store = Store::new(&Rules::from_text("h(n) -> h(n - 1)").unwrap());
        let order = store.grids[0].order().clone();
        store.grids[0].reshape(vec![1 << 30], order, budget).unwrap();
        assert_eq!(store.admit(200, budget).unwrap_err().stop_reason(), Some(StopReason::Memory));
    }
}
