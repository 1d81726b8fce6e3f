//! Gives turns to the two searches, where a game allows both.

use grundy_core::{Bits, Budget};
use grundy_values::{Form, Forms};

use super::bounded::Bounded;
use super::full::{Failure, Full};
use super::game::{Component, Game};

/// Where the bounded search has spent this much on each position, the two have been seen to be about as quick.
const STEPS_OF_EVEN_SHARES: u64 = if cfg!(test) { 200 } else { 1100 };

/// The least steps of a turn.
const STEPS_OF_TURN: u64 = if cfg!(test) { 1 << 8 } else { 1 << 16 };

/// A [`Search`] on keys of any length.
pub trait Values: Send {
    /// Appends the value of each component of a state. Words beyond those of a key are 0.
    fn components(
        &mut self,
        state: &[u64],
        values: &mut Vec<Form>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<(), Failure>;

    /// Whether that takes no search.
    fn knows(&self, state: &[u64]) -> bool;

    fn positions(&self) -> u64;
}

/// What has been found of one game.
pub struct Search<const N: usize> {
    game: Box<dyn Game<N>>,
    full: Full<N>,
    bounded: Bounded<N>,
    /// The steps that the full search, and the bounded one, have had.
    spent: [u64; 2],
}

impl<const N: usize> Search<N> {
    pub fn new(game: Box<dyn Game<N>>) -> Search<N> {
        Search { game, full: Full::new(), bounded: Bounded::default(), spent: [0; 2] }
    }

    fn split(&self, state: &[u64]) -> Vec<Component<N>> {
        let mut components = Vec::new();
        self.game.split(Bits(std::array::from_fn(|word| state.get(word).copied().unwrap_or(0))), &mut components);
        components
    }

    fn known(&self, key: Bits<N>) -> Option<Form> {
        self.full.table.get(key).or_else(|| self.bounded.known(key))
    }

    fn value(&mut self, root: Bits<N>, forms: &mut Forms, budget: &Budget) -> Result<Form, Failure> {
        if self.game.estimate(root).is_none() {
            return self.full.value(&*self.game, root, forms, budget);
        }
        loop {
            if let Some(value) = self.known(root) {
                return Ok(value);
            }
            let [of_full, of_bounded] = self.spent;
            let is_full = of_full + STEPS_OF_TURN < self.due_to_full();
            let steps = STEPS_OF_TURN.max(if is_full { of_full } else { of_bounded } / 8);
            let turn = budget.attempt().with_steps(steps);
            let found = match is_full {
                true => self.full.value(&*self.game, root, forms, &turn),
                false => self.bounded.value(&*self.game, root, forms, &turn).map_err(Failure::Error),
            };
            self.spent[usize::from(!is_full)] += turn.steps_spent();
            match found {
                Err(Failure::Error(stop)) if stop.wants_steps() && turn.steps_spent() > steps => budget.check()?,
                found => return found,
            }
            budget.progress("positions", self.positions(), None);
        }
    }

    /// The bounded search meets far fewer positions, unless it tests each against many values. The more it has spent on
    /// each, the larger is the share of the full search.
    fn due_to_full(&self) -> u64 {
        let of_each = (self.spent[1] / (1 + self.bounded.positions() as u64)).min(2 * STEPS_OF_EVEN_SHARES);
        (self.spent[1] / 32).saturating_mul((32 * of_each.pow(3) / STEPS_OF_EVEN_SHARES.pow(3)).clamp(1, 128))
    }
}

impl<const N: usize> Values for Search<N> {
    fn components(
        &mut self,
        state: &[u64],
        values: &mut Vec<Form>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<(), Failure> {
        for component in self.split(state) {
            let value = self.value(component.key, forms, budget)?;
            values.push(if component.is_negated { forms.negate(value, &mut budget.meter())? } else { value });
        }
        Ok(())
    }

    fn knows(&self, state: &[u64]) -> bool {
        self.split(state).iter().all(|component| self.known(component.key).is_some())
    }

    fn positions(&self) -> u64 {
        (self.full.table.len() + self.bounded.positions()) as u64
    }
}
