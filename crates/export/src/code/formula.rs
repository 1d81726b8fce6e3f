//! A formula as a function: its cases become statements, and a recurrence becomes a loop where it can.

use grundy_core::Result;
use grundy_kernel::{About, Term};

use super::syntax::{Language, Level, Signature, Width, Writer, identifiers};
use super::{Program, range};

/// A function for a formula, as it is being written.
pub(super) struct Definition<'a> {
    pub program: &'a mut Program,
    pub signature: &'a Signature<'a>,
    pub writer: Writer,
    /// The terms that have a name at this point: params, and smaller parts that are used more than once.
    pub named: Vec<(Term, String)>,
}

impl Program {
    /// Writes a function that gives the term, or for outcomes its negation.
    pub(super) fn formula(&mut self, signature: &Signature<'_>, term: &Term) -> Result<()> {
        let (width, largest) = range::choose_width(term);
        (self.width, self.largest) = (self.width.max(width), largest.min(self.largest.clone()));
        let writer = Writer::function(self.language, signature, self.width);
        let mut definition = Definition { program: self, signature, writer, named: Vec::new() };
        definition.prepare(term);
        definition.statements(term);
        let text = definition.writer.finish();
        self.functions.push(text);
        if self.helpers.iter().any(|helper| helper.is_slow()) {
            self.remarks
                .push("It finds primes by trial division or a sieve, which is slow where they are large.".to_owned());
        }
        if self.language == Language::Python && count(term, &is_earlier) > tail_calls(term) {
            self.remarks.push("It recurses, so a field of hundreds of digits needs sys.setrecursionlimit.".to_owned());
        }
        Ok(())
    }
}

impl Definition<'_> {
    pub fn language(&self) -> Language {
        self.program.language
    }

    /// Widens the fields, names the params, and opens the loop of a recurrence.
    fn prepare(&mut self, term: &Term) {
        let (loops, is_wide) = (tail_calls(term) > 0, self.program.width == Width::Double);
        for (index, field) in
            self.signature.fields.iter().enumerate().filter(|_| self.program.language == Language::Rust)
        {
            let is_field = |term: &Term| *term == Term::Field(index);
            let passed_on = count(term, &|term| matches!(term, Term::Earlier(_, next) if is_field(&next[index])));
            let changes = loops && passed_on < count(term, &is_earlier);
            let value = if is_wide { format!("i128::from({field})") } else { field.clone() };
            if changes || is_wide {
                self.writer.statement(&format!("let {}{field} = {value}", if changes { "mut " } else { "" }));
            }
            if count(term, &is_field) == passed_on {
                self.writer.statement(&format!("let _ = {field}"));
            }
        }
        let mut params = Vec::new();
        collect(term, &|term| matches!(term, Term::Param(..)), &mut params);
        for param in params {
            let Term::Param(name, _) = param else { continue };
            let taken: Vec<String> =
                self.signature.fields.iter().chain(self.named.iter().map(|(_, name)| name)).cloned().collect();
            self.name(param, identifiers(std::slice::from_ref(name), &taken).remove(0));
        }
        if loops {
            self.writer.open_loop();
        }
    }

    fn name(&mut self, term: &Term, name: String) {
        let (cpp_type, value) = match term.is_condition() {
            true => ("bool", self.condition(term, Level::Loose)),
            false => (Language::Cpp.integer(self.program.width), self.number(term, Level::Loose)),
        };
        self.writer.define(&name, cpp_type, &value);
        self.named.push((term.clone(), name));
    }

    fn statements(&mut self, term: &Term) {
        let in_scope = self.named.len();
        self.name_repeated_calls(term);
        match term {
            Term::If(test, chosen, otherwise) => {
                let test = self.condition(test, Level::Loose);
                self.writer.open_if(&test);
                self.statements(chosen);
                self.writer.close();
                self.statements(otherwise);
            }
            Term::Earlier(_, fields) if self.named.iter().all(|(known, _)| known != term) => self.go_round(fields),
            _ => {
                let result = match self.signature.about {
                    About::Value => self.word(term),
                    About::Outcome => self.condition(&Term::Not(Box::new(term.clone())), Level::Loose),
                };
                self.writer.result(&result);
            }
        }
        self.named.truncate(in_scope);
    }

    /// Two calls on each level of a recurrence would take exponential time.
    fn name_repeated_calls(&mut self, term: &Term) {
        let mut certain = Vec::new();
        certain_calls(term, &mut certain);
        for call in certain {
            if count(term, &|other| other == call) > 1 && self.named.iter().all(|(known, _)| known != call) {
                let stem = if call.is_condition() { "smaller_loses" } else { "smaller" };
                self.name(call, format!("{stem}{}", self.named.len() + 1));
            }
        }
    }

    /// Goes on with the smaller part.
    fn go_round(&mut self, fields: &[Term]) {
        let changed = fields.iter().enumerate().filter(|&(index, field)| *field != Term::Field(index));
        let mut changed: Vec<_> = changed
            .map(|(index, field)| (self.signature.fields[index].clone(), self.number(field, Level::Loose)))
            .collect();
        if changed.len() > 1 {
            for (field, value) in &mut changed {
                let next = format!("next_{}_value", field.trim_end_matches('_'));
                self.writer.define(&next, Language::Cpp.integer(self.program.width), value);
                *value = next;
            }
        }
        changed.iter().for_each(|(field, value)| self.writer.statement(&format!("{field} = {value}")));
        self.writer.go_round();
    }
}

fn is_earlier(term: &Term) -> bool {
    matches!(term, Term::Earlier(..))
}

/// How many cases are just the value of a smaller part.
fn tail_calls(term: &Term) -> usize {
    match term {
        Term::If(_, chosen, otherwise) => tail_calls(chosen) + tail_calls(otherwise),
        _ => is_earlier(term).into(),
    }
}

fn count(term: &Term, test: &impl Fn(&Term) -> bool) -> usize {
    term.children().into_iter().fold(test(term).into(), |sum, child| sum + count(child, test))
}

fn collect<'a>(term: &'a Term, test: &impl Fn(&Term) -> bool, found: &mut Vec<&'a Term>) {
    if test(term) && !found.contains(&term) {
        found.push(term);
    }
    term.children().into_iter().for_each(|child| collect(child, test, found));
}

/// The smaller parts that evaluation asks for whatever the fields are.
fn certain_calls<'a>(term: &'a Term, found: &mut Vec<&'a Term>) {
    match term {
        Term::If(first, ..) | Term::And(first, _) | Term::Or(first, _) => certain_calls(first, found),
        Term::Earlier(..) => found.push(term),
        _ => term.children().into_iter().for_each(|child| certain_calls(child, found)),
    }
}
