//! Questions that no loop could answer, against closed forms and digit programs written elsewhere.

use std::sync::Arc;

use grundy_automata::Numeration::Base;
use grundy_core::{Budget, Int, Status, StopReason};

use super::games::*;
use crate::*;

#[test]
fn chocolate_has_its_published_answers() {
    let mut game = Game::valued(CHOCOLATE, "v == n", Base(2));
    let answer = game.ask("winning_moves(sum(h(i) for i in 1..3) + h(12345678987654321))", Some(1_000_000_007));
    assert_eq!((answer.unwrap().as_str(), game.status), ("450617288", Status::Proved));
    let answer = game.ask("winning_moves(sum(h(i) for i in 1..999999999999999997) + h(777))", None);
    assert_eq!(answer.unwrap(), "105017697745267647230210944436");
}

#[test]
fn sums_have_their_closed_forms() {
    let mut game = Game::valued(NIM, "v == n", Base(2));
    for (question, closed_form) in [
        ("sum(i ** 3 for i in 1..1e30)", "(1e30 * (1e30 + 1) / 2) ** 2"),
        ("sum(i * (i + 1) / 2 for i in 1..1e30)", "1e30 * (1e30 + 1) * (1e30 + 2) / 6"),
        ("count(for n in 1..1e18 if loses(sum(h(i) for i in 1..n)))", "1e18 / 4"),
        ("count(for n in 0..<2 ** 60 if count(for m in 0..n if n & m == m) == 4)", "60 * 59 / 2"),
        ("max(winning_moves(h(a) + h(b) + h(7)) for a in 0..1e18 for b in 0..a)", "3"),
        ("sum(i / lowbit(i) for i in 1..2 ** 60)", "(4 ** 60 + 2) / 3"),
        ("sum(popcount(i) for i in 0..<2 ** 60)", "60 * 2 ** 59"),
        ("xor(value(h(i)) for i in 1..1e300 + 2)", "1e300 + 3"),
        ("losing_tuples(5, h(i) for i in 0..<2 ** 70)", "2 ** 280"),
        ("count(for a in 0..<2 ** 80 for b in 0..<2 ** 80 if wins(h(a) + h(b) + h(5)))", "2 ** 160 - 2 ** 80"),
        ("[n for n in 1..1e18 if n & n - 1 == 0 and loses(h(n % 7) + h(4))]", "[2 ** k for k in 0..59 if k % 3 == 2]"),
    ] {
        assert_eq!(game.ask(question, None).unwrap(), game.ask(closed_form, None).unwrap(), "{question}");
    }
}

#[test]
fn both_plans_count_the_winning_moves_of_kayles() {
    let mut game = Game::periodic(KAYLES, 71, 12);
    for plan in [Plan::Automaton, Plan::Period] {
        let question = game.question("winning_moves(h(1e18))", &[]);
        let answer = Prepared::new(&game.rules, question).forcing(plan).answer(&[], &mut game, &Budget::unlimited());
        assert_eq!(answer, Ok(Int::from(166_666_666_666_666_675u64).into()));
    }
}

#[test]
fn powers_in_a_sum_stay_within_reach_under_a_modulus() {
    let (mut game, modulus) = (Game::valued(NIM, "v == n", Base(2)), Some(1_000_000_007));
    for (question, closed_form) in [
        ("sum(i ** 2 for i in 1..1e18 if wins(h(i)))", "1e18 * (1e18 + 1) * (2e18 + 1) / 6"),
        ("sum((i + 1) ** 40 - i ** 40 for i in 0..<1e18)", "1e18 ** 40"),
    ] {
        assert_eq!(game.ask(question, modulus).unwrap(), game.ask(closed_form, modulus).unwrap(), "{question}");
    }
}

#[test]
fn both_plans_count_the_winning_moves_in_every_row_of_kayles() {
    let mut game = Game::periodic(KAYLES, 71, 12);
    for plan in [Plan::Automaton, Plan::Period] {
        let question = game.question("sum(winning_moves(h(n)) for n in 1..1e18)", &[]);
        let answer = Prepared::new(&game.rules, question).forcing(plan).answer(&[], &mut game, &Budget::unlimited());
        assert_eq!(answer, Ok(Int::from(208_333_333_333_333_325_166_666_666_666_667_076u128).into()));
    }
}

#[test]
fn witnesses_and_faults_need_no_law() {
    let mut game = Game::without_laws("position h(n) if n != 1e9; h(n) -> h(n - r * r) for r in 1..isqrt(n)");
    assert_eq!(game.ask("min(n for n in 8..1e8 if loses(h(n)))", None).unwrap(), "10");
    for (question, part) in [
        ("count(for n in 0..1e18 if wins(h(n)))", "h(1000000000)"),
        ("min(n for n in 8..1e18 if loses(h(n)))", "h(1000000000)"),
        ("losing_tuples(3, h(a * b - 2) for a in 1..1e9 for b in 1..1e9)", "h(-1)"),
    ] {
        assert!(game.ask(question, None).unwrap_err().message().starts_with(&format!("{part} does not exist")));
    }
    // Whether the faulty round is reached depends on a value.
    let doubtful = game.ask("count(for n in 0..1e18 if wins(h(n)) if 1 / n == 0)", None).unwrap_err();
    assert_eq!(doubtful.stop_reason(), Some(StopReason::OutOfReach));
}

#[test]
fn a_conjecture_is_used_only_where_nothing_else_reaches() {
    let game = Game::without_laws("position h(n) if n >= 1; h(n) -> h(n - d) for d in divisors(n)");
    let law = LawBody::Expression(Arc::new(
        grundy_rules::ClosedForm::new(game.question("trailing_zeros(n)", &["n"])).unwrap(),
    ));
    let mut game = game.with_law(Need::Value(0), Status::Conjectured, law);
    let mut prepared = Prepared::new(&game.rules, game.question("count(for i in 1..n if loses(h(i)))", &["n"]))
        .forcing(Plan::Automaton);
    for (n, status) in [(1u64 << 60, Status::Conjectured), (40, Status::Computed)] {
        game.status = Status::Computed;
        assert_eq!(prepared.answer(&[n.into()], &mut game, &Budget::unlimited()), Ok(Int::from(n / 2).into()));
        assert_eq!(game.status, status);
    }
    assert_eq!(game.ask("losing_tuples(3, h(i) for i in 1..1e17)", Some(1_000_000_007)).unwrap(), "71575242");
}

#[test]
fn the_first_fault_is_reported_as_enumeration_would() {
    let mut game = Game::valued(NIM, "v == n", Base(2));
    let mut message = |text| game.ask(text, None).unwrap_err().message();
    assert!(
        message("count(for a in 1..1e18 for b in 0..a if wins(h(1e17 - a - b)))").starts_with("h(-1) does not exist")
    );
    assert!(message("sum([1, 2][i / 1e17] for i in 0..1e18)").starts_with("index 2 is out of range"));
    assert!(message("min(i for i in 0..1e18 if i < 0)").contains("empty list"));
    assert!(message("winning_tuples(1e18, h(i) for i in 0..9)").contains("--mod"));
    assert!(message("winning_bags(1e5, h(i) for i in 0..1e30)").contains("--mod"));
}

#[test]
fn a_periodic_formula_does_not_stand_for_parts_that_do_not_exist() {
    let mut game = Game::with_formula("h(n) -> h(n - t) for t in 3e8..1e9", Need::Value(0), "n % 13e8 / 3e8");
    for fold in ["sum", "xor", "mex", "min", "max"] {
        let error = game.ask(&format!("{fold}(value(h(9e17 - n)) for n in 1..1e18)"), None).unwrap_err();
        assert!(error.message().starts_with("h(-1) does not exist"), "{fold}: {error}");
    }
}

#[test]
fn an_unreachable_question_names_its_obstacle() {
    let error = Game::valued(NIM, "v == n", Base(2))
        .ask("count(for a in 1..1e9 for b in 1..1e9 if wins(h(a * b)))", None)
        .unwrap_err();
    assert_eq!(error.stop_reason(), Some(StopReason::OutOfReach));
    assert!(error.message().contains("`a * b`"), "{error}");
}
