//! Games in which a move takes a few neighbouring vertices of a graph, so that each connected part is a game of its own.

mod conflicts;
mod grid;
mod part;
mod search;
mod sketch;
mod sum;
mod symmetries;
mod thin;

pub(crate) use conflicts::conflict_search;
pub(crate) use grid::Grid;
pub(crate) use part::{Part, grid_edges};
pub(crate) use search::{OnGrid, PartSearch, grid_search, part_search};
pub(crate) use sum::{Rules, solve, value};
