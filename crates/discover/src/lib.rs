//! Guesses at the laws of games. A wrong guess costs time, never soundness, since only the kernel proves one.
//!
//! A [`Learner`] guesses periods, automata and formulas from tables, and hands them to the kernel. A guess that is
//! neither proved nor refuted becomes a [`Conjecture`] only after tests on far more data than the fit used.
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! ```
//! use grundy_core::{Budget, Int};
//! use grundy_discover::{Effort, Samples, propose};
//! use grundy_kernel::{About, Subject};
//! use grundy_rules::Rules;
//!
//! let budget = Budget::unlimited();
//! let rules = Rules::from_text("heap(n) -> heap(n - t) for t in 2..5")?;
//! let subject = Subject::new(&rules, 0, About::Value).unwrap();
//! let samples = Samples::of_box(&[70], [0, 0, 1, 1, 2, 2, 3].repeat(10).into_iter().map(Some));
//! let formula = propose(&subject, &samples, Effort::Quick, &budget)?.remove(0);
//! assert_eq!(formula.claim(), "value(heap(n)) == n % 7 / 2");
//! assert_eq!(formula.value(&[Int::from(10).pow(30)], &budget)?, Int::ZERO);
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod conjecture;
mod deepening;
mod finding;
mod fit;
mod guess;
mod instance;
mod learner;
mod readable;
mod samples;
mod table;
mod word_values;
mod wording;

pub use conjecture::{Tabulate, conjecture};
pub use finding::{Conjecture, Finding};
pub use fit::tidy::Tidy;
pub use fit::{Effort, period_formula, propose};
pub use instance::instance;
pub use learner::{Learner, Scale, explanation};
pub use readable::readable_forms;
pub use samples::Samples;
pub use table::{TableFacts, side_for};
pub use wording::{formula_of, text_of};
