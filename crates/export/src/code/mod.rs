//! A law as a function in C++, Python or Rust.

mod automaton;
mod expression;
mod formula;
mod helpers;
mod range;
mod syntax;

use std::collections::BTreeSet;

use grundy_core::{Error, Int, Period, Result, with_deep_stack};
use grundy_kernel::{About, Body, Factor, Law, Term};
use grundy_rules::Rules;
use grundy_rules::ir::{ArithOp, CompareOp};
use helpers::Helper;
pub use syntax::Language;
use syntax::{Signature, Width, Writer, identifiers};

use crate::{Standing, heading};

/// The source text so far, and what it needs.
struct Program {
    language: Language,
    functions: Vec<String>,
    /// Tables that Python must build once, outside the functions.
    tables: Vec<String>,
    helpers: BTreeSet<Helper>,
    /// The type that the helpers work in.
    width: Width,
    /// No fixed-width integer overflows while every field is at most this.
    largest: Int,
    remarks: Vec<String>,
}

/// The functions of a law, with no heading.
#[derive(Clone, Debug)]
pub struct LawFunctions {
    /// The name of the last one: `grundy` for a law of values, and `wins` for one of outcomes.
    pub name: &'static str,
    /// Their source.
    pub text: String,
    /// No fixed-width integer overflows while every field is at most this.
    pub largest: Int,
    /// Sentences on what is slow or deep in them.
    pub remarks: Vec<String>,
}

/// A function `grundy(fields...)` that gives the values of a law, or `wins(fields...)` that gives its outcomes, after
/// those that it needs.
///
/// It is out of reach in C++ and Rust if 64-bit fields are of no use, as when a constant of the law is too large.
pub fn functions(law: &Law, language: Language) -> Result<LawFunctions> {
    let (about, fields) = (law.subject().about(), identifiers(law.subject().names(), &[]));
    let name = if about == About::Value { "grundy" } else { "wins" };
    let signature = Signature { name, fields: &fields, about };
    let mut program = Program::new(language);
    with_deep_stack(|| match grundy_discover::formula_of(law) {
        Some(formula) => program.formula(&signature, formula.term()),
        None => program.body(&signature, law.body()),
    })?;
    if language != Language::Python && program.largest < Int::ONE {
        return Err(Error::out_of_reach(
            "the numbers in this law do not fit fixed-width integers; export it to Python",
        ));
    }
    let (largest, remarks) = (program.largest.clone(), std::mem::take(&mut program.remarks));
    Ok(LawFunctions { name, text: program.finish(), largest, remarks })
}

/// The [`functions`] of a law, under a comment that says how sure it is and up to what size the integers are wide
/// enough.
pub fn code(rules: &Rules, law: &Law, standing: &Standing, language: Language) -> Result<String> {
    let (subject, LawFunctions { name, text, largest, remarks }) = (law.subject(), functions(law, language)?);
    let meaning = match subject.about() {
        About::Value => format!("the Grundy value of {subject}"),
        About::Outcome => format!("whether the player about to move wins {subject}"),
    };
    let mut lines = heading::lines(rules, law, standing);
    lines.push(format!("{name}({}) is {meaning}.", identifiers(subject.names(), &[]).join(", ")));
    lines.push(match language {
        Language::Python => "The fields may be natural numbers of any size.".to_owned(),
        _ => format!("Nothing overflows while each field is from 0 to {largest}."),
    });
    if subject.kinds().iter().any(|&kind| rules.kinds()[kind].condition.is_some()) {
        lines.push("Call it only for parts that the rules allow.".to_owned());
    }
    lines.extend(remarks);
    Ok(heading::comment(language.comment_mark(), &lines) + &text)
}

impl Program {
    fn new(language: Language) -> Program {
        let (functions, tables, remarks) = Default::default();
        Program {
            language,
            functions,
            tables,
            remarks,
            helpers: BTreeSet::new(),
            width: Width::Word,
            largest: i64::MAX.into(),
        }
    }

    fn body(&mut self, signature: &Signature<'_>, body: &Body) -> Result<()> {
        match body {
            Body::Period(period) => self.formula(signature, &stored(period, signature.about)),
            Body::Formula(formula) => self.formula(signature, formula.term()),
            Body::Automaton(automaton) => self.automaton(signature, automaton),
            Body::Xor(factors) => self.xor(signature, factors),
        }
    }

    fn xor(&mut self, signature: &Signature<'_>, factors: &[Factor]) -> Result<()> {
        let mut calls = Vec::new();
        let mut written: Vec<&Body> = Vec::new();
        for factor in factors {
            let fields: Vec<String> = factor.fields.iter().map(|&field| signature.fields[field].clone()).collect();
            let known = written.iter().position(|&body| *body == factor.body);
            let name = format!("{}_factor{}", signature.name, known.unwrap_or(written.len()) + 1);
            if known.is_none() {
                self.body(&Signature { name: &name, fields: &fields, about: About::Value }, &factor.body)?;
                written.push(&factor.body);
            }
            calls.push(format!("{name}({})", fields.join(", ")));
        }
        let mut writer = Writer::function(self.language, signature, Width::Word);
        writer.result(&calls.join(" ^ "));
        self.functions.push(writer.finish());
        Ok(())
    }

    /// Declares a table of `columns` numbers a row, or a flat one if that is 0, and returns its name.
    fn table(&mut self, writer: &mut Writer, stem: &str, items: &[i64], columns: usize) -> String {
        let name = match self.tables.iter().filter(|table| table.starts_with(stem)).count() {
            0 => stem.to_owned(),
            earlier => format!("{stem}{}", earlier + 1),
        };
        let declaration = self.language.table(&name, items, columns);
        if self.language == Language::Python {
            self.tables.push(declaration);
        } else {
            writer.declare(&declaration);
            self.tables.push(name.clone());
        }
        name
    }

    fn finish(self) -> String {
        let helpers = self.helpers.iter().map(|helper| helper.source(self.language, self.width));
        let mut pieces: Vec<String> = helpers.chain(self.functions).collect();
        match self.language {
            Language::Python => {
                pieces.splice(..0, self.tables.iter().map(|table| format!("{table}\n")));
                pieces.join("\n\n")
            }
            _ => pieces.join("\n"),
        }
    }
}

/// A period as one table: the item at `min(n, preperiod) + past % length`, where `past` is `max(n - preperiod, 0)`.
fn stored(period: &Period, about: About) -> Term {
    let (n, preperiod, length) = (Term::Field(0), Term::int(period.preperiod()), Term::int(period.length()));
    let (start, past) = match period.preperiod() {
        0 => (None, n),
        _ => (
            Some(n.clone().arith(ArithOp::Min, preperiod.clone())),
            n.arith(ArithOp::Sub, preperiod).arith(ArithOp::Max, Term::int(0)),
        ),
    };
    let offset = past.clone().arith(ArithOp::Mod, length.clone());
    let index = start.into_iter().fold(offset, |offset, start| start.arith(ArithOp::Add, offset));
    let item = Term::Lookup(period.entries().map(|value| value.unwrap_or(0).into()).collect(), Box::new(index));
    match (about, period.saltus()) {
        (About::Outcome, _) => item.compare(CompareOp::Eq, Term::int(0)),
        (_, 0) => item,
        (_, saltus) => {
            item.arith(ArithOp::Add, past.arith(ArithOp::Div, length).arith(ArithOp::Mul, Term::int(saltus)))
        }
    }
}
