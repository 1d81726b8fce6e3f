//! Nim-sequences of take-and-break games, such as Kayles, Officers and Grundy's game.
//!
//! A [`HeapGame`] says what may be taken from a heap and how many heaps may be left. A [`NimSequence`] works out its
//! values and watches for a period. A [`ProvedPeriod`] rests on a theorem; a [`FittedPeriod`] is only a guess.
//!
//! ```
//! use grundy_core::{Budget, Int};
//! use grundy_heaps::{HeapGame, NimSequence};
//!
//! let mut kayles = NimSequence::new(HeapGame::parse("0.77")?);
//! let proof = kayles.find_period(1000, &Budget::unlimited())?.expect("Kayles is periodic");
//! assert_eq!((proof.period().preperiod(), proof.period().length()), (71, 12));
//! assert_eq!(proof.period().value(&Int::from(10).pow(100)), Int::from(1));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod checkpoint;
mod colouring;
#[cfg(test)]
mod definition;
mod kernel;
mod period;
#[cfg(test)]
mod recognition_tests;
mod sequence;
mod statistics;

pub use checkpoint::Checkpoint;
pub use grundy_core::{Period, Summary, Values};
pub use grundy_kernel::{PeriodCheck, ProvedPeriod, Theorem, recognise, recognise_within};
pub use grundy_rules::HeapGame;
pub use period::FittedPeriod;
pub use sequence::{NimSequence, check_period};
pub use statistics::{SparseSpace, Statistics};
