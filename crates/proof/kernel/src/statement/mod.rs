//! What a law says. Nothing here makes one true.

pub(crate) mod automaton;
mod evaluate;
pub(crate) mod formula;
pub(crate) mod law;
mod parse;
mod relation;
mod show;
pub(crate) mod subject;
pub(crate) mod term;
mod words;

pub(crate) use parse::term_of;
pub(crate) use relation::accepts;
pub use relation::numeration_of;
