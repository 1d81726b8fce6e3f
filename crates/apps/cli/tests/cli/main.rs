//! The `grundy` binary, as users and scripts meet it.

mod budgets;
mod cases;
mod docs;
mod files;
mod heaps;
mod imports;
mod judging;
mod play;
mod random_games;
mod released;
mod rows;
mod stopping;
mod stress;
mod submissions;
mod writing;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_grundy");

/// What a run left behind.
#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("standard output is not one JSON value: {self:?}"))
    }
}

fn grundy_in(folder: &Path, arguments: &[&str], stdin: &[u8]) -> Run {
    let mut command = Command::new(BINARY);
    command.args(arguments).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may end without reading it all.
        scope.spawn(move || drop(pipe.write_all(stdin)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let run = Run { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) };
    assert!(!run.stderr.contains("panicked"), "{arguments:?}: {}", run.stderr);
    run
}

fn grundy(arguments: &[&str], stdin: &[u8]) -> Run {
    grundy_in(tempfile::tempdir().unwrap().path(), arguments, stdin)
}
