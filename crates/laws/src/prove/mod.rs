//! The only place where a law becomes a [`Proved`] one.
//!
//! Nothing here learns or reads a table, and no guess needs to be right for a proof to be sound.

mod check;
mod claim;
mod corollary;
mod ground;
mod induction;
mod interval;
mod nim_heaps;
mod termination;

use std::ops::Deref;
use std::sync::Arc;

pub use check::{Refutation, Verdict, check};
pub(crate) use claim::{Decision, counterexample_up_to, decide, guarded_size};
pub(crate) use ground::{Fault, Ground, MAX_SUM_FIELDS};
use grundy_core::{Int, Result};
use grundy_formulas::Subject;
use grundy_heaps::ProvedPeriod;
use grundy_logic::{Formula, Linear, Part, Translator, Var};
use grundy_rules::Rules;
pub(crate) use induction::Failure;

use crate::{Body, Factor, Law, Period};

/// A law that holds for every size. Only a proof makes one.
#[derive(Clone, Debug)]
pub struct Proved {
    law: Law,
    method: Arc<str>,
    /// The laws that were proved from the rules, this subject's first. `law` is that one, or follows from it.
    premises: Arc<[Law]>,
}

impl Proved {
    /// The statement.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// How it was proved, such as `induction over digit automata in base 2`.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// What a certificate must state for [`check`] to prove the law afresh: the laws that were proved together from
    /// the rules, this subject's first, and then the law itself unless it is among them.
    pub fn premises(&self) -> Vec<Law> {
        let corollary = Some(&self.law).filter(|law| law.body() != self.premise().body());
        self.premises.iter().chain(corollary).cloned().collect()
    }

    /// The law of this subject that was proved from the rules. It is never a recurrence.
    pub(crate) fn premise(&self) -> &Law {
        &self.premises[0]
    }

    fn alone(law: Law, method: String) -> Proved {
        Proved { premises: Arc::new([law.clone()]), law, method: method.into() }
    }

    /// The period that a theorem gives for the heap game that `subject` was recognised as.
    pub(crate) fn by_theorem(subject: &Subject, proved: &ProvedPeriod) -> Proved {
        let period = Period::of_heaps(proved.period());
        Proved::alone(Law::of(subject, Body::Period(period)), proved.theorem().to_string())
    }

    /// The xor of the value laws of all of [`Rules::factors`], unless one of them is a formula.
    pub(crate) fn by_factors(subject: &Subject, factors: &[(Vec<usize>, Proved)]) -> Option<Proved> {
        let factor =
            |(fields, proved): &(Vec<usize>, Proved)| Factor { fields: fields.clone(), body: proved.body().clone() };
        let law = Law::new(subject.clone(), Body::Xor(factors.iter().map(factor).collect())).ok()?;
        let mut methods: Vec<&str> = factors.iter().map(|(_, proved)| proved.method()).collect();
        methods.sort_unstable();
        methods.dedup();
        let methods = methods.join(" or ");
        Some(Proved::alone(law, format!("the Sprague-Grundy theorem, and for each group of fields {methods}")))
    }
}

impl Deref for Proved {
    type Target = Law;

    fn deref(&self) -> &Law {
        &self.law
    }
}

/// Any position of a subject, with a variable for each field.
struct General {
    fields: Vec<Var>,
    parts: Vec<Part>,
    exists: Formula,
}

impl General {
    fn new(rules: &Rules, translator: &mut Translator<'_>, subject: &Subject) -> Result<General> {
        let mut general = General { fields: Vec::new(), parts: Vec::new(), exists: Formula::truth(true) };
        for &kind in subject.kinds() {
            let fields = fresh(translator, rules.kinds()[kind].fields.len());
            let part = Part::of(kind, &fields);
            general.exists = general.exists.and(translator.moves_of(&part)?.exists);
            general.parts.push(part);
            general.fields.extend(fields);
        }
        Ok(general)
    }

    /// The fields, and then `last`.
    fn with(&self, last: Var) -> impl Iterator<Item = Var> {
        self.fields.iter().copied().chain([last])
    }
}

fn fresh(translator: &mut Translator<'_>, count: usize) -> Vec<Var> {
    (0..count).map(|_| translator.fresh()).collect()
}

fn constant(number: impl Into<Int>) -> Linear {
    Linear::from(number.into())
}
