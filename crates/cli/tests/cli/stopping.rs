//! Budgets, Ctrl-C and closed pipes.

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

#[cfg(unix)]
#[test]
fn ctrl_c_stops_cleanly() {
    let arguments = ["table", "squares", "--to", "1e8", "--no-laws", "--format=summary", "--json", "--verbose"];
    let mut child = Command::new(BINARY).args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first note shows that the work has begun.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""status":"unknown""#));
}

#[test]
fn a_reader_that_leaves_early_is_no_fault() {
    let mut child = Command::new(BINARY).args(["table", "mark", "--to", "1e6"]).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
