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
    let automaton = law.output_automaton(rules, budget)?;
    let mut tracks = law.subject().names().to_vec();
    tracks.extend(automaton.reads_value().then(|| "the value".to_owned()));
    let (about, tracks) = (law.subject().about(), tracks.join(", "));
    let title = format!("The {} of {} ({})", about.as_str(), law.subject(), standing.status);
    let key = format!("Read the digits of {tracks} in {}, most significant first.", automaton.numeration());
    let mut text = heading::comment("//", &heading::lines(rules, law, standing));
    text += &format!("digraph law {{\n    label = \"{}\\n{}\";\n", in_label(&title), in_label(&key));
    text += "    rankdir = LR;\n    node [shape = circle];\n    start [shape = point];\n    start -> s0;\n";
    let shown = if automaton.reads_value() { live_states(&automaton) } else { vec![true; automaton.states()] };
    for state in (0..automaton.states()).filter(|&state| shown[state]) {
        budget.spend(20 * automaton.letters() as u64)?;
        text += &format!("    s{state} [{}];\n", look(&automaton, about, state));
        let mut edges: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for letter in (0..automaton.letters()).filter(|&letter| shown[automaton.next(state, letter)]) {
            edges.entry(automaton.next(state, letter)).or_default().push(digits(&automaton, letter));
        }
        for (next, letters) in edges {
            text += &format!("    s{state} -> s{next} [label = \"{}\"];\n", letters.join(" | "));
        }
    }
    Ok(text + "}\n")
}

fn look(automaton: &OutputAutomaton, about: About, state: usize) -> String {
    match (automaton.reads_value(), about, automaton.output(state)) {
        (true, _, 0) => "label = \"\"".to_owned(),
        (true, ..) => "label = \"\", shape = doublecircle".to_owned(),
        (_, About::Outcome, 0) => "label = \"loses\", shape = doublecircle".to_owned(),
        (_, About::Outcome, _) => "label = \"wins\"".to_owned(),
        (_, About::Value, value) => format!("label = \"{value}\""),
    }
}

fn digits(automaton: &OutputAutomaton, letter: usize) -> String {
    let radix = automaton.numeration().radix();
    let tracks = automaton.fields() + usize::from(automaton.reads_value());
    let digit = |track: usize| (letter / radix.pow(track as u32) % radix).to_string();
    (0..tracks).map(digit).collect::<Vec<_>>().join(",")
}

/// Whether each state can reach one whose output is not 0.
pub(crate) fn live_states(automaton: &OutputAutomaton) -> Vec<bool> {
    let mut sources = vec![Vec::new(); automaton.states()];
    for state in 0..automaton.states() {
        (0..automaton.letters()).for_each(|letter| sources[automaton.next(state, letter)].push(state));
    }
    let mut live = vec![false; automaton.states()];
    let mut pending: Vec<usize> = (0..automaton.states()).filter(|&state| automaton.output(state) != 0).collect();
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut live[state], true) {
            pending.extend(&sources[state]);
        }
    }
    live
}

fn in_label(text: &str) -> String {
    inert(text, "\\\"?")
}
