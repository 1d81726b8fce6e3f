//! Test sets and stress tests, against solutions that are known to be right or wrong.

use std::time::Duration;

use grundy::{Budget, Cause, Game, Problem, Report, Run, Status, StressReport, TestOptions, TestSet};

const NIM: &str = "heap(n) -> heap(n - t) for t in 1..n
    cases in 1..50; input n in 1..300; input a[n] in 1..1e12; output wins(sum(heap(x) for x in a))";

fn problem(rules: &str) -> Problem {
    Game::new(rules, &[], &Budget::unlimited()).unwrap().problem(&Budget::unlimited()).unwrap()
}

fn options(tests: usize) -> TestOptions {
    let mut options = TestOptions::default();
    (options.tests, options.effort) = (Some(tests), Some(Duration::from_secs(1)));
    options
}

fn generate(rules: &str, tests: usize) -> TestSet {
    problem(rules).generate(&options(tests), &Budget::unlimited()).unwrap()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn stress(rules: &str, mut solution: impl FnMut(&str) -> Run) -> StressReport {
    problem(rules).stress(|trial| Ok(solution(trial.input)), &options(30), &Budget::unlimited()).unwrap()
}

/// A solution of `NIM`, from one for the heaps of a case that is also told what it made of the case before.
fn nim(wins: impl Fn(&[i64], bool) -> bool) -> impl FnMut(&str) -> Run {
    move |input| {
        let mut last = false;
        let answer = |heaps| {
            last = wins(&numbers(heaps), last);
            format!(" {last}\r\n")
        };
        Run::finished(String::from_iter(input.lines().skip(2).step_by(2).map(answer)))
    }
}

fn xor(heaps: &[i64]) -> i64 {
    heaps.iter().fold(0, |total, heap| total ^ heap)
}

#[test]
fn a_right_solution_passes_whatever_its_spacing() {
    let report = stress(NIM, nim(|heaps, _| xor(heaps) != 0));
    assert_eq!((report.status, report.tests, &report.counterexample), (Status::Computed, 30, &None));
    assert!(report.coverage.reaches_limits, "{}", report.to_text());
}

#[test]
fn a_failure_is_shrunk_to_the_least_input() {
    let least = |wins: fn(&[i64], bool) -> bool| stress(NIM, nim(wins)).counterexample.unwrap().input;
    assert_eq!(least(|_, _| true), "1\n2\n1 1\n");
    assert_eq!(least(|heaps, _| xor(heaps) as i32 != 0), "1\n1\n4294967296\n");
    assert_eq!(least(|heaps, _| xor(heaps) != 0 || heaps.len() == 300), format!("1\n300\n{}1\n", "1 ".repeat(299)));
    assert_eq!(least(|heaps, last| xor(heaps) != 0 || last), "2\n1\n1\n2\n1 1\n");
}

#[test]
fn a_tree_shrinks_as_a_tree() {
    let rules = "h(n) -> h(n - 1); input n in 1..300; input edges[n - 1][2] in 1..n tree; output wins(h(n))";
    let report = stress(rules, |input| {
        let all = numbers(input);
        match all[1..].iter().any(|vertex| all[1..].iter().filter(|end| *end == vertex).count() >= 20) {
            true => Run::failed(Cause::Crash, "", "A vertex has too many neighbours."),
            false => Run::finished((all[0] % 2 == 1).to_string()),
        }
    });
    let found = report.counterexample.unwrap();
    assert_eq!((found.cause, numbers(&found.input)[0], found.expected.as_str()), (Cause::Crash, 21, "true\n"));
}

#[test]
fn cases_are_numbered_anew_when_they_shrink() {
    let rules = "h(n) -> h(n - 1); cases in 1..9; input n in 0..99; output 'Case', case, wins(h(n))";
    let report = stress(rules, |input| {
        let line = |(n, case): (&i64, usize)| format!("Case {case} {}\n", n % 2 == 1 && *n < 40);
        Run::finished(String::from_iter(numbers(input)[1..].iter().zip(1..).map(line)))
    });
    let found = report.counterexample.unwrap();
    assert_eq!([found.input, found.expected, found.got], ["1\n41\n", "Case 1 true\n", "Case 1 false\n"]);
}

#[test]
fn large_cases_are_lost_about_as_often_as_won() {
    let wythoff = "p(a, b) -> p(a - t, b) for t in 1..a; p(a, b) -> p(a, b - t) for t in 1..b
        p(a, b) -> p(a - t, b - t) for t in 1..min(a, b); input a in 0..300, b in 0..300; output wins(p(a, b))";
    let heaps = NIM.replace("cases in 1..50;", "");
    for (rules, large) in [(wythoff, 50), (&heaps, 1_000_000)] {
        let set = generate(rules, 40);
        let lost =
            Vec::from_iter(set.tests.iter().filter(|test| test.answer == "false\n").map(|it| numbers(&it.input)));
        let is_plain = |case: &[i64]| case.iter().any(|number| case.iter().filter(|it| *it == number).count() == 1);
        let hard = lost.iter().filter(|case| case[case.len() - 1] > large && is_plain(&case[1..])).count();
        assert!((17..=23).contains(&lost.len()) && hard >= 4, "{hard} hard of\n{}", set.to_text());
    }
}

#[test]
fn ties_and_branches_on_the_input_are_found() {
    let rules = "param a = [1]; row(i) -> row(i + 1) if i < len(a) gain a[i]; input n in 2..9, k in 1..1e9
        input a[n] in 1..1e9; output if k == 123456 then 'Odd' else if wins(row(0)) then 'A' else if draws(row(0)) then 'Tie' else 'B'";
    let set = generate(rules, 40);
    assert!(set.coverage.verdicts.len() == 4 && set.coverage.verdicts.iter().all(|it| it.1 >= 6), "{}", set.to_text());
}

#[test]
fn every_class_of_a_period_is_covered() {
    let set = generate("h(n) -> h(n - t) for t in [1, 3, 4]; input n in 1e15..1e18; output wins(h(n))", 30);
    assert!(set.to_text().contains("7 of 7 classes of the period"), "{}", set.to_text());
    assert!(set.tests.iter().all(|it| it.answer == format!("{}\n", ![0, 2].contains(&(numbers(&it.input)[0] % 7)))));
}

#[test]
fn the_seed_alone_decides_the_tests() {
    let with = |seed, threads| {
        let mut options = options(8);
        options.seed = seed;
        problem(NIM).generate(&options, &Budget::unlimited().with_threads(threads)).unwrap().tests
    };
    assert!(with(1, 1) == with(1, 4) && with(1, 1) != with(2, 1));
}

#[test]
fn limits_that_are_out_of_reach_are_owned_up_to() {
    let set = generate("h(n) -> h(n - r * r) for r in 1..isqrt(n); input n in 0..1e15; output wins(h(n))", 10);
    assert!(set.status.is_certain() && !set.coverage.reaches_limits && set.reasons[1].contains("limits"));
    assert!(set.tests.iter().any(|test| numbers(&test.input)[0] >= 10_000), "{}", set.to_text());
}

#[test]
fn a_conjecture_refutes_nothing_and_is_written_only_on_request() {
    let rules = "h(n) -> h(n - 1) if is_prime(n) or n > 0; input n in 1..1e18; output wins(h(n))";
    let (problem, mut options, budget) = (problem(rules), options(5), Budget::unlimited());
    let is_huge = |input: &str| numbers(input)[0] > 1 << 40;
    options.allows_conjectured = true;
    let set = problem.generate(&options, &budget).unwrap();
    assert!(set.status == Status::Conjectured && set.tests.iter().any(|test| is_huge(&test.input)), "{set:?}");
    let wrong_if_huge = |input: &str| Run::finished((numbers(input)[0] % 2 == 1 && !is_huge(input)).to_string());
    let report = problem.stress(|trial| Ok(wrong_if_huge(trial.input)), &options, &budget).unwrap();
    assert!(report.status == Status::Computed && !report.coverage.reaches_limits, "{report:?}");
    options.allows_conjectured = false;
    let set = problem.generate(&options, &budget).unwrap();
    assert!(set.status.is_certain() && !set.tests.iter().any(|test| is_huge(&test.input)), "{set:?}");
}

#[test]
fn a_promise_may_ask_about_positions() {
    let set = generate("h(n) -> h(n - t) for t in 1..3; input n in 0..999; require loses(h(n)); output n / 4", 10);
    assert!(set.tests.iter().all(|test| numbers(&test.input)[0] % 4 == 0));
    assert!(set.tests.iter().any(|test| numbers(&test.input)[0] > 100));
}

#[test]
fn faults_of_the_file_are_told() {
    let run = |rest: &str| problem(&format!("h(n) -> h(n - 1); {rest}")).generate(&options(5), &Budget::unlimited());
    let some = run("input n in 0..9; output wins(h(n - 2))").unwrap();
    assert!(some.reasons.iter().any(|reason| reason.contains("such as `0`: h(-2) does not exist")), "{some:?}");
    assert!(run("input n in 0..9; output wins(h(n - 20))").unwrap_err().place().is_some());
    let message = run("input n in 0..9; require n > 9; output n").unwrap_err().message();
    assert!(message.contains("`n > 9` does not hold"), "{message}");
}
