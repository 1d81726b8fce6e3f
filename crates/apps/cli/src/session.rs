//! One run of a command: its budget, its input and its output.

use std::cell::OnceCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use grundy::{Budget, Error, Report, Result, Source, Status, StopReason, Stopped, error_json};
use serde_json::{Value, json};

use crate::common::Common;
use crate::progress::Terminal;
use crate::watchdog::{Phase, Watchdog};

/// Output is held back until there is this much. Until then the run can still be ended by force.
const OUTPUT_BUFFER: usize = 1 << 18;

pub struct Session<'a> {
    pub common: &'a Common,
    /// The JSON keys that are null when the work stops before it has an answer.
    answer_keys: &'static [&'static str],
    terminal: Arc<Terminal>,
    watchdog: Arc<Watchdog>,
    started: OnceCell<Budget>,
}

impl<'a> Session<'a> {
    pub fn new(common: &'a Common, answer_keys: &'static [&'static str]) -> Session<'a> {
        let terminal = Arc::new(Terminal::new(common.verbose));
        Session { common, answer_keys, terminal, watchdog: Arc::default(), started: OnceCell::new() }
    }

    /// A fresh budget with the limits of the arguments, for one turn of a dialogue. Ctrl-C ends the process.
    pub fn turn_budget(&self) -> Budget {
        let mut budget = Budget::unlimited().with_observer(self.terminal.clone());
        budget = self.common.time_limit.into_iter().fold(budget, Budget::with_time_limit);
        budget = self.common.memory_limit.into_iter().fold(budget, Budget::with_memory_limit);
        self.common.threads.into_iter().map(usize::from).fold(budget, Budget::with_threads)
    }

    /// The budget of the whole run, which starts at the first call. Ctrl-C and SIGTERM cancel it.
    pub fn start(&self) -> Budget {
        let start = || {
            let budget = self.turn_budget();
            if self.watch(&budget) {
                self.watchdog.catch_signals();
            }
            budget
        };
        self.started.get_or_init(start).clone()
    }

    /// The budget of a whole run that waits on standard input throughout, so that Ctrl-C has to end the process.
    pub fn start_without_signals(&self) -> Budget {
        let budget = self.turn_budget();
        if self.common.time_limit.is_some() || self.common.memory_limit.is_some() {
            self.watch(&budget);
        }
        budget
    }

    fn watch(&self, budget: &Budget) -> bool {
        let (terminal, keys) = (self.terminal.clone(), self.common.json.then_some(self.answer_keys));
        self.watchdog.watch(budget.clone(), self.common, move |stop| {
            terminal.clear();
            // If the output is gone, there is nobody to tell.
            let _ = match keys {
                Some(keys) => writeln!(io::stdout(), "{}", unknown_json(stop, keys)),
                None => writeln!(io::stderr(), "{}", grundy::status_text(Status::Unknown, &[stop.to_string()])),
            };
        })
    }

    /// Until it prints, the run is not ended by force. Call it before a file is written.
    pub fn protect_files(&self) {
        self.watchdog.enter(Phase::Saving);
    }

    pub fn signal_exit_code(&self) -> Option<u8> {
        self.watchdog.signal_exit_code()
    }

    /// A file, or standard input for `-`, read within the budget that `budget` gives. Typing takes none of it.
    pub fn read(&self, path: &Path, budget: impl Fn() -> Budget) -> Result<Source> {
        if path != Path::new("-") {
            return Source::read_within(path, Source::MAX_BYTES, &budget());
        }
        let budget = if io::stdin().is_terminal() { Budget::unlimited() } else { budget() };
        let source = Source::from_reader_within("standard input", io::stdin().lock(), Source::MAX_BYTES, &budget)?;
        // Ctrl-C ends the writer of a pipe too, and what it wrote by then is not the whole input.
        if self.signal_exit_code().is_some() { Err(Error::stopped(StopReason::Cancelled)) } else { Ok(source) }
    }

    /// Writes to standard output, until it is done or a signal comes.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.terminal.clear();
        let stdout = WatchedStdout { watchdog: &self.watchdog, stops_on_signal: self.signal_exit_code().is_none() };
        write_to(stdout, content)
    }

    /// Writes a line to standard error.
    pub fn remark(&self, text: &str) {
        self.watchdog.enter(Phase::Printing);
        self.terminal.clear();
        // If standard error is gone, there is nobody to tell.
        let _ = writeln!(io::stderr(), "{text}");
    }

    /// Says how sure an answer is, where standard output holds only data.
    pub fn remark_on(&self, status: Status, reasons: &[String]) {
        self.remark(&grundy::status_text(status, reasons));
    }

    /// Prints `json` or `text`, as the arguments ask.
    pub fn print_either(&self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Result<()> {
        self.write(|out| if self.common.json { writeln!(out, "{}", json()) } else { writeln!(out, "{}", text()) })
    }

    pub fn print(&self, report: impl Report) -> Result<Status> {
        // Freeing a long answer takes time, and the process is about to end.
        let report = std::mem::ManuallyDrop::new(report);
        self.write(|out| {
            if self.common.json { report.write_json(out) } else { report.write_text(out) }?;
            writeln!(out)
        })?;
        Ok(report.status())
    }

    /// Says that the work stopped.
    pub fn print_unknown(&self, stop: &Stopped) -> Result<Status> {
        if self.common.json {
            self.write(|out| writeln!(out, "{}", unknown_json(stop, self.answer_keys)))?;
        } else {
            self.remark_on(Status::Unknown, &[stop.to_string()]);
        }
        Ok(Status::Unknown)
    }

    pub fn print_error(&self, error: &Error) {
        self.remark(&format!("error: {error}"));
        if self.common.json {
            // The message is on standard error already.
            let _ = self.write(|out| writeln!(out, "{}", error_json(error)));
        }
    }
}

fn unknown_json(stop: &Stopped, null_keys: &[&str]) -> Value {
    let mut object = json!({"status": Status::Unknown.as_str(), "reasons": [stop.to_string()]});
    null_keys.iter().for_each(|&key| object[key] = Value::Null);
    object
}

/// Standard output, which a limit never cuts short.
struct WatchedStdout<'a> {
    watchdog: &'a Watchdog,
    /// Whether it acts as a closed pipe once a signal has come.
    stops_on_signal: bool,
}

impl Write for WatchedStdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watchdog.enter(Phase::Printing);
        let is_closed = self.stops_on_signal && self.watchdog.signal_exit_code().is_some();
        if is_closed { Err(io::ErrorKind::BrokenPipe.into()) } else { io::stdout().write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Writes to standard output.
pub fn write_output(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_to(io::stdout(), content)
}

/// A reader that has gone, as `head` does, is no fault.
fn write_to(out: impl Write, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER, out);
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
