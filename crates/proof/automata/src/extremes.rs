//! The least and greatest numbers in a relation.

use grundy_core::{Budget, Int, Result};

use crate::{Automaton, Paths, Track, Trellis};

impl Automaton {
    /// The tuple of the relation whose largest number is least, with ties broken by the tracks in ascending order.
    pub fn least(&self, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let trellis = Trellis::new(self);
        let Some(places) = trellis.fewest_places(budget)? else { return Ok(None) };
        let paths = Paths::new(&trellis, &[], places, budget)?.with_least_maximum(budget)?;
        Ok(paths.first(&self.tracks, 1, budget)?.pop())
    }

    /// The least value of the last track, given the numbers on all the others: a function's value from its graph.
    ///
    /// # Complexity
    /// Linear in the number of digits.
    ///
    /// # Panics
    /// If there is not one argument for each track but the last.
    pub fn evaluate(&self, arguments: &[Int], budget: &Budget) -> Result<Option<Int>> {
        assert_eq!(arguments.len() + 1, self.tracks.len(), "one number for each track but the last");
        let given: Vec<(Track, Int)> = self.tracks.iter().copied().zip(arguments.iter().cloned()).collect();
        // A value that is longer than its arguments by more places than there are states could be pumped down.
        let (trellis, mut extra) = (Trellis::new(self), 1);
        loop {
            let paths = Paths::new(&trellis, &given, extra, budget)?;
            if !paths.is_empty() || extra >= self.states() {
                return Ok(paths.least_of(self.tracks[arguments.len()]));
            }
            extra *= 4;
        }
    }

    /// The greatest number on `track` in any tuple, or `None` if the relation is empty or there is no bound.
    ///
    /// # Panics
    /// If the automaton does not read the track.
    pub fn greatest(&self, track: Track, budget: &Budget) -> Result<Option<Int>> {
        let trellis = Trellis::new(self);
        let Some(places) = trellis.overhang(&[], &[track], budget)? else { return Ok(None) };
        Ok(Paths::last_places(&trellis, places, budget)?.greatest_of(track))
    }
}
