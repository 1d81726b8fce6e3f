//! `grundy stress`.

use std::ffi::OsString;
use std::time::Duration;

use grundy::{Result, Status};
use grundy_judge::run_solution;

use crate::arguments::{GameArguments, TestArguments};
use crate::common::parse_seconds;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    #[command(flatten)]
    tests: TestArguments,
    /// How long the solution may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_limit, allow_negative_numbers = true)]
    solution_time_limit: Duration,
    /// The solution and its arguments. It reads standard input, and no shell is involved
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn parse_limit(text: &str) -> Result<Duration, String> {
    Some(parse_seconds(text)?)
        .filter(|limit| !limit.is_zero())
        .ok_or("no solution could keep to a limit of 0".to_owned())
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let budget = session.start();
        let problem = std::mem::ManuallyDrop::new(self.game.open(&budget)?.problem(&budget)?);
        let solution = |trial: grundy::Trial<'_>| run_solution(&self.command, trial, self.solution_time_limit);
        session.print(problem.stress(solution, &self.tests.options(), &budget)?)
    }
}
