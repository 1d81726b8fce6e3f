//! The long moves. They reach only heaps that were settled well before, so their options are marked ahead of time.

use grundy_core::{Budget, Result, Values};
use grundy_lanes::{Isa, Lanes, MAX_WIDTH, Task};
use rayon::prelude::*;

use super::history::{History, PACKED_GROUPS};
use super::moves::{Move, Moves, RareHeap, Sets, Split, add_to_group};
use crate::HeapGame;
use crate::colouring::Colouring;

/// The heaps that one job marks.
pub(super) const CHUNK: usize = 128;

/// Splitting digits share their marks if they are at most this far apart.
const LONGEST_LAG: usize = 32;

/// Rare heaps from here on are few and far apart, so each of their moves waits for memory. They read a packed history.
const DISTANT: usize = if cfg!(test) { 400 } else { 1 << 15 };

/// The groups of one job, where jobs are shared among threads.
const SHARED_GROUPS: usize = 4;

/// The low and the high bytes of a set in one group, for each heap of a chunk. A vector may start at any heap.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([[u8; CHUNK + MAX_WIDTH]; 2]);

/// The options that the long moves give to a stripe of heaps.
#[derive(Default)]
pub(super) struct Marks {
    pub first_heap: usize,
    /// How many groups of indices are marked.
    pub groups: usize,
    /// How many of the rare heaps have their long moves in these marks.
    pub rare_heaps: usize,
    /// How many heaps each chunk serves.
    chunk_heaps: usize,
    /// By chunk: a row of common indices for each group, then a row of rare ones for each.
    rows: Vec<Row>,
    /// A heap has the marks of the lanes this far beyond its place: one lane for each take that shares them.
    leads: Vec<usize>,
}

/// The marks from one heap to the end of its chunk.
#[derive(Clone, Copy)]
pub(super) struct MarksFrom<'a> {
    marks: &'a Marks,
    first_row: usize,
    place: usize,
    pub heaps: usize,
}

impl Marks {
    /// The marks of at most `heaps` heaps from `first_heap` on.
    #[inline(always)]
    pub fn starting_at(&self, first_heap: usize, heaps: usize) -> MarksFrom<'_> {
        let (mut first_row, mut place) = (0, first_heap - self.first_heap);
        if place >= self.chunk_heaps {
            (first_row, place) = (place / self.chunk_heaps * 2 * self.groups, place % self.chunk_heaps);
        }
        MarksFrom { marks: self, first_row, place, heaps: heaps.min(self.chunk_heaps - place) }
    }
}

impl MarksFrom<'_> {
    #[inline(always)]
    pub fn common<L: Lanes>(self, group: usize) -> Sets<L> {
        self.sets(group)
    }

    #[inline(always)]
    pub fn rare<L: Lanes>(self, group: usize) -> Sets<L> {
        self.sets(self.marks.groups + group)
    }

    #[inline(always)]
    fn sets<L: Lanes>(self, row: usize) -> Sets<L> {
        let (Row([low, high]), mut sets) = (&self.marks.rows[self.first_row + row], [L::splat(0); 2]);
        for lead in &self.marks.leads {
            let lane = (self.place + lead) % CHUNK;
            sets = [sets[0].or(L::load(&low[lane..])), sets[1].or(L::load(&high[lane..]))];
        }
        sets
    }
}

/// Which marks to make.
#[derive(Clone, Copy)]
pub(super) struct Stripe {
    pub first_heap: usize,
    pub chunks: usize,
    pub groups: usize,
}

/// The splits whose fixed part is at least the horizon.
///
/// Taking one token more from the next heap leaves the same splits. So, where the digits are close together, only the
/// least take is listed, and the other takes copy its marks from the heaps just before.
pub(super) struct LongMoves {
    takes: Vec<usize>,
    /// How far back the copies come from, in ascending order from 0.
    lags: Vec<usize>,
    /// With `distant`, every long move to a common option that the first `rare_heaps` rare heaps give.
    exact: Moves,
    distant: Moves,
    packed: History<PACKED_GROUPS>,
    pub rare_heaps: usize,
    /// By group: some moves that often give its rare options.
    pub witnesses: Vec<Moves>,
}

impl LongMoves {
    pub fn new(game: &HeapGame, colouring: Colouring) -> LongMoves {
        let mut takes: Vec<usize> = game.takes(2).iter().collect();
        let mut lags: Vec<usize> = takes.iter().map(|take| take - takes[0]).collect();
        if LongMoves::listed_takes(game) == 1 {
            takes.truncate(1)
        } else {
            lags.truncate(1)
        }
        LongMoves {
            takes,
            lags,
            exact: Moves::default(),
            distant: Moves::default(),
            packed: History::new(colouring),
            rare_heaps: 0,
            witnesses: Vec::new(),
        }
    }

    /// How many moves each rare heap adds.
    pub fn listed_takes(game: &HeapGame) -> usize {
        let takes = game.takes(2);
        if takes.iter().next().is_some_and(|least| takes.largest() - least <= LONGEST_LAG) { 1 } else { takes.count() }
    }

    pub fn add_rare_heap(&mut self, rare: RareHeap) {
        let moves = if rare.heap < DISTANT { &mut self.exact } else { &mut self.distant };
        moves.extend(self.takes.iter().map(|take| Move { distance: rare.heap + take, index: rare.index }));
    }

    /// Brings the packed history up to date, if any move reads it.
    pub fn follow(&mut self, values: Values<'_>, budget: &Budget) -> Result<()> {
        if self.distant.len == 0 {
            return Ok(());
        }
        self.packed.follow(values, self.distant.reach + self.longest_lag(), budget)
    }

    pub fn add_witness(&mut self, group: usize, split: Split) {
        let take = if let [least] = self.takes[..] { least } else { split.take };
        add_to_group(&mut self.witnesses, group, Split { take, ..split }.into());
    }

    /// How many takes each listed move serves.
    pub fn shared_takes(&self) -> usize {
        self.lags.len()
    }

    fn longest_lag(&self) -> usize {
        self.lags[self.lags.len() - 1]
    }

    /// How many heaps a chunk serves. Its other lanes come before them, to be copied from.
    pub fn chunk_heaps(&self) -> usize {
        CHUNK - self.longest_lag()
    }

    /// How far back the history that is passed to `mark` must go.
    pub fn reach(&self) -> usize {
        self.witnesses.iter().map(|moves| moves.reach).fold(self.exact.reach, usize::max) + self.longest_lag()
    }

    /// How many passes of one move over one group each heap takes.
    pub fn passes(&self, groups: usize) -> usize {
        groups * (self.exact.len + self.distant.len)
            + self.witnesses.iter().take(groups).map(|moves| moves.len).sum::<usize>()
    }

    pub fn mark(&self, history: &History, stripe: Stripe, marks: &mut Marks, isa: Isa, in_parallel: bool) {
        (marks.first_heap, marks.groups) = (stripe.first_heap, stripe.groups);
        (marks.rare_heaps, marks.chunk_heaps) = (self.rare_heaps, self.chunk_heaps());
        if marks.leads.is_empty() {
            marks.leads.extend(self.lags.iter().map(|lag| self.longest_lag() - lag));
        }
        marks.rows.resize(stripe.chunks * 2 * stripe.groups, Row([[0; _]; 2]));
        let mark_rows = |number: usize, first_group: usize, rows: &mut [Row]| {
            let first_heap = stripe.first_heap + number / 2 * self.chunk_heaps() - self.longest_lag();
            isa.run(MarkRows { long: self, history, first_heap, common: number.is_multiple_of(2), first_group, rows });
        };
        if in_parallel {
            marks.rows.par_chunks_mut(stripe.groups).enumerate().with_max_len(1).for_each(|(number, rows)| {
                let shares = rows.par_chunks_mut(SHARED_GROUPS).enumerate().with_max_len(1);
                shares.for_each(|(share, rows)| mark_rows(number, share * SHARED_GROUPS, rows));
            });
        } else {
            for number in 0..2 * stripe.chunks {
                mark_rows(number, 0, &mut marks.rows[number * stripe.groups..][..stripe.groups]);
            }
        }
    }
}

/// Fills the rows of some groups, for one chunk and colour.
struct MarkRows<'a> {
    long: &'a LongMoves,
    history: &'a History,
    first_heap: usize,
    common: bool,
    first_group: usize,
    rows: &'a mut [Row],
}

impl Task for MarkRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for Row(halves) in &mut *self.rows {
            halves.iter_mut().for_each(|bytes| bytes[..CHUNK].fill(0));
        }
        if L::WIDTH == MAX_WIDTH { self.mark::<L, 2>() } else { self.mark::<L, 4>() }
    }
}

impl<'a> MarkRows<'a> {
    #[inline(always)]
    fn mark<L: Lanes, const VECTORS: usize>(mut self) {
        let (long, common) = (self.long, self.common);
        self.add::<L, VECTORS, 1>(
            self.history,
            |group| if common { Some(&long.exact) } else { long.witnesses.get(group) },
        );
        if common {
            self.add::<L, VECTORS, PACKED_GROUPS>(&long.packed, |_| Some(&long.distant));
        }
    }

    #[inline(always)]
    fn add<L: Lanes, const VECTORS: usize, const SHARED: usize>(
        &mut self,
        history: &History<SHARED>,
        moves_of: impl Fn(usize) -> Option<&'a Moves>,
    ) {
        // All groups read one plane of the history before the next, while it is in the fastest cache.
        for left in 0..history.groups() {
            for (group, Row([low, high])) in (self.first_group..).zip(&mut *self.rows) {
                let Some(moves) = moves_of(group) else { break };
                for first in (0..CHUNK / (VECTORS * L::WIDTH)).map(|piece| piece * VECTORS * L::WIDTH) {
                    let mut marks = [[L::splat(0); 2]; VECTORS];
                    for (vector, marks) in marks.iter_mut().enumerate() {
                        let lane = first + vector * L::WIDTH;
                        *marks = [L::load(&low[lane..]), L::load(&high[lane..])];
                    }
                    moves.mark_from(history, self.first_heap + first, [left, group], &mut marks);
                    for (vector, marks) in marks.into_iter().enumerate() {
                        marks[0].store(&mut low[first + vector * L::WIDTH..]);
                        marks[1].store(&mut high[first + vector * L::WIDTH..]);
                    }
                }
            }
        }
    }
}
