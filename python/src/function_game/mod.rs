//! Games that are a Python function. The Python half numbers the positions, and the library's searches see only
//! numbers.

mod callbacks;
mod impartial;
mod partizan;
mod whole;

pub use impartial::FunctionSearch;
pub use partizan::FormSearch;
pub use whole::ResultSearch;
