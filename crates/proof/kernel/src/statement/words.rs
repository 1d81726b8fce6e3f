//! The value of a term in machine words.

use grundy_rules::words::arithmetic;

use super::term::{Function, Term};

impl Term {
    /// What it gives at `fields`, where `apply` knows the functions and `earlier` the smaller parts. `None` if it is
    /// undefined or too large, or if either of those gives none.
    pub fn in_words(
        &self,
        fields: &[i64],
        apply: &impl Fn(Function, i64) -> Option<i64>,
        earlier: &dyn Fn(&[i64]) -> Option<i64>,
    ) -> Option<i64> {
        let of = |term: &Term| term.in_words(fields, apply, earlier);
        let holds = |term| of(term).map(|value| value != 0);
        match self {
            Term::Int(value) | Term::Param(_, value) => value.try_into().ok(),
            Term::Bool(holds) => Some(i64::from(*holds)),
            Term::Field(index) => Some(fields[*index]),
            Term::Apply(function, argument) => apply(*function, of(argument)?),
            Term::Arith(op, a, b) => arithmetic(*op, of(a)?, of(b)?),
            Term::Compare(op, a, b) => Some(op.holds(&of(a)?, &of(b)?).into()),
            Term::In(item, items) => Some(items.contains(&of(item)?).into()),
            Term::Not(inner) => Some((!holds(inner)?).into()),
            Term::And(a, b) => Some((holds(a)? && holds(b)?).into()),
            Term::Or(a, b) => Some((holds(a)? || holds(b)?).into()),
            Term::If(test, chosen, otherwise) => of(if holds(test)? { chosen } else { otherwise }),
            Term::Lookup(items, index) => items.get(usize::try_from(of(index)?).ok()?).copied(),
            Term::Earlier(_, terms) => {
                let mut smaller = fields.to_vec();
                for (field, term) in smaller.iter_mut().zip(terms) {
                    *field = of(term)?;
                }
                if smaller[..] < *fields { earlier(&smaller) } else { None }
            }
        }
    }
}
