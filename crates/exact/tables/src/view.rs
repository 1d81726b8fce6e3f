//! Reading a finished table.

use grundy_core::Summary;

use crate::store::{Fields, Grid, Lane, Order, Region, with_lane};

/// The values of the parts of one kind whose fields lie between zero and some greatest values.
#[derive(Clone, Debug)]
pub struct TableView<'t> {
    grid: &'t Grid,
    max: Fields,
}

impl<'t> TableView<'t> {
    pub(crate) fn new(grid: &'t Grid, max: &[u64]) -> TableView<'t> {
        TableView { grid, max: max.into() }
    }

    /// The value of every part, the last field changing fastest; `None` for a part that does not exist.
    pub fn iter(&self) -> impl Iterator<Item = Option<u64>> + use<'t> {
        let (grid, order) = (self.grid, Order::natural(self.max.len()));
        let stride = order.inner().map_or(0, |axis| grid.strides()[axis.field]);
        self.rows(order)
            .flat_map(move |(start, len)| (0..len).map(move |at| grid.cells.get(start + at * stride).value()))
    }

    /// The count, sum, maximum and zeros of the values.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        let mut stored = self.grid.order().clone();
        stored.0.iter_mut().for_each(|axis| axis.descending = false);
        for (start, len) in self.rows(stored) {
            with_lane!(self.grid.cells.width(), L => add(&mut summary, &self.grid.cells.lanes::<L>()[start..start + len]));
        }
        summary
    }

    /// Where each run of the innermost loop of `order` starts, and its length.
    fn rows(&self, order: Order) -> impl Iterator<Item = (usize, usize)> + use<'t> {
        let (grid, region) = (self.grid, Region::up_to(&self.max));
        let len = order.inner().map_or(1, |axis| self.max[axis.field] as usize + 1);
        let mut next = Some(region.min.clone());
        std::iter::from_fn(move || {
            let fields = next.as_mut()?;
            let start = grid.index(fields).expect("the grid covers the table");
            if !region.advance(order.outer(), fields) {
                next = None;
            }
            Some((start, len))
        })
    }
}

fn add<L: Lane>(summary: &mut Summary, cells: &[L]) {
    // Short chunks let the totals be narrow, which suits vector instructions.
    for chunk in cells.chunks(if size_of::<L>() < 4 { 1 << 15 } else { 2 }) {
        let (mut count, mut sum, mut zeros) = (0u32, 0u32, 0u32);
        for bits in chunk.iter().map(|&cell| cell.into()) {
            count += u32::from(bits >= L::FLAG);
            sum += bits.saturating_sub(L::FLAG);
            zeros += u32::from(bits == L::FLAG);
        }
        summary.count += u64::from(count);
        summary.sum += u128::from(sum);
        summary.zeros += u64::from(zeros);
    }
    let greatest = cells.iter().copied().max().map_or(0, Into::into);
    summary.max = summary.max.max(greatest.saturating_sub(L::FLAG).into());
}
