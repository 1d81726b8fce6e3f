//! How play ends, and what a sum of parts means.

use dashu_int::ops::BitTest;
use grundy_core::{Error, Int, Result};

use crate::{Part, Position};

/// How play ends, and what a sum of parts means. The default is normal play: whoever cannot move loses, and the value of
/// a sum is the xor of the values of its parts. Under any other a sum is judged as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Convention {
    /// Whoever cannot move wins.
    pub is_misere: bool,
    /// The two sides have names, and may have different moves.
    pub has_players: bool,
    /// Some move may be `win`, `lose` or `draw`.
    pub has_endings: bool,
    /// Some rule has `gain`, or some kind a `payoff`.
    pub is_scoring: bool,
    /// Some rule has `again`.
    pub has_again: bool,
    /// Play may go on for ever, which is a draw.
    pub is_loopy: bool,
    /// The player who moves where a question does not say: 0 or 1.
    pub first_mover: usize,
}

/// The view of a game as one whose parts have Grundy values, by the theorem of Sprague and Grundy.
///
/// Code that xors takes one, and only [`Convention::impartial`] gives one out.
///
/// ```compile_fail
/// let forged = grundy_rules::Impartial(());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Impartial(());

/// The view of a game with `players` as one whose parts have canonical forms, which add.
///
/// Only [`Convention::partizan`] gives one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partizan(());

impl Convention {
    /// The view under which canonical forms add, if this convention has one.
    pub fn partizan(self) -> Option<Partizan> {
        (Convention { first_mover: 0, ..self } == Convention { has_players: true, ..Convention::default() })
            .then_some(Partizan(()))
    }

    /// The view under which values xor, if this convention has one.
    pub fn impartial(self) -> Option<Impartial> {
        (self == Convention::default()).then_some(Impartial(()))
    }

    /// Whether this is normal or misère play and nothing more, so that a move is no more than what it leaves.
    pub fn is_plain(self) -> bool {
        Convention { is_misere: false, ..self }.impartial().is_some()
    }

    /// Whether a player who has no move wins, where there are no scores.
    pub fn stuck_mover_wins(self) -> bool {
        self.is_misere
    }

    /// The error for asking for a Grundy value under a convention that has none.
    pub fn no_value_error(self) -> Error {
        let setting = match self {
            Convention { is_scoring: true, .. } => {
                return Error::input("in a scoring game a position has a score but no value").hint("ask `score(...)`");
            }
            Convention { is_misere: true, .. } => "under misère play",
            Convention { is_loopy: true, .. } => "in a `loopy` game",
            Convention { has_endings: true, .. } => "where a move may end the game with `win`, `lose` or `draw`,",
            Convention { has_again: true, .. } => "where a player may move `again`,",
            _ => {
                return Error::input("in a game with `players` a value is a canonical form, and not a Grundy value")
                    .hint("ask `value(...)` as a question");
            }
        };
        Error::input(format!("{setting} a position has a winner but no value")).hint("ask `wins(...)` or `loses(...)`")
    }
}

impl Impartial {
    /// The value of a sum. Copies that cancel are asked about too, since play from them may fail or loop.
    pub fn total(self, position: &Position, mut value_of: impl FnMut(&Part) -> Result<Int>) -> Result<Int> {
        position.present().try_fold(Int::ZERO, |total, (part, copies)| {
            value_of(part).map(|value| if copies.bit(0) { total ^ value } else { total })
        })
    }
}
