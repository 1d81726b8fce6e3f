//! Random problems that mix conventions, sorts of field and params that the input sets.

use fastrand::Rng;
use grundy_core::Budget;
use grundy_export::Language;

use crate::running::check_all;
use crate::{Trial, by_definition, problem, written};

/// `#` is a small digit, and `@` the mover or, without players, a digit. A rule is its left side, its result, its
/// clauses and a number that the rest may use, with ` ; ` between.
struct Family {
    declaration: &'static str,
    rules: &'static [&'static str],
    /// Rules that may go round in a circle.
    circles: &'static [&'static str],
    payoff: &'static str,
    starts: &'static [&'static str],
}

const INPUT: &str = "
    param k = 1; param a = [1]; param w = 'a'; param edges = [[1, 2]]
    fn reach(g, r, c) = if cell(g, r, c + 1) == '.' then [c + 1] + reach(g, r, c + 1) else []
    fn half(n) = n / 2
    cases in 1..30
    input n in 1..40, m in 0..5, k in 1..4, few[1..3] in 0..3, word[1..5] of 'abc', board[2][k] of '.x'
    input a[n] in -9..9, w[n] of 'ab', edges[m][2] in 0..n";

const FAMILIES: &[Family] = &[
    Family {
        declaration: "position h(i)",
        rules: &[
            "h(i) ; h(i - #) ; ; i",
            "h(i) ; h(i - t) ; for t in [1, k, # + @] ; t",
            "h(i) ; h(i - t) ; for t in #..half(i) ; i - t",
            "h(i) ; h(j) ; for j in max(0, i - 4 - #)..<i ; a[j] + i",
            "h(i) ; h(j) ; for j in 0..<i ; sum(a[j..<i])",
            "h(i) ; h(i - t) ; for t in 1..i ; count(for c in w[i - t..] if c == 'a')",
            "h(i) ; h(i - t) ; for t in #..i + 1 ; t",
            "h(i) ; h(i - t) ; for t in 1..k * # ; t",
            "h(i) ; h(j) ; for j in i / 3..i - k ; sum(a[j..<i]) + j",
            "h(i) ; h(j) ; for j in 0..<i if j % 3 != # % 3 ; j * i",
            "h(i) ; h(i - t * t) ; for t in 1..isqrt(i) ; t",
            "h(i) ; h(i - # * t) ; for t in 1..i ; t",
            "h(i) ; h(i - d) ; if i > 0 for d in divisors(i) if d < i ; d",
            "h(i) ; h(u) ; for u in successors(edges, i) if u < i ; u",
            "h(i) ; h(e[1]) ; for e in edges if e[0] == i and e[1] < i ; e[1]",
            "h(i) ; h(i / (# + 1)) ; if i > 0 ; (i - 7) / # + (3 - i) % (# + 1)",
            "h(i) ; h(i - 1 - 6 / (i - 9 - #) % 2) ; ; popcount(i) + gcd(i, 6)",
            "h(i) ; h(t) + h(i - t - 1) ; if i < 7 for t in 0..i / 2 ; t",
            "h(i) ; k * h(i / 3) ; if 0 < i < 6 ; i",
            "h(i) ; sum(h(t) for t in i - 3..<i if t != 2) ; if 0 < i < 6 ; i",
            "h(i) ; nothing ; if i == # ; xor(a[i..<min(i + 3, len(a))])",
        ],
        circles: &[
            "h(i) -> h((i + t) % len(a)) for t in [k, 2 + @] if i != #",
            "h(i) -> h(u) for u in neighbours(edges, i)",
        ],
        payoff: "payoff h(i) = i * i - 2",
        starts: &["h(n)", "h(n - 1)", "h(min(m, n))", "h(few[0]) + h(m)", "sum(h(x) for x in few)"],
    },
    Family {
        declaration: "position p(x, y)",
        rules: &[
            "p(x, y) ; p(x - t, y) ; for t in 1..x ; x - t",
            "p(x, y) ; p(x, j) ; for j in 0..<y ; x + j",
            "p(x, y) ; p(x - t, y - t) ; for t in #..min(x, y) ; t",
            "p(x, y) ; p(x - t, y - 2 * t) ; for t in 1..x ; y",
            "p(x, y) ; p(x - #, y - # + 1) ; ; x * y",
            "p(x, y) ; p(x - t, t) ; for t in 1..2 * y ; a[x - t] - x",
            "p(x, y) ; p(x - t, max(t, y)) ; for t in 1..y + # if t <= x ; a[x - 1]",
            "p(x, y) ; p(x - 1, j) ; for j in 0..min(y + 1, 7) ; j * x",
            "p(x, y) ; p(x - t, y + t) ; for t in 1..x if y + t <= 9 ; y + t",
            "p(x, y) ; p(x, y - t) ; for t in 1..6 if min(y - t, x) >= # - 1 ; (y - t) % 3",
            "p(x, y) ; p(x - t * u, y - t * v) ; for (u, v) in [(1, 0), (1, 1), (0, 2)] for t in 1..x + y ; t * u",
            "p(x, y) ; q(y) ; if x == # ; x",
        ],
        circles: &["p(x, y) -> p(y, x)", "p(x, y) -> p((x + #) % 7, y - t) for t in 0..1"],
        payoff: "payoff p(x, y) = x - 2 * y",
        starts: &["p(n, m)", "p(n, 1)", "p(k, n)", "p(m, k) + q(few[0])"],
    },
    Family {
        declaration: "position r(i: int, j) if i - 2 <= j <= len(a)",
        rules: &[
            "r(i, j) ; r(i + 1, j) ; if i < j ; a[abs(i)]",
            "r(i, j) ; r(i, j - 1) ; if i < j ; a[j - 1]",
            "r(i, j) ; r(i, j - 1) ; ; j",
            "r(i, j) ; r(i + t, j) ; for t in 1..j - i ; sum(a[max(i, 0)..<i + t])",
            "r(i, j) ; r(i, t) ; for t in max(i, j / 2)..<j ; a[t] - i",
            "r(i, j) ; r(t, j) ; for t in i + 1..j ; sum(a[i..<t])",
            "r(i, j) ; r(i, t) ; for t in 0..<j if w[t] == 'a' ; sum(a[..t])",
            "r(i, j) ; r(i + #, j - 1) ; if i != j ; a[i]",
        ],
        circles: &["r(i, j) -> r(-i, j) if abs(i) < 3"],
        payoff: "payoff r(i, j) = i - j",
        starts: &["r(0, n)", "r(0, n)", "r(1 - k, n)", "r(min(m, n), n)"],
    },
    Family {
        declaration: "position b(xs: bag, total)",
        rules: &[
            "b([x] + rest, total) ; b(rest, total - x) ; ; x",
            "b([x] + rest, total) ; b(rest, total) ; if x % 2 == @ % 2 ; sum(rest) + len(rest)",
            "b([x, y] + rest, total) ; b([(x + y) % 5] + rest, total) ; if x <= y ; xor(rest) + mex(rest)",
            "b([x] + rest, total) ; b([x - t] + rest, total) ; for t in 1..k ; max(rest + [t])",
            "b([1] + rest, total) ; b(rest, total + 1) ; ; min(rest)",
            "b([x, y], total) ; b([], total) ; ; x - y",
            "b(xs, total) ; b([y for y in xs if y != x], total) ; for x in xs ; count(for y in xs if y > x)",
        ],
        circles: &["b([x] + rest, total) -> b([(x + #) % 4] + rest, total) if x > 0"],
        payoff: "payoff b(xs, total) = total - sum(xs)",
        starts: &["b(few, n)", "b(few + [m, 1], k)", "b(1..k, m) + b(few, 2)"],
    },
    Family {
        declaration: "position l(xs: list)",
        rules: &[
            "l(xs) ; l(put(xs, i, xs[i] - t)) ; for i in 0..<len(xs) for t in 1..xs[i] ; t",
            "l(xs) ; l([x - t for x in xs]) ; if len(xs) > 0 for t in 1..min(xs) ; t",
            "l(u + [x, y] + v) ; l(u + [x + 1, y - 1] + v) ; ; x + len(u)",
            "l(u + [x] + v) ; l(u + [x - #] + v) ; ; sum(u) - sum(v)",
            "l([x] + rest) ; l(rest) ; ; x",
            "l(xs) ; l([xs[i] - (i in s) for i in 0..<len(xs)]) ; for s in subsets(0..<len(xs), #) ; sorted(xs)[0]",
        ],
        circles: &["l(xs) -> l(reversed(xs))"],
        payoff: "payoff l(xs) = sum(xs) - len(xs)",
        starts: &["l(few)", "l([n, m])", "l([k] + few)", "l(few) + l([m])"],
    },
    Family {
        declaration: "position s(t: text)",
        rules: &[
            "s(u + 'ab' + v) ; s(u + 'ba' + v) ; ; len(u)",
            "s(u + [x, y] + v) ; s(u + v) ; if x == y ; ord(x) % 5",
            "s(u + [x] + v) ; s(u) ; if x == 'ab'[@ % 2] ; 'b' in v",
            "s(t) ; s(h) ; for h in rewrites(t, 'a?', 'c?') ; count(for x in h if x == w[0])",
            "s(t) ; s(h) ; for h in rotated_rewrites(t, 'ab', 'cc') ; h == reversed(h)",
            "s(u + 'c' + v) ; s(u) + s(v) ; ; len(split(u, 'a'))",
        ],
        circles: &["s([x] + v) -> s(v + x)"],
        payoff: "payoff s(t) = len(t) - 2 * ('bb' in t)",
        starts: &["s(word)", "s(word + w[0])", "s(word) + s('ab')"],
    },
    Family {
        declaration: "position g(b: grid)",
        rules: &[
            "g(b) ; g(h) ; for h in rewrites(b, '.|.', 'x|x') ; len(cells(h, 'x'))",
            "g(b) ; g(h) ; for h in rotated_rewrites(b, '..', 'xx') ; '.' in h",
            "g(b) ; g(h) ; for h in rewrites(b, '.', 'xo'[@ % 2]) ; any(row == width(h) * row[0] for row in transposed(h))",
            "g(b) ; g(put(b, r, c, 'o')) ; for (r, c) in cells(b, '.') if cell(b, r - 1, c) != 'o' ; r + c",
            "g(b) ; g(put(b, r, j, 'z')) ; for (r, c) in cells(b, 'x') for j in reach(b, r, c) ; j",
        ],
        circles: &["g(b) -> g(h) for h in rotated_rewrites(b, 'x.', '.x')"],
        payoff: "payoff g(b) = len(regions(b, 'x')) + (b[0][0] == 'o')",
        starts: &["g(board)", "g(grid(2, min(k, 3)))"],
    },
];

fn pick<'a>(random: &mut Rng, all: &[&'a str]) -> &'a str {
    all[random.usize(..all.len())]
}

fn random_problem(random: &mut Rng) -> String {
    // Those of numbers come more often, since they have more plans.
    let family = &FAMILIES[random.usize(..FAMILIES.len() + 3) % FAMILIES.len()];
    let is_plain = random.u8(..4) == 0;
    let (has_players, is_scoring) = (random.bool() && !is_plain, random.bool() && !is_plain);
    let (is_misere, is_loopy) = (!is_scoring && random.u8(..4) == 0, !is_scoring && !is_plain && random.u8(..3) == 0);
    let mut lines = vec![INPUT.to_owned(), family.declaration.to_owned()];
    let words = [(has_players, "players one, two"), (is_misere, "misere"), (is_loopy, "loopy")];
    let more = [(has_players && is_scoring && random.bool(), family.payoff), (is_loopy, pick(random, family.circles))];
    lines.extend(words.into_iter().chain(more).filter(|(is_wanted, _)| *is_wanted).map(|(_, line)| line.to_owned()));
    for _ in 0..random.usize(1..4) {
        let [left, result, clauses, number] = Vec::from_iter(pick(random, family.rules).split(" ;"))[..] else {
            unreachable!()
        };
        let owner = if has_players { pick(random, &["", "one: ", "two: "]) } else { "" };
        let ending =
            format!("if ({number}) % (# + 2) == 1 then {} else", pick(random, &["win", "lose", "win", "draw"]));
        let ending = if !is_scoring && !is_plain && random.u8(..3) == 0 { &ending } else { "" };
        let gain = format!("gain {} * ({number}) - #", pick(random, &["1", "1", "-1", "900", "2 ** 28", "1e17"]));
        let again = format!("again ({number}) % 3 == 0");
        let [gain, again] = [(is_scoring, gain), (!is_plain && random.u8(..6) == 0, again)]
            .map(|(is_used, it)| if is_used { it } else { String::new() });
        lines.push(format!("{owner}{left} -> {ending}{result}{clauses} {gain} {again}"));
    }
    let mut asked = vec![if is_scoring { "score" } else { "wins" }, "loses"];
    asked.extend(
        ["winning_moves", "best_moves", "remoteness"]
            .into_iter()
            .filter(|&it| random.u8(..6) == 0 && !(is_scoring && it == "remoteness")),
    );
    let (start, mover) = (pick(random, family.starts), if has_players { pick(random, &["", ", m % 2"]) } else { "" });
    let value =
        (is_plain && !is_misere && random.bool() && !asked.contains(&"remoteness")).then(|| format!("value({start})"));
    lines.push(format!(
        "output {}",
        Vec::from_iter(asked.iter().map(|it| format!("{it}({start}{mover})")).chain(value)).join(", ")
    ));
    lines.extend(lines.iter().any(|line| line.contains("q(")).then(|| "q(z) -> q(z - t) for t in 1..2".to_owned()));
    // Loops are cut short only where they may be long.
    lines[0] = lines[0].replace("n in 1..40", pick(random, &["n in 1..40", "n in 1..400"]));
    let fill = |letter: char| match letter {
        '@' if has_players => "mover".to_owned(),
        '#' | '@' => random.u8(1..4).to_string(),
        _ => letter.to_string(),
    };
    let text: String = lines.join("\n").chars().map(fill).collect();
    // With nothing of the case in the rules, the states are shared.
    if random.u8(..3) > 0 { text } else { text.replace("0..5, k in", "0..5, own_k in").replace("[2][k]", "[2][own_k]") }
}

fn random_case(random: &mut Rng) -> String {
    let (n, m, k) =
        ([1, 40, random.usize(1..13), random.usize(1..13)][random.usize(..4)], random.usize(..6), random.usize(1..5));
    let (few, length) = (random.usize(1..4), random.usize(1..6));
    let mut some = |count: usize, gap: &str, item: &dyn Fn(&mut Rng) -> String| {
        Vec::from_iter((0..count).map(|_| item(random))).join(gap)
    };
    let parts = [
        format!("{n} {m} {k} {few}"),
        some(few, " ", &|it| it.u8(..4).to_string()),
        some(length, "", &|it| pick(it, &["a", "a", "b", "b", "c"]).into()),
        some(k, "", &|it| pick(it, &[".", ".", "x"]).into()),
        some(k, "", &|it| pick(it, &[".", ".", "x"]).into()),
        some(n, " ", &|it| it.i8(-9..10).to_string()),
        some(n, "", &|it| pick(it, &["a", "b"]).into()),
        some(2 * m, " ", &|it| it.usize(..=n).to_string()),
    ];
    parts.join(" ") + "\n"
}

/// A problem with those of some random cases on which its rules are sound and quick.
fn random_trial(random: &mut Rng) -> Option<Trial> {
    let (problem, mut cases, mut output) = (problem(&random_problem(random)), Vec::new(), String::new());
    for _ in 0..10 {
        let (case, budget) = (random_case(random), Budget::unlimited().with_steps(500_000));
        if let Ok(own) = by_definition(&problem, &format!("1 {case}"), &budget) {
            cases.push(case);
            output += &own;
        }
    }
    (cases.len() > 2).then(|| Trial { problem, input: format!("{}\n{}", cases.len(), cases.concat()), output })
}

fn check_random(language: Language, seed: u64, count: usize) {
    let count = std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(count, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(seed + count as u64);
    let trials = Vec::from_iter(std::iter::repeat_with(|| random_trial(&mut random)).flatten().take(count));
    trials.chunks(50).for_each(|some| check_all(some, language));
    let methods = Vec::from_iter(trials.iter().map(|trial| written(&trial.problem, language).unwrap().method));
    assert!(["table", "search", "retrograde"].iter().all(|method| methods.contains(method)), "{methods:?}");
}

#[test]
fn random_problems_in_python_agree_with_the_definition() {
    check_random(Language::Python, 1, 150);
}

#[test]
fn random_problems_in_cpp_agree_with_the_definition_and_have_no_undefined_behaviour() {
    check_random(Language::Cpp, 2, 30);
}

#[test]
fn random_problems_in_rust_agree_with_the_definition() {
    check_random(Language::Rust, 3, 40);
}
