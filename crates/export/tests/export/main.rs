//! Exported laws are run, and compared with the rules.

mod certificates;
mod code;
mod proofs;
mod quotients;

use std::process::Command;

use grundy_core::{Budget, Source, Status, StepBudget};
use grundy_discover::{Learner, Scale, text_of};
use grundy_export::Standing;
use grundy_kernel::{About, Body, Factors, Formula, Law, Proved, Subject};
use grundy_rules::Rules;

const LEGENDRE: &str = "param k = 1\nheap(n) -> heap(n - 1)\nheap(n) -> k * heap(n / 2) if n > 0 and n % 2 == 0";
const CHOCOLATE: &str = "bar(n) -> bar(a) + bar(c) for a in 0..<n for c in 0..<n - a";
const LASKER: &str = "heap(n) -> heap(m) for m in 0..<n; heap(n) -> heap(a) + heap(n - a) for a in 1..n / 2";
const MARK: &str = "heap(n) -> heap(n - 1); heap(n) -> heap(n / 2) if n > 0";
const KAYLES: &str = "row(n) -> row(a) + row(n - t - a) for t in 1..2 for a in 0..n - t";
const TAKE_HALF: &str = "heap(n) -> heap(n - t) for t in 1..n / 2";
const MOCK_TURTLES: &str =
    "h(n) -> nothing; h(n) -> h(a) for a in 0..<n; h(n) -> h(a) + h(b) for a in 0..<n for b in 0..<a";
const COINS: &str = "c(x, y) -> c(x - s, y) for s in [2, 3, 5, 7]; c(x, y) -> c(x, y - s) for s in [1, 4]";
const WYTHOFF: &str = "p(a, b) -> p(a - t, b) for t in 1..a; p(a, b) -> p(a, b - t) for t in 1..b; p(a, b) -> p(a - t, b - t) for t in 1..a";

fn rules(text: &str) -> Rules {
    Rules::from_text(text).unwrap_or_else(|error| panic!("{error}"))
}

fn proved(rules: &Rules, about: About) -> Proved {
    let subject = Subject::new(rules, 0, about).unwrap();
    if let Some(factors) = Factors::of(rules, &subject) {
        return factors.xor(&Vec::from_iter(factors.groups().iter().map(|(_, game)| proved(game, about)))).unwrap();
    }
    let (mut learner, mut exact) = (Learner::new(rules, &subject), grundy_solve::Exact::new(rules));
    let round = |table_bits| {
        let scale = Scale { table_bits, repairs: 2, window: 128, fits_formulas: false, deepens: false };
        learner.guess(&mut exact, &[], scale, StepBudget { steps: 1 << 28, budget: &Budget::unlimited() }).unwrap()
    };
    [8, 11, 14].into_iter().find_map(round).unwrap_or_else(|| panic!("no law for {}", rules.source().text())).remove(0)
}

/// A law of the first kind, true or not.
fn stated(rules: &Rules, about: About, body: &str) -> Law {
    let subject = Subject::new(rules, 0, about).unwrap();
    let formula = Formula::parse(rules, &subject, Source::new("law", body), &Budget::unlimited()).unwrap();
    Law::new(subject, Body::Formula(formula)).unwrap()
}

fn standing() -> Standing {
    Standing { status: Status::Conjectured, basis: "stated by a test".into() }
}

/// What a command prints, or `None` after a remark if it is not installed. It must succeed.
fn output_of(command: &mut Command) -> Option<String> {
    use std::io::Write;
    let output = match command.output() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            // Written past the test harness, which would hide the remark of a test that passes.
            let remark = format!("skipped: {:?} is not installed\n", command.get_program());
            std::io::stderr().write_all(remark.as_bytes()).unwrap();
            return None;
        }
        output => output.unwrap(),
    };
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} failed:\n{err:.3000}\n{out:.1000}");
    Some(out)
}
