//! Formulas for real games, checked by the rules' own interpreter.

mod conjectures;
mod known_games;
mod terms;

use grundy_core::{Budget, Int, Result, Source};
use grundy_discover::Samples;
use grundy_kernel::{About, Formula, Subject};
use grundy_rules::{Interpreter, Oracle, Reference, Rules};

fn game(text: &str, about: About) -> (Rules, Subject) {
    let rules = Rules::from_text(text).unwrap_or_else(|error| panic!("{error}"));
    let subject = Subject::new(&rules, 0, about).unwrap();
    (rules, subject)
}

/// Every point of a box, the last field fastest.
fn points(sides: &[usize]) -> Vec<Vec<Int>> {
    sides.iter().fold(vec![Vec::new()], |points, &side| {
        points.iter().flat_map(|start| (0..side).map(move |field| [&start[..], &[field.into()]].concat())).collect()
    })
}

/// A table by the definition.
fn tabulate(rules: &Rules, subject: &Subject, side: usize, budget: &Budget) -> Result<Samples> {
    let (mut reference, mut interpreter) = (Reference::new(rules, budget), Interpreter::new(rules, budget));
    let (mut values, sides) = (Vec::new(), vec![side; subject.names().len()]);
    for point in points(&sides) {
        let (position, mut exists) = (subject.position(point), true);
        for (part, _) in &position.terms {
            exists &= interpreter.exists(part)?;
        }
        values.push(match subject.about() {
            _ if !exists => None,
            About::Value => reference.value(rules.impartial().unwrap(), &position)?.try_into().ok(),
            About::Outcome => Some(reference.wins(&position)?.into()),
        });
    }
    Ok(Samples::of_box(&sides, values))
}

/// Checks that the text of a formula is a claim that holds in a box.
fn assert_pastes_back(rules: &Rules, formula: &Formula, sides: &[usize]) {
    let budget = Budget::unlimited();
    let claim = rules.claim(Source::new("claim", formula.claim()), &budget).unwrap_or_else(|error| panic!("{error}"));
    let (mut reference, mut interpreter) = (Reference::new(rules, &budget), Interpreter::new(rules, &budget));
    for point in points(sides) {
        let holds = interpreter.claim_holds(&claim, &point, &mut reference).unwrap();
        assert_ne!(holds, Some(false), "{formula} at {point:?}");
    }
}
