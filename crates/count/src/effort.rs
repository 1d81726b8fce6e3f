//! How much a faster way than running a loop is worth.

use grundy_core::{Error, Status};

/// A site is simply run until it has made this many rounds in all.
pub(crate) const SHORT: u64 = 4096;

/// Past this many rounds, a conjectured answer is more use than a run.
pub(crate) const HOPELESS: u64 = 1 << 31;

/// About what one round of the interpreter costs, in steps of ten nanoseconds.
pub(crate) const STEPS_PER_ROUND: u64 = 30;

/// No round that asks about a position is quicker than this.
pub(crate) const LEAST_NANOSECONDS_PER_ROUND: u128 = 100;

/// What any plan may spend.
pub(crate) const LEAST_STEPS: u64 = 3_000_000;

/// A site that is met this often is worth automata that answer sooner but take longer to build.
pub(crate) const OFTEN: u64 = 64;

/// How much a site has been asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub meetings: u64,
    pub rounds: u64,
    /// The rounds that it had made when the plans last failed.
    pub failed_at: u64,
    /// The steps that plans other than an automaton have taken to answer it.
    pub spent: u64,
    /// Its last answer came from a proved automaton, which is then quicker than sizing the loop up.
    pub is_compiled: bool,
}

impl Load {
    /// Whether a short loop has been met often enough to be worth an automaton.
    pub fn repays_compiling(&self, size: Size) -> bool {
        self.rounds > SHORT * if size.likely < OFTEN { OFTEN } else { 1 } && self.rounds / 2 > self.failed_at
    }
}

/// The steps that running a loop would take, which a plan may spend instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effort {
    /// At all its meetings so far.
    pub in_all: u64,
    /// At this one.
    pub now: u64,
}

impl Effort {
    /// Nothing else can give an answer.
    pub const UNBOUNDED: Effort = Effort { in_all: u64::MAX, now: u64::MAX };
    pub const LEAST: Effort = Effort { in_all: LEAST_STEPS, now: 0 };

    /// For a plan that may have a good alternative.
    pub fn brief(self) -> Effort {
        Effort { in_all: self.in_all.min(8 * LEAST_STEPS), now: self.now.min(8 * LEAST_STEPS) }
    }

    pub fn limit(self) -> Option<u64> {
        (self.in_all != u64::MAX).then_some(self.in_all)
    }

    pub fn accepts(self, status: Status) -> bool {
        status.is_certain() || self.limit().is_none()
    }

    /// Whether an attempt that failed at `tried` is worth making again.
    pub fn far_exceeds(self, tried: Effort) -> bool {
        tried.limit().is_some_and(|tried| self.limit().is_none_or(|steps| steps / 4 > tried))
    }

    /// What work that serves only this meeting may spend, if it is worth doing at all.
    pub fn for_once(self) -> Option<Effort> {
        (self.now > SHORT * STEPS_PER_ROUND).then(|| Effort { in_all: self.now.max(LEAST_STEPS), ..self })
    }
}

/// The rounds of a loop, judged by a few of its items.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    /// As if every `if` held.
    pub likely: u64,
    /// Those before the first `if`.
    pub certain: u64,
}

/// A result, or why there was none at some effort.
pub(crate) type Attempt<T> = std::result::Result<T, (Effort, Error)>;
