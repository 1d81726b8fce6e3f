//! Rules as a game for the search engine.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Result};
use grundy_rules::{Impartial, Part, Rules};
use grundy_search::{Exhaustive, Game, Options};

use crate::key::Key;
use crate::moves::{KeyMoves, present};

/// Gives the values of some parts, so that a search need not enter them.
pub(crate) trait Shortcut {
    fn value(&mut self, key: &Key, budget: &Budget) -> Result<Option<u32>>;
}

/// No shortcut.
impl Shortcut for () {
    fn value(&mut self, _: &Key, _: &Budget) -> Result<Option<u32>> {
        Ok(None)
    }
}

/// Memoised search over the parts that play reaches.
pub(crate) struct Search<S: Shortcut>(Exhaustive<RulesGame<S>>);

struct RulesGame<S> {
    rules: Rules,
    moves: KeyMoves,
    shortcut: S,
}

impl<S: Shortcut> Search<S> {
    pub fn new(rules: &Rules, _: Impartial, shortcut: S) -> Search<S> {
        Search(Exhaustive::new(RulesGame { rules: rules.clone(), moves: KeyMoves::new(rules), shortcut }))
    }

    pub fn value(&mut self, part: &Part, budget: &Budget) -> Result<u64> {
        self.value_of(&Key::of(part), budget)
    }

    pub fn value_of(&mut self, key: &Key, budget: &Budget) -> Result<u64> {
        match self.shortcut_mut().value(key, budget)? {
            Some(value) => Ok(value.into()),
            None => self.0.value(key, budget).map(u64::from),
        }
    }

    pub fn known(&self, part: &Part) -> Option<u64> {
        if self.nodes() == 0 { None } else { self.0.known(&Key::of(part)).map(u64::from) }
    }

    pub fn nodes(&self) -> u64 {
        self.0.nodes()
    }

    pub fn shortcut(&self) -> &S {
        &self.0.game().shortcut
    }

    pub fn shortcut_mut(&mut self) -> &mut S {
        &mut self.0.game_mut().shortcut
    }
}

impl<S: Shortcut> Game for RulesGame<S> {
    type Position = Key;

    fn options(&mut self, key: &Key, options: &mut Options<Key>) -> Result<()> {
        let budget = options.meter().budget().clone();
        // The shortcut may have come to know it while it waited; it is then as good as a Nim heap.
        if let Some(value) = self.shortcut.value(key, &budget)? {
            return (0..value).try_for_each(|smaller| options.push_with_nimber(smaller, []));
        }
        let mut open = Vec::new();
        self.moves.of(key, &budget, |_, terms| {
            let mut nimber = 0;
            for (part, copies) in present(terms) {
                let is_odd = copies.bit(0);
                match self.shortcut.value(part, &budget)? {
                    Some(value) => nimber ^= value * u32::from(is_odd),
                    // Copies that cancel are still searched: play can reach a loop or an error through them.
                    None => open.extend(std::iter::repeat_n(part.clone(), 2 - usize::from(is_odd))),
                }
            }
            options.push_with_nimber(nimber, open.drain(..))
        })
    }

    fn loop_error(&mut self, cycle: &[Key]) -> Error {
        self.rules.loop_error(&cycle.iter().map(|key| key.part(&self.rules)).collect::<Vec<_>>())
    }
}
