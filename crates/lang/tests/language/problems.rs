//! The statements of a contest problem, and functions that ask about positions.

use grundy_core::{Budget, Result};
use grundy_rules::{Problem, Rules, Value};

use crate::{NIM, ask};

fn problem(statements: &str) -> Result<Problem> {
    Rules::from_text(&format!("{NIM}\n{statements}"))?.problem(&Budget::unlimited())
}

/// Statements, the column of the fault, and words that the message must hold.
const BAD_STATEMENTS: &[(&str, usize, &str)] = &[
    ("input n in 1..9", 1, "no `output`"),
    ("cases 1..9; output 1", 7, "`in` or `until`"),
    ("cases in 5; output 1", 10, "expected a range"),
    ("cases in 1..2; cases until end; output 1", 16, "given twice"),
    ("cases until end; output 1", 1, "never end"),
    ("cases until m == 0; input n in 0..9; input m in 0..9; output 1", 13, "first line"),
    ("input n in 0..9; total n <= 9; output 1", 18, "has to follow `cases`"),
    ("cases in 1..9 total n < 9; input n in 0..9; output 1", 21, "one `<=`"),
    ("input n; output 1", 8, "`in` or `of` after `n`"),
    ("input n in 0..9, n in 0..9; output 1", 18, "declared twice"),
    ("input a[n] in 0..9, n in 0..9; output 1", 9, "unknown name `n`"),
    ("input n in 9; output 1", 12, "expected what `n` may be"),
    ("input a[1][2][3] in 0..9; output 1", 15, "at most two sizes"),
    ("input a['x'] in 0..9; output 1", 9, "expected a number"),
    ("input a[3] in 0..9 sortd; output 1", 20, "did you mean `sorted`"),
    ("input a[3] in 0..9 tree; output 1", 20, "start with two numbers"),
    ("input n in 0..9 distinct; output 1", 17, "needs a list"),
    ("input r = (u in 0..9); output 1", 7, "one size"),
    ("input r[2] = (g[2][2] of 'a'); output 1", 15, "at most one size"),
    ("param k = 1; fn f() = k; input k in 0..9, a[f()] in 0..9; output 1", 45, "a param that the input sets"),
    ("input n in 0..9; output heap(n)", 25, "cannot hold a position"),
    ("input n in 0..9; require case > 0; output n", 26, "unknown name `case`"),
    ("input n in 0..9; output m", 25, "unknown name `m`"),
];

#[test]
fn faults_in_statements_have_a_place_and_a_cause() {
    let fault = |&(statements, column, words): &(&str, usize, &str)| {
        let error = problem(statements).unwrap_err();
        let is_right = error.place().is_some_and(|at| (at.line, at.column) == (2, column));
        (!is_right || !error.message().contains(words)).then(|| format!("{statements}\n{error}\n"))
    };
    assert_eq!(String::from_iter(BAD_STATEMENTS.iter().filter_map(fault)), "");
}

#[test]
fn the_words_of_statements_are_still_names() {
    assert_eq!(ask("input: output(cases) -> output(cases - 1)", "value(output(3))").unwrap(), "1");
}

#[test]
fn a_case_sets_its_params_and_those_that_follow_from_them() {
    let problem = problem("param k = 1 if k > 0; param twice = 2 * k; input k in 1..9; output twice").unwrap();
    let setting = |k: i32| problem.setting(&[Value::Int(k.into())], &Budget::unlimited());
    assert_eq!(setting(4).unwrap().rules.params()[1].value, Value::Int(8.into()));
    assert!(setting(0).unwrap_err().message().contains("does not meet its condition"));
}

#[test]
fn a_function_may_ask_about_positions() {
    let rules = format!(
        "{NIM}; fn mark(n) = if wins(heap(n)) then 'W' else 'L'; fn both(n, m) = mark(m) + mark(n)
         fn lost(n) = count(for i in 0..n if loses(heap(i) + heap(n / 2)))"
    );
    for (question, answer) in [
        ("mark(0)", r#""L""#),
        ("[both(n, 1 - n) for n in 0..1]", r#"["WL", "LW"]"#),
        ("[lost(i) + lost(lost(i) + 1) for i in [3]]", "[2]"),
    ] {
        assert_eq!(ask(&rules, question).unwrap(), answer);
    }
}

#[test]
fn such_a_function_serves_only_questions_and_never_itself() {
    let doubling = String::from_iter((1..12).map(|at| format!("; fn f{at}(n) = f{0}(n) + f{0}(n)", at - 1)));
    for (more, words) in [
        ("fn f(n) = wins(heap(n)); heap(n) -> heap(0) if f(n - 1)", "questions"),
        ("fn f(n) = wins(heap(n)); param k = f(1)", "questions"),
        ("fn f(n) = wins(heap(n)) or f(n - 1)", "cannot call itself"),
        ("fn f(n) = wins(heap(n)) or g(n); fn g(n) = f(n)", "cannot call itself"),
        ("fn f(n) = wins(heap(i))", "unknown name `i`"),
        (&format!("fn f0(n) = value(heap(n)){doubling}"), "at most 1000 such calls"),
    ] {
        let error = ask(&format!("{NIM}; {more}"), "1").unwrap_err();
        assert!(error.message().contains(words), "{more}\n{error}");
    }
}
