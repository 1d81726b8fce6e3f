//! Which move a search tries first: by its gain, then by the replies that it leaves, then by how like moves have done.

use std::hint::select_unpredictable as select;

use super::scale::Scale;
use crate::moves::*;

/// The moves of a state are put in order only if they are no more than this.
const MOST_ORDERED: usize = 256;

/// The replies to the moves of a state are counted where its search is likely to take so many states for each move.
const STATES_PER_LOOK: u64 = 1;

/// That figure grows by one with each look that finds all moves alike, up to this, and halves with any other.
const MOST_DOUBT: u64 = 256;

/// Deeper states are too many to keep figures for.
const MOST_DEPTHS: usize = 256;

#[derive(Default)]
pub struct Order {
    /// For each label, how well its moves have done at ending a search.
    merits: Vec<i64>,
    /// For each depth, a running mean of the states that a search from there has taken, times 16.
    sizes: Vec<u64>,
    doubt: u64,
    replies: Vec<i64>,
}

impl Order {
    /// Hears of a move that has ended a search of so many states.
    #[inline]
    pub fn reward(&mut self, record: &[i64], states: u64) {
        let label = label_of(record);
        if label >= self.merits.len() {
            self.merits.resize(label + 1, 0);
        }
        self.merits[label] += states.max(1) as i64;
    }

    #[inline]
    pub fn hear_size(&mut self, depth: usize, states: u64) {
        if let Some(size) = self.sizes.get_mut(depth) {
            *size = *size - *size / 16 + states;
        } else if depth < MOST_DEPTHS {
            self.sizes.resize(depth + 1, 0);
        }
    }

    /// Until a search has come back to a depth, it may be long.
    #[inline]
    pub fn is_worth_looking_ahead(&self, depth: usize, moves: usize) -> bool {
        let is_long = |&size: &u64| size == 0 || size >= 16 * (STATES_PER_LOOK + self.doubt) * moves as u64;
        (2..=MOST_ORDERED).contains(&moves) && self.sizes.get(depth).map_or(depth < MOST_DEPTHS, is_long)
    }

    /// Ranks moves by how few replies they leave, as those are the soonest proved. One that hands over a win is last.
    pub fn look_ahead(&mut self, records: &mut [i64], stride: usize, lister: &mut Lister<'_>) -> Attempt<()> {
        let (mut fewest, mut most) = (usize::MAX, 0);
        for record in records.chunks_exact_mut(stride).filter(|record| sort_of(record) == PASSES) {
            self.replies.clear();
            lister(&record[KEY..], &mut self.replies)?;
            let mut replies = self.replies.chunks_exact(stride);
            let count = replies.len();
            let loses = replies.any(|reply| sort_of(reply) >= ENDS && reply[GAIN] > 0);
            set_rank(record, if loses { u16::MAX } else { count.try_into().unwrap_or(u16::MAX) });
            (fewest, most) = (fewest.min(count), most.max(count));
        }
        self.doubt = if fewest < most { self.doubt / 2 } else { MOST_DOUBT.min(self.doubt + 1) };
        Ok(())
    }

    /// The place of the most promising of some records.
    #[inline(always)]
    pub fn best(&self, records: &[i64], stride: usize, scale: Scale) -> usize {
        if records.len() > MOST_ORDERED * stride {
            return 0;
        }
        let (mut best, mut place) = ((i64::MIN, i64::MIN), 0);
        for (index, record) in records.chunks_exact(stride).enumerate() {
            let merit = self.merits.get(label_of(record)).copied().unwrap_or(0);
            let (gain, promise) = (scale.gain(record), merit - (rank_of(record) << 46));
            let is_better = (gain > best.0) | (gain == best.0) & (promise > best.1);
            (best, place) = ((gain.max(best.0), select(is_better, promise, best.1)), select(is_better, index, place));
        }
        place * stride
    }
}
