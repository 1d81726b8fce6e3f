//! Seeded fuzzing of the parser, checker and interpreter. `GRUNDY_FUZZ_ROUNDS` makes it longer.

use fastrand::Rng;
use grundy_core::{Budget, Source};
use grundy_rules::Rules;

use crate::ask_within;

const SEEDS: [&str; 7] = [
    "param k = 1\ntake: h(n) -> h(n - 1)\nsplit: h(n) -> k * h(n / 2) if n > 0 and n % 2 == 0\nclaim wins(h(n)) if n",
    "position h(n); position b(xs: bag) if all(p < 9 for p in xs)\nh(n) -> b([n])\nb(xs) -> b(drop(xs, i)) for i in 0..<len(xs)",
    "fn f(xs, s) = if s in xs then f(xs, s + 1) else s\nh(n) -> sum(h(i) for i in 0..<t) let t = f([1, 2], n) if t <= n",
    "misere; h(n) -> if n == 1 then nothing else h(a) + h(n - t - a) for t in [1, 2][0..1] for a in 0..n - t",
    "players a, b; position h(n: int); a take: h(n) -> h(n - 1) if n > -2 gain n\nagain n == mover; payoff h(n) = n",
    "loopy; position h(n); position s(t: text); h(n) -> s(text(n, 2))\ns(a + '1' + [x] + b) -> if b == '' then win else s(b[1..] + x)",
    "position h(n); position b(g: grid, r: bag[list])\nh(n) -> b(grid(1, n), [(1, 2)]); b(g, [x] + r) -> b(put(g, i, j, 'x'), r) for (i, j) in cells(g, '.')",
];

const PIECES: &[&str] = &[
    "(", ")", "[", "]", ",", ";", "\n", ":", "->", "=", "==", "<", "..", "..<", "+", "-", "*", "/", "**", "^", " if ",
    " then ", " else ", " for ", " in ", " let ", " not ", " or ", "fn ", "param ", "claim ", "0", "1e", ".", "0x",
    "n", "h", "f", "[]", "nothing", "true", "count", "sum", "#", "→", "石", "\u{FEFF}", "\r", "_", "（", "'", "\"",
    "|", "?", "win", "draw", "mover", " gain ", " again ", "players ", "payoff ", "loopy", "text", "grid",
];

fn rounds() -> u64 {
    std::env::var("GRUNDY_FUZZ_ROUNDS").ok().and_then(|text| text.parse().ok()).unwrap_or(5000)
}

/// Runs the text, and says whether it had an answer. Bad input must point at a place.
fn answers(rules: &str, question: &str) -> bool {
    let budget = Budget::unlimited().with_steps(30_000).with_memory_limit(1 << 30);
    let Ok(outcome) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| ask_within(rules, question, &budget)))
    else {
        panic!("panic on:\n{rules}\nasked: {question}");
    };
    if let Err(error) = &outcome {
        assert!(error.stop_reason().is_some() || error.place().is_some(), "no place in `{error}` for:\n{rules}");
    }
    outcome.is_ok()
}

fn mutant(random: &mut Rng, seeds: &[&str], pieces: &[&str]) -> String {
    let mut text = seeds[random.usize(..seeds.len())].to_owned();
    for _ in 0..random.usize(1..4) {
        let start = text.floor_char_boundary(random.usize(..text.len()));
        let end = text.floor_char_boundary(start + random.usize(..4));
        text.replace_range(start..end, if random.bool() { pieces[random.usize(..pieces.len())] } else { "" });
    }
    text
}

#[test]
fn mutated_rules_never_panic() {
    let mut answered = 0;
    for seed in 0..rounds() {
        let mut random = Rng::with_seed(seed);
        answered += u64::from(answers(&mutant(&mut random, &SEEDS, PIECES), "winning_moves(h(4))"));
    }
    assert!(answered > rounds() / 50, "too few mutants reach the interpreter: {answered}");
}

#[test]
fn mutated_problems_never_panic() {
    const PROBLEMS: [&str; 4] = [
        "param k = 1 if k > 0; param s = [k, 2]\ninput k in 1..9\ncases in 1..k total n <= 9\ninput n in 1..9, a[n] in 0..<n distinct\noutput case, wins(sum(h(x) for x in a + s))",
        "cases until n == 0; input n in 1..9, w of ['a', 'b']; input g[n][n] of '.#'; require g[0][0] == '.'; output c, w for c in g[0]",
        "param e = [[1, 2]]; fn f(v) = value(h(len(successors(e, v)))); input m in 0..9, e[m][2] in 1..9 tree; output f(v) for v in 1..m",
        "param t = 'a'; cases until end; input t[1..9] of 'ab', r[0..2] = (u in 1..9, v in u..9, c of t) simple; output len(t) % 7, r",
    ];
    let words = ["input ", "output ", "cases ", "require ", " total ", " until ", " of ", " end", " tree", "case", "k"];
    let (pieces, mut checked) = ([PIECES, &words].concat(), 0);
    for seed in 0..rounds() {
        let text = format!("h(n) -> h(n - 1)\n{}", mutant(&mut Rng::with_seed(seed), &PROBLEMS, &pieces));
        let budget = &Budget::unlimited().with_steps(30_000);
        let check = || Rules::new(Source::new("rules", text.as_str()), &[], budget)?.problem(budget);
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(check)) {
            Ok(Ok(_)) => checked += 1,
            Ok(Err(error)) => {
                let is_placed = error.place().is_some() || error.message().contains("no `output`");
                assert!(is_placed || error.stop_reason().is_some(), "no place in `{error}` for:\n{text}");
            }
            Err(_) => panic!("panic on:\n{text}"),
        }
    }
    assert!(checked > rounds() / 50, "too few mutants are problems: {checked}");
}

/// A well-formed expression with no regard for types.
fn expression(random: &mut Rng, depth: u32) -> String {
    const LEAVES: &[&str] = &[
        "0",
        "1",
        "2",
        "x",
        "x",
        "true",
        "[]",
        "[1, 0]",
        "nothing",
        "h(1)",
        "(0..2)",
        "-1",
        "x",
        "''",
        "'a'",
        "'a.'",
        "grid('a.|..')",
        "['a', '.']",
        "[[0, 1]]",
        "(1, 'a')",
        "win",
    ];
    const SHAPES: &[&str] = &[
        "(@ + @)",
        "(@ * @)",
        "(@ - @)",
        "(@ == @)",
        "(@ < @ <= @)",
        "(@ in @)",
        "(@ and @)",
        "(@ .. @)",
        "(@ % @)",
        "(if @ then @ else @)",
        "[@]",
        "[@, @]",
        "@[@]",
        "[@ for x in @]",
        "sum(@ for x in @)",
        "sum(@)",
        "min(@, @)",
        "any(@)",
        "mex(@)",
        "sorted(@)",
        "put(@, @, @)",
        "drop(@, @)",
        "len(@)",
        "h(@)",
        "b(@)",
        "f(@)",
        "g(@)",
        "count(for x in @ let x = @ if @)",
        "(not @)",
        "(@, @, @)",
        "@[@..]",
        "@[..<@]",
        "[x for (x, y) in @]",
        "[y let [x, y] = @]",
        "put(@, @, @, @)",
        "max(@)",
        "count(@)",
        "distinct(@)",
        "gcd(@)",
        "join(@)",
        "split(@, @)",
        "ord(@)",
        "text(@)",
        "number(@)",
        "digits(@, @)",
        "subsets(@)",
        "choices(@)",
        "grid(@)",
        "grid(@, @)",
        "width(@)",
        "transposed(@)",
        "cell(@, @, @)",
        "cells(@, @)",
        "rewrites(@, @, @)",
        "rotated_rewrites(@, @, @)",
        "regions(@, @)",
        "successors(@, @)",
        "neighbours(@, @)",
        "children(@, @, @)",
        "edges_from(@, @)",
        "t(@)",
        "gs(@)",
    ];
    let choices = if depth == 0 || random.u8(..4) == 0 { LEAVES } else { SHAPES };
    let mut pieces = choices[random.usize(..choices.len())].split('@');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &expression(random, depth - 1) + piece)
}

#[test]
fn whatever_the_checker_accepts_the_interpreter_can_run() {
    let mut answered = 0;
    for seed in 0..8 * rounds() {
        let random = &mut Rng::with_seed(seed);
        let (f, g, item) = (expression(random, 2), expression(random, 1), expression(random, 2));
        let kinds = "position h(n); position b(xs: bag); position t(s: text); position gs(all: bag[grid])";
        let rules = format!("{kinds}; fn f(x) = {f}; fn g(x) = if x == x then {g} else g(x)");
        answered += u64::from(answers(
            &rules,
            &format!("[{item} for x in [{}]]", ["0", "true", "[]", "h(2)", "'ab'", "grid(1, 2)"][random.usize(..6)]),
        ));
    }
    assert!(answered > rounds() / 10, "too few expressions reach the interpreter: {answered}");
}
