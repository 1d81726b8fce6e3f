//! Subtracting a long list of amounts.
//!
//! Heap by heap, each amount touches another line of the cache. But an amount of at least [`LANES`] reaches only
//! finished cells from the next [`LANES`] heaps, so it is applied to all of them at once, reading adjacent cells.

use bytemuck::cast_slice;
use grundy_lanes::{Isa, Lanes, MAX_WIDTH, Task};

use super::marks::Marks;
use super::one_hot::{Columns, PAGE, Transpose};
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
    /// Both together, with a word for every 64 values and each heap.
    words: Vec<[[u8; 8]; LANES]>,
}

impl Lookahead {
    /// Marks the value of `heap - amount` for each amount. They ascend, none exceeds the heap, and from one call to the
    /// next the list only changes its length.
    #[inline]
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
            marks.merge_words(self.words.iter().map(|page| u64::from_le_bytes(page[lane % LANES])));
        }
        for rest in [&amounts[..self.near], &amounts[self.far..]] {
            for amount in rest {
                value_at(cells, heap - amount)?.inspect(|&value| marks.insert(value));
            }
        }
        Ok(())
    }

    /// Fills the block, unless some cell is not worked out. `limit` is a power of two above every value.
    #[inline(never)]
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
        self.words.resize(self.packed.len() / 8, [[0; 8]; LANES]);
        isa.run(Transpose { sets: &self.packed, words: &mut self.words });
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

/// Puts the values that each amount reaches in a row of bytes.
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
        // The bytes of two or four cells, lowest first: their flags, and the bits that a byte's value leaves alone.
        let (flags, upper) = match size_of::<L>() {
            1 => (V::splat(0x80), V::splat(0x80)),
            2 if cfg!(target_endian = "little") => (V::repeat(0x8000_8000), V::repeat(0xFF00_FF00)),
            _ => return None,
        };
        let mut any = V::splat(0);
        for (row, amount) in self.rows.iter_mut().zip(self.amounts) {
            let bytes: &[u8] = cast_slice(self.cells[self.first_heap - amount..].first_chunk::<LANES>()?);
            for lane in (0..LANES).step_by(V::WIDTH) {
                let first = V::load(&bytes[lane * size_of::<L>()..]).xor(flags);
                let last = V::load(&bytes[(lane + V::WIDTH) * size_of::<L>() - V::WIDTH..]).xor(flags);
                any = any.or(first).or(last);
                if size_of::<L>() == 1 { first } else { first.even_lanes(last) }.store(&mut row[lane..]);
            }
        }
        if any.and(upper).nonzero() != 0 {
            return None;
        }
        Some(self.rows.as_flattened().iter().fold(0, |greatest, &value| greatest.max(value)))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::store::ABSENT;

    /// Cells with values below a random limit, among which a few parts may not exist.
    fn random_cells<L: Lane>(rng: &mut Rng, count: usize) -> Vec<L> {
        let (limit, rarity) = (L::FLAG.min(rng.u32(1..400)), rng.u32(1..20_000));
        (0..count)
            .map(|_| L::narrow(if rng.u32(..rarity) == 0 { ABSENT } else { L::FLAG + rng.u32(..limit) }))
            .collect()
    }

    fn check_rows<L: Lane>(rng: &mut Rng) {
        let (cells, amounts) = (random_cells::<L>(rng, 300), [64, 65, 199]);
        let value = |index: usize| u8::try_from(value_at(&cells, index).ok()??).ok();
        let expected: Option<Vec<u8>> =
            amounts.iter().flat_map(|amount| (200 - amount..).take(LANES)).map(value).collect();
        for isa in Isa::usable().into_iter().chain([Isa::Emulated]) {
            let mut rows = [[0; LANES]; 3];
            let greatest = isa.run(Fetch { cells: &cells, first_heap: 200, amounts: &amounts, rows: &mut rows });
            assert_eq!(greatest.map(|_| rows.concat()), expected, "{isa:?}");
            assert_eq!(greatest, expected.iter().flatten().copied().max(), "{isa:?}");
        }
    }

    #[test]
    fn rows_hold_the_values_that_fit_a_byte() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..300 {
            check_rows::<u8>(&mut rng);
            check_rows::<u16>(&mut rng);
        }
    }

    fn check_sweep<L: Lane>(rng: &mut Rng) {
        let (cells, mut marks, mut lookahead) = (random_cells::<L>(rng, 1200), Marks::default(), Lookahead::default());
        let amounts: Vec<usize> = (1..1000).filter(|_| rng.u8(..3) > 0).collect();
        for heap in 900..1100 {
            let amounts = &amounts[..amounts.partition_point(|&amount| amount <= heap)];
            let mut expected = [false; 512];
            amounts
                .iter()
                .filter_map(|amount| value_at(&cells, heap - amount).ok()?)
                .for_each(|value| expected[value as usize] = true);
            marks.prepare(512);
            assert!(lookahead.mark(&cells, heap, amounts, &mut marks).is_ok());
            assert_eq!(std::array::from_fn(|value| marks.has(value)), expected, "{heap}");
            assert_eq!(Some(marks.mex()), expected.iter().position(|is_option| !is_option), "{heap}");
        }
        assert!(lookahead.far > 0);
    }

    #[test]
    fn a_sweep_marks_the_options_of_each_heap() {
        let mut rng = Rng::with_seed(2);
        for _ in 0..12 {
            check_sweep::<u8>(&mut rng);
            check_sweep::<u16>(&mut rng);
            check_sweep::<u32>(&mut rng);
        }
    }
}
