//! How every call crosses from Python: limits in, the GIL released, Ctrl-C watched, and errors out as exceptions.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use grundy::{Budget, Error, SolveOptions};
use pyo3::prelude::*;

pyo3::import_exception!(grundy._errors, InputError);
pyo3::import_exception!(grundy._errors, Stopped);

/// How often a waiting call lets Python handle its signals.
const SIGNAL_POLL: Duration = Duration::from_millis(30);

/// Seconds, bytes and threads. The Python half has checked that each is positive.
#[derive(FromPyObject)]
pub struct Limits(Option<f64>, Option<usize>, Option<usize>);

/// How many moves to list, whether to skip them, and whether to explain all.
#[derive(Clone, Copy, FromPyObject)]
pub struct Wanted(usize, bool, bool);

impl Limits {
    pub fn budget(&self) -> Budget {
        let time = self.0.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let budget = time.into_iter().fold(Budget::unlimited(), Budget::with_time_limit);
        let budget = self.1.into_iter().fold(budget, Budget::with_memory_limit);
        self.2.into_iter().fold(budget, Budget::with_threads)
    }
}

impl Wanted {
    pub fn options(self) -> SolveOptions {
        let mut options = SolveOptions::listing(self.0);
        (options.value_only, options.explain) = (self.1, self.2);
        options
    }
}

pub fn exception(error: Error) -> PyErr {
    let place = error.place();
    match &error {
        Error::Stopped(_) => Stopped::new_err(error.message()),
        _ => InputError::new_err((
            error.message(),
            place.map(|at| at.line),
            place.map(|at| at.column),
            place.map(ToString::to_string),
        )),
    }
}

/// Runs `work` on a thread of its own, without the GIL. If a signal handler raises, the work is cancelled first.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    limits: &Limits,
    work: impl FnOnce(&Budget) -> grundy::Result<T> + Send,
) -> PyResult<T> {
    let budget = &limits.budget();
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let builder = std::thread::Builder::new().stack_size(8 << 20);
            let worker = builder.spawn_scoped(scope, move || drop(sender.send(work(budget))))?;
            loop {
                match receiver.recv_timeout(SIGNAL_POLL) {
                    Ok(outcome) => return outcome.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| budget.cancel())?
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        std::panic::resume_unwind(worker.join().expect_err("a worker that sends nothing has panicked"))
                    }
                }
            }
        })
    })
}
