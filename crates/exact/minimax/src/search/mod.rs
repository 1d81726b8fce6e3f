//! Alpha-beta search with a transposition table, on all threads, for games in which play ends.

mod open_moves;
mod order;
mod scale;
mod table;
mod worker;

use std::sync::atomic::AtomicU64;

use grundy_core::{Budget, in_parallel};
pub use scale::{Scale, Unit};
use table::Table;
use worker::{BATCH, Halt, Shared, Suspended, Worker};

use crate::moves::{Attempt, Failure, Moves};

/// The slots of a new table.
const FIRST_SLOTS: usize = 1 << 10;

/// The most bits of a key that index a table directly.
const MOST_DIRECT_BITS: u32 = 30;

/// Other threads join a search after this many states.
const NODES_ALONE: u64 = if cfg!(test) { 64 } else { 1 << 13 };

/// What has been found about the states of one game, in one unit.
pub struct Search {
    table: Table,
    /// The number that the states in a direct table share.
    conserved: Option<i64>,
    suspended: Option<Suspended>,
    pub nodes: u64,
}

impl Search {
    /// `telling_bits` are those of [`Packing::telling_bits`](crate::packing::Packing::telling_bits) for the first root.
    pub fn new(words: usize, unit: Unit, telling_bits: Option<(u32, i64)>, budget: &Budget) -> Search {
        let fits = |&(bits, _): &(u32, i64)| {
            unit == Unit::Outcome && bits <= MOST_DIRECT_BITS && (1 << bits) / 2 < budget.memory_left()
        };
        let (table, conserved) = match telling_bits.filter(fits) {
            Some((bits, conserved)) => (Table::direct(bits), Some(conserved)),
            None => (Table::hashed(words, FIRST_SLOTS), None),
        };
        Search { table, conserved, suspended: None, nodes: 0 }
    }

    /// Whether the table can hold a state that has these telling bits.
    pub fn suits(&self, telling_bits: Option<(u32, i64)>) -> bool {
        self.conserved.is_none() || self.conserved == telling_bits.map(|(_, conserved)| conserved)
    }

    /// The result, or a bound on it that lies outside the window.
    pub fn known(&self, key: &[i64], (alpha, beta): (i64, i64)) -> Option<i64> {
        self.table.get(key).settles(alpha, beta)
    }

    /// The same, by search. What it finds is kept if it stops.
    pub fn run(
        &mut self,
        moves: &dyn Moves,
        scale: Scale,
        (root, window): (&[i64], (i64, i64)),
        budget: &Budget,
    ) -> Attempt<i64> {
        let (mut workers, mut busy) = (vec![Worker::new(moves, scale, root, window, budget)], Vec::new());
        self.suspended.take().into_iter().for_each(|earlier| workers[0].resume(earlier));
        let earlier_nodes = workers[0].nodes;
        // Only the first thread is charged, as the others save it time.
        let uncharged = budget.uncharged();
        let found = loop {
            if self.table.is_crowded()
                && let Err(stop) = self.table.grow(budget)
            {
                break Err(stop.into());
            }
            let is_long = workers[0].nodes >= NODES_ALONE;
            let threads = if is_long { budget.threads().min(self.table.margin() / BATCH as usize) } else { 1 };
            while workers.len() < threads {
                busy.resize_with(1 << 14, AtomicU64::default);
                workers.push(Worker::new(moves, scale, root, window, &uncharged));
            }
            let shared = Shared { table: &self.table, busy: &busy, pauses: (!is_long).into() };
            let halts = in_parallel(budget, workers.iter_mut().collect(), |worker| worker.run(&shared));
            // A fault that only another thread has met still lies on a line of play.
            match halts
                .into_iter()
                .filter(|halt| !matches!(halt, Ok(Halt::Paused)))
                .min_by_key(|halt| !matches!(halt, Ok(Halt::Done(_))))
            {
                None | Some(Ok(Halt::Paused)) => {}
                Some(Ok(Halt::Done(value))) => break Ok(value),
                Some(Ok(Halt::Loop(keys))) => break Err(moves.loop_error(&keys).into()),
                Some(Err(failure)) => break Err(failure),
            }
        };
        self.nodes += workers.iter().map(|worker| worker.nodes).sum::<u64>() - earlier_nodes;
        if matches!(&found, Err(Failure::Error(stop)) if stop.wants_steps()) {
            self.suspended = Some(workers.swap_remove(0).suspend());
        }
        found
    }
}
