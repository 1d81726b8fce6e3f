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

mod amounts;
mod checkpoint;
mod code;
mod colouring;
#[cfg(test)]
mod definition;
mod game;
mod kernel;
mod lanes;
mod period;
mod recognise;
mod rules_text;
mod sequence;
mod statistics;
mod values;

pub use checkpoint::Checkpoint;
pub use game::HeapGame;
pub use period::{FittedPeriod, Period, PeriodCheck, ProvedPeriod, Theorem, check_period};
pub use recognise::{recognise, recognise_within};
pub use sequence::NimSequence;
pub use statistics::{SparseSpace, Statistics};
pub use values::{Summary, Values};
