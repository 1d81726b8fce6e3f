//! Laws in words.

use grundy_core::Periodicity;
use grundy_kernel::{Body, Factor, Formula, Law};

use crate::fit::period_formula;

/// A period is written out as a formula if it stores at most this many values.
const MAX_WRITTEN_VALUES: usize = 256;

/// A description lists the values of a period if it stores at most this many.
const MAX_LISTED_VALUES: usize = 40;

/// The law as a formula, if it is one or is a short period.
pub fn formula_of(law: &Law) -> Option<Formula> {
    match law.body() {
        Body::Formula(formula) => Some(formula.clone()),
        Body::Period(period) if period.values().len() <= MAX_WRITTEN_VALUES => period_formula(law.subject(), period),
        _ => None,
    }
}

/// The law in one line: a claim of the rules language if it has a short one, or else a description.
pub fn text_of(law: &Law) -> String {
    let (about, subject) = (law.subject().about().as_str(), law.subject());
    formula_of(law)
        .map_or_else(|| format!("the {about} of {subject} {}", describe(law.body(), subject.names())), |it| it.claim())
}

/// The rest of a sentence that begins "the value of heap(n)".
fn describe(body: &Body, names: &[String]) -> String {
    match body {
        Body::Period(period) => {
            let show = |value: Option<u32>| value.map_or("-".to_owned(), |value| value.to_string());
            let start: Vec<String> = period.entries().take(MAX_LISTED_VALUES + 1).map(show).collect();
            let start =
                if start.len() > MAX_LISTED_VALUES { String::new() } else { format!(" ({} ...)", start.join(" ")) };
            let Periodicity { preperiod, period, saltus } = period.periodicity();
            let rising = if saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
            format!("has period {period}{rising} from {} = {preperiod}{start}", names[0])
        }
        Body::Formula(formula) => format!("follows `{formula}`"),
        Body::Automaton(automaton) => {
            let (states, digits) = (automaton.states(), automaton.numeration());
            format!("is given by an automaton of {states} states in {digits}")
        }
        Body::Xor(factors) => {
            let describe = |factor: &Factor| {
                let own: Vec<String> = factor.fields.iter().map(|&field| names[field].clone()).collect();
                format!("that of {} {}", own.join(", "), self::describe(&factor.body, &own))
            };
            let factors: Vec<String> = factors.iter().map(describe).collect();
            format!("is the xor of the values of its fields: {}", factors.join("; "))
        }
    }
}
