//! The two players.

use grundy_core::Outcome;

/// One of the two players. Values are positive where they favour Left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The player who is named first.
    Left = 0,
    /// The other.
    Right = 1,
}

impl Side {
    /// Left, then Right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The opponent.
    #[must_use]
    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }

    /// Whether this side wins a position of that outcome when it starts.
    pub fn wins_starting(self, outcome: Outcome) -> bool {
        outcome == Outcome::Next || outcome == [Outcome::Left, Outcome::Right][self as usize]
    }

    /// The pair in the order of Left and Right. For two values, the first is at most the second exactly when `own` is
    /// no better than `other` for this side.
    pub fn ordered<T>(self, own: T, other: T) -> [T; 2] {
        if self == Side::Left { [own, other] } else { [other, own] }
    }
}
