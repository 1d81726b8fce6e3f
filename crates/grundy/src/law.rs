//! Reading a law at given fields.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Result, Winner, with_deep_stack};
use grundy_generalise::{FormLaw, Found};
use grundy_kernel::{Gives, HeapQuotient, Proved};
use grundy_rules::{Interpreter, Rules};
use grundy_values::{Forms, Side};

use crate::evidence::{Evidence, StoredLaw};
use crate::{Field, Part, Position};

/// A law, with the rules that say which parts exist. The traits below keep it out of those of a `LawReport`.
#[derive(Clone)]
pub(crate) enum GameLaw {
    OfNumbers(Rules, Arc<StoredLaw>),
    General(Rules, Arc<Found>),
    Quotient(Arc<Proved<HeapQuotient>>),
    OfForms(Rules, Arc<FormLaw>),
}

impl GameLaw {
    /// The value at these fields. A law of outcomes or of canonical forms gives 1 if the mover wins and 0 if not, or if it is a general one, the
    /// first mover's result.
    pub fn at(&self, fields: impl Iterator<Item = Field>, budget: &Budget) -> Result<Int> {
        with_deep_stack(|| match self {
            GameLaw::OfNumbers(rules, stored) => {
                let position = position(rules, stored.law().subject().kinds(), fields, budget)?;
                stored
                    .law()
                    .value(&Vec::from_iter(position.terms.iter().flat_map(|(part, _)| part.numbers().cloned())), budget)
            }
            GameLaw::Quotient(proof) => {
                let heaps = Vec::from_iter(fields);
                let sum = position(proof.rules(), &vec![proof.kind; heaps.len().max(1)], heaps.into_iter(), budget)?;
                let wins = proof.mover_wins(&sum).map(Int::from);
                wins.ok_or_else(|| Error::out_of_reach("the quotient does not cover so large a heap"))
            }
            GameLaw::OfForms(rules, law) => {
                let (part, mut forms) = (&position(rules, &[law.kind()], fields, budget)?.terms[0].0, Forms::new());
                let form = law.at(part, &mut Interpreter::new(rules, budget), &mut forms, &mut budget.meter())?;
                let form = form.ok_or_else(|| Error::out_of_reach("the law does not cover this position"))?;
                Ok(Side::BOTH[rules.convention().first_mover].wins_starting(forms.outcome(form)).into())
            }
            GameLaw::General(rules, found) => {
                let (law, family, fields) = (found.law(), found.law().family(), Vec::from_iter(fields));
                let kinds = vec![family.kind_id(); if family.is_of_sums() { fields.len().max(1) } else { 1 }];
                let (position, interpreter) = (
                    position(rules, &kinds, fields.into_iter(), budget)?,
                    &mut Interpreter::new(family.rules(), budget),
                );
                match family.part_for(rules, &position.normalised()) {
                    Some(part) if law.covers(&part, interpreter)? => {
                        law.at(&part, rules.convention().first_mover, interpreter)
                    }
                    _ => Err(Error::out_of_reach("the law does not cover this position")),
                }
            }
        })
    }

    /// Who wins where [`GameLaw::at`] gives this.
    pub fn winner(&self, result: &Int) -> Winner {
        match self {
            GameLaw::General(_, found) if found.law().gives() == Gives::Result && result.is_zero() => Winner::Draw,
            _ => Winner::first_if(*result > Int::ZERO),
        }
    }

    /// Whether it covers single parts, as opposed to sums of a fixed number.
    pub fn is_of_one_kind(&self) -> bool {
        !matches!(self, GameLaw::OfNumbers(_, stored) if stored.law().subject().kinds().len() > 1)
    }

    pub fn evidence(&self) -> Evidence {
        match self {
            GameLaw::OfNumbers(_, stored) => Evidence::of_law(stored),
            GameLaw::General(_, found) => Evidence::of_found(found),
            GameLaw::OfForms(rules, law) => Evidence::of_form_law(rules, law),
            GameLaw::Quotient(proof) => Evidence::of_quotient(proof),
        }
    }
}

/// The sum of parts of these kinds, which take the fields in turn.
fn position(
    rules: &Rules,
    kinds: &[usize],
    mut fields: impl Iterator<Item = Field>,
    budget: &Budget,
) -> Result<grundy_rules::Position> {
    let kinds = kinds.iter().map(|&kind| &rules.kinds()[kind]);
    let mut parts = Vec::from_iter(kinds.map(|it| Part::new(&it.name, fields.by_ref().take(it.fields.len()))));
    // The last part takes any that are left over, and is refused for them.
    parts.last_mut().expect("a law speaks of some part").fields.extend(fields);
    Position::from_iter(parts).checked(rules, budget)
}

impl PartialEq for GameLaw {
    fn eq(&self, _: &GameLaw) -> bool {
        true
    }
}

impl Eq for GameLaw {}
impl UnwindSafe for GameLaw {}
impl RefUnwindSafe for GameLaw {}

impl fmt::Debug for GameLaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
