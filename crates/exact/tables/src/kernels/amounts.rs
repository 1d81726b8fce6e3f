//! Subtracting a long list of amounts.
//!
//! Heap by heap, each amount touches another line of the cache. But an amount of at least [`LANES`] reaches only
//! finished cells from the next [`LANES`] heaps, so it is applied to all of them at once, reading adjacent cells.

use super::marks::Marks;
use super::segment::{Missing, value_at};
use crate::store::Lane;

const LANES: usize = 32;

/// How many amounts have their cells fetched together.
const BATCH: usize = 64;

/// The options of a block of heaps by the amounts `near..far`.
#[derive(Debug, Default)]
pub struct Lookahead {
    first_heap: usize,
    near: usize,
    far: usize,
    last_asked: usize,
    /// For each value, whether each heap has it as an option.
    seen: Vec<[u8; LANES]>,
    /// The same, with eight values to a byte.
    packed: Vec<[u8; LANES]>,
}

impl Lookahead {
    /// Marks the value of `heap - amount` for each amount. They ascend, none exceeds the heap, and from one call to the
    /// next the list only changes its length.
    pub fn mark<L: Lane>(
        &mut self,
        cells: &[L],
        heap: usize,
        amounts: &[usize],
        marks: &mut Marks,
    ) -> Result<(), Missing> {
        if !(self.first_heap..self.first_heap + LANES).contains(&heap) || self.far > amounts.len() {
            let is_in_a_sweep = (1..=4).contains(&heap.wrapping_sub(self.last_asked));
            let pays = is_in_a_sweep && amounts.len() >= LANES && marks.stamps.len() <= 8 * amounts.len();
            (self.first_heap, self.near, self.far) = (heap, 0, 0);
            let near = amounts.partition_point(|&amount| amount < LANES);
            if pays && self.look_ahead(cells, &amounts[near..], marks.stamps.len()).is_some() {
                (self.near, self.far) = (near, amounts.len());
            }
        }
        self.last_asked = heap;
        if self.far > 0 {
            let lane = heap - self.first_heap;
            marks.merge_bytes(self.packed.iter().map(|bytes| bytes[lane]));
        }
        for amount in amounts[..self.near].iter().chain(&amounts[self.far..]) {
            value_at(cells, heap - amount)?.inspect(|&value| marks.insert(value));
        }
        Ok(())
    }

    /// Fills the block, unless some cell is not worked out. `limit` is a power of two above every value.
    fn look_ahead<L: Lane>(&mut self, cells: &[L], amounts: &[usize], limit: usize) -> Option<()> {
        self.seen.clear();
        self.seen.resize(limit, [0; LANES]);
        let mask = (limit - 1) & (L::FLAG as usize - 1);
        let seen = &mut self.seen[..=mask];
        let mut staged = [[L::zeroed(); LANES]; BATCH];
        for batch in amounts.chunks(BATCH) {
            // A short loop of its own lets many reads from distant memory be under way at once.
            for (options, amount) in staged.iter_mut().zip(batch) {
                *options = *cells[self.first_heap - amount..].first_chunk()?;
            }
            let staged = &staged[..batch.len()];
            if staged.as_flattened().iter().fold(u32::MAX, |all, &cell| all & cell.into()) >= L::FLAG {
                for options in staged {
                    options.iter().enumerate().for_each(|(lane, &cell)| seen[cell.into() as usize & mask][lane] = 1);
                }
                continue;
            }
            for index in 0..batch.len() * LANES {
                value_at(staged.as_flattened(), index).ok()?.inspect(|&value| seen[value as usize][index % LANES] = 1);
            }
        }
        let pack = |rows: &[[u8; LANES]; 8]| {
            rows.iter()
                .rfold([0; LANES], |bytes: [u8; LANES], row| std::array::from_fn(|lane| bytes[lane] << 1 | row[lane]))
        };
        self.packed.clear();
        self.packed.extend(self.seen.as_chunks().0.iter().map(pack));
        Some(())
    }
}
