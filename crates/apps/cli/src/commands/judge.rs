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
        let input = &mut std::io::stdin().lock();
        if self.problem == "interval" {
            if session.common.json {
                let error = Error::input("`interval` is a dialogue, so it cannot print one JSON object");
                return Err(error.hint("leave out --json"));
            }
            let output = &mut std::io::stdout().lock();
            return grundy_judge::run(&self.problem, input, output, &session.turn_budget()).map(|()| Status::Computed);
        }
        let budget = session.start_without_signals();
        if !session.common.json {
            let mut outcome = Ok(());
            session.write(|out| {
                outcome = grundy_judge::run(&self.problem, input, out, &budget);
                Ok(())
            })?;
            return outcome.map(|()| Status::Computed);
        }
        let mut output = Vec::new();
        grundy_judge::run(&self.problem, input, &mut output, &budget)?;
        let output = String::from_utf8_lossy(&output);
        let object = json!({"status": Status::Computed.as_str(), "lines": output.lines().collect::<Vec<_>>()});
        session.write(|out| writeln!(out, "{object}")).map(|()| Status::Computed)
    }
}
