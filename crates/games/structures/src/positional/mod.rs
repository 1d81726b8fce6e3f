//! Positional games: players claim cells in turn, and a winning set decides.

mod claims;
mod family;
mod game;
mod pairing;
mod position;
mod proof;
mod race;
#[cfg(test)]
mod reference;
mod search;
mod table;
mod threats;
mod zones;

pub(crate) use claims::{Claims, Player};
pub use game::PositionalGame;
pub(crate) use position::{Convention, Position};
#[cfg(test)]
pub(crate) use reference::by_the_rules;
