use grundy_core::{Budget, StopReason};

use crate::{NIM, ask, ask_within};

#[test]
fn two_hundred_levels_work_and_twenty_thousand_are_refused() {
    let shapes =
        [("(1 * ", ")"), ("- -", ""), ("not not ", ""), ("abs(", ")"), ("[", "][0]"), ("if 0 then 0 else ", "")];
    for (open, close) in shapes.into_iter().chain([("1 ** ", ""), ("", " / 1"), ("sum(x for x in [", "])")]) {
        let nested = |levels: usize| {
            format!("0 + sum([{}n{} for n in [value(heap(1))]])", open.repeat(levels), close.repeat(levels))
        };
        assert_eq!(ask(NIM, &nested(200)).as_deref(), Ok("1"), "{open}");
        assert!(ask(NIM, &nested(20_000)).unwrap_err().message().contains("too deeply"), "{open}");
    }
}

#[test]
fn a_mebibyte_of_rules_works_in_any_shape() {
    let many_rules = "h(n) -> h(n - 1)\n".repeat(70_000);
    let long_sum = format!("h(n) -> h(n - 1{})", " + n - n".repeat(140_000));
    let long_list = format!("h(n) -> h(n - s) for s in [{}]", "1, 3, ".repeat(180_000));
    let chain = |index: usize| format!("fn f{index}(x) = f{}(x)\nparam p{index} = p{}\n", index + 1, index + 1);
    let long_chains =
        (0..25_000).map(chain).collect::<String>() + "fn f25000(x) = x - p0; param p25000 = 1; h(n) -> h(f0(n))";
    for rules in [many_rules, long_sum, long_list, long_chains] {
        assert!(rules.len() > 1 << 20);
        assert_eq!(ask(&rules, "value(h(3))").as_deref(), Ok("1"));
    }
}

#[test]
fn integers_of_a_million_bits_work() {
    assert_eq!(ask(NIM, "bit_length(isqrt((2 ** 1000000) * (1 << 1000000)))").as_deref(), Ok("1000001"));
}

#[test]
fn endless_work_keeps_to_the_budget() {
    for question in ["any(n < 0 for n in 1..1e18)", "len(primes(1e7))", "prime_factors((2 ** 89 - 1) * (2 ** 107 - 1))"]
    {
        let stop = ask_within(NIM, question, &Budget::unlimited().with_steps(100_000)).unwrap_err();
        assert_eq!(stop.stop_reason(), Some(StopReason::Steps), "{question}");
    }
    let huge_gcd = "gcd(3 ** 200000, 2 ** 400000 - 1)";
    let stop = ask_within(NIM, huge_gcd, &Budget::unlimited().with_steps(6_000_000)).unwrap_err();
    assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
    assert_eq!(ask(NIM, "value(heap(1e18))").unwrap_err().stop_reason(), Some(StopReason::OutOfReach));
    assert_eq!(ask(NIM, "sorted(1..1e18)").unwrap_err().stop_reason(), Some(StopReason::Memory));
}

#[test]
fn huge_texts_grids_and_lists_keep_to_the_budget() {
    let shared = |body: &str| {
        let names = "let a = grid(1, 1e5)[0] let b = grid(1, 1e5)[0] let xs = 1e5 * [a] let ys = 1e5 * [b]";
        format!("[{body} {names} for i in 1..1e6]")
    };
    let plain = ["subsets(1..60)", "subsets(1..1e18)", "choices(60 * [[0, 1]])", "grid(1e9, 1e9)", "grid(1e30, 0)"];
    let texts = [r#"1e18 * "a""#, r#"1e9 * "a""#, r#"rewrites(grid(999, 999), ".", "x")"#, "digits(2 ** 1e6)"];
    let reads = ["a == b", "xs == ys", "[xs] < [ys]", "b in xs", "sorted(xs + ys)", "choices(xs)", "join(xs)", "p(xs)"];
    let grids = ["transposed(xs)", r#"rewrites(xs, "x", "y")"#, "cells(a, b)", r#"regions(xs, "x")"#];
    let questions = plain.into_iter().chain(texts).map(String::from).chain(reads.into_iter().chain(grids).map(shared));
    for question in questions {
        let budget = Budget::unlimited().with_steps(3_000_000).with_memory_limit(4 << 30);
        let stop = ask_within("position p(xs: bag[text])", &question, &budget).unwrap_err();
        assert!(stop.stop_reason().is_some(), "{question}: {stop}");
    }
}

#[test]
fn patterns_and_types_of_fields_have_limits() {
    let with_names = |count: usize| {
        let names = Vec::from_iter((0..count).map(|index| format!("x{index}")));
        format!("position p(xs: bag); p([{}]) -> nothing", names.join(", "))
    };
    assert_eq!(ask(&with_names(500), "wins(p([]))").as_deref(), Ok("false"));
    assert!(ask(&with_names(200_000), "0").unwrap_err().message().contains("too long"));
    let with_levels = |levels: usize| format!("position p(x: {}int{})", "bag[".repeat(levels), "]".repeat(levels));
    assert_eq!(ask(&with_levels(8), "p([[]])").as_deref(), Ok("p([[]])"));
    assert!(ask(&with_levels(9), "0").unwrap_err().message().contains("at most 8"));
}
