//! The long moves. They reach only heaps that were settled well before, so their options are marked ahead of time.

use rayon::prelude::*;

use super::history::History;
use super::moves::{
    GROUPS_PER_WORD, Move, Moves, RareHeap, Split, Word, add_to_group, mark_by_group, own_lists, same_list,
};
use crate::HeapGame;
use grundy_lanes::{Isa, Lanes, MAX_WIDTH, Task};

/// The heaps that one job marks.
pub(super) const CHUNK: usize = 128;

/// Splitting digits share their marks if they are at most this far apart.
const LONGEST_LAG: usize = 32;

/// One word of indices for each heap of a chunk.
type Row = [Word; CHUNK];

/// The options that the long moves give to a stripe of heaps.
#[derive(Default)]
pub(super) struct Marks {
    pub first_heap: usize,
    /// How many groups of indices are marked.
    pub groups: usize,
    /// How many of the rare heaps have their long moves in these marks.
    pub rare_heaps: usize,
    /// How many heaps of each row are in use.
    chunk_heaps: usize,
    /// By chunk and word: a row of common indices, then a row of rare ones.
    rows: Vec<Row>,
}

/// The marks from one heap to the end of its chunk.
#[derive(Clone, Copy)]
pub(super) struct MarksFrom<'a> {
    rows: &'a [Row],
    place: usize,
    pub heaps: usize,
}

impl Marks {
    pub fn words(&self) -> usize {
        self.groups.div_ceil(GROUPS_PER_WORD)
    }

    /// The marks of at most `heaps` heaps from `first_heap` on.
    #[inline(always)]
    pub fn starting_at(&self, first_heap: usize, heaps: usize) -> MarksFrom<'_> {
        let (mut rows, mut place) = (&self.rows[..], first_heap - self.first_heap);
        if place >= self.chunk_heaps {
            (rows, place) = (&rows[place / self.chunk_heaps * 2 * self.words()..], place % self.chunk_heaps);
        }
        MarksFrom { rows, place, heaps: heaps.min(self.chunk_heaps - place) }
    }
}

impl<'a> MarksFrom<'a> {
    #[inline(always)]
    pub fn common(self, word: usize) -> &'a [Word] {
        &self.rows[2 * word][self.place..][..self.heaps]
    }

    #[inline(always)]
    pub fn rare(self, word: usize) -> &'a [Word] {
        &self.rows[2 * word + 1][self.place..][..self.heaps]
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
    /// Every long move to a common option that the first `rare_heaps` rare heaps give.
    exact: Moves,
    pub rare_heaps: usize,
    /// By group: some moves that often give its rare options.
    pub witnesses: Vec<Moves>,
}

impl LongMoves {
    pub fn new(game: &HeapGame) -> LongMoves {
        let mut takes: Vec<usize> = game.takes(2).iter().collect();
        let mut lags: Vec<usize> = takes.iter().map(|take| take - takes[0]).collect();
        if LongMoves::listed_takes(game) == 1 {
            takes.truncate(1)
        } else {
            lags.truncate(1)
        }
        LongMoves { takes, lags, exact: Moves::default(), rare_heaps: 0, witnesses: Vec::new() }
    }

    /// How many moves each rare heap adds.
    pub fn listed_takes(game: &HeapGame) -> usize {
        let takes = game.takes(2);
        if takes.iter().next().is_some_and(|least| takes.largest() - least <= LONGEST_LAG) { 1 } else { takes.count() }
    }

    pub fn add_rare_heap(&mut self, rare: RareHeap) {
        self.exact.extend(self.takes.iter().map(|take| Move { distance: rare.heap + take, index: rare.index }));
    }

    pub fn add_witness(&mut self, group: usize, split: Split) {
        let take = if let [least] = self.takes[..] { least } else { split.take };
        add_to_group(&mut self.witnesses, group, Split { take, ..split }.into());
    }

    fn longest_lag(&self) -> usize {
        self.lags[self.lags.len() - 1]
    }

    /// How many heaps a chunk serves. Its other lanes come before them, to be copied from.
    pub fn chunk_heaps(&self) -> usize {
        CHUNK - self.longest_lag()
    }

    pub fn reach(&self) -> usize {
        self.witnesses.iter().map(|moves| moves.reach).fold(self.exact.reach, usize::max) + self.longest_lag()
    }

    /// How many passes of one move over one group each heap takes.
    pub fn passes(&self, groups: usize) -> usize {
        groups * self.exact.len + self.witnesses.iter().take(groups).map(|moves| moves.len).sum::<usize>()
    }

    pub fn mark(&self, history: &History, stripe: Stripe, marks: &mut Marks, isa: Isa, in_parallel: bool) {
        (marks.first_heap, marks.groups) = (stripe.first_heap, stripe.groups);
        (marks.rare_heaps, marks.chunk_heaps) = (self.rare_heaps, self.chunk_heaps());
        let rows = 2 * marks.words();
        marks.rows.resize(stripe.chunks * rows, [Word::default(); CHUNK]);
        let mark_row = |(number, row): (usize, &mut Row)| {
            let first_heap = stripe.first_heap + number / rows * self.chunk_heaps() - self.longest_lag();
            isa.run(MarkRow { long: self, history, first_heap, groups: stripe.groups, number: number % rows, row });
        };
        if in_parallel {
            marks.rows.par_iter_mut().enumerate().with_max_len(1).for_each(mark_row);
        } else {
            marks.rows.iter_mut().enumerate().for_each(mark_row);
        }
    }
}

/// Fills one row of a chunk's marks.
struct MarkRow<'a> {
    long: &'a LongMoves,
    history: &'a History,
    first_heap: usize,
    groups: usize,
    number: usize,
    row: &'a mut Row,
}

impl Task for MarkRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let MarkRow { long, history, first_heap, groups, number, row } = self;
        let (word, common) = (number / 2, number % 2 == 0);
        let lists =
            if common { same_list(&long.exact, word, groups) } else { own_lists(&long.witnesses, word, groups) };
        if L::WIDTH == MAX_WIDTH && common {
            // There are registers enough to mark all groups of the word in one pass.
            for (vector, words) in row.chunks_mut(L::WIDTH).enumerate() {
                long.exact.mark_word::<L>(history, first_heap + vector * L::WIDTH, word, groups, words);
            }
        } else if L::WIDTH == MAX_WIDTH {
            mark_by_group::<L, 2>(lists, history, first_heap, word, row);
        } else {
            for (piece, words) in row.chunks_mut(4 * L::WIDTH).enumerate() {
                mark_by_group::<L, 4>(lists, history, first_heap + piece * 4 * L::WIDTH, word, words);
            }
        }
        if let [earlier @ .., longest] = &long.lags[..]
            && !earlier.is_empty()
        {
            // Each heap moves to the lane of its longest lag, whose marks it thus has already.
            let listed = *row;
            earlier.iter().for_each(|lag| merge(row, &listed[longest - lag..]));
        }
    }
}

/// Adds each of `others` to its counterpart in `words`.
#[inline(always)]
pub(super) fn merge(words: &mut [Word], others: &[Word]) {
    for (word, other) in words.iter_mut().zip(others) {
        *word = (u64::from_ne_bytes(*word) | u64::from_ne_bytes(*other)).to_ne_bytes();
    }
}
