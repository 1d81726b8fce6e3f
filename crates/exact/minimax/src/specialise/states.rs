//! Between the fields of a state and the symbolic values of its parts.

use std::collections::BTreeMap;

use grundy_rules::ir::KindId;
use grundy_rules::{FieldType, Type, Value};

use super::evaluator::Evaluator;
use super::symbolic::{Halt, Run, Symbolic};
use crate::shape::{Bags, Domain};
use crate::terms::{Id, ONE, Table, Term, ZERO};

pub type SymbolicPart = (KindId, Vec<Symbolic>);

/// A field of a part, in the outline of a [`Domain`].
pub enum Stored {
    Number(Id),
    Text(Vec<Id>),
    List(Vec<Stored>),
    Counts(BTreeMap<Value, Id>),
}

impl Evaluator<'_> {
    /// The value that takes its fields from `next` on.
    pub fn value_in(&mut self, domain: &Domain, next: &mut usize) -> Symbolic {
        let mut field = |this: &mut Self| {
            *next += 1;
            this.terms.field(*next - 1)
        };
        match domain {
            Domain::Number(..) => Symbolic::Word(field(self)),
            Domain::Text(places) => Symbolic::Text(Iterator::collect(places.iter().map(|letters| {
                let index = field(self);
                self.terms.item(&Table::new(letters.iter().copied()), index)
            }))),
            Domain::List(items) => Symbolic::list(Vec::from_iter(items.iter().map(|item| self.value_in(item, next)))),
            Domain::Counts(most) => Symbolic::List(
                most.keys().map(|item| (field(self), Symbolic::of(item.clone(), &mut self.terms))).collect(),
            ),
        }
    }

    /// A value as a field holds it, with a bag in its one order.
    pub fn as_field(&mut self, value: Symbolic, declared: FieldType, bags: Bags) -> Run<Symbolic> {
        match declared.bags() {
            0 => Ok(value),
            1 if bags == Bags::Sorted => self.sorted(&value),
            1 => {
                let counts = self.counts(&value, declared.ty())?.into_iter();
                Ok(Symbolic::List(counts.map(|(item, copies)| (copies, Symbolic::of(item, &mut self.terms))).collect()))
            }
            _ => Err(Halt::Unsupported("a field has bags within a list")),
        }
    }

    fn counts(&mut self, bag: &Symbolic, ty: Type) -> Run<BTreeMap<Value, Id>> {
        let mut counts = BTreeMap::new();
        for (copies, item) in bag.items(&mut self.terms)?.iter().filter(|(copies, _)| *copies != ZERO) {
            let item = item.to_value(ty.item().unwrap_or(Type::INT), &self.terms);
            let total =
                counts.entry(item.ok_or(Halt::Unsupported("a move puts a new number in a bag"))?).or_insert(ZERO);
            *total = self.terms.add(*total, *copies);
        }
        Ok(counts)
    }

    /// Whether a value has no negative number in it.
    pub fn is_natural(&mut self, value: &Symbolic) -> Run<Id> {
        let mut tests = Vec::new();
        match value {
            Symbolic::Word(number) => return Ok(self.terms.is_natural(*number)),
            Symbolic::Known(constant) => return Ok(constant.numbers().all(|number| *number >= 0.into()).into()),
            _ if value.is_text() => {}
            _ => {
                for (copies, item) in value.items(&mut self.terms)?.iter() {
                    let (is_present, is_natural) = (self.is_present(*copies), self.is_natural(item)?);
                    tests.push(self.terms.select(is_present, is_natural, ONE));
                }
            }
        }
        Ok(self.terms.all(tests))
    }

    pub fn stored(&mut self, value: &Symbolic, ty: Type, is_counted: bool) -> Run<Stored> {
        Ok(match ty.item() {
            _ if is_counted => Stored::Counts(self.counts(value, ty)?),
            None => Stored::Number(value.word()?),
            Some(_) if ty == Type::TEXT => Stored::Text(value.letters(&mut self.terms)?.to_vec()),
            Some(own) => {
                let items = value.fixed_items(&mut self.terms)?;
                Stored::List(items.iter().map(|item| self.stored(item, own, false)).collect::<Run<_>>()?)
            }
        })
    }

    /// What a field can be here. A number that is still the state's own field `next` counts as empty if `is_in_place`.
    pub fn domain_of(&mut self, stored: &Stored, is_in_place: bool, next: &mut usize) -> Run<Domain> {
        Ok(match stored {
            Stored::Number(number) => {
                *next += 1;
                let is_kept = is_in_place && *self.terms.term(*number) == Term::Field(*next - 1);
                let (low, high) = if is_kept { (i64::MAX, i64::MIN) } else { self.facts.bounds(&self.terms, *number) };
                Domain::Number(low, high)
            }
            Stored::Text(codes) => {
                *next += codes.len();
                let letters = codes.iter().map(|&code| self.terms.choices(code)).collect::<Option<_>>();
                Domain::Text(letters.ok_or(Halt::Unsupported("a letter is worked out from numbers"))?)
            }
            Stored::List(items) => {
                Domain::List(items.iter().map(|item| self.domain_of(item, is_in_place, next)).collect::<Run<_>>()?)
            }
            Stored::Counts(counts) => {
                *next += counts.len();
                Domain::Counts(
                    counts
                        .iter()
                        .map(|(item, &copies)| (item.clone(), self.facts.bounds(&self.terms, copies).1))
                        .collect(),
                )
            }
        })
    }

    /// Appends the fields of the next state, with a fault wherever the value lies outside the domain.
    pub fn push_fields(&mut self, stored: &Stored, domain: &Domain, fields: &mut Vec<Id>) -> Run<()> {
        let mut push = |this: &mut Self, value: Id, low: i64, high: i64| {
            let (low, high) = (this.terms.int(low), this.terms.int(high));
            let is_inside = this.terms.is_between(low, value, high);
            this.require(is_inside).map(|()| fields.push(value))
        };
        match (stored, domain) {
            (Stored::Number(number), Domain::Number(low, high)) => push(self, *number, *low, *high),
            (Stored::Text(codes), Domain::Text(places)) => codes.iter().zip(places).try_for_each(|(&code, letters)| {
                let index =
                    self.terms.map_choices(code, &|code| letters.binary_search(&code).map_or(-1, |index| index as i64));
                push(self, index, 0, letters.len() as i64 - 1)
            }),
            (Stored::Counts(counts), Domain::Counts(most)) => {
                for (_, &copies) in counts.iter().filter(|(item, _)| !most.contains_key(item)) {
                    let is_absent = self.terms.is_zero(copies);
                    self.require(is_absent)?;
                }
                most.iter().try_for_each(|(item, &most)| push(self, counts.get(item).copied().unwrap_or(ZERO), 0, most))
            }
            (Stored::List(items), Domain::List(domains)) => {
                items.iter().zip(domains).try_for_each(|(item, domain)| self.push_fields(item, domain, fields))
            }
            _ => unreachable!("they have one outline"),
        }
    }

    /// The codes of the letters that a move leaves, with a fault wherever it changes anything else.
    pub fn letters_after(&mut self, (kind, before): &SymbolicPart, whole: &[SymbolicPart]) -> Run<Vec<Id>> {
        let ([(_, after)], true) = (whole, whole.iter().all(|part| part.0 == *kind)) else { return self.fail() };
        let mut fields = Vec::new();
        for ((old, new), (_, declared)) in before.iter().zip(after).zip(&self.rules.kinds()[*kind].fields) {
            let [old_rows, new_rows] = match declared {
                FieldType::Text => [vec![old.clone()], vec![new.clone()]],
                FieldType::Grid => [old.fixed_items(&mut self.terms)?, new.fixed_items(&mut self.terms)?],
                _ => {
                    let is_kept = old.equals(new, &mut self.terms)?;
                    self.require(is_kept)?;
                    continue;
                }
            };
            for (old, new) in old_rows.iter().zip(&new_rows) {
                let codes = new.letters(&mut self.terms)?;
                if codes.len() != old.letters(&mut self.terms)?.len() {
                    return self.fail();
                }
                fields.extend_from_slice(&codes);
            }
            if old_rows.len() != new_rows.len() {
                return self.fail();
            }
        }
        self.charge(20 + fields.len() as u64 / 4)?;
        Ok(fields)
    }
}
