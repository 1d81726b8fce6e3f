//! What requests may use.

use std::time::Duration;

use grundy::Budget;

/// The most bytes in the head of a request.
pub(crate) const MAX_HEAD_BYTES: usize = 32 << 10;

/// How long the head of a request may take to arrive, and then its body.
pub(crate) const READING_TIME: Duration = Duration::from_secs(5);

/// The most open connections. Any more wait in the system's queue.
pub(crate) const MAX_CONNECTIONS: usize = 64;

/// The most requests that are worked on at once.
pub(crate) const MAX_JOBS: usize = 8;

/// How long a request waits for its turn. The page cancels work at each keystroke, and that takes a moment to stop.
pub(crate) const WAITING_TIME: Duration = Duration::from_secs(2);

/// The share of the memory that only light requests may use. It also takes up what work allocates between two checks.
const KEPT_BACK_ONE_IN: usize = 8;

/// A body is held about four times over while it is read, before any budget counts it.
const BODY_IS_ONE_IN: usize = 16;

/// What the requests of a route need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weight {
    /// They keep the page alive, so they must get through while a search fills the memory.
    Light,
    Usual,
    /// They carry the files of a contest.
    Bulky,
}

impl Weight {
    pub fn answer_bytes(self) -> usize {
        if self == Weight::Bulky { 256 << 20 } else { 16 << 20 }
    }
}

/// The limits that the person who starts the server may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The longest that one request may work.
    pub time: Duration,
    /// The bytes that all requests may use together.
    pub memory: usize,
    /// The threads of one request; `None` is all cores.
    pub threads: Option<usize>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { time: Duration::from_secs(120), memory: 2 << 30, threads: None }
    }
}

impl Limits {
    /// The budget of a request that would like `time`. It shares the count of memory with all others from `gauge`.
    pub(crate) fn budget(&self, gauge: &Budget, weight: Weight, time: Option<Duration>) -> Budget {
        let kept_back = if weight == Weight::Light { 0 } else { self.memory / KEPT_BACK_ONE_IN };
        let budget = gauge.attempt().with_time_limit(self.time).with_memory_limit(self.memory - kept_back);
        let budget = time.into_iter().fold(budget, Budget::with_time_limit);
        self.threads.into_iter().fold(budget, Budget::with_threads)
    }

    /// The most bytes in the body of a request.
    pub(crate) fn body_bytes(&self, weight: Weight) -> usize {
        (self.memory / BODY_IS_ONE_IN).clamp(1 << 20, if weight == Weight::Bulky { 64 << 20 } else { 1 << 20 })
    }

    /// How long a connection may last, so that a client that never reads its answer does not keep its place.
    pub(crate) fn connection_time(&self) -> Duration {
        self.time.saturating_add(4 * READING_TIME + WAITING_TIME)
    }
}
