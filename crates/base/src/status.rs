//! How sure an answer is, and who wins.

use std::fmt;

/// How sure an answer is. The order runs from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Worked out in full from the rules, or by a classical theorem.
    Computed,
    /// Rests on a law that was proved for every size.
    Proved,
    /// Rests on a law that fits every computed case and is not proved.
    Conjectured,
    /// The budget ran out, or no method reaches the question.
    Unknown,
    /// A claim or certificate is false.
    Refuted,
}

impl Status {
    /// The status of an answer that uses both facts.
    #[must_use]
    pub fn weakest(self, other: Status) -> Status {
        self.max(other)
    }

    /// Whether an answer of this status is known to be true.
    pub fn is_certain(self) -> bool {
        self <= Status::Proved
    }

    /// The word that JSON and text output use.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Computed => "computed",
            Status::Proved => "proved",
            Status::Conjectured => "conjectured",
            Status::Unknown => "unknown",
            Status::Refuted => "refuted",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The result of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winner {
    /// The player about to move.
    First,
    /// The other player.
    Second,
    /// Neither player can force a win.
    Draw,
}

impl Winner {
    /// The result of a game without draws, given whether the player about to move wins.
    pub fn first_if(mover_wins: bool) -> Winner {
        if mover_wins { Winner::First } else { Winner::Second }
    }

    /// The word that JSON and text output use.
    pub fn as_str(self) -> &'static str {
        match self {
            Winner::First => "first",
            Winner::Second => "second",
            Winner::Draw => "draw",
        }
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
