//! How much effort each round of a hunt may spend.

/// A round. Each has four times the steps of the one before, and a table eight times as large.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Round(u32);

impl Round {
    /// A few milliseconds for each attempt.
    pub const FIRST: Round = Round(0);
    pub const SECOND: Round = Round(1);
    pub const THIRD: Round = Round(2);
    pub const FOURTH: Round = Round(3);
    /// About a second for each attempt. Guessing ends here at the latest, unless there is a sign of success.
    pub const FIFTH: Round = Round(4);
    /// Effort grows no further.
    pub const FINAL: Round = Round(5);

    pub fn next(self) -> Round {
        Round(self.0 + 1).min(Round::FINAL)
    }

    /// The steps of one attempt.
    pub fn steps(self) -> u64 {
        1 << (19 + 2 * self.0)
    }

    /// The side of the table for a subject with this many fields.
    pub fn side(self, fields: usize) -> usize {
        let Some(others) = (fields as u32).checked_sub(1) else { return 1 };
        1 << ((8 + 3 * self.0 + 2 * others).min(23) / (others + 1))
    }

    /// How many times a guess may be mended.
    pub fn mendings(self) -> usize {
        (1 << (self.0 + 1)).min(16)
    }

    /// How many true values are worked out from a guess's first error on.
    pub fn window(self) -> usize {
        128 << (2 * self.0).min(7)
    }
}
