//! `grundy judge`.

use std::io::IsTerminal;

use grundy::{Error, Result, Status, StopReason, catalog};
use grundy_judge::PROBLEMS;
use serde_json::json;

use crate::arguments::GameArguments;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = problems(), mut_arg("game", |game| game.value_name("PROBLEM").help(PROBLEM)))]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
}

const PROBLEM: &str = "A .game file or inline rules with `input` and `output` statements, or one of the problems below";

fn problems() -> String {
    let entry = |it: &grundy_judge::Problem| format!("\n  {:13} {}\n  {:13} {}", it.name, it.summary, "", it.format);
    format!("Problems:{}", PROBLEMS.iter().map(entry).collect::<String>())
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let name = self.game.game.as_str();
        let is_named = PROBLEMS.iter().any(|problem| problem.name == name);
        let is_word = name.chars().all(|letter| letter.is_alphabetic() || letter == '-');
        let has_rules = catalog().iter().any(|game| game.name == name && game.rules.contains("\noutput "));
        match is_named {
            true if self.game.is_bare() => named(name, session),
            true if !has_rules => Err(Error::input(format!("`{name}` is built in and has no rules to change"))
                .hint("leave out -p, --misere and --first")),
            // Its error lists the problems.
            false if is_word && !has_rules && !std::path::Path::new(name).is_file() => named(name, session),
            _ => self.file(session),
        }
    }

    fn file(&self, session: &Session) -> Result<Status> {
        // A fault in the file shows before anyone has typed the input, and the clock waits for that.
        let is_typed = std::io::stdin().is_terminal();
        let budget = if is_typed { session.turn_budget() } else { session.start() };
        let problem = self.game.open(&budget)?.problem(&budget)?;
        let answer = if is_typed {
            let input = session.read("-".as_ref(), || session.start())?;
            problem.judge(&mut input.text().as_bytes(), &session.start())
        } else {
            problem.judge(&mut std::io::stdin().lock(), &budget)
        };
        // Freeing a large search takes seconds, and the process is about to end.
        std::mem::forget(problem);
        // Ctrl-C ends the writer of a pipe too, and what it wrote by then is not the whole input.
        if session.signal_exit_code().is_some() && !answer.as_ref().is_ok_and(|answer| answer.value.is_none()) {
            return Err(Error::stopped(StopReason::Cancelled));
        }
        let answer = answer?;
        if session.common.json {
            let lines = answer.value.as_ref().map(|output| Vec::from_iter(output.lines()));
            let object = json!({"status": answer.status.as_str(), "lines": lines, "reasons": answer.reasons});
            session.write(|out| writeln!(out, "{object}"))?;
        } else {
            session.write(|out| out.write_all(answer.value.as_deref().unwrap_or_default().as_bytes()))?;
            session.remark_on(answer.status, &answer.reasons);
        }
        Ok(answer.status)
    }
}

/// One of [`PROBLEMS`], whose answers are always certain.
fn named(problem: &str, session: &Session) -> Result<Status> {
    let input = &mut std::io::stdin().lock();
    if problem == "interval" {
        if session.common.json {
            let error = Error::input("`interval` is a dialogue, so it cannot print one JSON object");
            return Err(error.hint("leave out --json"));
        }
        let output = &mut std::io::stdout().lock();
        return grundy_judge::run(problem, input, output, &session.turn_budget()).map(|()| Status::Computed);
    }
    let budget = session.start_without_signals();
    if !session.common.json {
        let mut outcome = Ok(());
        session.write(|out| {
            outcome = grundy_judge::run(problem, input, out, &budget);
            Ok(())
        })?;
        return outcome.map(|()| Status::Computed);
    }
    let mut output = Vec::new();
    grundy_judge::run(problem, input, &mut output, &budget)?;
    let output = String::from_utf8_lossy(&output);
    let object = json!({"status": Status::Computed.as_str(), "lines": output.lines().collect::<Vec<_>>()});
    session.write(|out| writeln!(out, "{object}")).map(|()| Status::Computed)
}
