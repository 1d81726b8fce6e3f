//! What an evaluator remembers.

use std::sync::Arc;

use grundy_rules::ir::FunctionId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::factors::Factoriser;
use super::residues::ResidueSieve;
use crate::program::Routine;

/// What an evaluator keeps from one call to the next. A key is the [`identity`] of a piece of a program.
#[derive(Debug, Default)]
pub struct Caches {
    pub(super) factoriser: Factoriser,
    pub(super) results: FxHashMap<ResultKey, i64>,
    pub(super) routines: FxHashMap<FunctionId, Option<Arc<Routine>>>,
    /// The lists that have handles. Each is its length and then its items.
    pub(super) stash: Vec<i64>,
    pub(super) filtered: FxHashMap<usize, Passed>,
    pub(super) sieves: FxHashMap<usize, Option<Box<ResidueSieve>>>,
    pub(super) primes: Passed,
    pub(super) spare_lists: Vec<Vec<i64>>,
}

/// The numbers that passed a filter, of the first `tested`.
#[derive(Debug, Default)]
pub(super) struct Passed {
    pub(super) numbers: Vec<i64>,
    pub(super) tested: i64,
}

pub(super) fn identity<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

/// What a remembered number is the result of, and for which inputs.
pub(super) type ResultKey = (Asked, SmallVec<[i64; 2]>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Asked {
    Function(FunctionId),
    /// By its [`identity`](lists::identity).
    Foreign(usize),
}
