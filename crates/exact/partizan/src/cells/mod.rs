//! Games in which a move only changes letters of one text or grid.

mod board;
mod clusters;
mod compile;
mod games;
mod pattern;
mod placement;
mod placement_game;
mod planes;
mod region;
mod region_values;
mod rewriting;
mod splitter;
mod structure;

pub use board::{Board, Outline};
pub use compile::Changes;
