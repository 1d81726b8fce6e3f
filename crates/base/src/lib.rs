//! The vocabulary that every grundy crate shares.
//!
//! Engines do no input or output. They take a [`Budget`], report progress through it, and end in an answer or an
//! [`Error`]: either bad input, with its place, or an honest stop.
//!
//! ```
//! use grundy_core::{Budget, Error, Status};
//!
//! let budget = Budget::unlimited();
//! budget.cancel();
//! assert!(matches!(budget.check(), Err(Error::Stopped(_))));
//! assert_eq!(Status::Proved.weakest(Status::Conjectured), Status::Conjectured);
//! ```

#[cfg(not(target_pointer_width = "64"))]
compile_error!("grundy needs a 64-bit machine: its tables and compiled rules index memory by 64-bit words");

mod arithmetic;
mod bits;
mod budget;
mod cells;
mod error;
mod figure;
mod file;
mod memory;
mod mex;
mod pages;
mod period;
mod points;
mod rows;
mod solution;
mod source;
mod status;
mod step_budget;
mod text_stream;
mod threads;
mod values;

pub use arithmetic::{arithmetic_steps, decimal_time};
pub use bits::Bits;
pub use budget::{Budget, Meter, Observer, Progress};
pub use cells::{cell_name, cell_of, draw_board};
pub use error::{Error, InputError, Place, Result, StopReason, Stopped, nearest};
#[doc(hidden)]
pub use figure::{Board, Figure, MoveCell};
pub use file::write_atomically;
#[doc(hidden)]
pub use memory::release_free_memory;
pub use mex::{MexSet, mex};
pub use pages::{on_huge_pages, zeroed_on_huge_pages};
pub use period::{ABSENT, Period, Periodicity};
pub use points::next_point;
pub use rows::{Cell, Rows, Separators};
pub use solution::{ExplainedMove, FigureMove, Move, Outcome, Playable, Solution, SolveOptions};
pub use source::{Source, Span};
pub use status::{Status, Winner};
pub use step_budget::{StepBudget, cheaper_of, until_decided};
pub use text_stream::TextStream;
pub use threads::{in_parallel, with_deep_stack};
pub use values::{Summary, ValueList, Values, Width};

/// An exact integer of any size.
pub type Int = dashu_int::IBig;
