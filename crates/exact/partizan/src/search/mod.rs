//! Values of games whose positions are a few words, on all threads.

mod driver;
mod game;
mod table;
mod worker;

pub use driver::{Failure, Search, Values};
pub use game::{Component, Game, Lister, Next};
