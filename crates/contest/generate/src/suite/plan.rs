//! What each test of a set is to be like.

use super::ladder::Ray;
use crate::draft::{Fill, Room};
use crate::patterns::Sequence;

/// How many cases an input has, as far as its format and its weight allow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    UpTo(usize),
    /// The most that the format allows, if need be with repeats.
    Most,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub ray: Ray,
    /// The share of its ladder that it would climb.
    pub height: f64,
    pub count: Count,
    /// Its first case is drawn in this way, whatever verdict comes of that.
    pub first: Option<(Fill, Sequence)>,
    /// It tries the top of its ladder even where most cases there are out of reach.
    pub gambles: bool,
    /// Its index among the tests at the limits.
    pub at_limits: Option<usize>,
}

/// The most cases in a test on the way up.
const MOST_SMALL_CASES: usize = 50;

/// How many of a set's tests come before those at the limits.
pub(super) fn ascent(tests: usize) -> usize {
    tests - (2 * tests).div_ceil(5)
}

/// What one case of a test is to be like.
pub(super) struct Order {
    pub plan: Plan,
    /// Its scale only bounds the sizes.
    pub room: Room,
    /// The steps that it should take, and those that one answer may.
    pub steps: u64,
    pub cap: u64,
}

impl Plan {
    /// The case that stands for the limits.
    pub const LARGEST: (Fill, Sequence) = (Fill::Top, Sequence::Random);

    /// The plan of one test in a set.
    pub fn of(index: usize, tests: usize) -> Plan {
        let Some(rank) = index.checked_sub(ascent(tests)) else {
            let ray = [Ray::Both, Ray::Both, Ray::Values, Ray::Both, Ray::Sizes][index % 5];
            // Most wrong solutions fail on small cases, and those are easy to read.
            let progress = index as f64 / ascent(tests) as f64;
            let count = Count::UpTo((1 + index * index).min(MOST_SMALL_CASES));
            return Plan {
                ray,
                height: progress * (0.5 + progress / 2.0),
                count,
                first: None,
                gambles: false,
                at_limits: None,
            };
        };
        let (any, few) = (Count::UpTo(usize::MAX), Count::UpTo(3));
        let (ray, count, first) = match rank {
            0 => (Ray::Both, any, Some(Plan::LARGEST)),
            1 => (Ray::Both, any, None),
            2 => (Ray::Values, Count::Most, None),
            3 => (Ray::Both, any, Some((Fill::Top, Sequence::Greatest))),
            5 => (Ray::Both, few, Some((Fill::LeastValues, Sequence::Least))),
            _ if rank % 6 == 0 => (Ray::Sizes, any, None),
            _ if rank % 6 == 2 => (Ray::Values, any, None),
            _ => (Ray::Both, if rank % 6 == 4 { few } else { any }, None),
        };
        Plan { ray, height: 1.0, count, first, gambles: rank % 6 == 1 && rank > 1, at_limits: Some(rank) }
    }

    /// The share of the effort that is left which one case may take. Only the first tests at the limits get enough
    /// to find a law or fill a large table.
    pub fn stake(&self) -> f64 {
        self.at_limits.and_then(|rank| [0.4, 0.3, 0.15, 0.2, 0.15, 0.1, 0.1].get(rank).copied()).unwrap_or(0.0)
    }
}
