//! Reads the input of a contest problem, and prints its output.
//!
//! This crate is a part of `grundy`, which is the stable interface.

mod block;
mod input;
mod items;
mod reader;
mod summary;
#[cfg(test)]
mod tests;
mod words;
mod writer;

pub use input::Input;
pub use reader::Reader;
pub use words::{push_line, push_number_line};
pub use writer::Writer;
