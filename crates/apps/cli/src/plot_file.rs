//! The file that `--plot` names.

use std::path::Path;

use grundy::{Error, Evaluation, Result, write_atomically};
use grundy_plot::Thermograph;

use crate::session::Session;

pub enum PlotFile<'a> {
    Svg(&'a Path),
    Png(&'a Path),
}

impl PlotFile<'_> {
    pub fn at(path: &Path) -> Result<PlotFile<'_>> {
        match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => Ok(PlotFile::Svg(path)),
            Some(ending) if ending == "png" => Ok(PlotFile::Png(path)),
            _ => Err(Error::input(format!("cannot plot to {}", path.display())).hint("end the name with .svg or .png")),
        }
    }

    pub fn save(
        &self,
        svg: impl FnOnce() -> Result<String>,
        png: impl FnOnce() -> Result<Vec<u8>>,
        session: &Session,
    ) -> Result<()> {
        let (path, bytes) = match self {
            PlotFile::Svg(path) => (path, svg()?.into_bytes()),
            PlotFile::Png(path) => (path, png()?),
        };
        session.protect_files();
        write_atomically(path, |out| out.write_all(&bytes))
    }

    pub fn save_thermograph(&self, value: &Evaluation, session: &Session) -> Result<()> {
        let thermograph = Thermograph::new(value, &session.start())?;
        self.save(|| thermograph.svg(), || thermograph.png(), session)
    }
}
