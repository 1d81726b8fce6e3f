//! Replacing the fields and counters in terms, and finding which they read.

use grundy_rules::ir::CompareOp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Id, Term, Terms, ZERO};

/// What some terms are replaced by. It grows to hold every term that has been rebuilt.
pub type Substitution = FxHashMap<Id, Id>;

impl Terms {
    pub fn substituted(&mut self, id: Id, substitution: &mut Substitution) -> Id {
        if let Some(&known) = substitution.get(&id) {
            return known;
        }
        let term = self.term(id).clone();
        let new = Vec::from_iter(term.operands().into_iter().map(|operand| self.substituted(operand, substitution)));
        let rebuilt = match term {
            Term::Const(_) | Term::Field(_) | Term::Counter(..) | Term::Opaque(_) => id,
            Term::Sum(sum) => {
                let constant = self.int(sum.constant);
                sum.terms.iter().zip(new).fold(constant, |total, (&(_, factor), id)| self.add_times(total, factor, id))
            }
            Term::Unary(op, _) => self.unary(op, new[0]),
            Term::Binary(op, ..) => self.binary(op, new[0], new[1]),
            Term::Select(..) => self.select(new[0], new[1], new[2]),
            Term::Item(table, _) => self.item(&table, new[0]),
            Term::IsNatural(_) => self.is_natural(new[0]),
            Term::IsZero(_) => self.is_zero(new[0]),
            Term::Has(tests) => {
                let tests = Vec::from_iter(tests.into_iter().map(|(field, value)| {
                    let (field, value) = (self.field(field), self.int(value));
                    let field = self.substituted(field, substitution);
                    self.compare(CompareOp::Eq, field, value)
                }));
                self.all(tests)
            }
            Term::Not(_) => self.not(new[0]),
            Term::All(_) => self.all(new),
        };
        substitution.insert(id, rebuilt);
        rebuilt
    }

    /// The fields, counters and opaque values that a term reads, each once.
    pub fn inputs(&self, id: Id) -> Vec<Term> {
        let (mut pending, mut seen, mut inputs) = (vec![id], FxHashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            match self.term(id) {
                _ if !seen.insert(id) => {}
                input @ (Term::Field(_) | Term::Counter(..) | Term::Opaque(_)) => inputs.push(input.clone()),
                Term::Has(tests) => inputs.extend(tests.iter().map(|&(field, _)| Term::Field(field))),
                other => pending.extend(other.operands()),
            }
        }
        let mut seen = FxHashSet::default();
        inputs.retain(|input| seen.insert(input.clone()));
        inputs
    }

    pub fn reads(&self, id: Id, input: Id) -> bool {
        self.inputs(id).contains(self.term(input))
    }

    pub fn reads_fields(&self, id: Id) -> bool {
        self.inputs(id).iter().any(|input| matches!(input, Term::Field(_)))
    }

    /// A term as `factor * input + rest`, if the rest does not read the input.
    pub fn split_off(&mut self, id: Id, input: Id) -> Option<(i64, Id)> {
        let sum = self.linear(id);
        let rest = self.sum(sum.without(input));
        (!self.reads(rest, input)).then_some((sum.factor_of(input), rest))
    }

    /// The value of `input` at which a term equals `value`, if the term is plus or minus the input, and a rest.
    pub fn solved_for(&mut self, id: Id, input: Id, value: Id) -> Option<Id> {
        let (sign, rest) = self.split_off(id, input).filter(|(factor, _)| factor.unsigned_abs() == 1)?;
        let difference = self.sub(value, rest);
        Some(self.add_times(ZERO, sign, difference))
    }
}
