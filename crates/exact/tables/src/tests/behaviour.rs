//! Budgets, errors, growth and forecast.

use grundy_core::{Budget, StopReason};
use grundy_rules::{Part, Reference};

use super::{rules, table, table_by_definition, tables_of};
use crate::Tables;

const NIM: &str = "h(n) -> h(m) for m in 0..<n";

fn both_ways(text: &str) -> [Tables; 2] {
    [0, u64::MAX].map(|work| tables_of(&rules(text)).compiling_after(work))
}

#[test]
fn tables_can_be_sent_to_another_thread() {
    let mut tables = tables_of(&rules(NIM)).compiling_after(0);
    table(&mut tables, &[9], &Budget::unlimited()).unwrap();
    let values = std::thread::spawn(move || table(&mut tables, &[20], &Budget::unlimited())).join().unwrap();
    assert_eq!(values.unwrap()[20], Some(20));
}

#[test]
#[cfg(feature = "jit")]
fn values_widen_twice_and_never_wrap() {
    let mut tables = tables_of(&rules(NIM));
    let summary = tables.fill(0, &[100_000], &mut |_| unreachable!(), &Budget::unlimited()).unwrap().summary();
    assert_eq!((summary.count, summary.sum, summary.max, summary.zeros), (100_001, 100_000 * 100_001 / 2, 100_000, 1));
}

#[test]
fn a_summary_leaves_out_parts_that_do_not_exist() {
    let mut tables = tables_of(&rules("position p(a, b) if a != b; p(a, b) -> p(x, b) for x in 0..<a"));
    tables.fill(0, &[9, 9], &mut |_| unreachable!(), &Budget::unlimited()).unwrap();
    let view = tables.fill(0, &[2, 1], &mut |_| unreachable!(), &Budget::unlimited()).unwrap();
    assert_eq!(Vec::from_iter(view.iter()), [None, Some(0), Some(0), None, Some(1), Some(1)]);
    assert_eq!(view.summary(), grundy_core::Values::U8(&[0, 0, 1, 1]).summary());
}

#[test]
fn work_survives_every_stop() {
    for (text, max) in [
        ("h(n) -> h(n - r * r) for r in 1..isqrt(n)", vec![9000]),
        (
            "p(a, b) -> p(a - 2 * i, b + i) for i in 1..a / 2; p(a, b) -> p(a + i, b - 2 * i) for i in 1..b / 2",
            vec![50, 50],
        ),
    ] {
        let expected = table(&mut tables_of(&rules(text)), &max, &Budget::unlimited()).unwrap();
        for mut tables in both_ways(text) {
            let attempts =
                (0..10_000).map(|turn| table(&mut tables, &max, &Budget::unlimited().with_steps(100 * turn)));
            let (stops, finished) = attempts.enumerate().find(|(_, attempt)| attempt.is_ok()).unwrap();
            assert!(stops > 1 && finished.unwrap() == expected, "{text}");
        }
    }
}

#[test]
fn a_stop_says_how_far_it_got() {
    let mut tables = tables_of(&rules("h(n) -> h(n - 1)"));
    let stop = table(&mut tables, &[9_999_999], &Budget::unlimited().with_steps(50_000)).unwrap_err();
    let done = (0u64..).take_while(|&heap| tables.known(&Part::of_ints(0, [heap])).is_some()).count();
    assert!(stop.message().ends_with(&format!("has {done} of its 10000000 entries")), "{stop}");
}

#[test]
fn one_long_loop_keeps_to_the_budget() {
    for text in ["h(n) -> nothing for t in 1..1e12 if t ^ n == 0", "h(n) -> nothing if any(t ^ n < 0 for t in 1..1e18)"]
    {
        for mut tables in both_ways(text) {
            let stop = table(&mut tables, &[0], &Budget::unlimited().with_steps(500_000)).unwrap_err();
            assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
        }
    }
}

#[test]
fn what_cannot_fit_is_refused() {
    let small = Budget::unlimited().with_memory_limit(64 << 20);
    for (text, max, reason) in [
        (NIM, vec![1 << 40], StopReason::Memory),
        ("p(a, b) -> p(a - 1, b)", vec![u64::MAX, u64::MAX], StopReason::Memory),
        ("h(n) -> h(n + 1)", vec![0], StopReason::Memory),
        ("h(n) -> h(t % 2 - 1) for t in 1..1e18", vec![3], StopReason::OutOfReach),
    ] {
        let mut tables = tables_of(&rules(text));
        let stop = tables.fill(0, &max, &mut |_| Err(grundy_core::Error::stopped(StopReason::Memory)), &small).err();
        assert_eq!(stop.and_then(|stop| stop.stop_reason()), Some(reason), "{text}");
    }
}

#[test]
fn a_range_is_cut_to_where_the_result_can_exist() {
    for (huge, plain) in [
        ("h(n) -> h(n - t) for t in 1..1e18", "h(n) -> h(n - t) for t in 1..n"),
        ("h(n) -> h(n - 2 ** k) for k in 0..1e18", "h(n) -> h(n - 2 ** k) for k in 0..9"),
        ("h(n) -> h(n - a - 2 * b) for a in 1..1e18 for b in 3..1e18", "h(n) -> h(n - t) for t in 7..n"),
        (
            "position h(n) if n < 50; h(n) -> h(n + t) for t in 2..1e18",
            "position h(n) if n < 50; h(n) -> h(m) for m in n + 2..49",
        ),
    ] {
        let (plain, budget) = (rules(plain), Budget::unlimited());
        let expected = table_by_definition(&plain, &[60], &mut Reference::new(&plain, &budget), &budget);
        both_ways(huge).iter_mut().for_each(|tables| assert_eq!(table(tables, &[60], &budget), expected, "{huge}"));
    }
}

#[test]
fn a_fault_counts_only_where_play_reaches_it() {
    let budget = Budget::unlimited();
    for (text, words) in [
        ("h(n) -> h(n - 1); h(n) -> h(n + 2) if n == 30", "h(31)"),
        ("h(n) -> h(n - 1) if 5 / (n - 30) < 9", "division by zero"),
        ("h(n) -> h(n) + no(n / 30); position no(n) if n > 0", "h(30)"),
    ] {
        for mut tables in both_ways(text) {
            assert!(table(&mut tables, &[29], &budget).is_ok(), "{text}");
            for _ in 0..2 {
                let error = table(&mut tables, &[40], &budget).unwrap_err();
                assert!(error.stop_reason().is_none() && error.to_string().contains(words), "{text}: {error}");
            }
        }
    }
}

#[test]
fn endless_play_does_not_hide_a_short_loop() {
    for mut tables in both_ways("h(n) -> h(2 * n) if n > 0; h(n) -> h(m) for m in 0..<n") {
        let error = table(&mut tables, &[38], &Budget::unlimited().with_steps(1_000_000)).unwrap_err();
        assert_eq!(error.stop_reason(), None, "{error}");
    }
}

#[test]
fn deep_play_outside_the_box_needs_no_recursion() {
    for mut tables in both_ways("up(n) -> up(n + 1) if n < 300001") {
        assert_eq!(table(&mut tables, &[1], &Budget::unlimited()).unwrap(), [Some(1), Some(0)]);
    }
}

#[test]
fn one_value_leaves_fixed_fields_alone() {
    let mut tables = tables_of(&rules("h(n, k) -> h(n - t, k) for t in 1..k"));
    assert_eq!(tables.value(&Part::of_ints(0, [100, 6]), &mut |_| unreachable!(), &Budget::unlimited()), Ok(2));
    assert_eq!([[99, 6], [99, 5]].map(|fields| tables.known(&Part::of_ints(0, fields))), [Some(1), None]);
}

#[test]
fn a_forecast_tells_dense_play_from_sparse() {
    for (text, fields, dense) in [
        (NIM, vec![10_000_000], true),
        ("h(n) -> h(n - 1); h(n) -> h(n / 2) if n > 0", vec![1_000_000_000], true),
        ("h(n) -> h(m) for m in 0..<n / 2", vec![1_000_000], true),
        ("h(n) -> h(n - d) for d in divisors(n + 1)", vec![1_000_000], true),
        ("a(n) -> b(n); b(n) -> a(n - 1)", vec![1_000_000], true),
        ("h(n, c) -> h(n - t, 2 * t) for t in 1..min(n, c)", vec![1000, 999], true),
        ("h(n) -> h(n / d) for d in 2..6 if n > 0", vec![1_000_000_000], false),
        ("h(x) -> h(y) for y in isqrt(isqrt(x))..isqrt(x) if y < x <= y ** 4", vec![100_000_000], false),
        ("h(n) -> h(d) for d in divisors(n + 1) if d < n", vec![1_000_000], false),
    ] {
        let forecast = tables_of(&rules(text)).forecast(&Part::of_ints(0, fields)).unwrap();
        assert_eq!(forecast.dense, dense, "{text}: {forecast:?}");
    }
}

#[test]
fn thin_boxes_along_different_axes_do_not_make_one_large_grid() {
    let rules = rules("p(a, b) -> p(a - 1, b); p(a, b) -> p(a, b - 1)");
    let (mut tables, budget) = (tables_of(&rules), Budget::unlimited().with_memory_limit(3 << 30));
    for fields in [[200_000u64, 1], [2, 200_000]] {
        let part = Part::of_ints(0, fields);
        assert_eq!(tables.value(&part, &mut |_| unreachable!(), &budget).unwrap(), (fields[0] + fields[1]) % 2);
    }
}
