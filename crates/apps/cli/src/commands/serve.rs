//! `grundy serve`.

use std::io::{self, ErrorKind, IsTerminal};

use grundy::{Error, Result, Status};
use grundy_workbench::{Limits, Server};
use serde_json::json;

use crate::session::Session;

/// A link holds the port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 7077;

#[derive(clap::Args)]
#[command(after_help = "--time-limit holds for each request [default: 120], and --memory-limit for all [default: 2G].")]
pub struct Arguments {
    /// Listen on this port of 127.0.0.1; 0 is any free port [default: 7077, or a free port if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the page in a browser
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let mut limits = Limits::default();
        limits.time = session.common.time_limit.unwrap_or(limits.time);
        limits.memory = session.common.memory_limit.unwrap_or(limits.memory);
        limits.threads = session.common.threads.map(usize::from);
        let server = self.bind(limits)?;

        let (until, url, status) = (session.start(), server.url(), Status::Computed);
        session.print_either(
            || json!({"status": status.as_str(), "url": url}),
            || format!("The workbench is at {url}\nPress Ctrl-C to stop it."),
        )?;
        if !self.no_open && io::stdout().is_terminal() {
            // Where there is no browser, the address above is enough.
            let _ = open::that_detached(&url);
        }
        server.run(&until).map(|()| status).map_err(|fault| Error::input(format!("cannot serve: {fault}")))
    }

    fn bind(&self, limits: Limits) -> Result<Server> {
        let port = self.port.unwrap_or(USUAL_PORT);
        match Server::bind(port, limits) {
            Err(fault) if fault.kind() == ErrorKind::AddrInUse && self.port.is_none() => Server::bind(0, limits),
            bound => bound,
        }
        .map_err(|fault| {
            Error::input(format!("cannot listen on port {port}: {fault}")).hint("`--port 0` picks a free port")
        })
    }
}
