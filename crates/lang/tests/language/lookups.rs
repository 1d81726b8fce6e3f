//! Look-ups against the loops that they replace.

use fastrand::Rng;
use grundy_core::{Budget, Result, with_deep_stack};
use grundy_rules::{Interpreter, Part, Ply, Rules};

/// The moves of `h(n)` up to the first fault, and then the first line of that.
fn plies(rules: &Rules, n: i64) -> (Vec<Ply>, Result<bool, String>) {
    let mut all = Vec::new();
    let end = Interpreter::new(rules, &Budget::unlimited()).plies(&Part::of_ints(0, [n]), 0, true, |ply| {
        all.push(ply);
        Ok(false)
    });
    (all, end.map_err(|error| error.message().lines().take(1).collect()))
}

fn assert_same(plain: &Rules, fast: &Rules) {
    for n in -3..16 {
        assert_eq!(plies(plain, n), plies(fast, n), "h({n}) in\n{}", plain.source().text());
    }
}

fn pick<'a>(random: &mut Rng, all: &[&'a str]) -> &'a str {
    all[random.usize(..all.len())]
}

fn list(random: &mut Rng, item: impl Fn(&mut Rng) -> String) -> String {
    format!("[{}]", Vec::from_iter((0..random.usize(6..14)).map(|_| item(random))).join(", "))
}

/// A kind, and params with numbers, edges and words. Some vertices are too far apart to be indices.
fn declarations(random: &mut Rng) -> String {
    let (low, scale) = (random.i64(-1..2), if random.u8(..4) == 0 { 1000 } else { 1 });
    let a = list(random, |random| random.i64(-3..9).to_string());
    let e = list(random, |random| format!("[{}, {}]", random.i64(low..6) * scale, random.i64(low..6)));
    let words = list(random, |random| format!("'{}{}'", random.u8(..4), random.u8(..4)));
    let arcs = list(random, |random| format!("({}, {}, '{}')", random.u8(..9), random.u8(..6), random.u8(..3)));
    format!("position h(n: int); param a = {a}; param e = {e}; param words = {words}; param arcs = {arcs}")
}

#[test]
fn lookups_keep_the_moves_and_the_faults() {
    const NUMBERS: &[&str] = &["n", "n - 2", "n / 2", "9 - n", "12 / (n - 4)", "3", "n * 1000", "a[n]"];
    const RULES: &[&str] = &[
        "h(sum(a[@..@]))",
        "h(0) gain sum(a[@..])",
        "h(sum(x * x for x in a[..<@]))",
        "h(sum(6 / x for x in a[@..@]))",
        "h(sum(x + n for x in a[@..@]))",
        "h(sum(a[i] for i in @..@))",
        "h(f(@)); fn f(k) = sum(a[k..<k + 3])",
        "h(v) for (u, v) in e if u == @",
        "h(v) for (u, v) in e gain v if @ == u and v != @",
        "h(x) for k in 0..2 for x in a let y = x % 3 if y == k + @",
        "h(x) for x in a if 6 / x == @",
        "h(x) for x in a if x == x * @",
        "h(x) for x in a if x == @ or x == 1",
        "h(count(for x in a if x == @))",
        "h(number(w)) for w in words if w[..<1] == text(@)",
        "h(i[0]) for i in e if i == [@, 1]",
        "h(i[0]) for i in e if i == (@)..2",
        "h(v) for (u, v, c) in arcs if u == @ and c != '1' gain ord(c)",
        "h(v + len(c)) for (u, v, c) in arcs if v > 0 if 6 / v < @",
        "h(6 / v) for (u, v, c) in arcs + arcs if u == @ if v != 0 or n == 5",
        "h(number(c + text(@))) for (u, v, c) in arcs let d = c + c if len(d) > u",
        "h(x + y) for (x, y) in [e[..<i] + e[..<i] for i in 0..<len(e)][@]",
        "h(r[@]) for r in edges_from(e + [[9, 9]], @)",
        "h(y) for (x, y) in [if i % 2 == 0 then [e[i]] else [e[i], [i]] for i in 0..<len(e)][@]",
        "h(count(for w in words if w[0] == v[1])) for v in words for (u, b, c) in arcs if u == @ if c < v",
        "g(@); position g(k: int) if any(u == 1 for (u, v) in e if v == k)",
    ];
    let mut changed = 0;
    for seed in 0..1200 {
        let random = &mut Rng::with_seed(seed);
        let mut pieces = pick(random, RULES).split('@');
        let first = pieces.next().unwrap().to_owned();
        let rule = pieces.fold(first, |text, piece| format!("{text}({}){piece}", pick(random, NUMBERS)));
        let plain = Rules::from_text(&format!("{}; h(n) -> {rule}", declarations(random))).unwrap();
        let fast = plain.with_lookups(&Budget::unlimited());
        changed += u32::from(!fast.is(&plain));
        with_deep_stack(|| assert_same(&plain, &fast));
    }
    assert!(changed > 400, "too few games have a look-up: {changed}");
}

#[test]
fn a_constant_graph_gives_what_any_graph_does() {
    const CALLS: &[&str] = &[
        "u in successors(G, V)",
        "u in neighbours(G, V)",
        "u in children(G, V, 1)",
        "u in children(G, V, n % 3)",
        "(_, u) in edges_from(G, V)",
        "u in successors(G + [[1]], V)",
    ];
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let call = pick(random, CALLS).replace('V', pick(random, &["n", "n * 1000", "6 / n", "n + 1e30"]));
        let text = format!("{}; h(n) -> h(u) for {call}", declarations(random));
        let with = |graph| Rules::from_text(&text.replace('G', graph)).unwrap();
        with_deep_stack(|| assert_same(&with("(if n == n then e else [])"), &with("e")));
    }
}
