//! A game between a person and perfect play.

use grundy_core::{Budget, Error, Int, Move, Playable, Result, Solution, SolveOptions, Status, Winner};

use crate::policy;
use crate::solver::keeping_back;

/// How many moves are weighed for the most stubborn, and how many replies to each are counted.
const WEIGHED_MOVES: usize = 100;
const COUNTED_REPLIES: usize = 1000;

/// The most moves that [`Match::why`] explains one by one.
const EXPLAINED_MOVES: usize = 40;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The person.
    Person,
    /// grundy.
    Program,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This side has won.
    WonBy(Side),
    /// Neither has.
    Drawn,
}

/// A best move, and what it is known to achieve.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub played: Move,
    /// Who wins with it; `First` is the player who makes it. `None` if the budget ran out, and the move is merely legal.
    pub winner: Option<Winner>,
    /// How sure `winner` is.
    pub status: Status,
}

/// A game in progress between a person and perfect play.
///
/// ```
/// use grundy::{Budget, Ending, Match, Setup, Side};
///
/// let budget = Budget::unlimited();
/// let mut game = Match::new(Setup::of(&["2", "2"]).position("nim", &budget)?, Side::Person);
/// game.play("2 -> 0", &budget)?;
/// assert_eq!(game.reply(&budget)?.played.to, "heap(0)");
/// assert_eq!(game.ending(&budget)?, Some(Ending::WonBy(Side::Program)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Match {
    /// The start and the position after each move, each with the side to move.
    turns: Vec<(Box<dyn Playable>, Side)>,
}

impl Side {
    fn other(self) -> Side {
        if self == Side::Person { Side::Program } else { Side::Person }
    }
}

impl Match {
    /// A match from `start`, in which `first` moves first.
    pub fn new(start: Box<dyn Playable>, first: Side) -> Match {
        Match { turns: vec![(start, first)] }
    }

    /// The position now.
    pub fn position(&self) -> &dyn Playable {
        &*self.turns[self.turns.len() - 1].0
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Side {
        self.turns[self.turns.len() - 1].1
    }

    /// The name of the player whose moves a side makes, in a game with `players`.
    pub fn name_of(&self, side: Side) -> Option<&str> {
        self.position().players().map(|names| names[usize::from(side != self.to_move())])
    }

    /// What a side has gained so far, in a scoring game.
    pub fn points_of(&self, side: Side) -> Option<Int> {
        self.position().points().map(|points| points[usize::from(side != self.to_move())].clone())
    }

    /// Whether the program has come back to a position by extra turns alone. Its choices depend only on the position,
    /// so Floyd's comparison with the middle of the run finds any cycle.
    fn is_circling(&self) -> bool {
        let run = self.turns.iter().rev().take_while(|(_, side)| *side == Side::Program).count();
        let middle = || &self.turns[self.turns.len() - 1 - run / 2].0;
        run > 1 && self.position().points().is_none() && middle().draw() == self.position().draw()
    }

    /// How the match has ended, or `None` while there is a move. It is drawn too if the program would move
    /// again for ever.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Ending>> {
        if !self.position().legal_moves(1, budget)?.is_empty() {
            let is_drawn = self.is_circling()
                && self.position().solve(&for_play(SolveOptions::value_only()), budget)?.winner == Some(Winner::Draw);
            return Ok(is_drawn.then_some(Ending::Drawn));
        }
        let solution = self.position().solve(&for_play(SolveOptions::value_only()), budget)?;
        match solution.winner {
            Some(Winner::First) => Ok(Some(Ending::WonBy(self.to_move()))),
            Some(Winner::Second) => Ok(Some(Ending::WonBy(self.to_move().other()))),
            Some(Winner::Draw) => Ok(Some(Ending::Drawn)),
            None => Err(Error::out_of_reach(solution.reasons.join("; "))),
        }
    }

    /// Makes a typed move for the side to move. An illegal one is bad input, and changes nothing.
    pub fn play(&mut self, notation: &str, budget: &Budget) -> Result<()> {
        let next = self.position().play(notation, budget)?;
        let side = if next.is_extra_turn() { self.to_move() } else { self.to_move().other() };
        self.turns.push((next, side));
        Ok(())
    }

    /// Makes the move of [`Match::hint`] for the side to move.
    pub fn reply(&mut self, budget: &Budget) -> Result<Choice> {
        let choice = self.hint(budget)?;
        self.play(&choice.played.notation, budget).map(|()| choice)
    }

    /// Takes back the person's last move and any reply to it, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let last_own = self.turns[..self.turns.len() - 1].iter().rposition(|(_, side)| *side == Side::Person);
        last_own.inspect(|&index| self.turns.truncate(index + 1)).is_some()
    }

    /// Who wins now and why, with what each move leads to if there are few.
    pub fn why(&self, budget: &Budget) -> Result<Solution> {
        let mut options = SolveOptions::default();
        options.explain = self.position().legal_moves(EXPLAINED_MOVES + 1, budget)?.len() <= EXPLAINED_MOVES;
        self.position().solve(&options, budget)
    }

    /// A move that wins, or else one that draws, or else the one that leaves the other side most room to go wrong.
    /// In a scoring game it is one with the best score. In a `loopy` game it hurries a win, and delays a loss.
    pub fn hint(&self, budget: &Budget) -> Result<Choice> {
        let position = self.position();
        let fallback = position.legal_moves(1, budget)?.pop().ok_or_else(|| Error::input("the game is over"))?;
        let thinking = keeping_back(budget, policy::KEPT_BACK);
        let Solution { winner, status, mut moves, score, remoteness, .. } =
            position.solve(&for_play(SolveOptions::listing(1)), &thinking)?;
        let best = match winner {
            Some(Winner::First | Winner::Draw) if !moves.is_empty() => Ok(moves.pop()),
            Some(Winner::Second) if !moves.is_empty() && score.or(remoteness).is_some() => Ok(moves.pop()),
            Some(Winner::First) => move_leaving(position, Winner::Second, &thinking),
            Some(Winner::Draw) => move_leaving(position, Winner::Draw, &thinking),
            Some(Winner::Second) => Ok(Some(most_stubborn(position, &thinking).unwrap_or(fallback.clone()))),
            None => Ok(None),
        };
        match best {
            Ok(Some(played)) => Ok(Choice { played, winner, status }),
            Ok(None) | Err(Error::Stopped(_)) => Ok(Choice { played: fallback, winner: None, status: Status::Unknown }),
            Err(fault) => Err(fault),
        }
    }
}

/// Play needs no canonical form.
fn for_play(mut options: SolveOptions) -> SolveOptions {
    options.canonical_form = false;
    options
}

/// The first move after which the result for the other player is `wanted`.
fn move_leaving(position: &dyn Playable, wanted: Winner, budget: &Budget) -> Result<Option<Move>> {
    let (mut tried, mut limit) = (0, 64);
    loop {
        let moves = position.legal_moves(limit, budget)?;
        for candidate in &moves[tried..] {
            budget.check()?;
            let after = position.play(&candidate.notation, budget)?;
            let wanted = if after.is_extra_turn() && wanted == Winner::Second { Winner::First } else { wanted };
            if after.solve(&for_play(SolveOptions::value_only()), budget)?.winner == Some(wanted) {
                return Ok(Some(candidate.clone()));
            }
        }
        if moves.len() < limit {
            return Ok(None);
        }
        (tried, limit) = (limit, limit * 4);
    }
}

/// The move after which the smallest share of the replies win; among equals, the one that leaves most replies.
fn most_stubborn(position: &dyn Playable, budget: &Budget) -> Option<Move> {
    let budget = &budget.attempt().with_steps(policy::WEIGHING_FUEL);
    let weigh = |candidate: Move| {
        let after = position.play(&candidate.notation, budget).ok()?;
        let replies = after.legal_moves(COUNTED_REPLIES, budget).ok()?.len();
        let winning = after.solve(&for_play(SolveOptions::listing(0)), budget).ok()?.winning_moves.unwrap_or(Int::ONE);
        let share = match replies {
            // A move that ends the game leaves the other side no way to go wrong.
            0 => Int::from(u64::MAX),
            _ if after.is_extra_turn() => Int::from(1 << 20),
            _ => winning * Int::from(1 << 20) / Int::from(replies),
        };
        Some(((share, std::cmp::Reverse(replies)), candidate))
    };
    let weighed = position.legal_moves(WEIGHED_MOVES, budget).ok()?.into_iter().filter_map(weigh);
    weighed.min_by(|a, b| a.0.cmp(&b.0)).map(|(_, candidate)| candidate)
}
