//! What the games share in filling in a [`Solution`].

use std::time::Duration;

use grundy_core::{Budget, Error, ExplainedMove, Int, Move, Result, Solution, SolveOptions};

/// A position with more moves than this is not explained move by move.
pub(crate) const MOST_EXPLAINED: usize = 200_000;

/// A drawing shows this many lines or items at most.
pub(crate) const MOST_DRAWN: usize = 100;

/// The first `limit` items, gathered within the budget.
pub(crate) fn first<T>(items: impl Iterator<Item = T>, limit: usize, budget: &Budget) -> Result<Vec<T>> {
    // One item can take long to write, so the budget is consulted for each.
    items.take(limit).map(|item| budget.spend(20).map(|()| item)).collect()
}

/// Adds to a solution whose winner is known. If the budget runs out, the winner stands and a reason says so.
pub(crate) fn extend(mut solution: Solution, work: impl FnOnce(&mut Solution) -> Result<()>) -> Result<Solution> {
    match work(&mut solution) {
        Err(Error::Stopped(stop)) => solution.reasons.push(format!("The moves were not all worked out ({stop}).")),
        other => other?,
    }
    Ok(solution)
}

/// Adds the moves that `options` asks for, for a game whose theory gives them without a search.
pub(crate) fn with_moves(
    solution: Solution,
    options: &SolveOptions,
    budget: &Budget,
    count_winning: impl FnOnce() -> Int,
    winning: impl Iterator<Item = Move>,
    every_move: impl Iterator<Item = ExplainedMove>,
) -> Result<Solution> {
    extend(solution, |solution| {
        if !options.value_only {
            solution.set_winning_moves(Some(count_winning()));
            // Half of the time that is left is kept for printing.
            let listing = budget.attempt().with_time_limit(budget.time_left().map_or(Duration::MAX, |left| left / 2));
            for played in winning.take(options.moves) {
                solution.moves.push(played);
                listing.spend(20)?;
            }
        }
        if options.explain {
            let explained = first(every_move, MOST_EXPLAINED + 1, budget)?;
            if explained.len() > MOST_EXPLAINED {
                return Err(Error::out_of_reach(format!("there are over {MOST_EXPLAINED} moves to explain")));
            }
            solution.explained = Some(explained);
        }
        Ok(())
    })
}

/// Items joined by `separator`, with an ellipsis for those that a drawing has no room for.
pub(crate) fn joined(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut shown: Vec<_> = items.by_ref().take(MOST_DRAWN).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    shown.join(separator)
}

pub(crate) fn game_over() -> Error {
    Error::input("the game is over")
}
