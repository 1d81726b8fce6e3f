//! Shares out a search among threads, grows its table, and charges its steps.

use grundy_core::{Bits, Budget, Error};
use grundy_values::{Form, Forms};

use super::game::Game;
use super::table::Table;
use super::worker::{Halt, Stack, Worker};

/// Why a search has not ended. Keys are given by their words.
pub enum Failure {
    Error(Error),
    Untrusted(Vec<u64>),
    Loop(Vec<Vec<u64>>),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Error(error)
    }
}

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

    fn positions(&self) -> u64;
}

/// What has been found of one game.
pub struct Search<const N: usize> {
    game: Box<dyn Game<N>>,
    table: Table<N>,
    stack: Stack<N>,
}

impl<const N: usize> Search<N> {
    pub fn new(game: Box<dyn Game<N>>) -> Search<N> {
        Search { game, table: Table::new(), stack: Stack::default() }
    }

    fn value(&mut self, root: Bits<N>, forms: &mut Forms, budget: &Budget) -> Result<Form, Failure> {
        if self.stack.root() != Some(root) {
            self.stack.clear();
        }
        loop {
            if let Some(value) = self.table.get(root) {
                return Ok(value);
            }
            if self.table.is_crowded(1) {
                self.table.grow(budget)?;
            }
            self.stack.keep_recent((4 * self.table.len()).clamp(64, 1 << 15).next_power_of_two());
            let (game, table) = (&*self.game, &self.table);
            let mut worker = Worker {
                game,
                lister: game.lister(budget),
                stack: &mut self.stack,
                forms,
                meter: budget.meter(),
                thread: 0,
            };
            let halt = worker.run(root, table, &|_| !table.is_crowded(1));
            drop(worker);
            if !matches!(halt, Ok(Halt::Paused)) {
                self.stack.clear();
            }
            match halt? {
                Halt::Done | Halt::Paused => {}
                Halt::Untrusted(key) => return Err(Failure::Untrusted(key.words().to_vec())),
                Halt::Loop(keys) => return Err(Failure::Loop(keys.iter().map(|key| key.words().to_vec()).collect())),
            }
        }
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
        let mut components = Vec::new();
        self.game.split(Bits(std::array::from_fn(|word| state.get(word).copied().unwrap_or(0))), &mut components);
        for component in components {
            let value = self.value(component.key, forms, budget)?;
            values.push(if component.is_negated { forms.negate(value, &mut budget.meter())? } else { value });
        }
        Ok(())
    }

    fn positions(&self) -> u64 {
        self.table.len() as u64
    }
}
