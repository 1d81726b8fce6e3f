//! What the numbers of a search stand for.

use super::table::Entry;
use crate::moves::{AGAIN, Attempt, ENDS, Failure, GAIN, LARGEST_SCORE, sort_of};

/// Beyond every score.
const INFINITY: i64 = 2 * LARGEST_SCORE;

/// A win in d moves is this less d, and a loss the negative of that.
const AT_ONCE: i64 = LARGEST_SCORE;

/// A state that has been searched this often is searched in full, so that none is searched again and again.
const MOST_VISITS: i64 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// 1, 0 and -1 for a win, a draw and a loss.
    Outcome,
    Score,
    /// Outcomes with their lengths.
    Length,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub unit: Unit,
    /// Whether it leaves out the moves that cannot matter. That needs a unit other than `Length`.
    pub prunes: bool,
}

impl Scale {
    /// The window that gives the result itself.
    pub fn whole(self) -> (i64, i64) {
        if self.prunes && self.unit == Unit::Outcome { (-1, 1) } else { (-INFINITY, INFINITY) }
    }

    /// The remoteness that a value of the unit `Length` stands for.
    pub fn length_of(value: i64) -> i64 {
        if value == 0 { -1 } else { AT_ONCE - value.abs() }
    }

    #[inline]
    pub fn window_to_search(self, window: (i64, i64), old: Entry) -> (i64, i64) {
        if self.prunes && old.visits() < MOST_VISITS { window } else { self.whole() }
    }

    /// What a move to another state gains.
    #[inline]
    pub fn gain(self, record: &[i64]) -> i64 {
        if self.unit == Unit::Outcome { 0 } else { record[GAIN] }
    }

    /// The window for the state after a move.
    #[inline]
    pub fn window_after(self, record: &[i64], alpha: i64, beta: i64) -> (i64, i64) {
        let within = |end: i64| if self.unit == Unit::Outcome { end } else { end.clamp(-INFINITY, INFINITY) };
        match self.gain(record) {
            _ if !self.prunes => (-INFINITY, INFINITY),
            gain if sort_of(record) == AGAIN => (within(alpha - gain), within(beta - gain)),
            gain => (within(gain - beta), within(gain - alpha)),
        }
    }

    /// Whether no result lies beyond this one.
    #[inline]
    pub fn is_extreme(self, value: i64) -> bool {
        self.unit == Unit::Outcome && value != 0
    }

    /// The value of a move for its maker, given that of the next state.
    #[inline]
    pub fn of_move(self, record: &[i64], next: i64) -> Attempt<i64> {
        let own = self.gain(record) + if sort_of(record) == AGAIN { next } else { -next };
        match self.unit {
            Unit::Outcome => Ok(own),
            Unit::Score => small(own),
            Unit::Length => small(own - own.signum()),
        }
    }

    /// The value of a record that has no next state.
    #[inline]
    pub fn of_ending(self, record: &[i64]) -> Attempt<i64> {
        small(record[GAIN] * if self.unit == Unit::Length { AT_ONCE - i64::from(sort_of(record) == ENDS) } else { 1 })
    }
}

#[inline]
fn small(value: i64) -> Attempt<i64> {
    if value.abs() <= LARGEST_SCORE { Ok(value) } else { Err(Failure::TooLarge) }
}
