//! A position in the course of play, with what earlier moves have left behind.

use grundy_core::{Int, Winner};
use grundy_rules::{Convention, Ending, Part, State};

use crate::legal_move::LegalMove;

/// A state, and all else that bears on who wins from it.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub state: State,
    /// What the mover and the other player have gained so far.
    pub points: [Int; 2],
    /// How the other player's move has ended the game, if it has.
    pub ending: Option<Ending>,
    /// Whether the mover also made the last move.
    pub is_extra: bool,
}

impl Turn {
    pub fn first(state: State) -> Turn {
        Turn { state, points: Default::default(), ending: None, is_extra: false }
    }

    /// The mover's lead so far.
    pub fn lead(&self) -> Int {
        &self.points[0] - &self.points[1]
    }

    /// The least result of the state that wins.
    pub fn to_win(&self) -> Int {
        Int::ONE - self.lead()
    }

    pub fn after(&self, made: &LegalMove, convention: Convention) -> Turn {
        let (ending, is_extra) = (made.ply.ending, made.ply.again && made.ply.ending.is_none());
        let mut points = [&self.points[0] + &made.ply.gain, self.points[1].clone()];
        points.rotate_left(usize::from(!is_extra));
        // A move that ends the game leaves no parts, but people want to see the last board.
        let last_seen = |part: &Part| made.redrawn(part).unwrap_or_else(|| part.clone()).into();
        let position = &self.state.position;
        let position = match ending {
            Some(_) => position.after_move(made.term, &last_seen(&position.terms[made.term].0)),
            None => position.after_move(made.term, &made.ply.result),
        };
        let state = State { position, mover: convention.next_mover(self.state.mover, is_extra) };
        Turn { state, points, ending, is_extra }
    }
}

/// Who wins, given the final lead or result of the first player.
pub(crate) fn winner_by(result: &Int) -> Winner {
    if result.is_zero() { Winner::Draw } else { Winner::first_if(*result > Int::ZERO) }
}
