//! `grundy export`.

use grundy::{Budget, ExportOptions, Result, Status, Target};

use crate::arguments::GameArguments;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// cpp, python or rust for a function; mona for proof obligations; dot for a graph
    #[arg(long, value_name = "TARGET", value_parser = |text: &str| text.parse::<Target>().map_err(|error| error.message()))]
    to: Target,
    /// Export a law of values, even a conjectured one where a law of outcomes is proved
    #[arg(long)]
    values: bool,
    /// Export a law of this kind of part
    #[arg(long, value_name = "NAME")]
    kind: Option<String>,
    /// Export a whole submission for the problem that the rules state
    #[arg(long, conflicts_with_all = ["values", "kind"])]
    main: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let (budget, mut options) = (session.start(), ExportOptions::default());
        if self.main {
            return self.submission(session, &budget);
        }
        (options.values, options.kind) = (self.values, self.kind.clone());
        let status = session.print(self.game.open(&budget)?.export(self.to, &options, &budget)?)?;
        remark_unless_sure(status, session);
        Ok(status)
    }

    fn submission(&self, session: &Session, budget: &Budget) -> Result<Status> {
        let submission = self.game.open(budget)?.problem(budget)?.submission(self.to, budget)?;
        let warnings = submission.warnings.clone();
        let status = session.print(submission)?;
        warnings.iter().filter(|_| !session.common.json).for_each(|it| session.remark(&format!("warning: {it}")));
        remark_unless_sure(status, session);
        Ok(status)
    }
}

/// The output is likely to go to a file unread.
fn remark_unless_sure(status: Status, session: &Session) {
    if !status.is_certain() && !session.common.json {
        session.remark_on(status, &["The law is not proved; the heading says how far it was checked.".to_owned()]);
    }
}
