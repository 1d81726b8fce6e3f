//! Search that proves a value without visiting every position, on all threads.

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use grundy_core::{Budget, Result, in_parallel};

use crate::Game;
use crate::facts::{Facts, Goal};
use crate::prover::{Crowd, Halt, Prover, Shared};
use crate::table::{Code, Table};

/// Steps between two looks at what the other threads have done.
const STRIDE: usize = 64;
/// More threads than this would only repeat one another's work.
const MAX_THREADS: usize = 256;
/// A question that takes fewer nodes than this is not worth starting threads for.
const SOLO_NODES: u64 = if cfg!(test) { 8 } else { 2000 };

/// Finds values by proving "the value is k" or "is not k", which seldom needs every option.
///
/// One option of value k shows that a position's value is not k. Of a sum, only the hardest part is tested in this way,
/// once the others are solved (Lemoine and Viennot, *Nimbers are inevitable*, 2012). The table keeps the set of values
/// that each position may still have, so no test is made twice. Options are looked up before any is searched, and then
/// tried in order of [`Game::effort`]. Where that proves dear, they are ranked again by their own unsolved options.
///
/// Each thread has a clone of the game. All search from the root through one table, and each puts off the options that
/// another is busy with. The thread count changes the work done, but never an answer. What has been proved is kept
/// between calls, and stays true after an error.
///
/// # Constraints
///
/// Play must end: a loop is an error if the search runs into it, but pruning may pass it by. Values are at most 32,000.
///
/// # Complexity
///
/// It pays where values are small and positions split. To prove a value k it makes up to k + 1 passes over the options,
/// so where values are large, [`Exhaustive`](crate::Exhaustive) is faster. A table slot is a position and 9 bytes.
///
/// ```
/// use grundy_core::{Budget, Result};
/// use grundy_search::{Game, Options, Pruned};
///
/// /// A move knocks down one pin of a row, or two that stand side by side.
/// #[derive(Clone)]
/// struct Kayles;
///
/// impl Game for Kayles {
///     type Position = u32;
///
///     fn options(&mut self, &pins: &u32, options: &mut Options<u32>) -> Result<()> {
///         for rest in pins.saturating_sub(2)..pins {
///             (0..=rest / 2).try_for_each(|left| options.push([left, rest - left]))?;
///         }
///         Ok(())
///     }
///
///     fn effort(&self, &pins: &u32) -> u32 {
///         pins
///     }
/// }
///
/// let (mut search, budget) = (Pruned::new(Kayles), Budget::unlimited());
/// assert!(!search.has_value(&70, 0, &budget)?);
/// assert_eq!(search.value(&70, &budget)?, 6);
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub struct Pruned<G: Game> {
    /// The game, and the clones that other threads have used, with whatever they have cached.
    games: Vec<G>,
    table: Table<G::Position>,
    nodes: u64,
}

impl<G: Game<Position: Send + Sync> + Clone + Send> Pruned<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G) -> Pruned<G> {
        Pruned { games: vec![game], table: Table::new(), nodes: 0 }
    }

    /// The Grundy value of `position`.
    pub fn value(&mut self, position: &G::Position, budget: &Budget) -> Result<u32> {
        self.prove(position, Goal::Value, budget).map(Facts::floor)
    }

    /// Whether `position` has the given value. With 0, this asks whether the player to move loses.
    pub fn has_value(&mut self, position: &G::Position, value: u32, budget: &Budget) -> Result<bool> {
        self.prove(position, Goal::Is(value), budget).map(|facts| facts.value() == Some(value))
    }

    /// The value of `position`, if it has been found already.
    pub fn known(&self, position: &G::Position) -> Option<u32> {
        self.facts(position).value()
    }

    /// The values that an unsolved `position` is known not to have, in order.
    pub fn ruled_out(&self, position: &G::Position) -> Vec<u32> {
        self.facts(position).ruled_out().collect()
    }

    /// How often the options of a position have been generated. On one thread this is the same in every run.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.games[0]
    }

    fn facts(&self, position: &G::Position) -> Facts {
        self.table.facts(position, Code::of(position))
    }

    fn prove(&mut self, position: &G::Position, goal: Goal, budget: &Budget) -> Result<Facts> {
        if !goal.is_met(self.facts(position)) {
            self.search(position, goal, 1, SOLO_NODES, budget)?;
        }
        if !goal.is_met(self.facts(position)) {
            self.search(position, goal, budget.threads().min(MAX_THREADS), u64::MAX, budget)?;
        }
        Ok(self.facts(position))
    }

    /// Searches until the goal is met or about `node_limit` nodes are spent.
    fn search(
        &mut self,
        position: &G::Position,
        goal: Goal,
        threads: usize,
        node_limit: u64,
        budget: &Budget,
    ) -> Result<()> {
        budget.check()?;
        while self.games.len() < threads {
            self.games.push(self.games[0].clone());
        }
        let mut provers: Vec<_> = self.games[..threads].iter_mut().map(|game| Prover::new(game, budget)).collect();
        let (nodes, limit) = (AtomicU64::new(self.nodes), self.nodes.saturating_add(node_limit));
        let team = Team { crowd: Crowd::new(threads), nodes, limit, budget };
        let shared = Shared { table: &self.table, crowd: &team.crowd };
        let result = provers.iter_mut().try_for_each(|prover| prover.start(position, goal, &shared));
        let result = result.and_then(|()| team.run(&mut provers, &mut self.table));
        self.nodes += provers.iter().map(|prover| prover.nodes).sum::<u64>();
        result.map_err(|stop| stop.reached(|| format!("the search expanded {} positions", self.nodes)))
    }
}

/// The threads of one search.
struct Team<'a> {
    crowd: Crowd,
    /// The nodes of all threads, for progress and for ending a solo search at `limit`.
    nodes: AtomicU64,
    limit: u64,
    budget: &'a Budget,
}

impl Team<'_> {
    /// Lets the provers work, and grows the table each time that they have filled it.
    fn run<P: Clone + Eq + Hash + Send + Sync>(&self, provers: &mut [Prover<P>], table: &mut Table<P>) -> Result<()> {
        loop {
            let (shared, pause) = (Shared { table, crowd: &self.crowd }, AtomicBool::new(false));
            let results = in_parallel(self.budget, provers.iter_mut().collect(), |prover| {
                let _pause_the_others = RaiseOnDrop(&pause);
                self.work(prover, &shared, &pause)
            });
            let mut full = false;
            for result in results {
                match result {
                    Ok(()) => {}
                    Err(Halt::Full) => full = true,
                    Err(Halt::Failed(error)) => return Err(error),
                }
            }
            if !full || provers.iter().any(Prover::is_done) {
                return Ok(());
            }
            table.grow(self.budget)?;
        }
    }

    fn work<P: Clone + Eq + Hash>(
        &self,
        prover: &mut Prover<P>,
        shared: &Shared<P>,
        pause: &AtomicBool,
    ) -> Result<(), Halt> {
        let mut reported = prover.nodes;
        while !prover.is_done() && !pause.load(Relaxed) {
            (0..STRIDE).try_for_each(|_| prover.step(shared))?;
            prover.confer(shared)?;
            let fresh = prover.nodes - reported;
            if fresh >= SOLO_NODES {
                reported = prover.nodes;
                let nodes = self.nodes.fetch_add(fresh, Relaxed) + fresh;
                self.budget.progress("positions", nodes, None);
                if nodes >= self.limit {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Raises a flag however a thread ends, even by a panic in the game.
struct RaiseOnDrop<'a>(&'a AtomicBool);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{Error, StopReason};

    use super::*;
    use crate::random_game::{Moves, RandomGame};

    #[test]
    fn agrees_with_the_definition_on_any_number_of_threads() {
        for seed in 0..300 {
            let (game, budget) = (RandomGame::new(seed, 150), Budget::unlimited().with_threads(1 + seed as usize % 3));
            let (mut search, mut random) = (Pruned::new(game.clone()), fastrand::Rng::with_seed(seed));
            for _ in 0..6 {
                let (position, guess) = (random.u32(..150), random.u32(..[4, 40][seed as usize % 2]));
                assert_eq!(
                    search.has_value(&position, guess, &budget),
                    Ok(game.value(position) == guess),
                    "seed {seed}"
                );
            }
            assert_eq!(search.value(&149, &budget), Ok(game.value(149)), "seed {seed}");
            for position in 0..150 {
                assert!(search.known(&position).is_none_or(|value| value == game.value(position)), "seed {seed}");
                assert!(!search.ruled_out(&position).contains(&game.value(position)), "seed {seed}");
            }
        }
    }

    /// Real threads seldom meet in a small game, so here three provers take turns at random.
    #[test]
    fn provers_agree_however_their_steps_interleave() {
        let budget = Budget::unlimited();
        for seed in 0..200 {
            let (game, mut random) = (RandomGame::new(seed, 100), fastrand::Rng::with_seed(seed));
            let (mut table, crowd) = (Table::new(), Crowd::new(3));
            let mut games = [(); 3].map(|()| game.clone());
            let mut provers = games.each_mut().map(|game| Prover::new(game, &budget));
            for prover in &mut provers {
                prover.start(&99, Goal::Value, &Shared { table: &table, crowd: &crowd }).unwrap();
            }
            while !provers.iter().all(Prover::is_done) {
                let (prover, shared) = (&mut provers[random.usize(..3)], Shared { table: &table, crowd: &crowd });
                let full = if random.bool() { prover.confer(&shared).is_err() } else { prover.step(&shared).is_err() };
                if full {
                    table.grow(&budget).unwrap();
                }
            }
            let facts = |position| table.facts(&position, Code::of(&position));
            assert_eq!(facts(99).value(), Some(game.value(99)), "seed {seed}");
            assert!((0..100).all(|position| !facts(position).rules_out(game.value(position))), "seed {seed}");
        }
    }

    #[test]
    fn resumes_after_a_stop_and_reaches_large_values() {
        let mut search = Pruned::new(Moves(|n| (0..n).collect()));
        let stop = search.value(&300, &Budget::unlimited().with_threads(1).with_steps(100_000)).unwrap_err();
        assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
        assert!(search.ruled_out(&300).starts_with(&[0, 1, 2]));
        assert_eq!(search.value(&300, &Budget::unlimited()), Ok(300));
    }

    #[test]
    fn follows_a_line_too_long_for_the_call_stack() {
        let mut search = Pruned::new(Moves(|n: u32| n.checked_sub(1).into_iter().collect()));
        assert_eq!(search.value(&100_001, &Budget::unlimited().with_threads(2)), Ok(1));
    }

    #[test]
    fn reports_a_loop_that_it_runs_into() {
        let mut search = Pruned::new(Moves(|n| vec![if n == 1 { 2 } else { n - 1 }]));
        let error = search.value(&6, &Budget::unlimited().with_threads(2)).unwrap_err();
        assert!([Error::input("[1, 2]"), Error::input("[2, 1]")].contains(&error), "{error}");
    }
}
