//! A law's automaton, for Graphviz to draw.

use std::collections::BTreeMap;

use grundy_core::{Budget, Result};
use grundy_kernel::{About, Law, OutputAutomaton};
use grundy_rules::Rules;

use crate::Standing;
use crate::heading::{self, inert};

/// The automaton of a law in the DOT language. A law of another form gets its automaton in base 2, if it has one.
///
/// Each state shows the value or outcome of the positions that end in it. An automaton that reads the value accepts in
/// its doubled states, and the states from which it cannot accept are left out.
pub fn dot(rules: &Rules, law: &Law, standing: &Standing, budget: &Budget) -> Result<String> {
    let machine = law.output_automaton(rules, budget)?;
    let mut tracks = law.subject().names().to_vec();
    tracks.extend(machine.reads_value().then(|| "the value".to_owned()));
    let (about, tracks) = (law.subject().about(), tracks.join(", "));
    let title = format!("The {} of {} ({})", about.as_str(), law.subject(), standing.status);
    let key = format!("Read the digits of {tracks} in {}, most significant first.", machine.numeration());
    let mut text = heading::comment("//", &heading::lines(rules, law, standing));
    text += &format!("digraph law {{\n    label = \"{}\\n{}\";\n", inert(&title), inert(&key));
    text += "    rankdir = LR;\n    node [shape = circle];\n    start [shape = point];\n    start -> s0;\n";
    let shown = if machine.reads_value() { live_states(&machine) } else { vec![true; machine.states()] };
    for state in (0..machine.states()).filter(|&state| shown[state]) {
        budget.spend(20 * machine.letters() as u64)?;
        text += &format!("    s{state} [{}];\n", look(&machine, about, state));
        let mut edges: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for letter in (0..machine.letters()).filter(|&letter| shown[machine.next(state, letter)]) {
            edges.entry(machine.next(state, letter)).or_default().push(digits(&machine, letter));
        }
        for (next, letters) in edges {
            text += &format!("    s{state} -> s{next} [label = \"{}\"];\n", letters.join(" | "));
        }
    }
    Ok(text + "}\n")
}

fn look(machine: &OutputAutomaton, about: About, state: usize) -> String {
    match (machine.reads_value(), about, machine.output(state)) {
        (true, _, 0) => "label = \"\"".to_owned(),
        (true, ..) => "label = \"\", shape = doublecircle".to_owned(),
        (_, About::Outcome, 0) => "label = \"loses\", shape = doublecircle".to_owned(),
        (_, About::Outcome, _) => "label = \"wins\"".to_owned(),
        (_, About::Value, value) => format!("label = \"{value}\""),
    }
}

fn digits(machine: &OutputAutomaton, letter: usize) -> String {
    let radix = machine.numeration().radix();
    let tracks = machine.fields() + usize::from(machine.reads_value());
    let digit = |track: usize| (letter / radix.pow(track as u32) % radix).to_string();
    (0..tracks).map(digit).collect::<Vec<_>>().join(",")
}

/// Whether each state can reach one whose output is not 0.
pub(crate) fn live_states(machine: &OutputAutomaton) -> Vec<bool> {
    let mut sources = vec![Vec::new(); machine.states()];
    for state in 0..machine.states() {
        (0..machine.letters()).for_each(|letter| sources[machine.next(state, letter)].push(state));
    }
    let mut live = vec![false; machine.states()];
    let mut pending: Vec<usize> = (0..machine.states()).filter(|&state| machine.output(state) != 0).collect();
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut live[state], true) {
            pending.extend(&sources[state]);
        }
    }
    live
}
