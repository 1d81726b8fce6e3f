//! The scheduler, its methods and the kernel, against the plain interpreter.

mod claims;
mod conjectures;
mod counting;
mod fill_ahead;
mod games;
mod general;
mod misere;
mod mutants;
mod pitfalls;
mod problems;
mod random;
mod related;
mod schedule;
mod sides;
mod sums;
mod typed;

use grundy_core::{Budget, Int, Period, Source, Status};
use grundy_discover::{Finding, text_of};
use grundy_kernel::{About, Body, Formula, Law, Need, Numeration, OutputAutomaton, Proved, Subject, Verdict, check};
use grundy_rules::{Interpreter, Oracle, Part, Position, Reference, Rules};

use crate::Game;
use crate::goal::Goal;

const VALUES: Need = Need::Value(0);
const LEGENDRE: &str = "h(n) -> h(n - 1); h(n) -> 3 * h(n / 2) if n > 0 and n % 2 == 0";
const MARK: &str = "h(n) -> h(n - 1); h(n) -> h(n / 2) if n > 0";
const NIM: &str = "h(n) -> h(m) for m in 0..<n";
const TAKE_HALF: &str = "h(n) -> h(n - t) for t in 1..n / 2";
const KAYLES: &str = "h(n) -> h(a) + h(n - t - a) for t in 1..2 for a in 0..n - t";
const MOCK_TURTLES: &str =
    "h(n) -> nothing; h(n) -> h(a) for a in 0..<n; h(n) -> h(a) + h(b) for a in 0..<n for b in 0..<a";
/// Nim up to 10^12, and then a game whose values no automaton gives.
const FAR_CHANGE: &str = "h(n) -> h(m) for m in 0..<n if n < 1e12 or m >= n / 2";
const FAR_EXCEPTION: &str = "h(n) -> h(n - 1); h(n) -> h(n - 2) if n == 1e12";

fn rules(text: &str) -> Rules {
    Rules::from_text(text).unwrap()
}

/// The best law after a goal has been pursued to its end, and why it is not proved.
fn sought(game: &Game, need: &Need, budget: &Budget) -> (Option<Finding>, Option<String>) {
    game.with_solver(budget, |solver| {
        _ = solver.pursue(vec![Goal::Law(need.clone())], u64::MAX);
        (solver.store.laws.best(need).map(|stored| stored.finding.clone()), solver.store.obstacle(need))
    })
}

fn proved(rules: &Rules, need: &Need) -> Proved {
    match sought(&Game::of(rules.clone()), need, &Budget::unlimited()) {
        (Some(Finding::Proved(proved)), _) => proved,
        (_, obstacle) => panic!("{}: {obstacle:?}", rules.source().text()),
    }
}

/// The laws that an analysis finds.
fn every_law(rules: &Rules) -> Vec<Finding> {
    Game::of(rules.clone()).with_solver(&Budget::unlimited(), |solver| {
        solver.seek_every_law().unwrap();
        solver.store.laws.all().iter().map(|stored| stored.finding.clone()).collect()
    })
}

/// A law of the first kind.
fn stated(rules: &Rules, about: About, body: impl FnOnce(&Subject) -> Body) -> Law {
    let subject = Subject::new(rules, 0, about).unwrap();
    Law::new(subject.clone(), body(&subject)).unwrap()
}

fn formula(rules: &Rules, about: About, text: &str) -> Law {
    let parse = |subject: &Subject| Formula::parse(rules, subject, Source::new("law", text), &Budget::unlimited());
    stated(rules, about, |subject| Body::Formula(parse(subject).unwrap()))
}

/// Compares a law with the definition wherever every field is below `side`.
fn assert_follows_the_rules(rules: &Rules, law: &Law, side: usize) {
    let budget = Budget::unlimited();
    let (mut reference, mut interpreter) = (Reference::new(rules, &budget), Interpreter::new(rules, &budget));
    let count = law.subject().names().len() as u32;
    for index in 0..side.pow(count) {
        let fields: Vec<Int> = (0..count).map(|place| Int::from(index / side.pow(place) % side)).collect();
        let position = law.subject().position(fields.iter().cloned());
        if position.terms.iter().all(|(part, _)| interpreter.exists(part).unwrap()) {
            let truth = match law.subject().values() {
                Some(impartial) => reference.value(impartial, &position).unwrap(),
                None => reference.wins(&position).unwrap().into(),
            };
            assert_eq!(law.value(&fields, &budget).unwrap(), truth, "{} at {fields:?}", rules.source().text());
        }
    }
}
