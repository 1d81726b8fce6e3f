//! `grundy ask`.

use std::io::IsTerminal;
use std::path::Path;

use grundy::{Datum, Result, Status, parse_integer};

use crate::arguments::GameArguments;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// An expression, such as 'count(for n in 1..1e18 if loses(heap(n)))'
    #[arg(allow_hyphen_values = true)]
    question: String,
    /// Reduce the answer modulo M
    #[arg(long = "mod", value_name = "M", allow_negative_numbers = true)]
    modulus: Option<String>,
    /// Answer once for each line of standard input, which gives values for these names or params
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    each: Vec<String>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let modulus = self.modulus.as_ref().map(|text| parse_integer("--mod", text)).transpose()?;
        let names: Vec<&str> = self.each.iter().map(|name| name.trim()).collect();
        // A fault in the question shows before anyone has typed the rows, and the clock waits for them.
        let is_typed = !names.is_empty() && std::io::stdin().is_terminal();
        let budget = if is_typed { session.turn_budget() } else { session.start() };
        let mut prepared = self.game.open(&budget)?.prepare(&self.question, &names, modulus.as_ref(), &budget)?;
        let answer = if names.is_empty() {
            prepared.answer(&[], &session.start())?
        } else {
            let rows = session.read(Path::new("-"), || session.start())?;
            prepared.answer_rows(&rows, &session.start())?
        };
        // Freeing a large search takes seconds, and the process is about to end.
        std::mem::forget(prepared);
        match &answer.value {
            Some(Datum::List(rows)) if !names.is_empty() && !session.common.json => {
                session.write(|out| rows.iter().try_for_each(|row| writeln!(out, "{row}")))?;
                session.remark_on(answer.status, &answer.reasons);
                Ok(answer.status)
            }
            _ => session.print(answer),
        }
    }
}
