//! How much a faster way than running a loop is worth.

use grundy_core::{Error, Status};

/// The steps that running a loop would take, which a plan may spend instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effort {
    /// At all its meetings so far.
    pub in_all: u64,
    /// At this one.
    pub now: u64,
}

/// A result, or why there was none at some effort.
pub(crate) type Attempt<T> = Result<T, (Effort, Error)>;

impl Effort {
    /// Nothing else can give an answer.
    pub const UNBOUNDED: Effort = Effort { in_all: u64::MAX, now: u64::MAX };

    /// For work that only later meetings repay.
    pub fn ahead(steps: u64) -> Effort {
        Effort { in_all: steps, now: 0 }
    }

    pub fn limit(self) -> Option<u64> {
        (self.in_all != u64::MAX).then_some(self.in_all)
    }

    pub fn accepts(self, status: Status) -> bool {
        status.is_certain() || self.limit().is_none()
    }

    /// Whether an attempt that failed at `tried` is worth making again.
    pub fn far_exceeds(self, tried: Effort) -> bool {
        tried.limit().is_some_and(|tried| self.limit().is_none_or(|steps| steps / 4 > tried))
    }
}
