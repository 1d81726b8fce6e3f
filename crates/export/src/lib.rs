//! Hands a law over: as [`code`] to paste, as a graph ([`dot`]), as proof obligations for an independent checker
//! ([`mona`]), or as a [`Certificate`].
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! ```
//! use grundy_core::{Budget, Source, Status};
//! use grundy_export::{Certificate, Language, Standing, code};
//! use grundy_core::Period;
//! use grundy_kernel::{About, Body, Law, Subject, Verdict};
//! use grundy_rules::Rules;
//!
//! let (rules, budget) = (Rules::from_text("heap(n) -> heap(n - t) for t in 1..2")?, Budget::unlimited());
//! let period = Period::new(0, 0, vec![Some(0), Some(1), Some(2)])?;
//! let law = Law::new(Subject::new(&rules, 0, About::Value).unwrap(), Body::Period(period))?;
//!
//! let saved = Certificate::new(&rules, vec![law.clone()]).to_string();
//! let verdict = Certificate::read(&Source::new("saved", saved), &budget)?.verify(&budget)?;
//! assert!(matches!(verdict, Verdict::Proved(_)));
//!
//! let standing = Standing { status: Status::Proved, basis: "by its certificate".into() };
//! assert!(code(&rules, &law, &standing, Language::Python)?.ends_with("def grundy(n):\n    return n % 3\n"));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod certificate;
mod code;
mod dot;
mod heading;
mod mona;

pub use certificate::Certificate;
pub use code::{Language, LawFunctions, code, functions};
pub use dot::dot;
pub use heading::{Standing, comment, quoted_rules};
pub use mona::mona;
