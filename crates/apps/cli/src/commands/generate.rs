//! `grundy generate`.

use std::path::PathBuf;

use grundy::{Result, Status};

use crate::arguments::{GameArguments, TestArguments};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// Where 01.in, 01.ans and the rest go
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    tests: TestArguments,
    /// Also write answers that rest on a law that is not proved
    #[arg(long)]
    allow_conjectured: bool,
    /// Remove the tests that the folder has
    #[arg(long)]
    replace: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let (budget, mut options) = (session.start(), self.tests.options());
        options.allows_conjectured = self.allow_conjectured;
        // Freeing a large search takes seconds, and the process is about to end.
        let problem = std::mem::ManuallyDrop::new(self.game.open(&budget)?.problem(&budget)?);
        let set = problem.generate(&options, &budget)?;
        session.protect_files();
        set.save(&self.out, self.replace)?;
        session.print(set)
    }
}
