//! Checks stated laws afresh, as a certificate needs.

use grundy_core::{Budget, Error, Int, Period, Result, StepBudget};
use grundy_rules::{Position, Rules};

use crate::induction::family::Induction;
use crate::theorems::factors::Factors;
use crate::theorems::idle_guards::SameMoves;
use crate::theorems::periodicity::{PeriodCheck, prove_stated};
use crate::theorems::recognise::recognise_within;
use crate::{About, Body, Factor, Law, Proved, Subject};

/// What [`check`] made of some laws.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// All hold. They are in the order given.
    Proved(Vec<Proved>),
    /// At least one is false.
    Refuted(Refutation),
}

/// Where stated laws go wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refutation {
    /// A position at which they contradict the rules or each other.
    pub position: Position,
    /// How they do.
    pub reason: String,
}

impl Refutation {
    fn at(subject: &Subject, fields: Vec<Int>, reason: &str) -> Refutation {
        Refutation { position: subject.position(fields), reason: reason.to_owned() }
    }
}

/// Proves or refutes stated laws from the rules alone, with no learner and no table.
///
/// The first law of each subject is proved from the rules, together with the first of every subject that its moves
/// lead to. Any later one is derived from it. Rules that loop or fail are bad input.
///
/// ```
/// use grundy_core::{Budget, Period};
/// use grundy_kernel::{About, Body, Law, Subject, Verdict, check};
/// use grundy_rules::Rules;
///
/// let rules = Rules::from_text("h(n) -> h(n - 1); h(n) -> h(n - 2) if n == 1e12")?;
/// let parity = Body::Period(Period::new(0, 0, vec![Some(0), Some(1)])?);
/// let law = Law::new(Subject::new(&rules, 0, About::Value).unwrap(), parity)?;
/// let Verdict::Refuted(refutation) = check(&rules, &[law], &Budget::unlimited())? else { panic!() };
/// assert_eq!(rules.show(&refutation.position).to_string(), "h(1000000000000)");
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn check(rules: &Rules, laws: &[Law], budget: &Budget) -> Result<Verdict> {
    if laws.is_empty() {
        return Err(Error::input("there is no law to check"));
    }
    laws.iter().try_for_each(|law| law.subject().belongs_to(rules))?;
    let (mut known, mut all) = (Vec::<Proved>::new(), Vec::new());
    for law in laws {
        let proved = match known.iter().find(|proved| proved.subject() == law.subject()) {
            Some(proved) if proved.law() == law => Ok(vec![proved.clone()]),
            Some(proved) => match with_growing_steps(budget, |steps| proved.implies(law, steps))? {
                Ok(proved) => Ok(vec![proved]),
                Err(fields) => {
                    Err(Refutation::at(law.subject(), fields, "the law differs from the one that was proved"))
                }
            },
            None => prove(rules, law, laws, budget)?,
        };
        match proved {
            Ok(proved) => {
                all.push(proved[0].clone());
                known.extend(proved);
            }
            Err(refutation) => return Ok(Verdict::Refuted(refutation)),
        }
    }
    Ok(Verdict::Proved(all))
}

/// Repeats an attempt with more steps each time, until something other than its steps ends it.
fn with_growing_steps<T>(budget: &Budget, attempt: impl Fn(StepBudget<'_>) -> Result<T>) -> Result<T> {
    let mut steps = 1 << 22;
    loop {
        match attempt(StepBudget { steps, budget }) {
            Err(stop) if stop.wants_steps() => budget.check()?,
            settled => return settled,
        }
        steps = steps.saturating_mul(4);
    }
}

/// Proves `law` from the rules. It comes first in the result, before the others that were proved with it.
fn prove(rules: &Rules, law: &Law, stated: &[Law], budget: &Budget) -> Result<Result<Vec<Proved>, Refutation>> {
    let mut shortcut = by_theorem(rules, law, budget)?;
    if shortcut.is_none()
        && law.subject().about() == About::Value
        && let steps = (StepBudget { steps: 1 << 26, budget })
        && let Some(same) = Proved::<SameMoves>::without_idle_guards(rules, law.subject().kinds()[0], steps)?
        && let Some(plain) = law.restated(&same.0)
    {
        shortcut = match by_theorem(&same.0, &plain, budget)? {
            Some(Ok(law)) => same.carry_over(&law).map(Ok),
            other => other,
        };
    }
    if let Some(settled) = shortcut {
        return Ok(settled.map(|proved| vec![proved]));
    }
    let induction = with_growing_steps(budget, |steps| Induction::prepare(rules, law.subject(), steps))?;
    let induction = induction.map_err(|fault| fault.error)?;
    let stated_for = |subject: &Subject| {
        let law = stated.iter().find(|law| law.subject() == subject).cloned();
        law.ok_or_else(|| Error::input(format!("play reaches `{subject}`, for which no law is stated")))
    };
    let family = induction.family().iter().map(stated_for).collect::<Result<Vec<_>>>()?;
    let judged = with_growing_steps(budget, |steps| induction.induct(&family, steps))?;
    Ok(judged.map_err(|failure| Refutation::at(failure.law.subject(), failure.fields, failure.reason)))
}

/// What the theorem for the law's form makes of it, if one applies.
fn by_theorem(rules: &Rules, law: &Law, budget: &Budget) -> Result<Option<Result<Proved, Refutation>>> {
    match law.body() {
        _ if law.subject().about() != About::Value => Ok(None),
        Body::Period(period) => by_period(rules, law.subject(), period, budget),
        Body::Xor(factors) => Ok(by_factors(rules, law.subject(), factors, budget)?.map(Ok)),
        Body::Formula(_) => {
            let theorems = [
                Proved::by_interval(rules, law.subject(), budget)?,
                Proved::by_sliding_range(rules, law.subject(), budget)?,
            ];
            Ok(theorems.into_iter().flatten().find(|it| it.body() == law.body()).map(Ok))
        }
        Body::Automaton(_) => Ok(None),
    }
}

fn by_period(
    rules: &Rules,
    subject: &Subject,
    stated: &Period,
    budget: &Budget,
) -> Result<Option<Result<Proved, Refutation>>> {
    let Some(game) = recognise_within(rules, subject.kinds()[0], budget)? else { return Ok(None) };
    Ok(match prove_stated(&game, stated, budget)? {
        PeriodCheck::Proved(proof) => Proved::by_period(rules, subject, &proof, budget)?.map(Ok),
        PeriodCheck::FailsAt(heap) => {
            Some(Err(Refutation::at(subject, vec![heap.into()], "the rules give it another value")))
        }
        PeriodCheck::NoTheorem => None,
    })
}

fn by_factors(rules: &Rules, subject: &Subject, stated: &[Factor], budget: &Budget) -> Result<Option<Proved>> {
    let are_stated = |it: &Factors| it.groups().iter().map(|group| &group.0).eq(stated.iter().map(|it| &it.fields));
    let Some(factors) = Factors::of(rules, subject).filter(are_stated) else { return Ok(None) };
    let mut laws = Vec::new();
    for ((_, game), factor) in factors.groups().iter().zip(stated) {
        let law = Law::of(&Subject::new(game, 0, About::Value).expect("a factor is numeric"), factor.body.clone());
        // A wrong factor need not make the xor wrong, so the whole law is then judged by induction.
        match prove(game, &law, std::slice::from_ref(&law), budget) {
            Ok(Ok(mut proved)) => laws.push(proved.swap_remove(0)),
            Ok(Err(_)) | Err(Error::Input(_)) => return Ok(None),
            Err(stop) => return Err(stop),
        }
    }
    Ok(factors.xor(&laws))
}
