//! The hunt and the prover, against the plain interpreter.

mod claims;
mod conjectures;
mod games;
mod mutants;
mod pitfalls;
mod random;
mod relatives;

use grundy_core::{Budget, Int, Source};
use grundy_laws::{About, Advance, Body, Formula, Goal, Hunt, Law, Proved, Subject};
use grundy_rules::{Interpreter, Oracle, Part, Position, Reference, Rules};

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

/// The hunt after it has pursued a goal to its end.
fn hunted(rules: &Rules, goal: &Goal) -> (Hunt, Advance) {
    let mut hunt = Hunt::new(rules);
    let end = hunt.pursue(goal, &Budget::unlimited()).unwrap();
    (hunt, end)
}

fn proved(rules: &Rules, goal: &Goal) -> Proved {
    let (hunt, _) = hunted(rules, goal);
    hunt.proved(goal).unwrap_or_else(|| panic!("{}: {:?}", rules.source().text(), hunt.tried()))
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
        let mut unused = fields.iter().cloned();
        let part = |&kind: &usize| Part::of_ints(kind, unused.by_ref().take(rules.kinds()[kind].fields.len()));
        let position: Position = law.subject().kinds().iter().map(part).collect();
        if position.terms.iter().all(|(part, _)| interpreter.exists(part).unwrap()) {
            let truth = match law.subject().about() {
                About::Value => reference.value(&position).unwrap(),
                About::Outcome => reference.wins(&position).unwrap().into(),
            };
            assert_eq!(law.value(&fields, &budget).unwrap(), truth, "{} at {fields:?}", rules.source().text());
        }
    }
}
