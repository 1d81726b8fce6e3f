//! Games with a theory or a data structure of their own.
//!
//! | Game | Type |
//! | --- | --- |
//! | Staircase Nim, and jumping pawns | [`Staircase`], [`Pawns`] |
//! | Tokens that move down a tree | [`RootedTokens`] for one root, [`TokenTree`] for all roots at once |
//! | Nim on ranges of changing piles | [`NimPiles`] |
//! | Removing runs from a row | [`RowStrategy`] |
//! | Three in a row on a tree | [`TreeTacToe`], [`TreeVerdict`] |
//! | Maker-Maker and Maker-Breaker games | [`PositionalGame`] |
//!
//! ```
//! use grundy_core::{Budget, Playable, SolveOptions, Winner};
//! use grundy_games::Pawns;
//!
//! let solution = Pawns::new(7u64, vec![1, 3])?.solve(&SolveOptions::default(), &Budget::unlimited())?;
//! assert_eq!((solution.winner, solution.moves.len()), (Some(Winner::First), 2));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod natural;
mod pawn_tally;
mod pawns;
mod piles;
mod positional;
mod report;
mod row;
mod staircase;
#[cfg(test)]
mod testing;
mod tree;

pub use natural::Natural;
#[doc(hidden)]
pub use pawn_tally::PawnTally;
pub use pawns::{Jump, Pawns};
pub use piles::{NimPiles, PileMove};
pub use positional::PositionalGame;
pub use row::{RowStrategy, Run};
pub use staircase::{Staircase, Step};
pub use tree::{NotATree, RootedTokens, TokenTree, Tree, TreeReason, TreeTacToe, TreeVerdict};
