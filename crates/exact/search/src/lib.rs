//! Memoised search for the Grundy values of any impartial game.
//!
//! Implement [`Game`], then hand it to a search. [`Pruned`] is the fast one where values are small and positions split,
//! and uses all threads. [`Exhaustive`] solves every position that can be reached, and finds every loop.

mod exhaustive;
mod facts;
mod game;
mod memo;
mod options;
mod prover;
mod pruned;
#[cfg(test)]
mod random_game;
mod table;

pub use exhaustive::Exhaustive;
pub use game::Game;
pub use options::Options;
pub use pruned::Pruned;
