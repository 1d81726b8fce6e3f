//! `generate` and its folder, and `stress` with processes that misbehave.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{BINARY, Run, grundy, grundy_in};

const TAKE: &str = "h(n) -> h(n - t) for t in 1..3; input n in 1..1000; output if wins(h(n)) then 'A' else 'B'";

fn generate(folder: &Path, more: &[&str]) -> Run {
    grundy_in(folder, &[&["generate", TAKE, "--out", "tests", "--json"], more].concat(), b"")
}

fn files(folder: &Path) -> Vec<(String, String)> {
    let read = |path: std::path::PathBuf| {
        (path.file_name().unwrap().display().to_string(), std::fs::read_to_string(&path).unwrap())
    };
    let mut all = Vec::from_iter(folder.join("tests").read_dir().unwrap().map(|entry| read(entry.unwrap().path())));
    all.sort();
    all
}

#[test]
fn a_set_replaces_another_only_when_told_to_and_then_wholly() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_eq!(generate(folder, &["--tests", "12"]).json()["tests"], 12);
    std::fs::write(folder.join("tests/notes.txt"), "mine").unwrap();
    let first = files(folder);
    assert_eq!(first[..2], [("01.ans".to_owned(), "A\n".to_owned()), ("01.in".to_owned(), "1\n".to_owned())]);
    assert_eq!(generate(folder, &["--tests", "12"]).code, Some(0));
    let refused = generate(folder, &["--tests", "2"]);
    assert!(refused.code == Some(2) && refused.stderr.contains("--replace"), "{refused:?}");
    assert_eq!(generate(folder, &["--replace", "--time-limit", "0"]).code, Some(4));
    assert_eq!(files(folder), first);
    assert_eq!(generate(folder, &["--tests", "2", "--replace"]).code, Some(0));
    let names = Vec::from_iter(files(folder).into_iter().map(|file| file.0));
    assert_eq!(names, ["01.ans", "01.in", "02.ans", "02.in", "notes.txt"]);
}

#[test]
fn bad_arguments_are_bad_input() {
    for (arguments, cause) in [
        (&["stress", TAKE, "--", "./no-such-solution"][..], "cannot run"),
        (&["stress", TAKE], "COMMAND"),
        (&["stress", TAKE, "--tests", "0", "--", "cat"], "--tests"),
        (&["stress", "nim", "--", "cat"], "no problem"),
        (&["generate", TAKE, "--tests", "1", "--out", BINARY], "cannot write"),
    ] {
        let run = grundy(arguments, b"");
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
    }
}

#[cfg(unix)]
fn stress(rules: &str, options: &[&str], script: &str) -> (Option<i32>, Value) {
    let command = ["--", "sh", "-c", script, "-3,5", "a  b", "--json"];
    let run = grundy(&[&["stress", rules, "--json", "--tests", "8"], options, &command].concat(), b"");
    (run.code, run.json())
}

#[cfg(unix)]
#[test]
fn a_solution_gets_its_arguments_as_given() {
    let script =
        r#"test "$0|$1|$2" = '-3,5|a  b|--json' && read n && if [ $((n % 4)) = 0 ]; then echo B; else echo A; fi"#;
    let (code, report) = stress(TAKE, &[], script);
    assert_eq!((code, &report["status"], &report["tests"]), (Some(0), &json!("computed"), &json!(8)), "{report}");
}

#[cfg(unix)]
#[test]
fn each_cause_is_told_with_the_least_input() {
    for (script, cause, input, got) in [
        ("echo A", "wrong", "4\n", "A\n"),
        ("echo A A", "wrong", "1\n", "A A\n"),
        ("printf '\\377'", "wrong", "1\n", "\u{fffd}"),
        ("echo A; exit 3", "crash", "1\n", "A\n"),
        ("kill -KILL $$", "crash", "1\n", ""),
        ("echo A; exec sleep 60 >&- 2>&-", "timeout", "1\n", "A\n"),
        ("yes >&2", "timeout", "1\n", ""),
    ] {
        let limit = if cause == "timeout" { "0.5" } else { "60" };
        let (code, report) = stress(TAKE, &["--solution-time-limit", limit], script);
        let found = ["cause", "input", "got"].map(|key| report["counterexample"][key].as_str().unwrap());
        assert_eq!((code, found), (Some(1), [cause, input, got]), "{script}");
    }
}

#[cfg(unix)]
#[test]
fn full_pipes_hold_nothing_up() {
    let long = "h(n) -> h(n - 1); input s[300000] of 'a'; output 1";
    assert_eq!(stress(long, &[], "head -c 300000 /dev/zero >&2; sleep 60 & echo 1").0, Some(0));
    let (code, report) = stress(long, &[], "yes");
    let found = &report["counterexample"];
    assert_eq!((code, &found["cause"]), (Some(1), &json!("wrong")));
    assert!(found["got"].as_str().unwrap().len() < 2 << 20);
}

/// Runs a solution whose child holds a named pipe open, and returns grundy's exit code once that child has ended too.
#[cfg(unix)]
fn ending_of_a_family(options: &[&str], interrupts: bool) -> Option<i32> {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("mkfifo").arg("alive").current_dir(&folder).status().unwrap().success());
    let mut command = Command::new(BINARY);
    command.args(["stress", TAKE]).args(options).args(["--", "sh", "-c", "sleep 100 >alive & wait"]);
    let mut child = command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let (mut alive, start) = (std::fs::File::open(folder.path().join("alive")).unwrap(), Instant::now());
    if interrupts {
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    }
    std::io::copy(&mut alive, &mut std::io::sink()).unwrap();
    assert!(start.elapsed() < Duration::from_secs(50), "the solution's child was left running");
    child.wait().unwrap().code()
}

#[cfg(unix)]
#[test]
fn all_that_a_solution_has_started_ends_with_it() {
    assert_eq!(ending_of_a_family(&["--solution-time-limit", "1"], false), Some(1));
    assert_eq!(ending_of_a_family(&["--time-limit", "2"], false), Some(4));
    assert_eq!(ending_of_a_family(&["--solution-time-limit", "90"], true), Some(130));
}
