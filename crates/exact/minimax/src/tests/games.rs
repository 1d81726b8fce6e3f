//! Random games that mix conventions and sorts of field, with small positions.

use fastrand::Rng;

/// A kind with some rules for it. `#` is a small digit, and `@` a mover's constant or, without players, a digit.
struct Family {
    declaration: &'static str,
    /// Each is a left side, a result, clauses, and a number that the rest of the rule may use.
    rules: &'static [(&'static str, &'static str, &'static str, &'static str)],
    /// Rules that may go round in a circle.
    circles: &'static [&'static str],
    payoff: &'static str,
    part: fn(&mut Rng) -> String,
}

fn numbers(random: &mut Rng, count: usize, end: u32) -> String {
    format!("{:?}", Vec::from_iter((0..count).map(|_| random.u32(..end))))
}

fn letters(random: &mut Rng, count: usize, letters: &[u8]) -> String {
    (0..count).map(|_| char::from(letters[random.usize(..letters.len())])).collect()
}

const PRELUDE: &str = "
    param a = [3, -1, 4, 1, -5, 9, 2, -6, 5, 3, 5, -8]
    param steps = [[1, 3], [2, 5, 6], [4]]
    param edges = [[i, i * j % 7] for i in 7..20 for j in 1..3] + [[i, i - 1] for i in 1..6]
    param word = 'abbabaabbb'
    fn reach(g, r, c) = if cell(g, r, c + 1) == '.' then [c + 1] + reach(g, r, c + 1) else []";

const FAMILIES: &[Family] = &[
    Family {
        declaration: "position h(n)",
        rules: &[
            ("h(n)", "h(n - #)", "", "n"),
            ("h(n)", "h(n - t)", "for t in steps[@ % 3]", "t"),
            ("h(n)", "h(n - t)", "for t in #..n / 2", "n - t"),
            ("h(n)", "h(m)", "for m in max(0, n - 4 - #)..<n", "a[m % 12] + n"),
            ("h(n)", "h(m)", "for m in 0..<n if m % 3 != # % 3", "m"),
            ("h(n)", "h(n - t * t)", "for t in 1..isqrt(n)", "t"),
            ("h(n)", "h(n - # * t)", "for t in 1..n", "t"),
            ("h(n)", "h(n - d)", "if n > 0 for d in divisors(n) if d < n", "d"),
            ("h(n)", "h(n - p)", "for p in primes(n - # + 1)", "len(primes(n + p))"),
            ("h(n)", "h(n - 1)", "if word[n % 10] < word[(n + #) % 10] or [n, #] >= [n % 9, 2, 0]", "n"),
            ("h(n)", "h(u)", "for u in successors(edges, n)", "u"),
            ("h(n)", "h(n / (# + 1))", "if n > 0", "(n - 7) / # + (3 - n) % (# + 1)"),
            ("h(n)", "h(n - 1 - 6 / (n - 9 - #) % 2)", "", "popcount(n) + gcd(n, 6)"),
            ("h(n)", "h(t) + h(n - t - 1)", "if n < 7 for t in 0..n / 2", "t"),
            ("h(n)", "nothing", "if n == #", "sum(a[n..n + 3])"),
        ],
        circles: &[
            "h(n) -> h((n + t) % 23) for t in steps[@ % 3] if n != #",
            "h(n) -> h(n + #) if n % 4 == 1 and n < 12",
        ],
        payoff: "payoff h(n) = n * n - 2",
        part: |random| format!("h({})", random.u32(..20)),
    },
    Family {
        declaration: "position p(x, y)",
        rules: &[
            ("p(x, y)", "p(x - t, y)", "for t in 1..x", "x - t"),
            ("p(x, y)", "p(x, m)", "for m in 0..<y", "x + m"),
            ("p(x, y)", "p(x - t, y - t)", "for t in #..min(x, y)", "t"),
            ("p(x, y)", "p(x - t, y - 2 * t)", "for t in 1..x", "y"),
            ("p(x, y)", "p(x - #, y - # + 1)", "", "x * y"),
            ("p(x, y)", "p(x - t, t)", "for t in 1..2 * y", "a[(x - t) % 12] - x"),
            ("p(x, y)", "p(x - t, 0)", "for t in 1 + y / 4..y + #", "a[(x - t) % 12]"),
            ("p(x, y)", "p(x - 1, m)", "for m in 0..y + 1", "m * x"),
            ("p(x, y)", "p(x, y - t)", "for t in 1..#", "t"),
            ("p(x, y)", "p(x, y - t)", "for t in 1..6 if min(y - t, x) >= # - 1", "(y - t) % 3"),
            ("p(x, y)", "p(x - 1, y + t)", "for t in 0..6 if max(y + t, x) <= 8", "(y + t) % 3"),
        ],
        circles: &[
            "p(x, y) -> p(y, x)",
            "p(x, y) -> p((x + #) % 7, y - t) for t in 0..1",
            "p(x, y) -> p(x, y + 1) if y < 4",
        ],
        payoff: "payoff p(x, y) = x - 2 * y",
        part: |random| format!("p({}, {})", random.u32(..9), random.u32(..9)),
    },
    Family {
        declaration: "position r(i: int, j) if i - 2 <= j <= 11",
        rules: &[
            ("r(i, j)", "r(i + 1, j)", "if i < j", "a[abs(i)]"),
            ("r(i, j)", "r(i, j - 1)", "", "a[j]"),
            ("r(i, j)", "r(i + t, j)", "for t in 1..j - i", "sum(a[max(i, 0)..<i + t])"),
            ("r(i, j)", "r(i, k)", "for k in 0..<j if word[k % 10] == 'a'", "sum(a[..k])"),
            ("r(i, j)", "r(i + #, j - 1)", "", "a[i + 1]"),
        ],
        circles: &["r(i, j) -> r(-i, j) if abs(i) < 3"],
        payoff: "payoff r(i, j) = i - j",
        part: |random| format!("r({}, {})", random.i32(-3..4), random.u32(3..10)),
    },
    Family {
        declaration: "position b(xs: bag, total)",
        rules: &[
            ("b([x] + rest, total)", "b(rest, total - x)", "", "x"),
            ("b([x] + rest, total)", "b(rest, total)", "if x % 2 == @ % 2", "sum(rest) + len(rest)"),
            ("b([x, y] + rest, total)", "b([(x + y) % 5] + rest, total)", "if x <= y", "xor(rest) + mex(rest)"),
            ("b([x] + rest, total)", "b([x - t] + rest, total)", "for t in 1..x", "max(rest + [t])"),
            ("b([1] + rest, total)", "b(rest, total + 1)", "", "min(rest)"),
            ("b([x, y], total)", "b([], total)", "", "x - y"),
            ("b(xs, total)", "b([y for y in xs if y != x], total)", "for x in xs", "count(for y in xs if y > x)"),
        ],
        circles: &["b([x] + rest, total) -> b([(x + #) % 4] + rest, total) if x > 0"],
        payoff: "payoff b(xs, total) = total - sum(xs)",
        part: |random| {
            let count = random.usize(..5);
            format!("b({}, {})", numbers(random, count, 5), random.u32(..9))
        },
    },
    Family {
        declaration: "position l(xs: list)",
        rules: &[
            ("l(xs)", "l(put(xs, i, xs[i] - t))", "for i in 0..<len(xs) for t in 1..xs[i]", "t"),
            ("l(xs)", "l([x - t for x in xs])", "if len(xs) > 0 for t in 1..min(xs)", "t"),
            ("l(u + [x, y] + v)", "l(u + [x + 1, y - 1] + v)", "", "x + len(u)"),
            ("l([x] + rest)", "l(rest)", "", "x"),
            ("l(xs)", "l(drop(xs, xs[0] % len(xs)))", "if len(xs) > 0", "xs[xs[0] % len(xs)]"),
            (
                "l(xs)",
                "l([xs[i] - (i in s) for i in 0..<len(xs)])",
                "for s in subsets(0..<len(xs), #)",
                "sorted(xs)[0]",
            ),
            ("l(xs)", "l([x for x in xs if x > 0])", "if any(x == 0 or 6 / x == 0 for x in xs)", "len(distinct(xs))"),
        ],
        circles: &["l(xs) -> l(reversed(xs))"],
        payoff: "payoff l(xs) = sum(xs) - len(xs)",
        part: |random| {
            let count = random.usize(..4);
            format!("l({})", numbers(random, count, 4))
        },
    },
    Family {
        declaration: "position s(t: text)",
        rules: &[
            ("s(u + 'ab' + v)", "s(u + 'ba' + v)", "", "len(u)"),
            ("s(u + 'aa' + v)", "s(u + 'cc' + v)", "", "'b' in v"),
            ("s(u + [x, y] + v)", "s(u + v)", "if x == y", "ord(x) % 5"),
            ("s(u + [x] + v)", "s(u)", "if x == 'ab'[@ % 2]", "len(v)"),
            ("s(t)", "s(h)", "for h in rewrites(t, 'a?', 'c?')", "count(for x in h if x == 'c')"),
            ("s(t)", "s(h)", "for h in rotated_rewrites(t, 'ab', 'cc')", "h == reversed(h)"),
            (
                "s(t)",
                "s(put(t, i, text(d, 16)))",
                "for i in 0..<len(t) for d in 10..<number(t[i], 12 + #)",
                "number(t, 13) % 7",
            ),
            ("s(u + 'c' + v)", "s(u) + s(v)", "", "len(split(u, 'a'))"),
        ],
        circles: &["s([x] + v) -> s(v + x)"],
        payoff: "payoff s(t) = len(t) - 2 * ('bb' in t)",
        part: |random| {
            let count = random.usize(..7);
            format!("s('{}')", letters(random, count, b"aabbc"))
        },
    },
    Family {
        declaration: "position g(b: grid)",
        rules: &[
            ("g(b)", "g(h)", "for h in rewrites(b, '.|.', 'x|x')", "len(cells(h, 'x'))"),
            ("g(b)", "g(h)", "for h in rewrites(b, '..', 'oo')", "'ooo' in h"),
            ("g(b)", "g(h)", "for h in rotated_rewrites(b, '..', 'xx')", "'.' in h"),
            ("g(b)", "g(h)", "for h in rotated_rewrites(b, 'xo', 'zx')", "len(rotated_rewrites(h, 'x?', 'x.'))"),
            (
                "g(b)",
                "g(h)",
                "for h in rewrites(b, '.', 'xo'[@ % 2])",
                "any(row == width(h) * row[0] for row in transposed(h))",
            ),
            ("g(b)", "g(put(b, r, c, 'o'))", "for (r, c) in cells(b, '.') if cell(b, r - 1, c) != 'o'", "r + c"),
            ("g(b)", "g(put(b, r, k, 'z'))", "for (r, c) in cells(b, 'x') for k in reach(b, r, c)", "k"),
        ],
        circles: &["g(b) -> g(h) for h in rotated_rewrites(b, 'x.', '.x')"],
        payoff: "payoff g(b) = len(regions(b, 'x')) + (b[0][0] == 'o')",
        part: |random| {
            let (width, cells): (_, &[u8]) = (random.usize(1..4), if random.bool() { b"." } else { b"....xo" });
            format!("g('{}|{}')", letters(random, width, cells), letters(random, width, cells))
        },
    },
];

/// The text of some rules, and of a few positions.
pub fn random_game(random: &mut Rng) -> (String, Vec<String>) {
    let family = &FAMILIES[random.usize(..FAMILIES.len())];
    let (has_players, is_scoring, is_plain) = (random.bool(), random.u8(..3) == 0, random.u8(..5) == 0);
    let (has_players, is_scoring) = (has_players && !is_plain, is_scoring && !is_plain);
    let mut lines = vec![PRELUDE.to_owned(), family.declaration.to_owned()];
    lines.extend(has_players.then(|| "players one, two".to_owned()));
    lines.extend((has_players && is_scoring && random.bool()).then(|| family.payoff.to_owned()));
    lines.extend((!is_scoring && random.u8(..4) == 0).then(|| "misere".to_owned()));
    let is_loopy = !is_scoring && !is_plain && random.u8(..3) == 0;
    lines.extend(is_loopy.then(|| "loopy".to_owned()));
    if random.u8(..20) < if is_loopy { 16 } else { 1 } {
        lines.push(family.circles[random.usize(..family.circles.len())].to_owned());
    }
    for _ in 0..random.usize(1..4) {
        let (left, result, clauses, number) = family.rules[random.usize(..family.rules.len())];
        let owner = if has_players { ["", "one: ", "two: "][random.usize(..3)] } else { "" };
        let ending = ["win", "lose", "draw"][random.usize(..3)];
        let result = match !is_scoring && !is_plain && random.u8(..3) == 0 {
            true => format!("if ({number}) % (# + 2) == 1 then {ending} else {result}"),
            false => result.to_owned(),
        };
        let gain = if is_scoring {
            format!("gain {} * ({number}) - #", [1, 1, -1, 900, 1 << 28][random.usize(..5)])
        } else {
            String::new()
        };
        let again = if !is_plain && random.u8(..5) == 0 { format!("again ({number}) % 3 == 0") } else { String::new() };
        lines.push(format!("{owner}{left} -> {result} {clauses} {gain} {again}"));
    }
    let fill = |letter: char| match letter {
        '@' if has_players => "mover".to_owned(),
        '#' | '@' => random.u8(1..4).to_string(),
        _ => letter.to_string(),
    };
    let text = lines.join("\n").chars().map(fill).collect();
    // Sums of parts that split grow too fast for the definition.
    let position = |_| Vec::from_iter((0..[1, 1, 1, 2][random.usize(..4)]).map(|_| (family.part)(random))).join(" + ");
    (text, (0..3).map(position).collect())
}
