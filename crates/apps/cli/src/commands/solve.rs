//! `grundy solve`.

use grundy::{Result, Solution, SolveOptions, Status};

use crate::arguments::PositionArguments;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// List this many winning moves, or best moves where none wins
    #[arg(long, value_name = "N", default_value_t = SolveOptions::default().moves)]
    moves: usize,
    /// Give the winner and the value or score, and no moves
    #[arg(long)]
    value_only: bool,
    /// List every move with what it leads to
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    position: PositionArguments,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let mut options = SolveOptions::listing(self.moves);
        (options.value_only, options.explain) = (self.value_only, self.explain);
        let solution = self.position.open(session, || session.start()).and_then(|position| {
            let solution = position.solve(&options, &session.start());
            // Freeing a large search takes seconds, and the process is about to end.
            std::mem::forget(position);
            solution
        });
        session.print(Solution::or_unknown(solution)?)
    }
}
