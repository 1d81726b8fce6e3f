//! Threads with room for the deepest expression that the language allows.

use std::sync::Mutex;

use crate::Budget;

/// Passes over checked rules recurse on their nesting, which the parser bounds. This is ample for that bound.
const DEEP_STACK: usize = 32 << 20;

/// Runs `work` on the current thread, on a new stack if the current one is shallow.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(DEEP_STACK / 2, DEEP_STACK, work)
}

/// Applies `work` to each job on the budget's threads. Jobs start in order, and the results keep that order.
///
/// ```
/// use grundy_core::{Budget, in_parallel};
///
/// assert_eq!(in_parallel(&Budget::unlimited(), vec![1, 2, 3], |n| n * n), [1, 4, 9]);
/// ```
pub fn in_parallel<J: Send, T: Send>(budget: &Budget, jobs: Vec<J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
    let extra_threads = budget.threads().min(jobs.len()).saturating_sub(1);
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().expect("taking a job cannot panic").next();
    let drain = || std::iter::from_fn(next).map(|(index, job)| (index, work(job))).collect::<Vec<_>>();
    let mut results = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| std::thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, drain).ok();
        let workers: Vec<_> = (0..extra_threads).filter_map(spawn).collect();
        let mut results = drain();
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
