//! Texts, grids, graphs and tuples. The answers come from a separate reading of the language in Python.

use grundy_core::{Budget, Source};
use grundy_rules::Rules;

use crate::{NIM, ask};

const EXPRESSIONS: &[(&str, &str)] = &[
    (r#"[follow(s, "ba", [[1, 0], [2, 0], [2, 2]]) for s in ["", "ab", "ba", "abba"]]"#, "[0, 1, 0, 2]"),
    (
        r#"["ab" + 'c', 2 * "ab", "ab" * 0, "abc"[1], put("abc", 1, "xy"), drop("abc", 0)]"#,
        r#"["abc", "abab", "", "b", "axyc", "bc"]"#,
    ),
    (
        r#"[sorted("bca"), reversed("abc"), distinct("abab"), min("bca"), max("ab", "b"), join(c + c for c in "ab")]"#,
        r#"["abc", "cba", "ab", "a", "b", "aabb"]"#,
    ),
    (
        r#"["abcd"[1..], "abcd"[..1], "abcd"[..<1], "abcd"[1..2], "ab"[2..], "ab"[5..<5], "ab"[..]]"#,
        r#"["bcd", "ab", "a", "bc", "", "", "ab"]"#,
    ),
    (
        r#"["bc" in "abc", "ac" in "abc", "" in "", "ab" < "b", "a" < "ab", [1, 2] < [1, 3], "a" in ["ab"]]"#,
        "[true, false, true, true, true, true, false]",
    ),
    (r#"[split("a..b.", "."), split("", "."), split("aaa", "aa")]"#, r#"[["a", "", "b", ""], [""], ["", "a"]]"#),
    (
        r#"[ord("a"), number("012"), number("-ff", 16), number([1, 0, 1], 2), number(""), gcd([12, 18]), gcd([])]"#,
        "[97, 12, -255, 5, 0, 6, 0]",
    ),
    ("[text(0), text(-12), text(255, 16), text(5, 2)]", r#"["0", "-12", "ff", "101"]"#),
    (
        "[digits(0), digits(120), digits(100, 60), distinct([2, 1, 2]), [1, 2, 3][1..]]",
        "[[0], [1, 2, 0], [1, 40], [2, 1], [2, 3]]",
    ),
    (
        "[subsets([1, 2, 1]), subsets([1, 2, 3], 2), subsets([1], 2), choices([[1, 2], [3, 4]]), choices([]), choices([[]])]",
        "[[[], [1], [2], [1], [1, 2], [1, 1], [2, 1], [1, 2, 1]], [[1, 2], [1, 3], [2, 3]], [], [[1, 3], [1, 4], [2, 3], [2, 4]], [[]], []]",
    ),
    (r#"[subsets("abc", 2), [join(c) for c in choices(["ab", "c"])]]"#, r#"[["ab", "ac", "bc"], ["ac", "bc"]]"#),
    (r#"choices([[1, 2], "a"])"#, r#"[[1, "a"], [2, "a"]]"#),
    (
        r#"[grid("ab|cd"), grid(2, 1), transposed(grid("abc|def")), put(grid("ab|cd"), 1, 0, "x"), grid(["a", "b"])[1..]]"#,
        r#"[["ab", "cd"], [".", "."], ["ad", "be", "cf"], ["ab", "xd"], ["b"]]"#,
    ),
    (
        r#"[height(grid(2, 3)), width(grid(2, 3)), width(grid([])), "c" in grid("ab|cd"), "bc" in grid("ab|cd"), grid("a") == []]"#,
        "[2, 3, 0, 1, 0, 0]",
    ),
    (r#"[cell(grid("ab|cd"), r, 1) for r in -1..2]"#, r#"["", "b", "d", ""]"#),
    (r#"cells(grid("ab|ca"), "ac")"#, "[[0, 0], [1, 0], [1, 1]]"),
    (
        r##"[rewrites("...", "..", "#?"), rewrites("a.b", "?.", ".?"), rewrites("a", "aa", "bb"), rotated_rewrites("xox", "xo", ".x")]"##,
        r##"[["#..", ".#."], ["..b"], [], [".xx", "xx."]]"##,
    ),
    (
        r##"[rewrites(grid("..|.."), ".|.", "a|b"), rotated_rewrites(grid("..|.#"), "..", "xx")]"##,
        r##"[[["a.", "b."], [".a", ".b"]], [["xx", ".#"], ["x.", "x#"]]]"##,
    ),
    (
        r##"[regions(grid("a#b|#cd"), "#"), regions(grid("a#|#c"), "#", 8), regions(grid("#"), "#")]"##,
        r##"[[["a"], ["#b", "cd"]], [["a#", "#c"]], []]"##,
    ),
    (
        "[f for e in [[[1, 3], [1, 2], [4, 1], [1, 2]]] for f in [successors(e, 1), neighbours(e, 1), children(e, 1, 4)]]",
        "[[2, 3], [2, 3, 4], [2, 3]]",
    ),
    ("edges_from([[1, 3, 7], [2, 1, 8], [1, 3, 9]], 1)", "[[1, 3, 7], [1, 3, 9]]"),
    ("[a * b + c for ((a, b), c) in [((2, 3), 4)] let [x] = [a] if x]", "[10]"),
    (r#"[n * s for (n, s) in sorted([(2, "a"), (1, "b")])]"#, r#"["b", "aa"]"#),
    (r#"[(c in g, len(c), "x" in names) for (g, c, names) in [(grid("ax"), "x", ["xy"])]]"#, "[[1, 1, 0]]"),
    (r#"[len(path + [1]) for (g, path) in [(grid("a"), [])]]"#, "[1]"),
    (r#"[len(rows) for rows in [grid("a"), ["b", "cd"]]]"#, "[1, 2]"),
    (r#"[x for (x, y) in [if n then (n, "a") else (0, "") for n in 0..1]]"#, "[0, 1]"),
];

#[test]
fn expressions_have_their_values() {
    for (question, answer) in EXPRESSIONS {
        assert_eq!(ask(NIM, question).as_deref(), Ok(*answer), "{question}");
    }
}

/// A function that the rules do not call is first checked with arguments of no known type.
#[test]
fn a_function_for_questions_takes_any_type() {
    for (body, arguments, answer) in [
        (r#"min(x, y) + "c""#, r#""b", "a""#, r#""ac""#),
        ("len(max(x)) + len(min(y, [1]))", r#"["ab"], []"#, "2"),
        (r#"if x then (x, "a") else (0, y)"#, r#"1, "b""#, r#"[1, "a"]"#),
        ("count(x) + y", "[true, false], 1", "2"),
        (r#"[c + "b" for (u, v, c) in edges_from(x, y)]"#, r#"[(1, 2, "a")], 1"#, r#"["ab"]"#),
        ("children(x, y, 1)", "[[1, 2]], 1", "[2]"),
        (r#"(1, "a") in choices(x) or y"#, r#"[[1], "a"], false"#, "true"),
    ] {
        let rules = format!("{NIM}; fn f(x, y) = {body}");
        assert_eq!(ask(&rules, &format!("f({arguments})")).as_deref(), Ok(answer), "{body}");
    }
}

#[test]
fn what_is_shown_parses_back() {
    for (field, given, shown) in [
        ("int", "-3", "-3"),
        ("text", r#"'"' + "'＂ #""#, r#""" + '"' + "'＂ #""#),
        ("grid", r#"["ab", "cd"]"#, r#""ab|cd""#),
        ("grid", r#"["|"]"#, r#"["|"]"#),
        ("grid", "grid(0, 0)", "[]"),
        ("grid", "grid(2, 0)", r#""|""#),
        ("bag[int]", "[1, -1]", "[-1, 1]"),
        ("bag[bag]", "[[2, 1], []]", "[[], [1, 2]]"),
        ("list[bag[text]]", r#"[["b", "a"]]"#, r#"[["a", "b"]]"#),
        ("bag[grid]", r#"["b|b", "a"]"#, r#"[["a"], ["b", "b"]]"#),
        ("list[grid]", r#"[grid(0, 0), "a"]"#, r#"[[], ["a"]]"#),
    ] {
        let rules = format!("position p(x: {field})");
        assert_eq!(ask(&rules, &format!("p({given})")), Ok(format!("p({shown})")));
        assert_eq!(ask(&rules, &format!("p({given}) == p({shown})")).as_deref(), Ok("true"), "{shown}");
    }
}

#[test]
fn a_text_overrides_a_grid() {
    let source = Source::new("rules", "param g = grid(1, 1) if width(g) < 3; position h(n)");
    let with = |text: &str| Rules::new(source.clone(), &[("g".into(), text.into())], &Budget::unlimited());
    let rules = with(r#""ab|cd""#).unwrap();
    assert_eq!(rules.show(&rules.params()[0].value).to_string(), r#"["ab", "cd"]"#);
    assert!(with(r#""abc""#).unwrap_err().message().contains("does not meet"));
}
