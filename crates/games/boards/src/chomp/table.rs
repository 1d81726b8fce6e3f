//! The values of all the bars inside one bar, in a dense table.
//!
//! A bar is a *top* of its first rows and a *foot* of the rest. The bars that share a top are neighbours in the table,
//! and are solved together: a bite in the top takes them all to another such block, which is read in one sweep.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use grundy_core::{Budget, Error, Result, StopReason, in_parallel};
use grundy_graph::Adjacency;

use super::bar::Chomp;
use super::ranking::Ranking;

/// Threads share the table out in this many runs at most.
const RUNS: usize = if cfg!(test) { 30 } else { 20_000 };
/// A table with fewer entries is filled on one thread.
const SMALL_TABLE: usize = if cfg!(test) { 0 } else { 1 << 16 };
/// The feet are as tall as they can be while the option sets of one block stay this small, in bytes.
const BLOCK_BYTES: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };

/// The value after each of the bar's bites, and how many bars were solved.
pub(super) fn values_after_bites(bar: &Chomp, budget: &Budget) -> Result<(Vec<u32>, u64)> {
    // Long rows make long sweeps, so a tall bar is laid on its side.
    let is_tall = bar.rows.len() > bar.rows[0] as usize;
    let laid = if is_tall { bar.transposed() } else { bar.clone() };
    let ranking = Ranking::new(&laid.rows).ok_or_else(too_many_bars)?;
    let bites = bar.bites().map(|(row, column)| if is_tall { (column, row) } else { (row, column) });
    let ranks = bites.map(|bite| ranking.rank(&laid.bitten(bite).rows));
    let values = if bar.rows.iter().sum::<u32>() <= 256 {
        Table::<AtomicU8>::new(&ranking, budget)?.solve(ranks)?
    } else {
        Table::<AtomicU16>::new(&ranking, budget)?.solve(ranks)?
    };
    Ok((values, ranking.count as u64 - 1))
}

fn too_many_bars() -> Error {
    Error::stopped(StopReason::Memory).reached(|| "the table of smaller bars would not fit".into())
}

/// An entry of the table. A value is less than the number of cells, so small bars need only a byte.
trait Entry: Default + Sync {
    fn get(&self) -> usize;
    fn set(&self, value: usize);
}

impl Entry for AtomicU8 {
    fn get(&self) -> usize {
        self.load(Relaxed).into()
    }

    fn set(&self, value: usize) {
        self.store(value as u8, Relaxed);
    }
}

impl Entry for AtomicU16 {
    fn get(&self) -> usize {
        self.load(Relaxed).into()
    }

    fn set(&self, value: usize) {
        self.store(value as u16, Relaxed);
    }
}

/// The bars inside the last rows of the whole.
struct Feet<'a> {
    ranking: Ranking<'a>,
    /// For each foot, the foot after each bite, row by row.
    bites: Adjacency,
}

impl<'a> Feet<'a> {
    fn new(whole: &'a [u32], set_size: usize) -> Feet<'a> {
        let candidates = (1..=whole.len()).rev().map_while(|top| Ranking::new(&whole[top..]));
        let fitting = candidates.take_while(|feet| feet.count == 1 || feet.count <= BLOCK_BYTES / set_size);
        let ranking = fitting.take(32).last().expect("a foot of no rows fits");
        let mut bites = Vec::new();
        for rank in 0..ranking.count {
            let foot = Chomp { rows: ranking.unrank(rank) };
            bites.extend(foot.cells().map(|cell| (rank as u32, ranking.rank(&foot.bitten(cell).rows) as u32)));
        }
        Feet { bites: Adjacency::new(ranking.count, bites.into_iter()), ranking }
    }
}

struct Table<'a, E> {
    ranking: &'a Ranking<'a>,
    feet: Feet<'a>,
    /// A set of values is this many bytes, each 1 for a member.
    set_size: usize,
    entries: Vec<E>,
    done: AtomicU64,
    budget: &'a Budget,
}

impl<'a, E: Entry> Table<'a, E> {
    fn new(ranking: &'a Ranking, budget: &'a Budget) -> Result<Table<'a, E>> {
        budget.reserve(ranking.count.saturating_mul(size_of::<E>()))?;
        let mut entries = Vec::new();
        entries.try_reserve_exact(ranking.count).map_err(|_| too_many_bars())?;
        let set_size = (ranking.outer.iter().sum::<u32>() as usize).next_multiple_of(8);
        let feet = Feet::new(ranking.outer, set_size);
        Ok(Table { ranking, feet, set_size, entries, done: AtomicU64::new(0), budget })
    }

    /// Fills the table, and reads the entries at `ranks`.
    fn solve(mut self, ranks: impl Iterator<Item = usize>) -> Result<Vec<u32>> {
        let count = self.ranking.count;
        self.fill()
            .map_err(|stop| stop.reached(|| format!("{} of {count} bars are solved", self.done.load(Relaxed))))?;
        Ok(ranks.map(|rank| self.entries[rank].get() as u32).collect())
    }

    fn top_rows(&self) -> usize {
        self.ranking.outer.len() - self.feet.ranking.outer.len()
    }

    fn fill(&mut self) -> Result<()> {
        // Writing gigabytes takes seconds, so it is done in pieces.
        while self.entries.len() < self.ranking.count {
            self.budget.check()?;
            self.entries.resize_with(self.ranking.count.min(self.entries.len() + (1 << 22)), E::default);
        }
        let shared = self.budget.threads() > 1 && self.ranking.count > SMALL_TABLE;
        let depths = 0..=if shared { self.top_rows().min(32) } else { 0 };
        for runs in depths.map_while(|depth| self.ranking.levels(depth, RUNS)).last().unwrap_or_default() {
            in_parallel(self.budget, runs, |run| self.fill_run(run)).into_iter().collect::<Result<()>>()?;
        }
        Ok(())
    }

    fn fill_run(&self, run: Range<usize>) -> Result<()> {
        let mut top = self.ranking.unrank(run.start);
        top.truncate(self.top_rows());
        let (mut start, mut reported, mut sets) = (run.start, run.start, Vec::new());
        while start < run.end {
            self.bite_top(&top, start, &mut sets);
            start += self.bite_feet(start, &mut sets);
            self.ranking.advance(&mut top);
            let steps = (start - reported) * self.set_size / 32;
            if steps >= 1 << 16 || start == run.end {
                let fresh = (start - std::mem::replace(&mut reported, start)) as u64;
                self.budget.progress(
                    "bars",
                    self.done.fetch_add(fresh, Relaxed) + fresh,
                    Some(self.ranking.count as u64),
                );
                self.budget.spend(steps as u64)?;
            }
        }
        Ok(())
    }

    /// Makes a set for each foot under `top`, of the values after the bites in the top. The block starts at `start`.
    fn bite_top(&self, top: &[u32], start: usize, sets: &mut Vec<u8>) {
        let (size, mut feet) = (self.set_size, 1);
        sets.clear();
        sets.resize(size, 0);
        for column in 0..=top[0] {
            // The bites so far leave the same whether or not a foot reaches this column, so wider feet start from a copy.
            while feet < self.feet.ranking.count_within(column.min(top[top.len() - 1])) {
                let narrower = self.feet.bites.of(feet as u32)[column as usize - 1] as usize;
                sets.extend_from_within(narrower * size..(narrower + 1) * size);
                feet += 1;
            }
            let mut bitten = start;
            for row in (usize::from(column == 0)..top.partition_point(|&length| length > column)).rev() {
                bitten -= self.ranking.before[row][top[row] as usize] - self.ranking.before[row][column as usize];
                for (entry, set) in self.entries[bitten..bitten + feet].iter().zip(sets.chunks_exact_mut(size)) {
                    set[entry.get()] = 1;
                }
            }
        }
    }

    /// Adds the bites in each foot, which stay in the block, and stores each mex. It returns the size of the block.
    fn bite_feet(&self, start: usize, sets: &mut [u8]) -> usize {
        let block = &self.entries[start..start + sets.len() / self.set_size];
        for (foot, set) in sets.chunks_exact_mut(self.set_size).enumerate() {
            for &bitten in self.feet.bites.of(foot as u32) {
                set[block[bitten as usize].get()] = 1;
            }
            block[foot].set(first_zero(set));
        }
        block.len()
    }
}

fn first_zero(set: &[u8]) -> usize {
    let gaps = set.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes) ^ u64::from_le_bytes([1; 8]));
    let (word, gaps) = gaps.enumerate().find(|&(_, gaps)| gaps != 0).expect("a bar has fewer bites than cells");
    8 * word + gaps.trailing_zeros() as usize / 8
}
