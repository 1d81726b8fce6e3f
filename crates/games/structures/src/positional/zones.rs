//! The cells that a proof relies on.

use grundy_core::Bits;

const GRADES: usize = 4;

/// Where extra stones for the loser could spoil a proof: the relevance zones of Wu and Lin's work on Connect6.
///
/// The zones grow with their grade. The winner still wins if the loser is given free cells x0, x1, ... such that each xi
/// lies outside the zone of grade i; the last zone serves for all later grades. So once one move of the loser fails,
/// every move outside the first zone of that proof fails too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Zones<const W: usize>([Bits<W>; GRADES]);

impl<const W: usize> Zones<W> {
    pub(super) const EMPTY: Zones<W> = Zones([Bits::EMPTY; GRADES]);

    /// The zones of a proof that needs just these cells, however many others the loser gets.
    pub(super) fn of(cells: Bits<W>) -> Zones<W> {
        Zones([cells; GRADES])
    }

    /// The zones that keep the loser from completing any of these sets of free cells.
    pub(super) fn guarding(sets: impl Iterator<Item = Bits<W>>) -> Zones<W> {
        let mut zones = [Bits::EMPTY; GRADES];
        sets.for_each(|set| zones[(set.count() as usize).min(GRADES) - 1] |= set);
        for grade in 1..GRADES {
            zones[grade] |= zones[grade - 1];
        }
        Zones(zones)
    }

    /// The cells where one extra stone may matter.
    pub(super) fn first(&self) -> Bits<W> {
        self.0[0]
    }

    /// What is left of the proof once the loser has used up one extra stone.
    pub(super) fn after_extra_stone(self) -> Zones<W> {
        Zones(std::array::from_fn(|grade| self.0[(grade + 1).min(GRADES - 1)]))
    }

    pub(super) fn union(self, other: Zones<W>) -> Zones<W> {
        Zones(std::array::from_fn(|grade| self.0[grade] | other.0[grade]))
    }

    pub(super) fn with(self, cells: Bits<W>) -> Zones<W> {
        self.union(Zones::of(cells))
    }
}
