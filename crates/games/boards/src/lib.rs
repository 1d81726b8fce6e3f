//! Impartial games on boards and graphs.
//!
//! | Game | Method |
//! | --- | --- |
//! | [`Cram`], [`NodeKayles`] | Pruned search over the connected parts |
//! | [`Chomp`] | A dense table of all smaller bars |
//! | [`TokenGraph`] | The generalised values of Smith and Fraenkel |
//! | [`Hackenbush`] | The colon and fusion principles |
//!
//! Each type is a position, and is solved and played through [`Playable`](grundy_core::Playable).
//!
//! ```
//! use grundy_boards::Cram;
//! use grundy_core::{Budget, Playable, SolveOptions, Winner};
//!
//! let (board, budget) = (Cram::parse("3x4")?, Budget::unlimited());
//! let solution = board.solve(&SolveOptions::default(), &budget)?;
//! assert_eq!(solution.winner, Some(Winner::First));
//! let after = board.play(&solution.moves[0].notation, &budget)?;
//! assert_eq!(after.solve(&SolveOptions::default(), &budget)?.winner, Some(Winner::Second));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod chomp;
mod cram;
mod hackenbush;
mod node_kayles;
mod notation;
mod parts;
mod report;
#[cfg(test)]
mod testing;
mod token_graph;

pub use chomp::Chomp;
pub use cram::Cram;
pub use hackenbush::Hackenbush;
pub use node_kayles::NodeKayles;
pub use token_graph::{TokenGraph, TokenValue};
