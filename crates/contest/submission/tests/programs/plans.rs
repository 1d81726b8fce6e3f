//! Which plan a problem gets, and what its heading says.

use grundy_export::Language;

use crate::running::check_all;
use crate::{LANGUAGES, Trial, problem, written};

const ENDS: &str =
    "param x = [1]; row(i, j) -> row(i + 1, j) if i < j gain x[i]; row(i, j) -> row(i, j - 1) if i < j gain x[j - 1]";

fn cpp(text: &str) -> grundy_submission::Source {
    written(&problem(text), Language::Cpp).unwrap()
}

#[test]
fn a_table_is_planned_only_where_every_cell_is_safe() {
    let input = "input n in 1..50, x[n] in 1..9; output score(row(0, n))";
    assert_eq!(cpp(&format!("{ENDS}; {input}")).method, "table");
    // Play never reaches an odd `j - i` here, and in those cells the rule divides by 0.
    let even = "param x = [1]; row(i, j) -> row(i + 2, j) if i + 1 < j gain 6 / ((j - i + 1) % 2)";
    assert_eq!(cpp(&format!("{even}; {}", input.replace("0, n", "0, 2 * n"))).method, "search");
    let by_input = "param e = [[1, 2]]; at(v) -> at(u) for u in successors(e, v); input e[9][2] in 1..9 acyclic; output wins(at(1))";
    assert_eq!(cpp(by_input).method, "search");
    assert_eq!(cpp(&format!("loopy; {by_input}")).method, "retrograde");
}

#[test]
fn the_integers_are_as_wide_as_the_ranges_need() {
    let stored = |most: &str| {
        let text = cpp(&format!("{ENDS}; input n in 1..50, x[n] in 1..{most}; output score(row(0, n))")).text;
        text.split("using Stored = ").nth(1).unwrap().split(';').next().unwrap().to_owned()
    };
    assert_eq!(
        ["1", "100", "1e6", "1e9", "1e18"].map(stored),
        ["signed char", "short", "int", "long long", "__int128"]
    );
}

#[test]
fn a_cost_that_is_too_high_gets_a_warning_for_its_language() {
    let with_limit =
        |most: &str| problem(&format!("{ENDS}; input n in 1..{most}, x[n] in 1..9; output score(row(0, n))"));
    let warned =
        |most: &str| LANGUAGES.map(|language| !written(&with_limit(most), language).unwrap().warnings.is_empty());
    assert_eq!(["300", "5000", "1e5"].map(warned), [[false; 3], [false, true, false], [true; 3]]);
    assert!(
        cpp(&format!("{ENDS}; input n in 1..9, x[n] in 1..9; output score(row(0, n))"))
            .text
            .starts_with("// Status: computed\n// Cost")
    );
}

#[test]
fn long_ranges_of_moves_and_long_sums_take_no_loop() {
    for text in [
        "param a = [1]; at(i) -> at(j) for j in i + 1..len(a) gain sum(a[..<j]); input n in 1..1e6, a[n] in -9..9; output score(at(0))",
        "misere; position p(xs: list); p(u + [x] + v) -> p(u + [y] + v) for y in 0..<x; input n in 1..2, a[n] in 0..5000; output wins(p(a))",
        "p(x, y) -> p(x - t * a, y - t * b) for (a, b) in [(1, 0), (0, 1), (1, 1)] for t in 1..x + y; input n in 0..5000; output wins(p(n, n))",
        "param k = 1; param a = [1]; at(i) -> at(i + t) for t in 1..k if i + t <= len(a) gain sum(a[i..<i + t])
         input n in 1..1e6, k in 1..n, a[n] in -9..9; output score(at(0))",
    ] {
        let source = cpp(text);
        assert!(
            ["line1", "window1"].iter().any(|it| source.text.contains(it)) && source.warnings.is_empty(),
            "{}",
            source.text
        );
    }
}

#[test]
fn a_list_of_heaps_is_a_table_of_one_item() {
    let nim = "position p(xs: list); p(u + [x] + v) -> p(u + [y] + v) for y in 0..<x
        input n in 1..2, a[n] in 0..5000; output wins(p(a))";
    let source = cpp(nim);
    assert_eq!((source.method, source.warnings.len()), ("table", 0));
    assert!(source.cost.contains("5001 positions, 5.0e7 steps and 1 MB"), "{}", source.cost);
    // Misère play has no values to add, so its table is of whole lists.
    let whole = cpp(&format!("misere; {nim}")).cost;
    assert!(whole.contains("2.5e7 positions, 4.5e8 steps and 101 MB"), "{whole}");
    LANGUAGES
        .into_iter()
        .for_each(|language| check_all(&[Trial::new(nim, "2 7 7"), Trial::new(nim, "2 6 3")], language));
}

#[test]
fn runs_and_regions_are_solved_apart() {
    let trials = [
        (
            "position p(s: text); p(u + 'II' + v) -> p(u + 'XX' + v); p(u + 'I' + v) -> p(u + 'X' + v)",
            "s[1..300] of 'IX'",
            "IIXIII X IIIIXIIIIXI",
        ),
        ("position p(s: text); p(u + 'ab' + v) -> p(u + 'ca' + v)", "s[1..99] of 'abc'", "abbcabab c aabbbcbab"),
        (
            "position p(g: grid); p(g) -> p(h) for h in rotated_rewrites(g, '..', 'xx')",
            "s[3][4] of '.x'",
            "..x. ..x. x... .... .... .... x.x. .x.x ....",
        ),
    ];
    let trials = trials.map(|(rules, item, input)| {
        Trial::new(&format!("{rules}; cases until end; input {item}; output value(p(s))"), input)
    });
    assert!(
        trials.iter().all(|trial| written(&trial.problem, Language::Cpp).unwrap().text.contains("runs or regions"))
    );
    LANGUAGES.into_iter().for_each(|language| check_all(&trials, language));
}

#[test]
fn a_long_play_needs_no_deep_stack() {
    let chain = "param next = [0]; at(i) -> at(next[i]) if i > 0; input n in 1..2e5, next[n] in 0..<n";
    let input = format!("100000 0 {}", Vec::from_iter((0..99_999).map(|it| it.to_string())).join(" "));
    let trials = ["wins(at(n - 1))", "value(at(n - 1))", "wins(at(n - 1)); loopy"].map(|asked| {
        let (problem, output) =
            (problem(&format!("{chain}; output {asked}")), if asked.starts_with('w') { "true" } else { "1" });
        Trial { problem, input: input.clone(), output: output.to_owned() }
    });
    LANGUAGES.into_iter().for_each(|language| check_all(&trials, language));
}

#[test]
fn what_cannot_be_written_is_out_of_reach() {
    let long = format!("output {:?}[n]", Vec::from_iter(0..20_000));
    for (rest, cause) in [
        ("fn many(k) = if k == 0 then nothing else h(k) + many(k - 1); output wins(many(n))", "calls itself"),
        ("output h(n) == h(2)", "positions are compared"),
        ("output wins([h(1), h(2)][n % 2])", "positions are compared"),
        ("output len('ä' * n)", "outside ASCII"),
        ("output n * 1e60", "126 bits"),
        (&long, "64 KB"),
    ] {
        let stop = written(&problem(&format!("h(n) -> h(n - 1); input n in 0..9; {rest}")), Language::Cpp).unwrap_err();
        assert!(stop.stop_reason().is_some() && stop.to_string().contains(cause), "{stop}");
    }
}

#[test]
fn the_cost_counts_lists_and_sieves_and_says_what_it_leaves_out() {
    let source = |rest: &str| cpp(&format!("h(n) -> h(n - 1); input n in 1..1e8; {rest}"));
    for rest in
        ["output sorted([i * 7 % 1000 for i in 1..n])[0]", "output count(len(s) == n for s in subsets(1..n % 25))"]
    {
        assert!(source(rest).warnings[0].contains("memory"), "{rest}");
    }
    assert!(source("output len(primes(10 * n))").warnings[0].contains("time"));
    let recursive = source("fn f(k) = if k < 2 then 1 else (f(k - 1) + f(k - 2)) % 9; output f(n)");
    assert!(recursive.cost.contains("apart from the calls"), "{}", recursive.cost);
}

#[test]
fn printed_letters_and_reduced_products_of_any_width_are_written() {
    let trials = [
        ("input n in 0..3; output 'é' + text(n) for i in 1..n; output ['Да', 'Нет'][n % 2]", "3"),
        (
            "param x = [1]; r(i, k) -> r(i + 1, y) if i < len(x) for y in [k * x[i] % 1000000007, k + x[i]]
             input x[3] in 0..1e12; output wins(r(0, 1))",
            "999999999999 999999999998 999999999997",
        ),
    ];
    let trials = trials.map(|(rest, input)| Trial::new(&format!("h(n) -> h(n - 1); {rest}"), input));
    LANGUAGES.into_iter().for_each(|language| check_all(&trials, language));
}

#[test]
fn the_stretches_of_a_list_are_a_table_of_their_ends() {
    let list = "position p(xs: list); p([x] + rest) -> p(rest) gain x; p(rest + [x]) -> p(rest) gain x
        cases until end; input a[1..3000] in 1..1e9; output score(p(a))";
    let text = "position p(s: text); p(s) -> p(s[t..]) for t in 1..2 if t <= len(s) and s[0] != s[len(s) - 1]
        p(s) -> p(s[..<len(s) - 1]) if len(s) > 0 and s[0] == 'a'; cases until end; input s[1..999] of 'ab'; output wins(p(s))";
    let trials = [Trial::new(list, "4 10 80 90 30  1 7  6 4 2 9 7 1 5"), Trial::new(text, "a b ab abba aabab baabb")];
    assert!(trials.iter().all(|trial| written(&trial.problem, Language::Cpp).unwrap().method == "table"));
    LANGUAGES.into_iter().for_each(|language| check_all(&trials, language));
}
