//! Turns what each move leads to into a [`Solution`].

use grundy_core::{Budget, Error, ExplainedMove, Int, Move, Result, Solution, SolveOptions, Winner};

/// What a move leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum After {
    Value(u32),
    /// A position without a known value, and who wins it. `First` is the player who made the move.
    Outcome(Winner),
}

/// Counts and lists moves as the options ask. A move is only described if it will be shown.
pub(crate) struct MoveTally<'a> {
    options: &'a SolveOptions,
    winning: u64,
    listed: Vec<Move>,
    explained: Vec<ExplainedMove>,
}

impl<'a> MoveTally<'a> {
    /// `None` if the options ask for nothing about moves.
    pub fn wanted(options: &'a SolveOptions) -> Option<MoveTally<'a>> {
        let tally = MoveTally { options, winning: 0, listed: Vec::new(), explained: Vec::new() };
        (options.explain || !options.value_only).then_some(tally)
    }

    pub fn add(&mut self, after: After, describe: impl Fn() -> Move) {
        let (winner, value) = match after {
            After::Value(value) => (Winner::first_if(value == 0), Some(value)),
            After::Outcome(winner) => (winner, None),
        };
        if winner == Winner::First && !self.options.value_only {
            self.winning += 1;
            if self.listed.len() < self.options.moves {
                self.listed.push(describe());
            }
        }
        if self.options.explain {
            self.explained.push(ExplainedMove::new(describe(), winner, value.map(Int::from)));
        }
    }

    /// Fills in the moves. If `listing` was stopped, the winning moves found so far stand, and there is no count.
    pub fn finish(self, listing: Result<()>, mut solution: Solution) -> Result<Solution> {
        solution.moves = self.listed;
        match listing {
            Ok(()) => {
                solution.set_winning_moves((!self.options.value_only).then(|| self.winning.into()));
                solution.explained = self.options.explain.then_some(self.explained);
            }
            Err(Error::Stopped(stop)) => solution.reasons.push(format!("not every move was checked: {stop}")),
            Err(error) => return Err(error),
        }
        Ok(solution)
    }
}

/// The answer when `stop` came before the value was known. It has a winner if 0 is ruled out, unless only the value was
/// asked for.
pub(crate) fn without_value(stop: Error, zero_ruled_out: bool, options: &SolveOptions) -> Result<Solution> {
    if zero_ruled_out && !options.value_only && stop.stop_reason().is_some() {
        return Ok(Solution::computed(Winner::First, format!("the value is not known, because {stop}")));
    }
    Solution::or_unknown(Err(stop))
}

/// The first `limit` of some moves, within the budget.
pub(crate) fn first_moves(moves: impl Iterator<Item = Move>, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
    let mut meter = budget.meter();
    moves.take(limit).map(|played| meter.add(16 + played.from.len() as u64).map(|()| played)).collect()
}
