//! What a general law says of any position, as terms.

use grundy_arithmetic::{Model, Term};
use grundy_core::Result;
use grundy_rules::{FieldType, Value};

use super::{GeneralLaw, Gives};
use crate::symbolic::{Sum, Symbol, Symbolic, unsupported};

impl Symbolic<'_> {
    /// Where the guard of a law is sure to hold of some fields, without failing.
    pub(super) fn is_covered(&mut self, law: &GeneralLaw, fields: &[Symbol]) -> Result<Term> {
        let (holds, fails) = self.with_faults(|this| this.formula(law.guard(), fields)?.condition())?;
        let is_fine = self.terms.not(fails);
        Ok(self.terms.and(holds, is_fine))
    }

    /// Whether every part of a sum is one of the law's family that meets its guard.
    pub(super) fn are_covered(&mut self, law: &GeneralLaw, sum: &Sum) -> Result<Term> {
        let mut each = Vec::new();
        for part in &sum.parts {
            if part.kind != law.family().kind_id() {
                return unsupported("a move to a part of another kind");
            }
            let is_covered = self.is_covered(law, &part.fields)?;
            each.push(self.terms.implies(part.is_present, is_covered));
        }
        // Only values add.
        if law.gives() != Gives::Value {
            let copies = self.copies_in(sum);
            let has_several = self.terms.reaches(copies, 2);
            each.push(self.terms.not(has_several));
        }
        Ok(self.terms.all(each))
    }

    fn copies_in(&mut self, sum: &Sum) -> Term {
        let zero = self.terms.int(0);
        sum.parts.iter().fold(zero, |all, part| {
            let own = self.terms.choose(part.is_present, part.copies, zero);
            self.terms.add(all, own)
        })
    }

    /// The value or the mover's result that a law gives one part.
    pub(super) fn by_law(&mut self, law: &GeneralLaw, fields: &[Symbol], mover: usize) -> Result<Term> {
        Ok(match self.formula(&law.bodies()[mover], fields)? {
            Symbol::Condition(loses) => {
                let [lost, won] = [-1, 1].map(|it| self.terms.int(it));
                self.terms.choose(loses, lost, won)
            }
            number => number.number()?,
        })
    }

    /// The same for a sum that it covers. There a proof has shown that it does not fail.
    pub(super) fn of_sum(&mut self, law: &GeneralLaw, sum: &Sum, mover: usize) -> Result<Term> {
        let (convention, zero) = (self.rules.convention(), self.terms.int(0));
        let is_zero = law.gives() == Gives::Value || convention.is_scoring;
        let mut total = self.terms.int(if is_zero {
            0
        } else if convention.stuck_mover_wins() {
            1
        } else {
            -1
        });
        for part in &sum.parts {
            let (own, _) = self.with_faults(|this| this.by_law(law, &part.fields, mover))?;
            let parity = self.terms.modulo(part.copies, 2);
            let is_odd = self.terms.reaches(parity, 1);
            let counts = self.terms.and(part.is_present, is_odd);
            total = match law.gives() {
                Gives::Value => {
                    let own = self.terms.choose(counts, own, zero);
                    self.terms.xor(total, own)
                }
                _ => self.terms.choose(counts, own, total),
            };
        }
        Ok(total)
    }

    /// Real values that are like those of a solution. An item that it does not know is like the one before.
    pub(super) fn values_like(
        &mut self,
        model: &Model,
        symbols: &[Symbol],
        ranges: impl Iterator<Item = FieldType>,
    ) -> Option<Vec<Value>> {
        const LONGEST: i128 = 1 << 17;
        let value = |(symbol, range): (&Symbol, FieldType)| {
            let Symbol::Row(row) = symbol else {
                return Some(Value::Int(model.value(&self.terms, symbol.number().ok()?).unwrap_or(0).into()));
            };
            let length = Some(model.value(&self.terms, row.end).unwrap_or(0)).filter(|&length| length <= LONGEST)?;
            let known = Vec::from_iter(model.items(row.source?).filter(|(place, _)| (0..length).contains(place)));
            let at =
                |place: i128| known.get(known.partition_point(|it| it.0 <= place).saturating_sub(1)).map(|it| it.1);
            if row.is_text {
                let letter = |place| char::from_u32(at(place).unwrap_or(b'a'.into()).try_into().ok()?);
                return (0..length).map(letter).collect::<Option<Vec<_>>>().map(Value::text);
            }
            let mut items = Vec::from_iter((0..length).map(|place| at(place).unwrap_or(1)));
            if range.bags() != 0 {
                items.sort_unstable();
            }
            Some(Value::list(items.into_iter().map(|item| Value::Int(item.into()))))
        };
        symbols.iter().zip(ranges).map(value).collect()
    }
}
