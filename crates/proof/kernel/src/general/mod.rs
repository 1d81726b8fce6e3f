//! Laws that are formulas in lists, texts and params, under any convention, and their proof by induction.

mod argument;
mod claims;
mod doubt;
mod family;
mod law;
mod prover;
mod reading;
#[cfg(test)]
mod tests;
mod transducers;

pub use argument::{Argument, Pick, PlannedMove};
pub use doubt::Doubt;
pub use family::Family;
pub use law::{GeneralLaw, Gives};
pub use prover::Prover;
pub use transducers::Transducers;
