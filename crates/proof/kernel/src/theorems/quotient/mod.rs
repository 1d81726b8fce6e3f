//! Misère quotients of heap games: [`verify`] checks one for finitely many heaps, and a theorem carries its period to all.
//!
//! Of `grundy-values` this trusts only `Monoid` and `Quotient`, which hold the statement, and never the search.
//!
//! **Periodicity.** Let a move take at most k tokens and leave at most m ≥ 1 heaps, of any positive sizes. Let
//! Φ(n + p) = Φ(n) for all n ≥ s, where s ≥ 1. If Φ passes the check for the heaps below m(s + p) + k, it passes for all.
//!
//! *Proof.* The check reads of a heap only its class and the set of its options' classes, so it is enough that a heap
//! N ≥ m(s + p) + k has the same ones as N - p. Both are above k, so neither can be taken whole. An option of N leaves
//! at least m(s + p) tokens, so its largest heap has at least s + p; with p fewer there, it is an option of N - p, of
//! the same class. An option of N - p leaves at least ms tokens, so its largest heap has at least s; with p more
//! there, it is an option of N, of the same class. ∎
//!
//! With m = 2 this is the theorem of Plambeck and Siegel for octal games. It needs s ≥ 1, so that no heap that is left
//! becomes empty. It does not cover Grundy's game, where p fewer may make two parts equal, or takes without a bound.

mod options;
#[cfg(test)]
mod tests;
mod verify;

use std::fmt;

use grundy_core::{Budget, Error, Period, Periodicity, Result};
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Position, Rules};
use grundy_values::misere::{Class, Quotient};
pub use options::HeapOptions;

use crate::check::Refutation;
use crate::{About, Body, Law, Proved, Subject};

/// The statement that a quotient is that of the sums of the parts of one kind. A size that has no part has class 0.
#[derive(Clone, Debug)]
pub struct HeapQuotient {
    /// The kind.
    pub kind: KindId,
    /// The quotient.
    pub quotient: Quotient,
}

impl HeapQuotient {
    /// The class of a part, if it speaks of that one.
    pub fn class_of_part(&self, part: &Part) -> Option<Class> {
        self.quotient.of_heap(part.fields.first().filter(|_| part.kind == self.kind)?.as_int()?)
    }

    /// Whether the mover wins a sum, if it speaks of all its parts.
    pub fn mover_wins(&self, position: &Position) -> Option<bool> {
        self.class_of(position).map(|class| !self.quotient.is_losing(class))
    }

    /// The class of a sum, if it speaks of all its parts.
    pub fn class_of(&self, position: &Position) -> Option<Class> {
        let monoid = self.quotient.monoid();
        position.present().try_fold(0, |class, (part, copies)| {
            Some(monoid.times(class, monoid.power(self.class_of_part(part)?, copies)))
        })
    }
}

impl Proved<HeapQuotient> {
    /// Proves or refutes a quotient from the rules. A period that no theorem covers is a stop.
    pub fn quotient(rules: &Rules, stated: HeapQuotient, budget: &Budget) -> Result<Result<Self, Refutation>> {
        let Some(mut options) = HeapOptions::new(rules, stated.kind, budget)? else {
            return Err(Error::input("a quotient needs misère play, and a kind whose one field is a number"));
        };
        let (heaps, method) = match stated.quotient.period() {
            None => {
                (stated.quotient.heaps().len(), "a check of the quotient against the moves of each heap".to_owned())
            }
            Some((preperiod, length)) => {
                let heaps = options.heaps_for_period(preperiod, length).ok_or_else(|| {
                    Error::out_of_reach(
                        "no theorem proves the period of a quotient, as the rules are not a finite code",
                    )
                })?;
                (heaps, format!("the periodicity theorem for quotients, from the heaps up to {}", heaps - 1))
            }
        };
        options.list_below(heaps, budget)?;
        Ok(match verify::first_fault(&stated.quotient, &options, heaps, budget)? {
            None => Ok(Proved::new(rules, stated, method, Vec::new())),
            Some((heaps, reason)) => {
                let sum: Position = heaps.into_iter().map(|heap| Part::of_ints(stated.kind, [heap])).collect();
                Err(Refutation { position: sum.normalised(), reason: reason.to_owned() })
            }
        })
    }

    /// The law of the outcomes of single heaps, if the quotient has a period. Only the quotient's certificate proves it.
    pub fn outcomes(&self) -> Option<Proved> {
        let (quotient, subject) = (&self.quotient, Subject::new(self.rules(), self.kind, About::Outcome)?);
        let wins = quotient.heaps().iter().map(|&class| Some(u32::from(!quotient.is_losing(class))));
        let stated = Period::new(quotient.period()?.0, 0, wins.collect()).ok()?;
        let Periodicity { preperiod, period, .. } = stated.periodicity();
        let least = Period::stored(preperiod as usize, 0, stated.values().slice(0..(preperiod + period) as usize));
        let law = Law::new(subject, Body::Period(least)).ok()?;
        Some(Proved::alone(self.rules(), law, self.method().to_owned()))
    }
}

impl fmt::Display for Proved<HeapQuotient> {
    /// Writes what it covers and its sizes, in one line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, quotient) = (&self.rules().kinds()[self.kind], &self.quotient);
        let (name, field, order, losing) =
            (&kind.name, &kind.fields[0].0, quotient.monoid().order(), quotient.losing().count());
        let range = if quotient.period().is_some() {
            String::new()
        } else {
            format!(" with {field} <= {}", quotient.heaps().len() - 1)
        };
        let classes = if losing == 1 { "class" } else { "classes" };
        write!(
            f,
            "sums of {name}({field}){range} have a misère quotient of order {order}, with {losing} losing {classes}"
        )
    }
}
