//! One run of a command: its budget, Ctrl-C, and its output.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use grundy::{Budget, Error, Report, Result, Status, StopReason, Stopped, error_json};
use serde_json::{Value, json};

use crate::INTERRUPTED;
use crate::arguments::Common;
use crate::progress::Terminal;

pub struct Session<'a> {
    pub common: &'a Common,
    terminal: Arc<Terminal>,
    /// Every budget of the run comes from this one, which Ctrl-C cancels.
    root: Budget,
}

impl Session<'_> {
    pub fn new(common: &Common) -> Session<'_> {
        let terminal = Arc::new(Terminal::new(common.verbose));
        Session { common, root: Budget::unlimited().with_observer(terminal.clone()), terminal }
    }

    /// A budget with the limits of the arguments. Its time starts now, and Ctrl-C still ends the process.
    pub fn budget(&self) -> Budget {
        let mut budget = self.root.attempt();
        budget = self.common.time_limit.into_iter().fold(budget, Budget::with_time_limit);
        budget = self.common.memory_limit.into_iter().fold(budget, Budget::with_memory_limit);
        self.common.threads.into_iter().map(usize::from).fold(budget, Budget::with_threads)
    }

    /// A budget that Ctrl-C cancels; a second Ctrl-C ends the process. Read standard input first, as that cannot be
    /// cancelled.
    pub fn start(&self) -> Budget {
        let root = self.root.clone();
        // Without a handler, Ctrl-C ends the process as usual.
        let _ = ctrlc::set_handler(move || {
            if is_cancelled(&root) {
                std::process::exit(INTERRUPTED.into());
            }
            root.cancel();
        });
        self.budget()
    }

    pub fn was_interrupted(&self) -> bool {
        is_cancelled(&self.root)
    }

    /// Writes to standard output, until it is done or Ctrl-C is pressed.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.terminal.clear();
        let watched = Some(&self.root).filter(|_| !self.was_interrupted());
        write_to(Interruptible(watched), content)
    }

    /// Writes a line to standard error.
    pub fn remark(&self, text: &str) {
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

    pub fn print(&self, report: &impl Report) -> Result<Status> {
        self.print_either(|| report.to_json(), || report.to_text()).map(|()| report.status())
    }

    /// Says that the work stopped. In JSON each of `keys` is null.
    pub fn print_unknown(&self, stop: &Stopped, keys: &[&str]) -> Result<Status> {
        if self.common.json {
            let mut object = json!({"status": Status::Unknown.as_str(), "reasons": [stop.to_string()]});
            keys.iter().for_each(|&key| object[key] = Value::Null);
            self.write(|out| writeln!(out, "{object}"))?;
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

fn is_cancelled(budget: &Budget) -> bool {
    budget.check().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Cancelled))
}

/// Standard output, which acts as a closed pipe once the budget is cancelled.
struct Interruptible<'a>(Option<&'a Budget>);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.is_some_and(is_cancelled) { Err(io::ErrorKind::BrokenPipe.into()) } else { io::stdout().write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Writes to standard output.
pub fn write_output(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_to(Interruptible(None), content)
}

/// A reader that has gone, as `head` does, is no fault.
fn write_to(out: Interruptible<'_>, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
