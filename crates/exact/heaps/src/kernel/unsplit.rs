//! The kernel for games in which no move splits a heap.

use grundy_core::{Budget, Error, Result, ValueList};

use super::context::SLICE;
use crate::HeapGame;

/// With at most this many amounts, looking at every option is the fastest way.
const FEW_AMOUNTS: usize = 12;

/// Counts the options of each value. Going to the next heap, each run of amounts gains one option and loses one.
///
/// # Complexity
///
/// O(runs) a heap, and the walk to the least missing value, which starts from the last one unless a lower one is lost.
pub(super) struct Unsplit {
    /// By value, over the moves that leave a heap.
    options: Vec<usize>,
    /// No positive value below this is missing.
    floor: usize,
    /// The next heap to count. It starts behind a table that was read from a file.
    heap: usize,
    /// No option below this heap is counted.
    oldest: usize,
}

impl Unsplit {
    pub fn new(game: &HeapGame, table: &ValueList) -> Unsplit {
        let oldest = table.len().saturating_sub(game.largest_take()).max(1);
        Unsplit { options: Vec::new(), floor: 1, heap: oldest, oldest }
    }

    pub fn advance(&mut self, game: &HeapGame, table: &mut ValueList, count: usize, budget: &Budget) -> Result<u64> {
        if let ValueList::U8(values) = table
            && game.takes(1).count() <= FEW_AMOUNTS
        {
            return Ok(advance_with_few_amounts(game, values, count));
        }
        let mut cycles = 0;
        while table.len() < count && cycles < SLICE {
            self.slide(game, table);
            cycles += 20 + 8 * game.takes(1).runs().len() as u64;
            if self.heap == table.len() {
                let floor = self.floor;
                table.push(self.least_missing(game)?, budget)?;
                cycles += (self.floor - floor) as u64;
            }
            self.heap += 1;
        }
        Ok(cycles)
    }

    fn slide(&mut self, game: &HeapGame, table: &ValueList) {
        let (heap, oldest) = (self.heap, self.oldest);
        let value_after = |take: usize| (take <= heap - oldest).then(|| table.values().at(heap - take) as usize);
        let runs = game.takes(1).runs().iter();
        for gained in runs.clone().map_while(|run| value_after(run.first)) {
            if gained >= self.options.len() {
                self.options.resize(gained + 1, 0);
            }
            self.options[gained] += 1;
        }
        for lost in runs.map_while(|run| value_after(run.last.saturating_add(1))) {
            self.options[lost] -= 1;
            if lost > 0 && self.options[lost] == 0 {
                self.floor = self.floor.min(lost);
            }
        }
    }

    fn least_missing(&mut self, game: &HeapGame) -> Result<u32> {
        let is_option = |value: usize| self.options.get(value).is_some_and(|&options| options > 0);
        if !is_option(0) && !game.takes(0).contains(self.heap) {
            return Ok(0);
        }
        while is_option(self.floor) {
            self.floor += 1;
        }
        u32::try_from(self.floor).map_err(|_| Error::out_of_reach("a table holds no value above 2^32 - 1"))
    }
}

fn advance_with_few_amounts(game: &HeapGame, values: &mut Vec<u8>, count: usize) -> u64 {
    let takes: Vec<usize> = game.takes(1).iter().collect();
    let last_cleared = game.takes(0).largest();
    let cycles_per_heap = 8 + takes.len();
    let heaps = values.len()..count.min(values.len() + SLICE as usize / cycles_per_heap);
    for heap in heaps.clone() {
        let cleared = u64::from(heap <= last_cleared && game.takes(0).contains(heap));
        let options =
            takes.iter().take_while(|&&take| take < heap).map(|take| 1u64.wrapping_shl(values[heap - take].into()));
        values.push(options.fold(cleared, |set, option| set | option).trailing_ones() as u8);
    }
    (heaps.len() * cycles_per_heap) as u64
}
