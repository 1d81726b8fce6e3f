//! The sparse-space kernel. It is exact whatever the colouring; a good one only makes it fast.
//!
//! A split gives a common option only if one of its parts is a rare heap, so the short list of rare heaps gives the
//! least missing common value. That is the heap's value if every smaller rare value is an option too. *Witness* moves,
//! first [guessed](seed) and then [learned](witness), show most of those, and a [`scan`] of the splits decides the rest.
//! A rare value with no split is the heap's value.
//!
//! Values are handled by their [index](Colouring::index) within their colour. Moves are applied in three ways:
//!
//! | Move | When | Where |
//! | --- | --- | --- |
//! | long: back beyond the *horizon* | ahead of time, for a *stripe* of heaps, on any thread | [`ahead`] |
//! | short | just before each *block*, one heap a lane | [`settle`] |
//! | near: within the block | heap by heap | [`near`] |

mod ahead;
mod candidates;
mod history;
mod moves;
mod near;
mod scan;
mod seed;
mod settle;
mod witness;

use grundy_core::{Result, ValueList, Values};

use self::ahead::{CHUNK, LongMoves, Marks, Stripe};
use self::history::{GROUP, History};
pub(super) use self::moves::VALUE_LIMIT;
use self::moves::cycles_for;
use self::settle::Settler;
use super::context::{Context, SLICE};
use crate::HeapGame;
use crate::colouring::Colouring;

/// How many of the latest values tell which indices are worth marking.
const SAMPLE: usize = 4096;

/// A stripe that is shared among threads should take about this many cycles, to dwarf the cost of handing it over.
const SHARED_STRIPE_CYCLES: u64 = 400_000;

/// With fewer cycles a heap than this, most of the work must be done in order, and threads do not pay.
const LEAST_SHARED_CYCLES: u64 = 150;

/// The rough cycles that each heap takes besides its moves.
const CYCLES_PER_HEAP: u64 = 20;

/// How a sparse kernel is set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub colouring: Colouring,
    /// How many chunks are marked ahead at a time.
    pub chunks: usize,
    /// Whether the next stripe is marked on other threads while this one is settled.
    pub pipelined: bool,
}

impl Layout {
    /// Shares the work if a heap takes enough `cycles`, and the table is long enough, for that to pay.
    pub fn new(colouring: Colouring, cycles: u64, count: usize, threads: usize) -> Layout {
        let chunks = ((SHARED_STRIPE_CYCLES / cycles) as usize / CHUNK).next_power_of_two().max(2);
        let pipelined = threads > 1 && cycles >= LEAST_SHARED_CYCLES && count >= 32 * chunks * CHUNK;
        Layout { colouring, chunks: if pipelined { chunks } else { 1 }, pipelined }
    }

    fn horizon(self) -> usize {
        self.chunks * CHUNK * if self.pipelined { 2 } else { 1 }
    }

    /// Whether the kernel can go on from `count` values: every later rare heap must have only long moves, and every
    /// amount must leave a heap.
    pub fn can_start(self, game: &HeapGame, count: usize) -> bool {
        count > 2 * self.horizon().max(game.largest_take())
    }
}

/// # Complexity
///
/// For a heap, O(r v / 16) byte operations for r rare heaps and values below v, and the scans. A new rare heap n costs O(n).
pub(super) struct Sparse {
    pub layout: Layout,
    settler: Settler,
    long: LongMoves,
    /// What other threads read while the settler extends its own history.
    shared_history: History,
    /// How many groups were given their first witnesses.
    seeded: usize,
    /// Whether every value is below [`VALUE_LIMIT`]. If not, the kernel cannot go on.
    pub fits: bool,
}

impl Sparse {
    pub fn new(game: &HeapGame, values: Values<'_>, layout: Layout) -> Sparse {
        let settler = Settler::new(game, values, layout.colouring, layout.horizon());
        Sparse {
            layout,
            settler,
            long: LongMoves::new(game, layout.colouring),
            shared_history: History::new(layout.colouring),
            seeded: 0,
            fits: true,
        }
    }

    /// Rough cycles a heap after `values`, of which `rare_heaps` are rare.
    pub fn estimate(context: Context<'_>, values: Values<'_>, colouring: Colouring, rare_heaps: usize) -> u64 {
        let sample = sample(values);
        let largest = values.slice(sample.clone()).summary().max as usize;
        let groups = largest / 2 / GROUP + 1;
        let passes = groups * (rare_heaps * LongMoves::listed_takes(context.game) + 3 * largest);
        // A new rare heap takes a full scan, and comes with many scans for values that are nearly missing.
        let new_rare = sample.clone().filter(|&heap| !colouring.is_common(values.at(heap), heap)).count();
        let scans = new_rare * (3000 + 120 * largest + values.len() / 8 * context.game.takes(2).count()) / sample.len();
        CYCLES_PER_HEAP + cycles_for(context.isa, passes) + scans as u64
    }

    pub fn rare_heaps(&self) -> usize {
        self.settler.rare.len()
    }

    pub fn last_rare(&self) -> Option<usize> {
        self.settler.rare.last().map(|rare| rare.heap)
    }

    pub fn advance(&mut self, context: Context<'_>, table: &mut ValueList, count: usize) -> Result<u64> {
        let (chunks, pipelined) = (self.layout.chunks, self.layout.pipelined && context.threads > 1);
        let (groups, heaps) = (self.choose_groups(context, table.values()), chunks * self.long.chunk_heaps());
        if groups > self.seeded {
            self.settler.witnesses.seed(context, table.values(), self.seeded..groups, self.long.shared_takes());
            self.seeded = groups;
        }
        let (mut marks, mut next_marks) = (Marks::default(), Marks::default());
        let mut cycles = 0;
        while self.fits && table.len() < count && cycles < SLICE * context.threads as u64 {
            self.prepare(context, table.values(), pipelined)?;
            let (settler, long) = (&mut self.settler, &self.long);
            let stripe = Stripe { first_heap: table.len(), chunks, groups };
            if marks.first_heap != stripe.first_heap {
                long.mark(&settler.history, stripe, &mut marks, context.isa, pipelined);
            }
            let next = Stripe { first_heap: stripe.first_heap + heaps, ..stripe };
            let mut settle = || settler.settle(context, table, &marks, count.min(next.first_heap));
            if pipelined {
                let mark_next = || long.mark(&self.shared_history, next, &mut next_marks, context.isa, true);
                self.fits = rayon::join(settle, mark_next).0?;
                std::mem::swap(&mut marks, &mut next_marks);
            } else {
                self.fits = settle()?;
            }
            settler.witnesses.forgive(&long.witnesses, cycles_for(context.isa, heaps));
            cycles += std::mem::take(&mut settler.cycles) + std::mem::take(&mut settler.witnesses.cycles);
            cycles += heaps as u64 * CYCLES_PER_HEAP + cycles_for(context.isa, heaps * long.passes(groups));
        }
        Ok(cycles)
    }

    /// Takes over the long moves that the last stripe found, and brings the histories up to date.
    fn prepare(&mut self, context: Context<'_>, values: Values<'_>, pipelined: bool) -> Result<()> {
        let (settler, long, horizon) = (&mut self.settler, &mut self.long, self.layout.horizon());
        let new_rare = settler.rare[long.rare_heaps..].iter();
        new_rare.filter(|rare| rare.heap >= horizon).for_each(|&rare| long.add_rare_heap(rare));
        long.rare_heaps = settler.rare.len();
        settler.witnesses.new_long.drain(..).for_each(|(group, split)| long.add_witness(group, split));
        long.follow(values, context.budget)?;
        let reach = long.reach().max(settler.reach(context.game));
        if pipelined {
            self.shared_history.follow(values, reach, context.budget)?;
        }
        settler.history.follow(values, reach, context.budget)
    }

    /// How many groups to mark: one more costs every heap a pass, and spares the heaps in it a slow path.
    fn choose_groups(&mut self, context: Context<'_>, values: Values<'_>) -> usize {
        let frequencies = &mut self.settler.witnesses.frequencies;
        frequencies.clear();
        for index in sample(values).map(|heap| self.layout.colouring.index(values.at(heap)) as usize) {
            frequencies.resize(frequencies.len().max(index + 1), 0);
            frequencies[index] += 1;
        }
        let rare_heaps = self.settler.rare.len();
        let passes = sample(values).len() * (rare_heaps * LongMoves::listed_takes(context.game) + 20);
        let slow_path = 3000 + 20 * (rare_heaps * context.game.takes(2).count()) as u64;
        let cost = |groups: usize| {
            let beyond: u32 = frequencies.iter().skip(groups * GROUP).sum();
            cycles_for(context.isa, groups * passes) + u64::from(beyond) * slow_path
        };
        (1..=frequencies.len().div_ceil(GROUP)).min_by_key(|&groups| cost(groups)).unwrap_or(1)
    }
}

/// The latest heaps; at least one.
fn sample(values: Values<'_>) -> std::ops::Range<usize> {
    values.len() - (values.len() / 4).clamp(1, SAMPLE)..values.len()
}
