//! What a program says of its own method and cost.

use grundy_export::Language;

use crate::lower::Theorem;
use crate::model::Scale;
use crate::plan::Program;
use crate::term::Op;
use crate::write::Numbers;

/// What judges commonly allow: two seconds and 512 MB.
const MOST_STEPS: f64 = 2e9;
const MOST_BYTES: f64 = 512e6;

/// How many times as long CPython takes for a step.
const PYTHON_SLOWDOWN: f64 = 50.0;

/// A bound above this says nothing.
const USEFUL: f64 = 1e30;

pub struct Heading<'p> {
    pub program: &'p Program,
    pub language: Language,
}

/// To two digits.
fn roughly(number: f64) -> String {
    if number < 1e5 { format!("{number:.0}") } else { format!("{number:.1e}") }
}

impl Heading<'_> {
    /// Its word, and a sentence.
    pub fn method(&self) -> (&'static str, String) {
        let model = &self.program.model;
        let what = match model.scale {
            Scale::Values => "Grundy values",
            Scale::Outcomes => "winners",
            Scale::Remoteness => "winners and remoteness",
            Scale::Scores => "scores",
        };
        let (word, how) = match () {
            _ if model.law.is_some() => ("law", format!("a law of {what}")),
            _ if !model.output.has(|op| matches!(op, Op::Lookup | Op::MoveResults | Op::Stored(_))) => {
                ("law", "a formula".to_owned())
            }
            _ if self.program.table.is_some() => ("table", format!("a table of {what}")),
            _ if model.is_loopy => {
                ("retrograde", "retrograde analysis of the positions that play can reach".to_owned())
            }
            _ => ("search", format!("a search that remembers {what}, on a stack of its own")),
        };
        let safe = match self.program.theorem {
            Some(Theorem::SafePlay) => ", in the game without the moves that hand over a win",
            Some(Theorem::Pieces) => ", for the items, runs or regions that no move can span",
            None => "",
        };
        let shared = if model.shares_states() && word != "law" { ", shared by all cases" } else { "" };
        (word, format!("{how}{safe}{shared}."))
    }

    fn bytes(&self) -> f64 {
        let (cost, is_python) = (self.program.cost, self.language == Language::Python);
        let for_states = match &self.program.table {
            Some(table) if is_python => {
                cost.states
                    * (1 + table.line_sizes.len() + 3 * table.strides.len()) as f64
                    * if self.program.model.scale == Scale::Scores { 40.0 } else { 8.0 }
            }
            _ => cost.bytes_for_states * if is_python { 2.0 } else { 1.0 },
        };
        for_states + cost.other_bytes * if is_python { 3.0 } else { 1.0 }
    }

    pub fn cost(&self) -> String {
        let cost = self.program.cost;
        let [states, steps, megabytes] = [cost.states, cost.steps, (self.bytes() / 1e6).ceil()].map(roughly);
        let apart = if self.recurses() { ", apart from the calls that a function makes of itself" } else { "" };
        match self.method().0 {
            _ if cost.steps > USEFUL => "no useful bound is known.".to_owned(),
            "law" => format!("at most about {steps} steps and {megabytes} MB{apart}."),
            _ => format!("at most about {states} positions, {steps} steps and {megabytes} MB{apart}."),
        }
    }

    fn recurses(&self) -> bool {
        let model = &self.program.model;
        let called = model.needed_by(model.of_states().chain([&model.output]));
        called.iter().any(|op| matches!(op, Op::Call(index) if model.functions[*index].is_recursive))
    }

    /// What it may need more of than a contest allows.
    pub fn excess(&self) -> Option<&'static str> {
        let steps = self.program.cost.steps * if self.language == Language::Python { PYTHON_SLOWDOWN } else { 1.0 };
        match (steps <= MOST_STEPS, self.bytes() <= MOST_BYTES) {
            (true, true) => None,
            (true, false) => Some("memory"),
            (false, true) => Some("time"),
            (false, false) => Some("time and memory"),
        }
    }

    pub fn warnings(&self, numbers: &Numbers) -> Vec<String> {
        let is_a_bound = matches!(self.method().0, "search" | "retrograde");
        let compiled =
            Heading { language: Language::Cpp, ..*self }.excess().map_or(" In C++ or Rust it would suit.", |_| "");
        let excess = self.excess().map(|what| match is_a_bound {
            true => format!("at the limits it may need too much {what} for a contest, unless play reaches far fewer positions; time it first.{compiled}"),
            false => format!("at the limits it is likely to need too much {what} for a contest.{compiled}"),
        });
        let overflow = numbers.are_checked && self.language != Language::Python;
        let overflow = overflow.then(|| {
            format!(
                "some numbers are not shown to fit {} bits; if one overflows, it stops with an error.",
                numbers.bits
            )
        });
        let depth = (self.recurses() && self.language == Language::Cpp)
            .then(|| "a function of the rules calls itself, and needs stack for its depth.".to_owned());
        [excess, overflow, depth].into_iter().flatten().collect()
    }

    pub fn numbers(&self, numbers: &Numbers) -> Option<String> {
        let is_sure = self.language != Language::Python && !numbers.are_checked;
        Some(if is_sure {
            format!("It is for input within the stated ranges, where every number fits {} bits.", numbers.bits)
        } else {
            "It is for input within the stated ranges.".to_owned()
        })
    }
}
