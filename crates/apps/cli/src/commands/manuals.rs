//! `grundy completions` and `grundy man`, both made from the definition of the arguments.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use grundy::{Result, Status};

use crate::session::Session;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to complete for
    shell: Shell,
}

impl Completions {
    pub fn run(&self, mut whole: Command, session: &Session) -> Result<Status> {
        // The generator panics if its output fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "grundy", &mut script);
        session.write(|out| out.write_all(&script)).map(|()| Status::Computed)
    }
}

pub fn man(whole: &Command, session: &Session) -> Result<Status> {
    session.write(|out| write_man_page(whole, out)).map(|()| Status::Computed)
}

/// One page, with a section for each command.
fn write_man_page(whole: &Command, out: &mut dyn Write) -> io::Result<()> {
    let page = Man::new(whole.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    for command in whole.get_subcommands() {
        let part = Man::new(command.clone().bin_name(format!("grundy {}", command.get_name())));
        let mut text = Vec::new();
        part.render_synopsis_section(&mut text)?;
        part.render_description_section(&mut text)?;
        part.render_options_section(&mut text)?;
        writeln!(out, ".SH \"GRUNDY {}\"", command.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&text).replace(".SH ", ".SS ").as_bytes())?;
    }
    page.render_extra_section(out)
}
