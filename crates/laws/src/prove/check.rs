//! Checks stated laws afresh, as a certificate needs.

use grundy_core::{Budget, Error, Int, Result};
use grundy_formulas::{About, Subject};
use grundy_heaps::{PeriodCheck, check_period, recognise_within};
use grundy_rules::{Position, Rules};

use super::{Ground, Proved};
use crate::allowance::Allowance;
use crate::table::position_at;
use crate::{Body, Factor, Law, Period};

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

/// The fields at which a law fails, and how.
type Objection = (Subject, Vec<Int>, &'static str);

/// Proves or refutes stated laws from the rules alone, with no learner and no table.
///
/// The first law of each subject is proved from the rules, together with the first of every subject that its moves
/// lead to. Any later one is derived from it. Rules that loop or fail are bad input.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_laws::{About, Body, Law, Period, Subject, Verdict, check};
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
    laws.iter().try_for_each(|law| belongs(rules, law.subject()))?;
    let (mut known, mut all) = (Vec::<Proved>::new(), Vec::new());
    for law in laws {
        let proved = match known.iter().find(|proved| proved.subject() == law.subject()) {
            Some(proved) if proved.law() == law => Ok(vec![proved.clone()]),
            Some(proved) => Allowance::growing(budget, |allowance| proved.implies(rules, law, allowance))?
                .map(|proved| vec![proved])
                .map_err(|fields| (law.subject().clone(), fields, "the law differs from the one that was proved")),
            None => prove(rules, law, laws, budget)?,
        };
        match proved {
            Ok(proved) => {
                all.push(proved[0].clone());
                known.extend(proved);
            }
            Err((subject, fields, reason)) => {
                let position = position_at(rules, &subject, fields);
                return Ok(Verdict::Refuted(Refutation { position, reason: reason.to_owned() }));
            }
        }
    }
    Ok(Verdict::Proved(all))
}

fn belongs(rules: &Rules, subject: &Subject) -> Result<()> {
    let is_own = Subject::sum(rules, subject.kinds(), subject.about()).as_ref() == Some(subject);
    let has_sense = if rules.is_misere() { subject.about() == About::Outcome } else { subject.kinds().len() == 1 };
    if is_own && has_sense && subject.kinds().is_sorted() {
        return Ok(());
    }
    Err(Error::input(format!("these rules can have no law of the {}s of `{subject}`", subject.about().as_str())))
}

/// Proves `law` from the rules. It comes first in the result, before the others that were proved with it.
fn prove(rules: &Rules, law: &Law, stated: &[Law], budget: &Budget) -> Result<Result<Vec<Proved>, Objection>> {
    let shortcut = match law.body() {
        Body::Period(period) if law.subject().about() == About::Value => {
            by_theorem(rules, law.subject(), period, budget)?
        }
        Body::Xor(factors) => by_factors(rules, law.subject(), factors, budget)?,
        Body::Formula(_) => {
            Proved::by_interval(rules, law.subject(), budget)?.filter(|it| it.body() == law.body()).map(Ok)
        }
        _ => None,
    };
    if let Some(settled) = shortcut {
        return Ok(settled.map(|proved| vec![proved]));
    }
    let ground = Allowance::growing(budget, |allowance| Ground::lay(rules, law.subject(), allowance))?;
    let ground = ground.map_err(|fault| fault.error)?;
    let stated_for = |subject: &Subject| {
        let law = stated.iter().find(|law| law.subject() == subject).cloned();
        law.ok_or_else(|| Error::input(format!("play reaches `{subject}`, for which no law is stated")))
    };
    let family = ground.family().iter().map(stated_for).collect::<Result<Vec<_>>>()?;
    let judged = Allowance::growing(budget, |allowance| ground.induct(&family, allowance))?;
    Ok(judged.map_err(|failure| (failure.law.subject().clone(), failure.fields, failure.reason)))
}

fn by_theorem(
    rules: &Rules,
    subject: &Subject,
    stated: &Period,
    budget: &Budget,
) -> Result<Option<Result<Proved, Objection>>> {
    let Some(game) = recognise_within(rules, subject.kinds()[0], budget)? else { return Ok(None) };
    let objection = |n: usize, reason| Some(Err((subject.clone(), vec![n.into()], reason)));
    Ok(match check_period(&game, stated.preperiod(), stated.length(), stated.saltus(), budget)? {
        PeriodCheck::Proved(proved) => {
            let is_wrong = |&n: &usize| stated.value(&n.into()) != Some(proved.period().value(&n.into()));
            match (0..stated.values().len()).find(is_wrong) {
                Some(n) => objection(n, "the rules give it another value"),
                None => Some(Ok(Proved::alone(
                    Law::of(subject, Body::Period(stated.clone())),
                    proved.theorem().to_string(),
                ))),
            }
        }
        PeriodCheck::FailsAt(n) => objection(n, "its value does not return one period later"),
        PeriodCheck::NoTheorem => None,
    })
}

fn by_factors(
    rules: &Rules,
    subject: &Subject,
    stated: &[Factor],
    budget: &Budget,
) -> Result<Option<Result<Proved, Objection>>> {
    let groups = rules.factors(subject.kinds()[0]).unwrap_or_default();
    if !groups.iter().map(|group| &group.0).eq(stated.iter().map(|factor| &factor.fields)) || groups.is_empty() {
        return Ok(None);
    }
    let mut factors = Vec::new();
    for ((fields, game), factor) in groups.into_iter().zip(stated) {
        let law = Law::of(&Subject::new(&game, 0, About::Value).expect("a factor is numeric"), factor.body.clone());
        // A wrong factor need not make the xor wrong, so the whole law is then judged by induction.
        match prove(&game, &law, std::slice::from_ref(&law), budget) {
            Ok(Ok(mut proved)) => factors.push((fields, proved.swap_remove(0))),
            Ok(Err(_)) | Err(Error::Input(_)) => return Ok(None),
            Err(stop) => return Err(stop),
        }
    }
    Ok(Proved::by_factors(subject, &factors).map(Ok))
}
