//! Pairing strategies: if every set holds one of some disjoint pairs, the defender answers each move with its partner.

use grundy_core::{Bits, Meter, Result};

/// Only the pairs among this many cells of a set are tried.
const MOST_TRIED: usize = 6;

/// Looks for pairings, and keeps its working space between calls.
pub(super) struct Pairer<const W: usize> {
    /// The unpaired cells of the sets that hold no pair yet.
    open: Vec<Bits<W>>,
}

impl<const W: usize> Pairer<W> {
    pub(super) fn new() -> Pairer<W> {
        Pairer { open: Vec::new() }
    }

    /// The cells of a pairing of the sets' free cells. The choice is greedy, so it may miss one.
    pub(super) fn pair_all(&mut self, sets: &[Bits<W>], free: Bits<W>, meter: &mut Meter) -> Result<Option<Bits<W>>> {
        self.open.clear();
        self.open.extend(sets.iter().map(|&set| set & free));
        let mut paired = Bits::EMPTY;
        while let Some(&tightest) = self.open.iter().min_by_key(|set| set.count()) {
            meter.add((W * self.open.len()) as u64)?;
            let Some(pair) = self.best_pair(tightest) else { return Ok(None) };
            self.open.retain_mut(|set| {
                let holds_pair = pair.is_within(*set);
                *set = *set - pair;
                !holds_pair
            });
            paired |= pair;
        }
        Ok(Some(paired))
    }

    /// The pair in `set` that serves the most sets and hampers the fewest, and leaves every other set two cells.
    fn best_pair(&self, set: Bits<W>) -> Option<Bits<W>> {
        let cells = || set.members().take(MOST_TRIED).map(Bits::single);
        let pairs = cells().enumerate().flat_map(|(index, one)| cells().take(index).map(move |other| one | other));
        let rated = pairs.filter_map(|pair| {
            let mut merit = 0;
            for &other in self.open.iter().filter(|other| other.meets(pair)) {
                // Taking one cell from a set hurts it more the fewer it has.
                merit += match other.count() {
                    _ if pair.is_within(other) => 6,
                    0..=2 => return None,
                    3 => -3,
                    4 => -2,
                    _ => -1,
                };
            }
            Some((merit, pair))
        });
        rated.max().map(|(_, pair)| pair)
    }
}
