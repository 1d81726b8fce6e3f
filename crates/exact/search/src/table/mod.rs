//! The transposition table that all threads share.

mod map;

use std::hash::Hash;

use grundy_core::{Budget, Result};

use self::map::Map;
pub(crate) use self::map::{Candidates, Code};
use crate::facts::Facts;

/// Facts by position.
///
/// Most look-ups are of use only if they find a value, and few positions ever get one. So those have a map of their own,
/// much more of which stays in the processor's caches.
pub(crate) struct Table<P> {
    pub solved: Map<P>,
    /// The values that are ruled out. An entry stays behind when its position is solved.
    pub open: Map<P>,
}

impl<P: Clone + Eq + Hash> Table<P> {
    pub fn new() -> Table<P> {
        // In the smaller map, empty slots cost little and make look-ups shorter.
        Table { solved: Map::new(9), open: Map::new(13) }
    }

    #[inline]
    pub fn facts(&self, position: &P, code: Code) -> Facts {
        let solved = self.solved.facts(position, code);
        if solved.value().is_some() { solved } else { self.open.facts(position, code) }
    }

    /// Adds `facts` to what is known of `position`; `None` if the table must grow first.
    #[inline]
    pub fn learn(&self, position: &P, code: Code, facts: Facts) -> Option<()> {
        if facts.value().is_some() { &self.solved } else { &self.open }.learn(position, code, facts)
    }

    /// Makes room where it has run short.
    pub fn grow(&mut self, budget: &Budget) -> Result<()>
    where
        P: Send,
    {
        [&mut self.solved, &mut self.open].into_iter().filter(|map| map.is_full()).try_for_each(|map| map.grow(budget))
    }
}
