//! Progress bars and `--verbose` notes, both on standard error.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use grundy::{Observer, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(400);

const WITH_TOTAL: &str = "{wide_bar} {human_pos}/{human_len} {msg}, {rate}/s, {eta} left";
const WITHOUT_TOTAL: &str = "{spinner} {human_pos} {msg}, {rate}/s, {elapsed}";

pub struct Terminal {
    verbose: bool,
    /// When bars begin to show; `None` if standard error is not a terminal.
    shows_from: Option<Instant>,
    bar: Mutex<Option<ProgressBar>>,
    last_note: Mutex<String>,
}

impl Terminal {
    pub fn new(verbose: bool) -> Terminal {
        let shows_from = std::io::stderr().is_terminal().then(|| Instant::now() + QUIET_START);
        Terminal { verbose, shows_from, bar: Mutex::default(), last_note: Mutex::default() }
    }

    /// Takes the bar off the screen, so that other text can be printed.
    pub fn clear(&self) {
        if let Some(bar) = lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_bar(progress: &Progress<'_>) -> ProgressBar {
    let template = if progress.total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL };
    let rate = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}", indicatif::HumanCount(state.per_sec() as u64));
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed").with_key("rate", rate);
    let bar = ProgressBar::no_length().with_style(style).with_message(progress.task.to_owned());
    bar.update(|state| {
        progress.total.into_iter().for_each(|total| state.set_len(total));
        state.set_pos(progress.done);
    });
    // What was done before the bar appeared says nothing about the rate.
    bar.reset_eta();
    bar
}

impl Observer for Terminal {
    fn progress(&self, progress: Progress<'_>) {
        if self.shows_from.is_none_or(|from| Instant::now() < from) {
            return;
        }
        let mut shown = lock(&self.bar);
        match &*shown {
            Some(bar) if bar.length() == progress.total && bar.message() == progress.task => {
                bar.set_position(progress.done)
            }
            other => {
                other.iter().for_each(ProgressBar::finish_and_clear);
                *shown = Some(new_bar(&progress));
            }
        }
    }

    fn note(&self, note: &str) {
        if self.verbose && std::mem::replace(&mut *lock(&self.last_note), note.to_owned()) != note {
            self.clear();
            // A note that cannot be shown is no reason to stop the work.
            let _ = writeln!(std::io::stderr(), "{note}");
        }
    }
}
