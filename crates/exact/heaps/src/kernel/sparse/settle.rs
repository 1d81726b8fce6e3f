//! Settling heaps in order, a vector of them at a time, once the long moves are marked.

use grundy_core::{MexSet, Result, ValueList, Values, Width, each_width};

use super::ahead::{Marks, MarksFrom, merge};
use super::candidates::Candidates;
use super::history::History;
use super::moves::{GROUP, Move, Moves, RareHeap, Split, VALUE_LIMIT, Word, cycles_for, mark_by_group, own_lists};
use super::near::{NearMoves, Row};
use super::witness::Witnesses;
use crate::HeapGame;
use crate::colouring::Colouring;
use crate::kernel::context::Context;
use grundy_lanes::{Lanes, MAX_WIDTH, Task};

/// The part of the kernel that must go through the heaps in order.
pub(super) struct Settler {
    colouring: Colouring,
    /// Splits whose fixed part is at least this large are marked ahead.
    horizon: usize,
    pub history: History,
    pub witnesses: Witnesses,
    /// Every rare heap, in order.
    pub rare: Vec<RareHeap>,
    /// The moves to common options that are never marked ahead: shrinks, and the splits of small rare heaps.
    short: Moves,
    /// The short moves, and the splits of the rare heaps from `first_unmarked` on, which the marks do not have yet.
    unmarked: Moves,
    first_unmarked: usize,
    near: NearMoves,
    /// Shrinking by these amounts swaps the colour, so it gives common options from rare heaps.
    swapping_shrinks: Vec<usize>,
    candidates: Candidates,
    /// By word of indices: the common options of the block's heaps.
    options: Vec<Row>,
    /// Likewise, some of their rare options.
    witnessed: Vec<Row>,
    pub cycles: u64,
}

/// The moves that leave one of these rare heaps beside another heap.
fn moves_beside(game: &HeapGame, rare: &[RareHeap]) -> impl Iterator<Item = Move> {
    let splits =
        |&RareHeap { heap, index }| game.takes(2).iter().map(move |take| Split { part: heap, take, index }.into());
    rare.iter().flat_map(splits)
}

impl Settler {
    pub fn new(game: &HeapGame, values: Values<'_>, colouring: Colouring, horizon: usize) -> Settler {
        let rare_heaps = (1..values.len()).filter(|&heap| !colouring.is_common(values.at(heap), heap));
        let rare: Vec<_> = rare_heaps.map(|heap| RareHeap { heap, index: colouring.index(values.at(heap)) }).collect();
        let (swapping_shrinks, shrinks): (Vec<_>, Vec<_>) =
            game.takes(1).iter().partition(|&take| colouring.swaps_over(take));
        let shrinks = shrinks.into_iter().map(|distance| Move { distance, index: 0 });
        let moves: Vec<Move> =
            shrinks.chain(moves_beside(game, &rare[..rare.partition_point(|rare| rare.heap < horizon)])).collect();
        let mut short = Moves::default();
        short.extend(moves.iter().copied());
        Settler {
            colouring,
            horizon,
            history: History::new(colouring),
            witnesses: Witnesses::new(colouring, horizon),
            unmarked: short.clone(),
            first_unmarked: rare.len(),
            rare,
            short,
            near: NearMoves::new(&moves),
            swapping_shrinks,
            candidates: Candidates::default(),
            options: Vec::new(),
            witnessed: Vec::new(),
            cycles: 0,
        }
    }

    /// No move that this applies itself is longer, even a short witness that it has yet to learn.
    pub fn reach(&self, game: &HeapGame) -> usize {
        self.unmarked.reach.max(self.horizon + game.largest_take())
    }

    /// Extends the table to `count` values within the marked stripe. Returns false if a value outgrew the kernel.
    pub fn settle(&mut self, context: Context<'_>, table: &mut ValueList, marks: &Marks, count: usize) -> Result<bool> {
        if self.first_unmarked != marks.rare_heaps {
            self.first_unmarked = marks.rare_heaps;
            self.unmarked = self.short.clone();
            self.unmarked.extend(moves_beside(context.game, &self.rare[marks.rare_heaps..]));
        }
        self.near.prepare(marks.words());
        self.options.resize(marks.words(), [Word::default(); MAX_WIDTH]);
        self.witnessed.resize(marks.words(), [Word::default(); MAX_WIDTH]);
        self.cycles += cycles_for(context.isa, (count - table.len()) * marks.groups * self.unmarked.len);
        while table.len() < count {
            self.candidates.prepare(self.colouring, marks.groups, table.values().width());
            let Some(value) = context.isa.run(Blocks { settler: self, context, table, marks, count }) else { break };
            let heap = table.len();
            table.push(value, context.budget)?;
            if value >= VALUE_LIMIT {
                return Ok(false);
            }
            if !self.colouring.is_common(value, heap) {
                let rare = RareHeap { heap, index: self.colouring.index(value) };
                self.rare.push(rare);
                self.unmarked.extend(moves_beside(context.game, &[rare]));
            }
            self.history.follow(table.values(), self.reach(context.game), context.budget)?;
            self.cycles += 1000 + cycles_for(context.isa, MAX_WIDTH * marks.groups * self.unmarked.len);
        }
        Ok(true)
    }

    /// Marks the common options of a block's heaps, except those that come from other heaps of the block.
    #[inline(always)]
    fn mark_common<L: Lanes>(&mut self, first_heap: usize, long: MarksFrom<'_>, groups: usize) {
        for (word, options) in self.options.iter_mut().enumerate() {
            self.unmarked.mark_word::<L>(&self.history, first_heap, word, groups, options);
            merge(options, long.common(word));
        }
        let Some(longest) = self.swapping_shrinks.last() else { return };
        for &RareHeap { heap, index } in self.rare.iter().rev().take_while(|rare| rare.heap + longest >= first_heap) {
            let Some(options) = self.options.get_mut(index as usize / 64) else { continue };
            let reached = self.swapping_shrinks.iter().filter_map(|take| (heap + take).checked_sub(first_heap));
            for lane in reached.take_while(|&lane| lane < long.heaps) {
                options[lane][index as usize % 64 / 8] |= 1 << (index % 8);
            }
        }
    }

    /// Marks some rare options of a block that is in the history.
    #[inline(always)]
    fn mark_rare<L: Lanes>(&mut self, first_heap: usize, long: MarksFrom<'_>, groups: usize) {
        for (word, witnessed) in self.witnessed.iter_mut().enumerate() {
            let lists = own_lists(&self.witnesses.short, word, groups);
            if lists.iter().any(Option::is_some) {
                mark_by_group::<L, 1>(lists, &self.history, first_heap, word, witnessed);
            } else {
                witnessed[..L::WIDTH].fill(Word::default());
            }
            merge(witnessed, long.rare(word));
        }
    }

    /// The value of the next heap, which is in `lane`, given its least missing common index as far as the marks go.
    #[inline(never)]
    fn settle_with_care(
        &mut self,
        context: Context<'_>,
        values: Values<'_>,
        groups: usize,
        lane: usize,
        index: u16,
    ) -> u32 {
        let heap = values.len();
        let index =
            if usize::from(index) < groups * GROUP { index.into() } else { self.least_common(context.game, values) };
        let candidate = self.colouring.value(index, true, heap);
        let rare_below = candidate - index;
        for word in 0..rare_below.div_ceil(64) {
            let mut unmarked = !self.witnessed.get(word as usize).map_or(0, |row| u64::from_le_bytes(row[lane]));
            while unmarked != 0 && 64 * word + unmarked.trailing_zeros() < rare_below {
                let value = self.colouring.value(64 * word + unmarked.trailing_zeros(), false, heap);
                if !self.witnesses.is_option(context, values, value) {
                    return value;
                }
                unmarked &= unmarked - 1;
            }
        }
        candidate
    }

    /// The least missing common index of the next heap, one move at a time.
    fn least_common(&mut self, game: &HeapGame, values: Values<'_>) -> u32 {
        let (heap, colouring) = (values.len(), self.colouring);
        let mut options = MexSet::default();
        for value in game.takes(1).iter().map(|take| values.at(heap - take)) {
            if colouring.is_common(value, heap) {
                options.insert(colouring.index(value).into());
            }
        }
        for Move { distance, index } in moves_beside(game, &self.rare).filter(|split| split.distance < heap) {
            let partner = values.at(heap - distance);
            if colouring.is_common(partner, heap - distance) {
                options.insert((colouring.index(partner) ^ index).into());
            }
            self.cycles += 20;
        }
        options.take_mex() as u32
    }
}

/// Settles blocks of heaps up to `count`, or up to the first heap that upsets the rest of its block: one that is rare,
/// beyond the marked groups or too wide for the table. Returns that heap's value.
struct Blocks<'a> {
    settler: &'a mut Settler,
    context: Context<'a>,
    table: &'a mut ValueList,
    marks: &'a Marks,
    count: usize,
}

impl Task for Blocks<'_> {
    type Output = Option<u32>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Option<u32> {
        let Blocks { settler, context, table, marks, count } = self;
        while table.len() < count {
            let first_heap = table.len();
            let long = marks.starting_at(first_heap, L::WIDTH.min(count - first_heap));
            settler.mark_common::<L>(first_heap, long, marks.groups);
            let indices = settler.near.least_missing::<L>(&mut settler.options);
            // A heap's marks come only from earlier heaps, so a wrong candidate misleads only lanes that are dropped with it.
            settler.history.push_common(&indices[..long.heaps]);
            settler.mark_rare::<L>(first_heap, long, marks.groups);
            loop {
                let lanes = table.len() - first_heap..long.heaps;
                let lane = each_width!(ValueList, table, items => settler.candidates.push_certain(items, &indices, &settler.witnessed, lanes));
                if lane == long.heaps {
                    break;
                }
                let value = settler.settle_with_care(context, table.values(), marks.groups, lane, indices[lane]);
                if !settler.candidates.was_expected(table.len(), indices[lane], value) {
                    settler.history.take_back(long.heaps - lane);
                    return Some(value);
                }
                each_width!(ValueList, table, items => items.push(Width::narrow(value)));
            }
        }
        None
    }
}
