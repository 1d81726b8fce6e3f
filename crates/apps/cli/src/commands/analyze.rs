//! `grundy analyze`.

use grundy::{AnalyzeOptions, Result, Status};

use crate::arguments::{CheckpointArguments, GameArguments};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// A statement to prove or refute, such as 'wins(heap(n)) if n > 0'; may be given more than once
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    claim: Vec<String>,
    /// Seek laws, and decide claims, for every value of these params
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    for_all: Vec<String>,
    /// Find only the misère quotient of the heaps up to this size
    #[arg(long, value_name = "HEAP", conflicts_with_all = ["claim", "for_all"])]
    up_to: Option<u64>,
    #[command(flatten)]
    checkpoint: CheckpointArguments,
    /// Save the proof of the best law, for `grundy verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<std::path::PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let budget = session.start();
        let game = self.game.open(&budget)?;
        self.checkpoint.apply(&game, session)?;
        let claims: Vec<&str> = self.claim.iter().map(String::as_str).collect();
        let mut options = AnalyzeOptions::default();
        options.for_all = self.for_all.iter().map(|name| name.trim().to_owned()).collect();
        options.up_to = self.up_to;
        let analysis = game.analyze_with(&claims, &options, &budget)?;
        if let Some(path) = &self.certificate {
            super::verify::save_certificate(&game, &analysis, path, &budget, session)?;
        }
        session.print(analysis)
    }
}
