//! Laws of the canonical forms of a game with two sides: periods, sign expansions, and formulas for numbers, ups and
//! nimbers.

mod formula;
mod law;
mod period;
mod samples;
mod search;
#[cfg(test)]
mod tests;

pub use law::FormLaw;
pub use samples::{ExactForms, FormFamily};
pub use search::FormSearch;
