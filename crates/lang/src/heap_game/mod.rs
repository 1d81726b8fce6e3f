//! What a take-and-break game is.

mod amounts;
mod code;
mod repeating;
mod rules_text;

pub use amounts::{Amounts, Run};

/// A game on heaps of tokens. A move takes some tokens from one heap and leaves the rest in up to three heaps.
///
/// The family holds the octal and hexadecimal games, finite subtraction games, all-but games and Grundy's game.
/// Two games are equal when they have the same moves.
///
/// ```
/// use grundy_rules::HeapGame;
///
/// assert_eq!(HeapGame::parse("0.3033")?, HeapGame::parse("sub:1,3,4")?);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeapGame {
    /// What may be taken, by the number of non-empty heaps that the move leaves.
    takes: [Amounts; 4],
    /// Whether the two parts of a split must differ. Only Grundy's game says so.
    unequal: bool,
}

impl HeapGame {
    /// The largest amount that a game may name.
    #[doc(hidden)]
    pub const MAX_AMOUNT: usize = usize::MAX >> 4;

    /// The most digits that a code may have after its point.
    pub(crate) const MAX_DIGITS: usize = 100_000;

    /// The game with these takes, by heaps left, if it belongs to the family.
    #[doc(hidden)]
    pub fn new(takes: [Amounts; 4]) -> Option<HeapGame> {
        let game = HeapGame { takes, unequal: false };
        let play_ends = !game.takes[0].contains(0) && !game.takes[1].contains(0);
        let finite = !game.takes.iter().any(Amounts::is_endless);
        let within_limits = game.takes[3].largest() <= Self::MAX_DIGITS
            && game.takes.iter().flat_map(Amounts::runs).all(|run| {
                run.first <= Self::MAX_AMOUNT + 1 && (run.last <= Self::MAX_AMOUNT || run.last == Run::ENDLESS)
            });
        (play_ends && within_limits && (finite || game.subtracts())).then_some(game)
    }

    /// Grundy's game: split a heap into two heaps of different sizes.
    pub fn grundys_game() -> HeapGame {
        let mut takes: [Amounts; 4] = Default::default();
        takes[2] = Amounts::from_iter([Run::single(0)]);
        HeapGame { takes, unequal: true }
    }

    /// Whether some move leaves two or more heaps.
    pub fn splits(&self) -> bool {
        self.most_parts() > 1
    }

    /// What a move may take if it leaves `parts` non-empty heaps.
    #[doc(hidden)]
    pub fn takes(&self, parts: usize) -> &Amounts {
        &self.takes[parts]
    }

    /// The most heaps that a move leaves; at least 1.
    #[doc(hidden)]
    pub fn most_parts(&self) -> usize {
        (2..4).rfind(|&parts| !self.takes[parts].is_empty()).unwrap_or(1)
    }

    #[doc(hidden)]
    pub fn largest_take(&self) -> usize {
        self.takes.iter().map(Amounts::largest).fold(0, usize::max)
    }

    /// Whether a move only subtracts, and may as well take the whole heap.
    pub fn subtracts(&self) -> bool {
        !self.splits() && self.takes[0] == self.takes[1]
    }

    /// The least and the most that a move takes, if it only subtracts and may take any amount between them.
    pub fn interval(&self) -> Option<(usize, usize)> {
        let &[Run { first, last }] = self.takes[1].runs() else { return None };
        (self.subtracts() && last != Run::ENDLESS).then_some((first, last))
    }

    /// For an all-but game, the amounts that may not be taken.
    #[doc(hidden)]
    pub fn forbidden(&self) -> Option<Amounts> {
        self.takes[1].is_endless().then(|| self.takes[1].others())
    }

    #[doc(hidden)]
    pub fn is_grundys_game(&self) -> bool {
        self.unequal
    }

    /// The greatest size of the smaller part, when `total` tokens are left in two heaps.
    #[doc(hidden)]
    pub fn last_small_part(&self, total: usize) -> usize {
        total.saturating_sub(usize::from(self.unequal)) / 2
    }
}
