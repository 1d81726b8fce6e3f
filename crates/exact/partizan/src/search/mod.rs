//! Values of games whose positions are a few words.

mod bounded;
mod driver;
mod full;
mod game;
mod graph;
mod table;
mod worker;

pub use driver::{Search, Values};
pub use full::Failure;
pub use game::{Component, Estimate, Game, Lister, Next};
