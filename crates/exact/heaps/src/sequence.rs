//! A nim-sequence that grows on demand.

use std::fmt;

use grundy_core::{Budget, Error, Period, Result, ValueList};
use grundy_kernel::{PeriodCheck, heaps_to_check, prove_from_computed};
use grundy_lanes::Isa;

use crate::checkpoint::Saver;
use crate::kernel::{Context, Engine};
use crate::period::{find_proof, shortest_window};
use crate::{Checkpoint, FittedPeriod, HeapGame, ProvedPeriod, Statistics, Values};

/// The values of heaps 0, 1, 2, ... of one game, as far as they have been worked out.
///
/// Work that stops keeps its values, and a later call goes on from there.
///
/// ```
/// use grundy_heaps::NimSequence;
///
/// let mut officers = NimSequence::new("0.6".parse()?);
/// officers.extend_to(10, &grundy_core::Budget::unlimited())?;
/// assert!(officers.values().iter().eq([0, 0, 1, 2, 0, 1, 2, 3, 1, 2]));
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub struct NimSequence {
    game: HeapGame,
    table: ValueList,
    engine: Engine,
    proof: Option<ProvedPeriod>,
    saver: Option<Saver>,
}

impl NimSequence {
    /// A sequence that holds only the value of heap 0.
    pub fn new(game: HeapGame) -> NimSequence {
        NimSequence { game, table: ValueList::of_empty_heap(), engine: Engine::default(), proof: None, saver: None }
    }

    /// A sequence that saves itself as it grows, and whenever its work ends or stops. If the file exists, the sequence
    /// starts with the values in it.
    ///
    /// A file that is damaged or belongs to another game is an input error, and is left as it is.
    pub fn with_checkpoint(game: HeapGame, checkpoint: Checkpoint, budget: &Budget) -> Result<NimSequence> {
        let (saver, table) = Saver::open(checkpoint, &game, budget)?;
        if table.len() > 1 {
            budget.note(|| format!("resuming {game} after heap {}", table.len() - 1));
        }
        Ok(NimSequence { table, saver: Some(saver), ..NimSequence::new(game) })
    }

    /// The game.
    pub fn game(&self) -> &HeapGame {
        &self.game
    }

    /// The values so far. After a checkpoint or a search for a period, there may be more than were asked for.
    pub fn values(&self) -> Values<'_> {
        self.table.values()
    }

    /// Works out heaps `0..count` from the rules, using no period.
    ///
    /// # Complexity
    ///
    /// For heap n: constant time if no move splits; O(r) if the game has a sparse space with r rare heaps; O(n) for other
    /// octal games; and O(nv) at worst for hexadecimal games with values below v.
    pub fn extend_to(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let outcome = self.grow(count, Some(count), budget);
        self.finish(outcome)
    }

    /// Grows the sequence until a theorem proves its least period and preperiod, or it has `max_count` values.
    ///
    /// # Complexity
    ///
    /// The checks add time linear in the length, and the sequence may overshoot what the proof needs by an eighth.
    pub fn find_period(&mut self, max_count: usize, budget: &Budget) -> Result<Option<ProvedPeriod>> {
        let outcome = self.search(max_count, budget);
        self.finish(outcome).map(|()| self.proof.clone())
    }

    /// The least period that the last third of the values follow, if they hold it three times. It is only a guess.
    pub fn fitted_period(&self) -> Option<FittedPeriod> {
        FittedPeriod::find(&self.game, self.values())
    }

    /// The records of the first `count` values, or of all if there are fewer. It takes linear time.
    pub fn statistics(&self, count: usize) -> Statistics {
        let count = count.clamp(1, self.table.len());
        let known = self.engine.sparse_space().filter(|_| count == self.table.len());
        Statistics::of(&self.game, self.values().slice(0..count), known)
    }

    fn search(&mut self, max_count: usize, budget: &Budget) -> Result<()> {
        while self.proof.is_none() {
            self.proof = find_proof(&self.game, self.table.values(), budget)?;
            let known = self.table.len();
            if self.proof.is_some() || known >= max_count {
                break;
            }
            let next_check = (known + known / 8 + 32).max(shortest_window(&self.game, 0));
            self.grow(next_check.min(max_count), None, budget)?;
        }
        Ok(())
    }

    fn grow(&mut self, count: usize, total: Option<usize>, budget: &Budget) -> Result<()> {
        // A run that saves itself or has a time limit is of use even if its end would not fit in memory.
        if self.saver.is_none() && budget.time_left().is_none() {
            self.table.make_room(count, budget)?;
        }
        while self.table.len() < count {
            let paid_to = self.pay_towards(count, budget)?;
            while self.table.len() < paid_to {
                budget.check()?;
                let context = Context { game: &self.game, budget, isa: Isa::chosen()?, threads: 1 };
                self.engine.advance(context, &mut self.table, paid_to)?;
                budget.progress("heaps", self.table.len() as u64, total.map(|total| total as u64));
                if let Some(saver) = self.saver.as_mut().filter(|saver| saver.is_due()) {
                    saver.save(&self.game, self.table.values())?;
                }
            }
        }
        Ok(())
    }

    /// Charges the budget for a stretch of further heaps, and returns its end.
    ///
    /// The work of a kernel depends on the processor and the threads. The price depends only on the values, so a limit
    /// on steps ends the sequence at the same heap everywhere.
    fn pay_towards(&self, count: usize, budget: &Budget) -> Result<usize> {
        let Some(left) = budget.steps_left() else { return Ok(count) };
        let (known, price) = (self.table.len(), self.steps_per_heap());
        let heaps = (count - known).min(known / 2 + 128).min(((left as f64 / price) as usize).max(1));
        budget.spend((heaps as f64 * price).ceil().min(left.max(1) as f64) as u64).map(|()| known + heaps)
    }

    /// About what the next heaps take on one thread.
    fn steps_per_heap(&self) -> f64 {
        let (known, runs) = (self.table.len() as f64, self.game.takes(1).runs().len() as f64);
        let splits = self.game.takes(2).count() as f64;
        let nanoseconds = match self.game.most_parts() {
            1 if self.game.takes(1).is_endless() => 30.0,
            1 => 3.0 + runs / 2.0,
            2 => {
                let space = self.engine.sparse_space().or_else(|| self.statistics(usize::MAX).sparse_space);
                let rare = space.map_or(known, |space| space.rare_count as f64);
                // The more often a heap is rare, the longer the search for the rare values among its options.
                let sparse = rare / 4.0 * (1.0 + 80.0 * rare / known);
                10.0 + runs + splits * sparse.min(known / 14.0)
            }
            _ => runs + known * (2.0 + self.values().summary().max as f64 / 50.0),
        };
        nanoseconds / 10.0
    }

    /// Saves the work done, unless it failed on bad input, and says how far stopped work got.
    fn finish(&mut self, outcome: Result<()>) -> Result<()> {
        let input_is_good = outcome.as_ref().err().is_none_or(|error| error.stop_reason().is_some());
        if let Some(saver) = self.saver.as_mut().filter(|_| input_is_good) {
            saver.save(&self.game, self.table.values())?;
        }
        outcome.map_err(|error| error.reached(|| format!("values are known up to heap {}", self.table.len() - 1)))
    }
}

/// Checks a stated period against values worked out afresh. Neither it nor its preperiod need be the least.
///
/// ```
/// use grundy_heaps::{PeriodCheck, check_period};
///
/// let (kayles, budget) = ("0.77".parse()?, grundy_core::Budget::unlimited());
/// assert!(matches!(check_period(&kayles, 71, 12, 0, &budget)?, PeriodCheck::Proved(_)));
/// assert_eq!(check_period(&kayles, 70, 12, 0, &budget)?, PeriodCheck::FailsAt(70));
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn check_period(
    game: &HeapGame,
    preperiod: usize,
    length: usize,
    saltus: u64,
    budget: &Budget,
) -> Result<PeriodCheck> {
    if length == 0 {
        return Err(Error::input("a period cannot have length 0"));
    }
    let mut sequence = NimSequence::new(game.clone());
    sequence.extend_to(preperiod.saturating_add(length), budget)?;
    let period = Period::stored(preperiod, saltus, sequence.values());
    let count = heaps_to_check(game, &period);
    loop {
        sequence.extend_to(count.min(2 * sequence.values().len()), budget)?;
        match prove_from_computed(game, &period, sequence.values()) {
            PeriodCheck::FailsAt(first_wrong) => return Ok(PeriodCheck::FailsAt(first_wrong - length)),
            verdict if sequence.values().len() >= count => return Ok(verdict),
            _ => {}
        }
    }
}

impl fmt::Debug for NimSequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NimSequence")
            .field("game", &self.game)
            .field("count", &self.table.len())
            .finish_non_exhaustive()
    }
}
