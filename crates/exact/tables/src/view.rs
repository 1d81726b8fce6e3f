//! Reading a finished table.

use grundy_core::Summary;
use grundy_lanes::{Isa, Lanes, Task};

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
        let (mut summary, isa) = (Summary::default(), Isa::chosen_or_portable());
        let mut stored = self.grid.order().clone();
        stored.0.iter_mut().for_each(|axis| axis.descending = false);
        for (start, len) in self.rows(stored) {
            with_lane!(self.grid.cells.width(), L => isa.run(Add(&mut summary, &self.grid.cells.lanes::<L>()[start..start + len])));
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

/// Adds some cells to a summary, by loops that the compiler vectorises.
struct Add<'a, L>(&'a mut Summary, &'a [L]);

impl<L: Lane> Task for Add<'_, L> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Add(summary, cells) = self;
        // Short chunks let the totals be narrow.
        for chunk in cells.chunks(if size_of::<L>() < 4 { 1 << 15 } else { 2 }) {
            let (mut count, mut zeros, mut sum, mut greatest) = (0u16, 0u16, 0u32, L::zeroed());
            let zero = L::narrow(L::FLAG);
            for &cell in chunk {
                count += u16::from(cell >= zero);
                zeros += u16::from(cell == zero);
                sum += Into::<u32>::into(cell.max(zero) ^ zero);
                greatest = greatest.max(cell);
            }
            summary.count += u64::from(count);
            summary.sum += u128::from(sum);
            summary.zeros += u64::from(zeros);
            summary.max = summary.max.max(Into::<u32>::into(greatest).saturating_sub(L::FLAG).into());
        }
    }
}
