//! Every built-in function, every form of input, and users' names and texts.

use crate::running::{check_all, run_all};
use crate::{LANGUAGES, Trial};

const VALUES: &str = "
    h(n) -> h(n - t) for t in 1..2
    fn fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)
    fn both(p) = p + h(1)
    fn asks(n) = wins(both(h(n)))
    cases in 1..9
    input x in -50..50, y in 1..30, xs[0..5] in -9..9, s[1..6] of 'abc', r in 1..3, g[r][3] of '.#o', m in 0..6
    input edges[m][2] in 1..4, arcs[m] = (u in 1..3, v in u..4, c of 'ab')";

const CASES: &str = "4
    -17 12 4 3 -1 3 0 abcab 2 .#o o.. 4 1 2 2 3 1 4 2 3 1 2 a 1 3 b 2 2 a 1 2 b
    0 1 0 a 1 ### 0
    50 30 5 9 9 -9 0 1 ccbbaa 3 .o. #.# o#. 2 4 4 3 1 3 4 b 3 3 b
    7 29 1 2 ba 3 ... ... ... 1 2 1 1 1 a";

const OUTPUTS: &[&str] = &[
    "x / y, x % y, x / -y, x % -y, -x, - -x, x * -2, x ** 2, (-2) ** y, x & y, x | y, x ^ y, x << 3, x >> 2, 1 << y, x >> 9 * y
    output abs(x), isqrt(y), popcount(x), bit_length(x), lowbit(x), trailing_zeros(y), gcd(x, y), gcd(xs), min(x, y), max(x, 3)
    output is_prime(x), divisors(y), prime_factors(y), primes(y), digits(y, 3), number(digits(y)), text(x, 7), number(text(x, 16), 16)
    output (x ** 40 + 3 ** y * y - sum(i ** y for i in 1..3)) % 1000000007, (if x > 0 then 100000 else 1) * 100000, x + (y > 3)
    output 1 <= y * y < 200, not x > 0 or y > 2 and x != 7, x in 1..y, x in xs, y in [1, 12, x], fib(y), case, asks(y)",
    "sorted(xs), reversed(xs), distinct(xs), xs + [x] + [], xs[1..], xs[..<-1], xs[[0 for z in xs]], 2 * xs, mex(xs), xor(xs), len(1..x)
    output if len(xs) > 0 then put(xs, 0, y) + drop(xs, len(xs) - 1) + [min(xs), max(xs)] else [], any(z > 2 for z in xs), all(z > 0 for z in xs)
    output subsets(xs, 2), len(subsets(xs)), choices([xs, [1, 2]]), choices((s, [y, 5])), [z > 0 for z in xs], xs < [3], xs == []
    output i, z, sum(xs[..i]), (z, s) for i in 0..<len(xs) let z = xs[i] if z != 0
    output sorted([(z, s[0]) for z in xs]), max([[z, 1] for z in xs + [0]]), [[1], []], [[]], 1..r, (1..y)[r - 1] let none = []",
    "s[0], s[1..], s + 'x', 'x' + s[0], sorted(s), reversed(s), distinct(s), put(s, 0, 'z'), put(s, 0, 'zz'), drop(s, 0), r * s
    output follow(s, 'cab', [[0, 1, 2], [2, 2, 0], [1, 0, 1]]), follow(s[0], 'abc', [[0, r, y]]), follow('', 'a', [[r]])
    output 'ab' in s, s[0] in 'ab', s < 'b', s[0] < 'b', s == 'a', ord(s[0]), join(split(s, 'b')), join(z + z for z in s), subsets(s, 2), min(s)
    output g, transposed(g), height(g), width(g), cell(g, 1, 1), cell(g, 2, 1) == '.', cell(g, 5, 0) == '', cells(g, '.o'), '..' in g, 'o' in g
    output put(g, 0, 1, 'x'), grid(r, 2), grid(s + '|' + s), rewrites(g, '.?', 'x?'), rotated_rewrites(g, '.o', 'xx'), rewrites(s, 'a', 'z')
    output regions(g, '#'), regions(g, '#', 8), choices([s, 'xy'])",
    "v, successors(edges, v), neighbours(edges, v), children(edges, v, 1), edges_from(edges, v), edges_from(arcs, v) for v in 1..4
    output u + v, c, successors([[1, u], [1, v]], 1) for (u, v, c) in arcs
    output losing_tuples(3, h(i) for i in 0..y), winning_tuples(y, h(i) for i in 0..4) % 1000, losing_bags(r, h(i) for i in 0..y), winning_bags(2, h(i) + h(1) for i in 0..r)
    output sum(value(p) for p in [h(y), both(h(r))]), wins(p), winning_moves(3 * p + nothing) let p = if x > 0 then h(y) else both(h(m))",
];

#[test]
fn every_function_means_what_it_does_in_the_rules() {
    let cases = CASES.replace("-17 12", "-17 6").replace("7 29", "7 5").replace("50 30", "50 7");
    let trial = |outputs: &&str| {
        Trial::new(&format!("{VALUES}\noutput {outputs}"), if outputs.contains("tuples") { &cases } else { CASES })
    };
    let trials = Vec::from_iter(OUTPUTS.iter().map(trial));
    LANGUAGES.into_iter().for_each(|language| check_all(&trials, language));
}

#[test]
fn every_form_of_input_is_read_and_every_name_and_text_stays_what_it_is() {
    let game = "h(n) -> h(n - 1)";
    let names = "int class main table state data size move len range std i solve list_moves NULL errno None größe k_ __x self known";
    let [items, numbers] =
        ["NAME in 0..9", "7"].map(|form| Vec::from_iter(names.split(' ').map(|it| form.replace("NAME", it))));
    let trials = [
        Trial::new(
            &format!("{game}; cases until end; input n in 0..9, s[n] of 'ab'; output case, s + '!'"),
            "2 ab\r\n0\r\n1 b\r\n",
        ),
        Trial::new(
            &format!("{game}; cases until n == 0 and m == 0; input n in 0..9, m in 1..9; output wins(h(n + m))"),
            "0 1 2 2 0 0",
        ),
        Trial::new(
            "param k = 1; param steps = [k, 2 * k]; h(n) -> h(n - t) for t in steps; input k in 1..9; cases in 1..9
            input who of ['Ann', 'Bo'], n in [3, 50], rows[2][0..2] in 1..9; output who, value(h(n)), rows",
            "2 2 Ann 3 0 2 8 9 Bo 50 1 1 0",
        ),
        Trial::new(
            &format!("{game}; input n in 1..1e30; output n * 7 - 1e29, n / -3"),
            "999999999999999999999999999999",
        ),
        Trial::new(
            &format!(
                "fn move(x) = len(x); fn count(x, y, z) = x; {game}; input {}; output {}, move([i]), count(1, 2, 3)",
                items.join(", "),
                names.replace(' ', ", ")
            ),
            &numbers.join(" "),
        ),
        Trial::new(
            "new(this, type) -> new(this - def, type) for def in 1..2 # */ \\
            input n in 0..9; output '\"); exit(1); //', \"'\", '\\', '??/', '%s{}', '$NAME', 'result_of(', if wins(new(n, 0)) then 'Да' else '否 😀'",
            "3",
        ),
    ];
    LANGUAGES.into_iter().for_each(|language| check_all(&trials, language));
}

#[test]
fn a_number_that_no_range_bounds_stops_the_program_rather_than_overflow() {
    let trials = [Trial::new(
        "fn f(n) = if n == 0 then 1 else 1000 * f(n - 1); h(n) -> h(n - 1); input n in 0..99; output f(n)",
        "60",
    )];
    check_all(&trials, LANGUAGES[1]);
    for (program, run) in [LANGUAGES[0], LANGUAGES[2]].into_iter().flat_map(|language| run_all(&trials, language)) {
        assert!(program.contains("Warning: some numbers are not shown to fit"), "{program}");
        assert!(
            !run.status.success()
                && run.stdout.is_empty()
                && String::from_utf8_lossy(&run.stderr).contains("too large"),
            "{run:?}"
        );
    }
}
