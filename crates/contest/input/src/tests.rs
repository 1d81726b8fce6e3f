//! Inputs against their formats. In these texts a slash stands for a line break.

use fastrand::Rng;
use grundy_core::{Budget, Int, Result, StopReason};
use grundy_rules::{Problem, Rules, Value};

use crate::{Input, push_line};

fn problem(statements: &str) -> Problem {
    let rules = Rules::from_text(&format!("h(n) -> h(n - 1); {statements}; output 0"));
    rules.and_then(|rules| rules.problem(&Budget::unlimited())).unwrap_or_else(|error| panic!("{statements}\n{error}"))
}

/// The values of each case in the rules language.
fn read(statements: &str, text: &str) -> Result<String> {
    let (problem, text) = (problem(statements), text.replace(" / ", "\n"));
    let input = Input::read(&problem, &mut text.as_bytes(), None, &Budget::unlimited().with_memory_limit(1 << 28))?;
    let case = |index| Vec::from_iter(input.case(index).iter().map(|it| problem.own.show(it).to_string())).join(" ");
    Ok(Vec::from_iter((0..input.count()).map(case)).join("; "))
}

#[test]
fn each_form_of_item_is_read() {
    for (statements, text, values) in [
        ("input n in 1..2, a[n] in 0..1", "3 -5 +7 / 100000000000000000000", "3 [-5, 7, 100000000000000000000]"),
        ("input n in 0..9; input e[n - 1][2] in 1..n tree; require n > 5", "3 1 2 9 9", "3 [[1, 2], [9, 9]]"),
        ("input a[1..2] in 0..9, b[2][0..3] in [1, 2]", "3 4 5 6 / 0 / 1 7", "[4, 5, 6] [[], [7]]"),
        ("input w of ['Ann', 'Bo'], c of 'xé', s[1..2] of 'xé'", "Bo é xéx", r#""Bo" "é" "xéx""#),
        ("input n in 0..9, s[n] of 'ab', g[2][n] of 'ab', k in 0..9", "0 /  / 5", r#"0 "" ["", ""] 5"#),
        ("input s[0..9] of 'ab'", " / ", r#""""#),
        ("input r[2] = (k in 0..9, s[k] of 'ab')", "0 / 2 ab", r#"[[0, ""], [2, "ab"]]"#),
        ("input k in 0..9; cases in 1..1; input a[k] in 0..9", "1 2 7 8", "1 [7]; 1 [8]"),
        ("cases in 1..9; input n in 0..9", "0", ""),
        ("cases until end; input n in 0..9, m in 0..9", "1 2 3 / 4 / ", "1 2; 3 4"),
        ("cases until n == 0; input n in 1..9, a[n] in 0..9", "1 5 / 0", "1 [5]"),
        ("cases until n == 0; input n in 1..9, m[2] in 0..9", "1 5 6 / 0 0 0 / ", "1 [5, 6]"),
        ("cases until n == 0; input n in 1..9, m in 0..9", "1 5 / 0 / 0", "1 5"),
        ("cases until n == -1; input n in 1..9, a[n] in 0..9", "1 5 / -1", "1 [5]"),
        ("cases until n == 0; input n in 1..9", "4 5", "4; 5"),
        ("cases until n + m == 0; input n in 0..9, m in 0..9", "0 1 / 0 0", "0 1"),
        ("cases until s == 'END'; input s[2] of 'ab'", "ab / END", r#""ab""#),
    ] {
        assert_eq!(read(statements, text).as_deref(), Ok(values), "{statements}");
    }
}

#[test]
fn bad_input_names_its_line_and_the_item() {
    const LISTS: &str = "cases in 1..9; input n in 1..9; input a[n] in 0..9";
    for (statements, text, line, cause) in [
        (LISTS, "", 1, "ends where the number of cases should be"),
        (LISTS, "-1", 1, "cannot be negative"),
        (LISTS, "2 / 1 5 / 4 / 1 2 3 / ", 4, "ends where a[3] of case 2 should be"),
        (LISTS, "1 / 2 / 1 1e9", 3, "expected a[1] of case 1, but `1e9`"),
        (LISTS, "1 / 2 / - 1", 3, "`-` is not"),
        (LISTS, "1 / 1 / 1_0", 3, "`1_0` is not"),
        (LISTS, "1 / -2", 2, "the size of a of case 1 is -2"),
        (LISTS, "1 / 1 5 /  / 6", 4, "`6` is left over"),
        (LISTS, "1 / 100000000000000000000000 / 1", 3, "ends where a[1]"),
        (LISTS, "1000000000000000", 1, "n of case 1"),
        ("input a[2][0..9] in 0..9", "0 / -1", 2, "the length of a[1] cannot be negative"),
        ("input g[2][2] of '.#'", ".. / .x", 2, "letter 2 of g[1] is `x`"),
        ("input g[2][2] of '.#'", ".. / . #", 2, "is 1 and should be 2"),
        ("input s[1..9] of 'ab'", "aé", 1, "letter 2 of s"),
        ("input w of ['Ann', 'Bo']", "ann", 1, "one of `Ann`, `Bo`"),
        ("input r[2] = (u in 0..9, c of 'ab')", "1 a / 2 c", 2, "c of r[1]"),
        ("cases in 1..9; input s[0..9] of 'ab'", "2 /  / ab", 3, "ends where s of case 2"),
        ("cases until end; input n in 0..9, m in 0..9", "1 2 / 3", 2, "m of case 2"),
        ("cases until n == 0; input n in 0..9", "", 1, "ends where n of case 1"),
        ("cases until n == 0; input n in 0..9", "1 / 0 / 1", 3, "left over"),
        ("cases until n == 0; input n in 0..9, m in 0..9", "1 1 0 0 5 5", 1, "left over"),
        ("cases until s == 'END'; input s[2] of 'ab'", "ab / EN / END", 2, "letter 1 of s of case 2"),
        ("cases until end; input a[0] in 0..9", "1", 1, "left over"),
    ] {
        let error = read(statements, text).unwrap_err();
        assert!(error.message().contains(cause), "{statements}: {text}: {error}");
        assert_eq!(error.place().map(|place| place.line), Some(line), "{statements}: {text}: {error}");
    }
}

#[test]
fn a_huge_number_of_things_that_read_nothing_is_a_stop() {
    for statements in ["cases in 1..9", "input n in 0..9, g[n][0] of 'a'", "input n in 0..9, a[n][0] in 0..9"] {
        assert_eq!(read(statements, "999999999999999").unwrap_err().stop_reason(), Some(StopReason::Memory));
    }
}

#[test]
fn a_line_has_one_space_between_words() {
    let (mut text, number) = (String::from("x\n"), |number: i128| Value::Int(number.into()));
    let inner = Value::list([number(-1), number(1 << 70)]);
    let line = Value::list([Value::list([]), inner, Value::text([]), Value::text(['é']), Value::Bool(true)]);
    push_line(&line, &mut text, &mut Budget::unlimited().meter()).unwrap();
    assert_eq!(text, "x\n-1 1180591620717411303424 é true\n");
}

/// Makes a random value for an item, given the number `n` before it, and appends its tokens.
type Maker = fn(&mut Rng, usize, &mut Vec<String>) -> Value;

fn number(random: &mut Rng, tokens: &mut Vec<String>) -> Value {
    let number = Int::from(random.i128(..) >> random.u32(..128));
    tokens.push(number.to_string());
    number.into()
}

fn word(random: &mut Rng, length: usize, tokens: &mut Vec<String>) -> Value {
    tokens.push((0..length).map(|_| ['a', '7', '#', '石'][random.usize(..4)]).collect());
    Value::text(tokens[tokens.len() - 1].chars())
}

const ITEMS: &[(&str, Maker)] = &[
    (" in 0..9", |random, _, tokens| number(random, tokens)),
    ("[n] in 0..9", |random, n, tokens| Value::list((0..n).map(|_| number(random, tokens)))),
    ("[2][n + 1] of 'a7#石'", |random, n, tokens| Value::list([(); 2].map(|()| word(random, n + 1, tokens)))),
    ("[n][n] of 'a7#石'", |random, n, tokens| Value::list((0..n).map(|_| word(random, n, tokens)))),
    ("[n] of 'a7#石'", word),
    ("[1..2] of 'a7#石'", |random, n, tokens| word(random, 1 + n, tokens)),
    ("[n][0..2] in 0..9", |random, n, tokens| {
        let row = |length: usize| {
            tokens.push(length.to_string());
            Value::list((0..length).map(|_| number(random, tokens)))
        };
        Value::list((0..n).map(row))
    }),
    ("[n] = (u in 0..9, c of 'a7#石')", |random, n, tokens| {
        Value::list((0..n).map(|_| Value::list([number(random, tokens), word(random, 1, tokens)])))
    }),
];

/// Set `GRUNDY_FUZZ_ROUNDS` to try more.
#[test]
fn fuzzed_input_reads_back_or_is_refused_at_a_place() {
    const PIECES: &[&[u8]] =
        &[b"", b" ", b"\n", b"-", b"0", b"x", b"\xFF", b"\0", b"\xEF\xBB\xBF", b"99999999999", b"\xE7\x9F", b"\x1A"];
    let rounds = std::env::var("GRUNDY_FUZZ_ROUNDS").ok().and_then(|text| text.parse().ok()).unwrap_or(2000);
    let mut refused = 0;
    for seed in 0..rounds {
        let random = &mut Rng::with_seed(seed);
        let items = Vec::from_iter((0..random.usize(..4)).map(|_| ITEMS[random.usize(..ITEMS.len())]));
        let (form, count) = (random.usize(..4), random.usize(..4));
        let cases = ["require true", "cases in 1..9", "cases until end", "cases until n < 0"][form];
        let written = items.iter().enumerate().map(|(index, item)| format!(", x{index}{}", item.0));
        let problem = problem(&format!("{cases}; input n in 0..9{}", String::from_iter(written)));

        let (mut tokens, mut values) = (Vec::from_iter((form == 1).then(|| count.to_string())), Vec::new());
        for _ in 0..if form == 0 { 1 } else { count } {
            let n = random.usize(..4);
            tokens.push(n.to_string());
            values.push(Value::Int(n.into()));
            values.extend(items.iter().map(|item| item.1(random, n, &mut tokens)));
        }
        tokens.extend((form == 3 && (count == 0 || random.bool())).then(|| "-1".to_owned()));
        let spaced = tokens.into_iter().map(|token| token + [" ", "\n", "\r\n", "\t\u{A0}"][random.usize(..4)]);
        let mut bytes = String::from_iter(spaced).into_bytes();
        let budget = &Budget::unlimited().with_steps(1_000_000);
        let input = Input::read(&problem, &mut &bytes[..], None, budget).unwrap_or_else(|it| panic!("{seed}: {it}"));
        assert!((0..input.count()).flat_map(|index| input.case(index)).eq(&values), "seed {seed}");

        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=bytes.len());
            let end = (start + random.usize(..3)).min(bytes.len());
            bytes.splice(start..end, PIECES[random.usize(..PIECES.len())].iter().copied());
        }
        if let Err(error) = Input::read(&problem, &mut &bytes[..], None, budget) {
            assert!(error.place().is_some() || error.stop_reason().is_some(), "seed {seed}: {error}");
            refused += 1;
        }
    }
    assert!(refused > rounds / 3, "too few inputs are spoilt: {refused}");
}
