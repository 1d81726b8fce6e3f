//! `grundy verify`, and saving the certificates that it reads.

use std::path::{Path, PathBuf};

use grundy::{Analysis, Budget, Error, Game, Result, Status, write_atomically};

use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// A certificate from `grundy analyze --certificate`; `-` is standard input
    file: PathBuf,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let certificate = session.read(&self.file, || session.start())?;
        session.print(grundy::verify(&certificate, &session.start())?)
    }
}

/// Saves the proof of the game's best law, or says why there is none and leaves the file alone.
pub fn save_certificate(
    game: &Game,
    analysis: &Analysis,
    path: &Path,
    budget: &Budget,
    session: &Session,
) -> Result<()> {
    // Claims can be settled before any law is found. Without claims, the search for one has already ended.
    let may_have_proof = !analysis.claims.is_empty() || analysis.laws.iter().any(|law| law.status.is_certain());
    let quotient = analysis.laws.first().and_then(|law| law.quotient.as_ref()).map(|it| Ok(it.certificate.clone()));
    let certificate = quotient.or_else(|| may_have_proof.then(|| game.certificate(budget).map(|it| it.text)));
    session.protect_files();
    match certificate {
        Some(Ok(certificate)) => write_atomically(path, |out| out.write_all(certificate.as_bytes())),
        Some(Err(error @ Error::Input(_))) => Err(error),
        _ => {
            let scope = if analysis.sum.is_some() { " for the whole list" } else { "" };
            session.remark(&format!("No certificate was written to {}: no law was proved{scope}.", path.display()));
            Ok(())
        }
    }
}
