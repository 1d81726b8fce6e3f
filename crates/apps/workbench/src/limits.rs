//! What requests may use.

use std::time::Duration;

use grundy::Budget;

/// The most bytes in the head of a request, in its body, and in an answer.
pub(crate) const MAX_HEAD_BYTES: usize = 32 << 10;
pub(crate) const MAX_BODY_BYTES: usize = 1 << 20;
pub(crate) const MAX_ANSWER_BYTES: usize = 16 << 20;

/// How long the head of a request may take to arrive, and then its body.
pub(crate) const READING_TIME: Duration = Duration::from_secs(5);

/// The most open connections. Any more wait in the system's queue.
pub(crate) const MAX_CONNECTIONS: usize = 64;

/// The most requests that are worked on at once.
pub(crate) const MAX_JOBS: usize = 8;

/// How long a request waits for its turn. The page cancels work at each keystroke, and that takes a moment to stop.
pub(crate) const WAITING_TIME: Duration = Duration::from_secs(2);

/// Memory that a request gets even when the server is at its limit. The allocator may hold on to what earlier work has
/// freed, and that must not stop small work for good.
const LEAST_MEMORY: usize = 32 << 20;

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
    /// The budget of a request that would like `time`, when the server has `memory_left`.
    pub(crate) fn budget(&self, time: Option<Duration>, memory_left: usize) -> Budget {
        let memory = memory_left.max(LEAST_MEMORY).min(self.memory);
        let budget = Budget::unlimited().with_time_limit(self.time).with_memory_limit(memory);
        let budget = time.into_iter().fold(budget, Budget::with_time_limit);
        self.threads.into_iter().fold(budget, Budget::with_threads)
    }

    /// How long a connection may last, so that a client that never reads its answer does not keep its place.
    pub(crate) fn connection_time(&self) -> Duration {
        self.time.saturating_add(4 * READING_TIME + WAITING_TIME)
    }
}
