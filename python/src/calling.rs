//! How every call crosses from Python: limits in, the GIL released, Ctrl-C watched, and errors out as exceptions.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use grundy::{Budget, Error, Observer, SolveOptions, StopReason};
use pyo3::prelude::*;

pyo3::import_exception!(grundy._errors, InputError);
pyo3::import_exception!(grundy._errors, Stopped);

/// How often a waiting call lets Python handle its signals.
const SIGNAL_POLL: Duration = Duration::from_millis(30);

/// Seconds, bytes and threads. The Python half has checked that each is positive.
#[derive(Default, FromPyObject)]
pub struct Limits(Option<f64>, Option<usize>, Option<usize>);

/// How many moves to list, whether to skip them, and whether to explain all.
#[derive(Clone, Copy, FromPyObject)]
pub struct Wanted(usize, bool, bool);

/// One budget for several calls.
#[pyclass(frozen, module = "grundy._native")]
pub struct Allowance(pub Budget);

#[pymethods]
impl Allowance {
    #[new]
    fn new(limits: Limits) -> Allowance {
        Allowance(limits.budget())
    }

    /// A part of it: half of the time that is left, and at most so many steps.
    fn part(&self, steps: Option<u64>) -> Allowance {
        Allowance(steps.into_iter().fold(self.0.keeping_back(0.5), Budget::with_steps))
    }

    fn check(&self) -> PyResult<()> {
        self.0.check().map_err(exception)
    }
}

/// A time that the Python half has checked. The longest is beyond anyone's patience, and within any clock.
pub fn duration(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.clamp(0.0, 1e10))
}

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

/// The options of the command line that hints name, and the keywords for them.
const KEYWORDS: [(&str, &str); 16] = [
    ("--header", "header=True"),
    ("--no-header", "header=False"),
    ("pass --graph-format ", "set graph_format to "),
    ("--graph-format", "graph_format="),
    ("--graph FILE", "graph="),
    ("--graph", "graph="),
    ("--sets FILE", "sets="),
    ("--root R", "root="),
    ("--ground V", "ground="),
    ("--mod M", "mod=M"),
    ("--misere", "misere=True"),
    ("--first", "first="),
    ("--up-to", "up_to="),
    ("--replace", "replace=True"),
    ("--of '", "of='"),
    ("--of", "of="),
];

pub fn exception(error: Error) -> PyErr {
    let error = error.reworded(&KEYWORDS);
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
    watching(py, &logged(py, limits.budget())?, |budget, _| work(budget))?.map_err(exception)
}

/// The same within a budget. The work may hand errands back to the calling thread; one that raises cancels it too.
pub fn watching<T: Send>(
    py: Python<'_>,
    budget: &Budget,
    work: impl FnOnce(&Budget, Caller<T>) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let finish = move || drop(sender.send(Message::Done(work(budget, Caller(sender.clone())))));
            let worker = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, finish)?;
            loop {
                let handled = match receiver.recv_timeout(SIGNAL_POLL) {
                    Ok(Message::Done(outcome)) => return Ok(outcome),
                    Ok(Message::Errand(errand)) => Python::attach(errand),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                    Err(RecvTimeoutError::Disconnected) => {
                        std::panic::resume_unwind(worker.join().expect_err("a worker that sends nothing has panicked"))
                    }
                };
                handled.inspect_err(|_| budget.cancel())?;
            }
        })
    })
}

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Message<T> {
    Done(T),
    Errand(Errand),
}

/// The thread that called from Python. Only there can Ctrl-C interrupt a Python function.
pub struct Caller<T>(Sender<Message<T>>);

impl<T> Caller<T> {
    /// Runs `errand` there, and waits for it.
    pub fn run<R: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<R> + Send + 'static,
    ) -> grundy::Result<R> {
        let (sender, receiver) = mpsc::channel();
        // If the caller has left, the errand is dropped with its sender, which ends the wait.
        drop(self.0.send(Message::Errand(Box::new(move |py| errand(py).map(|result| drop(sender.send(result)))))));
        receiver.recv().map_err(|_| Error::stopped(StopReason::Cancelled))
    }
}

/// The logger `grundy`, which gets what `--verbose` prints.
struct Logger(Py<PyAny>);

impl Observer for Logger {
    fn note(&self, note: &str) {
        // A faulty handler must not end the work.
        Python::attach(|py| drop(self.0.call_method1(py, "debug", ("%s", note))));
    }
}

pub fn logged(py: Python<'_>, budget: Budget) -> PyResult<Budget> {
    let logging = py.import("logging")?;
    let logger = logging.call_method1("getLogger", ("grundy",))?;
    let is_wanted = logger.call_method1("isEnabledFor", (logging.getattr("DEBUG")?,))?.is_truthy()?;
    Ok(if is_wanted { budget.with_observer(Arc::new(Logger(logger.unbind()))) } else { budget })
}
