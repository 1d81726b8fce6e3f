//! The moves of states that are known by their keys.

mod interned;
mod packed;
mod record;

pub use interned::InternedMoves;
pub use packed::PackedMoves;
pub use record::*;
