//! The search that gives a value to every component that play reaches, on all threads.
//!
//! Each new entry of the table is charged by its number of moves, whichever thread makes it, so the total does not
//! depend on the threads. Only where arithmetic on forms costs far more than that is the first thread's work charged.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_core::{Bits, Budget, Error, Result, in_parallel};
use grundy_values::{Form, Forms};

use super::game::Game;
use super::table::Table;
use super::worker::{Halt, Stack, Worker};

/// Other threads join after this many steps.
const STEPS_ALONE: u64 = if cfg!(test) { 500 } else { 1 << 18 };

/// The threads meet at least this often, to report progress.
const STEPS_OF_ROUND: u64 = 1 << 23;

/// At least one in so many of the first thread's steps is charged.
const MOST_DISCOUNT: u64 = 2;

/// With more recent states than this, they would not stay in the processor's cache.
const MOST_RECENT: usize = 1 << 14;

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

pub struct Full<const N: usize> {
    pub table: Table<N>,
    stack: Stack<N>,
    helpers: Vec<(Stack<N>, Forms)>,
    /// The last root, and the steps that it has had.
    root: (Bits<N>, u64),
}

impl<const N: usize> Full<N> {
    pub fn new() -> Full<N> {
        Full { table: Table::new(), stack: Stack::default(), helpers: Vec::new(), root: (Bits::EMPTY, 0) }
    }

    pub fn value(
        &mut self,
        game: &dyn Game<N>,
        root: Bits<N>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Form, Failure> {
        if self.root.0 != root {
            self.root = (root, 0);
        }
        loop {
            if let Some(value) = self.table.get(root) {
                return Ok(value);
            }
            let (halt, steps) = self.round(game, root, forms, budget)?;
            self.root.1 += steps;
            let paid = budget.pay(steps);
            match halt {
                Ok(Halt::Done) => {}
                Ok(Halt::Paused) => paid?,
                Ok(Halt::Untrusted(key)) => return Err(Failure::Untrusted(key.words().to_vec())),
                Ok(Halt::Loop(keys)) => {
                    return Err(Failure::Loop(keys.iter().map(|key| key.words().to_vec()).collect()));
                }
                Err(error) => return Err(error.into()),
            }
            budget.progress("positions", self.table.len() as u64, None);
        }
    }

    /// How the first thread has left off, and the steps to charge. It meets any fault that another meets, in time.
    fn round(
        &mut self,
        game: &dyn Game<N>,
        root: Bits<N>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<(Result<Halt<N>>, u64)> {
        let is_long = self.root.1 >= STEPS_ALONE;
        let threads = if is_long { budget.threads() } else { 1 };
        while self.table.is_crowded(threads) {
            self.table.grow(budget)?;
        }
        while self.helpers.len() < threads - 1 {
            self.helpers.push((Stack::default(), forms.fork()));
        }
        let left = budget.steps_left().unwrap_or(u64::MAX).saturating_add(1);
        let most = left.min(if is_long { STEPS_OF_ROUND } else { STEPS_ALONE });
        let (first, others) = (budget.uncharged().with_steps(left.saturating_mul(MOST_DISCOUNT)), budget.uncharged());
        let (table, spent) = (&self.table, AtomicU64::new(0));
        let finished = |steps: u64| spent.fetch_add(steps, Relaxed) + steps < most && !table.is_crowded(threads);
        let recent = (4 * table.len()).clamp(64, MOST_RECENT).next_power_of_two();
        let work = |(thread, (stack, forms)): (usize, (&mut Stack<N>, &mut Forms))| {
            let own = if thread == 0 { &first } else { &others };
            stack.prepare(root, recent);
            let halt = Worker { game, table, lister: game.lister(own), stack, forms, meter: own.meter(), thread }
                .run(root, &finished);
            if thread == 0 {
                others.cancel();
            }
            halt
        };
        let helpers = self.helpers[..threads - 1].iter_mut().map(|(stack, forms)| (stack, forms));
        let mut jobs = Vec::from_iter([(&mut self.stack, forms)].into_iter().chain(helpers).enumerate());
        let halt = if is_long { in_parallel(budget, jobs, work).swap_remove(0) } else { work(jobs.swap_remove(0)) };
        Ok((halt, spent.into_inner().max(first.steps_spent() / MOST_DISCOUNT)))
    }
}
