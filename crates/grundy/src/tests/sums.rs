//! The theorems that make a position a sum, against the plain interpreter.

use fastrand::Rng;
use grundy_rules::ir::Measure;
use grundy_rules::{Grid, Value};

use super::*;

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Rules for `h(n)` and `p(n, m)` in which play ends, and each `E` is an ending and each `B` a condition.
fn game_with_endings(random: &mut Rng) -> String {
    const RULES: &[&str] = &[
        "h(n) -> if B then E else h(n - t) for t in 1..C",
        "h(n) -> if B then h(n - t) else E for t in [1, C + 1]",
        "h(n) -> if B then E else if B then E else h(t) + h(n - 1 - t) for t in 0..<n",
        "h(n) -> if B then (if B then E else nothing) else 2 * h(t) for u in 1..n / 2 let t = u - 1",
        "h(n) -> if B then (if B then E else h(t)) else (if B then p(t, u) else E) for t in 0..<n for u in 0..1",
        "h(n) -> E for t in C..n if B if B",
        "h(n) -> h(n - C)",
        "h(n) -> sum(h(i) for i in t..<n - 1) for t in n - 3..<n",
        "p(n, t) -> if B then E else p(n, t - 1)",
        "p(n, m) -> if B then E else h(t) + p(n - 1, 0) for t in 0..<n",
    ];
    const CONDITIONS: &[&str] = &[
        "n - t == C",
        "C + t == n",
        "t - C == n - t",
        "n == C",
        "n > 4 and t == C",
        "n % 3 == 0 and (t == C or n - t == C)",
        "t > C and 7 - (t + 1) == n",
        "n * t % 5 == C",
        "any(i * i == n + t for i in 2..C)",
    ];
    let mut text = pick(random, &["", "", "players a, b; "]).to_owned();
    text += pick(random, &["position h(n)", "position h(n) if all(n != 2 * i for i in C..3)"]);
    text += "; position p(n, m); h(n) -> lose if n == 6";
    (0..random.usize(1..4)).for_each(|_| text += &format!("; {}", pick(random, RULES)));
    for (mark, choices) in [('B', CONDITIONS), ('E', &["win", "win", "lose"]), ('C', &["1", "2", "3", "4"])] {
        while text.contains(mark) {
            text = text.replacen(mark, &format!("({})", pick(random, choices)), 1);
        }
    }
    text
}

#[test]
fn safe_play_has_the_winners_and_winning_moves_of_the_definition() {
    let (budget, mut decided_by_values) = (&Budget::unlimited(), 0);
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let text = game_with_endings(random);
        let (rules, proof) = (rules(&text), Proved::safe_play(&rules(&text)).expect(&text));
        let (game, mut reference) = (Game::of(rules.clone()), Reference::new(&rules, budget));
        for _ in 0..8 {
            let mut parts = Vec::from_iter((0..random.usize(..4)).map(|_| Part::of_ints(0, [random.u8(..8)])));
            parts.retain(|part| Interpreter::new(&rules, budget).exists(part).unwrap());
            let is_safe = parts.iter().all(|part| Interpreter::new(&proof.safe, budget).exists(part).unwrap());
            let state = rules.start_at(&parts.into_iter().collect());
            let (wins, at) = (reference.wins(&state.position), format!("{} in {text}", rules.show(&state.position)));
            let stated = if is_safe { Reference::new(&proof.safe, budget).wins(&state.position) } else { Ok(true) };
            assert_eq!(stated, wins, "{at}");
            for measure in [Measure::Result, Measure::Loses, Measure::WinningMoves] {
                let found = game.with_solver(budget, |solver| solver.measure(measure, &state));
                assert_eq!(found, reference.measure(measure, &state), "{measure:?} of {at}");
            }
            decided_by_values += usize::from(is_safe && state.position.terms.len() > 1);
        }
    }
    assert!(decided_by_values > 200, "{decided_by_values}");
}

#[test]
fn a_question_has_the_same_answer_in_the_safe_game() {
    const QUESTION: &str = "[loses(h(a)) + 2 * wins(h(b) + p(a, 1)) for b in [0, 1, 3]]";
    let budget = &Budget::unlimited();
    for seed in 0..200 {
        let rules = rules(&game_with_endings(&mut Rng::with_seed(seed)));
        let question = rules.question(Source::new("question", QUESTION), &["a"], budget).unwrap();
        let proof = Proved::safe_play(&rules).unwrap();
        let answers = |rules: &Rules, question| {
            let (mut interpreter, mut reference) = (Interpreter::new(rules, budget), Reference::new(rules, budget));
            Vec::from_iter((-1..7).map(|a| interpreter.answer(question, &[a.into()], &mut reference).ok()))
        };
        let restated = proof.restate(&question).unwrap();
        assert_eq!(answers(&proof.safe, &restated), answers(&rules, &question), "{}", rules.source().text());
    }
}

#[test]
fn safe_play_is_refused_where_it_might_be_false() {
    for extra in [
        "misere",
        "loopy",
        "h(n) -> draw if n == 3",
        "h(n) -> h(n - 2) again n == 4",
        "players a, b; a: h(n) -> h(n - 2)",
        "players a, b; h(n) -> h(n - 2 - mover)",
        "h(n) -> (n % 2) * h(2) if n > 2",
        "fn some(n) = 0 * h(n); h(n) -> some(2) if n > 2",
        "fn end(n) = if n == 4 then draw else nothing; h(n) -> end(n)",
        "h(n) -> end for end in [lose, draw]",
    ] {
        let rules = rules(&format!("h(n) -> h(n - 1); h(n) -> win if n == 2; {extra}"));
        assert!(Proved::safe_play(&rules).is_none(), "{extra}");
    }
    assert!(Proved::safe_play(&rules("h(n) -> h(n - 1) gain 1")).is_none());
}

#[test]
fn safe_play_neither_hides_a_near_fault_nor_makes_one_up() {
    for (text, question, is_faulty) in [
        ("h(n) -> h(n - 1); h(n) -> win if n == 2; h(n) -> h(n) if n == 1", "wins(h(4))", true),
        ("h(n) -> h(n - 1); h(n) -> win if n == 2; h(n) -> h(n) if n == 4", "wins(2 * h(5))", true),
        ("h(n) -> h(n - 1); h(n) -> lose if 6 / (n - 3) == 1", "wins(h(4))", true),
        ("h(n) -> h(n - 2); h(n) -> win if n == 2; h(n) -> h(n) if n == 1", "wins(h(40))", false),
        ("h(n) -> if t > 1 and 6 / n == 2 then win else h(n - t) for t in 1..n", "wins(h(2) + h(0))", false),
    ] {
        let answer = Game::of(rules(text)).ask(question, None, &Budget::unlimited());
        assert_eq!(answer.map(|answer| answer.status).ok(), (!is_faulty).then_some(Status::Computed), "{text}");
    }
}

/// One to three rules that rewrite a text or grid. Each lowers the count of `a`, or keeps it and lowers that of `b`.
fn game_of_rewrites(random: &mut Rng, is_text: bool) -> String {
    const OF_TEXTS: &[&str] = &[
        r#"k(x + "aa" + y) -> k(x + "--" + y)"#,
        r#"k(x + "a" + y) -> k(x + y)"#,
        r#"k(x + "aaa" + y) -> k(x + "a-a" + y)"#,
        r#"k(x + "aaaa" + y) -> k(x + "-a-" + "a" + y)"#,
        r#"k(x + "aaa" + y) -> k(x + "a" + y)"#,
        r#"k(x + "ab" + y) -> k(x + "bb" + y)"#,
        r#"k(x + "ba" + y) -> k(x + "bb" + y)"#,
        r#"k(x + "bb" + y) -> k(x + "-" + y)"#,
        r#"k(x + "?" + y) -> k(x + y)"#,
    ];
    const PAIRS: &[&str] = &[
        r###""aa", "##""###,
        r#""a|a", "-|?""#,
        r#""ab", "b-""#,
        r#""aa|ab", "?-|-?""#,
        r#""b", "-""#,
        r##""#b", "--""##,
    ];
    let mut text = format!("position k(x: {}); ", if is_text { "text" } else { "grid" });
    text += pick(random, &["", "", "misere; "]);
    for _ in 0..random.usize(1..4) {
        let (turned, pair) = (pick(random, &["", "rotated_"]), pick(random, PAIRS));
        let by_loop = format!("k(x) -> k(y) for y in {turned}rewrites(x, {pair})");
        text += &format!("{}\n", if is_text && random.u8(..4) > 0 { pick(random, OF_TEXTS) } else { &by_loop });
    }
    text
}

#[test]
fn pieces_have_the_values_and_winners_of_the_definition() {
    let budget = &Budget::unlimited();
    for seed in 0..300 {
        let (random, is_text) = (&mut Rng::with_seed(seed), seed % 2 == 0);
        let text = game_of_rewrites(random, is_text);
        let rules = rules(&text);
        let (game, proof) = (Game::of(rules.clone()), Proved::pieces(&rules, 0).expect(&text));
        let (mut reference, mut of_pieces) = (Reference::new(&rules, budget), Reference::new(&proof.game, budget));
        for parts in [1, 1, 1, 1, 2, 2] {
            let part = |_| {
                let height = if is_text { 1 } else { random.usize(1..4) };
                let width = random.usize(..=10 / height / parts);
                let cells = Vec::from_iter((0..height * width).map(|_| b"aaaaaaaabbb-#?"[random.usize(..14)].into()));
                let field = if is_text { Value::text(cells) } else { Grid { height, width, cells }.to_value() };
                Part { kind: 0, fields: vec![field] }
            };
            let position = Position::from_iter((0..parts).map(part)).normalised();
            let (pieces, at) = (proof.of(&position, budget).unwrap(), format!("{} in {text}", rules.show(&position)));
            let answers = |oracle: &mut dyn Oracle, position: &Position| {
                (rules.impartial().map(|impartial| oracle.value(impartial, position)), oracle.wins(position))
            };
            let expected = (answers(&mut reference, &position), reference.winning_moves(&position));
            assert_eq!(answers(&mut of_pieces, &pieces), expected.0, "{at}");
            let found = game.with_solver(budget, |it| (answers(it, &position), it.winning_moves(&position)));
            assert_eq!(found, expected, "{at}");
        }
    }
}

#[test]
fn pieces_are_refused_where_they_might_touch() {
    for (declared, rule) in [
        ("x: text) if len(x) > 1", r#"k(x + "b" + y) -> k(x + y)"#),
        ("x: text)", r#"k(x + "b" + y) -> k(y + x)"#),
        ("x: text)", r#"k(x + "b" + y) -> k(x + y) if len(x) > 1"#),
        ("x: text)", r#"k("b" + y) -> k(y)"#),
        ("x: text)", r#"k(x + "b" + y) -> k(x)"#),
        ("x: text)", r#"k(x + y) -> k(x + "-" + y)"#),
        ("x: text)", r#"k(x + [c] + "b" + y) -> k(x + y)"#),
        ("x: text)", r#"k(x + "b" + y) -> other(x + y); position other(x: text)"#),
        ("x: text)", r#"k(x + "b" + y) -> k(x + y); loopy"#),
        ("x: grid)", r#"k(x) -> k(y) for y in rewrites(x, "a?a", "-?-")"#),
        ("x: grid)", r#"k(x) -> k(y) for y in rewrites(x, "a", "--")"#),
        ("x: grid)", r#"k(x) -> k(y) for y in rewrites(x, x[0], "-")"#),
        ("x: grid)", r#"k(x) -> k(y) for y in rewrites(transposed(x), "b", "-")"#),
        ("x: grid)", r#"k(x) -> k(x) for y in rewrites(x, "b", "-")"#),
    ] {
        let text = format!(r#"position k({declared}; k(x) -> k(y) for y in rewrites(x, "aa", "--"); {rule}"#);
        assert!(Proved::pieces(&rules(&text), 0).is_none(), "{text}");
    }
}
