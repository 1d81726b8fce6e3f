//! Facts about a family of sets that need no search.

use grundy_core::{Bits, Meter, Result};

/// The potential is scaled so that a complete set weighs 2 to this power.
const SCALE: usize = 32;

/// Erdős and Selfridge (1973): if the sum of 2^-size over the attacker's sets is below 1/2, the defender blocks them
/// all, even with the attacker to move.
pub(super) const ERDOS_SELFRIDGE_BOUND: u64 = 1 << (SCALE - 1);

/// A set's share of the potential, rounded up.
#[inline]
pub(super) fn weight(free_cells: usize) -> u64 {
    1 << SCALE.saturating_sub(free_cells)
}

/// The sets that contain no other one. Whoever completes a larger set has completed one of these.
pub(super) fn minimal<const W: usize>(mut sets: Vec<Bits<W>>, meter: &mut Meter) -> Result<Vec<Bits<W>>> {
    sets.sort_unstable_by_key(|set| (set.count(), *set));
    sets.dedup();
    let mut kept: Vec<Bits<W>> = Vec::new();
    for same_size in sets.chunk_by(|one, other| one.count() == other.count()) {
        let smaller = kept.len();
        for &set in same_size {
            meter.add((smaller * W / 8) as u64 + 1)?;
            if !kept[..smaller].iter().any(|other| other.is_within(set)) {
                kept.push(set);
            }
        }
    }
    Ok(kept)
}

/// The free cells that chains of overlapping sets connect to the first set.
pub(super) fn first_component<const W: usize>(sets: &[Bits<W>], free: Bits<W>) -> Bits<W> {
    let mut reached = sets[0] & free;
    loop {
        let grown =
            sets.iter().fold(reached, |reached, &set| if set.meets(reached) { reached | set & free } else { reached });
        if grown == reached || grown == free {
            return grown;
        }
        reached = grown;
    }
}
