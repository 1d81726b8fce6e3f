//! The rules language: text to checked rules, and the plain interpreter that defines what they mean.
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! ```
//! use grundy_core::{Budget, Source};
//! use grundy_rules::{Interpreter, Reference, Rules};
//!
//! let budget = Budget::unlimited();
//! let rules = Rules::from_text("heap(n) -> heap(n - s) for s in [1, 3, 4]")?;
//! let question = rules.question(Source::new("question", "[n for n in 0..9 if loses(heap(n))]"), &[], &budget)?;
//! let answer = Interpreter::new(&rules, &budget).answer(&question, &[], &mut Reference::new(&rules, &budget))?;
//! assert_eq!(rules.show(&answer).to_string(), "[0, 2, 7, 9]");
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod check;
mod closed_form;
mod constants;
mod convention;
mod declarations;
mod derive;
mod factor;
pub mod format;
mod grid;
mod heap_game;
mod interpret;
pub mod ir;
pub mod limits;
mod lookups;
mod mentions;
mod modulo;
mod oracle;
mod parse;
pub mod primes;
mod reference;
mod rules;
mod show;
mod sieve;
mod spare_name;
mod state;
mod stretches;
mod sums;
mod types;
mod value;
pub mod words;

pub use check::{Problem, Setting, Statement};
pub use closed_form::ClosedForm;
pub use constants::Constant;
pub use convention::{Convention, Impartial, Partizan};
pub use declarations::{Claim, FieldType, FixedFields, Function, Kind, Param, Pattern, Piece, Question, Rule};
pub use factor::{conjunction, conjuncts, renumber, renumber_clauses};
pub use grid::{Grid, Symmetry};
pub use heap_game::{Amounts, HeapGame, Run};
pub use interpret::{Interpreter, RuleMove, arithmetic};
pub use oracle::Oracle;
pub use parse::parse_number;
pub use reference::{Reference, Verdicts};
pub use rules::{Mentions, Rules};
pub use show::{Show, quoted};
pub use sieve::Sieve;
pub use spare_name::{Suffix, spare_name};
pub use state::{Ply, State};
pub use sums::fields_of;
pub use types::Type;
pub use value::{Ending, Part, Position, Value};
