//! Limits on time, memory and threads, and the channel for progress.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::memory::{self, MemoryBounds};
use crate::{Error, Result, StopReason};

/// Reading the resident size costs a system call, so it is read this often at most.
const MEMORY_POLL_MICROS: u64 = 4000;

/// Requests below this size are left to the poll.
const SMALL_REQUEST: usize = 1 << 20;

/// Work that cannot be interrupted may end this long after the time limit.
const TOLERATED_DELAY: Duration = Duration::from_millis(100);

/// How far a piece of work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being counted, such as `heaps`.
    pub task: &'a str,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
}

/// Hears from running work. Calls come from any thread, and often.
pub trait Observer: Send + Sync {
    /// Work has advanced.
    fn progress(&self, _progress: Progress<'_>) {}

    /// A method was chosen or given up. `--verbose` prints these.
    fn note(&self, _note: &str) {}
}

/// What a piece of work may spend. Clones share their cancellation and steps.
///
/// Memory is the growth of the process's resident size since the budget was made.
///
/// ```
/// use grundy_core::{Budget, StopReason};
///
/// let budget = Budget::unlimited();
/// let attempt = budget.attempt().with_steps(10_000);
/// let mut meter = attempt.meter();
/// let stop = (0..).find_map(|_| meter.tick().err()).unwrap();
/// assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
/// assert_eq!((attempt.steps_left(), budget.steps_left()), (Some(0), None));
/// assert!(budget.check().is_ok());
/// ```
#[derive(Clone)]
pub struct Budget {
    scope: Arc<Scope>,
    gauge: Arc<Gauge>,
    deadline: Option<Instant>,
    /// The least time limit, as it was given.
    time_limit: Option<Duration>,
    memory_limit: Option<usize>,
    threads: Option<usize>,
    observer: Option<Arc<dyn Observer>>,
}

/// What an attempt keeps apart from the budget that it came from.
#[derive(Default)]
struct Scope {
    parent: Option<Arc<Scope>>,
    cancelled: AtomicBool,
    step_limit: Option<AtomicU64>,
    steps: AtomicU64,
    /// Its steps are not charged to its parent.
    is_apart: bool,
}

struct Gauge {
    started: Instant,
    resident_at_start: usize,
    bounds: OnceLock<MemoryBounds>,
    next_poll_micros: AtomicU64,
}

impl Budget {
    /// No time limit, all cores, and the memory that the machine can spare.
    pub fn unlimited() -> Budget {
        let gauge = Gauge {
            started: Instant::now(),
            resident_at_start: memory::resident(),
            bounds: OnceLock::new(),
            next_poll_micros: AtomicU64::new(MEMORY_POLL_MICROS),
        };
        let (scope, gauge) = (Arc::default(), Arc::new(gauge));
        Budget { scope, gauge, deadline: None, time_limit: None, memory_limit: None, threads: None, observer: None }
    }

    /// Stops `limit` from now, unless an earlier limit stops it first.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Budget {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self.time_limit = self.time_limit.into_iter().chain(self.deadline.map(|_| limit)).min();
        self
    }

    /// Uses at most `bytes`, unless an earlier limit is smaller. The first limit replaces the default, and may be
    /// larger, up to nearly all that the machine or its container has.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: usize) -> Budget {
        self.memory_limit = Some(self.memory_limit.map_or(bytes, |limit| limit.min(bytes)));
        self
    }

    /// Uses at most `threads` threads.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Budget {
        self.threads = Some(threads.max(1));
        self
    }

    /// Sends progress and notes to `observer`.
    #[must_use]
    pub fn with_observer(mut self, observer: Arc<dyn Observer>) -> Budget {
        self.observer = Some(observer);
        self
    }

    /// Stops after `steps` more [`Meter`] ticks. Unlike time, steps run out at the same point on every machine.
    #[must_use]
    pub fn with_steps(mut self, steps: u64) -> Budget {
        self.scope = Arc::new(Scope { parent: Some(self.scope), step_limit: Some(steps.into()), ..Scope::default() });
        self
    }

    /// A budget within this one that can be cancelled on its own.
    #[must_use]
    pub fn attempt(&self) -> Budget {
        Budget { scope: Arc::new(Scope { parent: Some(self.scope.clone()), ..Scope::default() }), ..self.clone() }
    }

    /// Stops all work on this budget and its attempts. Safe to call from any thread.
    pub fn cancel(&self) {
        self.scope.cancelled.store(true, Relaxed);
    }

    /// How many threads the work may use.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The steps until a limit on them, if there is one.
    pub fn steps_left(&self) -> Option<u64> {
        self.step_limits().map(|(limit, steps)| limit.saturating_sub(steps.load(Relaxed))).min()
    }

    /// How many more bytes the work may use.
    pub fn memory_left(&self) -> usize {
        self.memory_allowed().saturating_sub(memory::resident().saturating_sub(self.gauge.resident_at_start))
    }

    /// The bytes that the work may hold in all.
    #[doc(hidden)]
    pub fn memory_allowed(&self) -> usize {
        self.gauge.bounds.get_or_init(MemoryBounds::of_this_process).allowed(self.memory_limit)
    }

    /// Stops unless `bytes` more fit. Call it before any allocation that the input sizes.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes < SMALL_REQUEST {
            return Ok(());
        }
        let left = self.memory_left();
        if bytes <= left {
            return Ok(());
        }
        let (bytes, left) = (memory::describe(bytes), memory::describe(left));
        Err(Error::stopped(StopReason::Memory).reached(|| format!("the next step needs {bytes} and {left} is left")))
    }

    /// Stops unless work that takes about `time` would end within the time limit. Call it before long work that cannot
    /// be left half done, such as printing an answer; `task` says what that is.
    pub fn reserve_time(&self, time: Duration, task: &str) -> Result<()> {
        match self.time_left() {
            Some(left) if time > left.saturating_add(TOLERATED_DELAY) => Err(Error::stopped(StopReason::Time)
                .reached(|| format!("{task} would take about {:.1} s more", time.as_secs_f64()))),
            _ => Ok(()),
        }
    }

    /// Stops if the work is cancelled or a limit has passed. It reads the clock, so inner loops use a [`Meter`].
    pub fn check(&self) -> Result<()> {
        self.spend(0)
    }

    /// Counts `steps` of work, each of about ten nanoseconds, and then checks the limits.
    pub fn spend(&self, steps: u64) -> Result<()> {
        if self.scopes().any(|scope| scope.cancelled.load(Relaxed)) {
            return Err(Error::stopped(StopReason::Cancelled));
        }
        for (limit, spent) in self.step_limits() {
            if spent.fetch_add(steps.min(1 << 48), Relaxed).saturating_add(steps) > limit {
                return Err(Error::stopped(StopReason::Steps));
            }
        }
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Error::stopped(StopReason::Time));
        }
        let micros = now.duration_since(self.gauge.started).as_micros() as u64;
        if micros >= self.gauge.next_poll_micros.load(Relaxed) {
            if self.memory_left() == 0 {
                return Err(Error::stopped(StopReason::Memory));
            }
            self.gauge.next_poll_micros.store(micros + MEMORY_POLL_MICROS, Relaxed);
        }
        Ok(())
    }

    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&*self.scope), |scope| scope.parent.as_deref())
    }

    /// Each limit that steps are charged against, innermost first, with what it has been charged.
    fn step_limits(&self) -> impl Iterator<Item = (u64, &AtomicU64)> {
        let scopes = std::iter::successors(Some(&*self.scope), |it| it.parent.as_deref().filter(|_| !it.is_apart));
        scopes.filter_map(|scope| Some((scope.step_limit.as_ref()?.load(Relaxed), &scope.steps)))
    }

    /// A counter for an inner loop.
    pub fn meter(&self) -> Meter {
        Meter { budget: self.clone(), unpaid: 0 }
    }

    /// Reports that `done` of `total` of the task's items are done. Call it up to a few hundred times a second.
    pub fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        if let Some(observer) = &self.observer {
            observer.progress(Progress { task, done, total });
        }
    }

    /// Tells `--verbose` what method was chosen.
    pub fn note(&self, note: impl FnOnce() -> String) {
        if let Some(observer) = &self.observer {
            observer.note(&note());
        }
    }
}

/// For the scheduling of work within grundy.
#[doc(hidden)]
impl Budget {
    /// The steps that have been charged against the innermost limit on them.
    pub fn steps_spent(&self) -> u64 {
        self.step_limits().next().map_or(0, |(_, spent)| spent.load(Relaxed))
    }

    /// Like [`Budget::spend`], for a lump of work that has been done. The outer limits are charged even if an inner one
    /// is passed.
    pub fn pay(&self, steps: u64) -> Result<()> {
        self.step_limits().for_each(|(_, spent)| _ = spent.fetch_add(steps.min(1 << 48), Relaxed));
        self.check()
    }

    /// The time limit as it was given, which unlike the time left is the same on every run.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    /// An attempt that is cancelled when only this share is left of the time that is left now.
    pub fn keeping_back(&self, share: f32) -> Budget {
        let deadline = self.deadline.zip(self.time_left()).map(|(deadline, left)| deadline - left.mul_f32(share));
        Budget { deadline, ..self.attempt() }
    }

    /// An attempt whose steps are charged to nothing.
    pub fn uncharged(&self) -> Budget {
        self.apart(u64::MAX)
    }

    /// An attempt with `steps` of its own, for which this budget is not charged.
    pub(crate) fn apart(&self, steps: u64) -> Budget {
        let (parent, step_limit) = (Some(self.scope.clone()), Some(steps.into()));
        Budget { scope: Arc::new(Scope { parent, step_limit, is_apart: true, ..Scope::default() }), ..self.clone() }
    }

    /// Lowers the limit of a budget from [`Budget::apart`], while it may be in use.
    pub(crate) fn limit_steps(&self, steps: u64) {
        self.scope.step_limit.iter().for_each(|limit| _ = limit.fetch_min(steps, Relaxed));
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::unlimited()
    }
}

impl std::fmt::Debug for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Budget")
            .field("time_left", &self.time_left())
            .field("memory_limit", &self.memory_limit)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Counts the steps of an inner loop, and consults the budget once in a few thousand.
#[derive(Clone, Debug)]
pub struct Meter {
    budget: Budget,
    unpaid: u64,
}

impl Meter {
    const BATCH: u64 = 4096;

    /// Counts one step.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.add(1)
    }

    /// Counts several steps.
    #[inline]
    pub fn add(&mut self, steps: u64) -> Result<()> {
        self.unpaid = self.unpaid.saturating_add(steps);
        if self.unpaid < Self::BATCH { Ok(()) } else { self.budget.spend(std::mem::take(&mut self.unpaid)) }
    }

    /// The budget that the steps are charged to.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}

/// Steps that were never checked still count, or many short-lived meters would escape a limit.
impl Drop for Meter {
    fn drop(&mut self) {
        self.budget.step_limits().for_each(|(_, spent)| _ = spent.fetch_add(self.unpaid, Relaxed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reason(result: Result<()>) -> Option<StopReason> {
        result.err().and_then(|error| error.stop_reason())
    }

    #[test]
    fn cancelling_reaches_attempts_but_not_parents() {
        let budget = Budget::unlimited();
        let (first, second) = (budget.attempt(), budget.attempt());
        first.cancel();
        assert_eq!((reason(first.check()), reason(second.check())), (Some(StopReason::Cancelled), None));
        budget.cancel();
        assert_eq!(reason(second.check()), Some(StopReason::Cancelled));
    }

    #[test]
    fn an_attempt_cannot_extend_a_limit() {
        let budget = Budget::unlimited().with_time_limit(Duration::ZERO).with_memory_limit(2 << 20);
        let attempt = budget.attempt().with_time_limit(Duration::MAX).with_memory_limit(usize::MAX);
        assert_eq!(reason(attempt.check()), Some(StopReason::Time));
        assert_eq!(reason(attempt.reserve(3 << 20)), Some(StopReason::Memory));
    }

    #[test]
    fn short_lived_meters_add_up() {
        let budget = Budget::unlimited().with_steps(100);
        (0..101).for_each(|_| budget.meter().tick().unwrap());
        assert_eq!(reason(budget.check()), Some(StopReason::Steps));
    }

    #[test]
    fn steps_are_charged_to_every_enclosing_limit() {
        let outer = Budget::unlimited().with_steps(100);
        assert_eq!(reason(outer.attempt().with_steps(1000).spend(60)), None);
        assert_eq!(reason(outer.attempt().with_steps(1000).spend(60)), Some(StopReason::Steps));
    }
}
