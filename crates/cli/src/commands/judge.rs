//! `grundy judge`.

use grundy::{Error, Result, Status};
use grundy_judge::PROBLEMS;
use serde_json::json;

use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = problems())]
pub struct Arguments {
    /// One of the problems below
    problem: String,
}

fn problems() -> String {
    let entry = |it: &grundy_judge::Problem| format!("\n  {:13} {}\n  {:13} {}", it.name, it.summary, "", it.format);
    format!("Problems:{}", PROBLEMS.iter().map(entry).collect::<String>())
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        // It waits on standard input throughout, so Ctrl-C has to end the process.
        let budget = session.budget();
        let input = &mut std::io::stdin().lock();
        if !session.common.json {
            return grundy_judge::run(&self.problem, input, &mut std::io::stdout().lock(), &budget)
                .map(|()| Status::Computed);
        }
        if self.problem == "interval" {
            return Err(
                Error::input("`interval` is a dialogue, so it cannot print one JSON object").hint("leave out --json")
            );
        }
        let mut output = Vec::new();
        grundy_judge::run(&self.problem, input, &mut output, &budget)?;
        let output = String::from_utf8_lossy(&output);
        let object = json!({"status": Status::Computed.as_str(), "lines": output.lines().collect::<Vec<_>>()});
        session.write(|out| writeln!(out, "{object}")).map(|()| Status::Computed)
    }
}
