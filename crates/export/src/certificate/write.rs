//! The text of a certificate.

use std::fmt;

use grundy_core::Period;
use grundy_kernel::{Argument, Body, GeneralLaw, Numeration, OutputAutomaton, Pick, PlannedMove};
use grundy_values::misere::Quotient;

use super::{Certificate, OPENING, checksum};
use crate::heading::set_params;

const VALUES_A_LINE: usize = 32;

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = if self.quotient.is_some() { 3 } else { 1 + u8::from(self.general.is_some()) };
        let mut text = format!("{OPENING} {version}\n\n");
        text.extend(
            self.rules.source().text().trim().lines().map(|line| format!("| {line}").trim_end().to_owned() + "\n"),
        );
        text.extend(set_params(&self.rules).iter().map(|setting| format!("param {setting}\n")));
        for law in &self.laws {
            let kinds: Vec<&str> =
                law.subject().kinds().iter().map(|&kind| self.rules.kinds()[kind].name.as_str()).collect();
            text += &format!("\nlaw {} {}\n{}", law.subject().about().as_str(), kinds.join(" "), body(law.body()));
        }
        text.extend(self.general.iter().map(|(law, argument)| general(law, argument)));
        text.extend(self.quotient.iter().map(|it| quotient(&self.rules.kinds()[it.kind].name, &it.quotient)));
        write!(f, "{text}\nend {}\n", checksum(&text))
    }
}

fn general(law: &GeneralLaw, Argument { measure, moves }: &Argument) -> String {
    let (family, gives) = (law.family(), ["value", "result", "outcome"][law.gives() as usize]);
    let sums = if family.is_of_sums() { "sums" } else { "parts" };
    let mut lines =
        vec![format!("general {gives} {sums} {}{}", family.kind().name, spaced(&family.rules().variables()))];
    lines.extend(law.guard_text().map(|guard| format!("guard {guard}")));
    lines.extend(law.bodies().iter().map(|body| format!("formula {}", body.source.text())));
    lines.extend(measure.iter().map(|number| format!("measure {number}")));
    for PlannedMove { mover, rule, picks } in moves {
        lines.push(format!("move {mover} {rule}"));
        lines.extend(picks.iter().map(|pick| match pick {
            Pick::Each => "pick each".to_owned(),
            Pick::Equal(value) => format!("pick equal {value}"),
            Pick::Greatest(key) => format!("pick greatest {key}"),
            Pick::Subset(test) => format!("pick subset {test}"),
        }));
    }
    lines.iter().fold("\n".to_owned(), |text, line| text + &line.replace(['\n', '\r'], " ") + "\n")
}

fn quotient(kind: &str, quotient: &Quotient) -> String {
    let monoid = quotient.monoid();
    let mut text = format!("\nquotient {kind} order {}\n", monoid.order());
    text.extend(quotient.generators().into_iter().map(|class| format!("times{}\n", spaced(monoid.row(class)))));
    text += &format!("losing{}\n", spaced(&Vec::from_iter(quotient.losing())));
    text.extend(quotient.period().map(|(preperiod, length)| format!("period {length} from {preperiod}\n")));
    quotient.heaps().chunks(VALUES_A_LINE).fold(text, |text, line| text + "heaps" + &spaced(line) + "\n")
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
