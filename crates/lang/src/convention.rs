//! How play ends, and what a sum of parts means.

use dashu_int::ops::BitTest;
use grundy_core::{Int, Result};

use crate::{Part, Position};

/// How play ends, and what a sum of parts means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    /// Whoever cannot move loses. The value of a sum is the xor of the values of its parts.
    #[default]
    Normal,
    /// Whoever cannot move wins. Parts have no values that add, so a sum is judged as a whole.
    Misere,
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

impl Convention {
    /// The view under which values xor, if this convention has one.
    pub fn impartial(self) -> Option<Impartial> {
        match self {
            Convention::Normal => Some(Impartial(())),
            Convention::Misere => None,
        }
    }

    /// Whether a player who has no move wins.
    pub fn stuck_mover_wins(self) -> bool {
        match self {
            Convention::Normal => false,
            Convention::Misere => true,
        }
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
