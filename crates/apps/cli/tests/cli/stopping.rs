//! Stops, signals and closed pipes.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::{BINARY, grundy};

#[test]
fn a_stop_is_unknown_with_null_keys_and_says_how_far_it_got() {
    let run = grundy(
        &["table", "squares", "--to", "1e9", "--no-laws", "--format=summary", "--time-limit=0.3", "--json"],
        b"",
    );
    let answer = run.json();
    assert_eq!(
        (run.code, answer["status"].as_str(), answer.get("sum")),
        (Some(4), Some("unknown"), Some(&serde_json::Value::Null))
    );
    assert!(answer["reasons"][0].as_str().unwrap().contains(": "), "{answer}");
}

/// Sends signals once the first note shows that the work has begun.
#[cfg(unix)]
fn signalled(arguments: &[&str], signals: &[&str], folder: &std::path::Path) -> std::process::Output {
    let mut command = Command::new(BINARY);
    command.args(arguments).args(["--no-laws", "--format=summary", "--json", "--verbose"]).current_dir(folder);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    let script: String = signals.iter().map(|signal| format!("kill -{signal} {};", child.id())).collect();
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    child.wait_with_output().unwrap()
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_cleanly() {
    let output = signalled(&["table", "squares", "--to", "1e8"], &["INT"], &std::env::temp_dir());
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""status":"unknown""#));
}

#[cfg(unix)]
#[test]
fn sigterm_saves_the_checkpoint_even_if_it_comes_twice() {
    let folder = tempfile::tempdir().unwrap();
    let output = signalled(&["table", "0.6", "--to", "1e9", "--checkpoint", "run"], &["TERM", "TERM"], folder.path());
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let reached: u64 = answer["reasons"][0].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert_eq!(output.status.code(), Some(143));
    assert!(folder.path().join("run").metadata().unwrap().len() > reached, "{answer}");
}

#[test]
fn a_reader_that_leaves_early_is_no_fault() {
    let mut child = Command::new(BINARY).args(["table", "mark", "--to", "1e6"]).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
