//! Whole inputs against the definition, case by case.

use fastrand::Rng;
use grundy_core::{Budget, Status, with_deep_stack};
use grundy_input::{Input, push_line};
use grundy_rules::{Interpreter, Reference, Rules};

use crate::Game;

fn judged(text: &str, input: &str, budget: &Budget) -> (Option<String>, Status) {
    let problem = Game::new(text, &[], budget).and_then(|game| game.problem(budget)).unwrap();
    let answer = problem.judge(&mut input.as_bytes(), budget).unwrap_or_else(|error| panic!("{text}\n{error}"));
    (answer.value, answer.status)
}

fn by_definition(text: &str, input: &str) -> String {
    let (budget, mut output) = (&Budget::unlimited(), String::new());
    let problem = Rules::from_text(text).unwrap().problem(budget).unwrap();
    let input = Input::read(&problem, &mut input.as_bytes(), None, budget).unwrap();
    for index in 0..input.count() {
        let setting = problem.setting(input.case(index), budget).unwrap();
        let reference = &mut Reference::new(&setting.rules, budget);
        for statement in &setting.outputs {
            let free = statement.arguments(input.case(index), index + 1);
            let value = Interpreter::new(&setting.rules, budget).answer_for(&statement.question, &free, reference);
            let value = value.unwrap();
            for line in value.as_list().filter(|_| statement.has_clauses()).unwrap_or(std::slice::from_ref(&value)) {
                push_line(line, &mut output, &mut budget.meter()).unwrap();
            }
        }
    }
    output
}

#[test]
fn shared_work_gives_each_case_its_own_answer() {
    const FORMAT: &str = "param k = 1; param a = [1]; cases until end; input k in 1..3, n in 1..60, m in 1..9";
    const HEAPS: &str = "h(n) -> h(n - t) for t in [1, k + 1, 6]; input xs[m] in 1..60";
    const ENDS: &str = "r(i, j) -> r(i + 1, j) if i < j gain a[i] * k; r(i, j) -> r(i, j - 1) if i < j gain a[j - 1]";
    for (seed, (game, outputs)) in [
        (HEAPS, "output case, wins(h(n)); output value(sum(h(x) for x in xs)), value(sum(h(x) for x in xs + xs))"),
        (HEAPS, "output value(sum(h(x) for x in ys)) let ys = [x * y % 97 for x in 1..20 for y in xs]"),
        (HEAPS, "output i, value(h(i)) for i in 1..n if i in xs"),
        (HEAPS, "output sum(x * i for x in xs for i in 1..n if loses(h(i + x))) % m, (2 ** n - 1) % m"),
        (HEAPS, "output (winning_tuples(2, h(x) for x in xs) - 3 ** n) % (m - 11), winning_moves(h(n) + h(m)) % 2"),
        (HEAPS, "fn f(n, d) = count(for i in 1..n if loses(h(i + d))); output f(9 * n, 0), f(n, m), f(5 * n, 1)"),
        (&format!("{ENDS}; input a[m] in 1..60"), "output score(r(0, m))"),
        (
            &format!("{ENDS}; input a[m] in 1..60; param b = a * 5").replace("a[i]", "b[i]").replace("a[j", "b[j"),
            "output score(r(0, 5 * m))",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let (text, random) = (format!("{FORMAT}; {game}; {outputs}"), &mut Rng::with_seed(seed as u64));
        let case = |_| {
            let (k, n, m) = (random.u8(1..=3), random.u8(1..=60), random.usize(1..=9));
            (0..m).fold(format!("\n{k} {n} {m}"), |line, _| format!("{line} {}", random.u8(1..=60)))
        };
        let input = String::from_iter((0..120).map(case));
        let expected = with_deep_stack(|| by_definition(&text, &input));
        assert_eq!(judged(&text, &input, &Budget::unlimited()).0, Some(expected), "{text}");
    }
}

#[test]
fn each_call_of_a_function_that_asks_has_plans_of_its_own() {
    let rules = "h(n) -> h(n - t) for t in 1..2
        fn zeros(n, step) = count(for i in 1..n if loses(h(step * i)))
        fn sums(n) = sum(i for i in 1..n if wins(h(i))) - sum(2 * i for i in 1..n if loses(h(i)))";
    let (budget, question) = (&Budget::unlimited(), "[zeros(3e17, 1), zeros(6e17, 3), zeros(9e17, 2), sums(3e9)]");
    let counts = "100000000000000000 600000000000000000 300000000000000000 -3000000000";
    let answer = Game::new(rules, &[], budget).unwrap().ask(question, None, budget).unwrap();
    assert_eq!(answer.value.unwrap().to_string(), format!("[{}]", counts.replace(' ', ", ")));
    assert_eq!(judged(&format!("{rules}; output {question}"), "", budget).0, Some(format!("{counts}\n")));
}

#[test]
fn a_table_takes_over_from_a_search_that_reaches_most_of_it() {
    let text = "p(a, b) -> p(a - t, b) for t in 1..min(a, b); p(a, b) -> p(b, a - 1); input a in 0..9, b in 0..9
        output value(p(a, b)), value(p(b, a))";
    assert_eq!(judged(text, "60 55", &Budget::unlimited()).0, Some(with_deep_stack(|| by_definition(text, "60 55"))));
    assert_eq!(judged(text, "1000 900", &Budget::unlimited().with_steps(200_000_000)).1, Status::Computed);
}

#[test]
fn a_further_case_takes_few_steps() {
    let text = "p(a, b) -> p(a - t * t, b) for t in 1..isqrt(a); p(a, b) -> p(a - t, b - t * t) for t in 1..isqrt(b)
        cases until end; input a in 0..300, b in 0..300; output wins(p(a, b))";
    let steps = |count: usize| {
        let (random, budget) = (&mut Rng::with_seed(1), Budget::unlimited().with_steps(u64::MAX));
        let input = String::from_iter((0..2 * count).map(|_| format!("{} ", random.u32(..=300))));
        assert_eq!(judged(text, &input, &budget).1, Status::Computed);
        budget.steps_spent()
    };
    assert!(steps(20_000) < steps(2000) + 18_000 * 300);
}

#[test]
fn long_lists_that_lose_only_their_ends_are_solved_by_those() {
    let ends = "position p(xs: list); p([x] + rest) -> p(rest) gain x; p(rest + [x]) -> p(rest) gain x";
    let halves = "position p(xs: list); p(u + [x] + v) -> p(u) + p(v) if x % 3 == len(u) % 3";
    let random = &mut Rng::with_seed(1);
    let mut case =
        |length: usize| (0..length).fold(format!(" {length}"), |line, _| format!("{line} {}", random.u8(..)));
    let format = "cases until end; input a[1..2000] in 0..255; output";
    for (game, output) in [(ends, "score(p(a)), best_moves(p(a))"), (halves, "value(p(a) + p(a[9..]))")] {
        let (text, input) = (format!("{game}; {format} {output}"), case(150) + &case(40) + &case(160));
        let expected = with_deep_stack(|| by_definition(&text, &input));
        assert_eq!(judged(&text, &input, &Budget::unlimited()), (Some(expected), Status::Computed), "{text}");
    }
    // A search of the lists themselves would take over ten times these steps.
    let (text, budget) = (format!("{ends}; {format} score(p(a))"), Budget::unlimited().with_steps(50_000_000));
    assert_eq!(judged(&text, &case(2000), &budget).1, Status::Computed);
}

#[test]
fn later_cases_cost_no_more_than_the_first() {
    let divide = "h(n) -> h(n / d) for d in divisors(n) if d > 1 and d % 2 == 1; h(n) -> h(n - 1) if n > 1
        cases until end; input n in 1..1e9; output wins(h(n))";
    let odd = String::from_iter((0..60u64).map(|case| format!(" {}", 999_999_999 - 2_000_006 * case)));
    let tuples = "h(x) -> h(y) for y in 0..<x; cases until end; input n in 1..1e9, m in 2..50000
        output losing_tuples(n, h(p) for p in primes(m)) % 1000000007";
    for (text, input) in [(divide, &odd[..]), (tuples, "926086324 48904  1000000000 50000  999999999 49241")] {
        assert_eq!(judged(text, input, &Budget::unlimited().with_steps(60_000_000)).1, Status::Computed, "{text}");
    }
}

#[test]
fn a_loop_among_the_ends_of_stretches_is_reported_in_lists() {
    let text = "position p(s: list); p([x] + rest) -> p(rest) gain x; p(rest + [x]) -> p(rest) gain x
        p(s) -> p(s) if len(s) == 1 and s[0] == 0; input n in 1..200
        output score(p([(i * i * i + 5) % 211 * (i - 77) ** 2 % 997 for i in 0..n]))";
    // On more threads, a search that passes the loop by may end first.
    let (budget, input) = (&Budget::unlimited().with_threads(1), &mut "199".as_bytes());
    let fault = Game::new(text, &[], budget).unwrap().problem(budget).unwrap().judge(input, budget).unwrap_err();
    assert!(fault.message().contains("p([0])"), "{fault}");
}
