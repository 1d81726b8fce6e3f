//! Each plan on tables large enough to widen, to fill vectors and to keep long lines.

use std::sync::Arc;

use grundy_core::Budget;

use super::{Notes, parts_up_to, rules, table, tables_of};
use crate::Tables;

/// The evaluator runs no plans, and the random test compares it with the interpreter.
fn check(plan: &str, text: &str, max: &[u64]) {
    let (rules, notes) = (rules(text), Arc::<Notes>::default());
    let [mut planned, mut plain] = [0, u64::MAX].map(|work| tables_of(&rules).compiling_after(work));
    let (values, budget) = (table(&mut planned, max, &notes.budget()).unwrap(), Budget::unlimited());
    assert!(values == table(&mut plain, max, &budget).unwrap(), "{text}");
    // So many counts make the kernels sort their cells.
    let (mut rng, parts) = (fastrand::Rng::with_seed(0), parts_up_to(max));
    for turn in 0..4000 {
        let (index, target) = (rng.usize(..parts.len()), values[rng.usize(..parts.len())].unwrap_or(1 << 40));
        let count = |tables: &mut Tables| tables.moves_to(&parts[index], target, 0, &mut |_| Ok(0), &budget);
        if values[index].is_some() {
            let found = count(&mut planned);
            assert!(turn % 100 != 0 || found == count(&mut plain), "moves of {:?} in {text}", parts[index]);
        }
    }
    assert!(notes.mention(plan) || !cfg!(feature = "jit"), "{text}: {:?}", notes.0);
}

#[test]
fn windows() {
    for text in [
        "h(n) -> h(n - t) for t in 1..n / 2",
        "h(n) -> h(n - t) for t in 1..1e18 if 3 * t <= n",
        "h(n) -> h(m) for m in isqrt(n)..<n",
        "h(n) -> h(n - t) for t in 1..n if t % 3 == 1; h(n) -> h(n / 2) if n > 0",
        "h(n) -> h(n - t) for t in 1..n if t not in [2, 5]",
        "h(n) -> h(n - t) for t in 1..n if t < 30 or t > n / 2",
        "h(n) -> h(n - t) for t in 1..n % 97",
        "h(n) -> h(n - t) for t in 1..n * n % 1009",
        "h(n) -> h(n - t) for t in 1..n * n % 101; h(n) -> h(n - 3 * t) for t in 1..n * 7 % 300; h(n) -> h(n / 3) if n > 0",
        "position h(n) if n % 10 != 3; h(n) -> h(n - t) for t in 1 + n % 3..n * n % 211",
        "h(n) -> h(n - t) for t in 1..1e18 if t * t <= 9 * n",
        "h(x) -> h(y) for y in 0..<x if x <= y ** 3 and y * y < 700 * x",
        "position h(n) if n % 10 != 3; h(n) -> h(n - t) for t in 5..300",
        "position h(n) if n <= 2100; h(n) -> h(n + t) for t in 1..200",
    ] {
        check("sliding window", text, &[2100]);
    }
}

#[test]
fn rays() {
    let queen = "p(a, b) -> p(a - t, b) for t in 1..a; p(a, b) -> p(a, b - t) for t in 1..b
                 p(a, b) -> p(a - t, b - t) for t in 1..min(a, b)";
    check("ray", queen, &[70, 110]);
    check(
        "ray",
        "p(a, b) -> p(a - 2 * i, b + i) for i in 1..a / 2; p(a, b) -> p(a + i, b - 2 * i) for i in 1..b / 2",
        &[60, 60],
    );
    check("ray", "p(a, b) -> p(a + t, b - t) for t in 1..b; p(a, b) -> p(x, b) for x in 0..<a", &[50, 60]);
    let distinct = "position p(a, b, c) if a != b and b != c
        p(a, b, c) -> p(x, b, c) for x in 0..<a; p(a, b, c) -> p(a, b - t, c - t) for t in 1..b";
    check("ray", distinct, &[35, 20, 18]);
}

#[test]
fn splits() {
    for text in [
        "h(n) -> h(a) + h(n - 3 - a) for a in 0..n if n != 77",
        "h(n) -> h(a) + h(n - a) for a in 1..<n if a != n - a; h(n) -> h(n / 3 - 1)",
        "h(n) -> h(m) for m in 0..<n if n != 9; h(n) -> h(a) + h(n - a) for a in 1..n / 2",
        "h(n) -> h(a) + h(n - 1 - a) for a in 0..n if n % 64 != 5; h(n) -> h(n - t) for t in 1..20",
        "position h(n) if n != 40; h(n) -> h(a) + h(n - 1 - a) for a in 0..n",
        "h(n) -> h(2 * a) + h(n - 1 - 2 * a) + h(n / 2) for a in 0..n",
    ] {
        check("symmetric split", text, &[900]);
    }
    let sheet = "position s(w, h) if w >= 2 and h >= 2
        s(w, h) -> s(x, h) + s(w - x, h) for x in 1..w / 2; s(w, h) -> s(w, y) + s(w, h - y) for y in 1..h / 2";
    check("symmetric split", sheet, &[110, 80]);
    check("two lines", "h(n) -> h(a) + h(a + 7) for a in 0..n - 8; h(n) -> h(n - 1)", &[900]);
}

#[test]
fn shifted_windows_and_runs() {
    check("shifted window", "h(n) -> h(a) + h(c) for a in 0..<n for c in 0..<n - a", &[150]);
    check(
        "shifted window",
        "h(n) -> nothing; h(n) -> h(a) for a in 0..<n; h(n) -> h(a) + h(b) for a in 0..<n for b in 0..<a",
        &[150],
    );
    check("prefix sums", "h(n) -> sum(h(i) for i in a..<n) for a in 0..n", &[150]);
    check("prefix sums", "position h(n) if n != 50; h(n) -> sum(h(n - i) for i in t..2 * t) for t in 1..n", &[200]);
}

#[test]
#[cfg(feature = "jit")]
fn take_and_break_games_go_to_their_own_kernels() {
    let (game, notes) = ("h(n) -> h(a) + h(n - a) for a in 1..(n - 1) / 2", Arc::<Notes>::default());
    let mut tables = tables_of(&rules(game));
    let start = table(&mut tables, &[5000], &notes.budget()).unwrap();
    assert!(!notes.mention("take-and-break"));
    let whole = table(&mut tables, &[21_000], &notes.budget()).unwrap();
    let disguised =
        table(&mut tables_of(&rules(&format!("{game} if gcd(n, 1) == 1"))), &[21_000], &Budget::unlimited());
    assert!(notes.mention("take-and-break") && whole.starts_with(&start) && whole == disguised.unwrap());
}

#[test]
fn subtraction_sets() {
    for text in [
        "h(n) -> h(n - r * r) for r in 1..isqrt(n)",
        "h(n) -> h(n - r * r) for r in 1..isqrt(n); h(n) -> h(n - t) for t in 1..n / 15",
        "h(n) -> h(n - k * (k + 1) / 2) for k in 1..n % 90",
        "position h(n) if n % 100 != 7; h(n) -> h(n - p) for p in primes(n) if n % 3 > 0; h(n) -> h(n - t) for t in 1..n / 20",
    ] {
        check("subtraction set", text, &[5000]);
    }
}

#[test]
fn lists() {
    check("kept list", "h(n) -> h(m) for m in 0..<n if popcount(m) == 2", &[600]);
    check("divisor walk", "position h(n) if n >= 1; h(n) -> h(n - d) for d in divisors(n)", &[3000]);
    check("divisor walk", "h(n) -> h(n - d) for d in 2..n if (n - 6) % d == 0", &[1000]);
    check(
        "subtraction set",
        "h(n) -> h(n - t) for t in 1..n if all(p == prime_factors(t)[0] for p in prime_factors(t))",
        &[400],
    );
}

#[test]
fn sieves_of_residues() {
    for text in [
        "h(n) -> sum(h(i) for i in low..<low + k) for k in 2..isqrt(2 * n)
            let rest = n - k * (k - 1) / 2 if rest > 0 and rest % k == 0 let low = rest / k",
        "h(n) -> h(n - k) for k in 1..n if n % k == 2",
        "h(n) -> h(n - k) for k in 1..n * n % 300 if (k * k - 7 * n) % (2 * k + 1) == 1",
    ] {
        check("sieve of residues", text, &[2000]);
    }
    check("sieve of residues", "p(a, b) -> p(a - k, b / 2) for k in 1..a if (a * b + k * k) % (k + 3) == 0", &[60, 40]);
}

#[test]
fn options_that_no_order_of_rows_has_ready() {
    let knight = "p(a, b) -> p(a - 2, b + 1); p(a, b) -> p(a + 1, b - 2); p(a, b) -> p(a - 1, b - 2)";
    check("compiled move", knight, &[90, 70]);
    let board = "position p(a, b) if a <= 90 and b <= 70 and (a + 2 * b) % 7 > 0";
    check("compiled move", &format!("{board}; {knight}"), &[90, 70]);
    check("ray", &format!("{knight}; p(a, b) -> p(x, b) for x in 0..<a"), &[140, 30]);
    check("compiled move", "h(n) -> h(n + 1) if n % 50 < 49; h(n) -> h(n - n % 50 - t) for t in [1, 7]", &[3000]);
}
