//! Terms as text in the rules language.

use grundy_core::Int;
use grundy_rules::ir::ArithOp;

use crate::{About, Function, Subject, Term};

/// How tightly a piece of text binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    If,
    Or,
    And,
    Not,
    Compare,
    /// The language ranks the bit operators, but few readers know how, so mixed ones get brackets.
    Bits,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

/// The text of a term, in brackets unless it binds at least as tightly as `least`.
pub(crate) fn text(term: &Term, subject: &Subject, least: Level) -> String {
    let (level, text) = bare(term, subject);
    if level < least { format!("({text})") } else { text }
}

fn bare(term: &Term, subject: &Subject) -> (Level, String) {
    let show = |term, least| text(term, subject, least);
    match term {
        Term::Int(value) => (if *value < Int::ZERO { Level::Sign } else { Level::Atom }, value.to_string()),
        Term::Bool(holds) => (Level::Atom, holds.to_string()),
        Term::Field(index) => (Level::Atom, subject.names()[*index].clone()),
        Term::Param(name, _) => (Level::Atom, name.clone()),
        Term::Apply(function, argument) => (Level::Atom, call(*function, &show(argument, Level::If), subject)),
        Term::Arith(op, left, right) => arithmetic(*op, left, right, subject),
        Term::Compare(op, left, right) => {
            (Level::Compare, format!("{} {} {}", show(left, Level::Sum), op.sign(), show(right, Level::Sum)))
        }
        Term::In(item, items) => (Level::Compare, format!("{} in {items:?}", show(item, Level::Sum))),
        Term::Not(inner) => match &**inner {
            Term::In(item, items) => (Level::Compare, format!("{} not in {items:?}", show(item, Level::Sum))),
            Term::Earlier(About::Outcome, fields) => (Level::Atom, query("wins", fields, subject)),
            _ => (Level::Not, format!("not {}", show(inner, Level::Atom))),
        },
        Term::And(left, right) => (Level::And, format!("{} and {}", show(left, Level::And), show(right, Level::And))),
        Term::Or(left, right) => {
            let side = |term| show(term, if matches!(term, &Term::Or(..)) { Level::Or } else { Level::Not });
            (Level::Or, format!("{} or {}", side(left), side(right)))
        }
        Term::If(test, chosen, otherwise) => {
            let (test, chosen, otherwise) =
                (show(test, Level::Or), show(chosen, Level::Or), show(otherwise, Level::If));
            (Level::If, format!("if {test} then {chosen} else {otherwise}"))
        }
        Term::Lookup(items, index) => (Level::Atom, format!("{items:?}[{}]", show(index, Level::If))),
        Term::Earlier(about, fields) => (Level::Atom, query(about.query(), fields, subject)),
    }
}

fn query(name: &str, fields: &[Term], subject: &Subject) -> String {
    let fields: Vec<_> = fields.iter().map(|field| text(field, subject, Level::If)).collect();
    format!("{name}({})", subject.with_fields(&fields))
}

fn call(function: Function, x: &str, subject: &Subject) -> String {
    let [p, q] = subject.spare_names();
    match function {
        Function::Abs => format!("abs({x})"),
        Function::Isqrt => format!("isqrt({x})"),
        Function::Popcount => format!("popcount({x})"),
        Function::BitLength => format!("bit_length({x})"),
        Function::Lowbit => format!("lowbit({x})"),
        Function::TrailingZeros => format!("trailing_zeros({x})"),
        Function::FactorCount => format!("len(prime_factors({x}))"),
        Function::DistinctFactorCount => format!("count(for {p} in divisors({x}) if is_prime({p}))"),
        Function::DivisorCount => format!("len(divisors({x}))"),
        Function::ExponentXor => {
            format!("xor(count(for {q} in prime_factors({x}) if {q} == {p}) for {p} in divisors({x}) if is_prime({p}))")
        }
        Function::LeastFactor => format!("min(prime_factors({x}))"),
        Function::GreatestFactor => format!("max(prime_factors({x}))"),
        Function::PrimeCount => format!("len(primes({x}))"),
    }
}

fn arithmetic(op: ArithOp, left: &Term, right: &Term, subject: &Subject) -> (Level, String) {
    let show = |term, least| text(term, subject, least);
    let named = |name| (Level::Atom, format!("{name}({}, {})", show(left, Level::If), show(right, Level::If)));
    let infix =
        |level, sign, on_left, on_right| (level, format!("{} {sign} {}", show(left, on_left), show(right, on_right)));
    let chained = matches!(left, Term::Arith(inner, ..) if *inner == op);
    let bits = |sign| infix(Level::Bits, sign, if chained { Level::Bits } else { Level::Sign }, Level::Sign);
    match op {
        ArithOp::Add => infix(Level::Sum, "+", Level::Sum, Level::Product),
        ArithOp::Sub => infix(Level::Sum, "-", Level::Sum, Level::Product),
        ArithOp::Mul => infix(Level::Product, "*", Level::Product, Level::Power),
        ArithOp::Div => infix(Level::Product, "/", Level::Product, Level::Power),
        ArithOp::Mod => infix(Level::Product, "%", Level::Product, Level::Power),
        ArithOp::Pow => infix(Level::Power, "**", Level::Atom, Level::Atom),
        ArithOp::BitAnd => bits("&"),
        ArithOp::BitOr => bits("|"),
        ArithOp::BitXor => bits("^"),
        ArithOp::Shl => bits("<<"),
        ArithOp::Shr => bits(">>"),
        ArithOp::Min => named("min"),
        ArithOp::Max => named("max"),
        ArithOp::Gcd => named("gcd"),
    }
}
