//! Solves two-player combinatorial games from their rules: it computes the values, finds the law, proves it, and says
//! who wins, how, and in how many ways.
//!
//! Every answer has a [`Status`], so a guess is never passed off as a fact.
//!
//! ```
//! use grundy::{Budget, Game, SolveOptions, Status, Winner};
//!
//! let budget = Budget::unlimited();
//! let game = Game::new("legendre", &[("k", "3")], &budget)?;
//! let solution = game.solve(&["1e18", "999999998", "7"], &SolveOptions::default(), &budget)?;
//! assert_eq!((solution.winner, solution.status), (Some(Winner::First), Status::Proved));
//!
//! let squares = Game::new("heap(n) -> heap(n - r * r) for r in 1..isqrt(n)", &[], &budget)?;
//! let answer = squares.ask("[n for n in 0..12 if loses(heap(n))]", None, &budget)?;
//! assert_eq!(answer.value.unwrap().to_string(), "[0, 2, 5, 7, 10, 12]");
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | work with a game that has rules | [`Game`] |
//! | give positions and get moves as values, with no text | [`Position`] and [`Game::at`] |
//! | solve or play any game of the command line | [`Setup`] and [`Playable`] |
//! | calculate with partizan values | [`evaluate`] |
//! | play against perfect play | [`Match`] |
//! | use staircases, trees, piles and boards directly | [`games`] and [`boards`] |
//! | search a game of your own, written in Rust | [`search`] |
//! | compute long nim-sequences | [`heaps`] |

mod analyze;
mod ask;
mod best_play;
mod catalog;
mod certificate;
mod counterexample;
mod datum;
mod drawing;
mod evaluate;
mod evidence;
mod explain;
mod export;
mod fields;
mod figures;
mod game;
mod goal;
mod input;
mod law;
mod law_report;
mod legal_move;
mod listing;
mod long_sum;
#[cfg(doctest)]
mod manual;
mod method;
mod methods;
mod period;
mod plans;
mod play;
mod policy;
mod position;
mod position_answers;
mod prepared;
mod problem;
mod quotient;
mod report;
mod rules_position;
mod scheduler;
mod setup;
mod solve;
mod solver;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod turn;
mod typed_move;

pub use analyze::{Analysis, AnalyzeOptions};
pub use ask::Answer;
pub use catalog::{CatalogGame, catalog};
pub use certificate::{Verification, verify};
pub use datum::Datum;
pub use evaluate::{Evaluation, evaluate};
pub use export::{ExportOptions, Exported, Target};
pub use game::Game;
#[doc(hidden)]
pub use grundy_core::{Board, Figure, FigureMove, MoveCell, release_free_memory};
pub use grundy_core::{
    Budget, Error, ExplainedMove, InputError, Int, Meter, Move, Observer, Outcome, Periodicity, Place, Playable,
    Progress, Result, Solution, SolveOptions, Source, Span, Status, StopReason, Stopped, Winner, write_atomically,
};
pub use grundy_discover::TableFacts;
pub use grundy_kernel::Form;
pub use grundy_values::CanonicalForm;
pub use input::parse_integer;
pub use law_report::LawReport;
pub use period::Period;
pub use play::{Choice, Ending, Match, Side};
pub use position::{Field, Part, PartMove, Position};
pub use prepared::Prepared;
pub use problem::Problem;
pub use problem::{Cause, Counterexample, Coverage, Run, StressReport, Submission, Test, TestOptions, TestSet, Trial};
pub use quotient::QuotientReport;
pub use report::{Report, error_json, status_text};
pub use rules_position::RulesPosition;
pub use setup::{BuiltinGame, Setup, builtin_games};
#[doc(hidden)]
pub use setup::{BuiltinGame as OwnGame, builtin_games as own_games};
pub use store::ClaimReport;
pub use table::{Summary, Table, TableFormat, TableMeasure, TableOptions};
pub use {
    grundy_boards as boards, grundy_games as games, grundy_graph as graph, grundy_heaps as heaps,
    grundy_search as search,
};
