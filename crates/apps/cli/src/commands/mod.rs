//! The commands, one a file.

mod analyze;
mod ask;
mod eval;
mod export;
mod games;
mod generate;
mod judge;
mod manuals;
mod play;
mod serve;
mod solve;
mod stress;
mod table;
mod verify;

use clap::{CommandFactory, Parser, Subcommand};
use grundy::{Result, Status};

use crate::common::Common;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  grundy solve legendre -p k=3 1e18 999999998 7
  grundy analyze 'heap(n) -> heap(n - s) for s in [1, 3, 4]'
  grundy ask chocolate 'winning_moves(sum(bar(i) for i in 1..1e18))' --mod 1e9+7
  grundy table 0.6 --to 1e7 --format summary

Exit codes: 0 computed or proved, 1 refuted, 2 bad input, 3 conjectured, 4 unknown, 130 Ctrl-C, 143 SIGTERM.";

/// Solves two-player combinatorial games from their rules, and never passes off a guess as a fact.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say who wins a position, and how
    Solve(solve::Arguments),
    /// List the values of a game
    Table(table::Arguments),
    /// Answer a question in the rules language
    Ask(ask::Arguments),
    /// Find and prove the laws of a game, and decide its claims
    Analyze(analyze::Arguments),
    /// Calculate with partizan values: canonical form, outcome, stops, mean and temperature
    Eval(eval::Arguments),
    /// Check a certificate afresh
    Verify(verify::Arguments),
    /// Print a game's law as code, a graph or a proof for MONA, or a problem's whole submission
    Export(export::Arguments),
    /// Play against perfect play
    Play(play::Arguments),
    /// Open the workbench, a page for exploring games
    Serve(serve::Arguments),
    /// Solve a contest problem in its own format, from standard input
    Judge(judge::Arguments),
    /// Test a solution of a contest problem, and shrink an input that it fails on
    Stress(stress::Arguments),
    /// Write a test set for a contest problem
    Generate(generate::Arguments),
    /// List the games, or print the rules of one
    Games(games::Arguments),
    /// Print a script that completes grundy's arguments in a shell
    Completions(manuals::Completions),
    /// Print the man page
    Man,
}

impl Command {
    pub fn run(&self, session: &Session) -> Result<Status> {
        match self {
            Command::Solve(arguments) => arguments.run(session),
            Command::Table(arguments) => arguments.run(session),
            Command::Ask(arguments) => arguments.run(session),
            Command::Analyze(arguments) => arguments.run(session),
            Command::Eval(arguments) => arguments.run(session),
            Command::Verify(arguments) => arguments.run(session),
            Command::Export(arguments) => arguments.run(session),
            Command::Play(arguments) => arguments.run(session),
            Command::Serve(arguments) => arguments.run(session),
            Command::Judge(arguments) => arguments.run(session),
            Command::Stress(arguments) => arguments.run(session),
            Command::Generate(arguments) => arguments.run(session),
            Command::Games(arguments) => arguments.run(session),
            Command::Completions(arguments) => arguments.run(Cli::command(), session),
            Command::Man => manuals::man(&Cli::command(), session),
        }
    }

    /// The JSON keys that are null when the work stops before it has an answer.
    pub fn answer_keys(&self) -> &'static [&'static str] {
        match self {
            Command::Solve(_) => &[
                "winner",
                "winner_name",
                "outcome",
                "score",
                "remoteness",
                "value",
                "conjectured_value",
                "winning_moves",
                "best_moves",
                "moves",
            ],
            Command::Table(arguments) => arguments.answer_keys(),
            Command::Ask(_) => &["answer"],
            Command::Analyze(_) => &["laws", "claims"],
            Command::Eval(_) => &["value", "outcome", "left_stop", "right_stop", "mean", "temperature"],
            Command::Verify(_) => &["laws", "counterexample"],
            Command::Export(_) => &["law", "text"],
            Command::Judge(_) => &["lines"],
            Command::Stress(_) => &["tests", "counterexample", "coverage"],
            Command::Generate(_) => &["tests", "coverage"],
            _ => &[],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commands_are_well_formed() {
        Cli::command().debug_assert();
    }
}
