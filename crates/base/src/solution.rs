//! What `solve` answers, and the one interface through which any game is solved and played.

use crate::{Budget, Error, Figure, Int, MoveCell, Result, Status, Winner};

/// What to work out besides the winner.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How many winning moves to list.
    pub moves: usize,
    /// Neither count nor list the winning moves.
    pub value_only: bool,
    /// List every move with what it leads to.
    pub explain: bool,
    /// In a game with `players` whose values add, seek the canonical form too. It can cost far more than the winner.
    pub canonical_form: bool,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions { moves: 10, value_only: false, explain: false, canonical_form: true }
    }
}

impl SolveOptions {
    /// Only the winner and the value.
    pub fn value_only() -> SolveOptions {
        SolveOptions { value_only: true, ..SolveOptions::default() }
    }

    /// Count the winning moves and list up to `moves` of them.
    pub fn listing(moves: usize) -> SolveOptions {
        SolveOptions { moves, ..SolveOptions::default() }
    }
}

/// A move, as it is shown and typed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The rule's label, or a word for the move such as `slide`.
    pub rule: String,
    /// What the move changes.
    pub from: String,
    /// What replaces it; `win`, `lose` or `draw` if the move ends the game so for its maker.
    pub to: String,
    /// What a player types to make the move; [`Playable::play`] accepts it.
    pub notation: String,
    /// What its maker scores.
    pub gain: Int,
    /// Whether its maker moves again.
    pub again: bool,
}

impl Move {
    /// A move that is typed as `from -> to`.
    pub fn new(rule: impl Into<String>, from: impl Into<String>, to: impl Into<String>) -> Move {
        let (from, to) = (from.into(), to.into());
        Move { rule: rule.into(), notation: format!("{from} -> {to}"), from, to, gain: Int::ZERO, again: false }
    }

    /// The same move with a shorter way to type it.
    #[must_use]
    pub fn typed_as(self, notation: impl Into<String>) -> Move {
        Move { notation: notation.into(), ..self }
    }
}

/// A move with its cells. One that can be made in several places is listed for each.
#[doc(hidden)]
pub type FigureMove = (Move, Vec<MoveCell>);

/// A move with what it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExplainedMove {
    /// The move.
    pub played: Move,
    /// Who wins after it. `First` is the player who made it.
    pub winner: Winner,
    /// The value of the whole position after it, where there is one.
    pub value: Option<Int>,
    /// In a game with `players`, the canonical form of the whole position after it, if that is soon found.
    pub canonical_form: Option<String>,
    /// In a scoring game, the final lead of the player who made it.
    pub score: Option<Int>,
}

impl ExplainedMove {
    /// A move after which `winner` wins; `First` is the player who made it.
    pub fn new(played: Move, winner: Winner, value: Option<Int>) -> ExplainedMove {
        ExplainedMove { played, winner, value, canonical_form: None, score: None }
    }
}

/// Who wins a position of a game with two named players, whichever of them moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player who is named first.
    Left,
    /// The player who is named second.
    Right,
    /// Whoever moves first.
    Next,
    /// Whoever moves second.
    Previous,
}

impl Outcome {
    /// The outcome, given whether Left wins by moving first, and whether Right does.
    pub fn of(left_wins: bool, right_wins: bool) -> Outcome {
        match (left_wins, right_wins) {
            (true, false) => Outcome::Left,
            (false, true) => Outcome::Right,
            (true, true) => Outcome::Next,
            (false, false) => Outcome::Previous,
        }
    }

    /// The word for it in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Outcome::Left => "left",
            Outcome::Right => "right",
            Outcome::Next => "next",
            Outcome::Previous => "previous",
        }
    }
}

/// Who wins a position, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// How sure `winner` is.
    pub status: Status,
    /// The result of perfect play; `None` when the status is `Unknown`.
    pub winner: Option<Winner>,
    /// The name of the winner, in a game with `players`.
    pub winner_name: Option<String>,
    /// Who wins with either player to move, in a game with `players` and otherwise normal play.
    pub outcome: Option<Outcome>,
    /// In a scoring game, the final lead of the player to move.
    pub score: Option<Int>,
    /// In a `loopy` game that is not drawn, how many moves are made when the winner hurries and the loser delays.
    pub remoteness: Option<Int>,
    /// The Grundy value, if there is one and it is as sure as the winner.
    pub value: Option<Int>,
    /// In a game with `players` whose values add, the canonical form in the usual notation, if it is as sure as the
    /// winner.
    pub canonical_form: Option<String>,
    /// A value that is only conjectured, beside a winner that is certain.
    pub conjectured_value: Option<Int>,
    /// How many moves win; `None` if that was skipped or over budget.
    pub winning_moves: Option<Int>,
    /// How many moves reach the best result or score; `None` if they are not counted.
    pub best_moves: Option<Int>,
    /// The first few winning moves. A game with players, endings, scores, `again` or `loopy` lists the best of them
    /// first, and its best moves where none wins.
    pub moves: Vec<Move>,
    /// Every move, when [`SolveOptions::explain`] asks for them.
    pub explained: Option<Vec<ExplainedMove>>,
    /// Sentences that say what the answer rests on, or how far the work got.
    pub reasons: Vec<String>,
    /// How many positions a search visited.
    pub nodes: Option<u64>,
}

impl Solution {
    /// A winner that was worked out in full, with nothing else filled in.
    pub fn computed(winner: Winner, reason: impl Into<String>) -> Solution {
        Solution { status: Status::Computed, winner: Some(winner), ..Solution::unknown(reason) }
    }

    /// A computed value under normal play, with the winner that follows from it.
    pub fn of_value(value: Int, reason: impl Into<String>) -> Solution {
        let winner = Winner::first_if(!value.is_zero());
        Solution { value: Some(value), ..Solution::computed(winner, reason) }
    }

    /// No answer; `reason` says how far the work got.
    pub fn unknown(reason: impl Into<String>) -> Solution {
        Solution {
            status: Status::Unknown,
            winner: None,
            winner_name: None,
            outcome: None,
            score: None,
            remoteness: None,
            best_moves: None,
            value: None,
            canonical_form: None,
            conjectured_value: None,
            winning_moves: None,
            moves: Vec::new(),
            explained: None,
            reasons: vec![reason.into()],
            nodes: None,
        }
    }

    /// Records how many moves win, in a game without scores. If any does, those are the best moves.
    pub fn set_winning_moves(&mut self, count: Option<Int>) {
        self.best_moves = count.clone().filter(|count| !count.is_zero());
        self.winning_moves = count;
    }

    /// Turns a stop into an `unknown` solution, and leaves bad input as an error.
    pub fn or_unknown(result: Result<Solution>) -> Result<Solution> {
        match result {
            Err(Error::Stopped(stop)) => Ok(Solution::unknown(stop.to_string())),
            other => other,
        }
    }
}

/// A position of any game, with a player to move. The front ends solve, draw and play through this alone.
pub trait Playable: Send + Sync {
    /// The position as monospaced text, with whatever labels a player needs to type a move.
    fn draw(&self) -> String;

    /// One line that says how to type a move, with an example.
    fn move_help(&self) -> String;

    /// Who wins; `First` is the player to move. If the budget runs out after the winner is known, the rest is `None`.
    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution>;

    /// The first `limit` legal moves, in a fixed order. There are none when the game is over, and then `solve` says
    /// who has won.
    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>>;

    /// The position after a typed move, with the other player to move unless it [is an extra
    /// turn](Playable::is_extra_turn). An illegal move is bad input that says why.
    fn play(&self, notation: &str, budget: &Budget) -> Result<Box<dyn Playable>>;

    /// Whether the player to move also made the move that led here.
    fn is_extra_turn(&self) -> bool {
        false
    }

    /// The names of the player to move and of the other, if they have any.
    fn players(&self) -> Option<[&str; 2]> {
        None
    }

    /// In a scoring game, what the player to move and the other have gained so far. `solve` counts it in.
    fn points(&self) -> Option<[Int; 2]> {
        None
    }

    /// The first few parts of the position, to draw as cells; `limit` is not 0. It is no part of the stable interface.
    #[doc(hidden)]
    fn figures(&self, _limit: usize) -> Vec<Figure> {
        vec![Figure::default()]
    }

    /// The first `limit` moves of the figure with this index. The default suits a position that is one figure.
    #[doc(hidden)]
    fn figure_moves(&self, figure: usize, limit: usize, budget: &Budget) -> Result<Vec<FigureMove>> {
        let Some(figure) = self.figures(1).into_iter().nth(figure) else { return Ok(Vec::new()) };
        let (moves, cells_of) = (self.legal_moves(limit, budget)?, figure.named_cells());
        let cells = Vec::from_iter(moves.iter().map(|played| cells_of(&played.notation)));
        Ok(moves.into_iter().zip(cells).collect())
    }
}
