//! Makes, writes and shrinks the cases of a contest problem.
//!
//! This crate is a part of `grundy`, which is the stable interface.
