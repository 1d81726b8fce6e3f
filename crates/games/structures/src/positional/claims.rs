//! Who owns which cell, and whose turn it is.

use std::sync::Arc;

use grundy_core::{Budget, Error, Move, Result};
use grundy_graph::{Names, quoted, split_names};

use crate::report;

/// A player, by who moved first in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Player {
    Starter,
    Follower,
}

impl Player {
    pub(crate) fn opponent(self) -> Player {
        if self == Player::Starter { Player::Follower } else { Player::Starter }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Claims {
    names: Arc<Names>,
    /// What the game calls a cell.
    noun: &'static str,
    /// What it calls the starter and the follower.
    players: [&'static str; 2],
    owners: Vec<Option<Player>>,
    mover: Player,
}

impl Claims {
    pub(crate) fn new(names: Arc<Names>, noun: &'static str, players: [&'static str; 2]) -> Claims {
        Claims { owners: vec![None; names.len()], names, noun, players, mover: Player::Starter }
    }

    pub(crate) fn owners(&self) -> &[Option<Player>] {
        &self.owners
    }

    pub(crate) fn mover(&self) -> Player {
        self.mover
    }

    pub(crate) fn title(&self, player: Player) -> &'static str {
        self.players[player as usize]
    }

    /// Gives a cell to a player, outside the order of play.
    pub(crate) fn give(&mut self, cell: u32, player: Player) {
        self.owners[cell as usize] = Some(player);
    }

    /// The cells with this owner, or the free ones for `None`.
    pub(crate) fn cells_of(&self, owner: Option<Player>) -> impl Iterator<Item = u32> {
        (0..).zip(&self.owners).filter(move |(_, other)| **other == owner).map(|(cell, _)| cell)
    }

    pub(crate) fn typed_name(&self, cell: u32) -> String {
        quoted(&self.names.name(cell)).into_owned()
    }

    pub(crate) fn describe(&self, cell: u32) -> Move {
        Move::new("claim", self.typed_name(cell), self.title(self.mover)).typed_as(self.typed_name(cell))
    }

    pub(crate) fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        report::first(self.cells_of(None).map(|cell| self.describe(cell)), limit, budget)
    }

    pub(crate) fn move_help(&self) -> String {
        let example = self.cells_of(None).next().map_or("a".into(), |cell| self.typed_name(cell));
        format!("Type a free {} for {} to claim, such as `{example}`.", self.noun, self.title(self.mover))
    }

    /// The claims after the mover takes the typed cell.
    pub(crate) fn after(&self, notation: &str) -> Result<Claims> {
        let cell = match split_names(notation).as_deref() {
            Ok([name]) => self.names.number(self.noun, name)?,
            Ok([name, player]) if player == self.title(self.mover) => self.names.number(self.noun, name)?,
            // A name with a space in it needs no quotes when it stands alone.
            _ => self.names.number(self.noun, notation.trim()).map_err(|error| error.hint(self.move_help()))?,
        };
        if let Some(owner) = self.owners[cell as usize] {
            return Err(Error::input(format!("`{}` already belongs to {}", self.names.name(cell), self.title(owner))));
        }
        let mut next = Claims { mover: self.mover.opponent(), ..self.clone() };
        next.give(cell, self.mover);
        Ok(next)
    }
}
