//! `grundy solve`.

use std::path::PathBuf;

use grundy::{Error, Playable, Result, Solution, SolveOptions, Status, evaluate};

use crate::arguments::PositionArguments;
use crate::plot_file::PlotFile;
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
    /// Draw the thermograph of the value to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArguments,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let mut options = SolveOptions::listing(self.moves);
        (options.value_only, options.explain) = (self.value_only, self.explain);
        let plot = self.plot.as_deref().map(PlotFile::at).transpose()?;
        let solution = self.position.open(session, || session.start()).and_then(|position| {
            plot.iter().try_for_each(|file| draw(&*position, file, session))?;
            let solution = position.solve(&options, &session.start());
            // Freeing a large search takes seconds, and the process is about to end.
            std::mem::forget(position);
            solution
        });
        session.print(Solution::or_unknown(solution)?)
    }
}

/// The picture needs the value, whatever that costs.
fn draw(position: &dyn Playable, file: &PlotFile<'_>, session: &Session) -> Result<()> {
    let solution = position.solve(&SolveOptions::value_only(), &session.start())?;
    match solution.canonical_form.or(solution.value.map(|nimber| format!("*{nimber}"))) {
        Some(value) => file.save_thermograph(&evaluate(&value, &session.start())?, session),
        None if solution.winner.is_some() && solution.outcome.is_none() && session.start().check().is_ok() => {
            Err(Error::input("this position has no value, and so no thermograph").hint("leave out --plot"))
        }
        None => Err(Error::out_of_reach(format!("no thermograph can be drawn. {}", solution.reasons.join(" ")))),
    }
}
