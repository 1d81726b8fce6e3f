//! Reads the input of a contest problem, and prints its output.
//!
//! This crate is a part of `grundy`, which is the stable interface.
