//! A thread that turns signals into a cancellation, and ends a run that overstays its limits.
//!
//! The engines stop themselves and say how far they got. This is for what cannot stop itself: a read from a pipe that
//! has stalled, or one long call into a library.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use grundy::{Budget, Error, Status, StopReason, Stopped};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::common::Common;

/// How often the thread looks. A process can touch about 10 MB of new memory in the shorter time.
const POLL: Duration = Duration::from_millis(20);
const POLL_UNDER_MEMORY_LIMIT: Duration = Duration::from_millis(4);

/// The share of a limit by which the work may pass it while it winds down, and the least that this comes to.
const MARGIN: f64 = 0.3;
const LEAST_TIME_MARGIN: Duration = Duration::from_millis(250);
const LEAST_MEMORY_MARGIN: usize = 24 << 20;

/// How long the work may take to notice a signal.
const SIGNAL_MARGIN: Duration = Duration::from_secs(2);

/// What the main thread and the watching one share.
#[derive(Default)]
pub struct Watchdog {
    /// The number of the signal that came, or 0.
    signal: Arc<AtomicUsize>,
    /// The watching thread holds the lock as it ends the run.
    phase: Mutex<Phase>,
}

/// What the run is doing, which decides what may end it by force.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    /// A limit or a signal.
    #[default]
    Working,
    /// Only a signal: a limit would leave half an answer, and the reader may be the slow one.
    Printing,
    /// Nothing, as a file is being written or is still to be.
    Saving,
}

impl Watchdog {
    /// Catches Ctrl-C and SIGTERM from now on. A second Ctrl-C ends the process, but a second SIGTERM does not, since
    /// `timeout` sends one to the process and one to its group.
    pub fn catch_signals(&self) {
        let was_pressed = Arc::new(AtomicBool::new(false));
        // Without a handler, the signal ends the process as usual.
        let _ = signal_hook::flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, was_pressed.clone());
        let _ = signal_hook::flag::register(SIGINT, was_pressed);
        // A solution under `stress` has to end with the terminal. `nohup` takes the terminal away, and so still works.
        #[cfg(unix)]
        let hangup = std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(signal_hook::consts::SIGHUP);
        #[cfg(not(unix))]
        let hangup = None;
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
            let _ = signal_hook::flag::register_usize(signal, self.signal.clone(), signal as usize);
        }
    }

    /// The exit code that tells of the signal, if one came.
    pub fn signal_exit_code(&self) -> Option<u8> {
        Some(self.signal.load(Relaxed) as u8).filter(|&signal| signal != 0).map(|signal| 128 + signal)
    }

    pub fn enter(&self, phase: Phase) {
        *self.phase.lock().unwrap_or_else(PoisonError::into_inner) = phase;
    }

    /// Starts the thread, which cancels `work` on a signal. If the run overstays, `report` is told why. Says
    /// whether the system had a thread to spare.
    pub fn watch(self: &Arc<Self>, work: Budget, limits: &Common, report: impl Fn(&Stopped) + Send + 'static) -> bool {
        let time = limits.time_limit.map(|limit| limit + limit.mul_f64(MARGIN).max(LEAST_TIME_MARGIN));
        let memory = limits.memory_limit.map_or(usize::MAX, |limit| {
            limit.saturating_add(((limit as f64 * MARGIN) as usize).max(LEAST_MEMORY_MARGIN))
        });
        let utmost = time.into_iter().fold(Budget::unlimited().with_memory_limit(memory), Budget::with_time_limit);
        let poll = if limits.memory_limit.is_some() { POLL_UNDER_MEMORY_LIMIT } else { POLL };
        let (this, mut signalled_at) = (Arc::downgrade(self), None);
        let watch = move || {
            loop {
                // The first look waits too, so that a quick command never pays for it.
                std::thread::sleep(poll);
                let Some(this) = this.upgrade() else { return };
                if this.signal_exit_code().is_some() {
                    work.cancel();
                    signalled_at.get_or_insert_with(Instant::now);
                }
                let phase = this.phase.lock().unwrap_or_else(PoisonError::into_inner);
                let is_overdue = signalled_at.is_some_and(|at| at.elapsed() > SIGNAL_MARGIN);
                let overstay = match *phase {
                    Phase::Working | Phase::Printing if is_overdue => Some(Error::stopped(StopReason::Cancelled)),
                    Phase::Working => utmost.check().err(),
                    _ => None,
                };
                if let Some(Error::Stopped(mut stop)) = overstay {
                    stop.detail = Some("the work was ended in the middle of a step".to_owned());
                    if *phase == Phase::Working {
                        report(&stop);
                    }
                    std::process::exit(this.signal_exit_code().unwrap_or(exit_code(Status::Unknown)).into());
                }
            }
        };
        std::thread::Builder::new().spawn(watch).is_ok()
    }
}

pub fn exit_code(status: Status) -> u8 {
    match status {
        Status::Computed | Status::Proved => 0,
        Status::Refuted => 1,
        Status::Conjectured => 3,
        _ => 4,
    }
}
