//! Subtracting a long list of amounts.
//!
//! Heap by heap, each amount touches another line of the cache. But an amount of at least [`LANES`] reaches only
//! finished cells from the next [`LANES`] heaps, so it is applied to all of them at once, reading adjacent cells.

use grundy_lanes::{Isa, Lanes, MAX_WIDTH, Task};

use super::marks::Marks;
use super::one_hot::{Columns, PAGE};
use super::segment::{Missing, value_at};
use crate::store::Lane;

const LANES: usize = MAX_WIDTH;

/// Fewer amounts are applied heap by heap.
const LEAST_AMOUNTS: usize = 32;

/// How many amounts have their cells fetched together.
const BATCH: usize = 64;

/// The options of a block of heaps by the amounts `near..far`.
#[derive(Debug, Default)]
pub struct Lookahead {
    first_heap: usize,
    near: usize,
    far: usize,
    last_asked: usize,
    /// For every eight values, a byte for each heap: those of them that it has as options.
    packed: Vec<[u8; LANES]>,
    /// The same with a byte for each value, for cells that vectors do not suit.
    seen: Vec<[u8; LANES]>,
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
            let pays = is_in_a_sweep && amounts.len() >= LEAST_AMOUNTS && marks.stamps.len() <= 8 * amounts.len();
            (self.first_heap, self.near, self.far) = (heap, 0, 0);
            let near = amounts.partition_point(|&amount| amount < LANES);
            if pays && self.look_ahead(cells, &amounts[near..], marks.stamps.len()).is_some() {
                (self.near, self.far) = (near, amounts.len());
            }
        }
        self.last_asked = heap;
        if self.far > 0 {
            let lane = heap - self.first_heap;
            let word = |rows: &[[u8; LANES]; 8]| u64::from_le_bytes(std::array::from_fn(|row| rows[row][lane % LANES]));
            marks.merge_words(self.packed.as_chunks().0.iter().map(word));
        }
        for amount in amounts[..self.near].iter().chain(&amounts[self.far..]) {
            value_at(cells, heap - amount)?.inspect(|&value| marks.insert(value));
        }
        Ok(())
    }

    /// Fills the block, unless some cell is not worked out. `limit` is a power of two above every value.
    fn look_ahead<L: Lane>(&mut self, cells: &[L], amounts: &[usize], limit: usize) -> Option<()> {
        self.packed.clear();
        self.seen.clear();
        let (isa, mut rows) = (Isa::chosen_or_portable(), [[0; LANES]; BATCH]);
        for batch in amounts.chunks(BATCH) {
            let (rows, first_heap) = (&mut rows[..batch.len()], self.first_heap);
            match isa.run(Fetch { cells, first_heap, amounts: batch, rows }) {
                Some(greatest) => {
                    let bytes = (usize::from(greatest) / PAGE + 1) * PAGE / 8;
                    self.packed.resize(bytes.max(self.packed.len()), [0; LANES]);
                    isa.run(Columns { rows, sets: &mut self.packed[..bytes] });
                }
                None => self.scatter(cells, batch, limit)?,
            }
        }
        self.packed.resize(self.packed.len().max(self.seen.len() / 8), [0; LANES]);
        for (bytes, rows) in self.packed.iter_mut().zip(self.seen.chunks(8)) {
            for (bit, row) in rows.iter().enumerate() {
                bytes.iter_mut().zip(row).for_each(|(byte, is_seen)| *byte |= is_seen << bit);
            }
        }
        Some(())
    }

    /// Notes the options by some amounts one at a time.
    fn scatter<L: Lane>(&mut self, cells: &[L], amounts: &[usize], limit: usize) -> Option<()> {
        self.seen.resize(limit, [0; LANES]);
        let mask = (limit - 1) & (L::FLAG as usize - 1);
        let seen = &mut self.seen[..=mask];
        for amount in amounts {
            let options: &[L; LANES] = cells[self.first_heap - amount..].first_chunk()?;
            if options.iter().fold(u32::MAX, |all, &cell| all & cell.into()) >= L::FLAG {
                options.iter().enumerate().for_each(|(lane, &cell)| seen[cell.into() as usize & mask][lane] = 1);
                continue;
            }
            for (lane, cell) in options.iter().enumerate() {
                value_at(std::slice::from_ref(cell), 0).ok()?.inspect(|&value| seen[value as usize][lane] = 1);
            }
        }
        Some(())
    }
}

/// Puts the values that each amount reaches in a row of bytes, by loops that the compiler vectorises.
struct Fetch<'a, L> {
    cells: &'a [L],
    first_heap: usize,
    amounts: &'a [usize],
    rows: &'a mut [[u8; LANES]],
}

impl<L: Lane> Task for Fetch<'_, L> {
    /// The greatest value, if every cell holds one that fits a byte.
    type Output = Option<u8>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Option<u8> {
        // This way a cell without a value is greater than any with one.
        let (flag, mut greatest) = (L::narrow(L::FLAG), [L::zeroed(); LANES]);
        for (row, amount) in self.rows.iter_mut().zip(self.amounts) {
            let options: [L; LANES] = *self.cells[self.first_heap - amount..].first_chunk()?;
            for lane in 0..LANES {
                let value = options[lane] ^ flag;
                (row[lane], greatest[lane]) = (Into::<u32>::into(value) as u8, greatest[lane].max(value));
            }
        }
        let greatest = greatest.into_iter().fold(L::zeroed(), Ord::max);
        u8::try_from(Into::<u32>::into(greatest)).ok().filter(|_| greatest < flag)
    }
}
