//! Settling heaps in order, a vector of them at a time, once the long moves are marked.

use grundy_core::{MexSet, Result, ValueList, Values, each_width};
use grundy_lanes::{Lanes, MAX_WIDTH, Task};

use super::ahead::{Marks, MarksFrom};
use super::candidates::Candidates;
use super::history::{GROUP, History};
use super::moves::{Move, Moves, RareHeap, Split, VALUE_LIMIT, cycles_for};
use super::near::{GROUPS_PER_WORD, Gaps, NearMoves};
use super::witness::Witnesses;
use crate::HeapGame;
use crate::colouring::Colouring;
use crate::kernel::context::Context;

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
    /// By word of indices: the common ones that the block's heaps may lack.
    gaps: Vec<Gaps>,
    /// By group: the low and the high bytes of some of their rare options.
    witnessed: Vec<[[u8; MAX_WIDTH]; 2]>,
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
        let mut moves: Vec<Move> =
            shrinks.chain(moves_beside(game, &rare[..rare.partition_point(|rare| rare.heap < horizon)])).collect();
        // Neighbouring heaps often have equal values, and then different takes give the same move.
        moves.sort_unstable();
        moves.dedup();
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
            gaps: Vec::new(),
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
        self.gaps.resize(marks.groups.div_ceil(GROUPS_PER_WORD), Gaps::ALL);
        self.witnessed.resize(marks.groups, [[0; _]; 2]);
        self.near.prepare(self.gaps.len());
        self.cycles += cycles_for(context.isa, (count - table.len()) * marks.groups * self.unmarked.len);
        while table.len() < count {
            self.history.cover(marks.groups, context.budget)?;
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
        for (word, gaps) in self.gaps.iter_mut().enumerate() {
            let mut options = [[L::splat(0); 2]; GROUPS_PER_WORD];
            for (group, options) in (word * GROUPS_PER_WORD..groups).zip(&mut options) {
                *options = self.unmarked.mark(&self.history, first_heap, group, long.common(group));
            }
            gaps.set(options);
        }
        let Some(longest) = self.swapping_shrinks.last() else { return };
        for &RareHeap { heap, index } in self.rare.iter().rev().take_while(|rare| rare.heap + longest >= first_heap) {
            let Some(gaps) = self.gaps.get_mut(index as usize / 64) else { continue };
            let reached = self.swapping_shrinks.iter().filter_map(|take| (heap + take).checked_sub(first_heap));
            for lane in reached.take_while(|&lane| lane < long.heaps) {
                gaps.remove(lane, index as usize);
            }
        }
    }

    /// Marks some rare options of a block that is in the history, and compares them with what the candidates need.
    #[inline(always)]
    fn mark_rare<L: Lanes>(&mut self, first_heap: usize, long: MarksFrom<'_>, candidates: &mut Candidates) {
        for (group, [low, high]) in self.witnessed.iter_mut().enumerate() {
            let mut sets = long.rare::<L>(group);
            if let Some(short) = self.witnesses.short.get(group) {
                sets = short.mark(&self.history, first_heap, group, sets);
            }
            sets[0].store(low);
            sets[1].store(high);
            candidates.compare(group, sets);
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
            let groups = self.witnessed.iter().skip(word as usize * GROUPS_PER_WORD).take(GROUPS_PER_WORD).rev();
            let mut unmarked =
                !groups.fold(0, |set, [low, high]| set << GROUP | u64::from(high[lane]) << 8 | u64::from(low[lane]));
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
        let (mut indices, mut candidates) = ([0; MAX_WIDTH], Candidates::NONE);
        while table.len() < count {
            let first_heap = table.len();
            let long = marks.starting_at(first_heap, L::WIDTH.min(count - first_heap));
            settler.mark_common::<L>(first_heap, long, marks.groups);
            settler.near.least_missing::<L>(&mut settler.gaps, &mut indices);
            // A heap's marks come only from earlier heaps, so a wrong candidate misleads only lanes that are dropped with it.
            settler.history.push_common::<L>(&indices, long.heaps, marks.groups);
            candidates.set::<L>(settler.colouring, table.values(), &indices, marks.groups);
            settler.mark_rare::<L>(first_heap, long, &mut candidates);
            each_width!(ValueList, table, items => candidates.push::<L, _>(items, long.heaps));
            let mut doubtful = candidates.doubtful & u64::MAX >> (64 - long.heaps);
            while doubtful != 0 {
                let lane = doubtful.trailing_zeros() as usize;
                doubtful &= doubtful - 1;
                let before = table.values().slice(0..first_heap + lane);
                let value = settler.settle_with_care(context, before, marks.groups, lane, indices[lane]);
                if value != candidates.values[lane].into() || candidates.unusual >> lane & 1 == 1 {
                    each_width!(ValueList, table, items => items.truncate(first_heap + lane));
                    settler.history.take_back(long.heaps - lane);
                    return Some(value);
                }
            }
        }
        None
    }
}
