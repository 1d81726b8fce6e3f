//! Patterns, sides, endings and scores. The answers come from a separate reading of the language in Python.

use grundy_core::Budget;
use grundy_rules::Rules;

use crate::ask;

const GAMES: &[(&str, &str, &str)] = &[
    (
        "position p(s: text); p(a + [x] + b + [y] + c) -> p(a + b + c) if x == y",
        r#"[winning_moves(p("abab")), value(p("aabba"))]"#,
        "[0, 0]",
    ),
    (
        "position p(xs: bag); p([1, x] + r) -> p(r + [x - 1])",
        "[winning_moves(p([1, 1, 2])), best_moves(p([1,1,3]))]",
        "[2, 2]",
    ),
    (
        "position p(xs: bag); p([x, y]) -> p([x]); p([]) -> nothing",
        "[best_moves(p([1, 1])), best_moves(p([])), best_moves(p([1,2,3]))]",
        "[2, 1, 0]",
    ),
    ("position p(xs: list); p(a + b) -> p(a) + p(b) if len(a) and len(b)", "value(p([1,2,3,4]))", "1"),
    ("position p(xs: list); p(a + b + c) -> nothing", "winning_moves(p([1,2,3]))", "10"),
    ("position p(xs: list, k); p(a + [0] + b, k) -> p(a + b, k - 1)", "winning_moves(p([0,0,3], 1))", "2"),
    (
        r#"fn best(s) = if len(s) == 0 then ("", 0) else [(t + s[0], k + 1) for (t, k) in [best(s[1..])]][0]
         position h(n)"#,
        r#"best("abc")"#,
        r#"["cba", 3]"#,
    ),
    (
        "fn part(s) = if len(s) == 0 then ([], []) else ([ord(s[0])] + part(s[1..])[0], [s[0]] + part(s[1..])[1])
         position h(n)",
        r#"part("ab")"#,
        r#"[[97, 98], ["a", "b"]]"#,
    ),
    (
        "fn least(s) = if len(s) < 2 then s else min(least(s[1..]), least(s[..<len(s) - 1])); position h(n)",
        r#"least("cab")"#,
        r#""a""#,
    ),
    (
        "fn w(n) = n == 0 or count(w(i) for i in 0..<n) % 2 == 0; position h(n)",
        "[w(i) for i in 0..5]",
        "[true, false, false, false, false, false]",
    ),
    (
        r#"param arcs = [(1, 2, "a"), (1, 3, "b"), (2, 3, "c")]
         position at(v, l: text)
         at(v, l) -> at(u, c) for (w, u, c) in edges_from(arcs, v) if c >= l"#,
        r#"[wins(at(1, "")), successors(arcs, 1) == [2,3], neighbours(arcs, 3) == [1,2]]"#,
        "[true, true, true]",
    ),
    (
        "param arcs = []
         position at(v, l: text)
         at(v, l) -> at(u, c) for (w, u, c) in edges_from(arcs, v) if c >= l",
        r#"wins(at(1, ""))"#,
        "false",
    ),
    (
        r#"param e = [["a", "b"], ["b", "c"]]; position at(s: text); at(s) -> at(t) for t in successors(e, s)"#,
        r#"[value(at(c)) for c in "abcd"]"#,
        "[0, 1, 0, 0]",
    ),
    (
        "param e = [[1,2],[1,3],[3,4]]; fn sg(v) = xor(sg(u) + 1 for u in children(e, v, 1)); position h(n)",
        "sg(1)",
        "3",
    ),
    ("param e = []; t(v) -> sum(t(u) for u in children(e, v, 1))", "value(t(1))", "1"),
    (
        r##"position b(g: grid); b(g) -> sum(b(r) for r in regions(h, "#")) for h in rotated_rewrites(g, "..", 2 * "#")"##,
        "value(b(grid(3,3)))",
        "0",
    ),
    (
        "position b(g: grid)
         b(g) -> b(g[..<r]) + b(g[r + 1..]) for r in 0..<height(g)
         b(g) -> b(transposed(drop(transposed(g), 0))) if width(g) > 1",
        r#"value(b("ab|cd|ef"))"#,
        "2",
    ),
    (
        r#"position b(g: grid); b(g) -> b(h) for (h, c) in [(put(g, 0, 0, "x"), "x")] if c not in g"#,
        r#"value(b("ab|cd"))"#,
        "1",
    ),
    ("position b(g: grid); b(g) -> b([row[1..] for row in g]) if g != [] and width(g)", r#"value(b("ab|cd"))"#, "0"),
    (
        "players a, b
         position p(x: int, y: int)
         p(x, y) -> p(x + dx, y + dy) for (dx, dy) in [(1, -1), (2, 0)] if x < 3 gain dy again dx == 2
         payoff p(x, y) = x * y",
        "[score(p(-2, 0)), score(p(-2,0), b), best_moves(2 * p(0,0))]",
        "[0, 2, 2]",
    ),
    (
        "players a, b
         misere
         loopy
         a: h(n) -> h((n + 1) % 5) if n
         b: h(n) -> if n == 3 then draw else h(n / 2) again n == 4",
        "[[remoteness(h(n), p), best_moves(h(n), p), draws(h(n), p)] for n in 0..4 for p in [a, b]]",
        "[[0, 0, 0], [1, 1, 0], [-1, 1, 1], [1, 1, 0], [-1, 1, 1], [-1, 1, 1], [-1, 1, 1], [-1, 1, 1], [2, 1, 0], [-1, 1, 1]]",
    ),
    ("h(n) -> h(n - 1)\n gain 2\n again n % 2\n if n < 9", "score(h(5))", "2"),
    ("param xs = []; h(n) -> h(n - a - b) if len(xs) == 2 let [a, b] = xs", "value(h(2))", "0"),
    ("fn r(n) = if n == 3 then win else h(n - 1); h(n) -> r(n)", "wins(h(4))", "false"),
    ("h(n) -> [win, lose, h(n - 1)][n % 3]", "[wins(h(i)) for i in 0..4]", "[true, false, true, true, false]"),
    ("h(n) -> h(number(drop(text(n), i))) for i in 0..<len(text(n)) if n > 9", "value(h(1234))", "1"),
    ("position p(xs: bag); p(xs) -> p([x - y for (x, y) in choices([xs, [1]])]) if len(xs)", "value(p([3,4]))", "1"),
    ("left: h(n) -> h(n - 1); right: h(n) -> h(n - 2)", "value(h(5))", "2"),
    ("fn text(n) = n - 1; param width = 1; grid(n) -> grid(text(n)) if width", "value(grid(3))", "1"),
    (
        "players a, b; a: h(n) -> h(n - 1); a big: h(n) -> h(n - 3); h(n) -> h(n - 2) if mover == b",
        "[[wins(h(n), p) for n in 0..4] for p in [a, b]]",
        "[[false, true, true, true, true], [false, false, true, false, false]]",
    ),
    (
        "h(n) -> h(n - 1); h(n) -> win if n == 2",
        "[wins(h(a) + h(1)) for a in 0..4]",
        "[true, false, true, true, false]",
    ),
    (
        "h(n) -> h(n - t) for t in 1..2",
        "[[remoteness(h(n)), best_moves(h(n)), draws(h(n))] for n in 3..4]",
        "[[2, 2, 0], [3, 1, 0]]",
    ),
    ("players a, b; a: h(n) -> h(n - 1); b: h(n) -> h(n - 2)", "winning_tuples(2, h(n) for n in 0..3)", "12"),
];

#[test]
fn games_have_their_answers() {
    for (rules, question, answer) in GAMES {
        assert_eq!(ask(rules, question).as_deref(), Ok(*answer), "{rules}");
    }
}

#[test]
fn the_words_of_the_conventions_are_not_reserved() {
    for word in ["win", "lose", "draw", "mover", "gain", "again", "players", "payoff", "loopy", "text", "int", "score"]
    {
        for (rules, question) in [
            ("h(n) -> h(n - 1)\nW: h(n) -> h(n - 2)", "value(h(5))"),
            ("h(n) -> h(n - 1)\nW(n) -> W(n - t) for t in 1..2", "value(W(5))"),
            ("param W = 2\nh(n) -> h(n - t) for t in 1..W", "value(h(5))"),
            ("fn W(n) = 1..n\nh(n) -> h(n - t) for t in W(2)", "value(h(5))"),
            ("h(W) -> h(W - t) for t in 1..2 if W\nclaim W == W", "value(h(5))"),
            ("h(n) -> h(n - W) for W in 1..2 if W", "value(h(5))"),
        ] {
            let rules = rules.replace('W', word);
            assert_eq!(ask(&rules, &question.replace('W', word)).as_deref(), Ok("2"), "{rules}");
        }
        let rules = Rules::from_text(&format!("position h(n); claim wins(h({word}))")).unwrap();
        assert_eq!(rules.claims()[0].question.free_names(), [word]);
    }
}

#[test]
fn labels_that_look_like_sides_get_a_remark() {
    let remark = |rules: &str| Rules::from_text(rules).unwrap().remark();
    let rules = "left: h(n) -> h(n - 1); right: h(n) -> h(n - 2)";
    assert!(remark(rules).unwrap().contains("players left, right"));
    assert_eq!(remark(&format!("players left, right; {rules}")), None);
}

#[test]
fn a_number_in_a_pattern_is_no_constant_to_vary() {
    let rules = Rules::from_text("position p(xs: list); p([100] + rest) -> p(rest)").unwrap();
    assert_eq!(rules.constants(&Budget::unlimited()), Ok(Vec::new()));
}
