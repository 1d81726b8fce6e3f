//! Readable formulas for the values and outcomes of games, and honest conjectures.
//!
//! [`propose`] looks for formulas that fit a table. It proves nothing: a [`Formula`] prints as a claim of the rules
//! language, for a prover to decide. [`conjecture`] is for games with no proof in reach. It offers a formula only after
//! testing it on far more data than the fit used.
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! ```
//! use grundy_core::{Budget, Int};
//! use grundy_formulas::{About, Effort, Samples, Subject, propose};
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
mod evaluate;
mod fit;
mod formula;
mod machine;
mod parse;
mod samples;
mod show;
mod subject;
mod term;

pub use conjecture::{Conjecture, Tabulate, conjecture, obeys_the_rules};
pub use fit::{Effort, propose};
pub use formula::Formula;
pub use samples::Samples;
pub use subject::{About, Subject};
pub use term::{Function, Term};
