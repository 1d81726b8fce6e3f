//! The searches, for a game that has no rules and numbers its own states.

use std::sync::Mutex;

use grundy_core::{Budget, Error, Result};
use rustc_hash::FxHashMap;

use crate::moves::*;
use crate::retrograde::{Retrograde, result_and_length};
use crate::search::{Scale, Search, Unit};
use crate::searched::SHARE_FOR_MOVES;

/// What can happen in a state. A state says whose turn it is, if that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A move to a state.
    Move {
        /// The number of that state.
        to: i64,
        /// What its maker scores.
        gain: i64,
        /// Whether its maker moves again.
        again: bool,
    },
    /// A move that ends the game: 1, 0 or -1 as its maker wins, draws or loses.
    Ends(i64),
    /// There is no move, and this is the mover's result.
    Stuck(i64),
}

/// A game whose states are numbers.
pub trait NumberedGame: Sync {
    /// The moves of a state, or else one [`Step::Stuck`]. It is called once for each state, on the searching thread.
    fn steps(&self, state: i64) -> Result<Vec<Step>>;

    /// The error for states of which each has a move to the next, and the last to the first.
    fn loop_error(&self, cycle: &[i64]) -> Error;
}

/// What the players want.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// To win, or else to draw. Play ends.
    Win,
    /// The same, where endless play is a draw.
    WinOrLoop,
    /// The greatest lead. Play ends.
    Score,
}

/// The results of one [`NumberedGame`]. What it has found is kept across calls and stops.
pub struct NumberedSearch {
    objective: Objective,
    search: Option<Search>,
    retrograde: Retrograde,
    records: Records,
}

/// The records of each state that has been listed. A search lists a state several times, and the game is the slow part.
type Records = Mutex<FxHashMap<i64, Box<[i64]>>>;

struct Listed<'g, G> {
    game: &'g G,
    records: &'g Records,
}

fn record(state: i64, step: Step) -> Attempt<[i64; KEY + 1]> {
    Ok(match step {
        Step::Move { to, gain, again } => [small_score(&gain.into())?, if again { AGAIN } else { PASSES }, to],
        Step::Ends(result) => [result, ENDS, state],
        Step::Stuck(result) => [small_score(&result.into())?, STUCK, state],
    })
}

impl<G: NumberedGame> Moves for Listed<'_, G> {
    fn words(&self) -> usize {
        1
    }

    fn lister(&self, budget: &Budget) -> Lister<'_> {
        let budget = budget.clone();
        Box::new(move |key, all| {
            let mut known = self.records.lock().expect("a panic ends the search");
            if let Some(records) = known.get(&key[0]) {
                all.extend_from_slice(records);
                return Ok(());
            }
            let steps = self.game.steps(key[0])?;
            let records = steps.into_iter().map(|step| record(key[0], step)).collect::<Attempt<Vec<_>>>()?.concat();
            all.extend_from_slice(&records);
            known.insert(key[0], records.into());
            // The game takes as long as it likes, so the clock is read after each call.
            Ok(budget.check()?)
        })
    }

    fn loop_error(&self, keys: &[i64]) -> Error {
        self.game.loop_error(keys)
    }
}

impl NumberedSearch {
    /// A search that knows nothing yet.
    pub fn new(objective: Objective) -> NumberedSearch {
        NumberedSearch { objective, search: None, retrograde: Retrograde::default(), records: Mutex::default() }
    }

    /// The mover's score, or else 1, 0 or -1 for a win, a draw or a loss. Under [`Objective::WinOrLoop`] the remoteness
    /// comes with it, which is -1 for a draw.
    ///
    /// Otherwise moves that cannot matter are left out, so a loop is an error only if the search runs into it.
    pub fn result(&mut self, game: &impl NumberedGame, state: i64, budget: &Budget) -> Result<(i64, Option<i64>)> {
        let (moves, budget) = (Listed { game, records: &self.records }, &budget.clone().with_threads(1));
        let found = if self.objective == Objective::WinOrLoop {
            let most_edges = || budget.memory_left() / SHARE_FOR_MOVES / size_of::<u32>();
            let known = self.retrograde.known(&[state]);
            known.map_or_else(|| self.retrograde.run(&moves, &[state], most_edges(), budget), Ok).map(result_and_length)
        } else {
            let unit = if self.objective == Objective::Score { Unit::Score } else { Unit::Outcome };
            let (scale, search) =
                (Scale { unit, prunes: true }, self.search.get_or_insert_with(|| Search::new(1, unit, None, budget)));
            let known = search.known(&[state], scale.whole());
            let found = known.map_or_else(|| search.run(&moves, scale, (&[state], scale.whole()), budget), Ok);
            found.map(|result| (result, None))
        };
        found.map_err(|failure| match failure {
            Failure::Error(error) => error,
            Failure::TooLarge => Error::out_of_reach("a score is beyond 2^57, which is too large for the search"),
            Failure::Fault(_) => unreachable!("only compiled rules have faults"),
        })
    }
}
