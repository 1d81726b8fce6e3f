//! The game of the ends of stretches against the game of the lists themselves, move by move.

use fastrand::Rng;
use grundy_core::Budget;
use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Interpreter, Part, Ply, Rules, Type, Value};

/// `#` is a small digit, `@` an item, and `$` a list or text that is no stretch.
const RULES: &[&str] = &[
    "p(k, [x] + rest) -> p(k, rest) gain len(rest)",
    "p(k, rest + [x]) -> p(k + (x == @), rest)",
    "p(k, u + [@] + v) -> p(k, u) + p(len(v), v)",
    "p(k, [x] + mid + [y]) -> p(k, mid) if x != y again mid == reversed(mid)",
    "p(k, u + v) -> p(k - 1, v) gain count(for x in u if x == @)",
    "p(k, xs) -> p(k, xs[# - 1..len(xs) - #])",
    "p(k, xs) -> p(k, xs[t..][..<k]) for t in 0..# if t <= len(xs)",
    "p(k, xs) -> p(k, ys[1..]) let ys = xs[..<len(xs) / 2] if ys[# - 1] != @",
    "p(k, xs) -> if xs[k] == @ then q(k) else p(k, xs[..<0])",
    "p(k, xs) -> q(len(xs[k..#]) + len(xs + $))",
    "payoff p(k, xs) = len(xs) + (xs[0] == @)",
];

fn constant(whole: &Value) -> Expr {
    let ty = if whole.as_text().is_some() { Type::TEXT } else { Type::INT_LIST };
    Expr::new(Node::Const(whole.clone()), ty, Default::default())
}

/// The part of the game itself that a part of the ends stands for.
fn with_list(part: &Part, whole: &Value) -> Part {
    let [k, start, end] = &part.fields[..] else { return part.clone() };
    let [start, end] = [start, end].map(|end| usize::try_from(end.as_int().unwrap()).unwrap());
    let list = match whole.as_text() {
        Some(text) => Value::text(text[start..end].iter().copied()),
        None => Value::list(whole.as_list().unwrap()[start..end].iter().cloned()),
    };
    Part { kind: part.kind, fields: [k.clone(), list].into_iter().collect() }
}

/// The moves up to the first fault, and whether there is one.
fn plies(rules: &Rules, part: &Part, shown: impl Fn(&Part) -> Part) -> (Vec<Ply>, bool) {
    let mut all = Vec::new();
    let end = Interpreter::new(rules, &Budget::unlimited()).plies(part, 0, true, |mut ply| {
        ply.result.terms.iter_mut().for_each(|(part, _)| *part = shown(part));
        ply.result = ply.result.normalised();
        all.push(ply);
        Ok(false)
    });
    (all, end.is_err())
}

#[test]
fn the_ends_have_the_moves_and_the_faults_of_their_lists() {
    let mut moves = 0;
    for seed in 0..400 {
        let (random, is_text) = (&mut Rng::with_seed(seed), seed % 2 == 1);
        let [ty, other] = if is_text { ["text", "'1'"] } else { ["list", "[1]"] };
        let rules = random.choose_multiple(RULES.iter().copied(), 2).join("; ");
        let text = format!("players a, b; position p(k, xs: {ty}) if k < len(xs) + #; position q(k); {rules}");
        let fill = |letter: char| match letter {
            '#' => random.u8(..4).to_string(),
            '@' if is_text => format!("'{}'", random.u8(..2)),
            '@' => random.u8(..2).to_string(),
            '$' => other.to_owned(),
            _ => letter.to_string(),
        };
        let text: String = text.chars().map(fill).collect();
        let items = (0..6).map(|_| random.u8(..3));
        let whole = match is_text {
            true => Value::text(items.map(|item| char::from(b'0' + item))),
            false => Value::list(items.map(|item| Value::Int(item.into()))),
        };
        let own = Rules::from_text(&text).unwrap_or_else(|error| panic!("{error}"));
        let of_ends = own.in_stretches_of(&constant(&whole)).unwrap_or_else(|| panic!("{text}"));
        for (start, end) in (0..=6).flat_map(|start| (start..=6).map(move |end| (start, end))) {
            let part = Part::of_ints(0, [random.u32(..3), start, end]);
            let found = plies(&of_ends, &part, |part| with_list(part, &whole));
            assert_eq!(found, plies(&own, &with_list(&part, &whole), Part::clone), "{text}\n{whole:?} {part:?}");
            moves += found.0.len();
        }
    }
    assert!(moves > 5000, "{moves}");
}

#[test]
fn a_list_that_is_no_stretch_has_no_ends() {
    for rules in [
        "p([x] + rest) -> p(rest + [x])",
        "p(xs) -> p(reversed(xs))",
        "fn less(xs) = p(xs[1..]); p(xs) -> less(xs)",
        "p(xs) -> q(xs[1..]); position q(xs: bag); q(xs) -> p(xs)",
        "p([x] + rest) -> p(rest) if p(rest) == p(rest[1..])",
    ] {
        let rules = Rules::from_text(&format!("position p(xs: list); {rules}")).unwrap();
        assert!(rules.in_stretches_of(&constant(&Value::list([]))).is_none(), "{}", rules.source().text());
    }
}
