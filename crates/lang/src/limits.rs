//! The stated limits of the language. Input past one of them is refused.

/// The most bytes of rules or of one question.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// The most levels of brackets, prefix operators and `if`s inside one another.
pub const MAX_NESTING: usize = 1000;

/// The most levels in a checked expression, each clause counting as one. Passes may recurse this deep, under
/// [`grundy_core::with_deep_stack`].
pub const MAX_DEPTH: usize = 2000;

/// The most bits in an integer.
pub const MAX_BITS: usize = 1 << 22;

/// The most bits in all the numbers written in one text.
pub const MAX_NUMBER_BITS: usize = 1 << 27;

/// The most function calls in progress at once.
pub const MAX_CALL_DEPTH: usize = 100_000;

/// The most calls of functions that ask about positions in the text of one question, each written out.
pub const MAX_ASKING_CALLS: usize = 1000;

/// The most fields of a kind, arguments of a function, or free names of a question.
pub const MAX_FIELDS: usize = 64;

/// The most items in a list whose items differ in type.
pub const MAX_TUPLE: usize = 6;

/// The most names, items and letters in one pattern.
pub const MAX_PATTERN: usize = 500;

/// The longest loop that is begun when it has to run to its end. A longer one would take days, and is out of reach.
pub const MAX_LOOP: u64 = 1 << 42;
