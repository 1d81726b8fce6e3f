//! From a position to its winner and moves, by asking who can force a set.

use grundy_core::{Budget, ExplainedMove, Result, Solution, SolveOptions, Winner};

use super::race::{self, Race};
use super::{Claims, Player};
use crate::report;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Convention {
    MakerMaker,
    MakerBreaker,
}

#[derive(Clone, Copy)]
pub(crate) struct Position<'a> {
    pub(crate) sets: &'a [Vec<u32>],
    pub(crate) claims: &'a Claims,
    pub(crate) convention: Convention,
}

/// The two questions that settle a position, each with its own table.
struct Analysis<'a> {
    position: Position<'a>,
    /// Whether the player to move can force a set.
    mover: Race,
    /// Whether the other player can.
    waiter: Race,
}

impl Position<'_> {
    /// Stops unless a search can hold this many cells.
    pub(crate) fn check_size(cells: usize) -> Result<()> {
        race::check_size(cells)
    }

    /// The free cells of each set that the player can still win with.
    pub(crate) fn goals(self, player: Player) -> Vec<Vec<u32>> {
        if self.convention == Convention::MakerBreaker && player == Player::Follower {
            return Vec::new();
        }
        let owner = |cell: &u32| self.claims.owners()[*cell as usize];
        let open = self.sets.iter().filter(|set| set.iter().all(|cell| owner(cell) != Some(player.opponent())));
        open.map(|set| set.iter().copied().filter(|cell| owner(cell).is_none()).collect()).collect()
    }

    /// The result for the player to move if nobody completes a set.
    fn stalemate(self) -> Winner {
        match self.convention {
            Convention::MakerMaker => Winner::Draw,
            Convention::MakerBreaker => Winner::first_if(self.claims.mover() == Player::Follower),
        }
    }

    /// The result and its cause, if the game is over.
    pub(super) fn result(self) -> Option<(Winner, String)> {
        let goals = [Player::Starter, Player::Follower].map(|player| (player, self.goals(player)));
        if let Some(&(owner, _)) = goals.iter().find(|(_, goals)| goals.iter().any(Vec::is_empty)) {
            let cause = format!("{} owns a winning set.", self.claims.title(owner));
            return Some((Winner::first_if(owner == self.claims.mover()), cause));
        }
        let is_over = match self.convention {
            Convention::MakerMaker => self.claims.cells_of(None).next().is_none(),
            Convention::MakerBreaker => goals[0].1.is_empty(),
        };
        is_over.then(|| (self.stalemate(), "Every winning set is blocked.".into()))
    }

    pub(crate) fn solve(self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        if let Some((winner, cause)) = self.result() {
            return report::extend(Solution::computed(winner, cause), |solution| {
                self.add_moves(solution, options, budget)
            });
        }
        let mut analysis = Analysis::new(self);
        if !analysis.mover.fits()
            && let Some(cell) = analysis.mover.winning_threat(budget)?
        {
            let reason = format!("{} wins by threats alone.", self.claims.title(self.claims.mover()));
            let mut solution = Solution::computed(Winner::First, reason);
            solution.moves.extend((!options.value_only && options.moves > 0).then(|| self.claims.describe(cell)));
            if options.explain || !options.value_only {
                solution.reasons.push("The board is too large to judge the other moves.".into());
            }
            return Ok(solution);
        }
        let winner = analysis.winner(budget)?;
        let solution = Solution::computed(winner, analysis.reason(winner));
        let mut solution = report::extend(solution, |solution| analysis.add_moves(solution, options, budget))?;
        solution.nodes = Some(analysis.nodes()).filter(|&nodes| nodes > 0);
        Ok(solution)
    }

    /// Adds the moves that `options` asks for to a solution that has its winner.
    pub(crate) fn add_moves(self, solution: &mut Solution, options: &SolveOptions, budget: &Budget) -> Result<()> {
        if self.result().is_none() {
            return Analysis::new(self).add_moves(solution, options, budget);
        }
        solution.winning_moves = (!options.value_only).then(|| 0.into());
        solution.explained = options.explain.then(Vec::new);
        Ok(())
    }
}

impl<'a> Analysis<'a> {
    fn new(position: Position<'a>) -> Analysis<'a> {
        let mover = position.claims.mover();
        let (mine, theirs) = (position.goals(mover), position.goals(mover.opponent()));
        Analysis {
            position,
            mover: Race::new(mine.clone(), theirs.clone(), true),
            waiter: Race::new(theirs, mine, false),
        }
    }

    fn nodes(&self) -> u64 {
        self.mover.nodes() + self.waiter.nodes()
    }

    fn winner(&mut self, budget: &Budget) -> Result<Winner> {
        if self.mover.attacker_wins(None, budget)? {
            return Ok(Winner::First);
        }
        // If the other player has no cell yet, the mover could steal any winning strategy of theirs.
        let Position { claims, convention, .. } = self.position;
        let can_steal =
            convention == Convention::MakerMaker && !claims.owners().contains(&Some(claims.mover().opponent()));
        Ok(if !can_steal && self.waiter.attacker_wins(None, budget)? {
            Winner::Second
        } else {
            self.position.stalemate()
        })
    }

    fn wins_with(&mut self, cell: u32, budget: &Budget) -> Result<bool> {
        if self.position.stalemate() == Winner::First {
            return Ok(!self.waiter.attacker_wins(Some(cell), budget)?);
        }
        self.mover.attacker_wins(Some(cell), budget)
    }

    fn winner_after(&mut self, cell: u32, budget: &Budget) -> Result<Winner> {
        Ok(if self.mover.attacker_wins(Some(cell), budget)? {
            Winner::First
        } else if self.waiter.attacker_wins(Some(cell), budget)? {
            Winner::Second
        } else {
            self.position.stalemate()
        })
    }

    fn reason(&self, winner: Winner) -> String {
        let claims = self.position.claims;
        let player = if winner == Winner::Second { claims.mover().opponent() } else { claims.mover() };
        let claim = match winner {
            Winner::Draw => "Neither player can force a winning set".to_owned(),
            _ if winner == self.position.stalemate() => format!("{} can block every winning set", claims.title(player)),
            _ => format!("{} can force a winning set", claims.title(player)),
        };
        match self.nodes() {
            0 if winner == self.position.stalemate() => format!("{claim}, by the Erdős–Selfridge bound."),
            0 | 1 => format!("{claim}."),
            nodes => format!("{claim}, as a search of {nodes} positions shows."),
        }
    }

    fn add_moves(&mut self, solution: &mut Solution, options: &SolveOptions, budget: &Budget) -> Result<()> {
        let claims = self.position.claims;
        if !options.value_only {
            let mut winning = Vec::new();
            for cell in claims.cells_of(None).filter(|_| solution.winner == Some(Winner::First)) {
                if self.wins_with(cell, budget)? {
                    winning.push(cell);
                    // Those found so far stay listed if the budget runs out.
                    solution.moves.truncate(winning.len() - 1);
                    solution.moves.extend((winning.len() <= options.moves).then(|| claims.describe(cell)));
                }
            }
            solution.set_winning_moves(Some(winning.len().into()));
        }
        if options.explain {
            let explain = |cell| Ok(ExplainedMove::new(claims.describe(cell), self.winner_after(cell, budget)?, None));
            solution.explained = Some(claims.cells_of(None).map(explain).collect::<Result<_>>()?);
        }
        Ok(())
    }
}
