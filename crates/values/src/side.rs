//! The two players, and who of them wins.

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

    /// The pair in the order of Left and Right. For two values, the first is at most the second exactly when `own` is
    /// no better than `other` for this side.
    pub(crate) fn ordered<T>(self, own: T, other: T) -> [T; 2] {
        if self == Side::Left { [own, other] } else { [other, own] }
    }
}

/// Who wins a position of a game with two sides, whoever starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutcomeClass {
    /// Left: the value is above 0.
    Left,
    /// Right: the value is below 0.
    Right,
    /// Whoever starts: the value is confused with 0.
    Next,
    /// Whoever does not start: the value is 0.
    Previous,
}

impl OutcomeClass {
    /// The class in which Left, and Right, win when they start or do not.
    pub fn of(wins_starting: [bool; 2]) -> OutcomeClass {
        match wins_starting {
            [true, false] => OutcomeClass::Left,
            [false, true] => OutcomeClass::Right,
            [true, true] => OutcomeClass::Next,
            [false, false] => OutcomeClass::Previous,
        }
    }

    /// Whether this side wins when it starts.
    pub(crate) fn is_won_starting(self, side: Side) -> bool {
        self == OutcomeClass::Next || self == [OutcomeClass::Left, OutcomeClass::Right][side as usize]
    }

    /// `left`, `right`, `next` or `previous`.
    pub fn word(self) -> &'static str {
        ["left", "right", "next", "previous"][self as usize]
    }
}
