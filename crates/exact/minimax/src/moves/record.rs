//! How moves are handed to a search: as records of a few words, one after another.

use grundy_core::{Budget, Error, Int};
use grundy_rules::State;

/// Where a record has its gain, or its result if the game is over.
pub const GAIN: usize = 0;
/// Where it has its sort in the low two bits, above them a label that like moves of other states share, and at the
/// top a rank that a search may give it.
pub const TAG: usize = 1;
/// Where the key of the next state starts.
pub const KEY: usize = 2;

const RANK_SHIFT: u32 = 34;

/// The sorts of record.
pub const PASSES: i64 = 0;
pub const AGAIN: i64 = 1;
pub const ENDS: i64 = 2;
/// The one record of a state that has no move.
pub const STUCK: i64 = 3;

/// No gain or score that a search holds is larger.
pub const LARGEST_SCORE: i64 = 1 << 57;

/// Why a search has not ended.
pub enum Failure {
    Error(Error),
    /// The program of this state cannot be trusted, so the interpreter has to say why.
    Fault(State),
    /// A score or a number of parts does not fit in a word.
    TooLarge,
}

pub type Attempt<T> = Result<T, Failure>;

/// Appends the records of a state; there is at least one.
pub type Lister<'a> = Box<dyn FnMut(&[i64], &mut Vec<i64>) -> Attempt<()> + Send + 'a>;

pub trait Moves: Sync {
    /// The length of a key.
    fn words(&self) -> usize;

    /// One for each thread. It charges its work to the budget.
    fn lister(&self, budget: &Budget) -> Lister<'_>;

    /// The error for a cycle of states, whose keys stand one after another.
    fn loop_error(&self, keys: &[i64]) -> Error;
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Error(error)
    }
}

pub fn sort_of(record: &[i64]) -> i64 {
    record[TAG] & 3
}

pub fn label_of(record: &[i64]) -> usize {
    (record[TAG] >> 2) as u32 as usize
}

pub fn rank_of(record: &[i64]) -> i64 {
    record[TAG] >> RANK_SHIFT
}

pub fn set_rank(record: &mut [i64], rank: u16) {
    record[TAG] |= i64::from(rank) << RANK_SHIFT;
}

pub fn tag(sort: i64, label: usize) -> i64 {
    (label as i64) << 2 | sort
}

pub fn small_score(score: &Int) -> Attempt<i64> {
    i64::try_from(score).ok().filter(|score| score.unsigned_abs() <= LARGEST_SCORE as u64).ok_or(Failure::TooLarge)
}

/// The hash of a key, whose every bit depends on all its words.
#[inline]
pub fn hash(key: &[i64]) -> u64 {
    key.iter().fold(0, |hash, &word| {
        let product = u128::from(hash ^ word as u64 ^ 0x2545_F491_4F6C_DD1D) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    })
}
