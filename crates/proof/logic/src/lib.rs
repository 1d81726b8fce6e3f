//! Rules and questions as first-order formulas over the natural numbers, and their decision by digit automata.
//!
//! A [`Translator`] turns checked expressions into [`Formula`]s that agree with the interpreter, run-time errors
//! included. A [`Decider`] turns formulas into automata. What no automaton can follow is out of reach, and the error
//! names the expression in the way.
//!
//! ```
//! use grundy_automata::{Algebra, Numeration, Order};
//! use grundy_core::{Budget, Int};
//! use grundy_logic::{Decider, Formula, Laws, Translator};
//! use grundy_rules::Rules;
//!
//! // The least heap above which some rule always applies.
//! let rules = Rules::from_text("heap(n) -> heap(n - 1e12); heap(n) -> heap(n / 2) if n % 3 == 1")?;
//! let (budget, base) = (Budget::unlimited(), Numeration::Base(2));
//! let moves = Translator::new(&rules, base, &Laws::default(), &budget).moves(0)?;
//! let can_move = Formula::any(moves.rules.iter().map(|rule| Formula::exists(&rule.choices, rule.legal.clone())));
//! let stuck = Decider::new(Algebra::new(base, Order::Msd, &budget)).relation(&!can_move, &moves.fields)?;
//! assert_eq!(stuck.greatest(0, &budget)?, Some(Int::from(999_999_999_999u64)));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod decide;
mod formula;
mod laws;
mod linear;
mod position;
#[cfg(test)]
mod tests;
mod translate;

pub use decide::Decider;
pub use formula::{Formula, Node};
pub use laws::{Laws, Need, Predicate};
pub use linear::{Linear, Var};
pub use position::{Case, Part, Position};
pub use translate::{Checked, Classes, Counter, KindMoves, List, RuleMoves, Selection, Term, Translator, Ways};
