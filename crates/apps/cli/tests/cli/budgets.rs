//! Limits hold in every phase. These tests count steps and bytes, and never time a run.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use grundy::{Budget, Game, Report, SolveOptions, Source, Status, StopReason, Winner};
use serde_json::Value;

use crate::{BINARY, grundy, grundy_in};

const SMALL_MEMORY: [&str; 3] = ["--memory-limit", "100M", "--json"];

const NESTED_CALLS: &str = "fn f(x) = x + x / 2; h(n) -> h(n - 1) if f(f(f(f(f(f(n)))))) >= 0";

fn reasons(answer: &Value) -> String {
    answer["reasons"].to_string()
}

/// Runs a command whose standard input repeats `line` for ever, or stays open and silent if that is empty.
fn with_endless_input(arguments: &[&str], line: &str) -> (Option<i32>, Value) {
    let mut child = Command::new(BINARY).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut pipe, block) = (child.stdin.take().unwrap(), line.repeat(1 << 14));
    while !block.is_empty() && pipe.write_all(block.as_bytes()).is_ok() {}
    let output = child.wait_with_output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn endless_input_is_read_only_up_to_the_memory_limit() {
    for command in ["solve nim --from -", "solve node-kayles --graph -", "ask nim n --each n", "verify -"] {
        let arguments: Vec<&str> = command.split(' ').chain(["--memory-limit", "20M", "--json"]).collect();
        let (code, answer) = with_endless_input(&arguments, "5\n");
        assert!(code == Some(4) && reasons(&answer).contains("memory limit"), "{command}: {answer}");
    }
}

#[test]
fn a_pipe_that_stalls_does_not_outlast_the_time_limit() {
    for command in ["solve nim --from -", "judge paper"] {
        let arguments: Vec<&str> = command.split(' ').chain(["--time-limit", "0.1", "--json"]).collect();
        let (code, answer) = with_endless_input(&arguments, "");
        assert!(code == Some(4) && reasons(&answer).contains("time limit"), "{command}: {answer}");
    }
}

#[test]
fn a_list_of_moves_ends_where_memory_does_and_the_count_stands() {
    let arguments = ["solve", "nim", "1e30*heap(5)+heap(7)", "--moves", "3000000"];
    let answer = grundy(&[&arguments[..], &SMALL_MEMORY].concat(), b"").json();
    assert_eq!(answer["winning_moves"], "1000000000000000000000000000001");
    assert!((10_000..200_000).contains(&answer["moves"].as_array().unwrap().len()));
    assert!(reasons(&answer).contains("room to list only"), "{}", reasons(&answer));
}

#[test]
fn an_explanation_that_does_not_fit_is_left_out() {
    let answer = grundy(&[&["solve", "nim", "100001 * heap(9)", "--explain"][..], &SMALL_MEMORY].concat(), b"").json();
    assert!(answer["winner"] == "first" && reasons(&answer).contains("not explained"), "{}", reasons(&answer));
}

#[test]
fn twenty_thousand_kinds_fit_in_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    let rules: String = (0..20_000).map(|kind| format!("k{kind}(n) -> k{}(n - 1)\n", (kind + 1) % 20_000)).collect();
    std::fs::write(folder.path().join("g.game"), rules).unwrap();
    let run = grundy_in(folder.path(), &[&["solve", "g.game", "5"][..], &SMALL_MEMORY].concat(), b"");
    assert_eq!(run.json()["value"], "1", "{run:?}");
}

#[test]
fn an_answer_that_would_take_too_long_to_print_is_not_begun() {
    // Each copy would be turned into a million digits.
    let question = "[x for x in [2**4000000] for i in 1..400]";
    let budget = Budget::unlimited().with_time_limit(Duration::from_secs(30));
    let answer = Game::new("nim", &[], &budget).unwrap().ask(question, None, &budget).unwrap();
    assert!(answer.status == Status::Unknown && answer.to_text().contains("writing the answer would take"));
}

#[test]
fn a_table_that_would_take_too_long_to_print_is_not_begun() {
    let run = grundy(&["table", "kayles", "--to", "2e7", "--format", "csv", "--time-limit", "1"], b"");
    assert_eq!((run.code, run.stdout.as_str()), (Some(4), ""));
}

#[test]
fn parsing_stops_before_it_reaches_a_late_fault() {
    let rules = Source::new("rules", format!("h(n) -> h(n - s) for s in [{}] ?", "1, ".repeat(100_000)));
    let stop = Game::from_source(rules, &[], &Budget::unlimited().with_steps(10_000)).unwrap_err();
    assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
}

#[test]
fn the_digits_of_long_numbers_are_found_within_the_budget() {
    let budget = Budget::unlimited();
    let winner = |game: &Game, position: &[&str]| {
        let budget = Budget::unlimited().with_steps(100_000_000);
        game.solve(position, &SolveOptions::default(), &budget).unwrap().winner
    };
    let [nim, wythoff] = ["nim", "wythoff"].map(|name| Game::new(name, &[], &budget).unwrap());
    assert_eq!(winner(&nim, &["2**4000000", "3**2000000"]), Some(Winner::First));
    assert_eq!(winner(&wythoff, &["1e18,1e17"]), Some(Winner::First));
    assert_eq!(winner(&wythoff, &["3**2000000,5**1000000"]), None);
}

#[test]
fn nested_quotients_do_not_keep_the_law_from_being_found() {
    let answer = grundy(&["solve", NESTED_CALLS, "1e18", "--json"], b"").json();
    assert_eq!((answer["winner"].as_str(), answer["status"].as_str()), (Some("second"), Some("proved")));
}
