use crate::{NIM, ask};

/// Rules, the line and column of the fault, and words that the message must hold. Each is asked `value(h(5))`.
const BAD_RULES: &[(&str, (usize, usize), &str)] = &[
    ("# only a comment", (1, 1), "no rules"),
    ("\n\nh(n) -> h(n - 1\n", (3, 10), "never closed"),
    ("h(n) -> h(n - 1]", (1, 16), "close it with `)`"),
    ("param kay = 1\nh(n) -> h(n - kya)", (2, 15), "did you mean `kay`"),
    ("heap(n) -> haep(n - 1)", (1, 12), "did you mean `heap`"),
    ("h(n) -> h(n - 1, 2)", (1, 9), "1 field"),
    ("h(n) -> nothing\nh(a, b) -> nothing", (2, 1), "1 field"),
    ("h(n) -> n - 1", (1, 9), "expected a position"),
    ("h(n) -> h(n - 1) if n % 2 = 0", (1, 27), "write `==`"),
    ("h(n) -> h(n - 1) for t in n", (1, 27), "range or a list"),
    ("h(n) -> h(n - t) for t in range(n)", (1, 27), "a..<b"),
    ("h(n) -> h(n - 0.5)", (1, 15), "whole number"),
    ("h(n) -> h(n - 10^9)", (1, 15), "10**9"),
    ("h(n) -> h(2n)", (1, 11), "needs `*`"),
    ("h(n) -> h(n²)", (1, 12), "`²`"),
    ("h(n) -> h(0) if n > 1 else h(1)", (1, 23), "if c then a else b"),
    ("h(n) ->\n h(n - 1)", (1, 8), "ends with its line"),
    ("h(n + 1) -> h(n)", (1, 7), "plain names"),
    ("h(n, n) -> nothing", (1, 6), "declared twice"),
    ("param k = 1; fn k() = 2; position h(n)", (1, 17), "declared twice"),
    ("a: h(n) -> nothing\na: h(n) -> nothing", (2, 1), "declared twice"),
    ("param a = b; param b = a; position h(n)", (1, 24), "defined by itself"),
    ("parma k = 1", (1, 7), "did you mean `param`"),
    ("n -> n - 1", (1, 3), "a rule looks like"),
    ("h(n) -> h(n - 1), h(n - 2)", (1, 17), "one rule for each choice"),
    ("position h(n); fn unused(x) = y", (1, 31), "unknown name `y`"),
    ("h(n) -> h(0) if wins(h(1))", (1, 17), "questions and claims"),
    ("h(n) -> h(n / 2) if n % 2 == 0\nh(n) -> h(n - 1)", (1, 1), "h(0) -> h(0)"),
    ("h(n) -> b(n)\nb(n) -> h(n) if n == 5", (2, 1), "h(5) -> b(5) -> h(5)"),
    ("h(n) -> h((n + 1) % 100)", (1, 1), "(88 more)"),
    ("h(n) -> h(1 / (n - 5))", (1, 11), "division by zero, in a move of h(5)"),
    ("h(n) -> h(n - [1, 2][n])", (1, 15), "index 5 is out of range"),
    ("h(n) -> (0 - n) * h(0)", (1, 9), "negative number of copies"),
    ("position h(n) if 1 / (n - 5)", (1, 18), "condition of h(5)"),
    ("fn f(x) = f(x + 1)\nh(n) -> h(f(n))", (1, 11), "recurses too deeply"),
    ("fn f(x) = f([x])\nh(n) -> h(f(n))", (1, 13), "nested too deeply"),
    ("h(n) -> h(n % 3 + 1)", (1, 1), "`loopy`"),
    ("h(n) -> h(n - 1 - mover)", (1, 19), "players alice, bob"),
    ("players a; h(n) -> nothing", (1, 10), "name both"),
    ("players a, a; position h(n)", (1, 12), "declared twice"),
    ("players a, b, c; position h(n)", (1, 13), "exactly two"),
    ("players a, b; c take: h(n) -> nothing", (1, 15), "not a player"),
    ("players a, b; fn f() = mover; position h(n)", (1, 24), "only in a rule"),
    ("h(n) -> h(n - 1) + win", (1, 20), "never in a sum"),
    ("h(n) -> 2 * draw", (1, 13), "never in a sum"),
    ("h(n) -> nothing gain 1 gain 2", (1, 29), "twice"),
    ("h(n) -> nothing gain 1; misere", (1, 25), "scoring game"),
    ("h(n) -> nothing gain 1; loopy", (1, 25), "scoring game"),
    ("h(n) -> win gain 1", (1, 9), "scoring game"),
    ("position h(n); payoff h(n) = 1", (1, 23), "two named sides"),
    ("players a, b; position h(n); payoff h() = 1", (1, 37), "1 field"),
    ("param k = 0 if k > 0; position h(n)", (1, 16), "does not meet"),
    ("position h(n: string)", (1, 15), "not a type"),
    ("h([x] + rest) -> nothing", (1, 3), "declare the field"),
    (r#"position h(g: grid); h(a + "x") -> nothing"#, (1, 24), "rewrites"),
    ("position h(xs: bag); h(a + [x] + b) -> nothing", (1, 24), "only one stretch"),
    ("position h(xs: list); h([x, x]) -> nothing", (1, 29), "occurs twice"),
    (r#"position h(xs: list); h("a") -> nothing"#, (1, 25), "this is a text"),
    ("position h(xs: bag[list]); h([(a, b)]) -> nothing", (1, 31), "let [a, b]"),
    ("h(n) -> h(a) let [a, b] = [n]", (1, 18), "length 2"),
    (r#"h(n) -> h(a) let (a, b, c) = (n, "x")"#, (1, 18), "takes 3 items"),
    (r#"h(n) -> h(len("ab))"#, (1, 15), "never closed"),
];

#[test]
fn faults_in_rules_name_their_place_and_cause() {
    for (rules, place, words) in BAD_RULES {
        let error = ask(rules, "value(h(5))").unwrap_err();
        assert!(error.message().contains(words), "{rules}\n{error}");
        assert_eq!(
            error.place().map(|at| (at.source.as_str(), (at.line, at.column))),
            Some(("rules", *place)),
            "{error}"
        );
    }
}

const BAD_QUESTIONS: &[(&str, &str)] = &[
    ("value(heap(-1))", "negative field"),
    ("wins(0 * heap(-1))", "does not exist"),
    ("[heap(-1)]", "does not exist"),
    ("value(3)", "expected a position"),
    ("2 ** 2 ** 60", "too large"),
    ("1 << 1e18", "too large"),
    ("1e99999999999", "too large"),
    ("2 ** -1", "negative exponent"),
    ("1 >> -1", "negative shift"),
    ("min([])", "empty"),
    ("isqrt(-1)", "negative"),
    ("divisors(0)", "zero"),
    ("[1, 2][0..2]", "out of range"),
    ("[1, 2][-1]", "out of range"),
    ("count(x for x in 1..3)", "only clauses"),
    ("losing_bags(-1, [heap(1)])", "negative"),
    ("", "expected a number"),
    (r#"grid("ab|c")"#, "differ in length"),
    (r#"put(grid("a|b"), 0, "xy")"#, "differ in length"),
    ("grid(-1, 1)", "negative"),
    (r#"rewrites("ab", "a", "bb")"#, "differ in shape"),
    (r#"regions("a", "xy")"#, "one letter"),
    (r##"regions("a", "#", 6)"##, "4 directions"),
    (r#"ord("")"#, "one letter"),
    (r#"follow("ab", "a", [[0]])"#, "no column"),
    (r#"follow("aa", "a", [[1]])"#, "index"),
    (r#"split("a", "")"#, "empty mark"),
    (r#"number("1x")"#, "not a number"),
    ("text(1, 99)", "2 to 36"),
    ("digits(-1)", "negative"),
    ("subsets([1], -1)", "negative"),
    (r#"drop("ab", 2)"#, "out of range"),
    (r#""ab"[1..2]"#, "out of range"),
    ("successors([[1]], 1)", "two ends"),
    (r#""a" + 1"#, "text(n)"),
    (r#"(1, (2, "a"))"#, "mixed itself"),
    (r#"[x for x in (1, "a")]"#, "differ in type"),
    ("count(y > 0 for x in 1..3)", "unknown name `y`"),
    ("win", "wins(...)"),
    ("wins(heap(1), 0)", "two named sides"),
    ("score(heap(1))", "no score"),
];

#[test]
fn faults_in_questions_point_into_the_question() {
    for (question, words) in BAD_QUESTIONS {
        let error = ask(NIM, question).unwrap_err();
        assert!(error.message().contains(words), "{question}\n{error}");
        assert_eq!(error.place().map(|at| at.source.as_str()), Some("question"), "{question}");
    }
}

#[test]
fn a_fault_in_a_function_points_into_the_rules() {
    let error = ask("position h(n)\nfn f(x) = 1 / x", "f(0)").unwrap_err();
    assert_eq!(error.place().map(|at| (at.source.as_str(), at.line)), Some(("rules", 2)));
}

#[test]
fn only_normal_play_has_values() {
    for (more, words) in [
        ("; misere", "misère"),
        ("; loopy", "`loopy`"),
        (" gain 1", "scoring"),
        (" again m", "`again`"),
        ("; heap(n) -> win", "`win`"),
    ] {
        assert!(ask(&format!("{NIM}{more}"), "value(heap(1))").unwrap_err().message().contains(words), "{more}");
    }
}
