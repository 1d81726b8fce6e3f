//! Values of games, apart from any rules.
//!
//! This crate is a part of `grundy`, which is the stable interface.

pub mod misere;
