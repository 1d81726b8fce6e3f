//! The workbench: one page that is embedded here, and the server on 127.0.0.1 that answers it from the `grundy`
//! library.
//!
//! ```
//! use grundy::Budget;
//! use grundy_workbench::{Limits, Server};
//!
//! let server = Server::bind(0, Limits::default())?;
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//!
//! let until = Budget::unlimited();
//! until.cancel();
//! server.run(&until)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod api;
mod cache;
mod guard;
mod job;
mod limits;
mod page;
mod reply;
mod server;
mod wording;

pub use limits::Limits;
pub use server::Server;
