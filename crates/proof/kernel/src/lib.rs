//! The only maker of proofs: the obligations that rules put on a law, their decision, and the built-in theorems.
//!
//! A [`Law`] is only a statement, and anyone may make one. Only this crate makes a [`Proved`] one. It uses no learner,
//! table or scheduler, and no guess needs to be right for a proof to be sound. [`check`] proves stated laws afresh.
//!
//! This crate is a part of `grundy`, which is the stable interface.

mod any_position;
mod cases;
mod check;
mod claim;
mod corollary;
mod general;
mod induction;
mod orders;
mod proved;
mod statement;
mod symbolic;
mod theorems;

pub use cases::CaseCheck;
pub use check::{Refutation, Verdict, check};
pub use claim::{Decision, counterexample_up_to, decide};
pub use general::{Argument, Doubt, Family, GeneralLaw, Gives, Pick, PlannedMove, Prover, Transducers};
pub use grundy_automata::Numeration;
pub use grundy_logic::Need;
pub use induction::family::{Induction, MAX_SUM_FIELDS};
pub use induction::{Failure, Fault};
pub use orders::algebra;
pub use proved::Proved;
pub use statement::automaton::{OutputAutomaton, Shape};
pub use statement::formula::Formula;
pub use statement::law::{Body, Factor, Form, Law};
pub use statement::numeration_of;
pub use statement::subject::{About, Subject};
pub use statement::term::{Function, Term};
pub use theorems::factors::Factors;
pub use theorems::idle_guards::SameMoves;
pub use theorems::nim_heaps::NimHeaps;
pub use theorems::partizan::{FormPeriod, Stalk};
pub use theorems::periodicity::{
    PeriodCheck, ProvedPeriod, Theorem, heaps_to_check, prove_from_computed, prove_stated,
};
pub use theorems::pieces::Pieces;
pub use theorems::quotient::{HeapOptions, HeapQuotient};
pub use theorems::recognise::{recognise, recognise_within};
pub use theorems::safe_play::SafePlay;
