//! The theorems that are built in. Each checks its own side conditions.

pub(crate) mod factors;
pub(crate) mod idle_guards;
mod interval;
pub(crate) mod nim_heaps;
pub(crate) mod periodicity;
pub(crate) mod recognise;
