//! `grundy eval`.

use std::path::{Path, PathBuf};

use grundy::{Result, Status, evaluate};

use crate::plot_file::PlotFile;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// A value or a sum of values, such as '{2|-1} + *2'; `-` reads it from standard input
    #[arg(allow_hyphen_values = true)]
    value: String,
    /// Draw its thermograph to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let plot = self.plot.as_deref().map(PlotFile::at).transpose()?;
        let piped = (self.value == "-").then(|| session.read(Path::new("-"), || session.start())).transpose()?;
        let value = evaluate(piped.as_ref().map_or(&self.value, |piped| piped.text()), &session.start())?;
        plot.iter().try_for_each(|file| file.save_thermograph(&value, session))?;
        session.print(value)
    }
}
