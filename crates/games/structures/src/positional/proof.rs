//! What a search finds out about a position.

use grundy_core::Bits;

use super::zones::Zones;

/// The attacker wins by completing a set first. The defender wins in every other case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Attacker,
    Defender,
}

impl Side {
    pub(super) fn other(self) -> Side {
        if self == Side::Attacker { Side::Defender } else { Side::Attacker }
    }
}

/// What the attacker may still spend on moves that threaten nothing. The k-th best such move costs k.
pub(super) type QuietLimit = u8;

/// The limit of a full search.
pub(super) const UNLIMITED: QuietLimit = QuietLimit::MAX;

#[derive(Clone, Copy)]
pub(super) struct Proof<const W: usize> {
    pub(super) winner: Side,
    pub(super) zones: Zones<W>,
    /// Below [`UNLIMITED`], this proves nothing: the search has only found no attack within that limit.
    pub(super) quiet_limit: QuietLimit,
}

impl<const W: usize> Proof<W> {
    pub(super) fn exact(winner: Side, zones: Zones<W>) -> Proof<W> {
        Proof { winner, zones, quiet_limit: UNLIMITED }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.quiet_limit == UNLIMITED
    }

    /// The proof that rests on two with the same winner.
    pub(super) fn and(self, other: Proof<W>) -> Proof<W> {
        Proof { zones: self.zones.union(other.zones), quiet_limit: self.quiet_limit.min(other.quiet_limit), ..self }
    }

    /// The same proof, where the winner also needs these cells.
    pub(super) fn with(self, cells: Bits<W>) -> Proof<W> {
        Proof { zones: self.zones.with(cells), ..self }
    }
}
