//! The limits of the notation. They are the same both ways, so whatever is written can be read.

/// The most brackets inside one another.
pub const MAX_NESTING: usize = 10_000;

/// The most bytes in a value's notation.
pub const MAX_NOTATION_BYTES: usize = 1 << 22;
