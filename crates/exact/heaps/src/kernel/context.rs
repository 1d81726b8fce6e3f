//! What all kernels share.

use grundy_core::Budget;
use grundy_lanes::Isa;

use crate::HeapGame;

/// Kernels count their work in rough processor cycles, and pause after about this many for each thread.
pub(super) const SLICE: u64 = 1 << 24;

/// What a kernel works with.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub game: &'a HeapGame,
    pub budget: &'a Budget,
    pub isa: Isa,
    /// If this is more than 1, the kernel runs inside a pool of that many.
    pub threads: usize,
}
