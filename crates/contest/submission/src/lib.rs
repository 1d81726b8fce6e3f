//! A contest problem as a whole program in C++, Python or Rust.
//!
//! This crate is a part of `grundy`, which is the stable interface.
