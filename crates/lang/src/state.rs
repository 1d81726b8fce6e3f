//! A position with its player to move, and moves with all that they do.

use grundy_core::Int;

use crate::{Convention, Ending, Position, Rules};

/// A position, and whose turn it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Normalised.
    pub position: Position,
    /// 0 or 1. It is always 0 in a game without `players`.
    pub mover: usize,
}

/// One move of a part, under any convention.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The index of its rule in [`Rules::rules`](crate::Rules::rules).
    pub rule: usize,
    /// What replaces the part; nothing if the move has an ending.
    pub result: Position,
    /// How it ends the whole game, if it does.
    pub ending: Option<Ending>,
    /// What its maker scores.
    pub gain: Int,
    /// Whether its maker moves again.
    pub again: bool,
}

impl Convention {
    /// Who moves after a move by `mover`.
    pub fn next_mover(self, mover: usize, again: bool) -> usize {
        if again || !self.has_players { mover } else { 1 - mover }
    }
}

impl Rules {
    /// A position with the game's first mover to move.
    pub fn start_at(&self, position: &Position) -> State {
        State { position: position.clone().normalised(), mover: self.convention().first_mover }
    }
}

impl State {
    /// The state after a move of the part at index `term`.
    #[must_use]
    pub fn after(&self, term: usize, ply: &Ply, convention: Convention) -> State {
        State {
            position: self.position.after_move(term, &ply.result),
            mover: convention.next_mover(self.mover, ply.again),
        }
    }
}

impl Ply {
    /// Its result for its maker, given the result for whoever moves next.
    pub fn result_from(&self, next: Int) -> Int {
        &self.gain + if self.again { next } else { -next }
    }
}
