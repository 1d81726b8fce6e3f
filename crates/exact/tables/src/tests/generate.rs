//! Random rules. Most have a form that some plan looks for, or just misses; a few loop, fail or overflow.

use fastrand::Rng;

const PRELUDE: &str = "
fn half(x) = x / 2
fn fib(k) = if k < 2 then k else fib(k - 1) + fib(k - 2)
fn is_square(x) = any(r * r == x for r in 0..x)
fn chain(x) = if x <= 0 then 1 else chain(x - 1) % 5 + 1
fn digits(x) = if x <= 0 then [] else digits(x / 4) + [x % 4]
param rows = [[1, 2], [3], [], [2, 5, 4], [7, 1]]
param word = 'abbab'
param board = grid('..#.|#..a|.b..')
fn is_open(x) = x in '.a'
fn near(x) = [x - 1, x - 3, x / 2 - 1]
";

/// Each `N` is a field, `E` an expression in the fields, `C` a small constant, and `T` a condition on `t`.
const LOOPS: &[&str] = &[
    "for t in 1..N",
    "for t in 1..N",
    "for t in C..E",
    "for t in 1..N / C",
    "for t in N / C + 1..N",
    "for t in 1..200",
    "for t in max(E, 1)..E",
    "for t in 1..min(N, 20 + C)",
    "for t in 1..N if T",
    "for t in 1..N if T",
    "for t in 1..N if T and T",
    "for t in 1..N if T or T",
    "for t in C..E if not (T)",
    "for t in 1..C",
    "for t in [C, C, C]",
    "for t in [E, C, 1]",
    "for t in divisors(N + C - 1)",
    "for t in primes(N)",
    "for t in prime_factors(N + 1)",
    "for u in 1..N let t = u * u",
    "for u in 0..40 let t = 2 ** u",
    "for u in 1..C for t in u..N",
    "for u in 1..N / 8 for t in u..N / 2 if T",
    "for t in [u * C for u in 1..N if u != C]",
    "let ds = divisors(N + 1) for u in ds for t in ds if u <= t",
    "for u in 1..9 let t = fib(u)",
    "for u in 0..45 let t = 3 ** u",
    "for u in -1..C let t = 3 ** (N % 50 + u)",
    "for t in digits(N) if t > 0",
    "for t in rows[E % 6]",
    "for row in rows for t in row if T",
    "for row in [[1, 0], [C, 2]] let t = row[0] + row[N % 2]",
    "if E > C let t = C",
    "for t in sorted(near(N)) if t > 0",
    "for u in near(N) let t = max(u, 1)",
    "if N % C == 0 for t in 1..N",
];

const TESTS: &[&str] = &[
    "t % C == 1",
    "t % 2 != 0",
    "(N - t) % C == 0",
    "N % t == 0",
    "E % t == 0",
    "t != C",
    "word[t % 5] == word[(t + C) % 6]",
    "cell(board, t - C, (E) % 6 - 1) != '.'",
    "board[t % 3][(E) % 4] == word[C % 5] or board[t / 9][t % 5] == ''",
    "is_open(cell(board, t % 4, C - t % 3))",
    "ord(word[t % 5]) + rows[t % 2 * 3][t / 20] > 98 + C",
    "rows[t % 6][C % 2] > 2",
    "t not in [C, C, 9]",
    "2 * t != N",
    "t <= E",
    "C * t < N",
    "t * C >= E",
    "t * t <= N",
    "t * t * t > E",
    "t == E",
    "2 * t == N",
    "N > C",
    "t > 20",
    "is_prime(t)",
    "is_prime(N - t)",
    "50 / (N - t - 9) > C",
    "is_square(t)",
    "popcount(t) == 1",
    "gcd(N, t) == 1",
    "t & 3 == 1",
    "t in C..E",
    "N / t > C",
    "30 / (t - 25) != C",
    "t << 1 > N",
    "N >> t > 0",
    "all(p < 5 for p in prime_factors(t))",
];

const ONE_FIELD: &[&str] = &[
    "g(a - t)",
    "g(a - t)",
    "g(a - t)",
    "g(a - C * t)",
    "g(t - 1)",
    "g(a / (t + 1) - 1)",
    "g(t) + g(a - t - C)",
    "g(t - 1) + g(a - t)",
    "g(a - t) + g(a - 2 * t)",
    "g(a - t) + g(a / 2 - 1)",
    "C * g(a - t)",
    "(t % 3) * g(a - t)",
    "g(a - t) + 0 * g(a + C)",
    "g(a - t) + g(a - t - 1) + g(t / 2 - 1)",
    "sum(g(i) for i in a - t..<a)",
    "sum(g(a - 2 * i) for i in t..t + 20)",
    "sum(g(a - i) for i in 1..t if i % C == 0)",
    "other(a - t)",
    "g(a - t) + other(t)",
    "other(t) + other(a - t)",
    "if T then g(a - t) else nothing",
    "if T then g(t - 1) else other(a)",
    "g(a - t) + g(10 / (a - 40) - 11)",
    "(a - 30) * g(a - t)",
    "g(min(E, a - t))",
    "g(min(a + t, 70) - 71 * (a >= 70))",
    "g(a * 2 ** 62 * 4 / 2 ** 64 - t)",
    "g(E)",
    "bag([a - t, t % 2])",
    "other(a - t) + far(t * 10 ** 12)",
];

const TWO_FIELDS: &[&str] = &[
    "g(a - t, b)",
    "g(a, b - t)",
    "g(a - t, b)",
    "g(a, b - t)",
    "g(a - t, b - t)",
    "g(a - 2 * t, b - t)",
    "g(a - C * t, b - C)",
    "g(a - 2 * t, b + t)",
    "g(a + t, b - 2 * t)",
    "g(a - t, t)",
    "g(a - t, 2 * t)",
    "g(b - t, a)",
    "g(t, b) + g(a - t - 1, b)",
    "g(a, t - 1) + g(a, b - t)",
    "g(t - 1, t) + g(a - t, b - t)",
    "g(a - t, b) + other(b)",
    "other(a + b - t)",
    "sum(g(a - i, b) for i in 1..t)",
    "if T then g(a - t, b) else g(a, b - t)",
    "g(a - t, E)",
];

const THREE_FIELDS: &[&str] = &[
    "g(a - t, b, c)",
    "g(a, b - t, c)",
    "g(a, b, c - t)",
    "g(a - t, b - t, c - t)",
    "g(a - t, b + t, c)",
    "g(a, b - t, c + t)",
];

const CONDITIONS: &[&str] =
    &["N >= C", "N != C * 5", "N % 7 != C", "N <= 50", "N + N != E", "100 / (N - 45) < 90", "not is_square(N)"];

const OTHERS: &[&str] = &[
    "other(n) -> other(m) for m in 0..<n",
    "other(n) -> other(n - C)",
    "position other(n) if n % 5 != 3; other(n) -> other(n - s) for s in 1..C",
    "other(n) -> other(n + s) for s in 1..30 if n + s < 80",
];

const EXPRESSIONS: &[&str] = &[
    "N",
    "N",
    "N",
    "C",
    "(N - C)",
    "(N / C)",
    "(E + E)",
    "(E - E)",
    "(E * C)",
    "(E % C)",
    "(E / -C)",
    "min(E, E)",
    "max(E, E)",
    "isqrt(N)",
    "isqrt(E)",
    "abs(E)",
    "half(E)",
    "(E ^ E)",
    "(E & E)",
    "(E | C)",
    "(E >> 1)",
    "popcount(E)",
    "bit_length(E)",
    "lowbit(E)",
    "gcd(E, E)",
    "(if E < E then E else E)",
    "[3, 1, 40, 9][N % 4]",
    "[N, 2][E % 3]",
    "len(divisors(N + 1))",
    "sum(i for i in 1..N % 5)",
    "max(N % i for i in 1..N % 9)",
    "xor(i for i in 0..N)",
    "mex([N % 3, 0])",
    "(N > C)",
    "chain(N * 40)",
];

/// The text of a game whose first kind is `g`, and a box to fill.
pub fn game(random: &mut Rng) -> (String, Vec<u64>) {
    let (names, results, size): (&[&str], _, _) = match random.u8(0..10) {
        0..6 => (&["a"], ONE_FIELD, 30..100),
        6..9 => (&["a", "b"], TWO_FIELDS, 5..18),
        _ => (&["a", "b", "c"], THREE_FIELDS, 3..8),
    };
    let head = format!("g({})", names.join(", "));
    let condition = if random.u8(0..4) == 0 { format!(" if {}", pick(random, CONDITIONS)) } else { String::new() };
    let mut lines = vec![format!("position {head}{condition}")];
    lines.extend((0..random.u8(1..4)).map(|_| format!("{head} -> {} {}", pick(random, results), pick(random, LOOPS))));
    lines.push(pick(random, OTHERS).into());
    lines.push(
        "position bag(xs: bag); bag(xs) -> bag(drop(xs, 0)) if len(xs) > 0; far(n) -> far(n / 1000) if n > 0".into(),
    );
    let text = expanded(&lines.join("\n"), names, 3, random) + PRELUDE;
    (text, names.iter().map(|_| random.u64(size.clone())).collect())
}

fn pick<'t>(random: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[random.usize(..choices.len())]
}

fn expanded(template: &str, names: &[&str], depth: u32, random: &mut Rng) -> String {
    let expand = |letter: char| match letter {
        'C' => random.u8(1..7).to_string(),
        'E' if depth > 0 => expanded(pick(random, EXPRESSIONS), names, depth - 1, random),
        'N' | 'E' => pick(random, names).into(),
        'T' => expanded(pick(random, TESTS), names, depth, random),
        _ => letter.into(),
    };
    template.chars().map(expand).collect()
}
