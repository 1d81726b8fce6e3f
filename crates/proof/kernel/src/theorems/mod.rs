//! The theorems that are built in. Each checks its own side conditions.

mod conditions;
pub(crate) mod factors;
pub(crate) mod idle_guards;
mod interval;
mod items;
pub(crate) mod nim_heaps;
pub(crate) mod partizan;
pub(crate) mod periodicity;
pub(crate) mod pieces;
pub(crate) mod quotient;
pub(crate) mod recognise;
mod rewrites;
pub(crate) mod safe_play;
mod safe_questions;
mod sliding;
