//! The text of a certificate.

use std::fmt;

use grundy_core::Period;
use grundy_kernel::{Body, Numeration, OutputAutomaton};

use super::{Certificate, OPENING, VERSION, checksum};
use crate::heading::set_params;

const VALUES_A_LINE: usize = 32;

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{OPENING} {VERSION}\n\n");
        text.extend(
            self.rules.source().text().trim().lines().map(|line| format!("| {line}").trim_end().to_owned() + "\n"),
        );
        text.extend(set_params(&self.rules).iter().map(|setting| format!("param {setting}\n")));
        for law in &self.laws {
            let kinds: Vec<&str> =
                law.subject().kinds().iter().map(|&kind| self.rules.kinds()[kind].name.as_str()).collect();
            text += &format!("\nlaw {} {}\n{}", law.subject().about().as_str(), kinds.join(" "), body(law.body()));
        }
        write!(f, "{text}\nend {}\n", checksum(&text))
    }
}

fn body(stated: &Body) -> String {
    match stated {
        Body::Period(stated) => period(stated),
        Body::Formula(formula) => format!("formula {}\n", formula.body()),
        Body::Automaton(automaton) => states(automaton),
        Body::Xor(factors) => {
            factors.iter().map(|factor| format!("factor{}\n{}", spaced(&factor.fields), body(&factor.body))).collect()
        }
    }
}

fn period(period: &Period) -> String {
    let values: Vec<String> =
        period.entries().map(|value| value.map_or("-".to_owned(), |value| value.to_string())).collect();
    let head = format!("period {} from {} saltus {}\n", period.length(), period.preperiod(), period.saltus());
    values.chunks(VALUES_A_LINE).fold(head, |text, line| text + "values" + &spaced(line) + "\n")
}

fn states(automaton: &OutputAutomaton) -> String {
    let numeration = match automaton.numeration() {
        Numeration::Base(base) => base.to_string(),
        Numeration::Fibonacci => "fibonacci".to_owned(),
    };
    let head = format!("{} base {numeration}\n", if automaton.reads_value() { "relation" } else { "automaton" });
    (0..automaton.states()).fold(head, |text, state| {
        let next: Vec<usize> = (0..automaton.letters()).map(|letter| automaton.next(state, letter)).collect();
        text + &format!("state {state} output {} next{}\n", automaton.output(state), spaced(&next))
    })
}

/// Each item after a space.
fn spaced(items: &[impl fmt::Display]) -> String {
    items.iter().map(|item| format!(" {item}")).collect()
}
